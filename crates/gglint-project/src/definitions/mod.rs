//! Caches table definitions, so that each file is read once, however many processes use it.

mod file_list;
mod for_process;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use gglint_model::parallel;
use gglint_names::Database;
use gglint_source::SourceFile;
use gglint_tables::{ColumnLists, DefinitionFile, TableSet, read_sharing};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::file_list::{CommandPaths, FileList, NamedDefinitions};
pub(crate) use self::for_process::DefinitionFiles;
use crate::Error;
use crate::disk::Disk;

/// A live workspace reads a set of definitions in the background if it has more bytes than this.
const BACKGROUND_BYTES: u64 = 1 << 20;

/// The cache key of a set of tables: the files of one side, and the SQL dialect to assume for DDL
/// that does not show its own.
pub(crate) type SetKey = (FileList, Option<Database>);

#[derive(Debug, Default)]
pub(crate) struct LoadedDefinitions {
    pub tables: Arc<TableSet>,
    pub files: FileList,
    /// Files that could not be opened, or that were named and hold no definitions.
    pub failures: Vec<Error>,
}

type Slots<K, V> = Mutex<FxHashMap<K, Arc<OnceLock<V>>>>;

#[derive(Debug)]
pub(crate) struct DefinitionCache {
    disk: Arc<Disk>,
    files: Slots<(PathBuf, Option<Database>), Result<Arc<DefinitionFile>, Error>>,
    sets: Slots<SetKey, Arc<LoadedDefinitions>>,
    columns: ColumnLists,
    /// The large sets that a live workspace has asked for. The value is true once loading has
    /// begun.
    waiting: Mutex<FxHashMap<SetKey, bool>>,
    /// An editor's unsaved texts, which are read in place of the files.
    buffers: Mutex<FxHashMap<PathBuf, Arc<SourceFile>>>,
    bytes_read: AtomicU64,
}

impl DefinitionCache {
    pub fn new(disk: Arc<Disk>) -> Self {
        let (files, sets, columns, waiting, buffers, bytes_read) = Default::default();
        Self { disk, files, sets, columns, waiting, buffers, bytes_read }
    }

    pub fn file(
        &self,
        path: &Path,
        database: Option<Database>,
    ) -> Result<Arc<DefinitionFile>, Error> {
        let slot = self.files.lock().entry((path.to_owned(), database)).or_default().clone();
        let read = || {
            let buffer = self.buffers.lock().get(path).cloned();
            let mut input: Box<dyn Read> = match &buffer {
                Some(buffer) => Box::new(buffer.text.as_bytes()),
                None => {
                    let (file, _) = (self.disk.open(path))
                        .map_err(|error| Error::new(path, format!("cannot be read: {error}")))?;
                    Box::new(CountingReader(file, &self.bytes_read))
                }
            };
            Ok(Arc::new(read_sharing(path.into(), &mut input, database, &self.columns)))
        };
        slot.get_or_init(read).clone()
    }

    /// Fills the cache with the files of these sets on all cores, because [`Self::set`] would read
    /// them on one.
    pub fn read_ahead(&self, keys: &[SetKey]) {
        let files: Vec<_> = keys
            .iter()
            .flat_map(|(sources, database)| sources.readable().map(move |path| (path, *database)))
            .collect();
        parallel::map(&files, 1, |&(path, database)| drop(self.file(path, database)));
    }

    /// Gives a set of tables, or `None` if the caller is live and the set is left to be loaded in
    /// the background.
    pub fn set(&self, key: &SetKey, is_live: bool) -> Option<Arc<LoadedDefinitions>> {
        let is_ready = self.sets.lock().get(key).is_some_and(|slot| slot.get().is_some());
        if is_live && !is_ready {
            let mut waiting = self.waiting.lock();
            if waiting.contains_key(key) || self.size(key) > BACKGROUND_BYTES {
                waiting.entry(key.clone()).or_insert(false);
                return None;
            }
        }
        Some(self.build(key))
    }

