use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_analysis::model::{Definitions, SchemaBindings};
use gglint_analysis::parallel;
use gglint_source::SourceFile;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{self, Config};
use crate::folder::Folder;
use crate::loader::Loader;
use crate::policy::Policy;
use crate::unit::Unit;
use crate::{Error, Options, PendingDefinitions, Report, paths, selection};

/// Checks files, and keeps the result for each until something that it read changes.
#[derive(Debug)]
pub struct Workspace {
    loader: Loader,
    /// `None` for a `.prm` file of another program.
    units: FxHashMap<PathBuf, Result<Option<Arc<Unit>>, Error>>,
}

/// The files of one run.
#[derive(Default)]
struct Run {
    /// Those that it reports on.
    asked: BTreeSet<PathBuf>,
    /// Those that the user named, which are checked whatever they look like.
    named: FxHashSet<PathBuf>,
    /// All that it loads.
    loaded: FxHashSet<PathBuf>,
    folders: FxHashSet<PathBuf>,
    units: Vec<Arc<Unit>>,
    failures: Vec<Error>,
}

impl Workspace {
    pub fn new(options: Options) -> Self {
        Self { loader: Loader::new(options), units: FxHashMap::default() }
    }

    /// Checks files and folders. Their neighbours and includers are loaded too, but not reported
    /// on. A missing path or a broken configuration is an error.
    pub fn check(&mut self, paths: &[PathBuf]) -> Result<Report, Error> {
        let mut run = Run::default();
        for path in paths.iter().map(|path| paths::absolute(path)) {
            self.ask(path, &mut run)?;
        }
        let asked: Vec<_> = run.asked.iter().cloned().collect();
        self.load(asked, &mut run)?;
        self.load(self.possible_includers(&run)?, &mut run)?;

        // An included file is checked through its includers, and not also on its own.
        let included: FxHashSet<&Path> =
            run.units.iter().flat_map(|unit| unit.included()).collect();
        // pre-commit also names other programs' `.inc` files, which no walk would take.
        let is_passed_over = |unit: &Unit| {
            self.loader.options.force_exclude
                && unit.is_fragment
                && !paths::is_parameter_file(unit.path())
        };
        let is_root = |unit: &&Arc<Unit>| {
            !is_passed_over(unit)
                && (!included.contains(unit.path()) || includes_a_root(unit, &run.units))
        };
        let mut units: Vec<_> = run.units.iter().filter(is_root).cloned().collect();
        units.sort_unstable_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        self.settle_schemas(&mut units);

        let asked = run.asked.iter().map(PathBuf::as_path).collect();
        let mut report = selection::report(units, &asked, &self.loader);
        report.failures.append(&mut run.failures);
        report.failures.sort();
        report.failures.dedup();
        Ok(report)
    }

    /// The definitions that a parameter file in this folder gets, for `gglint defs show`.
    pub fn definitions_in(&self, folder: &Path) -> Result<(Definitions, Vec<Error>), Error> {
        let folder = self.loader.folder(&paths::absolute(folder))?;
        let keys = Policy { loader: &self.loader, folder: &folder, path: &folder.path }
            .definitions(None)?;
        self.loader.definitions.read_ahead(&keys);
        let [source, target] =
            keys.map(|key| self.loader.definitions.set(&key).unwrap_or_default());
        let failures: BTreeSet<_> =
            source.failures.iter().chain(&target.failures).cloned().collect();
        let definitions =
            Definitions { source: source.tables.clone(), target: target.tables.clone() };
        Ok((definitions, failures.into_iter().collect()))
    }

    /// The release and GLOBALS that hold in a folder.
    pub fn settings_in(&self, folder: &Path) -> Result<gglint_analysis::Settings, Error> {
        let folder = self.loader.folder(&paths::absolute(folder))?;
        Ok(Policy { loader: &self.loader, folder: &folder, path: &folder.path }.settings(None))
    }

    /// The configuration that holds in a folder, and the root of its project.
    pub fn config_in(&self, folder: &Path) -> Result<(Arc<Config>, PathBuf), Error> {
        let folder = self.loader.folder(&paths::absolute(folder))?;
        Ok((folder.config.clone(), folder.root.clone()))
    }

