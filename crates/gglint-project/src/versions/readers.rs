//! Finds the processes to show when `diff --base` is given paths.

use std::path::Path;

use anyhow::ensure;
use gglint_model::Model;
use gglint_tables::{Side, TableSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Versions;
use crate::paths;

/// Finds the processes, in both versions, that read a file in or below a named path: as parameters,
/// definitions, variables, GLOBALS or configuration. It is an error if no process reads a named file.
pub(super) fn readers(versions: &Versions) -> anyhow::Result<FxHashSet<*const Model>> {
    let Versions { reports, shown, originals, .. } = versions;
    let named: FxHashSet<&Path> = shown.iter().map(|path| &**path).collect();
    let named_over = |path: &Path| {
        let path = originals.path(path);
        path.ancestors().filter_map(|it| named.get(it).copied()).collect::<Vec<_>>()
    };
    let globals = shown
        .iter()
        .filter(|it| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("GLOBALS")));
    let installations: Vec<_> = globals.filter_map(|it| it.parent()).collect();

    let (mut readers, mut read) = (FxHashSet::default(), FxHashSet::default());
    // Many processes share one set of definitions, which may have many files.
    let mut sets = FxHashMap::<*const TableSet, FxHashSet<&Path>>::default();
    for (model, (config, _)) in reports.iter().flat_map(|it| it.models().zip(it.configs())) {
        let files = model.parsed.files.iter().map(|file| &*file.path).chain(config.path.as_deref());
        let files = files.chain(model.parsed.root.rendering().into_iter().flat_map(|it| {
            let templates = it.templates.iter().map(|file| &*file.path);
            templates.chain(it.variables.iter().map(|path| &**path))
        }));
        let mut own: Vec<_> = files.flat_map(named_over).collect();
        for set in [Side::Source, Side::Target].map(|side| model.definitions.side(side)) {
            let find = || set.files().iter().flat_map(|file| named_over(file.path())).collect();
            own.extend(sets.entry(set).or_insert_with(find).iter());
        }
        let root = originals.path(&model.parsed.root.path);
        if !own.is_empty() || installations.iter().any(|folder| root.starts_with(folder)) {
            readers.insert(&raw const **model);
        }
        read.extend(own);
    }
    let system = versions.system();
    let is_needed = |path: &Path| {
        readers.is_empty() || !(system.fs().is_dir(path) || paths::is_parameter_file(path))
    };
    for path in shown.iter().filter(|path| is_needed(path)) {
        let name = system.display(path);
        ensure!(read.contains(&**path), "no process reads {name}, so it was not compared");
    }
    Ok(readers)
}
