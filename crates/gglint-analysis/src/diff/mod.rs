//! What a change does to the mappings. It compares what is in force for each table, never text.

mod change;
mod compare;
mod key;
mod pairing;
mod region;
mod route;
mod setting;
mod tables;
mod unread;
mod written;

use std::collections::BTreeMap;
use std::path::Path;

pub use change::{Change, Effect, End, headline};
use gglint_catalog::ProcessKind;
use gglint_source::Span;
pub use key::Key;
pub use setting::{Aspect, Role, Setting, settings};
pub use unread::{Obstacle, obstacles};

use crate::model::Model;

/// The processes before or after a change.
pub struct Version<'a> {
    pub models: Vec<&'a Model>,
    /// Paths below it are compared with those below the other version's.
    pub root: &'a Path,
}

#[derive(Debug, Default)]
pub struct Comparison<'a> {
    /// By section, process, statement and table.
    pub changes: Vec<Change<'a>>,
    /// Those that affect no table in the definitions, only ones that may be created later.
    pub to_come: Vec<Change<'a>>,
    pub uncompared: Vec<Uncompared<'a>>,
    /// Each process that is in both versions.
    pub kept: Vec<[&'a Model; 2]>,
    /// Mappings whose key only one version's definitions tell.
    pub keys_not_compared: usize,
}

#[derive(Debug)]
pub struct Uncompared<'a> {
    pub model: &'a Model,
    pub is_new: bool,
    pub span: Span,
    pub obstacle: Obstacle,
}

impl<'a> Comparison<'a> {
    pub fn of(versions: [Version<'a>; 2]) -> Self {
        let mut result = Self::default();
        let (mut folders, mut in_doubt) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (process, pair) in pairing::pairs(&versions).into_iter().enumerate() {
            let models = pair.models.into_iter().flatten();
            let is_replicat = models.clone().any(|model| model.is(ProcessKind::Replicat));
            let (regions, is_whole) = region::regions(models);
            let statements = pair.models.map(|model| {
                let all =
                    model.into_iter().flat_map(|it| (0..it.entries.len()).map(move |at| (it, at)));
                all.filter_map(|(model, at)| route::Statement::new(model, at, process)).collect()
            });
            folders
                .entry((pair.folder, is_replicat))
                .or_default()
                .push(tables::Process { statements, regions });
            in_doubt.push([0, 1].map(|version| {
                pair.models[version]
                    .is_some_and(|model| result.note_obstacles(model, version == 1, is_whole))
            }));
            result.kept.extend(pair.models[0].zip(pair.models[1]).map(<[_; 2]>::from));
        }
        for processes in folders.into_values() {
            compare::folder(&processes, &in_doubt, &mut result);
        }
        for changes in [&mut result.changes, &mut result.to_come] {
            changes.sort_unstable_by(Change::order);
        }
        result
    }

    /// Gives whether there are any. `is_whole` is false if some of its wildcards are one.
    fn note_obstacles(&mut self, model: &'a Model, is_new: bool, is_whole: bool) -> bool {
        let tangle = (!is_whole).then(|| (model.parsed.root.span(0..0), Obstacle::Wildcards));
        let (all, before) = (obstacles(model).chain(tangle), self.uncompared.len());
        self.uncompared.extend(all.map(|(span, obstacle)| Uncompared {
            model,
            is_new,
            span,
            obstacle,
        }));
        self.uncompared.len() > before
    }

    /// Drops all that concerns no wanted process, in either version.
    pub fn keep_only(&mut self, is_wanted: impl Fn(&Model) -> bool) {
        let mut known = rustc_hash::FxHashMap::default();
        let mut wanted =
            |model: &Model| *known.entry(&raw const *model).or_insert_with(|| is_wanted(model));
        self.kept.retain(|models| models.iter().any(|model| wanted(model)));
        // A process that was asked for under one name is wanted under its other name too.
        let kept: rustc_hash::FxHashSet<_> =
            self.kept.iter().flatten().map(|&it| &raw const *it).collect();
        let mut wanted = |model: &Model| kept.contains(&&raw const *model) || wanted(model);
        for changes in [&mut self.changes, &mut self.to_come] {
            changes.retain(|it| it.old.iter().chain(&it.new).any(|end| wanted(end.model)));
        }
        self.uncompared.retain(|it| wanted(it.model));
    }

    /// The changes in runs that share a [`headline`].
    pub fn sections(&self) -> impl Iterator<Item = &[Change<'a>]> {
        self.changes.chunk_by(|a, b| a.section() == b.section())
    }
}
