//! The findings that a team has accepted for now, so that only new ones are reported.
//!
//! Entries belong to a root file, even for text that it includes. A run that checks that file sees
//! all of them, whatever else it leaves out, and so can rewrite them without losing any.

mod anchor;
mod entries;
mod file;
mod format_1;
mod matcher;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_rules::{Finding, drop_outweighed, registry};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::anchor::anchor;
use self::entries::Entries;
pub(crate) use self::file::Baseline;
use self::matcher::Matcher;
use crate::folder::Folder;
use crate::loader::Loader;
use crate::policy::is_selected;
use crate::unit::Unit;
use crate::{Error, Report, paths};

pub const FILE_NAME: &str = "gglint-baseline.jsonl";

#[derive(Clone, Debug, Default)]
pub enum Choice {
    /// The one that `gglint.toml` names, else the nearest [`FILE_NAME`] in the project.
    #[default]
    Found,
    Named(PathBuf),
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// Add the new findings, and remove those that are gone.
    Write,
    Prune,
}

/// A baseline as [`Update`] leaves it, for the caller to save.
#[derive(Debug)]
pub struct Updated {
    pub path: PathBuf,
    pub text: String,
    pub entries: usize,
}

/// The baselines of one run.
pub(crate) struct Baselines<'a> {
    loader: &'a Loader,
    /// `None` where there is no baseline, or it cannot be read.
    by_folder: FxHashMap<PathBuf, Option<(PathBuf, Arc<Baseline>)>>,
    updated: BTreeMap<PathBuf, Baseline>,
    failures: Vec<Error>,
    /// Hashes, so that a finding which several processes share counts once, as it is shown.
    hidden: FxHashSet<u64>,
    gone: usize,
}

impl<'a> Baselines<'a> {
    pub fn new(loader: &'a Loader) -> Self {
        let (by_folder, updated, failures, hidden, gone) = Default::default();
        Self { loader, by_folder, updated, failures, hidden, gone }
    }

    /// Takes out of all a unit's findings those that its baseline accepts. Writing adds only the
    /// findings that the user would have seen.
    pub fn apply(
        &mut self,
        unit: &Unit,
        findings: &mut Vec<Finding>,
        is_asked: impl Fn(&Finding) -> bool,
    ) {
        let Some((path, baseline)) = self.of(&unit.folder) else { return };
        let options = &self.loader.options;
        let name = paths::relative(unit.path(), paths::folder_of(&path));
        let none = Entries::new();
        let old = baseline.0.get(&name).unwrap_or(&none);
        if old.is_empty() && options.update_baseline.is_none() {
            return;
        }

        // Format 1 has no entries for the findings that its own outweighed, and hid them too.
        if old.keys().any(|entry| entry.is_format_1()) && options.update_baseline.is_none() {
            drop_outweighed(findings);
        }
        let mut matcher = Matcher::new(unit, self.loader, old);
        findings.retain_mut(|finding| {
            let is_added = options.update_baseline == Some(Update::Write) && is_asked(finding);
            let is_accepted = matcher.accepts(finding, is_added);
            if is_accepted && is_asked(finding) {
                let Finding { span, rule, table, message, .. } = &*finding;
                self.hidden.insert(FxBuildHasher.hash_one((
                    span.written(),
                    rule.name,
                    table,
                    message,
                )));
            }
            !is_accepted
        });

        // An entry of a rule that did not run, or that a later release has, cannot be judged.
        let ran: FxHashSet<_> = registry::all()
            .filter(|rule| is_selected(rule, options, &unit.folder.config))
            .map(|rule| rule.name)
            .collect();
        let (entries, gone) = matcher.finish(|rule| ran.contains(rule));
        if options.update_baseline.is_none() {
            self.gone += gone;
            return;
        }
        self.updated.entry(path).or_insert_with(|| (*baseline).clone()).0.insert(name, entries);
    }

    pub fn finish(mut self, report: &mut Report) {
        for (path, mut baseline) in self.updated {
            baseline.0.retain(|file, _| path.with_file_name(file).try_exists().unwrap_or(true));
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
                    .find(|path| self.loader.disk.is_file(path) && folder.holds(path))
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
