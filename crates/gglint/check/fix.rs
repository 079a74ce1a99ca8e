//! `--fix` and `--diff`. Fixes are applied in memory and checked again until none is left, and only
//! then is anything written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_analysis::Batch;
use gglint_analysis::wording::count;
use gglint_project::{Error, Report, Workspace, paths};
use gglint_source::{FileId, SourceFile};
use similar::{ChangeTag, TextDiff};

use super::rewrite;
use crate::save;
use crate::terminal::{self, Style, paint, plain};

const MAX_ROUNDS: usize = 100;

pub struct Fixer<'a> {
    workspace: &'a mut Workspace,
    paths: &'a [PathBuf],
    /// Always of the text as it now stands in memory.
    report: &'a mut Report,
    takes_unsafe: bool,
    drafts: BTreeMap<Arc<Path>, Draft>,
    /// The files that are left as they were, and why.
    refused: BTreeMap<Arc<Path>, String>,
}

struct Draft {
    original: Arc<SourceFile>,
    original_bytes: Vec<u8>,
    original_masked: String,
    file: Arc<SourceFile>,
    bytes: Vec<u8>,
    fixes: usize,
}

impl<'a> Fixer<'a> {
    pub fn new(
        workspace: &'a mut Workspace,
        paths: &'a [PathBuf],
        report: &'a mut Report,
        takes_unsafe: bool,
    ) -> Self {
        let (drafts, refused) = Default::default();
        Self { workspace, paths, report, takes_unsafe, drafts, refused }
    }

    pub fn settle(&mut self) -> anyhow::Result<()> {
        let errors_in = |report: &Report| -> BTreeMap<_, _> {
            report.parses().map(|it| (it.root.path.clone(), it.errors.len())).collect()
        };
        let errors_before = errors_in(self.report);
        for round in 1.. {
            let changed = self.apply_round();
            if changed.is_empty() {
                break;
            }
            self.check_again()?;
            let is_worse =
                |root, errors: usize| errors > errors_before.get(root).copied().unwrap_or(errors);
            let worse = self.report.parses().filter(|it| is_worse(&it.root.path, it.errors.len()));
            let worse: BTreeSet<_> =
                worse.flat_map(|it| it.files.iter().map(|file| file.path.clone())).collect();
            let refused_before = self.refused.len();
            for path in changed {
                if worse.contains(&path) {
                    self.refuse(path, "its fixes would add a syntax error");
                } else if round >= MAX_ROUNDS {
                    self.refuse(path, "its fixes do not settle");
                }
            }
            if self.refused.len() > refused_before {
                self.check_again()?;
            }
        }
        self.note_refusals();
        Ok(())
    }

    /// Gives the files that it changed or refused.
    fn apply_round(&mut self) -> Vec<Arc<Path>> {
        let report = &*self.report;
        let mut batches = BTreeMap::<FileId, Batch>::new();
        let fixes = report.findings.iter().filter_map(|finding| report.fixable(finding));
        for fix in fixes.filter(|fix| fix.is_safe || self.takes_unsafe) {
            batches.entry(fix.edits[0].0.file).or_default().add(fix);
        }
        batches.retain(|&id, _| !self.refused.contains_key(&report.sources[id].path));
        let (mut changed, mut failed) = (Vec::new(), Vec::new());
        for (id, batch) in batches {
            let file = &report.sources[id];
            let draft =
                self.drafts.entry(file.path.clone()).or_insert_with(|| Draft::of(file, report));
            match rewrite::rewritten(file, &draft.bytes, &batch.edits()) {
                Some(bytes) => {
                    draft.file = Arc::new(SourceFile::decode(file.path.clone(), &bytes));
                    (draft.bytes, draft.fixes) = (bytes, draft.fixes + batch.fixes);
                    self.workspace.set_buffer(draft.file.clone());
                }
                None => failed.push(file.path.clone()),
            }
            changed.push(file.path.clone());
        }
        failed
            .into_iter()
            .for_each(|path| self.refuse(path, "its encoding cannot hold the fixed text"));
        changed
    }

