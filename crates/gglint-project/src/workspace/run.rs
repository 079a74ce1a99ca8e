//! Which files one check loads: those asked for, their neighbours and their includers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_model::parallel;
use gglint_source::LFS_POINTER;
use rustc_hash::FxHashSet;

use super::Workspace;
use crate::load::{Folder, Root, SettingsResolver};
use crate::system::FileKind;
use crate::unit::Unit;
use crate::{Error, Gap, Reason, paths, reason_to_skip};

/// The files of one run.
#[derive(Default)]
pub(super) struct Run {
    /// The files that the run reports on.
    pub asked: FxHashSet<PathBuf>,
    /// The files that the user named. They are loaded whatever they look like.
    named: FxHashSet<PathBuf>,
    /// Every file that the run has loaded, including neighbours.
    loaded: FxHashSet<PathBuf>,
    folders: FxHashSet<PathBuf>,
    /// Any file that is loaded after this lies in a folder that the run was not asked about.
    has_loaded_asked: bool,
    pub units: Vec<Arc<Unit>>,
    pub failures: Vec<Error>,
    /// The files that were asked for, by name or through a folder, but were skipped.
    pub gaps: Vec<Gap>,
}

impl Workspace {
    pub(super) fn add_requested(&self, path: PathBuf, run: &mut Run) -> Result<(), Error> {
        let fs = self.loader.fs();
        if !self.loader.has_buffer(&path)
            && fs.metadata(&path).map_err(|error| Error::new(&path, error))?.kind
                == FileKind::Folder
        {
            let folder = self.loader.folder(&path)?;
            let walked = self.loader.walk(&path, None);
            run.failures.extend(walked.failures.iter().cloned());
            run.folders.extend(by_folder(&walked.files).map(|(folder, _)| folder.to_owned()));
            run.asked.extend(self.admit(&walked.files, &walked.links, &mut run.gaps)?);
            let is_wanted = |path: &&PathBuf| !folder.config.excludes(path);
            let ignored = walked.ignored.iter().filter(is_wanted);
            run.gaps.extend(ignored.map(|file| Gap::new(Reason::Ignored, &**file)));
            run.gaps.extend(walked.folder_links.iter().filter(is_wanted).map(|link| {
                Gap::new(folder.link_problem(link).unwrap_or(Reason::FolderLink), &**link)
            }));
        } else if self.loader.options.force_exclude {
            let links = fs.is_symlink(&path).then(|| path.clone()).into_iter().collect();
            run.asked.extend(self.admit(&[path], &links, &mut run.gaps)?);
        } else if self.loader.options.live && self.loader.may_be_host(&path) {
            // An editor opens any JSON or script, which says nothing about what the file holds.
            run.asked.insert(path);
        } else {
            run.named.insert(path.clone());
            run.asked.insert(path);
        }
        Ok(())
    }

    /// Keeps the files that are neither excluded nor links out of the project.
    fn admitted(
        &self,
        files: &[PathBuf],
        links: &FxHashSet<PathBuf>,
    ) -> Result<Vec<PathBuf>, Error> {
        self.admit(files, links, &mut Vec::new())
    }

    /// Like [`Self::admitted`], but also records a gap for each file that it leaves out.
    fn admit(
        &self,
        files: &[PathBuf],
        links: &FxHashSet<PathBuf>,
        gaps: &mut Vec<Gap>,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut admitted = Vec::new();
        for (folder, files) in by_folder(files) {
            let folder = self.loader.folder(folder)?;
            if folder.config_error.is_some() && !self.loader.options.live {
                continue;
            }
            for file in files {
                let reason = match folder.config.excludes(file) {
                    true => Some(Reason::Excluded),
                    false => links.get(file).and_then(|link| folder.link_problem(link)),
                };
                match reason {
                    Some(_) if self.loader.is_unrelated_host(file, &folder) => {}
                    Some(reason) => gaps.push(Gap::new(reason, &**file)),
                    None => admitted.push(file.clone()),
                }
            }
        }
        Ok(admitted)
    }

