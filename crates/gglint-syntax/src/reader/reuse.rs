//! After an edit, takes over the statements of the last parse in place of reading them again.
//!
//! A *seam* is the start of the line after a finished TABLE or MAP. The stretch between two seams
//! is *plain* if reading it did nothing but add statements and macro calls. Its result then depends
//! only on its text, on the [`State`] at its start, and on the stretch after it, whose first word
//! could have continued its last statement. Whatever else reading does, or wherever it looks
//! further ahead, it must call [`Reader::note_irregular`].

use std::path::Path;
use std::sync::Arc;
use std::vec;

use gglint_source::{FileId, OriginId, SourceFile, Span};
use rustc_hash::FxHashMap;

use super::draft::Form;
use super::{Frame, Reader, Spent};
use crate::lexer::{Lexer, has_open_tag};
use crate::relocate::{Edit, each_span};
use crate::token::Gap;
use crate::{BranchId, Expansion, MacroDefinition, Parsed, Statement};

/// What a parse leaves for the next one.
#[derive(Debug, Default)]
pub struct Seams {
    all: Vec<Seam>,
    /// Text that is taken over is not counted again, so the next parse starts from this.
    pub(super) spent: Spent,
}

#[derive(Clone, Copy, Debug)]
struct Seam {
    /// Empty.
    at: Span,
    /// How many there were before it.
    statements: usize,
    expansions: usize,
    state: State,
    /// Whether the stretch from here to the next seam is.
    is_plain: bool,
}

/// All that earlier text can change about how a plain stretch reads.
#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    macros: usize,
    macro_char: u8,
    has_unseen_macros: bool,
    has_undecodable: bool,
    is_template: bool,
    branch: BranchId,
    depth: u8,
}

/// The seams of this parse, and what is left of the last.
#[derive(Default)]
pub(super) struct Reuse {
    seams: Vec<Seam>,
    /// [`Reader::side_effects`] at the last seam.
    side_effects: usize,
    earlier: Option<Earlier>,
}

struct Earlier {
    seams: Vec<Seam>,
    by_place: FxHashMap<(FileId, u32), usize>,
    /// Those that come after all that were taken over.
    statements: vec::IntoIter<Statement>,
    statement_count: usize,
    expansions: Vec<Expansion>,
    macros: Vec<MacroDefinition>,
    /// How many of the first macros were seen to be as they were.
    same_macros: usize,
    files: FxHashMap<Arc<Path>, Arc<SourceFile>>,
    /// By the id that a file had.
    edits: FxHashMap<FileId, Edit>,
    /// From the id that it has now.
    old_ids: FxHashMap<FileId, FileId>,
}

impl Reuse {
    pub fn after(parsed: Parsed, seams: Seams) -> Self {
        let places = seams.all.iter().map(|seam| (seam.at.file, seam.at.start));
        let earlier = Earlier {
            by_place: places.zip(0..).collect(),
            statement_count: parsed.statements.len(),
            statements: parsed.statements.into_iter(),
            expansions: parsed.expansions,
            macros: parsed.macros,
            same_macros: 0,
            files: parsed.files.iter().map(|file| (file.path.clone(), file.clone())).collect(),
            edits: FxHashMap::default(),
            old_ids: FxHashMap::default(),
            seams: seams.all,
        };
        let seams = Vec::with_capacity(earlier.seams.len() + 1);
        Self { seams, side_effects: 0, earlier: Some(earlier) }
    }

    /// Compares a file with its last version, before it is first read.
    pub fn open(&mut self, file: &SourceFile) {
        if let Some(earlier) = &mut self.earlier
            && let Some(old) = earlier.files.get(&file.path)
        {
            earlier.edits.insert(old.id, Edit::between(old, file));
            earlier.old_ids.insert(file.id, old.id);
        }
    }

    pub fn into_seams(self, spent: Spent) -> Seams {
        Seams { all: self.seams, spent }
    }
}

impl Earlier {
    /// The positions of the seams between which all can be taken over, from this one on.
    fn run_from(&mut self, seam: &Seam, macros: &[MacroDefinition]) -> Option<(usize, usize)> {
        let file = *self.old_ids.get(&seam.at.file)?;
        let edit = self.edits[&file];
        let first = *self.by_place.get(&(file, edit.before(seam.at.start)?))?;
        let old = self.seams[first];
        let is_left = old.statements >= self.statement_count - self.statements.len();
        if !is_left || old.state != seam.state || !self.has_macros(macros) {
            return None;
        }
        let is_unchanged =
            |pair: &&[Seam]| pair[0].is_plain && edit.spares(old.at.start..pair[1].at.start);
        let unchanged = self.seams[first..].windows(2).take_while(is_unchanged).count();
        // The last is read again, since what follows it may now continue it.
        (unchanged > 1).then(|| (first, first + unchanged - 1))
    }

