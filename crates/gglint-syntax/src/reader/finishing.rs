//! Parses the pending statement once it has ended, and adds it to the tree with its error, if any.

use std::hash::{Hash, Hasher};

use gglint_names::{Text, is_one_of};
use gglint_source::{OriginId, Span};
use rustc_hash::FxHasher;

use super::Reader;
use super::pending_statement::{Form, PendingStatement};
use crate::diagnose::diagnose;
use crate::lexer::{Kind, Lexer};
use crate::option_shape::OptionShape;
use crate::token::{Gap, span_of};
use crate::{
    Body, Clause, ClauseKind, Keyword, MAX_EXPANDED_TOKENS, MAX_STATEMENTS, Secret, Statement,
    SyntaxError, SyntaxErrorKind, grammar,
};

impl Reader<'_> {
    pub(super) fn finish(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        if !pending.tokens.is_empty() {
            // A mutable access to the template would keep this statement from being reused.
            if self.template.has_variants() {
                for mut variant in self.template.variants_of(&mut pending) {
                    self.emit(&mut variant);
                }
            }
            self.emit(&mut pending);
        }
        pending.tokens.clear();
        self.pending.tokens = pending.tokens;
    }

    #[inline]
    fn emit(&mut self, pending: &mut PendingStatement) {
        self.add_to_tree(pending);
        if self.recorder.is_some() {
            self.record_statement(pending);
        }
    }

    fn add_to_tree(&mut self, pending: &mut PendingStatement) {
        let (Some(&first), false) = (pending.tokens.first(), self.is_halted) else { return };
        let span = span_of(&pending.tokens);
        let span = pending.terminator.map_or(span, |semicolon| span.to(semicolon.span));
        if self.statements.len() >= MAX_STATEMENTS {
            return self.halt(first.span, format!("there are over {MAX_STATEMENTS} statements"));
        }
        if first.span.origin != OriginId::ROOT || pending.last_call.is_some() {
            self.cost.tokens += pending.tokens.len();
        }
        if self.cost.tokens > MAX_EXPANDED_TOKENS {
            let reason = format!("the file expands to over {MAX_EXPANDED_TOKENS} words and signs");
            return self.halt(first.span, reason);
        }
        let is_mapping = pending.form == Form::Mapping;
        if !is_mapping {
            self.hide_passwords(&mut pending.tokens);
        }
        if pending.form == Form::Stray {
            return;
        }
        if first.kind == Kind::Placeholder {
            self.has_unseen_macros |=
                !self.texts.raw(&first).starts_with(char::from(self.macro_char));
            self.follows_unknown.set(true);
            let secret = Secret::among(&pending.tokens, &self.texts);
            let statement = Statement { secret, ..unknown(span, pending) };
            return self.statements.push(statement);
        }

        // A `:` that was typed for the `;` is no part of the last name.
        let ends_in_colon = is_mapping
            && pending.terminator.is_none()
            && pending.tokens.last().is_some_and(|last| self.texts.raw(last) == ":");
        let written =
            |pending: &PendingStatement| ..pending.tokens.len() - usize::from(ends_in_colon);
        let mut outcome =
            grammar::parse(&self.texts, &pending.tokens[written(pending)], is_mapping);
        // A mapping that lacks its `;` or `)` may have swallowed a login.
        let is_odd = !outcome.failures.is_empty() || outcome.has_unknown_option;
        if is_mapping && is_odd && self.hide_passwords(&mut pending.tokens) {
            outcome = grammar::parse(&self.texts, &pending.tokens[written(pending)], is_mapping);
        }
        let grammar::Outcome { keyword, mut body, failures, .. } = outcome;
        let failure = failures.first().copied();
        let is_unknown_word = !is_mapping && !self.host.is_parameter(&keyword.text);
        let is_excused = self.has_undecodable(&pending.tokens) || pending.is_broken;
        let error = match failure {
            _ if is_excused || pending.has_tags && failure.is_some() => None,
            // The unknown parameter is the real fault, and a rule reports that.
            Some(_) if is_unknown_word => None,
            Some(failure) => diagnose(&self.texts, &pending.tokens[written(pending)], failure),
            None => self.missing_semicolon(pending, &keyword),
        };
        if let Some(error) = error {
            let lost_end =
                failure.and_then(|_| self.also_missing_semicolon(pending, &keyword, &error));
            self.report(error);
            for &later in failures.iter().skip(1) {
                diagnose(&self.texts, &pending.tokens[written(pending)], later)
                    .into_iter()
                    .for_each(|it| self.report(it));
            }
            lost_end.into_iter().for_each(|error| self.report(error));
        }
        if let Body::Mapping(mapping) = &mut body {
            mapping.terminator = pending.terminator.map(|semicolon| semicolon.span);
            if failure.is_some() {
                let span = span_of(&pending.tokens).at_end();
                let keyword = Keyword { text: Text::default(), span };
                let unknown = Clause { span, keyword, kind: ClauseKind::Unknown };
                let read = std::mem::take(&mut mapping.clauses);
                mapping.clauses = read.into_iter().chain([unknown]).collect();
            }
        }
        let is_broken =
            is_excused || pending.has_curly_quotes || (failure.is_some() && !is_unknown_word);
        self.follows_unknown.set(is_broken || is_unknown_word);
        let (branch, fingerprint) = (pending.branch, self.fingerprint(pending));
        self.statements.push(Statement {
            span,
            keyword,
            branch,
            is_broken,
            fingerprint,
            secret: Secret::among(&pending.tokens, &self.texts),
            body,
        });
    }

    fn fingerprint(&self, pending: &PendingStatement) -> u64 {
        if self.reuse.is_none() {
            return 0;
        }
        let mut hasher = FxHasher::default();
        for token in &pending.tokens {
            (self.texts.raw(token), token.kind as u8, token.gap == Gap::None).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Reports a missing `;` as a second error, unless the first error lies at the statement's end
    /// or leaves that end in doubt.
    fn also_missing_semicolon(
        &self,
        pending: &PendingStatement,
        keyword: &Keyword,
        first: &SyntaxError,
    ) -> Option<SyntaxError> {
        let last = pending.tokens.last()?.span;
        let is_at_end = (first.span.file, first.span.end) == (last.file, last.end);
        let error = self
            .missing_semicolon(pending, keyword)
            .filter(|_| pending.depth == 0 && !is_at_end)?;
        Some(SyntaxError { repair: None, ..error })
    }

    fn missing_semicolon(
        &self,
        pending: &PendingStatement,
        keyword: &Keyword,
    ) -> Option<SyntaxError> {
        let last = pending.tokens.last()?;
        let may_hold_it =
            last.kind == Kind::Placeholder && (last.gap != Gap::None || pending.has_tags);
        if pending.terminator.is_some() || pending.form == Form::Line || may_hold_it {
            return None;
        }
        // A macro's body may leave the `;` to its caller, so the `;` belongs after the call.
        let call = pending
            .last_call
            .filter(|&(_, len)| len == pending.tokens.len() && self.texts.raw(last) != ":");
        let place = call.map_or(last.span, |(site, _)| site);
        let name = &keyword.text;
        let message =
            format!("this {name} has no closing `;`, so GoldenGate cannot tell where it ends");
        let error = SyntaxError::new(SyntaxErrorKind::MissingSemicolon, place, message)
            .help(format!("end every {name} with a semicolon"));
        // A final comma or colon is probably a mistyped `;`. The fix is unsafe, because an option
        // may have been lost after the comma.
        let is_slip = matches!(self.texts.raw(last), "," | ":") && call.is_none();
        let is_plain = call.is_some() || place.origin == keyword.span.origin;
        Some(match (is_plain, is_slip) {
            (false, _) => error,
            (_, true) => error.edit("Replace it with `;`", place, ";"),
            (_, false) => {
                let is_sure = self.must_end_at(place) && !self.may_have_ended(pending);
                error.edit("Add the `;`", place.at_end(), ";").safe(is_sure)
            }
        })
    }

    /// Whether a line of the statement may really be the next statement. HANDLECOLLISIONS may be,
    /// for example, after a comma that was typed instead of `;`.
    fn may_have_ended(&self, pending: &PendingStatement) -> bool {
        let mut line_starts = pending.tokens.iter().skip(1).filter(|token| token.gap >= Gap::Line);
        line_starts.any(|token| self.is_parameter(self.texts.raw(token)))
    }

    /// Whether the text after a TABLE or MAP cannot be one of its options. REPERROR on the next
    /// line could be an option, and so could the text of a macro, of an include or of the including
    /// file.
    fn must_end_at(&self, last: Span) -> bool {
        let Some(file) = self.parsed.files.get(last.file) else { return false };
        let mut lexer = Lexer::new(&file.text, last.end as usize..file.text.len(), self.macro_char);
        let Some(next) = lexer.next_significant() else { return last.origin == OriginId::ROOT };
        let word = lexer.slice(next);
        self.is_parameter(word)
            && OptionShape::of(word).is_none()
            && !is_one_of(word, &["INCLUDE", "OBEY", "END"])
    }

    /// Adds a statement that stands for text that could not be read.
    pub(super) fn unknown_statement(&mut self, span: Span) {
        let pending =
            PendingStatement { branch: self.template.branch(), ..PendingStatement::default() };
        self.statements.push(unknown(span, &pending));
        self.follows_unknown.set(true);
    }
}

fn unknown(span: Span, pending: &PendingStatement) -> Statement {
    let keyword = Keyword { text: Text::default(), span };
    Statement {
        span,
        keyword,
        branch: pending.branch,
        is_broken: pending.is_broken,
        fingerprint: 0,
        secret: None,
        body: Body::Unknown,
    }
}
