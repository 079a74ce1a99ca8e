//! Finds where each statement begins and ends.

use gglint_names::is_one_of;
use gglint_source::Span;

use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::options::Shape;
use crate::text::word_len;
use crate::token::{Gap, Token};
use crate::{BranchId, MAX_NESTING, MAX_STATEMENT_TOKENS};

/// How many lexemes to search for the `)` or `;` that shows a statement to go on.
const MAX_LOOKAHEAD: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// No statement is open.
    #[default]
    None,
    /// It ends with its line.
    Line,
    /// It runs to a `;`.
    Terminated,
    /// TABLE or MAP, which run to a `;` too.
    Mapping,
    /// Options without their TABLE or MAP. They are read to their end and dropped.
    Stray,
}

impl Form {
    pub fn of(word: &str) -> Self {
        if is_one_of(word, &["MAP", "TABLE"]) {
            Self::Mapping
        } else if is_one_of(word, &["SEQUENCE", "FILE", "QUERY"]) {
            Self::Terminated
        } else {
            Self::Line
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub form: Form,
    pub tokens: Vec<Token>,
    /// The `;`. The statement is finished only at the next token, which may show it to be a slip.
    pub terminator: Option<Token>,
    pub branch: BranchId,
    /// Open parentheses.
    pub depth: usize,
    /// A look ahead found the `;` or `)` that it waits for.
    pub will_close: bool,
    /// It has had its one error.
    pub is_broken: bool,
    /// Template tags stand inside it, so these tokens may never be rendered together.
    pub has_tags: bool,
    pub awaits_password: bool,
    /// The last macro call that has ended, and how many tokens there were then.
    pub last_call: Option<(Span, usize)>,
}

impl Draft {
    pub fn is_open(&self) -> bool {
        self.form != Form::None && self.terminator.is_none()
    }

    pub fn last_is(&self, kind: Kind) -> bool {
        self.tokens.last().is_some_and(|last| last.kind == kind)
    }
}

impl Reader<'_> {
    /// Adds a lexeme to the open statement, or starts the next one with it.
    #[inline(always)]
    pub(super) fn accept(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        // Most tokens are inside a mapping, and only MAP, TABLE or a line's first word can end one.
        let is_inside = self.draft.form == Form::Mapping
            && self.draft.terminator.is_none()
            && (lexeme.kind != Kind::Word
                || self.gap == Gap::None
                || (self.gap == Gap::Space && self.draft.depth > 0));
        if is_inside {
            self.push(self.token(frame, lexeme));
        } else {
            self.accept_at_boundary(frame, lexer, lexeme);
        }
    }

    #[inline(never)]
    fn accept_at_boundary(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        let form = self.draft.form;
        let continues = match form {
            _ if !self.draft.is_open() => self.rejoins(lexer, lexeme),
            Form::Line => self.line_continues(lexer, lexeme),
            _ if self.includes_options(frame, lexer, lexeme) => return,
            _ => self.terminated_continues(frame, lexer, lexeme),
        };
        if continues || self.begin(frame, lexer, lexeme) {
            self.push(self.token(frame, lexeme));
            if self.draft.form == Form::Line {
                self.expect_password();
            }
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, token: Token) {
        let draft = &mut self.draft;
        match token.kind {
            Kind::Open => draft.depth += 1,
            Kind::Close => draft.depth = draft.depth.saturating_sub(1),
            _ => {}
        }
        draft.tokens.push(token);
        self.gap = Gap::None;
        if draft.depth > MAX_NESTING || draft.tokens.len() > MAX_STATEMENT_TOKENS {
            self.refuse_statement();
        }
    }

    #[cold]
    fn refuse_statement(&mut self) {
        let reason = if self.draft.depth > MAX_NESTING {
            format!("parentheses nest more than {MAX_NESTING} deep")
        } else {
            format!("a statement has more than {MAX_STATEMENT_TOKENS} words and signs")
        };
        self.halt(self.draft.tokens[self.draft.tokens.len() - 1].span, reason);
    }

    /// Finishes the last statement and opens the next. False if the lexeme was dealt with here.
    fn begin(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) -> bool {
        let word = lexer.slice(lexeme);
        let follows_semicolon = self.draft.terminator.is_some() && self.gap < Gap::Line;
        self.finish();
        let mut form = if lexer.rest().starts_with('.') { Form::Line } else { Form::of(word) };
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
                self.prose(frame, lexer, lexeme, follows_semicolon);
                return false;
            }
        }
        self.draft.form = form;
        self.draft.branch = self.template.branch();
        !self.is_halted
    }

