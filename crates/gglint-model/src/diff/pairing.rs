//! Pairs the processes of the old version with those of the new version.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::path::Path;

use gglint_catalog::ProcessKind;
use gglint_names::{Database, Text, upper};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Renames, Version};
use crate::mapping::Model;

/// One process, in the old version and in the new.
pub(super) struct Pair<'a> {
    pub models: [Option<&'a Model>; 2],
    /// A table counts as moved only within one folder, because two folders are often two
    /// environments.
    pub folder: &'a Path,
    pub environment: Option<&'a str>,
    pub place: Place,
}

/// How a process's file has moved between the versions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Same,
    /// All the files of the folder moved up or down the tree together.
    SameEnvironment,
    OtherEnvironment,
}

#[derive(Clone, Copy)]
struct ProcessFile<'a> {
    model: &'a Model,
    path: &'a Path,
    environment: Option<&'a str>,
    /// It is 0 for the old version, and 1 for the new.
    version: usize,
    renames: Renames<'a>,
}

impl<'a> ProcessFile<'a> {
    fn folder(self) -> &'a Path {
        self.path.parent().unwrap_or(self.path)
    }

    /// Only processes of the same kind and the same environment are paired.
    fn class(self) -> (u8, Option<&'a str>) {
        (self.model.kind.unwrap_or(ProcessKind::Extract) as u8, self.environment)
    }

    fn group(self) -> Option<Text> {
        group(self.model)
    }

    /// A hash that is equal for two processes that name the same sources, in any order.
    fn sources(self) -> Option<u64> {
        let names = self
            .model
            .mappings()
            .map(|it| self.renames.pattern(it.source).folded(Database::Oracle));
        names.map(|name| FxBuildHasher.hash_one(name)).reduce(u64::wrapping_add)
    }
}

pub(super) fn group(model: &Model) -> Option<Text> {
    Some(upper(model.group()?.text()?))
}

pub(super) fn pairs<'a>(versions: &[Version<'a>; 2], renames: [Renames<'a>; 2]) -> Vec<Pair<'a>> {
    // A single environment may be compared with plain files, such as a snapshot of its deployment.
    let has_several = versions.iter().any(|version| {
        let names = version.models.iter().filter_map(|model| model.parsed.root.environment());
        names.collect::<FxHashSet<_>>().len() > 1
    });
    let mut left = [0, 1].map(|at| {
        let version = &versions[at];
        let known = version.models.iter().map(|&model| {
            let path = &*model.parsed.root.path;
            let path = path.strip_prefix(version.root).unwrap_or(Path::new(""));
            let environment = model.parsed.root.environment().filter(|_| has_several);
            ProcessFile { model, path, environment, version: at, renames: renames[at] }
        });
        known.collect::<Vec<_>>()
    });
    let occupied: [FxHashSet<_>; 2] =
        left.each_ref().map(|side| side.iter().map(|it| it.folder()).collect());
    let mut counts = FxHashMap::<_, [usize; 2]>::default();
    for (version, side) in left.iter().enumerate() {
        side.iter().for_each(|it| counts.entry(it.class()).or_default()[version] += 1);
    }
    let mut paired = Vec::new();
    let (all, pairs) = (&mut left, &mut paired);
    take_pairs(all, pairs, |it| Some((it.class(), it.path, it.group())));
    take_pairs(all, pairs, |it| Some((it.class(), it.folder(), it.group()?)));
    take_pairs(all, pairs, |it| Some((it.class(), it.path)));
    take_pairs(all, pairs, |it| Some((it.class(), it.folder(), it.sources()?)));
    take_pairs(all, pairs, |it| Some((it.class(), it.renames.folder(it.folder()), it.group()?)));
    take_pairs(all, pairs, |it| Some((it.class(), it.group()?)));
    take_pairs(all, pairs, |it| Some((it.class(), it.sources()?)));
    // GLOBALS and Manager have no name of their own, so each goes with a process that lies in or
    // below its folder.
    let mut homes: [FxHashMap<&Path, usize>; 2] = Default::default();
    for (number, pair) in pairs.iter().enumerate() {
        for (home, process) in homes.iter_mut().zip(pair) {
            process.folder().ancestors().for_each(|it| _ = home.entry(it).or_insert(number));
        }
    }
    take_pairs(all, pairs, |it| {
        let is_unnamed = it.model.is(ProcessKind::Globals) || it.model.is(ProcessKind::Manager);
        Some((it.class().0, *homes[it.version].get(it.folder()).filter(|_| is_unnamed)?))
    });
    // A file without tables seems to change kind when it loses the parameter that showed its kind.
    take_pairs(all, pairs, |it| it.model.entries.is_empty().then_some((it.path, it.environment)));
    take_pairs(all, pairs, |it| Some(it.class()).filter(|class| counts[class] == [1, 1]));

    let place = |old: &Path, new: &Path| {
        let is_nested = old.starts_with(new) || new.starts_with(old);
        match is_nested && !occupied[1].contains(old) && !occupied[0].contains(new) {
            _ if old == new => Place::Same,
            _ if renames[0].folder(old) == renames[1].folder(new) && !renames[0].is_empty() => {
                Place::SameEnvironment
            }
            true => Place::SameEnvironment,
            false => Place::OtherEnvironment,
        }
    };
    // The surest pairs come first, and they decide which new folder an old folder has become.
    let folders: FxHashMap<_, _> =
        paired.iter().rev().map(|[old, new]| (old.folder(), new.folder())).collect();
    let kept = paired.iter().map(|[old, new]| Pair {
        models: [Some(old.model), Some(new.model)],
        folder: new.folder(),
        environment: new.environment,
        place: place(old.folder(), new.folder()),
    });
    let [removed, added] = left;
    let added = added.iter().map(|new| ([None, Some(new.model)], new.folder(), new.environment));
    let removed = removed.iter().map(|old| {
        let folder = folders.get(old.folder()).copied().unwrap_or(old.folder());
        ([Some(old.model), None], folder, old.environment)
    });
    let alone = added.chain(removed).map(|(models, folder, environment)| Pair {
        models,
        folder,
        environment,
        place: Place::Same,
    });
    kept.chain(alone).collect()
}

/// Moves the old and new items that have equal keys to `paired`. Items with the same key are paired
/// in order.
pub(super) fn take_pairs<T: Copy, K: Eq + Hash>(
    [old, new]: &mut [Vec<T>; 2],
    paired: &mut Vec<[T; 2]>,
    key: impl Fn(T) -> Option<K>,
) {
    let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
    for (position, key) in old.iter().enumerate().filter_map(|(at, it)| Some((at, key(*it)?))) {
        waiting.entry(key).or_default().push_back(position);
    }
    let mut slots: Vec<_> = old.drain(..).map(Some).collect();
    new.retain(|&own| {
        let partner = key(own).and_then(|key| slots[waiting.get_mut(&key)?.pop_front()?].take());
        paired.extend(partner.map(|partner| [partner, own]));
        partner.is_none()
    });
    old.extend(slots.into_iter().flatten());
}
