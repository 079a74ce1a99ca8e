//! Which files one check loads: those asked for, their neighbours and their includers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_analysis::parallel;
use rustc_hash::FxHashSet;

use super::Workspace;
use crate::folder::Folder;
use crate::policy::Policy;
use crate::unit::Unit;
use crate::{Error, paths};

/// The files of one run.
#[derive(Default)]
pub(super) struct Run {
    /// Those that it reports on.
    pub asked: FxHashSet<PathBuf>,
    /// Those that the user named, which are checked whatever they look like.
    named: FxHashSet<PathBuf>,
    /// All that it loads.
    loaded: FxHashSet<PathBuf>,
    folders: FxHashSet<PathBuf>,
    pub units: Vec<Arc<Unit>>,
    pub failures: Vec<Error>,
}

impl Workspace {
    pub(super) fn ask(&self, path: PathBuf, run: &mut Run) -> Result<(), Error> {
        if !self.loader.has_buffer(&path)
            && path.metadata().map_err(|error| Error::new(&path, error))?.is_dir()
        {
            self.loader.folder(&path)?;
            let walked = self.loader.walk(&path, None);
            run.failures.extend(walked.failures.iter().cloned());
            run.folders.extend(by_folder(&walked.files).map(|(folder, _)| folder.to_owned()));
            run.asked.extend(self.admitted(&walked.files, &walked.links)?);
        } else if self.loader.options.force_exclude {
            let links = path.is_symlink().then(|| path.clone()).into_iter().collect();
            run.asked.extend(self.admitted(&[path], &links)?);
        } else {
            run.named.insert(path.clone());
            run.asked.insert(path);
        }
        Ok(())
    }

    /// Those of the files that are neither excluded nor links to somewhere outside the project.
    fn admitted(
        &self,
        files: &[PathBuf],
        links: &FxHashSet<PathBuf>,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut admitted = Vec::new();
        for (folder, files) in by_folder(files) {
            let folder = self.loader.folder(folder)?;
            let is_admitted = |file: &&PathBuf| {
                !folder.config.excludes(file) && (!links.contains(*file) || folder.holds(file))
            };
            admitted.extend(files.iter().filter(is_admitted).cloned());
        }
        Ok(admitted)
    }

    /// Loads files, with the others in their folders and in their configured flows.
    pub(super) fn load(&mut self, mut files: Vec<PathBuf>, run: &mut Run) -> Result<(), Error> {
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
                let walked = self.loader.walk(&folder.path, Some(1));
                files.extend(self.admitted(&walked.files, &walked.links)?);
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
                || paths::is_named(file, "mgr.prm")
                || gglint_syntax::looks_like_parameters(&self.loader.file(file)?.text, |name| {
                    gglint_catalog::parameter(name).is_some()
                });
            let outdated = self.outdated.lock().remove(file);
            is_ours
                .then(|| Unit::load(&self.loader, folder.clone(), file, outdated).map(Arc::new))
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
    pub(super) fn possible_includers(&self, run: &Run) -> Result<Vec<PathBuf>, Error> {
        let fragments =
            run.units.iter().filter(|unit| unit.is_fragment && run.asked.contains(unit.path()));
        let roots: BTreeSet<_> =
            fragments.map(|unit| (&unit.folder.root, unit.folder.is_root_known)).collect();
        let mut files = Vec::new();
        for (root, is_known) in roots {
            // A root that is only a folder's parent may be a whole disk.
            let walked = self.loader.walk(root, (!is_known).then_some(1));
            let is_readable = |file: &&PathBuf| self.loader.folder(paths::folder_of(file)).is_ok();
            let readable: Vec<_> = walked.files.iter().filter(is_readable).cloned().collect();
            files.extend(self.admitted(&readable, &walked.links)?);
        }
        Ok(files)
    }
}

/// The runs of files that share a folder.
fn by_folder(files: &[PathBuf]) -> impl Iterator<Item = (&Path, &[PathBuf])> {
    let runs =
        files.chunk_by(|a, b| paths::folder_of(a).as_os_str() == paths::folder_of(b).as_os_str());
    runs.map(|files| (paths::folder_of(&files[0]), files))
}
