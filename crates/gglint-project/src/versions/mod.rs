//! Loads the two versions that `gglint diff` compares.

mod coverage;
pub mod echoed;
mod named_files;
mod readers;
mod revision;
mod snapshots;

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::ensure;
use gglint_model::diff::{Comparison, Rename, Version};
use rustc_hash::FxHashSet;

use crate::{Coverage, Error, Report, System, Workspace, WorkspaceOptions};

/// The old version and the new, each with its own configuration and definitions.
pub struct Versions {
    reports: [Report; 2],
    roots: [PathBuf; 2],
    /// Unless this is empty, only the processes that read a file in or below these paths are shown.
    shown: Vec<PathBuf>,
    pub originals: OriginalPaths,
    /// Files that git ignores, so that both versions use the file on disk.
    pub shared_files: Vec<PathBuf>,
    /// The files that differ, but that were not read.
    pub unread_changes: Vec<PathBuf>,
    /// The files that parameters name, such as a handler's properties, and that a version lacks.
    pub named_not_found: Vec<String>,
    /// Freeing a large project takes a while, so the caller decides whether to do it.
    _workspaces: [Workspace; 2],
}

impl Versions {
    /// Loads two folders or two files, the old one first.
    pub fn between(
        system: &System,
        named: [&PathBuf; 2],
        mut options: WorkspaceOptions,
    ) -> anyhow::Result<Self> {
        snapshots::share_settings(system, named, &mut options);
        let mut old_workspace = Workspace::new(system, options.clone());
        let old =
            old_workspace.check(slice::from_ref(named[0])).map_err(|error| error.fatal(system))?;
        let mut new_workspace = old_workspace.sharing_definitions(options);
        let reports = [
            old,
            new_workspace.check(slice::from_ref(named[1])).map_err(|error| error.fatal(system))?,
        ];
        let (fs, named) = (system.fs(), named.map(|path| system.absolute(path)));
        ensure!(
            fs.is_dir(&named[0]) == fs.is_dir(&named[1]),
            "name two folders or two files, not one of each"
        );
        let roots = named.map(|path| fs.folder_at(&path).to_owned());
        let (workspaces, originals) = ([old_workspace, new_workspace], OriginalPaths::default());
        let named = named_files::compare(&reports, &workspaces, &roots, (&[], &originals));
        Ok(Self {
            unread_changes: [coverage::unread_changes(&reports, &roots), named.changed].concat(),
            named_not_found: named.not_found,
            reports,
            roots,
            shown: Vec::new(),
            originals,
            shared_files: Vec::new(),
            _workspaces: workspaces,
        })
    }

    /// Loads a git revision and the files on disk.
    pub fn since(
        system: &System,
        revision: &str,
        named: &[PathBuf],
        options: WorkspaceOptions,
    ) -> anyhow::Result<Self> {
        revision::load(system, revision, named, options)
    }

    pub fn system(&self) -> &System {
        &self.reports[0].system
    }

    pub fn has_files(&self) -> bool {
        self.reports.iter().any(|report| !report.files.is_empty())
    }

    /// The files that could not be read in either version, and that the comparison needs.
    pub fn failures(&self) -> Vec<Error> {
        self.all_failures().0
    }

    /// The files that could not be read, and that no named path is known to concern.
    pub fn unrelated_failures(&self) -> Vec<Error> {
        self.all_failures().1
    }

    fn all_failures(&self) -> (Vec<Error>, Vec<Error>) {
        let failures = self.reports.iter().flat_map(|report| &report.failures);
        let mut failures: Vec<_> = failures.map(|failure| self.originals.error(failure)).collect();
        failures.sort_by(|a, b| a.path.cmp(&b.path));
        failures.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
        if failures.is_empty() || self.shown.is_empty() {
            return (failures, Vec::new());
        }
        let Ok(readers) = readers::readers(self) else { return (failures, Vec::new()) };
        // A process that one version shows would look added or removed if the other lost its file.
        let models = self.reports.iter().flat_map(Report::models);
        let models = models.filter(|model| readers.contains(&&raw const ***model));
        let files = models.flat_map(|model| model.parsed.files.iter());
        let needed: FxHashSet<_> = files.map(|file| self.originals.path(&file.path)).collect();
        failures.into_iter().partition(|Error { path, .. }| {
            // GLOBALS, a configuration or a folder may bear on any process.
            path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("prm"))
                || needed.contains(&**path)
                || self.shown.iter().any(|named| path.starts_with(named))
        })
    }

    pub fn coverage(&self) -> Coverage {
        coverage::of(self)
    }

    pub fn compare<'a>(&'a self, renames: &'a [Rename]) -> anyhow::Result<Comparison<'a>> {
        let mut comparison = Comparison::with_renames(
            [0, 1].map(|at| Version {
                models: self.reports[at].models().map(|model| &**model).collect(),
                root: &self.roots[at],
            }),
            renames,
        );
        if !self.shown.is_empty() {
            let readers = readers::readers(self)?;
            comparison.keep_only(|model| readers.contains(&&raw const *model));
        }
        for (version, report) in self.reports.iter().enumerate() {
            if comparison.needs_routes(version) {
                report.with_routes(|routes| {
                    comparison.follow_routes(version, routes.all().map(|(_, route)| route));
                });
            }
        }
        Ok(comparison)
    }
}

/// Turns a path in the temporary copy of a revision into the work tree's path, which users know.
#[derive(Clone, Default)]
pub struct OriginalPaths {
    copy_and_work_tree: Option<[PathBuf; 2]>,
}

impl OriginalPaths {
    pub fn path(&self, path: &Path) -> PathBuf {
        let roots = self.copy_and_work_tree.as_ref();
        let moved = roots.and_then(|[copy, tree]| Some(tree.join(path.strip_prefix(copy).ok()?)));
        moved.unwrap_or_else(|| path.to_owned())
    }

    fn error(&self, error: &Error) -> Error {
        Error { path: self.path(&error.path), ..error.clone() }
    }
}
