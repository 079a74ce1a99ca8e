//! Reads each definitions file once, however many processes use it.

use std::hash::{Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use gglint_model::parallel;
use gglint_names::Database;
use gglint_tables::{DefinitionFile, Prefix, TableSet};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::disk::{Disk, walk};
use crate::{Error, Reason};

/// A live workspace reads more than this in the background.
const BACKGROUND_BYTES: u64 = 1 << 20;

/// A list of definitions files, cheap to copy and to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sources(Arc<Vec<Source>>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Source {
    path: PathBuf,
    prefix: Prefix,
    /// The user named this very file, so it is a fault if it holds no definitions.
    is_named: bool,
    /// Why it must not be opened.
    refusal: Option<&'static str>,
}

impl Source {
    fn found(path: PathBuf) -> Self {
        Self { path, prefix: Prefix::default(), is_named: false, refusal: None }
    }
}

/// What is named for the source and for the target.
pub(crate) type Sides = [Option<Sources>; 2];

impl Hash for Sources {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.len(), self.0.first().map(|source| &source.path)).hash(state);
    }
}

impl Sources {
    /// From `[PREFIX=]PATH` arguments. `None` if there are none.
    pub fn named<'a>(
        specs: impl IntoIterator<Item = &'a String>,
        folder: &Path,
        disk: &Disk,
    ) -> Result<Option<Self>, String> {
        let (fs, mut sources) = (disk.fs(), None);
        for spec in specs {
            let (prefix, pattern) =
                match spec.split_once('=').filter(|_| !fs.exists(&folder.join(spec))) {
                    Some((prefix, pattern)) => (prefix.parse()?, pattern),
                    None => (Prefix::default(), spec.as_str()),
                };
            let sources: &mut Vec<Source> = sources.get_or_insert_default();
            for path in disk.glob(folder, pattern)? {
                let is_named = fs.is_file(&path) && fs.exists(&folder.join(pattern));
                let files =
                    if fs.is_dir(&path) { walk::definition_files(&path, disk) } else { vec![path] };
                sources.extend(files.into_iter().map(|path| Source {
                    path,
                    prefix: prefix.clone(),
                    is_named,
                    refusal: None,
                }));
            }
        }
        Ok(sources.map(|sources| Self(Arc::new(sources))))
    }

    pub fn found(paths: impl Iterator<Item = PathBuf>) -> Self {
        let mut paths: Vec<_> = paths.collect();
        paths.sort_unstable();
        paths.dedup();
        Self(Arc::new(paths.into_iter().map(Source::found).collect()))
    }

    /// With the links that discovery does not follow, so that the summary names them as not read.
    pub fn with_stray_links(mut self, links: Vec<(PathBuf, Reason)>) -> Self {
        Arc::make_mut(&mut self.0).extend(links.into_iter().map(|(path, reason)| {
            let refusal = match reason {
                Reason::DanglingLink => "is a link to nothing",
                _ => "is a link out of the project; name it with --defs to have it read",
            };
            Source { refusal: Some(refusal), ..Source::found(path) }
        }));
        self
    }

    fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(|source| source.refusal.is_none()).map(|source| &source.path)
    }

    /// With more files, where it does not have them yet.
    pub fn with<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let mut all = self.clone();
        for path in paths {
            if all.0.iter().all(|source| source.path.as_os_str() != path.as_os_str()) {
                Arc::make_mut(&mut all.0).push(Source::found(path.clone()));
            }
        }
        all
    }
}

/// The files of one side, and the dialect of DDL that does not show its own.
pub(crate) type SetKey = (Sources, Option<Database>);

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub tables: Arc<TableSet>,
    /// Files that could not be opened, or that were named and hold no definitions.
    pub failures: Vec<Error>,
}

type Slots<K, V> = Mutex<FxHashMap<K, Arc<OnceLock<V>>>>;

#[derive(Debug)]
pub(crate) struct Store {
    disk: Arc<Disk>,
    is_live: bool,
    files: Slots<(PathBuf, Option<Database>), Result<Arc<DefinitionFile>, Error>>,
    sets: Slots<SetKey, Arc<Loaded>>,
    /// The large sets that a live workspace has asked for, and whether their loading has begun.
    waiting: Mutex<FxHashMap<SetKey, bool>>,
    bytes_read: AtomicU64,
}

impl Store {
    pub fn new(disk: Arc<Disk>, is_live: bool) -> Self {
        let (files, sets, waiting) = Default::default();
        Self { disk, is_live, files, sets, waiting, bytes_read: AtomicU64::new(0) }
    }

    pub fn file(
        &self,
        path: &Path,
        database: Option<Database>,
    ) -> Result<Arc<DefinitionFile>, Error> {
        let slot = self.files.lock().entry((path.to_owned(), database)).or_default().clone();
        let read = || {
            let (file, _) = self
                .disk
                .open(path)
                .map_err(|error| Error::new(path, format!("cannot be read: {error}")))?;
            Ok(Arc::new(gglint_tables::read(
                path.into(),
                Counted(file, &self.bytes_read),
                database,
            )))
        };
        slot.get_or_init(read).clone()
    }

    /// Reads the files of these sets on all cores. [`Self::set`] would use only one.
    pub fn read_ahead(&self, keys: &[SetKey]) {
        let files: Vec<_> = keys
            .iter()
            .flat_map(|(sources, database)| sources.readable().map(move |path| (path, *database)))
            .collect();
        parallel::map(&files, 1, |&(path, database)| drop(self.file(path, database)));
    }

    /// `None` while a live workspace waits for it.
    pub fn set(&self, key: &SetKey) -> Option<Arc<Loaded>> {
        let is_ready = self.sets.lock().get(key).is_some_and(|slot| slot.get().is_some());
        if self.is_live && !is_ready {
            let mut waiting = self.waiting.lock();
            if waiting.contains_key(key) || self.size(key) > BACKGROUND_BYTES {
                waiting.entry(key.clone()).or_insert(false);
                return None;
            }
        }
        Some(self.build(key))
    }

    fn build(&self, key: &SetKey) -> Arc<Loaded> {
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
            Arc::new(Loaded { tables: Arc::new(TableSet::build(&files)), failures })
        };
        slot.get_or_init(build).clone()
    }

    /// Drops what came from these paths, and the sets that nothing uses.
    pub fn forget(&self, changed: &[PathBuf]) {
        self.files.lock().retain(|(path, _), _| !changed.contains(path));
        self.sets.lock().retain(|(sources, _), slot| {
            let is_used = slot.get().is_none_or(|loaded| Arc::strong_count(loaded) > 1);
            is_used && sources.0.iter().all(|source| !changed.contains(&source.path))
        });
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

/// Definitions that a live workspace needs and will not wait for.
#[derive(Debug)]
pub struct PendingDefinitions {
    store: Arc<Store>,
    keys: Vec<SetKey>,
    start: u64,
    total: u64,
}

impl PendingDefinitions {
    /// Blocks until they are read. Then call [`crate::Workspace::definitions_loaded`].
    pub fn load(&self) {
        for key in &self.keys {
            self.store.build(key);
            self.store.waiting.lock().remove(key);
        }
    }

    /// How far [`Self::load`] has got, for another thread to ask.
    pub fn percent(&self) -> u32 {
        let read = self.store.bytes_read.load(Ordering::Relaxed) - self.start;
        (read * 100 / self.total.max(1)).min(100) as u32
    }
}

struct Counted<'a, R>(R, &'a AtomicU64);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}