    fn has_macros(&mut self, macros: &[MacroDefinition]) -> bool {
        let is_same = |(old, new): &(&MacroDefinition, &MacroDefinition)| {
            let mut moved = MacroDefinition::clone(old);
            let edit = self.edits.get(&old.span.file);
            edit.is_some_and(|edit| {
                edit.spares(old.span.start..old.span.end) && {
                    for span in [&mut moved.span, &mut moved.name_span, &mut moved.body] {
                        edit.apply(span);
                        span.origin = new.span.origin;
                    }
                    moved == **new
                }
            })
        };
        let unseen = self.macros.iter().zip(macros).skip(self.same_macros);
        self.same_macros += unseen.take_while(is_same).count();
        self.same_macros == macros.len()
    }
}

impl Reader<'_> {
    /// Keeps the stretch that is being read from being taken over.
    #[inline]
    pub(super) fn note_irregular(&mut self) {
        self.irregularities += 1;
    }

    fn side_effects(&self) -> usize {
        self.irregularities + self.parsed.secrets.len() + self.parsed.directives.len()
    }

    /// At a line end. If a seam follows, notes it, and skips the text that need not be read.
    #[inline(never)]
    pub(super) fn cross_line(&mut self, frame: &Frame, lexer: &mut Lexer) {
        let is_seam = self.draft.form == Form::Mapping
            && self.draft.terminator.is_some()
            && self.gap < Gap::Line
            && frame.call.is_none()
            && !frame.is_argument
            && !self.template.has_variants();
        if is_seam && let Some(run) = self.add_seam(frame, lexer.at) {
            self.finish();
            lexer.at = self.take_over(run).unwrap_or(lexer.at);
        }
    }

    /// Gives the earlier seams between which all can be taken over from here.
    fn add_seam(&mut self, frame: &Frame, at: usize) -> Option<(usize, usize)> {
        let seam = Seam {
            at: frame.span(at..at),
            // The open statement is among them.
            statements: self.parsed.statements.len() + 1,
            expansions: self.parsed.expansions.len(),
            state: State {
                macros: self.parsed.macros.len(),
                macro_char: self.macro_char,
                has_unseen_macros: self.has_unseen_macros,
                has_undecodable: self.includes.has_undecodable,
                is_template: self.parsed.is_template,
                branch: self.template.branch(),
                depth: self.depth as u8,
            },
            is_plain: false,
        };
        let (side_effects, reuse) = (self.side_effects(), self.reuse.as_mut()?);
        let before = std::mem::replace(&mut reuse.side_effects, side_effects);
        if let Some(last) = reuse.seams.last_mut() {
            last.is_plain = before == reuse.side_effects
                && (last.at.origin, last.state) == (seam.at.origin, seam.state)
                && last.statements < seam.statements
                && !has_open_tag(frame.file.slice(last.at.to(seam.at)));
        }
        reuse.seams.push(seam);
        reuse.earlier.as_mut()?.run_from(&seam, &self.parsed.macros)
    }

    /// Adds what lies between two of the earlier seams, of which the first is the last one of this
    /// parse too. Gives the offset at which to go on.
    fn take_over(&mut self, (first, last): (usize, usize)) -> Option<usize> {
        let side_effects = self.side_effects();
        let Reuse { seams, earlier, side_effects: before } = self.reuse.as_mut()?;
        let (earlier, here) = (earlier.as_mut()?, seams.last_mut()?);
        // The statement before the seam was finished only now.
        here.is_plain = std::mem::replace(before, side_effects) == side_effects;
        let (here, from, to) = (*here, earlier.seams[first], earlier.seams[last]);

        let (edits, own_edit) = (&earlier.edits, earlier.edits[&from.at.file]);
        let relocate = |span: &mut Span| {
            let edit = if span.file == from.at.file { own_edit } else { edits[&span.file] };
            edit.apply(span);
            span.origin = match span.origin == from.at.origin {
                true => here.at.origin,
                false => OriginId(span.origin.0 - from.expansions as u32 + here.expansions as u32),
            };
        };
        let passed = from.statements - (earlier.statement_count - earlier.statements.len());
        let taken = earlier.statements.by_ref().skip(passed).take(to.statements - from.statements);
        self.parsed.statements.extend(taken.map(|mut statement| {
            each_span(&mut statement, &relocate);
            statement
        }));
        for mut call in earlier.expansions[from.expansions..to.expansions].iter().cloned() {
            relocate(&mut call.site);
            self.parsed.expansions.push(call);
        }
        seams.extend(earlier.seams[first + 1..=last].iter().map(|&(mut seam)| {
            relocate(&mut seam.at);
            seam.statements = seam.statements - from.statements + here.statements;
            seam.expansions = seam.expansions - from.expansions + here.expansions;
            seam
        }));
        self.follows_unknown = false;
        let end = seams.last_mut()?;
        end.is_plain = false;
        Some(end.at.start as usize)
    }
}
