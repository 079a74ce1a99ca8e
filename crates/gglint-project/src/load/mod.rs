//! The loader reads and caches files, folders and configurations. All the threads of a run share
//! it.

mod command_files;
mod folder;
mod includes;
mod nearby_hosts;
mod recognise;
mod resolve_settings;
mod root;
mod rule_selection;
mod templates;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_source::{FileId, LFS_POINTER, SourceFile, is_lfs_pointer};
use gglint_template::VariablesFile;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::command_files::{CommandFiles, FilesByReach};
pub(crate) use self::folder::Folder;
pub(crate) use self::includes::Includes;
use self::nearby_hosts::{Hosts, NearbyHosts};
pub(crate) use self::recognise::reason_to_refuse;
pub use self::recognise::reason_to_skip;
pub(crate) use self::resolve_settings::SettingsResolver;
use self::root::Extraction;
pub(crate) use self::root::{Root, UnitKey};
pub(crate) use self::rule_selection::{is_selected, severity};
use crate::baseline::Baseline;
use crate::config::{self, Config};
use crate::definitions::{DefinitionCache, FileList, LoadedDefinitions, NamedDefinitions, SetKey};
use crate::disk::Disk;
use crate::disk::walk::{self, WalkResult};
use crate::extract::{EXTRACTORS, Extractor};
use crate::system::FileSystem;
use crate::{Error, System, WorkspaceOptions, paths};

type Cache<K, V> = Mutex<FxHashMap<K, V>>;

#[derive(Debug)]
pub(crate) struct Loader {
    pub options: WorkspaceOptions,
    pub extractors: &'static [Extractor],
    pub disk: Arc<Disk>,
    pub definitions: Arc<DefinitionCache>,
    /// These texts are used in place of the files on disk. They are an editor's buffers, standard
    /// input or fixed text.
    pub buffers: FxHashMap<PathBuf, Arc<SourceFile>>,
    /// The last sound version of each configuration, if a broken one is to fail no check.
    pub sound_configs: Option<Cache<PathBuf, Arc<Config>>>,
    files: Cache<PathBuf, Result<Arc<SourceFile>, Error>>,
    path_caches: PathCaches,
}

/// The caches that must be invalidated when any file is added, moved or deleted.
#[derive(Debug, Default)]
struct PathCaches {
    folders: Cache<PathBuf, Result<Arc<Folder>, Error>>,
    configs: Cache<PathBuf, Result<Arc<Config>, Error>>,
    baselines: Cache<PathBuf, Result<Arc<Baseline>, Error>>,
    walks: Cache<(PathBuf, Option<usize>), Arc<WalkResult>>,
    includes: Cache<(PathBuf, PathBuf, String), Result<PathBuf, &'static str>>,
    extractions: Cache<PathBuf, Result<Arc<Extraction>, Error>>,
    command_files: Cache<PathBuf, Arc<CommandFiles>>,
    command_files_by_reach: Cache<PathBuf, Arc<FilesByReach>>,
    variables: Cache<FileId, Result<Arc<VariablesFile>, Error>>,
    nearby_hosts: Cache<PathBuf, Arc<NearbyHosts>>,
    outside_links: Cache<PathBuf, bool>,
    hosts_apart: Cache<PathBuf, Arc<Hosts>>,
    option_defs: Cache<(), Result<NamedDefinitions, Error>>,
}

/// Gets a value from the cache, or makes it. Two threads may both make the value, but both get the
/// copy that was stored first.
fn cached<K: Eq + Hash, V: Clone>(cache: &Cache<K, V>, key: K, make: impl FnOnce() -> V) -> V {
    let known = cache.lock().get(&key).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        cache.lock().entry(key).or_insert(made).clone()
    })
}

impl Loader {
    pub fn new(system: &System, options: WorkspaceOptions) -> Self {
        let disk = Arc::new(Disk::new(system, options.live));
        let definitions = Arc::new(DefinitionCache::new(disk.clone()));
        let (buffers, files, path_caches) = Default::default();
        let (extractors, sound_configs) = (EXTRACTORS, None);
        Self { options, extractors, disk, definitions, buffers, sound_configs, files, path_caches }
    }

    pub fn system(&self) -> &System {
        &self.disk.system
    }

    pub fn fs(&self) -> &dyn FileSystem {
        self.disk.fs()
    }

    pub fn invalidate(&mut self) {
        self.path_caches = PathCaches::default();
    }

    /// Drops a file's text. Gives whether it had been read.
    pub fn forget_file(&mut self, path: &Path) -> bool {
        self.files.get_mut().remove(path).is_some_and(|file| file.is_ok())
    }

