//! Finds files under a folder. Links to folders are not followed, so no walk can loop.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rustc_hash::FxHashSet;

use crate::disk::Disk;
use crate::{Error, ignored, paths};

/// What a walk found.
#[derive(Debug, Default)]
pub(crate) struct Walked {
    /// In order.
    pub files: Vec<PathBuf>,
    /// Those of them that are symbolic links, which may lead out of the project.
    pub links: FxHashSet<PathBuf>,
    /// The links that lead, or may once have led, to a folder which the walk does not reach.
    pub folder_links: Vec<PathBuf>,
    /// The parameter files that git tracks and an ignore file lists.
    pub ignored: Vec<PathBuf>,
    /// The folders that it entered.
    folders: Vec<PathBuf>,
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
    let mut walked = files(&builder, folder, paths::is_parameter_file, disk);
    // A walk of limited depth only looks for neighbours, which are not reported on.
    let mut searched =
        folder.ancestors().skip(1).chain(walked.folders.iter().map(PathBuf::as_path));
    if !no_ignore && depth.is_none() && searched.any(ignored::has_patterns) {
        let all = ignored::tracked_parameter_files(folder)
            .unwrap_or_else(|| parameter_files(folder, depth, true, disk).files);
        let found: FxHashSet<_> = walked.files.iter().collect();
        let is_hidden = |file: &PathBuf| !found.contains(file) && file.symlink_metadata().is_ok();
        walked.ignored = all.into_iter().filter(is_hidden).collect();
    }
    walked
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
    let mut walked = Walked::default();
    let Walked { files: found, links, folder_links, folders, failures, .. } = &mut walked;
    disk.watch(folder);
    for entry in builder.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                // An empty folder may get its first file. Deeper ones would make each poll slow.
                if entry.depth() == 1 {
                    disk.watch(entry.path());
                }
                folders.push(entry.into_path());
            }
            Ok(entry) if wanted(entry.path()) => {
                disk.watch(paths::folder_of(entry.path()));
                links.extend(entry.path_is_symlink().then(|| entry.path().to_owned()));
                found.push(entry.into_path());
            }
            Ok(entry) if entry.path_is_symlink() && may_hide_folder(entry.path(), folder) => {
                folder_links.push(entry.into_path());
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
    walked
}

fn may_hide_folder(link: &Path, walked: &Path) -> bool {
    match link.canonicalize() {
        Ok(real) => real.is_dir() && !walked.canonicalize().is_ok_and(|it| real.starts_with(it)),
        Err(_) => link.extension().is_none(),
    }
}
