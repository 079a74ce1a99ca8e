//! Every look at the disk. A live workspace remembers each one, to see later what has changed.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gglint_source::{MAX_FILE_BYTES, too_large};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::paths;

#[derive(Debug)]
pub(crate) struct Disk {
    seen: Option<Mutex<FxHashMap<PathBuf, Stamp>>>,
}

#[derive(Debug, PartialEq)]
enum Stamp {
    Missing,
    File(u64, Option<SystemTime>),
    /// A hash of the names in it. Its time changes with every save and swap file.
    Folder(u64),
}

impl Stamp {
    fn of(path: &Path) -> Self {
        match fs::metadata(path) {
            Err(_) => Self::Missing,
            Ok(found) if found.is_dir() => {
                let hashes = visible(path).map(|entry| FxBuildHasher.hash_one(entry.file_name()));
                Self::Folder(hashes.fold(0, u64::wrapping_add))
            }
            Ok(found) => Self::File(found.len(), found.modified().ok()),
        }
    }
}

fn visible(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        !name.as_encoded_bytes().starts_with(b".") && !name.as_encoded_bytes().ends_with(b"~")
    })
}

impl Disk {
    pub fn new(is_live: bool) -> Self {
        Self { seen: is_live.then(Mutex::default) }
    }

    /// Call it before the read, so that a change during the read is seen later.
    pub fn watch(&self, path: &Path) {
        if let Some(seen) = &self.seen {
            seen.lock().entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        }
    }

    /// The paths that differ from when they were last looked at.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        let Some(seen) = &self.seen else { return Vec::new() };
        seen.lock()
            .extract_if(|path, stamp| Stamp::of(path) != *stamp)
            .map(|(path, _)| path)
            .collect()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.watch(path);
        path.is_file()
    }

    /// In name order, without hidden files.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.watch(folder);
        let mut paths: Vec<_> = visible(folder).map(|entry| entry.path()).collect();
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }

    /// A regular file and its size. Opening a FIFO would wait for ever.
    pub fn open(&self, path: &Path) -> io::Result<(File, u64)> {
        self.watch(path);
        match fs::metadata(path)? {
            found if found.is_file() => Ok((File::open(path)?, found.len())),
            found => {
                // A folder that cannot be listed has a better cause to give.
                found.is_dir().then(|| fs::read_dir(path)).transpose()?;
                Err(io::Error::other("it is not a regular file"))
            }
        }
    }

    /// A parameter or configuration file.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (file, size) = self.open(path)?;
        let mut bytes = Vec::with_capacity(size.min(MAX_FILE_BYTES) as usize + 1);
        if size <= MAX_FILE_BYTES {
            file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
            return Ok(bytes);
        }
        Err(io::Error::other(format!("it is {}", too_large())))
    }

    /// What a path or a glob that the user wrote stands for. Matching nothing is an error.
    pub fn glob(&self, folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
        let literal = paths::absolute(&folder.join(pattern));
        if literal.exists() {
            self.watch(&literal);
            return Ok(vec![literal]);
        }
        literal.ancestors().filter(|it| it.exists()).take(1).for_each(|fixed| self.watch(fixed));
        let escaped = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
        let found = glob::glob(&escaped.to_string_lossy())
            .map_err(|error| format!("`{pattern}`: {}", error.msg))?;
        let found: Vec<_> = found.flatten().map(|path| paths::absolute(&path)).collect();
        found.iter().for_each(|path| self.watch(paths::folder_of(path)));
        if found.is_empty() { Err(format!("`{pattern}` matches no file")) } else { Ok(found) }
    }
}