    fn build(&self, key: &SetKey) -> Arc<LoadedDefinitions> {
        let slot = self.sets.lock().entry(key.clone()).or_default().clone();
        let build = || {
            let (mut files, mut failures) = (Vec::new(), Vec::new());
            for source in key.0.0.iter() {
                if let Some(refusal) = source.refusal {
                    failures.push(Error::new(&source.path, refusal));
                    continue;
                }
                match self.file(&source.path, key.1) {
                    Ok(file)
                        if source.is_named
                            && file.format().is_none()
                            && file.refusal().is_none() =>
                    {
                        failures.push(Error::new(
                            &source.path,
                            "holds no table definitions in a format that gglint reads, and no \
                             report or log message about a key",
                        ));
                    }
                    Ok(file) => files.push((file, source.prefix.clone())),
                    Err(failure) => failures.push(failure),
                }
            }
            let tables = Arc::new(TableSet::build(&files));
            Arc::new(LoadedDefinitions { tables, files: key.0.clone(), failures })
        };
        slot.get_or_init(build).clone()
    }

    /// Reads a text in place of a file from now on, or with `None` the file again.
    pub fn set_buffer(&self, path: &Path, buffer: Option<Arc<SourceFile>>) {
        if !gglint_tables::is_candidate(path) {
            return;
        }
        match buffer {
            Some(buffer) => self.buffers.lock().insert(path.to_owned(), buffer),
            None => self.buffers.lock().remove(path),
        };
        self.forget([path]);
    }

    /// Drops the files and sets that came from these paths, and the sets that no unit uses.
    pub fn forget<'a>(&self, changed: impl IntoIterator<Item = &'a Path>) {
        let changed: FxHashSet<_> = changed.into_iter().collect();
        self.files.lock().retain(|(path, _), _| !changed.contains(&**path));
        self.sets.lock().retain(|(sources, _), slot| {
            let is_used = slot.get().is_none_or(|loaded| Arc::strong_count(loaded) > 1);
            is_used && sources.0.iter().all(|source| !changed.contains(&*source.path))
        });
        self.columns.forget_unused();
    }

    pub fn take_pending(self: &Arc<Self>) -> Option<PendingDefinitions> {
        let mut waiting = self.waiting.lock();
        let fresh = waiting
            .iter_mut()
            .filter_map(|(key, begun)| (!std::mem::replace(begun, true)).then(|| key.clone()));
        let keys: Vec<_> = fresh.collect();
        let start = self.bytes_read.load(Ordering::Relaxed);
        (!keys.is_empty()).then(|| PendingDefinitions {
            store: self.clone(),
            total: keys.iter().map(|key| self.size(key)).sum(),
            keys,
            start,
        })
    }

    fn size(&self, (sources, _): &SetKey) -> u64 {
        sources
            .readable()
            .filter_map(|path| self.disk.fs().metadata(path).ok())
            .map(|found| found.len)
            .sum()
    }
}

/// Large definitions that a live workspace needs, for another thread to load.
#[derive(Debug)]
pub struct PendingDefinitions {
    store: Arc<DefinitionCache>,
    keys: Vec<SetKey>,
    start: u64,
    total: u64,
}

impl PendingDefinitions {
    /// Reads the definitions, and blocks until that is done. Call
    /// [`crate::Workspace::definitions_loaded`] afterwards.
    pub fn load(&self) {
        for key in &self.keys {
            self.store.build(key);
            self.store.waiting.lock().remove(key);
        }
    }

    /// The progress of [`Self::load`], which another thread may ask for.
    pub fn percent(&self) -> u32 {
        let read = self.store.bytes_read.load(Ordering::Relaxed) - self.start;
        (read * 100 / self.total.max(1)).min(100) as u32
    }
}

/// Counts the bytes that are read, for the progress report.
struct CountingReader<'a, R>(R, &'a AtomicU64);

impl<R: Read> Read for CountingReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}
