//! Checks the files that are open in an editor, or the folders that are.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use gglint_embedded::HostKind;
use gglint_model::Model;
use gglint_project::{
    Error, Gap, Reason, Report, System, Workspace, WorkspaceOptions, config, reason_to_skip,
};
use gglint_source::{FileId, LFS_POINTER, SourceFile, too_large};

use crate::{FileView, Role};

/// The open files, and the results of the last check.
pub struct Analysis {
    pub workspace: Workspace,
    files: BTreeMap<PathBuf, OpenFile>,
    /// One report for each project that has an open file.
    reports: Vec<Report>,
    /// The open files that could not be checked, and why.
    pub(crate) unchecked: Vec<(PathBuf, Error)>,
    pub(crate) broken_configs: Vec<Error>,
    /// The open files that `gglint check` would skip too.
    pub(crate) skipped: Vec<Gap>,
}

#[derive(Default)]
struct OpenFile {
    role: Role,
    /// `None` if the text is past the size limit, or if it is of no use to a check.
    text: Option<Arc<SourceFile>>,
    /// The text has looked like a parameter file at some time, so a typo cannot end its checks.
    was_recognised: bool,
    /// The text and its process at the last call of [`Analysis::take_indirect_changes`].
    last_seen: Option<(FileId, Weak<Model>)>,
}

impl Analysis {
    pub fn new(system: &System) -> Self {
        let options = WorkspaceOptions { live: true, ..WorkspaceOptions::default() };
        Self::with(Workspace::new(system, options).outlasting_broken_configs())
    }

    fn with(workspace: Workspace) -> Self {
        Self {
            workspace,
            broken_configs: Vec::new(),
            files: BTreeMap::new(),
            reports: Vec::new(),
            unchecked: Vec::new(),
            skipped: Vec::new(),
        }
    }

    /// Makes the analysis that checks whole folders on another thread, with this one's texts.
    pub fn follower(&mut self) -> Self {
        Self::with(self.workspace.follower())
    }

    /// Checks the folders as `gglint check` does, but goes on past a broken configuration.
    pub fn check_folders(&mut self, folders: &[PathBuf]) {
        self.workspace.catch_up();
        let fs = self.workspace.system().fs();
        let folders: Vec<_> = folders.iter().filter(|it| fs.is_dir(it)).cloned().collect();
        if !folders.is_empty() {
            self.check(&folders);
            self.broken_configs = self.workspace.broken_configs();
        }
    }

    /// Frees the results of [`Self::check_folders`], and gives the files that hold its processes.
    pub fn finish_folders(&mut self) -> Vec<PathBuf> {
        let processes = self.reports.iter().flat_map(Report::summaries);
        let mut files: Vec<_> = processes.map(|it| it.path.to_path_buf()).collect();
        files.dedup();
        self.clear();
        files
    }

