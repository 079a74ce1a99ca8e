//! Records gglint's directives in comments, and reports comments in another language's style.

use super::pending_statement::Form;
use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer, comment_body, directive_in};
use crate::text::{line_len, word_len};
use crate::token::Gap;
use crate::{LayoutKind, SyntaxError, SyntaxErrorKind};

impl Reader<'_> {
    pub(super) fn comment(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        self.record_directive(frame, lexer, lexeme);
        self.tags_in_comment(frame, lexer, lexeme);
        self.widen_gap(Gap::Space);
    }

    pub(super) fn record_directive(&mut self, frame: &Frame, lexer: &Lexer, comment: Lexeme) {
        if let Some(directive) =
            comment_body(lexer.slice(comment), comment.kind).and_then(directive_in)
        {
            self.parsed
                .directives
                .push(frame.file.span(comment.end - directive.len()..comment.end));
        }
    }

    /// Reports and skips a comment in another language's style. Returns false if no such comment
    /// starts here.
    pub(super) fn foreign_comment(&mut self, frame: &Frame, lexer: &mut Lexer, at: Lexeme) -> bool {
        let text = &lexer.text[at.start..];
        let is_open = self.pending.is_open();
        let in_parameter = is_open && self.pending.form == Form::Line && self.gap == Gap::Space;
        if self.gap == Gap::None && is_open && !self.pending.last_is(Kind::Comma) {
            return false;
        }
        let (marker, after) = match text.chars().next() {
            Some(first @ ('#' | '–' | '—')) => {
                text.split_at(text.len() - text.trim_start_matches(first).len())
            }
            _ if text.starts_with("//") || text.starts_with("/*") => text.split_at(2),
            _ => return false,
        };
        let is_value = match marker {
            "//" => after.chars().take_while(|c| !c.is_whitespace()).any(|c| c == '/'),
            "/*" => {
                after.starts_with(['/', ',', '.'])
                    || (line_len(after) == 0 && self.pending.tokens.len() == 1)
            }
            _ => self.pending.last_is(Kind::Equal),
        };
        let is_dash_in_statement = !marker.is_ascii() && is_open && self.gap < Gap::Line;
        if (in_parameter && is_value) || is_dash_in_statement {
            return false;
        }

        let span = frame.span(at.start..at.start + marker.len());
        let message =
            format!("`{}` does not start a comment", &marker[..marker.floor_char_boundary(3)]);
        let mut error = SyntaxError::new(SyntaxErrorKind::InvalidComment, span, message)
            .help("GoldenGate reads the text as parameters; start a comment with `--`");
        error.is_inferred = marker == "/*";
        let title = "Make it a `--` comment";
        lexer.at = span.end as usize;
        match (marker == "/*").then(|| after.find("*/")).flatten() {
            Some(len) => {
                let line_ends =
                    after[..len].match_indices(['\n', '\r']).map(|(at, _)| lexer.at + at + 1);
                let starts = line_ends.filter(|&start| line_len(&lexer.text[start..]) > 0);
                let starts: Vec<_> = std::iter::once(at.start).chain(starts).collect();
                lexer.at += len + 2;
                // `--` would swallow whatever follows on the last line.
                if lexer.is_at_line_end() {
                    for start in starts {
                        error = error.edit(title, frame.span(start..start), "-- ");
                    }
                }
                error = error.safe(true);
            }
            None => {
                let is_continued = is_open
                    && (self.pending.form != Form::Line
                        || self.pending.depth > 0
                        || self.gap != Gap::Line);
                // Inside an expression, the marker may be a mistyped operator.
                let follows_operand = is_open
                    && self.pending.depth > 0
                    && !self.pending.last_is(Kind::Comma)
                    && !self.pending.last_is(Kind::Open);
                let is_safe = !follows_operand
                    && is_only_a_comment(marker, &after[..line_len(after)], is_continued);
                // A word processor turns a minus into a dash too.
                let is_minus = follows_operand && matches!(marker, "–" | "—");
                error = match is_minus {
                    true => error.edit("Write a minus", span, "-"),
                    false => error.edit(title, span, "--").safe(is_safe),
                };
                self.charge_bytes(span, if marker == "/*" { after.len() } else { 0 });
                lexer.at = lexer.line_end();
            }
        }
        self.record_item(frame, LayoutKind::Skipped, at.start..lexer.at);
        self.report(error);
        self.widen_gap(Gap::Space);
        true
    }
}

/// Whether a marker and the rest of its line can be meant as nothing but a comment.
fn is_only_a_comment(marker: &str, rest: &str, is_in_statement: bool) -> bool {
    let words = rest.trim();
    let may_be_code = match marker {
        // An unclosed `/*` may be meant to cover more than one line.
        "/*" => true,
        // The text may be a macro's name, or a call with a stray space.
        "#" => word_len(rest) > 0 || words[word_len(words)..].starts_with('('),
        // The text may be a path.
        "//" => is_in_statement && word_len(rest) > 0,
        // The dash may be a minus.
        _ => is_in_statement && !marker.is_ascii(),
    };
    // The statement may need the `;` or `&` that ends the line.
    !(may_be_code || (is_in_statement && words.ends_with([';', '&'])))
}