    fn definition_or_include(&mut self, frame: &Frame, lexer: &mut Lexer, word: Lexeme) -> bool {
        if lexer.is(word, "MACRO") {
            self.define_macro(frame, lexer, word);
        } else if lexer.is(word, "MACROCHAR") {
            self.set_macro_char(frame, lexer, word);
        } else if is_one_of(lexer.slice(word), &["INCLUDE", "OBEY"]) {
            self.include(frame, lexer, word);
        } else {
            return false;
        }
        self.note_irregular();
        true
    }

    /// Reads an include that stands where a mapping has plainly not ended.
    fn includes_options(&mut self, frame: &Frame, lexer: &mut Lexer, word: Lexeme) -> bool {
        let is_include = self.gap >= Gap::Line
            && lexer.is(word, "INCLUDE")
            && (self.draft.depth > 0 || self.draft.last_is(Kind::Comma))
            && lexer.rest().split_whitespace().next().is_some_and(|path| path.contains(['/', '.']))
            && !lexer.rest().trim_start().starts_with(['=', ',', ')']);
        is_include && self.definition_or_include(frame, lexer, word)
    }

    /// Whether it can only be the start of an option of TABLE or MAP.
    fn is_option(&self, lexer: &Lexer, lexeme: Lexeme) -> bool {
        let word = lexer.slice(lexeme);
        match Shape::of(word) {
            _ if lexer.rest().starts_with('.') => false,
            Some(Shape::SqlExec) => lexer.peek_solid().is_some_and(|next| next.kind == Kind::Open),
            Some(_) => !self.is_parameter(word),
            None => lexeme.kind == Kind::Comma,
        }
    }

    /// Whether the `;` before this lexeme cut an option off its mapping, which then goes on.
    fn rejoins(&mut self, lexer: &Lexer, lexeme: Lexeme) -> bool {
        let is_cut_off = self.draft.form == Form::Mapping
            && Form::of(lexer.slice(lexeme)) == Form::Line
            && self.is_option(lexer, lexeme);
        if is_cut_off && let Some(semicolon) = self.draft.terminator.take() {
            self.early_semicolon(semicolon, lexer, lexeme);
            self.widen(Gap::Space);
        }
        is_cut_off
    }

    /// Whether the `&` that was just read continues a statement, and is no part of a value.
    pub(super) fn is_continuation(&self, lexer: &Lexer) -> bool {
        self.gap != Gap::None
            || self.draft.last_is(Kind::Comma)
            || !lexer
                .rest()
                .starts_with(|next: char| !next.is_whitespace() && !"-{;".contains(next))
    }

    /// Oracle documents only `&`. Whether an open parenthesis or a comma is enough is not known, so
    /// both are accepted.
    fn line_continues(&mut self, lexer: &Lexer, lexeme: Lexeme) -> bool {
        let gap = self.gap;
        match gap {
            // Oracle writes `SOURCECATALOG pdb MAP hr.*, …` on one line.
            Gap::Space if self.texts.is(&self.draft.tokens[0], "SOURCECATALOG") => {
                self.draft.tokens.len() == 1 || Form::of(lexer.slice(lexeme)) == Form::Line
            }
            Gap::None | Gap::Space => true,
            _ if starts_mapping(lexer, lexeme) => false,
            // A template may leave the `&` out, as a loop does on its last round.
            Gap::Continued if self.draft.has_tags => {
                lexer.is(lexeme, "INCLUDE") || !self.is_parameter(lexer.slice(lexeme))
            }
            Gap::Continued => true,
            _ if matches!(lexeme.kind, Kind::Open | Kind::Comma) => true,
            _ if self.continues_ddl(lexer, lexeme) => true,
            _ if self.draft.depth > 0 => {
                if self.draft.will_close || !self.is_parameter(lexer.slice(lexeme)) {
                    return true;
                }
                self.note_irregular();
                self.draft.will_close = end_of_group(lexer, self.draft.depth).is_some();
                self.draft.will_close
            }
            _ => {
                self.draft.last_is(Kind::Comma)
                    && lexeme.kind != Kind::Placeholder
                    && !self.is_parameter(lexer.slice(lexeme))
            }
        }
    }