    /// Loads the files and their neighbours, which are the other files in their folders and in
    /// their configured flows.
    pub(super) fn load(&mut self, files: Vec<PathBuf>, run: &mut Run) -> Result<(), Error> {
        let wanted = self.with_neighbours(files, run)?;
        let wanted = self.roots(wanted, run);
        let is_missing = |(root, _): &&(Root, Arc<Folder>)| match self.units.get(&root.key) {
            Some(Ok(Err(_))) => run.named.contains(&root.key.path),
            known => known.is_none(),
        };
        let missing: Vec<_> = wanted.iter().filter(is_missing).collect();
        let is_distant = run.has_loaded_asked && !self.loader.options.keep_models;
        run.has_loaded_asked = true;
        if !is_distant {
            self.read_definitions_ahead(&missing)?;
        }
        let loaded = parallel::map(&missing, 1, |(root, folder)| {
            let outdated = self.outdated.lock().remove(&root.key);
            if root.variant().is_none()
                && !run.named.contains(&root.key.path)
                && let Some(reason) = reason_to_skip(&*root.text(&self.loader)?)
            {
                return Ok(Err(reason));
            }
            let (loader, folder, root) = (&self.loader, folder.clone(), root.clone());
            // A process in another folder is checked later, and only if it bears on the run.
            let unit = match is_distant {
                true => Unit::read(loader, folder, root, outdated)?.without_unused_tree(loader),
                false => Unit::load(loader, folder, root, outdated)?,
            };
            Ok(Ok(Arc::new(unit)))
        });
        self.units.extend(missing.iter().map(|(root, _)| root.key.clone()).zip(loaded));

        for (Root { key, .. }, _) in &wanted {
            match &self.units[key] {
                Ok(Ok(unit)) => run.units.push(unit.clone()),
                Ok(Err(reason)) if run.asked.contains(&key.path) => {
                    run.gaps.push(Gap::new(*reason, &*key.path));
                }
                Err(failure) if run.asked.contains(&key.path) => run.failures.push(failure.clone()),
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds the neighbours of the files, and leaves out the files that the run has already loaded.
    fn with_neighbours(
        &self,
        mut files: Vec<PathBuf>,
        run: &mut Run,
    ) -> Result<Vec<(PathBuf, Arc<Folder>)>, Error> {
        let (mut wanted, mut configs) = (Vec::new(), FxHashSet::default());
        while let Some(file) = files.pop() {
            if !run.loaded.insert(file.clone()) {
                continue;
            }
            let folder = self.loader.folder(paths::folder_of(&file))?;
            let has_neighbours = || {
                folder
                    .listing
                    .iter()
                    .any(|other| *other != file && self.loader.may_hold_parameters(other))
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
                        .flat_map(|link| link.from.iter().chain([&link.to]).cloned()),
                );
            }
            wanted.push((file, folder));
        }
        Ok(wanted)
    }

    /// The processes that the files give. Host files are extracted on all cores first.
    fn roots(&self, files: Vec<(PathBuf, Arc<Folder>)>, run: &mut Run) -> Vec<(Root, Arc<Folder>)> {
        // A file that still has its ordinary unit has not changed, so its text need not be searched
        // for template tags again.
        let known = |file: &Path| {
            Some(Root::ordinary(file))
                .filter(|root| self.units.contains_key(&root.key) && !self.loader.may_be_host(file))
        };
        let known: Vec<_> = files.iter().map(|(file, _)| known(file)).collect();
        let new = files.iter().zip(&known).filter(|(_, it)| it.is_none()).map(|(file, _)| file);
        let hosts: Vec<_> = new
            .filter(|(file, folder)| {
                self.loader.may_be_host(file) || self.loader.is_rendered(file, folder)
            })
            .collect();
        parallel::map(&hosts, 1, |(file, folder)| drop(self.loader.roots(file, folder, false)));
        let mut all = Vec::new();
        for ((file, folder), known) in files.into_iter().zip(known) {
            if let Some(root) = known {
                all.push((root, folder));
                continue;
            }
            if self.loader.may_be_host(&file) && run.asked.contains(&file) {
                run.gaps.extend(self.loader.unread_parts(&file, &folder));
            }
            match self.loader.roots(&file, &folder, run.named.contains(&file)) {
                Ok(roots) => all.extend(roots.into_iter().map(|root| (root, folder.clone()))),
                Err(failure) if run.asked.contains(&file) => run.failures.push(failure),
                Err(_) => {}
            }
        }
        all
    }

    /// Gives whether a file that nothing includes is reported on. If not, the run records why.
    pub(super) fn is_reported_alone(&self, unit: &Unit, run: &mut Run) -> bool {
        let (options, path) = (&self.loader.options, unit.path());
        if !run.asked.contains(path) || unit.root.variant().is_some() {
            return true;
        }
        // pre-commit also names other programs' `.inc` files, which no walk would take.
        if options.force_exclude && unit.is_fragment && !paths::is_parameter_file(path) {
            run.gaps.push(Gap::new(Reason::UnusedInclude, path));
            return false;
        }
        // An editor checks a file from its first letter on.
        let Some(reason) = unit.refusal.filter(|_| !options.live) else { return true };
        let message = match reason {
            // A comment may hold a password, and to `diff` an emptied file is a change.
            Reason::Empty
                if !run.named.contains(path) || options.skip_rules || !unit.findings.is_empty() =>
            {
                run.gaps.push(Gap::new(reason, path));
                return true;
            }
            _ if !run.named.contains(path) => {
                run.gaps.push(Gap::new(reason, path));
                return false;
            }
            Reason::Empty => "holds no parameters, so there is nothing to check".to_owned(),
            Reason::LfsPointer => format!("is {LFS_POINTER}"),
            _ if gglint_tables::is_candidate(path) => {
                "holds no GoldenGate parameters; give definitions and commands with --defs"
                    .to_owned()
            }
            _ => "holds no GoldenGate parameters, and no parameter file includes it".to_owned(),
        };
        run.failures.push(Error::new(path, message));
        false
    }

    fn read_definitions_ahead(&self, files: &[&(Root, Arc<Folder>)]) -> Result<(), Error> {
        let mut keys = FxHashSet::default();
        for (root, folder) in files {
            let own = SettingsResolver::new(&self.loader, folder, root)
                .definition_files(None)?
                .keys(None);
            // With any of these settings, a file's definitions are known only after the file has
            // been parsed.
            let may_differ = folder.config.file.database.is_some()
                || self.loader.options.database.is_some()
                || !folder.config.file.logins.is_empty();
            keys.extend(own.into_iter().filter(|_| !may_differ && !self.loader.options.live));
        }
        self.loader.definitions.read_ahead(&keys.into_iter().collect::<Vec<_>>());
        Ok(())
    }

    /// Any parameter file of the project may include a fragment of the run, or share a trail with
    /// one of its processes.
    pub(super) fn possible_partners(&self, run: &Run) -> Result<Vec<PathBuf>, Error> {
        let has_partners = |unit: &&Arc<Unit>| {
            let may_be_paired = unit.summary.role.is_some() && unit.folder.marked_root().is_some();
            (unit.is_fragment || may_be_paired) && run.asked.contains(unit.path())
        };
        let units = run.units.iter().filter(has_partners);
        let is_ungrouped = |unit: &Arc<Unit>| {
            unit.folder.marked_root().is_none()
                && run.asked.contains(unit.path())
                && self.partners.iter().any(|it| it.as_os_str() == unit.path().as_os_str())
        };
        let roots: BTreeSet<_> =
            units.map(|unit| (&unit.folder.root, unit.folder.is_root_known)).collect();
        let mut files = Vec::new();
        if run.units.iter().any(is_ungrouped) {
            files.extend(self.partners.iter().filter(|it| !run.loaded.contains(*it)).cloned());
        }
        for (root, is_known) in roots {
            // An assumed root may be a whole disk, so it is not walked deeply.
            let walked = match is_known {
                true => self.loader.walk_project(root),
                false => self.loader.walk(root, Some(1)),
            };
            let is_new = |file: &&PathBuf| {
                !run.loaded.contains(*file) && self.loader.folder(paths::folder_of(file)).is_ok()
            };
            let readable: Vec<_> = walked.files.iter().filter(is_new).cloned().collect();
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
