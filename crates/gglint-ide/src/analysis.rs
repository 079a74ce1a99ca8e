//! Checks the files that are open in an editor.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use gglint_model::Model;
use gglint_project::{
    Error, Gap, Reason, Report, System, Workspace, WorkspaceOptions, config, reason_to_skip,
};
use gglint_source::{FileId, LFS_POINTER, SourceFile, too_large};

use crate::FileView;

/// The open files, and the results of the last check.
pub struct Analysis {
    pub workspace: Workspace,
    files: BTreeMap<PathBuf, OpenFile>,
    /// One report for each project that has an open file.
    reports: Vec<Report>,
    /// The open files that could not be checked, and why.
    pub(crate) unchecked: Vec<(PathBuf, Error)>,
    /// The open files that `gglint check` would skip too.
    pub(crate) skipped: Vec<Gap>,
}

#[derive(Default)]
struct OpenFile {
    /// `None` if the text is past the size limit.
    text: Option<Arc<SourceFile>>,
    /// The text has looked like a parameter file at some time, so a typo cannot end its checks.
    was_recognised: bool,
    /// The text and its process at the last call of [`Analysis::take_indirect_changes`].
    last_seen: Option<(FileId, Weak<Model>)>,
}

impl Analysis {
    pub fn new(system: &System) -> Self {
        Self {
            workspace: Workspace::new(
                system,
                WorkspaceOptions { live: true, ..WorkspaceOptions::default() },
            ),
            files: BTreeMap::new(),
            reports: Vec::new(),
            unchecked: Vec::new(),
            skipped: Vec::new(),
        }
    }

    /// Reads a text whatever it looks like, for the features that need no findings.
    pub fn of_text_alone(system: &System, text: Arc<SourceFile>) -> Option<Self> {
        let (mut analysis, path) = (Self::new(system), text.path.to_path_buf());
        analysis.workspace.set_buffer(text.clone());
        let mut report = analysis.workspace.check(std::slice::from_ref(&path)).ok()?;
        report.findings.clear();
        analysis.reports.push(report);
        analysis.files.insert(path, OpenFile { text: Some(text), ..OpenFile::default() });
        Some(analysis)
    }

    /// Reads every parameter file of the editor's folders and of the open files' projects, for a
    /// request that must see them all. No rule is run.
    pub fn widened(&self, folders: &[PathBuf]) -> Result<Self, Error> {
        let options = WorkspaceOptions {
            live: true,
            keep_models: true,
            skip_rules: true,
            ..WorkspaceOptions::default()
        };
        let mut wide = Self::new(self.workspace.system());
        wide.workspace = self.workspace.sharing_definitions(options);
        let fs = self.workspace.system().fs();
        let mut paths: Vec<_> = folders.iter().filter(|it| fs.is_dir(it)).cloned().collect();
        for (path, file) in &self.files {
            let Some(text) = &file.text else { continue };
            wide.workspace.set_buffer(text.clone());
            wide.files
                .insert(path.clone(), OpenFile { text: Some(text.clone()), ..OpenFile::default() });
            if self.view(path).is_some() {
                let (config, root) = self.workspace.config_in(path.parent().unwrap_or(path))?;
                // A root that nothing marks is only assumed, and may be a whole disk.
                let is_marked = config.path.is_some() || fs.git_root(&root) == Some(&root);
                paths.extend(is_marked.then_some(root).into_iter().chain([path.clone()]));
            }
        }
        paths.sort_unstable();
        paths.dedup();
        wide.reports.push(wide.workspace.check(&paths)?);
        Ok(wide)
    }