    /// False where a statement that runs to a `;` must have ended without one.
    fn terminated_continues(&mut self, frame: &Frame, lexer: &Lexer, lexeme: Lexeme) -> bool {
        if lexeme.kind != Kind::Word || self.gap == Gap::None || lexer.rest().starts_with('.') {
            return true;
        }
        if starts_mapping(lexer, lexeme) {
            return false;
        }
        if self.gap == Gap::Space || self.draft.depth > 0 {
            return true;
        }
        let word = lexer.slice(lexeme);
        let is_option = Shape::of(word).is_some();
        let awaits_name = |last: &Token| {
            self.draft.tokens.len() == 1
                || matches!(Shape::of(self.texts.raw(last)), Some(Shape::Target | Shape::Value))
        };
        if self.is_option(lexer, lexeme) || self.draft.tokens.last().is_some_and(awaits_name) {
            return !is_one_of(word, &["MAP", "TABLE"]);
        }
        if !is_option && self.is_parameter(word) {
            // Alone between commas, it is meant as an option.
            let next = lexer.clone().next().map(|next| next.kind);
            return self.draft.last_is(Kind::Comma)
                && matches!(next, Some(Kind::Comma | Kind::Semicolon));
        }
        // HANDLECOLLISIONS and the like may be an option or the next statement.
        if self.draft.will_close || self.draft.last_is(Kind::Comma) {
            return true;
        }
        self.note_irregular();
        self.draft.will_close = self.semicolon_follows(frame, lexer);
        self.draft.will_close
    }

    /// Whether a `;` comes before the next line that is certainly a statement.
    fn semicolon_follows(&self, frame: &Frame, lexer: &Lexer) -> bool {
        let (mut starts_line, mut depth) = (false, 0_usize);
        for (count, lexeme) in lexer.clone().enumerate() {
            let word = lexer.slice(lexeme);
            match lexeme.kind {
                _ if count == MAX_LOOKAHEAD => return true,
                Kind::Semicolon | Kind::Tag => return true,
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Word
                    if starts_line
                        && depth == 0
                        && Shape::of(word).is_none()
                        && self.is_parameter(word) =>
                {
                    return false;
                }
                _ => {}
            }
            starts_line = lexeme.kind == Kind::Newline;
        }
        // A macro's body may leave the `;` to its caller.
        lexer.text.len() < frame.file.text.len()
    }

    pub(super) fn semicolon(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        let rest = lexer.rest();
        // As in `CLASSPATH a.jar;b.jar`.
        let is_in_value = self.draft.form == Form::Line
            && self.draft.is_open()
            && self.gap == Gap::None
            && rest.starts_with(|next: char| !next.is_whitespace())
            && !["--", "//", "/*", "#", ";", "{%"].iter().any(|other| rest.starts_with(other))
            && !self.is_parameter(&rest[..word_len(rest)]);
        let token = self.token(frame, lexeme);
        if is_in_value {
            return self.push(Token { kind: Kind::Other, ..token });
        }
        if self.draft.terminator.is_none() && self.draft.form != Form::None {
            self.draft.branch = self.template.inner_of(self.draft.branch);
        }
        self.draft.terminator.get_or_insert(token);
        self.gap = Gap::None;
    }

    /// Takes `@(DESCRIPTION=…)` as a part of the value that it touches.
    pub(super) fn connect_descriptor(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        at: Lexeme,
    ) -> bool {
        let is_descriptor = self.draft.form == Form::Line
            && self.draft.is_open()
            && self.gap == Gap::None
            && lexer.text[at.start..].starts_with("@(");
        if !is_descriptor {
            return false;
        }
        self.note_irregular();
        let Some(end) = end_of_group(lexer, 0) else { return false };
        lexer.at = end;
        self.accept(frame, lexer, Lexeme { end, ..at });
        self.hide_in_last_token();
        true
    }
}

/// Where `depth` open parentheses and any that follow are all closed, if that is soon.
fn end_of_group(lexer: &Lexer, mut depth: usize) -> Option<usize> {
    let ahead = lexer.clone().take(MAX_LOOKAHEAD);
    let close = ahead.take_while(|lexeme| lexeme.kind != Kind::Semicolon).find(|lexeme| {
        depth += usize::from(lexeme.kind == Kind::Open);
        depth -= usize::from(lexeme.kind == Kind::Close);
        depth == 0
    });
    close.map(|close| close.end)
}

/// Whether it is MAP or TABLE before a dotted name, and so cannot be a column or an option's value.
#[inline]
fn starts_mapping(lexer: &Lexer, lexeme: Lexeme) -> bool {
    (lexer.is(lexeme, "MAP") || lexer.is(lexeme, "TABLE")) && {
        let mut ahead = lexer.clone();
        ahead.next().is_some_and(|owner| match owner.kind {
            Kind::Macro | Kind::Placeholder => true,
            Kind::Word | Kind::Quoted | Kind::Operator => ahead.rest().starts_with(['.', '*']),
            _ => false,
        })
    }
}
