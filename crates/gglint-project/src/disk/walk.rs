//! Finds the parameter files or the definitions files below a folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Disk;
use crate::system::{FileKind, FileSystem, WalkEntry, WalkOptions};
use crate::{Error, paths};

/// What a walk found.
#[derive(Debug, Default)]
pub(crate) struct WalkResult {
    /// The files are sorted by path.
    pub files: Vec<PathBuf>,
    /// These files are symbolic links, which may lead out of the project.
    pub links: FxHashSet<PathBuf>,
    /// These links lead to a folder that the walk does not reach, or they dangle and are named like
    /// a folder.
    pub folder_links: Vec<PathBuf>,
    /// The parameter files that git tracks and an ignore file lists.
    pub ignored: Vec<PathBuf>,
    /// The other files that may hold GGSCI commands.
    pub commands: Vec<PathBuf>,
    /// The folders that the walk entered.
    folders: Vec<PathBuf>,
    /// The folders that could not be read.
    pub failures: Vec<Error>,
}

/// Finds the files whose names `is_wanted` accepts.
pub(crate) fn parameter_files(
    folder: &Path,
    max_depth: Option<usize>,
    no_ignore: bool,
    is_wanted: &dyn Fn(&Path) -> bool,
    disk: &Disk,
) -> WalkResult {
    let (fs, options) = (disk.fs(), WalkOptions { max_depth, use_ignore_files: !no_ignore });
    let mut walked = files(folder, options, is_wanted, disk);
    let mut searched =
        folder.ancestors().skip(1).chain(walked.folders.iter().map(PathBuf::as_path));
    // A walk of limited depth only looks for neighbours, which are not reported on.
    if !no_ignore && max_depth.is_none() && searched.any(|it| fs.ignore_patterns(it).is_some()) {
        let all = fs.tracked_files(folder).unwrap_or_else(|| {
            let options = WalkOptions { use_ignore_files: false, ..options };
            files(folder, options, &paths::is_parameter_file, disk).files
        });
        let found: FxHashSet<_> = walked.files.iter().collect();
        let is_ignored = |file: &PathBuf| {
            paths::is_parameter_file(file)
                && !found.contains(file)
                && !file.ancestors().take_while(|it| *it != folder).any(paths::is_hidden)
                && (fs.exists(file) || fs.is_symlink(file))
        };
        walked.ignored = all.into_iter().filter(is_ignored).collect();
    }
    walked
}

/// Ignore files do not apply here, because definitions are often generated and so ignored by git.
/// The result includes any folder that cannot be listed, so that the summary names it as not read.
pub(crate) fn definition_files(folder: &Path, disk: &Disk) -> Vec<PathBuf> {
    let options = WalkOptions { max_depth: None, use_ignore_files: false };
    let WalkResult { files: mut found, failures, .. } =
        files(folder, options, &gglint_tables::is_candidate, disk);
    found.extend(failures.into_iter().map(|it| it.path).filter(|path| disk.fs().is_dir(path)));
    found
}

fn files(
    folder: &Path,
    options: WalkOptions,
    is_wanted: &dyn Fn(&Path) -> bool,
    disk: &Disk,
) -> WalkResult {
    let mut walked = WalkResult::default();
    let WalkResult { files: found, links, folder_links, commands, folders, failures, .. } =
        &mut walked;
    disk.watch(folder);
    disk.fs().walk(folder, options, &mut |entry| match entry {
        WalkEntry::Found { path, kind: FileKind::Folder, depth } => {
            // An empty folder may get its first file. Watching deeper ones would slow each poll.
            if depth == 1 {
                disk.watch(&path);
            }
            folders.push(path);
        }
        WalkEntry::Found { path, kind, .. } if is_wanted(&path) => {
            disk.watch(paths::folder_of(&path));
            links.extend((kind == FileKind::Symlink).then(|| path.clone()));
            commands.extend(paths::may_hold_commands(&path).then(|| path.clone()));
            found.push(path);
        }
        WalkEntry::Found { path, kind, .. } => {
            if kind == FileKind::Symlink && may_hide_folder(&path, folder, disk.fs()) {
                folder_links.push(path);
            } else if paths::may_hold_commands(&path) {
                disk.watch(paths::folder_of(&path));
                commands.push(path);
            }
        }
        WalkEntry::Failed { path, message } => failures.push(Error::new(&path, message)),
    });
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    commands.sort_unstable();
    walked
}

/// Whether a link leads to a folder outside the walk. A dangling link is judged by its name.
fn may_hide_folder(link: &Path, walked: &Path, fs: &dyn FileSystem) -> bool {
    match fs.canonicalize(link) {
        Ok(real) => {
            fs.is_dir(&real) && !fs.canonicalize(walked).is_ok_and(|it| real.starts_with(it))
        }
        Err(_) => link.extension().is_none(),
    }
}
