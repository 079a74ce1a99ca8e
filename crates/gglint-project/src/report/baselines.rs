//! Applies the baselines to the findings of one run, and updates them if that was asked for.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_rules::{Finding, drop_outweighed, registry};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Report;
use super::baseline_matcher::Matcher;
use crate::baseline::entries::Entries;
use crate::baseline::{Baseline, Choice, FILE_NAME, Update, Updated};
use crate::load::{Folder, Loader, is_selected};
use crate::unit::Unit;
use crate::{Error, paths};

/// The baselines of one run.
pub(crate) struct Baselines<'a> {
    loader: &'a Loader,
    /// The baseline of each folder. It is `None` if the folder has no baseline or the baseline
    /// cannot be read.
    by_folder: FxHashMap<PathBuf, Option<(PathBuf, Arc<Baseline>)>>,
    updated: BTreeMap<PathBuf, Baseline>,
    failures: Vec<Error>,
    /// Hashes of the accepted findings. A finding that several processes share counts once, because
    /// it would be shown once.
    hidden: FxHashSet<u64>,
    gone: usize,
}

impl<'a> Baselines<'a> {
    pub fn new(loader: &'a Loader) -> Self {
        let (by_folder, updated, failures, hidden, gone) = Default::default();
        Self { loader, by_folder, updated, failures, hidden, gone }
    }

    /// Removes the findings that the unit's baseline accepts, and gives them. When the baseline is
    /// being written, only the findings that the user would have seen are added to it.
    pub fn apply(
        &mut self,
        unit: &Unit,
        findings: &mut Vec<Finding>,
        is_asked: impl Fn(&Finding) -> bool,
    ) -> Vec<Finding> {
        let Some((path, baseline)) = self.of(&unit.folder) else { return Vec::new() };
        let options = &self.loader.options;
        let file = paths::relative(unit.path(), paths::folder_of(&path));
        let owner = (file, unit.root.key.variant.to_string());
        let none = Entries::new();
        let old = baseline.0.get(&owner).unwrap_or(&none);
        if old.is_empty() && options.update_baseline.is_none() {
            return Vec::new();
        }

        // Format 1 stored no entry for a finding that an accepted finding outweighed, and yet hid
        // it.
        if old.keys().any(|entry| entry.is_format_1()) && options.update_baseline.is_none() {
            drop_outweighed(findings);
        }
        let mut matcher = Matcher::new(unit, self.loader, old);
        let accepted = findings.extract_if(.., |finding| {
            let is_added = options.update_baseline == Some(Update::Write) && is_asked(finding);
            let is_accepted = matcher.accepts(finding, is_added);
            if is_accepted && is_asked(finding) {
                let Finding { span, rule, table, message, .. } = &*finding;
                self.hidden.insert(FxBuildHasher.hash_one((
                    unit.parsed().files.in_host(*span).written(),
                    rule.name,
                    table,
                    message,
                )));
            }
            is_accepted
        });
        let accepted = accepted.collect();

        // An entry is kept if its rule did not run or belongs to a later release, because its
        // finding may still be there.
        let ran: FxHashSet<_> = registry::all()
            .filter(|rule| is_selected(rule, options, &unit.folder.config))
            .map(|rule| rule.name)
            .collect();
        let (entries, gone) = matcher.finish(|rule| ran.contains(rule));
        if options.update_baseline.is_none() {
            self.gone += gone;
            return accepted;
        }
        self.updated.entry(path).or_insert_with(|| (*baseline).clone()).0.insert(owner, entries);
        accepted
    }

    pub fn finish(mut self, report: &mut Report) {
        for (path, mut baseline) in self.updated {
            // One payload or script may hold thousands of processes, so each file is asked once.
            let mut files = FxHashMap::default();
            baseline.0.retain(|(file, variant), _| {
                let found = files.entry(file.clone());
                found
                    .or_insert_with(|| Found::at(&path.with_file_name(file), self.loader))
                    .may_have(variant)
            });
            match baseline.text() {
                Ok(text) => report.baselines.push(Updated { path, text, entries: baseline.len() }),
                Err(message) => self.failures.push(Error::new(&path, message)),
            }
        }
        report.failures.append(&mut self.failures);
        report.summary.baselined = self.hidden.len();
        report.summary.gone_from_baseline = self.gone;
    }

    fn of(&mut self, folder: &Folder) -> Option<(PathBuf, Arc<Baseline>)> {
        if let Some(known) = self.by_folder.get(&folder.path) {
            return known.clone();
        }
        let found = self.path_for(folder).and_then(|path| match self.read(&path) {
            Ok(baseline) => Some((path, baseline)),
            Err(failure) => {
                self.failures.push(failure);
                None
            }
        });
        self.by_folder.insert(folder.path.clone(), found.clone());
        found
    }

    fn path_for(&self, folder: &Folder) -> Option<PathBuf> {
        match &self.loader.options.baseline {
            Choice::None => None,
            Choice::Named(path) => Some(path.clone()),
            Choice::Found => folder.config.baseline().or_else(|| {
                let inside = folder.path.ancestors().take_while(|it| it.starts_with(&folder.root));
                let mut nearest = inside.map(|it| it.join(FILE_NAME));
                let home = if folder.is_root_known { &folder.root } else { &folder.path };
                nearest
                    .find(|path| self.loader.disk.is_file(path) && folder.contains(path))
                    .or_else(|| self.loader.options.update_baseline.map(|_| home.join(FILE_NAME)))
            }),
        }
    }

    fn read(&self, path: &Path) -> Result<Arc<Baseline>, Error> {
        match self.loader.options.update_baseline {
            _ if self.loader.disk.is_file(path) => self.loader.baseline(path),
            Some(Update::Write) => Ok(Arc::default()),
            _ => Err(Error::new(
                path,
                "there is no such baseline; `gglint check --write-baseline` writes it",
            )),
        }
    }
}

/// What is left of a file that a baseline has entries for.
enum Found {
    Nothing,
    Variants(FxHashSet<String>),
    Unknown,
}

impl Found {
    fn at(path: &Path, loader: &Loader) -> Self {
        match loader.fs().metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Self::Nothing,
            // A run on one environment does not show whether another is gone.
            Ok(_) if loader.options.environment.is_none() => {}
            _ => return Self::Unknown,
        }
        let path = &paths::clean(path);
        let folder = loader.folder(paths::folder_of(path));
        folder.and_then(|it| loader.roots(path, &it, true)).map_or(Self::Unknown, |roots| {
            Self::Variants(roots.iter().map(|it| it.key.variant.to_string()).collect())
        })
    }

    /// False only if the file, or its variant, is certain not to exist any more.
    fn may_have(&self, variant: &str) -> bool {
        match self {
            Self::Nothing => false,
            Self::Variants(names) => variant.is_empty() || names.contains(variant),
            Self::Unknown => true,
        }
    }
}