    pub fn has_buffer(&self, path: &Path) -> bool {
        self.buffers.contains_key(path)
    }

    pub fn file(&self, path: &Path) -> Result<Arc<SourceFile>, Error> {
        if let Some(buffer) = self.buffers.get(path) {
            return Ok(buffer.clone());
        }
        cached(&self.files, path.to_owned(), || match self.disk.read(path) {
            Ok(bytes) => Ok(Arc::new(SourceFile::decode(path, &bytes))),
            Err(error) => Err(Error::new(path, format!("cannot be read: {error}"))),
        })
    }

    pub fn include(
        &self,
        includes: &Includes,
        from: &Path,
        written: &str,
    ) -> Result<Arc<SourceFile>, String> {
        // The files of a folder share a cache entry, unless the including file might be naming
        // itself.
        let may_be_itself =
            from.file_name().is_some_and(|name| written.ends_with(&*name.to_string_lossy()));
        let includer = if may_be_itself { from } else { paths::folder_of(from) };
        let key = (includes.folder.path.clone(), includer.to_owned(), written.to_owned());
        let path = cached(&self.path_caches.includes, key, || includes.find(from, written))?;
        let file = self.file(&path).map_err(|error| error.message)?;
        if is_lfs_pointer(&file.text) { Err(format!("is {LFS_POINTER}")) } else { Ok(file) }
    }

    pub fn folder(&self, path: &Path) -> Result<Arc<Folder>, Error> {
        cached(&self.path_caches.folders, path.to_owned(), || {
            let mut candidates = path.ancestors().map(|folder| folder.join(config::FILE_NAME));
            let nearest = candidates.find(|file| self.disk.is_file(file));
            let named = self.options.config.as_deref().map(|path| self.system().absolute(path));
            let (config, config_error) = match named.as_ref().or(nearest.as_ref()) {
                Some(file) => self.config(file)?,
                None => Default::default(),
            };
            // A configuration from `--config` marks the project's root only for the folders below
            // it.
            let marker = named.filter(|file| path.starts_with(paths::folder_of(file))).or(nearest);
            let mut folder = Folder::new(path, config, marker.as_deref(), &self.disk);
            folder.config_error = config_error;
            Ok(Arc::new(folder))
        })
    }

    /// Reads a configuration. If an earlier version stands in for it, this also gives the reason.
    fn config(&self, file: &Path) -> Result<(Arc<Config>, Option<Error>), Error> {
        let read = cached(&self.path_caches.configs, file.to_owned(), || {
            Ok(Arc::new(Config::read(&*self.file(file)?, &self.disk)?))
        });
        let Some(sound) = &self.sound_configs else { return Ok((read?, None)) };
        let mut sound = sound.lock();
        let last = sound.entry(file.to_owned()).or_default();
        let error = read.map(|config| *last = config).err();
        Ok((last.clone(), error))
    }

    pub fn broken_configs(&self) -> Vec<Error> {
        self.path_caches.configs.lock().values().filter_map(|it| it.clone().err()).collect()
    }

    /// Gives `None` while a live workspace loads the definitions in the background.
    pub fn definitions_for(&self, key: &SetKey) -> Option<Arc<LoadedDefinitions>> {
        self.definitions.set(key, self.options.live)
    }

    pub fn baseline(&self, path: &Path) -> Result<Arc<Baseline>, Error> {
        cached(&self.path_caches.baselines, path.to_owned(), || {
            Baseline::read(&*self.file(path)?).map(Arc::new)
        })
    }

    pub fn walk(&self, folder: &Path, depth: Option<usize>) -> Arc<WalkResult> {
        cached(&self.path_caches.walks, (folder.to_owned(), depth), || {
            let is_wanted = &|path: &Path| self.may_hold_parameters(path);
            Arc::new(walk::parameter_files(
                folder,
                depth,
                self.options.no_ignore,
                is_wanted,
                &self.disk,
            ))
        })
    }

    /// Walks a whole project for neighbours. Any limit on the depth spares the search for ignored
    /// files, which only the folders that are reported on need.
    pub fn walk_project(&self, root: &Path) -> Arc<WalkResult> {
        self.walk(root, Some(usize::MAX))
    }

    /// The definitions that the options name.
    pub fn option_defs(&self) -> Result<NamedDefinitions, Error> {
        cached(&self.path_caches.option_defs, (), || {
            let here = self.system().working_folder();
            let side = |specs| {
                FileList::named(specs, here, &self.disk)
                    .map_err(|message| Error::new(here, message))
            };
            Ok([side(&self.options.source_defs)?, side(&self.options.target_defs)?])
        })
    }
}
