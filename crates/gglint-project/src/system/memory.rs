//! A file system in memory, for tests. It has no symbolic links and no git, and a folder exists
//! while a file lies below it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use super::{FileKind, FileSystem, Metadata, StagedFile, WalkEntry, WalkOptions};
use crate::paths;

/// Clones share their files.
#[derive(Clone, Debug, Default)]
pub struct MemoryFileSystem(Arc<Mutex<Files>>);

#[derive(Debug, Default)]
struct Files {
    by_path: BTreeMap<PathBuf, MemoryFile>,
    /// The number of writes so far serves as the clock, so no two writes have the same time.
    writes: u64,
}

#[derive(Debug)]
struct MemoryFile {
    bytes: Arc<[u8]>,
    modified: SystemTime,
    is_read_only: bool,
}

impl MemoryFileSystem {
    pub fn write(&self, path: &Path, bytes: &[u8]) {
        let mut files = self.0.lock();
        files.writes += 1;
        let modified = SystemTime::UNIX_EPOCH + Duration::from_secs(files.writes);
        let file = MemoryFile { bytes: bytes.into(), modified, is_read_only: false };
        files.by_path.insert(paths::clean(path), file);
    }

    /// Makes [`FileSystem::stage`] refuse the file.
    pub fn make_read_only(&self, path: &Path) {
        self.0.lock().by_path.entry(paths::clean(path)).and_modify(|file| file.is_read_only = true);
    }

    /// Every file and folder, in order.
    fn all_paths(&self) -> BTreeSet<PathBuf> {
        self.0.lock().by_path.keys().flat_map(|file| file.ancestors()).map(Path::to_owned).collect()
    }

    /// The nearest ignore file that mentions the path decides.
    fn is_ignored(&self, path: &Path) -> bool {
        let patterns = path.ancestors().skip(1).filter_map(|folder| self.ignore_patterns(folder));
        let mut verdicts = patterns.map(|it| it.matched(path, self.is_dir(path)).map(|_| ()));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

impl FileSystem for MemoryFileSystem {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let path = paths::clean(path);
        // The files below a folder sort directly after it.
        match self.0.lock().by_path.range(path.clone()..).next() {
            Some((first, file)) if *first == path => Ok(Metadata {
                kind: FileKind::File,
                len: file.bytes.len() as u64,
                modified: Some(file.modified),
            }),
            Some((first, _)) if first.starts_with(&path) => {
                Ok(Metadata { kind: FileKind::Folder, len: 0, modified: None })
            }
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn is_symlink(&self, _: &Path) -> bool {
        false
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).map(|_| paths::clean(path))
    }

    fn read_dir(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = self.canonicalize(folder)?;
        Ok(self.all_paths().into_iter().filter(|path| path.parent() == Some(&folder)).collect())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let files = self.0.lock();
        let file = files.by_path.get(&paths::clean(path)).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(file.bytes.clone())))
    }

    fn walk(&self, folder: &Path, options: WalkOptions, visit: &mut dyn FnMut(WalkEntry)) {
        let is_skipped = |path: &Path| {
            paths::is_hidden(path) || (options.use_ignore_files && self.is_ignored(path))
        };
        let mut pending = vec![(folder.to_owned(), 0)];
        while let Some((path, depth)) = pending.pop() {
            if options.max_depth.is_none_or(|max| depth < max) {
                let inside = self.read_dir(&path).into_iter().flatten();
                pending.extend(inside.filter(|it| !is_skipped(it)).map(|it| (it, depth + 1)));
            }
            visit(match self.metadata(&path) {
                Ok(Metadata { kind, .. }) => WalkEntry::Found { path, kind, depth },
                Err(error) => {
                    WalkEntry::Failed { path, message: format!("cannot be read: {error}") }
                }
            });
        }
    }

    fn glob(&self, pattern: &str) -> Result<Vec<PathBuf>, glob::PatternError> {
        let pattern = glob::Pattern::new(&paths::clean(Path::new(pattern)).to_string_lossy())?;
        let options =
            glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        Ok(self
            .all_paths()
            .into_iter()
            .filter(|it| pattern.matches_path_with(it, options))
            .collect())
    }

    fn tracked_files(&self, _: &Path) -> Option<Vec<PathBuf>> {
        None
    }

    fn stage(&self, path: &Path, bytes: &[u8]) -> io::Result<Box<dyn StagedFile>> {
        let path = paths::clean(path);
        if self.is_dir(&path) || self.0.lock().by_path.get(&path).is_some_and(|it| it.is_read_only)
        {
            return Err(io::Error::other("it is read-only"));
        }
        Ok(Box::new(StagedWrite { fs: self.clone(), path, bytes: bytes.to_vec() }))
    }
}

struct StagedWrite {
    fs: MemoryFileSystem,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl StagedFile for StagedWrite {
    fn commit(self: Box<Self>) -> io::Result<()> {
        self.fs.write(&self.path, &self.bytes);
        Ok(())
    }
}
