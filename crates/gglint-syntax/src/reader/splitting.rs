//! Finds where each statement begins and ends.

use gglint_names::is_one_of;

use super::continuation::starts_mapping;
use super::pending_statement::Form;
use super::recovery::closes_on_line;
use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::option_shape::OptionShape;
use crate::text::word_len;
use crate::token::{Gap, Token};
use crate::{LayoutKind, MAX_NESTING, MAX_STATEMENT_TOKENS};

impl Reader<'_> {
    /// Adds a lexeme to the pending statement, or starts the next statement with it.
    #[inline(always)]
    pub(super) fn accept(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        // Most tokens are inside a mapping, which only MAP, TABLE or a line's first word can end.
        let is_inside = self.pending.form == Form::Mapping
            && self.pending.terminator.is_none()
            && (lexeme.kind != Kind::Word
                || self.gap == Gap::None
                || (self.gap == Gap::Space
                    && (self.pending.depth > 0 || !starts_mapping(lexer, lexeme))));
        if is_inside {
            self.push(self.token(frame, lexeme));
        } else {
            self.accept_at_boundary(frame, lexer, lexeme);
        }
    }

    #[inline(never)]
    fn accept_at_boundary(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        let form = self.pending.form;
        let continues = match form {
            _ if !self.pending.is_open() => self.rejoins(lexer, lexeme),
            Form::Line => self.line_continues(lexer, lexeme),
            _ if self.includes_options(frame, lexer, lexeme) => return,
            _ => self.terminated_continues(frame, lexer, lexeme),
        };
        if continues || self.begin(frame, lexer, lexeme) {
            self.push(self.token(frame, lexeme));
            if self.pending.form == Form::Line {
                self.expect_password();
            }
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, token: Token) {
        let pending = &mut self.pending;
        match token.kind {
            Kind::Open => pending.depth += 1,
            Kind::Close => pending.depth = pending.depth.saturating_sub(1),
            _ => {}
        }
        pending.tokens.push(token);
        self.gap = Gap::None;
        if pending.depth > MAX_NESTING || pending.tokens.len() > MAX_STATEMENT_TOKENS {
            self.refuse_statement();
        }
    }

    #[cold]
    fn refuse_statement(&mut self) {
        let reason = if self.pending.depth > MAX_NESTING {
            format!("parentheses nest more than {MAX_NESTING} deep")
        } else {
            format!("a statement has more than {MAX_STATEMENT_TOKENS} words and signs")
        };
        self.halt(self.pending.tokens[self.pending.tokens.len() - 1].span, reason);
    }

    /// Finishes the pending statement and opens the next. Returns false if the lexeme started
    /// something other than a statement, which has then been read.
    fn begin(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) -> bool {
        let word = lexer.slice(lexeme);
        let follows_semicolon = self.pending.terminator.is_some() && self.gap < Gap::Line;
        self.finish();
        let mut form = if lexer.is_at(b'.') { Form::Line } else { Form::of(word) };
        match lexeme.kind {
            Kind::Placeholder => {}
            Kind::Word if form != Form::Line => {}
            Kind::Word if self.definition_or_include(frame, lexer, lexeme) => return false,
            _ if self.is_option(lexer, lexeme) => {
                self.stray_option(frame, lexer, lexeme);
                form = Form::Stray;
            }
            Kind::Word if !follows_semicolon || self.is_parameter(word) => {}
            _ => {
                self.skip_prose(frame, lexer, lexeme, follows_semicolon);
                return false;
            }
        }
        self.pending.form = form;
        self.pending.branch = self.template.branch();
        !self.is_halted
    }

    fn definition_or_include(&mut self, frame: &Frame, lexer: &mut Lexer, word: Lexeme) -> bool {
        let kind = if lexer.is(word, "MACRO") {
            self.define_macro(frame, lexer, word);
            LayoutKind::MacroDefinition
        } else if lexer.is(word, "MACROCHAR") {
            self.set_macro_char(frame, lexer, word);
            LayoutKind::MacroChar
        } else if is_one_of(lexer.slice(word), &["INCLUDE", "OBEY"]) {
            self.include(frame, lexer, word);
            LayoutKind::Include
        } else {
            return false;
        };
        self.record_item(frame, kind, word.start..lexer.at);
        true
    }

    /// Reads an include that supplies options in the middle of a mapping. Returns false if the word
    /// is not such an include.
    fn includes_options(&mut self, frame: &Frame, lexer: &mut Lexer, word: Lexeme) -> bool {
        let is_include = self.gap >= Gap::Line
            && lexer.is(word, "INCLUDE")
            && (self.pending.depth > 0 || self.pending.last_is(Kind::Comma))
            && lexer.rest().split_whitespace().next().is_some_and(|path| path.contains(['/', '.']))
            && !lexer.rest().trim_start().starts_with(['=', ',', ')']);
        is_include && self.definition_or_include(frame, lexer, word)
    }

    /// Whether the lexeme can only be the start of an option of TABLE or MAP.
    pub(super) fn is_option(&self, lexer: &Lexer, lexeme: Lexeme) -> bool {
        let word = lexer.slice(lexeme);
        match OptionShape::of(word) {
            _ if lexer.is_at(b'.') => false,
            Some(OptionShape::SqlExec) => {
                lexer.peek_significant().is_some_and(|next| next.kind == Kind::Open)
            }
            Some(_) => !self.is_parameter(word),
            None => lexeme.kind == Kind::Comma,
        }
    }

    /// Reopens the mapping if its `;` came too early and this lexeme starts another option. Returns
    /// whether the mapping was reopened.
    fn rejoins(&mut self, lexer: &Lexer, lexeme: Lexeme) -> bool {
        let is_cut_off = self.pending.form == Form::Mapping
            && Form::of(lexer.slice(lexeme)) == Form::Line
            && self.is_option(lexer, lexeme);
        if is_cut_off && let Some(semicolon) = self.reopen_statement() {
            self.early_semicolon(semicolon, lexer, lexeme);
            self.widen_gap(Gap::Space);
        }
        is_cut_off
    }

    /// Whether the text after a `;` goes on with the same value.
    fn continues_value(&self, lexer: &Lexer) -> bool {
        let rest = lexer.rest();
        rest.starts_with(|next: char| !next.is_whitespace())
            && !lexer.is_at_line_end()
            && !["//", "/*", "#", ";", "{%"].iter().any(|other| rest.starts_with(other))
            && !self.is_parameter(&rest[..word_len(rest)])
    }

    #[inline]
    pub(super) fn semicolon(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        // A `;` can be part of a value, as in `CLASSPATH a.jar;b.jar`.
        let is_in_value = self.pending.form == Form::Line
            && self.pending.is_open()
            && self.gap == Gap::None
            && self.continues_value(lexer);
        let token = self.token(frame, lexeme);
        if is_in_value {
            return self.push(Token { kind: Kind::Other, ..token });
        }
        if self.pending.depth > 0 && self.pending.is_open() && closes_on_line(lexer) {
            return self.semicolon_for_comma(token);
        }
        if self.pending.terminator.is_none() && self.pending.form != Form::None {
            self.pending.branch = self.template.inner_of(self.pending.branch);
        }
        self.pending.terminator.get_or_insert(token);
        self.gap = Gap::None;
    }
}
