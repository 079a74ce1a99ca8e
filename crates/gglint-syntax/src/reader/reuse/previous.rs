//! The previous parse, and the search for a run of its segments that an edit left valid.

use std::path::Path;
use std::sync::Arc;
use std::vec;

use gglint_source::{FileId, SourceFile};
use rustc_hash::FxHashMap;

use super::Checkpoint;
use super::relocate::Edit;
use crate::{Expansion, MacroDefinition, Parsed, Statement};

/// Reusable segments in a row, as the indexes of the previous checkpoints at both ends.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub first: usize,
    pub last: usize,
}

pub(super) struct PreviousParse {
    pub checkpoints: Vec<Checkpoint>,
    /// The index of the checkpoint at each file and offset.
    by_place: FxHashMap<(FileId, u32), usize>,
    /// The statements after the last run that was reused.
    pub statements: vec::IntoIter<Statement>,
    statement_count: usize,
    pub expansions: Vec<Expansion>,
    macros: Vec<MacroDefinition>,
    /// How many macros, from the first on, are already known to be unchanged.
    unchanged_macros: usize,
    files: FxHashMap<Arc<Path>, Arc<SourceFile>>,
    /// How each file has changed, by its old id.
    pub edits: FxHashMap<FileId, Edit>,
    /// Each file's old id, by its new id.
    old_ids: FxHashMap<FileId, FileId>,
}

impl PreviousParse {
    pub fn new(parsed: Parsed, checkpoints: Vec<Checkpoint>) -> Self {
        let places = checkpoints.iter().map(|it| (it.at.file, it.at.start));
        Self {
            by_place: places.zip(0..).collect(),
            statement_count: parsed.statements.len(),
            statements: parsed.statements.into_iter(),
            expansions: parsed.expansions,
            macros: parsed.macros,
            unchanged_macros: 0,
            files: parsed.files.iter().map(|file| (file.path.clone(), file.clone())).collect(),
            edits: FxHashMap::default(),
            old_ids: FxHashMap::default(),
            checkpoints,
        }
    }

    pub fn compare_file(&mut self, file: &SourceFile) {
        if let Some(old) = self.files.get(&file.path) {
            self.edits.insert(old.id, Edit::between(old, file));
            self.old_ids.insert(file.id, old.id);
        }
    }

    /// How many statements have been reused or passed over so far.
    pub fn consumed_statements(&self) -> usize {
        self.statement_count - self.statements.len()
    }

    /// The longest run that starts at a checkpoint of the new parse.
    pub fn run_from(&mut self, here: &Checkpoint, macros: &[MacroDefinition]) -> Option<Run> {
        let file = *self.old_ids.get(&here.at.file)?;
        let edit = self.edits[&file];
        let first = *self.by_place.get(&(file, edit.old_offset(here.at.start)?))?;
        let old = self.checkpoints[first];
        let is_available = old.statements >= self.consumed_statements();
        if !is_available || old.state != here.state || !self.has_same_macros(macros) {
            return None;
        }
        let is_valid = |pair: &&[Checkpoint]| {
            pair[0].is_reusable && edit.preserves(old.at.start..pair[1].at.start)
        };
        let valid = self.checkpoints[first..].windows(2).take_while(is_valid).count();
        // The last valid segment is read again, because the edited text after it may continue it.
        (valid > 1).then(|| Run { first, last: first + valid - 1 })
    }

    fn has_same_macros(&mut self, macros: &[MacroDefinition]) -> bool {
        let is_same = |(old, new): &(&MacroDefinition, &MacroDefinition)| {
            let mut moved = MacroDefinition::clone(old);
            let edit = self.edits.get(&old.span.file);
            edit.is_some_and(|edit| {
                edit.preserves(old.span.start..old.span.end) && {
                    let spans = [&mut moved.span, &mut moved.name_span, &mut moved.body];
                    for span in spans.into_iter().chain(&mut moved.parameter_spans) {
                        edit.apply(span);
                        span.origin = new.span.origin;
                    }
                    moved == **new
                }
            })
        };
        let unchecked = self.macros.iter().zip(macros).skip(self.unchanged_macros);
        self.unchanged_macros += unchecked.take_while(is_same).count();
        self.unchanged_macros == macros.len()
    }
}
