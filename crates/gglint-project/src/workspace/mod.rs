//! The entry point of the linter, and the cache of units that it keeps between checks.

mod live;
mod requested;
mod run;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use gglint_embedded::HostKind;
use gglint_model::{Activity, Definitions, Process, SchemaBindings, parallel};
use gglint_source::FileId;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use self::live::Change;
use self::run::Run;
use crate::config::Config;
use crate::extract::Extractor;
use crate::load::{Loader, SettingsResolver, UnitKey};
use crate::pairing::{Pairings, summaries};
use crate::report::build_report;
use crate::unit::Unit;
use crate::{Error, PendingDefinitions, Reason, Report, System, WorkspaceOptions};

/// A checked unit, or the reason why its file was skipped.
type UnitOrSkipped = Result<Arc<Unit>, Reason>;

/// Checks files, and caches each unit until something that the unit read changes.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) loader: Loader,
    units: FxHashMap<UnitKey, Result<UnitOrSkipped, Error>>,
    /// The units that an edit has invalidated. They are kept until they are loaded again, so that
    /// unchanged parts can be reused.
    outdated: Mutex<FxHashMap<UnitKey, Arc<Unit>>>,
    partners: Vec<PathBuf>,
    to_follower: Option<Sender<Change>>,
    changes_of_leader: Option<Mutex<Receiver<Change>>>,
}

impl Workspace {
    pub fn new(system: &System, options: WorkspaceOptions) -> Self {
        Self {
            loader: Loader::new(system, options),
            units: FxHashMap::default(),
            outdated: Mutex::default(),
            partners: Vec::new(),
            to_follower: None,
            changes_of_leader: None,
        }
    }

    /// Replaces the built-in extractors.
    pub fn with_extractors(mut self, extractors: &'static [Extractor]) -> Self {
        self.loader.extractors = extractors;
        self
    }

    pub fn system(&self) -> &System {
        self.loader.system()
    }

    /// Makes a second workspace that shares this one's cache of definitions.
    pub fn sharing_definitions(&self, options: WorkspaceOptions) -> Self {
        let mut other = Self::new(self.system(), options).with_extractors(self.loader.extractors);
        other.loader.definitions = self.loader.definitions.clone();
        other
    }

    /// Checks files and folders. Their neighbours and includers are loaded too, but not reported
    /// on. A missing path or a broken configuration is an error.
    pub fn check(&mut self, paths: &[PathBuf]) -> Result<Report, Error> {
        let mut run = Run::default();
        for path in paths.iter().map(|path| self.system().absolute(path)) {
            self.add_requested(path, &mut run)?;
        }
        let mut asked: Vec<_> = run.asked.iter().cloned().collect();
        // Sorting makes sure that, of several broken configurations, the same one is reported each
        // time.
        asked.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        self.loader.check_template_options(&asked)?;
        self.load(asked, &mut run)?;
        self.load(self.possible_partners(&run)?, &mut run)?;

        // An included file is checked through its includers, and not also on its own.
        let loaded = std::mem::take(&mut run.units);
        let included: FxHashSet<&Path> = loaded.iter().flat_map(|unit| unit.included()).collect();
        let sent: FxHashSet<_> = loaded.iter().flat_map(|unit| embedded_includes(unit)).collect();
        let is_root = |unit: &&Arc<Unit>| {
            let root = &unit.parsed().root;
            let is_included = match root.is_derived() && HostKind::of(&root.path).is_some() {
                true => sent.contains(&root.id) && unit.is_fragment,
                false => included.contains(unit.path()) && !includes_a_root(unit, &loaded),
            };
            !is_included && self.is_reported_alone(unit, &mut run)
        };
        let mut units: Vec<_> = loaded.iter().filter(is_root).cloned().collect();
        // The sort is stable, so the variants of a file keep their order.
        units.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        let asked: FxHashSet<&Path> = run.asked.iter().map(PathBuf::as_path).collect();
        let is_reported = |unit: &Arc<Unit>| {
            [unit.path()].into_iter().chain(unit.included()).any(|path| asked.contains(path))
        };
        let (mut units, neighbours): (Vec<_>, Vec<_>) = units.into_iter().partition(is_reported);
        let reported = units.len();
        units.extend(neighbours);

        let summaries = summaries(&units);
        let mut pairings = Pairings::new(&units, &summaries);
        self.check_readers(&mut units, reported, &pairings);
        self.settle_schemas(&mut units);
        pairings.add_defined_tables(&units);

        let readers = Vec::from_iter((0..reported).filter(|&at| units[at].summary.role.is_some()));
        let unpaired =
            parallel::map(&readers, 8, |&at| pairings.gap(at, &units[at], self.system()));
        let of_partners = pairings.gaps_of_partners(&units, reported, &self.loader);

        let mut report = build_report(units, reported, &pairings, &asked, &self.loader);
        // A file that the walk skipped has been checked after all if it was also named or included.
        run.gaps.retain(|gap| {
            matches!(gap.reason, Reason::Empty | Reason::UnreadHost)
                || report.files.binary_search(&gap.path).is_err()
        });
        run.gaps.extend(unpaired.into_iter().flatten().chain(of_partners));
        run.gaps.extend(pairings.gaps_of_crowded_tables());
        report.summary.coverage.extend(run.gaps);
        report.failures.append(&mut run.failures);
        report.failures.sort();
        report.failures.dedup();
        Ok(report)
    }

