//! What a change does to replication.
//!
//! There are two comparisons. `compare_tables` compares what is in force for each table.
//! `compare_statements` compares all statements, and counts each difference as a change unless the
//! first comparison is known to account for it or the catalogue marks the statement as harmless.

mod accounted;
mod canonical_statement;
mod change;
mod columns;
mod compare_statements;
mod compare_tables;
mod consequences;
mod delivery;
mod fingerprint;
mod masks;
mod moves;
mod pairing;
mod process_tables;
mod region;
mod renamed;
mod renames;
mod uncompared;

use std::collections::BTreeMap;
use std::path::Path;

pub use change::{Change, Effect, EntryVersion, Heading};
pub use compare_statements::{Edit, StatementChange, StatementVersion, Weight};
use gglint_catalog::ProcessKind;
use gglint_source::Span;
pub use renames::Rename;
use rustc_hash::FxHashSet;

use self::pairing::Place;
use self::renamed::Renamed;
use self::renames::Renames;
use crate::mapping::Model;
use crate::process::{Obstacle, obstacles};

/// The processes before or after a change.
pub struct Version<'a> {
    pub models: Vec<&'a Model>,
    /// Paths are compared relative to this folder.
    pub root: &'a Path,
}

#[derive(Debug, Default)]
pub struct Comparison<'a> {
    /// Sorted by section, process, statement and table.
    pub changes: Vec<Change<'a>>,
    /// The changes that affect no defined table, only tables that may be created later.
    pub to_come: Vec<Change<'a>>,
    pub processes: Vec<ProcessChange<'a>>,
    /// Sorted by process. A [`Weight::Accounted`] change is listed only if no table of its process
    /// changes.
    pub statements: Vec<StatementChange<'a>>,
    pub uncompared: Vec<Uncompared<'a>>,
    /// Each process that is in both versions.
    pub kept: Vec<[&'a Model; 2]>,
    /// The new version of each process whose whole folder moved up or down the tree.
    pub relocated: Vec<&'a Model>,
    /// The number of mappings whose key is known in only one version.
    pub keys_not_compared: usize,
}

/// A process that was added, removed, or moved to another environment.
#[derive(Clone, Copy, Debug)]
pub struct ProcessChange<'a> {
    pub edit: Edit,
    pub old: Option<&'a Model>,
    pub new: Option<&'a Model>,
}

