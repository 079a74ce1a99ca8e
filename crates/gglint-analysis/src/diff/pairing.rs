//! Which process of the old version is which of the new.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::path::Path;

use gglint_catalog::ProcessKind;
use gglint_names::{Database, Text, upper};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Version;
use crate::model::Model;

/// One process, in the old version and in the new.
pub(super) struct Pair<'a> {
    pub models: [Option<&'a Model>; 2],
    /// Tables move only within a folder, since two folders are often two environments.
    pub folder: &'a Path,
}

#[derive(Clone, Copy)]
struct Known<'a> {
    model: &'a Model,
    path: &'a Path,
}

impl<'a> Known<'a> {
    fn folder(self) -> &'a Path {
        self.path.parent().unwrap_or(self.path)
    }

    fn group(self) -> Option<Text> {
        Some(upper(self.model.group()?.text()?))
    }

    /// Equal for two processes that name the same sources, in any order.
    fn sources(self) -> Option<u64> {
        let names = self.model.mappings().map(|it| it.source.folded(Database::Oracle));
        names.map(|name| FxBuildHasher.hash_one(name)).reduce(u64::wrapping_add)
    }
}

pub(super) fn pairs<'a>(versions: &[Version<'a>; 2]) -> Vec<Pair<'a>> {
    let left = versions.each_ref().map(|version| {
        let known = version.models.iter().map(|&model| {
            let path = &*model.parsed.root.path;
            Known { model, path: path.strip_prefix(version.root).unwrap_or(Path::new("")) }
        });
        let moves_rows = |it: &Known| {
            matches!(it.model.kind, None | Some(ProcessKind::Extract | ProcessKind::Replicat))
        };
        known.filter(moves_rows).collect::<Vec<_>>()
    });
    let is_one_each = left.iter().all(|side| side.len() == 1);
    let mut matcher = Matcher { left, paired: Vec::new() };
    matcher.pair_by(|it| Some((it.path, it.group())));
    matcher.pair_by(|it| Some((it.folder(), it.group()?)));
    matcher.pair_by(|it| Some(it.path));
    matcher.pair_by(|it| Some((it.folder(), it.sources()?)));
    matcher.pair_by(Known::group);
    matcher.pair_by(Known::sources);
    matcher.pair_by(|_| is_one_each.then_some(()));

    let Matcher { left: [removed, added], paired } = matcher;
    // The surest pairs come first, and they decide what a folder has become.
    let folders: FxHashMap<_, _> =
        paired.iter().rev().map(|[old, new]| (old.folder(), new.folder())).collect();
    let kept = paired.iter().map(|[old, new]| ([Some(old.model), Some(new.model)], new.folder()));
    let added = added.iter().map(|new| ([None, Some(new.model)], new.folder()));
    let removed = removed.iter().map(|old| {
        ([Some(old.model), None], folders.get(old.folder()).copied().unwrap_or(old.folder()))
    });
    kept.chain(added).chain(removed).map(|(models, folder)| Pair { models, folder }).collect()
}

struct Matcher<'a> {
    left: [Vec<Known<'a>>; 2],
    paired: Vec<[Known<'a>; 2]>,
}

impl<'a> Matcher<'a> {
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(Known<'a>) -> Option<K>) {
        let key = |it: Known<'a>| Some((it.model.is(ProcessKind::Replicat), key(it)?));
        let [old, new] = &mut self.left;
        let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
        for (position, key) in old.iter().enumerate().filter_map(|(at, it)| Some((at, key(*it)?))) {
            waiting.entry(key).or_default().push_back(position);
        }
        let mut slots: Vec<_> = old.drain(..).map(Some).collect();
        new.retain(|&known| {
            let partner =
                key(known).and_then(|key| slots[waiting.get_mut(&key)?.pop_front()?].take());
            self.paired.extend(partner.map(|partner| [partner, known]));
            partner.is_none()
        });
        old.extend(slots.into_iter().flatten());
    }
}