    /// The definitions that a parameter file in this folder gets, for `gglint defs show`.
    pub fn definitions_in(&self, folder: &Path) -> Result<(Definitions, Vec<Error>), Error> {
        let folder = self.loader.folder(&self.system().absolute(folder))?;
        let keys =
            SettingsResolver::for_folder(&self.loader, &folder).definition_files(None)?.keys(None);
        self.loader.definitions.read_ahead(&keys);
        let [source, target] =
            keys.map(|key| self.loader.definitions_for(&key).unwrap_or_default());
        let failures: BTreeSet<_> =
            source.failures.iter().chain(&target.failures).cloned().collect();
        let definitions = Definitions {
            source: source.tables.clone(),
            target: target.tables.clone(),
            ..Definitions::default()
        };
        Ok((definitions, failures.into_iter().collect()))
    }

    /// The release and GLOBALS that hold in a folder.
    pub fn settings_in(&self, folder: &Path) -> Result<gglint_model::Settings, Error> {
        let folder = self.loader.folder(&self.system().absolute(folder))?;
        Ok(SettingsResolver::for_folder(&self.loader, &folder).settings(None))
    }

    /// The configuration that holds in a folder, and the root of its project.
    pub fn config_in(&self, folder: &Path) -> Result<(Arc<Config>, PathBuf), Error> {
        let folder = self.loader.folder(&self.system().absolute(folder))?;
        folder.config_error.clone().map_or(Ok((folder.config.clone(), folder.root.clone())), Err)
    }

    /// Names files that a check reads as neighbours of the files that no `gglint.toml` or git
    /// checkout groups. An editor's folders are paired as a whole in this way.
    pub fn set_partners(&mut self, files: Vec<PathBuf>) {
        self.partners = files;
    }

    /// The large definitions that the last check did not wait for. Each set is handed out only
    /// once.
    pub fn take_pending(&self) -> Option<PendingDefinitions> {
        self.loader.definitions.take_pending()
    }

    /// What `find` gives for each process of the latest report, and then for each neighbour. A
    /// process whose tree was not kept is parsed again, so that the trees are never all in memory.
    pub fn search<T: Send>(&self, report: &Report, find: impl Fn(&Process) -> T + Sync) -> Vec<T> {
        parallel::map(&report.units, 1, |unit| find(&unit.process(&self.loader)))
    }

    /// Checks each pump and Replicat with the processes that feed it. The first `reported` units are
    /// reported on. A neighbour keeps an outdated result, so that typing in an Extract does not
    /// check all its readers again. A process that cannot bear on the reported ones stays unchecked.
    fn check_readers(&mut self, units: &mut [Arc<Unit>], reported: usize, pairings: &Pairings) {
        let related = pairings.related_folders(units, reported);
        let is_due = |&at: &usize| {
            let is_wanted = at < reported || self.loader.options.keep_models;
            match units[at].upstream {
                Some(_) => is_wanted && units[at].summary.has(Activity::Reads),
                None => is_wanted || related.contains(&*units[at].folder.path),
            }
        };
        let readers: Vec<_> = (0..units.len()).filter(is_due).collect();
        let checked = parallel::map(&readers, 1, |&at| {
            let main = pairings.feeders(at, units);
            let others = pairings.other_feeders(at, units, &main);
            units[at].checked_with(&self.loader, main, others)
        });
        for (at, checked) in readers.into_iter().zip(checked) {
            self.replace(&mut units[at], checked);
        }
    }

    fn replace(&mut self, unit: &mut Arc<Unit>, checked_again: Option<Unit>) {
        if let Some(new) = checked_again {
            *unit = Arc::new(new);
            self.units.insert(unit.root.key.clone(), Ok(Ok(unit.clone())));
        }
    }

    /// Chooses the schemas for DDL that names none, from the tables that all the processes of a
    /// folder use.
    fn settle_schemas(&mut self, units: &mut [Arc<Unit>]) {
        let scope = |unit: &Unit| (unit.folder.path.clone(), unit.environment().map(str::to_owned));
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for unit in units.iter() {
            if let Some(used) = &unit.schemas {
                uses.entry(scope(unit)).or_default().push(used);
            }
        }
        if uses.is_empty() {
            return;
        }
        let bindings: FxHashMap<_, _> =
            uses.into_iter().map(|(scope, uses)| (scope, SchemaBindings::of(uses))).collect();
        let settled = parallel::map(units, 1, |unit| {
            unit.with_bindings(&self.loader, bindings.get(&scope(unit))?)
        });
        for (unit, settled) in units.iter_mut().zip(settled) {
            self.replace(unit, settled);
        }
    }
}

/// The includes that come from a payload or a script. They share its path, so their ids name them.
fn embedded_includes(unit: &Unit) -> impl Iterator<Item = FileId> {
    let parsed = unit.parsed();
    parsed.files.iter().filter(|it| it.is_derived() && it.id != parsed.root.id).map(|it| it.id)
}

/// Whether the file is part of a cycle of includes that nothing else includes. Each file of such
/// a cycle is included, but one must still be checked.
fn includes_a_root(unit: &Unit, all: &[Arc<Unit>]) -> bool {
    let mut includers = all.iter().filter(|other| other.included().any(|path| path == unit.path()));
    unit.included().next().is_some()
        && includers.all(|other| unit.included().any(|path| path == other.path()))
}
