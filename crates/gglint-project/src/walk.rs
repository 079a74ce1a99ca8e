//! Finds files under a folder. Links to folders are not followed, so no walk can loop.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rustc_hash::FxHashSet;

use crate::disk::Disk;
use crate::{Error, paths};

/// What a walk found.
#[derive(Debug, Default)]
pub(crate) struct Walked {
    /// In order.
    pub files: Vec<PathBuf>,
    /// Those of them that are symbolic links, which may lead out of the project.
    pub links: FxHashSet<PathBuf>,
    /// The folders that could not be read.
    pub failures: Vec<Error>,
}

/// The files with a parameter file's name.
pub(crate) fn parameter_files(
    folder: &Path,
    depth: Option<usize>,
    no_ignore: bool,
    disk: &Disk,
) -> Walked {
    let mut builder = WalkBuilder::new(folder);
    // A user's own global ignore file would make their run differ from CI's.
    builder
        .standard_filters(!no_ignore)
        .hidden(true)
        .git_global(false)
        .require_git(false)
        .max_depth(depth);
    files(&builder, folder, paths::is_parameter_file, disk)
}

/// Definitions are often generated and so ignored by git, but they are still wanted.
/// A folder that cannot be listed is among them, so that the summary names it as not read.
pub(crate) fn definition_files(folder: &Path, disk: &Disk) -> Vec<PathBuf> {
    let mut builder = WalkBuilder::new(folder);
    builder.standard_filters(false).hidden(true);
    let Walked { files: mut found, failures, .. } =
        files(&builder, folder, gglint_tables::is_candidate, disk);
    found.extend(failures.into_iter().map(|it| it.path).filter(|path| path.is_dir()));
    found
}

fn files(builder: &WalkBuilder, folder: &Path, wanted: fn(&Path) -> bool, disk: &Disk) -> Walked {
    let Walked { files: mut found, mut links, mut failures } = Walked::default();
    disk.watch(folder);
    for entry in builder.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                // An empty folder may get its first file. Deeper ones would make each poll slow.
                if entry.depth() == 1 {
                    disk.watch(entry.path());
                }
            }
            Ok(entry) if wanted(entry.path()) => {
                disk.watch(paths::folder_of(entry.path()));
                links.extend(entry.path_is_symlink().then(|| entry.path().to_owned()));
                found.push(entry.into_path());
            }
            Ok(_) => {}
            Err(ignore::Error::WithPath { path, err }) => {
                let cause =
                    err.io_error().map_or_else(|| err.to_string(), |it| it.kind().to_string());
                failures.push(Error::new(&path, format!("cannot be read: {cause}")));
            }
            Err(error) => failures.push(Error::new(folder, error)),
        }
    }
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Walked { files: found, links, failures }
}
