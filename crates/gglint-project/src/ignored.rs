//! Finds the parameter files that an ignore file hides from a walk, though git tracks them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::gitignore::Gitignore;

use crate::paths;

/// Whether the folder has an ignore file with a pattern in it.
pub(crate) fn has_patterns(folder: &Path) -> bool {
    let files = [".gitignore", ".ignore", ".git/info/exclude"].map(|name| folder.join(name));
    files.iter().any(|file| file.is_file() && !Gitignore::new(file).0.is_empty())
}

/// The parameter files under a folder that git tracks, less hidden ones. `None` if git cannot say,
/// as outside a repository.
pub(crate) fn tracked_parameter_files(folder: &Path) -> Option<Vec<PathBuf>> {
    paths::git_root(folder)?;
    let mut git = Command::new("git");
    // A repository's own settings must not start a program.
    git.args(["-c", "core.fsmonitor=", "ls-files", "-z", "--recurse-submodules"]);
    // A hook gets these, and they hold only in the folder that it was started in.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.current_dir(folder).stdin(Stdio::null()).output().ok()?;
    let listed = output.status.success().then(|| String::from_utf8_lossy(&output.stdout))?;
    let visible =
        listed.split_terminator('\0').filter(|name| !name.starts_with('.') && !name.contains("/."));
    let files = visible.filter(|name| paths::is_parameter_file(Path::new(name)));
    Some(files.map(|name| folder.join(name)).collect())
}
