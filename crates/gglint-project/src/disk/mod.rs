//! Reads through the file system, and notices changes. A live workspace records the state of each
//! path that it reads, and polls those paths later.

mod poll;
pub(crate) mod walk;

use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gglint_source::{MAX_FILE_BYTES, too_large};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::system::{FileKind, FileSystem};
use crate::{System, paths};

#[derive(Debug)]
pub(crate) struct Disk {
    pub system: System,
    seen: Option<Mutex<FxHashMap<PathBuf, PathState>>>,
}

#[derive(Debug, PartialEq)]
enum PathState {
    Missing,
    File(u64, Option<SystemTime>),
    /// A hash of the names in the folder. The folder's own time is of no use, because it changes
    /// with every save and every swap file.
    Folder(u64),
}

impl PathState {
    fn of(fs: &dyn FileSystem, path: &Path) -> Self {
        match fs.metadata(path) {
            Err(_) => Self::Missing,
            Ok(found) if found.kind == FileKind::Folder => {
                let hashes = visible(fs, path).map(|path| FxBuildHasher.hash_one(path.file_name()));
                Self::Folder(hashes.fold(0, u64::wrapping_add))
            }
            Ok(found) => Self::File(found.len, found.modified),
        }
    }
}

/// Lists a folder without its hidden files and editors' backups.
fn visible(fs: &dyn FileSystem, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_backup = |path: &Path| path.as_os_str().as_encoded_bytes().ends_with(b"~");
    let all = fs.read_dir(folder).into_iter().flatten();
    all.filter(move |path| !paths::is_hidden(path) && !is_backup(path))
}

impl Disk {
    pub fn new(system: &System, is_live: bool) -> Self {
        Self { system: system.clone(), seen: is_live.then(Mutex::default) }
    }

    /// Direct access, for a question whose path need not be polled.
    pub fn fs(&self) -> &dyn FileSystem {
        self.system.fs()
    }

    /// Records the state of a path. Call this before reading the path, so that a change during the
    /// read is noticed later.
    pub fn watch(&self, path: &Path) {
        if let Some(seen) = &self.seen {
            seen.lock().entry(path.to_owned()).or_insert_with(|| PathState::of(self.fs(), path));
        }
    }

    /// Gives the paths that have changed since they were recorded, and stops watching them.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        let Some(seen) = &self.seen else { return Vec::new() };
        seen.lock()
            .extract_if(|path, stamp| PathState::of(self.fs(), path) != *stamp)
            .map(|(path, _)| path)
            .collect()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.watch(path);
        self.fs().is_file(path)
    }

    /// Lists a folder in name order, without hidden files.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.watch(folder);
        let mut paths: Vec<_> = visible(self.fs(), folder).collect();
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }

    /// Opens a regular file, and gives its size.
    pub fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
        self.watch(path);
        self.fs().open_regular(path)
    }

    /// Reads a parameter file or a configuration file, and refuses one that is past the size limit.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (file, size) = self.open(path)?;
        let mut bytes = Vec::with_capacity(size.min(MAX_FILE_BYTES) as usize + 1);
        if size <= MAX_FILE_BYTES {
            file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
            return Ok(bytes);
        }
        Err(io::Error::other(format!("it is {}", too_large())))
    }

    /// Expands a path or a glob that the user wrote. It is an error if nothing matches.
    pub fn glob(&self, folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
        let written = PathBuf::from(paths::with_slashes(pattern));
        let literal = self.system.resolve(folder, &written);
        if self.fs().exists(&literal) {
            self.watch(&literal);
            return Ok(vec![literal]);
        }
        literal
            .ancestors()
            .filter(|it| self.fs().exists(it))
            .take(1)
            .for_each(|fixed| self.watch(fixed));
        let found =
            self.system.glob(folder, &written).map_err(|cause| format!("`{pattern}`: {cause}"))?;
        found.iter().for_each(|path| self.watch(paths::folder_of(path)));
        if found.is_empty() { Err(format!("`{pattern}` matches no file")) } else { Ok(found) }
    }
}