    /// Uses this text in place of the file at its absolute path, which need not exist.
    pub fn set_buffer(&mut self, buffer: Arc<SourceFile>) {
        let path = buffer.path.to_path_buf();
        let is_new = self.loader.buffers.insert(path.clone(), buffer).is_none();
        self.buffer_changed(&path, is_new);
    }

    pub fn close_buffer(&mut self, path: &Path) {
        self.loader.buffers.remove(path);
        self.buffer_changed(path, true);
    }

    /// Looks for changes on disk, and forgets what they affect. Gives whether there were any.
    pub fn rescan(&mut self) -> bool {
        let changed = self.loader.disk.take_changed();
        // Saving a buffer changes nothing that a check would see.
        let matters = changed.iter().any(|path| !self.loader.has_buffer(path) || !path.exists());
        if !changed.is_empty() {
            self.loader.forget(&changed);
        }
        if matters {
            self.units.clear();
        }
        matters
    }

    /// The large definitions that the last check did without. Each is given once.
    pub fn take_pending(&self) -> Option<PendingDefinitions> {
        self.loader.definitions.take_pending()
    }

    /// From now on the neighbours' models are kept too. Gives whether that is a change.
    pub fn keep_all_models(&mut self) -> bool {
        let is_new = !std::mem::replace(&mut self.loader.options.keep_models, true);
        if is_new {
            self.units.clear();
        }
        is_new
    }

    pub fn definitions_loaded(&mut self) {
        self.units.retain(|_, unit| !matches!(unit, Ok(Some(unit)) if unit.is_waiting()));
    }

    fn buffer_changed(&mut self, path: &Path, came_or_went: bool) {
        if paths::is_named(path, config::FILE_NAME) || (came_or_went && !path.exists()) {
            self.loader.forget(&[]);
            self.units.clear();
        }
        self.units.remove(path);
        self.units.retain(|_, unit| !matches!(unit, Ok(Some(unit)) if unit.depends_on(path)));
    }

    fn ask(&self, path: PathBuf, run: &mut Run) -> Result<(), Error> {
        if !self.loader.has_buffer(&path)
            && path.metadata().map_err(|error| Error::new(&path, error))?.is_dir()
        {
            self.loader.folder(&path)?;
            let walked = self.loader.walk(&path, None);
            run.failures.extend(walked.1.iter().cloned());
            run.folders.extend(walked.0.iter().map(|file| paths::folder_of(file).to_owned()));
            run.asked.extend(self.admitted(&walked.0)?);
        } else if self.loader.options.force_exclude {
            run.asked.extend(self.admitted(&[path])?);
        } else {
            run.named.insert(path.clone());
            run.asked.insert(path);
        }
        Ok(())
    }

    /// Those of the files that are neither excluded nor links to somewhere outside the project.
    fn admitted(&self, files: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        let mut admitted = Vec::new();
        for files in files.chunk_by(|a, b| a.parent() == b.parent()) {
            let folder = self.loader.folder(paths::folder_of(&files[0]))?;
            let is_admitted = |file: &&PathBuf| {
                !folder.config.excludes(file)
                    && (self.units.contains_key(*file) || !file.is_symlink() || folder.holds(file))
            };
            admitted.extend(files.iter().filter(is_admitted).cloned());
        }
        Ok(admitted)
    }

