//! Tells the source's definitions from the target's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_model::{ProcessSummary, Role};
use gglint_names::{TableName, is_one_of};
use gglint_tables::{DefinitionFile, Format, Prefix, TableSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths;

/// For each key of `[defs]`, files and folders relative to `gglint.toml`.
pub type DefinitionPaths = BTreeMap<&'static str, BTreeSet<String>>;

#[derive(Default)]
pub struct Sides {
    /// The definitions of the processes below each folder. The empty name stands for all of them.
    pub by_folder: BTreeMap<String, DefinitionPaths>,
    /// Files that define the same tables as another, and show no sign of their side.
    pub undecided: Vec<String>,
}

/// What is known about one definitions file.
struct Candidate<'a> {
    file: &'a DefinitionFile,
    /// The nearest folder above it that has processes below it.
    reach: &'a Path,
    has_tables: bool,
    has_source_name: bool,
    has_target_name: bool,
    /// Whether it has a table that another file defines too.
    has_rival: bool,
}

/// `found` holds all the definitions below `root`, the folder of `gglint.toml`.
pub(super) fn sides(found: &TableSet, processes: &[&ProcessSummary], root: &Path) -> Sides {
    let roles = roles_below(processes);
    let candidates = candidates(found, processes, &roles, root);
    let decided: Vec<_> = candidates.iter().map(|it| side(it, &roles, root)).collect();
    let mut in_folder = FxHashMap::<_, FxHashSet<_>>::default();
    for (candidate, &side) in candidates.iter().zip(&decided).filter(|(it, _)| it.has_tables) {
        in_folder.entry(paths::folder_of(candidate.file.path())).or_default().insert(side);
    }

    let (mut sides, mut placed) = (Sides::default(), Vec::new());
    for (candidate, mut side) in candidates.iter().zip(decided) {
        let path = candidate.file.path();
        // A migration that only alters tables belongs with the files beside it.
        let beside = in_folder.get(paths::folder_of(path)).filter(|sides| sides.len() == 1);
        if let Some(&theirs) =
            beside.filter(|_| !candidate.has_tables).and_then(|it| it.iter().next())
        {
            side = theirs;
        }
        if side.is_none() {
            sides.undecided.push(paths::relative(path, root));
        }
        placed.push((candidate, side));
    }

    // Two hosts or environments that each have their own definitions must not get each other's.
    let reaches: FxHashSet<_> = placed.iter().map(|(it, side)| (*side, it.reach)).collect();
    let is_split = reaches.len() > reaches.iter().map(|it| it.0).collect::<FxHashSet<_>>().len();
    let above: FxHashSet<_> =
        candidates.iter().flat_map(|it| it.file.path().ancestors().skip(2)).collect();
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for &(candidate, side) in &placed {
        by_folder
            .entry(paths::folder_of(candidate.file.path()))
            .or_default()
            .push((candidate, side));
    }
    for (folder, files) in by_folder {
        // A whole folder is named where possible, because that also covers files that are added
        // later. It covers the folders below it too, so it must have none with definitions.
        let is_whole =
            files.iter().all(|it| it.1 == files[0].1) && folder != root && !above.contains(folder);
        for (candidate, side) in files {
            let Some(side) = side else { continue };
            let entry =
                paths::relative(if is_whole { folder } else { candidate.file.path() }, root);
            let scope = match is_split && candidate.reach != root {
                true => paths::relative(candidate.reach, root),
                false => String::new(),
            };
            sides.by_folder.entry(scope).or_default().entry(side).or_default().insert(entry);
        }
    }
    sides
}

/// For each folder with processes below it, whether any captures and whether any applies.
type Roles = FxHashMap<PathBuf, (bool, bool)>;

fn roles_below(processes: &[&ProcessSummary]) -> Roles {
    let mut roles = Roles::default();
    for process in processes.iter().filter(|it| it.role.is_some()) {
        for folder in process.path.ancestors().skip(1) {
            let (captures, applies) = roles.entry(folder.to_owned()).or_default();
            *captures |= !process.is(Role::Apply);
            *applies |= process.is(Role::Apply);
        }
    }
    roles
}

fn candidates<'a>(
    found: &'a TableSet,
    processes: &[&ProcessSummary],
    roles: &Roles,
    root: &'a Path,
) -> Vec<Candidate<'a>> {
    let (mut sources, mut targets) = (FxHashSet::default(), FxHashSet::default());
    for process in processes {
        for item in &process.items {
            let names = |key: &gglint_model::TableKey| {
                Vec::from_iter(found.matching(&key.pattern()).map(|id| &found.get(id).name))
            };
            sources.extend(names(&item.source));
            if process.is(Role::Apply) {
                targets.extend(names(item.output()));
            }
        }
    }
    let files = found.files().iter().filter(|it| it.format() != Some(Format::Commands));
    let with_names = |file: &'a Arc<DefinitionFile>| {
        let own = TableSet::build(&[(file.clone(), Prefix::default())]);
        (file, Vec::from_iter(own.iter().map(|(_, table)| table.name.clone())))
    };
    let files: Vec<(_, Vec<TableName>)> = files.map(with_names).collect();
    let mut definers = FxHashMap::<_, usize>::default();
    for name in files.iter().flat_map(|(_, names)| names) {
        *definers.entry(name).or_default() += 1;
    }
    let candidates = files.iter().map(|&(file, ref names)| Candidate {
        file,
        reach: file.path().ancestors().find(|it| roles.contains_key(*it)).unwrap_or(root),
        has_tables: !names.is_empty(),
        has_source_name: names.iter().any(|name| sources.contains(name)),
        has_target_name: names.iter().any(|name| targets.contains(name)),
        has_rival: names.iter().any(|name| definers[name] > 1),
    });
    candidates.collect()
}

/// The key of `[defs]` for a file: by its path, then by its tables, and then by its host.
fn side(candidate: &Candidate, roles: &Roles, root: &Path) -> Option<&'static str> {
    let path = paths::relative(candidate.file.path(), root);
    let has = |words: [&str; 2]| {
        let mut parts = path.split(|it: char| !it.is_alphabetic());
        parts.any(|part| is_one_of(part, &words))
    };
    let by_path = (has(["source", "src"]), has(["target", "tgt"]));
    let by_tables = (candidate.has_source_name, candidate.has_target_name);
    let by_host = roles.get(candidate.reach).copied().filter(|_| candidate.reach != root);
    let signs = match candidate.file.format() {
        // A DEFGEN file of the source's tables is kept on the target's host.
        Some(Format::Defgen) => vec![by_tables, (true, false)],
        _ => vec![by_path, by_tables, by_host.unwrap_or_default()],
    };
    match signs.into_iter().find(|(source, target)| source != target) {
        Some((true, _)) => Some("source"),
        Some(_) => Some("target"),
        None => (!candidate.has_rival).then_some("both"),
    }
}