    fn clear(&mut self) {
        self.reports.clear();
        self.unchecked.clear();
        self.broken_configs.clear();
        self.skipped.clear();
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
    /// request that must see them all. No rule is run, no definitions are used, and only the open
    /// files have views.
    pub fn widened(&self, folders: &[PathBuf]) -> Result<Self, Error> {
        let options = WorkspaceOptions {
            live: true,
            skip_rules: true,
            skip_definitions: true,
            ..WorkspaceOptions::default()
        };
        let mut wide = Self::with(self.workspace.sharing_definitions(options));
        let fs = self.workspace.system().fs();
        let mut paths: Vec<_> = folders.iter().filter(|it| fs.is_dir(it)).cloned().collect();
        for (path, file) in &self.files {
            let Some(text) = &file.text else { continue };
            wide.workspace.borrow_buffer(text.clone());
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

    /// Each file of the processes whose models were kept, as each of them reads it.
    fn all_views(&self) -> impl Iterator<Item = FileView<'_>> {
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

    /// Forgets what was known of the file. [`Self::set_text`] must then bring its text.
    pub fn open(&mut self, path: &Path, role: Role) {
        self.files.insert(path.to_owned(), OpenFile { role, ..OpenFile::default() });
    }

    /// Gives whether a new check is needed.
    pub fn close(&mut self, path: &Path) -> bool {
        let mattered =
            self.checks_as_typed(path) || self.files.get(path).is_some_and(|it| it.text.is_some());
        self.files.remove(path);
        self.workspace.close_buffer(path);
        mattered
    }

    pub fn role(&self, path: &Path) -> Option<Role> {
        self.files.get(path).map(|file| file.role)
    }

    /// Whether an open file is one that a check may read.
    pub fn wants_text(&self, path: &Path) -> bool {
        self.role(path) != Some(Role::Input)
            || path.ends_with(config::FILE_NAME)
            || self.workspace.has_read(path)
    }

    /// Whether [`Self::check_open_files`] gives all the diagnostics of a file.
    pub fn checks_as_typed(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|file| match file.role {
            Role::Parameters | Role::Template => true,
            Role::Host => file.text.is_some(),
            Role::Input => path.ends_with(config::FILE_NAME),
        })
    }

    /// Takes the new text of an open file, and gives whether a new check is needed. `None` stands
    /// for a text that is past the size limit.
    pub fn set_text(&mut self, path: &Path, text: Option<Arc<SourceFile>>) -> bool {
        let Some(file) = self.files.get_mut(path) else { return false };
        let (workspace, had_text) = (&mut self.workspace, file.text.is_some());
        let is_of_use = |text: &Arc<SourceFile>| match file.role {
            _ if had_text => true,
            Role::Parameters | Role::Template => true,
            Role::Host => HostKind::of(path).is_some_and(|it| it.is_worth_parsing(&text.text)),
            // Merely opening a large file of definitions should not read them all again.
            Role::Input => {
                let saved = workspace.system().fs().read(path);
                path.ends_with(config::FILE_NAME)
                    || !saved.is_ok_and(|it| it == text.text.as_bytes())
            }
        };
        file.text = text.filter(is_of_use);
        match &file.text {
            Some(text) => {
                file.was_recognised = file.was_recognised || reason_to_skip(text).is_none();
                workspace.set_buffer(text.clone());
            }
            None => workspace.close_buffer(path),
        }
        had_text || file.text.is_some() || self.checks_as_typed(path)
    }

    pub fn check_open_files(&mut self) {
        // The workspace can reuse a model only if no report still holds it.
        let findings = self.reports.iter_mut().map(|it| std::mem::take(&mut it.findings));
        gglint_model::parallel::drop_in_background(Vec::from_iter(findings));
        self.clear();
        // Each project is checked alone, so that a broken configuration spares the other projects.
        let (projects, misconfigured) = self.group_by_project();
        for paths in projects.into_values() {
            self.check(&paths);
        }
        // These files are read for navigation. Findings under other settings could mislead.
        if !misconfigured.is_empty()
            && let Ok(mut report) = self.workspace.check(&misconfigured)
        {
            report.findings.clear();
            (report.files, report.summary) = Default::default();
            self.reports.push(report);
        }
        self.broken_configs.sort_unstable();
        self.broken_configs.dedup();
    }

    /// The files to check, by project root, and the files whose configuration is broken. The files
    /// that are not checked are recorded as skipped or unchecked.
    fn group_by_project(&mut self) -> (BTreeMap<PathBuf, Vec<PathBuf>>, Vec<PathBuf>) {
        let mut misconfigured = Vec::new();
        let mut projects = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for (path, file) in &self.files {
            let failure = |what: &str| (path.clone(), Error::new(path, format!("it is {what}")));
            let config = || self.workspace.config_in(path.parent().unwrap_or(path));
            if path.ends_with(config::FILE_NAME) {
                self.broken_configs.extend(config().err());
            }
            let text = match (file.role, &file.text) {
                (Role::Input, _) | (Role::Host, None) => continue,
                (_, Some(text)) => text,
                (_, None) => {
                    self.unchecked.push(failure(&too_large()));
                    continue;
                }
            };
            if !file.was_recognised
                && let Some(reason) = reason_to_skip(text)
            {
                match reason {
                    Reason::LfsPointer => self.unchecked.push(failure(LFS_POINTER)),
                    _ => self.skipped.push(Gap::new(reason, &**path)),
                }
                continue;
            }
            match config() {
                Ok((config, _)) if config.excludes(path) => {
                    self.skipped.push(Gap::new(Reason::Excluded, &**path))
                }
                Ok((_, root)) => projects.entry(root).or_default().push(path.clone()),
                Err(error) => {
                    self.broken_configs.push(error.clone());
                    self.unchecked.push((path.clone(), error));
                    misconfigured.push(path.clone());
                }
            }
        }
        (projects, misconfigured)
    }

    fn check(&mut self, paths: &[PathBuf]) {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.workspace.check(paths)))
            .unwrap_or_else(|_| Err(Error::new(&paths[0], "gglint met an internal error")));
        match outcome {
            Ok(report) => {
                let failures = report.failures.iter();
                self.unchecked.extend(failures.map(|error| (error.path.clone(), error.clone())));
                self.reports.push(report);
            }
            Err(error) => self.unchecked.extend(paths.iter().map(|it| (it.clone(), error.clone()))),
        }
    }

    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Whether an open file was left without findings, for a reason that it shows.
    pub fn is_unchecked(&self, path: &Path) -> bool {
        self.unchecked.iter().any(|(own, _)| own == path)
    }

    /// The parameter texts that come out of an open host or template, as each process reads them.
    pub fn derived_views(&self, path: &Path) -> impl Iterator<Item = FileView<'_>> {
        let host = self.files.get(path).and_then(|file| file.text.as_ref()).map(|text| text.id);
        self.all_views().filter(move |it| it.file.is_derived() && Some(it.host().id) == host)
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