    fn refuse(&mut self, path: Arc<Path>, reason: impl ToString) {
        if let Some(draft) = self.drafts.remove(&path) {
            self.workspace.set_buffer(draft.original);
            self.refused.insert(path, reason.to_string());
        }
    }

    fn check_again(&mut self) -> anyhow::Result<()> {
        *self.report = self.workspace.check(self.paths)?;
        Ok(())
    }

    fn note_refusals(&mut self) {
        let refused = self.refused.iter();
        self.report
            .failures
            .extend(refused.map(|(path, why)| Error::new(path, format!("was not fixed: {why}"))));
    }

    /// Writes the files, and gives the number of fixes in those that could be written.
    pub fn save(mut self) -> anyhow::Result<usize> {
        let saved = self.drafts.iter().map(|(path, draft)| (path.clone(), draft.save()));
        let failed: Vec<_> = saved.filter_map(|(path, saved)| Some((path, saved.err()?))).collect();
        if !failed.is_empty() {
            failed.into_iter().for_each(|(path, error)| self.refuse(path, error));
            self.check_again()?;
            self.note_refusals();
        }
        Ok(self.drafts.values().map(|draft| draft.fixes).sum())
    }

    /// Gives whether anything would change.
    pub fn print_diff(self) -> anyhow::Result<bool> {
        terminal::print(|out| {
            let drafts =
                self.drafts.values().filter(|it| self.report.sources.get(it.file.id).is_some());
            for draft in drafts {
                let (name, new) =
                    (paths::display(&draft.file.path), self.report.masked_text(draft.file.id));
                writeln!(out, "--- {0}\n+++ {0}", plain(&name))?;
                for hunk in
                    TextDiff::from_lines(&draft.original_masked, &new).unified_diff().iter_hunks()
                {
                    writeln!(out, "{}", paint(terminal::BLUE, hunk.header()))?;
                    for change in hunk.iter_changes() {
                        let style = match change.tag() {
                            ChangeTag::Equal => Style::new(),
                            ChangeTag::Delete => terminal::RED,
                            ChangeTag::Insert => terminal::GREEN,
                        };
                        let line = plain(change.value().trim_end_matches(['\r', '\n']));
                        writeln!(out, "{}", paint(style, format_args!("{}{line}", change.tag())))?;
                    }
                }
            }
            Ok(())
        })?;
        let fixes = self.drafts.values().map(|draft| draft.fixes).sum();
        let files = count(self.drafts.len(), "file");
        terminal::note(format_args!("Would fix {} in {files}.", count(fixes, "finding")));
        Ok(fixes > 0)
    }
}

impl Draft {
    fn of(file: &Arc<SourceFile>, report: &Report) -> Self {
        // If the disk holds other text, as with standard input, these bytes will not be saved.
        let on_disk = file.path.is_file().then(|| fs::read(&file.path).ok()).flatten();
        let bytes = on_disk
            .filter(|bytes| SourceFile::decode(file.path.clone(), bytes).text == file.text)
            .unwrap_or_else(|| {
                rewrite::encode(
                    &[if file.has_bom { "\u{FEFF}" } else { "" }, &file.text].concat(),
                    file.encoding,
                )
            });
        Self {
            original: file.clone(),
            original_bytes: bytes.clone(),
            original_masked: report.masked_text(file.id),
            file: file.clone(),
            bytes,
            fixes: 0,
        }
    }

    fn save(&self) -> std::io::Result<()> {
        match fs::read(&self.file.path)? {
            now if now == self.original_bytes => save::replace(&self.file.path, &self.bytes),
            // A symbolic link and its target were both checked.
            now if now == self.bytes => Ok(()),
            _ => Err(std::io::Error::other("it changed while it was being checked")),
        }
    }
}