    /// Loads files, with the others in their folders and in their configured flows.
    fn load(&mut self, mut files: Vec<PathBuf>, run: &mut Run) -> Result<(), Error> {
        let (mut wanted, mut configs) = (Vec::new(), FxHashSet::default());
        while let Some(file) = files.pop() {
            if !run.loaded.insert(file.clone()) {
                continue;
            }
            let folder = self.loader.folder(paths::folder_of(&file))?;
            let has_neighbours = || {
                folder.listing.iter().any(|other| *other != file && paths::is_parameter_file(other))
            };
            if run.folders.insert(folder.path.clone()) && has_neighbours() {
                files.extend(self.admitted(&self.loader.walk(&folder.path, Some(1)).0)?);
            }
            if !folder.config.links.is_empty() && configs.insert(folder.config.path.clone()) {
                files.extend(
                    folder
                        .config
                        .links
                        .iter()
                        .flat_map(|link| [link.from.clone(), link.to.clone()]),
                );
            }
            wanted.push((file, folder));
        }

        let is_missing = |(file, _): &&(PathBuf, Arc<Folder>)| match self.units.get(file) {
            Some(Ok(None)) => run.named.contains(file),
            known => known.is_none(),
        };
        let missing: Vec<_> = wanted.iter().filter(is_missing).collect();
        self.read_definitions_ahead(&missing)?;
        let loaded = parallel::map(&missing, 1, |(file, folder)| {
            let is_ours = run.named.contains(file)
                || !paths::is_parameter_file(file)
                || gglint_syntax::looks_like_parameters(&self.loader.file(file)?.text, |name| {
                    gglint_catalog::parameter(name).is_some()
                });
            is_ours
                .then(|| Unit::load(&self.loader, folder.clone(), file).map(Arc::new))
                .transpose()
        });
        self.units.extend(missing.iter().map(|(file, _)| file.clone()).zip(loaded));

        for (file, _) in &wanted {
            match &self.units[file] {
                Ok(unit) => run.units.extend(unit.clone()),
                Err(failure) if run.asked.contains(file) => run.failures.push(failure.clone()),
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn read_definitions_ahead(&self, files: &[&(PathBuf, Arc<Folder>)]) -> Result<(), Error> {
        let mut keys = FxHashSet::default();
        for (path, folder) in files {
            let own = Policy { loader: &self.loader, folder, path }.definitions(None)?;
            // These settle a file's definitions only once it has been read.
            let may_differ = folder.config.file.database.is_some()
                || self.loader.options.database.is_some()
                || !folder.config.file.logins.is_empty();
            keys.extend(own.into_iter().filter(|_| !may_differ && !self.loader.options.live));
        }
        self.loader.definitions.read_ahead(&keys.into_iter().collect::<Vec<_>>());
        Ok(())
    }

    /// The other parameter files of the project, if a fragment was asked for.
    fn possible_includers(&self, run: &Run) -> Result<Vec<PathBuf>, Error> {
        let fragments =
            run.units.iter().filter(|unit| unit.is_fragment && run.asked.contains(unit.path()));
        let roots: BTreeSet<_> =
            fragments.map(|unit| (&unit.folder.root, unit.folder.is_root_known)).collect();
        let mut files = Vec::new();
        for (root, is_known) in roots {
            // A root that is only a folder's parent may be a whole disk.
            let walked = self.loader.walk(root, (!is_known).then_some(1));
            let is_readable = |file: &&PathBuf| self.loader.folder(paths::folder_of(file)).is_ok();
            files.extend(
                self.admitted(&walked.0.iter().filter(is_readable).cloned().collect::<Vec<_>>())?,
            );
        }
        Ok(files)
    }

    /// DDL without schema names is settled by all the processes of a folder together.
    fn settle_schemas(&mut self, units: &mut [Arc<Unit>]) {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for unit in units.iter() {
            if let Some((used, _)) = &unit.schemas {
                uses.entry(unit.folder.path.clone()).or_default().push(used);
            }
        }
        if uses.is_empty() {
            return;
        }
        let bindings: FxHashMap<_, _> =
            uses.into_iter().map(|(folder, uses)| (folder, SchemaBindings::of(uses))).collect();
        let settled = parallel::map(units, 1, |unit| {
            unit.with_bindings(&self.loader, bindings.get(&unit.folder.path)?)
        });
        for (unit, settled) in units.iter_mut().zip(settled) {
            if let Some(settled) = settled {
                *unit = Arc::new(settled);
                self.units.insert(unit.path().to_owned(), Ok(Some(unit.clone())));
            }
        }
    }
}

/// Whether the file is part of a cycle of includes that nothing else includes. Each file of such
/// a cycle is included, but one must still be checked.
fn includes_a_root(unit: &Unit, all: &[Arc<Unit>]) -> bool {
    let mut includers = all.iter().filter(|other| other.included().any(|path| path == unit.path()));
    unit.included().next().is_some()
        && includers.all(|other| unit.included().any(|path| path == other.path()))
}
