//! After an edit, reuses the statements of the previous parse instead of reading them again.
//!
//! A *checkpoint* is the start of the line after a finished TABLE or MAP, and a *segment* is the
//! text between two checkpoints. A segment is *reusable* if reading it only added statements and
//! macro calls. Its result then depends on three things: its text, the [`State`] at its start, and
//! the next segment, whose first word could have continued its last statement.
//!
//! The types in [`tracking`] detect the segments that did more. [`Reader::snapshot`] names every
//! field of the reader, so a new field does not compile until its effect on reuse is decided.

mod previous;
mod relocate;
mod tracking;

use gglint_source::{OriginId, SourceFile, Span};

use self::previous::{PreviousParse, Run};
use self::relocate::each_span;
pub(super) use self::tracking::{LookAhead, LookBehind, Tracked};
use super::pending_statement::Form;
use super::{ExpansionCost, Frame, Reader};
use crate::lexer::{Lexer, has_open_tag};
use crate::token::{Gap, Token};
use crate::{BranchId, Parsed};

/// What a parse keeps so that the next parse can reuse its statements.
#[derive(Debug, Default)]
pub struct Checkpoints {
    all: Vec<Checkpoint>,
    /// Reused text is not counted against the limits again, so the next parse starts from this sum.
    cost: ExpansionCost,
    reused_statements: usize,
}

impl Checkpoints {
    /// How many statements this parse took from the previous parse without reading them.
    pub fn reused_statements(&self) -> usize {
        self.reused_statements
    }
}

#[derive(Clone, Copy, Debug)]
struct Checkpoint {
    /// An empty span at the checkpoint.
    at: Span,
    /// How many statements come before the checkpoint.
    statements: usize,
    /// How many macro calls and includes come before the checkpoint.
    expansions: usize,
    state: State,
    /// Whether the segment that starts here is reusable.
    is_reusable: bool,
}

/// Everything that earlier text can change about how a reusable segment is read.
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

/// The checkpoints of the parse in progress, and what is left of the previous parse.
#[derive(Default)]
pub(super) struct Reuse {
    checkpoints: Checkpoints,
    /// The count of [`Reader::snapshot`] at the last checkpoint.
    effects: usize,
    /// How often the reader has looked far ahead or reopened a statement.
    distant_reads: usize,
    previous: Option<PreviousParse>,
}

impl Reuse {
    /// `None` if `parsed` has no checkpoints.
    pub fn after(mut parsed: Parsed) -> Option<Self> {
        let Checkpoints { all, cost, .. } = parsed.checkpoints.take()?;
        let checkpoints =
            Checkpoints { all: Vec::with_capacity(all.len() + 1), cost, reused_statements: 0 };
        Some(Self {
            checkpoints,
            previous: Some(PreviousParse::new(parsed, all)),
            ..Self::default()
        })
    }

    pub fn previous_cost(&self) -> ExpansionCost {
        self.checkpoints.cost
    }

    /// Compares a file with its previous version. The reader calls this before it reads the file.
    pub fn compare_file(&mut self, file: &SourceFile) {
        self.previous.iter_mut().for_each(|previous| previous.compare_file(file));
    }

    pub fn into_checkpoints(self, cost: ExpansionCost) -> Checkpoints {
        Checkpoints { cost, ..self.checkpoints }
    }
}

