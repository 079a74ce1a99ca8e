//! Decides whether the pending statement goes on past a line end.

use gglint_names::is_one_of;

use super::pending_statement::Form;
use super::reuse::LookAhead;
use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::option_shape::OptionShape;
use crate::token::{Gap, Token};

/// How many lexemes to search for the `)` or `;` that shows that a statement goes on.
const MAX_LOOKAHEAD: usize = 500;

impl Reader<'_> {
    /// Whether the `&` that was just read continues a statement, instead of being part of a value.
    pub(super) fn is_continuation(&self, lexer: &Lexer) -> bool {
        self.gap != Gap::None
            || self.pending.last_is(Kind::Comma)
            || !lexer
                .rest()
                .starts_with(|next: char| !next.is_whitespace() && !"-{;".contains(next))
    }

    /// Whether this lexeme continues a parameter that ends with its line. Oracle documents only `&`
    /// for that. We do not know whether an open parenthesis or a comma is enough, so both are
    /// accepted.
    pub(super) fn line_continues(&mut self, lexer: &Lexer, lexeme: Lexeme) -> bool {
        let gap = self.gap;
        match gap {
            // Oracle writes `SOURCECATALOG pdb MAP hr.*, …` on one line.
            Gap::Space if self.texts.is(&self.pending.tokens[0], "SOURCECATALOG") => {
                self.pending.tokens.len() == 1 || Form::of(lexer.slice(lexeme)) == Form::Line
            }
            Gap::None | Gap::Space => true,
            _ if starts_mapping(lexer, lexeme) => false,
            // A template may leave the `&` out, as a loop does on its last round.
            Gap::Continued if self.pending.has_tags => {
                lexer.is(lexeme, "INCLUDE") || !self.is_parameter(lexer.slice(lexeme))
            }
            Gap::Continued => true,
            _ if matches!(lexeme.kind, Kind::Open | Kind::Comma) => true,
            _ if self.continues_ddl(lexer, lexeme) => true,
            _ if self.pending.depth > 0 => {
                if self.pending.will_close || !self.is_parameter(lexer.slice(lexeme)) {
                    return true;
                }
                let ahead = self.look_ahead(lexer);
                self.pending.will_close = end_of_group(&ahead, self.pending.depth).is_some();
                self.pending.will_close
            }
            _ => {
                self.pending.last_is(Kind::Comma)
                    && lexeme.kind != Kind::Placeholder
                    && !self.is_parameter(lexer.slice(lexeme))
            }
        }
    }

    /// Whether this lexeme continues a statement that runs to a `;`. The answer is no where the
    /// statement must have ended without its `;`.
    pub(super) fn terminated_continues(
        &mut self,
        frame: &Frame,
        lexer: &Lexer,
        lexeme: Lexeme,
    ) -> bool {
        if lexeme.kind != Kind::Word || self.gap == Gap::None || lexer.is_at(b'.') {
            return true;
        }
        if starts_mapping(lexer, lexeme) {
            return false;
        }
        if self.gap == Gap::Space || self.pending.depth > 0 {
            return true;
        }
        let word = lexer.slice(lexeme);
        let is_option = OptionShape::of(word).is_some();
        let awaits_name = |last: &Token| {
            self.pending.tokens.len() == 1
                || matches!(
                    OptionShape::of(self.texts.raw(last)),
                    Some(OptionShape::Target | OptionShape::Value)
                )
        };
        if self.is_option(lexer, lexeme) || self.pending.tokens.last().is_some_and(awaits_name) {
            return !is_one_of(word, &["MAP", "TABLE"]);
        }
        if !is_option && self.is_parameter(word) {
            // A parameter's name that stands alone between commas is meant as an option.
            let next = lexer.clone().next().map(|next| next.kind);
            return self.pending.last_is(Kind::Comma)
                && matches!(next, Some(Kind::Comma | Kind::Semicolon));
        }
        // HANDLECOLLISIONS and the like may be an option or the next statement.
        if self.pending.will_close || self.pending.last_is(Kind::Comma) {
            return true;
        }
        let ahead = self.look_ahead(lexer);
        self.pending.will_close = self.semicolon_follows(frame, &ahead);
        self.pending.will_close
    }

    /// Whether a `;` comes before the next line that is certainly a statement.
    fn semicolon_follows(&self, frame: &Frame, lexer: &LookAhead) -> bool {
        let (mut starts_line, mut depth) = (false, 0_usize);
        for (count, lexeme) in Lexer::clone(lexer).enumerate() {
            let word = lexer.slice(lexeme);
            match lexeme.kind {
                _ if count == MAX_LOOKAHEAD => return true,
                Kind::Semicolon | Kind::Tag => return true,
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Word
                    if starts_line
                        && depth == 0
                        && OptionShape::of(word).is_none()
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

    /// Takes `@(DESCRIPTION=…)` as part of the value that it is attached to.
    pub(super) fn connect_descriptor(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        at: Lexeme,
    ) -> bool {
        let is_descriptor = self.pending.form == Form::Line
            && self.pending.is_open()
            && self.gap == Gap::None
            && lexer.text[at.start..].starts_with("@(");
        if !is_descriptor {
            return false;
        }
        let Some(end) = end_of_group(&self.look_ahead(lexer), 0) else { return false };
        lexer.at = end;
        self.accept(frame, lexer, Lexeme { end, ..at });
        self.hide_in_last_token();
        true
    }
}

/// The offset at which `depth` open parentheses, and any that follow, are all closed. `None` if
/// that takes more than [`MAX_LOOKAHEAD`] lexemes.
fn end_of_group(lexer: &LookAhead, mut depth: usize) -> Option<usize> {
    let ahead = Lexer::clone(lexer).take(MAX_LOOKAHEAD);
    let close = ahead.take_while(|lexeme| lexeme.kind != Kind::Semicolon).find(|lexeme| {
        depth += usize::from(lexeme.kind == Kind::Open);
        depth -= usize::from(lexeme.kind == Kind::Close);
        depth == 0
    });
    close.map(|close| close.end)
}

/// Whether the lexeme is MAP or TABLE before a dotted name, and so cannot be a column or an
/// option's value.
#[inline(always)]
pub(super) fn starts_mapping(lexer: &Lexer, lexeme: Lexeme) -> bool {
    (lexer.is(lexeme, "MAP") || lexer.is(lexeme, "TABLE")) && is_before_dotted_name(lexer)
}

fn is_before_dotted_name(lexer: &Lexer) -> bool {
    let mut ahead = lexer.clone();
    ahead.next().is_some_and(|owner| match owner.kind {
        Kind::Macro | Kind::Placeholder => true,
        Kind::Word | Kind::Quoted | Kind::Operator => ahead.is_at(b'.') || ahead.is_at(b'*'),
        _ => false,
    })
}
