//! Reports and recovers from text that belongs to no statement.

use gglint_names::is_one_of;

use super::{Frame, Reader};
use crate::lexer::{BLANKS, Kind, Lexeme, Lexer};
use crate::token::{Token, shown};
use crate::{LayoutKind, SyntaxError, SyntaxErrorKind};

/// Whether the line goes on to close a parenthesis that is open now, before any further `;`.
pub(super) fn closes_on_line(lexer: &Lexer) -> bool {
    let line = lexer.clone().take_while(|it| !matches!(it.kind, Kind::Newline | Kind::Semicolon));
    let mut depths = line.scan(0, |depth, next| {
        *depth += i32::from(next.kind == Kind::Open) - i32::from(next.kind == Kind::Close);
        Some(*depth)
    });
    depths.any(|depth| depth < 0)
}

impl Reader<'_> {
    /// Reports a `;` in the middle of a list, and reads on as if it were a comma.
    pub(super) fn semicolon_for_comma(&mut self, semicolon: Token) {
        let message = "this `;` ends the statement inside its parentheses";
        let error = SyntaxError::syntax(semicolon.span, message)
            .help("separate the items of a list with `,`")
            .edit("Replace it with `,`", semicolon.span, ",");
        self.break_statement(error);
        self.push(Token { kind: Kind::Comma, ..semicolon });
    }

    pub(super) fn early_semicolon(&mut self, semicolon: Token, lexer: &Lexer, next: Lexeme) {
        let is_comma = next.kind == Kind::Comma;
        let option =
            if is_comma { "what follows".into() } else { lexer.slice(next).to_uppercase() };
        let name = self.texts.text(&self.pending.tokens[0]).to_uppercase();
        let message = format!("this `;` ends the {name}, so {option} is no part of it");
        let replacement = if is_comma || self.pending.last_is(Kind::Comma) { "" } else { "," };
        if self.pending.has_tags || self.template.branch() != self.pending.branch {
            self.pending.is_broken = true;
        }
        self.break_statement(
            SyntaxError::syntax(semicolon.span, message)
                .help("put the `;` only after the last option")
                .edit("Continue the statement", semicolon.span, replacement),
        );
    }

    pub(super) fn stray_option(&mut self, frame: &Frame, lexer: &Lexer, lexeme: Lexeme) {
        if !self.follows_unknown.get() {
            let option = shown(lexer.slice(lexeme));
            let message = format!("{option} belongs inside a TABLE or MAP statement");
            let error = SyntaxError::syntax(frame.span(lexeme.range()), message);
            self.report(error.help("put it after the table's name and before the `;`"));
        }
    }

    /// Whether the line is one more filter of the DDL parameter above it, which lacks its `&`.
    pub(super) fn continues_ddl(&mut self, lexer: &Lexer, first: Lexeme) -> bool {
        let filters =
            ["ALL", "MAPPED", "UNMAPPED", "OTHER", "OPTYPE", "OBJTYPE", "OBJNAME", "INSTR"];
        let tokens = &self.pending.tokens;
        let (name, last) = (self.texts.raw(&tokens[0]), tokens[tokens.len() - 1]);
        let is_filter = is_one_of(name, &["DDL", "DDLERROR", "DDLSUBST"])
            && is_one_of(lexer.slice(first), &["INCLUDE", "EXCLUDE"])
            && lexer
                .rest()
                .split([' ', '\t', '\r', '\n', ','])
                .find(|word| !word.is_empty())
                .is_some_and(|word| is_one_of(word, &filters));
        if is_filter && last.kind != Kind::Comma && !self.pending.has_tags {
            let message = format!(
                "this line does not end with `&`, so GoldenGate probably takes the {} below it for \
                 a parameter of its own",
                lexer.slice(first).to_uppercase()
            );
            let error = SyntaxError::new(SyntaxErrorKind::MissingContinuation, last.span, message);
            self.break_statement(error.edit("Add the `&`", last.span.at_end(), " &"));
        }
        is_filter
    }

    /// Reports and skips a line, or the rest of one, that cannot be a statement.
    pub(super) fn skip_prose(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        first: Lexeme,
        after_semicolon: bool,
    ) {
        lexer.at = lexer.line_end();
        let line = lexer.text[first.start..lexer.at].trim_end_matches(BLANKS);
        let span = frame.span(first.start..first.start + line.len());
        self.record_item(frame, LayoutKind::Skipped, span.range());
        if after_semicolon
            && self.statements.last().is_some_and(|last| {
                self.parsed.secrets.last().is_some_and(|secret| last.span.contains(*secret))
            })
        {
            self.parsed.secrets.push(span.written());
        }
        if !after_semicolon && self.follows_unknown.get() {
            return;
        }
        let message = match after_semicolon {
            true => "the text after the `;` is not a parameter",
            false => "this line does not start with a parameter",
        };
        self.report(
            SyntaxError::syntax(span, message)
                .help(
                    "start a comment with `--`; to continue a parameter, end the line before with \
                     `&`",
                )
                .edit("Make it a comment", span.at_start(), "-- "),
        );
    }
}