    /// Each file of the reports, as each process reads it.
    pub fn all_views(&self) -> impl Iterator<Item = FileView<'_>> {
        let workspace = &self.workspace;
        self.reports.iter().flat_map(move |report| {
            report.models().flat_map(move |model| {
                model.parsed.files.iter().map(move |file| FileView {
                    file,
                    model,
                    report,
                    workspace,
                })
            })
        })
    }

    /// Forgets what was known of the file. The next [`Self::update`] must bring its text.
    pub fn open(&mut self, path: &Path) {
        self.files.remove(path);
    }

    pub fn close(&mut self, path: &Path) {
        self.files.remove(path);
        self.workspace.close_buffer(path);
    }

    /// Takes the texts that have changed, and checks all open files. `None` stands for a text that
    /// is past the size limit.
    pub fn update(&mut self, edited: impl Iterator<Item = (PathBuf, Option<Arc<SourceFile>>)>) {
        // The workspace can reuse a model only if no report still holds it.
        self.reports.clear();
        self.unchecked.clear();
        self.skipped.clear();
        for (path, text) in edited {
            let file = self.files.entry(path).or_default();
            if let Some(text) = &text {
                file.was_recognised = file.was_recognised || reason_to_skip(text).is_none();
                self.workspace.set_buffer(text.clone());
            }
            file.text = text;
        }
        // Each project is checked alone, so that a broken configuration spares the other projects.
        for paths in self.group_by_project().into_values() {
            self.check(paths);
        }
    }

    /// The files to check, by project root. The other files are recorded as skipped or unchecked.
    fn group_by_project(&mut self) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let mut projects = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for (path, file) in &self.files {
            let failure = |what: &str| (path.clone(), Error::new(path, format!("it is {what}")));
            let Some(text) = &file.text else {
                self.unchecked.push(failure(&too_large()));
                continue;
            };
            if path.ends_with(config::FILE_NAME) {
                continue;
            }
            if !file.was_recognised
                && let Some(reason) = reason_to_skip(text)
            {
                match reason {
                    Reason::LfsPointer => self.unchecked.push(failure(LFS_POINTER)),
                    _ => self.skipped.push(Gap::new(reason, &**path)),
                }
                continue;
            }
            match self.workspace.config_in(path.parent().unwrap_or(path)) {
                Ok((config, _)) if config.excludes(path) => {
                    self.skipped.push(Gap::new(Reason::Excluded, &**path))
                }
                Ok((_, root)) => projects.entry(root).or_default().push(path.clone()),
                Err(error) => self.unchecked.push((path.clone(), error)),
            }
        }
        projects
    }

    fn check(&mut self, paths: Vec<PathBuf>) {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.workspace.check(&paths)))
            .unwrap_or_else(|_| Err(Error::new(&paths[0], "gglint met an internal error")));
        match outcome {
            Ok(report) => {
                let failures = report.failures.iter();
                self.unchecked.extend(failures.map(|error| (error.path.clone(), error.clone())));
                self.reports.push(report);
            }
            Err(error) => self.unchecked.extend(paths.into_iter().map(|it| (it, error.clone()))),
        }
    }

    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Why files could not be checked.
    pub fn failures(&self) -> impl Iterator<Item = &Error> {
        self.unchecked.iter().map(|(_, error)| error)
    }

    /// An open file, as the first process that reads it sees it.
    pub fn view(&self, path: &Path) -> Option<FileView<'_>> {
        first_view(self.files.get(path)?.text.as_ref()?, &self.reports, &self.workspace)
    }

    /// Whether, since the last call, an open file's meaning may have changed although its text has
    /// not, as after an edit to a file that it includes.
    pub fn take_indirect_changes(&mut self) -> bool {
        let mut has_changed = false;
        for file in self.files.values_mut() {
            let Some(text) = &file.text else { continue };
            let view = first_view(text, &self.reports, &self.workspace);
            let model = view.map(|view| Arc::downgrade(view.model)).unwrap_or_default();
            let before = file.last_seen.replace((text.id, model.clone()));
            has_changed |=
                before.is_some_and(|(id, before)| id == text.id && !before.ptr_eq(&model));
        }
        has_changed
    }
}

fn first_view<'a>(
    file: &'a SourceFile,
    reports: &'a [Report],
    workspace: &'a Workspace,
) -> Option<FileView<'a>> {
    reports.iter().find_map(|report| FileView::all(file, report, workspace).next())
}
