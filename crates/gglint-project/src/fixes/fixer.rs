//! Applies fixes in memory and checks again, until no fix is left. Nothing here writes a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_rules::Finding;
use gglint_source::SourceFile;

use super::{Prover, Standard, rewrite};
use crate::repairs::edits_of;
use crate::{Error, Report, Workspace};

const MAX_ROUNDS: usize = 100;

pub struct Fixer<'a> {
    workspace: &'a mut Workspace,
    paths: &'a [PathBuf],
    /// The report always describes the text as it now stands in memory.
    report: &'a mut Report,
    standard: Standard,
    drafts: BTreeMap<Arc<Path>, Draft>,
    /// The files that are left as they were, and why.
    refused: BTreeMap<Arc<Path>, String>,
}

/// A file before and after its fixes.
pub struct Draft {
    original: Arc<SourceFile>,
    pub(super) original_bytes: Vec<u8>,
    /// The old text with its secrets masked.
    pub original_masked: String,
    pub file: Arc<SourceFile>,
    pub bytes: Vec<u8>,
    /// The number of fixes. A fix that spans files is counted in the file of its first edit.
    pub fixes: usize,
}

impl<'a> Fixer<'a> {
    /// `report` must be the workspace's latest report on these paths.
    pub fn new(
        workspace: &'a mut Workspace,
        paths: &'a [PathBuf],
        report: &'a mut Report,
        standard: Standard,
    ) -> Self {
        let (drafts, refused) = Default::default();
        Self { workspace, paths, report, standard, drafts, refused }
    }

    pub fn report(&self) -> &Report {
        self.report
    }

    /// Gives the drafts in path order.
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.drafts.values()
    }

    pub fn settle(&mut self) -> Result<(), Error> {
        let mut round = 0;
        loop {
            round += 1;
            match self.apply_round(round > MAX_ROUNDS) {
                Ok(false) => break,
                Ok(true) => *self.report = self.workspace.check(self.paths)?,
                Err(refused) => {
                    self.start_over_without(refused)?;
                    round = 0;
                }
            }
        }
        let refused = self.refused.iter();
        let failures = refused.map(|(path, why)| Error::new(path, format!("was not fixed: {why}")));
        self.report.failures.extend(failures);
        Ok(())
    }

    /// Drops every draft, and keeps the refused files out of the next [`Self::settle`]. No draft
    /// can be kept, because a fix may span files or may have been proved on another file's fixed
    /// text.
    pub(super) fn start_over_without(
        &mut self,
        refused: Vec<(Arc<Path>, String)>,
    ) -> Result<(), Error> {
        self.refused.extend(refused);
        for draft in std::mem::take(&mut self.drafts).into_values() {
            self.workspace.set_buffer(draft.original);
        }
        *self.report = self.workspace.check(self.paths)?;
        Ok(())
    }

    /// Applies one batch of fixes, and gives whether any text changed. The error lists the files
    /// that cannot be fixed.
    fn apply_round(&mut self, is_overdue: bool) -> Result<bool, Vec<(Arc<Path>, String)>> {
        let report = &*self.report;
        let is_allowed = |finding: &&Finding| {
            let mut files = edits_of(finding).iter().filter_map(|it| report.sources.get(it.0.file));
            files.all(|file| !self.refused.contains_key(&file.path))
        };
        let batch = Prover::new(self.workspace, report)
            .next_round(report.findings.iter().filter(is_allowed), self.standard);
        let (mut changed, mut refused) = (Vec::new(), Vec::new());
        for (id, edits) in batch.by_file() {
            let file = &report.sources[id];
            let draft =
                self.drafts.entry(file.path.clone()).or_insert_with(|| Draft::of(file, report));
            let mut refuse = |reason: &str| refused.push((file.path.clone(), reason.to_owned()));
            match rewrite::rewritten(file, &draft.bytes, &edits) {
                _ if is_overdue => refuse("its fixes do not settle"),
                None => refuse("its encoding cannot hold the fixed text"),
                Some(bytes) => {
                    draft.file = Arc::new(SourceFile::decode(file.path.clone(), &bytes));
                    draft.bytes = bytes;
                    changed.push(draft.file.clone());
                }
            }
        }
        for (first, _) in batch.findings.iter().filter_map(|finding| edits_of(finding).first()) {
            self.drafts
                .entry(report.sources[first.file].path.clone())
                .and_modify(|it| it.fixes += 1);
        }
        let has_changed = !changed.is_empty();
        changed.into_iter().for_each(|file| self.workspace.set_buffer(file));
        if refused.is_empty() { Ok(has_changed) } else { Err(refused) }
    }
}

impl Draft {
    pub(super) fn of(file: &Arc<SourceFile>, report: &Report) -> Self {
        // If the disk holds other text, as with standard input, these bytes will not be saved.
        let on_disk = report.system.fs().read(&file.path).ok();
        let bytes = on_disk
            .filter(|bytes| SourceFile::decode(file.path.clone(), bytes).text == file.text)
            .unwrap_or_else(|| {
                let bom = if file.has_bom { "\u{FEFF}" } else { "" };
                rewrite::encode(&[bom, &file.text].concat(), file.encoding)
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
}
