//! The files that parameters name and that gglint does not read, such as a character map or a
//! handler's properties. They can change the data, so their text is compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_model::Model;
use gglint_source::SourceFile;
use gglint_syntax::Arg;

use super::OriginalPaths;
use crate::load::Includes;
use crate::{Report, Workspace};

/// What the comparison of the named files found.
#[derive(Default)]
pub(super) struct NamedFiles {
    /// The files whose text differs between the versions.
    pub changed: Vec<PathBuf>,
    /// The names of the files that either version lacks.
    pub not_found: Vec<String>,
}

/// Compares the files that are named in both versions. A name that only one version has is a
/// changed statement. Unless `shown` is empty, only what is in or below those paths counts.
pub(super) fn compare(
    reports: &[Report; 2],
    workspaces: &[Workspace; 2],
    roots: &[PathBuf; 2],
    (shown, originals): (&[PathBuf], &OriginalPaths),
) -> NamedFiles {
    let is_shown = |path: &Path| {
        shown.is_empty() || shown.iter().any(|it| originals.path(path).starts_with(it))
    };
    let [old, new] = [0, 1].map(|at| named_in(&reports[at], &workspaces[at], &roots[at]));
    let (mut changed, mut not_found) = (BTreeSet::new(), BTreeSet::new());
    for (key, after) in &new {
        let Some(before) = old.get(key) else { continue };
        let mut paths = after.named_by.iter().chain(after.file.iter().map(|file| &file.path));
        if !paths.any(|path| is_shown(path)) {
            continue;
        }
        match (&before.file, &after.file) {
            (Some(old), Some(new)) if old.text == new.text => {}
            (Some(_), Some(new)) => _ = changed.insert(new.path.to_path_buf()),
            _ => _ = not_found.insert(key.1.clone()),
        }
    }
    NamedFiles { changed: Vec::from_iter(changed), not_found: Vec::from_iter(not_found) }
}

struct Named {
    file: Option<Arc<SourceFile>>,
    /// The parameter files of the processes that name the file.
    named_by: Vec<Arc<Path>>,
}

/// The named files of one version, by the process's folder below `root` and the name as written.
fn named_in(
    report: &Report,
    workspace: &Workspace,
    root: &Path,
) -> BTreeMap<(PathBuf, String), Named> {
    let (loader, mut all) = (&workspace.loader, BTreeMap::new());
    for unit in &report.units[..report.reported] {
        let Some(model) = unit.model() else { continue };
        let includes = Includes { loader, folder: &unit.folder };
        let folder = unit.folder.path.strip_prefix(root).unwrap_or(&unit.folder.path);
        for name in names(model) {
            let find = || Named {
                file: loader.include(&includes, unit.path(), name).ok(),
                named_by: Vec::new(),
            };
            let named = all.entry((folder.to_owned(), name.to_owned())).or_insert_with(find);
            named.named_by.extend(model.parsed.files.iter().map(|file| file.path.clone()));
        }
    }
    all
}

fn names(model: &Model) -> impl Iterator<Item = &str> {
    let is_properties = |text: &&str| {
        let extension = Path::new(text).extension().unwrap_or_default();
        ["props", "properties"].iter().any(|it| extension.eq_ignore_ascii_case(it))
    };
    let args = model.parameters().flat_map(|(_, statement)| Arg::inside(statement.args()));
    let character_maps = model.named("CHARMAP").filter_map(|it| it.args().first()?.text());
    args.filter_map(Arg::text).filter(is_properties).chain(character_maps)
}