impl Reader<'_> {
    /// Starts a search that may run past the next statement. An edit far away can change its
    /// result, so the current segment is not reusable.
    pub(super) fn look_ahead<'a>(&mut self, lexer: &Lexer<'a>) -> LookAhead<'a> {
        self.mark_not_reusable();
        LookAhead(lexer.clone())
    }

    /// Takes the `;` off the pending statement, so that the statement goes on. It may have begun in
    /// the previous segment, so the current segment is not reusable.
    pub(super) fn reopen_statement(&mut self) -> Option<Token> {
        self.mark_not_reusable();
        self.pending.terminator.take()
    }

    fn mark_not_reusable(&mut self) {
        self.reuse.iter_mut().for_each(|reuse| reuse.distant_reads += 1);
    }

    /// The current state, and a count of side effects and distant reads. A segment is reusable if
    /// both are the same at its two ends.
    fn snapshot(&self) -> (State, usize) {
        let Reader {
            // These fields count their own use.
            host,
            texts,
            parsed,
            macros,
            includes,
            template,
            pasted,
            reported,
            follows_unknown,
            reuse,
            // These fields are compared at each checkpoint.
            macro_char,
            has_unseen_macros,
            is_template,
            depth,
            // `reuse_run` fills these fields from the previous parse.
            statements: _,
            expansions: _,
            // At every checkpoint, these fields hold a finished mapping and a line end.
            pending: _,
            gap: _,
            // `parse_edited` parses afresh when a limit is met.
            cost: _,
            is_halted: _,
            // A reader that records a layout reuses nothing.
            recorder: _,
        } = self;
        let state = State {
            macros: parsed.macros.len(),
            macro_char: *macro_char,
            has_unseen_macros: *has_unseen_macros,
            has_undecodable: includes.has_undecodable,
            is_template: *is_template,
            branch: template.branch(),
            depth: *depth as u8,
        };
        let effects = [
            host.writes(),
            texts.writes(),
            parsed.writes(),
            macros.writes(),
            includes.writes(),
            template.writes(),
            pasted.writes(),
            reported.writes(),
            follows_unknown.reads(),
            reuse.as_ref().map_or(0, |reuse| reuse.distant_reads),
        ];
        (state, effects.iter().sum())
    }

    /// Runs at each line end. If a checkpoint follows, this records it and moves the lexer past any
    /// text that can be reused.
    #[inline(never)]
    pub(super) fn reuse_from_next_line(&mut self, frame: &Frame, lexer: &mut Lexer) {
        let is_checkpoint = self.pending.form == Form::Mapping
            && self.pending.terminator.is_some()
            && self.gap < Gap::Line
            && frame.call.is_none()
            && !frame.is_isolated
            && !self.template.has_variants();
        if is_checkpoint && let Some(run) = self.add_checkpoint(frame, lexer.at) {
            self.finish();
            lexer.at = self.reuse_run(run).unwrap_or(lexer.at);
        }
    }

    /// Records a checkpoint, and returns the run of previous segments that can be reused from it.
    fn add_checkpoint(&mut self, frame: &Frame, at: usize) -> Option<Run> {
        let (state, effects) = self.snapshot();
        let here = Checkpoint {
            at: frame.span(at..at),
            // The pending statement comes before the checkpoint too.
            statements: self.statements.len() + 1,
            expansions: self.expansions.len(),
            state,
            is_reusable: false,
        };
        let reuse = self.reuse.as_mut()?;
        let effects_before = std::mem::replace(&mut reuse.effects, effects);
        if let Some(last) = reuse.checkpoints.all.last_mut() {
            last.is_reusable = effects_before == effects
                && (last.at.origin, last.state) == (here.at.origin, here.state)
                && last.statements < here.statements
                && !has_open_tag(frame.file.slice(last.at.to(here.at)));
        }
        reuse.checkpoints.all.push(here);
        reuse.previous.as_mut()?.run_from(&here, &self.parsed.macros)
    }

    /// Moves a run's statements, macro calls and checkpoints into this parse, whose latest
    /// checkpoint is where the run starts. Returns the offset at which reading goes on.
    fn reuse_run(&mut self, run: Run) -> Option<usize> {
        let (_, effects) = self.snapshot();
        let reuse = self.reuse.as_mut()?;
        let Checkpoints { all: checkpoints, reused_statements, .. } = &mut reuse.checkpoints;
        let (previous, here) = (reuse.previous.as_mut()?, checkpoints.last_mut()?);
        // The statement before the checkpoint was finished only now, and may have had an error.
        here.is_reusable = std::mem::replace(&mut reuse.effects, effects) == effects;
        let here = *here;
        let (from, to) = (previous.checkpoints[run.first], previous.checkpoints[run.last]);
        let passed = from.statements - previous.consumed_statements();

        let (edits, own_edit) = (&previous.edits, previous.edits[&from.at.file]);
        let relocate = |span: &mut Span| {
            let edit = if span.file == from.at.file { own_edit } else { edits[&span.file] };
            edit.apply(span);
            span.origin = match span.origin == from.at.origin {
                true => here.at.origin,
                false => OriginId(span.origin.0 - from.expansions as u32 + here.expansions as u32),
            };
        };
        let count = to.statements - from.statements;
        let reused = previous.statements.by_ref().skip(passed).take(count);
        self.statements.extend(reused.map(|mut statement| {
            each_span(&mut statement, &relocate);
            statement
        }));
        *reused_statements += count;
        for mut call in previous.expansions[from.expansions..to.expansions].iter().cloned() {
            relocate(&mut call.site);
            self.expansions.push(call);
        }
        checkpoints.extend(previous.checkpoints[run.first + 1..=run.last].iter().map(
            |&(mut it)| {
                relocate(&mut it.at);
                it.statements = it.statements - from.statements + here.statements;
                it.expansions = it.expansions - from.expansions + here.expansions;
                it
            },
        ));
        self.follows_unknown.set(self.statements.last().is_some_and(|last| last.is_broken));
        let end = checkpoints.last_mut()?;
        end.is_reusable = false;
        Some(end.at.start as usize)
    }
}