impl<'a> ProcessChange<'a> {
    fn of(pair: &pairing::Pair<'a>) -> Option<Self> {
        // GLOBALS and fragments are not processes, so only their statements are reported.
        let runs = |it: &Model| !it.is_fragment && !it.is(ProcessKind::Globals);
        let [old, new] = pair.models;
        let edit = match (old, new) {
            _ if pair.place == Place::OtherEnvironment => Edit::Moved,
            (Some(old), None) if runs(old) => Edit::Removed,
            (None, Some(new)) if runs(new) => Edit::Added,
            _ => return None,
        };
        Some(Self { edit, old, new })
    }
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
        Self::with_renames(versions, &[])
    }

    /// Compares the old version, under the new names that `renames` give it, with the new.
    pub fn with_renames(versions: [Version<'a>; 2], renames: &'a [Rename]) -> Self {
        let renames = [Renames(renames), Renames::default()];
        let mut result = Self::default();
        let (mut folders, mut in_doubt) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let pairs = pairing::pairs(&versions, renames);
        for (process, pair) in pairs.iter().enumerate() {
            let mut models = pair.models.into_iter().flatten();
            let is_replicat = models.any(|model| model.is(ProcessKind::Replicat));
            result.processes.extend(ProcessChange::of(pair));
            let statements = [0, 1].map(|version| match pair.models[version] {
                Some(model) => delivery::LiveStatement::all(model, process, renames[version]),
                None => Vec::new(),
            });
            let versions = (0..2).filter_map(|at| Some((pair.models[at]?, renames[at])));
            let (regions, is_whole) = region::regions(versions, &statements);
            folders
                .entry((pair.folder, pair.environment, is_replicat))
                .or_default()
                .push(process_tables::ProcessTables { statements, regions });
            in_doubt.push([0, 1].map(|version| {
                pair.models[version]
                    .is_some_and(|model| result.add_obstacles(model, version == 1, is_whole))
            }));
            result
                .relocated
                .extend(pair.models[1].filter(|_| pair.place == Place::SameEnvironment));
            result.kept.extend(pair.models[0].zip(pair.models[1]).map(<[_; 2]>::from));
        }
        let mut orders: Vec<_> =
            pairs.iter().map(|_| compare_statements::TableOrder::default()).collect();
        for processes in folders.into_values() {
            compare_tables::folder(&processes, &in_doubt, &mut orders, &mut result);
        }
        for ((pair, order), in_doubt) in pairs.iter().zip(&orders).zip(in_doubt) {
            result.statements.extend(compare_statements::compare(pair.models, renames, order));
            if let ([Some(old), Some(new)], [false, false]) = (pair.models, in_doubt) {
                result.add_extra_syntax_errors(old, new, false);
                result.add_extra_syntax_errors(new, old, true);
            }
        }
        result.drop_redundant_statements();
        for changes in [&mut result.changes, &mut result.to_come] {
            changes.sort_unstable_by(Change::order);
        }
        result
    }

    /// The number of changes to tables, statements and processes.
    pub fn count(&self) -> usize {
        self.changes.len() + self.statements_of(Weight::Change).count() + self.processes.len()
    }

    /// Whether everything that was compared is the same, including harmless parameters, group names
    /// and tables that may be created later. [`Self::uncompared`] lists what could not be compared.
    pub fn is_identical(&self) -> bool {
        self.count() == 0
            && self.to_come.is_empty()
            && self.statements_of(Weight::Harmless).next().is_none()
            && self.kept.iter().all(|&[old, new]| pairing::group(old) == pairing::group(new))
    }

    pub fn statements_of(
        &self,
        weight: Weight,
    ) -> impl Iterator<Item = &StatementChange<'a>> + Clone {
        self.statements.iter().filter(move |it| it.weight == weight)
    }

    /// Drops the statement changes that a change to a table or to a whole process already reports.
    fn drop_redundant_statements(&mut self) {
        let ends =
            self.changes.iter().chain(&self.to_come).flat_map(|it| it.old.iter().chain(&it.new));
        let mut changed: FxHashSet<_> = ends.map(|end| &raw const *end.model).collect();
        for pair in self.kept.iter().map(|pair| pair.map(|it| &raw const *it)) {
            if pair.iter().any(|it| changed.contains(it)) {
                changed.extend(pair);
            }
        }
        let alone = self.processes.iter().filter(|it| it.edit != Edit::Moved);
        let alone: FxHashSet<_> =
            alone.filter_map(|it| Some(&raw const *it.old.or(it.new)?)).collect();
        let renamed = Renamed::among(&self.changes);
        self.statements.retain(|change| {
            let model = &raw const *change.latest().model;
            match change.weight {
                Weight::Change if matches!(change.latest().keyword(), "EXTRACT" | "REPLICAT") => {
                    !alone.contains(&model)
                }
                Weight::Change => !renamed.explains(change),
                Weight::Harmless => true,
                Weight::Accounted => !changed.contains(&model) && !alone.contains(&model),
            }
        });
    }

    fn add_extra_syntax_errors(&mut self, model: &'a Model, other: &Model, is_new: bool) {
        let (spans, obstacle) =
            (uncompared::extra_syntax_errors(model, other), Obstacle::SyntaxError);
        self.uncompared.extend(spans.into_iter().map(|span| Uncompared {
            model,
            is_new,
            span,
            obstacle,
        }));
    }

    /// Records a process's obstacles, and returns whether it has any. `is_whole` is false if the
    /// overlap of its wildcards could not be worked out.
    fn add_obstacles(&mut self, model: &'a Model, is_new: bool, is_whole: bool) -> bool {
        let unsolved_overlap =
            (!is_whole).then(|| (model.parsed.root.span(0..0), Obstacle::Wildcards));
        let (all, before) = (
            obstacles(model)
                .chain(uncompared::conditional_statements(model))
                .chain(unsolved_overlap),
            self.uncompared.len(),
        );
        self.uncompared.extend(all.map(|(span, obstacle)| Uncompared {
            model,
            is_new,
            span,
            obstacle,
        }));
        self.uncompared.len() > before
    }

    /// Keeps only the results that concern a wanted process, in either version.
    pub fn keep_only(&mut self, is_wanted: impl Fn(&Model) -> bool) {
        let mut known = rustc_hash::FxHashMap::default();
        let mut wanted =
            |model: &Model| *known.entry(&raw const *model).or_insert_with(|| is_wanted(model));
        self.kept.retain(|models| models.iter().any(|model| wanted(model)));
        // A process that was asked for under one name is wanted under its other name too.
        let kept: FxHashSet<_> = self.kept.iter().flatten().map(|&it| &raw const *it).collect();
        let mut wanted = |model: &Model| kept.contains(&&raw const *model) || wanted(model);
        for changes in [&mut self.changes, &mut self.to_come] {
            changes.retain(|it| it.old.iter().chain(&it.new).any(|end| wanted(end.model)));
        }
        self.processes.retain(|it| it.old.into_iter().chain(it.new).any(&mut wanted));
        self.relocated.retain(|model| wanted(model));
        self.statements.retain(|it| wanted(it.latest().model));
        self.uncompared.retain(|it| wanted(it.model));
    }

    /// The changes, in groups that share a [`Heading`].
    pub fn sections(&self) -> impl Iterator<Item = &[Change<'a>]> {
        self.changes.chunk_by(|a, b| a.section() == b.section())
    }
}
