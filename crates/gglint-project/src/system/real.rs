//! The operating system's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::WalkBuilder;

use super::{FileKind, FileSystem, Metadata, StagedFile, WalkEntry, WalkOptions, replace};

#[derive(Debug)]
pub(super) struct RealFileSystem;

impl FileSystem for RealFileSystem {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path)?;
        let (kind, len) = (kind_of(found.file_type()), found.len());
        Ok(Metadata { kind, len, modified: found.modified().ok() })
    }

    fn is_symlink(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    #[cfg(any(windows, target_os = "macos"))]
    fn as_stored(&self, path: PathBuf) -> PathBuf {
        use std::path::{Component, Prefix};

        let mut stored = PathBuf::new();
        for part in path.components() {
            match part {
                // VS Code sends `c:` and other programs `C:`.
                Component::Prefix(drive) if matches!(drive.kind(), Prefix::Disk(_)) => {
                    stored.push(drive.as_os_str().to_ascii_uppercase());
                }
                Component::Normal(written) => {
                    let real = stored.join(written).canonicalize().unwrap_or_default();
                    let is_same_name = |name: &&std::ffi::OsStr| {
                        let [name, written] = [name, written].map(|it| it.to_string_lossy());
                        gglint_names::same_ignoring_case(&name, &written)
                    };
                    stored.push(real.file_name().filter(is_same_name).unwrap_or(written));
                }
                _ => stored.push(part),
            }
        }
        stored
    }

    fn read_dir(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn walk(&self, folder: &Path, options: WalkOptions, visit: &mut dyn FnMut(WalkEntry)) {
        let mut builder = WalkBuilder::new(folder);
        builder.standard_filters(options.use_ignore_files).hidden(true).require_git(false);
        // A user's own global ignore file would make their run differ from CI's.
        builder.git_global(false).max_depth(options.max_depth);
        for entry in builder.build() {
            visit(match entry {
                Ok(entry) => WalkEntry::Found {
                    kind: entry.file_type().map_or(FileKind::Other, kind_of),
                    depth: entry.depth(),
                    path: entry.into_path(),
                },
                Err(ignore::Error::WithPath { path, err }) => {
                    let cause =
                        err.io_error().map_or_else(|| err.to_string(), |it| it.kind().to_string());
                    WalkEntry::Failed { path, message: format!("cannot be read: {cause}") }
                }
                Err(error) => WalkEntry::Failed { path: folder.into(), message: error.to_string() },
            });
        }
    }

    fn glob(&self, pattern: &str) -> Result<Vec<PathBuf>, glob::PatternError> {
        let options = glob::MatchOptions { case_sensitive: !cfg!(windows), ..Default::default() };
        Ok(glob::glob_with(pattern, options)?.flatten().collect())
    }

    fn tracked_files(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.git_root(folder)?;
        let mut git = Command::new("git");
        // A repository's own settings must not start a program.
        git.args(["-c", "core.fsmonitor=", "ls-files", "-z", "--recurse-submodules"]);
        // Git sets these variables for a hook, and they are right only in the hook's own folder.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let output = git.current_dir(folder).stdin(Stdio::null()).output().ok()?;
        let listed = output.status.success().then(|| String::from_utf8_lossy(&output.stdout))?;
        Some(listed.split_terminator('\0').map(|name| folder.join(name)).collect())
    }

    fn stage(&self, path: &Path, bytes: &[u8]) -> io::Result<Box<dyn StagedFile>> {
        Ok(Box::new(replace::stage(path, bytes)?))
    }
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    match file_type {
        _ if file_type.is_file() => FileKind::File,
        _ if file_type.is_dir() => FileKind::Folder,
        _ if file_type.is_symlink() => FileKind::Symlink,
        _ => FileKind::Other,
    }
}
