//! Loads the two versions that `gglint diff` compares.

mod coverage;
mod readers;
mod revision;

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::ensure;
use gglint_model::diff::{Comparison, Version};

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
    /// Freeing a large project takes a while, so the caller decides whether to do it.
    _workspaces: [Workspace; 2],
}

impl Versions {
    /// Loads two folders or two files, the old one first.
    pub fn between(
        system: &System,
        named: [&PathBuf; 2],
        options: WorkspaceOptions,
    ) -> anyhow::Result<Self> {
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
        Ok(Self {
            unread_changes: coverage::unread_changes(&reports, &roots),
            reports,
            roots,
            shown: Vec::new(),
            originals: OriginalPaths::default(),
            shared_files: Vec::new(),
            _workspaces: [old_workspace, new_workspace],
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

    /// The files that could not be read, in either version.
    pub fn failures(&self) -> impl Iterator<Item = Error> {
        let failures = self.reports.iter().flat_map(|report| &report.failures);
        failures.map(|failure| self.originals.error(failure))
    }

    pub fn coverage(&self) -> Coverage {
        coverage::of(self)
    }

    pub fn compare(&self) -> anyhow::Result<Comparison<'_>> {
        let mut comparison = Comparison::of([0, 1].map(|at| Version {
            models: self.reports[at].models().map(|model| &**model).collect(),
            root: &self.roots[at],
        }));
        if !self.shown.is_empty() {
            let readers = readers::readers(self)?;
            comparison.keep_only(|model| readers.contains(&&raw const *model));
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
