//! Characters that an editor or a paste left behind: curly and open quotes, odd spaces, and bytes
//! that are not text.

use gglint_names::is_one_of;

use super::pending_statement::Form;
use super::reuse::LookAhead;
use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::text::word_len;
use crate::token::{Gap, Token};
use crate::{LayoutKind, SyntaxError, SyntaxErrorKind};

impl Reader<'_> {
    pub(super) fn curly_quotes(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        let text = lexer.slice(lexeme);
        let is_single = text.starts_with(['\'', '‘', '’']);
        let (kind, straight) = if is_single { (Kind::String, "'") } else { (Kind::Quoted, "\"") };
        self.accept(frame, lexer, Lexeme { kind, ..lexeme });
        if lexer.at != lexeme.end || !self.pending.is_open() {
            return;
        }
        self.hide_in_last_token();
        let span = frame.span(lexeme.range());
        let ends =
            [0..text.ceil_char_boundary(1), text.floor_char_boundary(text.len() - 1)..text.len()];
        let edits = ends.into_iter().filter(|end| end.len() > 1).map(|end| {
            (frame.span(lexeme.start + end.start..lexeme.start + end.end), straight.to_owned())
        });
        let is_plain = is_plainly_quoted(lexer, lexeme);
        let is_first = !self.pending.is_broken && !self.pending.has_curly_quotes;
        self.pending.has_curly_quotes = true;
        // Quotes that plainly pair up leave the rest of the statement readable.
        self.pending.is_broken |= !is_plain;
        if is_first {
            let message = "GoldenGate does not read curly quotes as quotes";
            let error = SyntaxError::new(SyntaxErrorKind::CurlyQuotes, span, message)
                .help("they come from a word processor or a web page; retype them as ' or \"");
            let title = "Straighten the quotes";
            self.report(
                edits
                    .fold(error, |error, (span, text)| error.edit(title, span, text))
                    .safe(is_plain),
            );
        } else if let Some(error) = self.parsed.errors.last_mut()
            && error.kind == SyntaxErrorKind::CurlyQuotes
            && (error.span.origin, error.span.file) == (span.origin, span.file)
            && let Some(repair) = &mut error.repair
            && repair.edits.last().is_some_and(|(last, _)| last.end <= span.start)
        {
            repair.edits.extend(edits);
            repair.may_be_safe &= is_plain;
        }
    }

    pub(super) fn unclosed_quote(&mut self, frame: &Frame, lexer: &mut Lexer, quote: Lexeme) {
        let text = lexer.slice(quote);
        if self.gap == Gap::None
            && self.pending.form == Form::Line
            && self.pending.last_is(Kind::Word)
            && !lexer.rest().starts_with(')')
        {
            // This quote is an apostrophe in a path or a name.
            return self.accept(frame, lexer, Lexeme { kind: Kind::Other, ..quote });
        }
        let ahead = self.look_ahead(lexer);
        if let Some(end) = self.end_of_sql(&ahead, text) {
            let kind = if text == "'" { Kind::String } else { Kind::Quoted };
            lexer.at = end;
            self.accept(frame, lexer, Lexeme { kind, end, ..quote });
            return self.hide_in_last_token();
        }
        self.accept(frame, lexer, Lexeme { kind: Kind::Other, ..quote });
        if lexer.at == quote.end && self.pending.is_open() {
            let error = SyntaxError::syntax(
                frame.span(quote.range()),
                "this quote is not closed on its line",
            );
            self.break_statement(error.help("add the closing quote"));
            lexer.skip_line();
            self.record_item(frame, LayoutKind::Skipped, quote.end..lexer.at);
        }
    }

    /// The end of quoted SQL that goes on over several lines.
    fn end_of_sql(&self, lexer: &LookAhead, quote: &str) -> Option<usize> {
        let option = self.texts.raw(self.pending.tokens.last()?);
        if !quote.is_ascii() || !is_one_of(option, &["QUERY", "SQLEXEC", "SQLPREDICATE"]) {
            return None;
        }
        let rest = lexer.rest();
        let mut len = rest.find(quote)? + 1;
        while rest[len..].starts_with(quote) {
            len += 1 + rest[len + 1..].find(quote)? + 1;
        }
        let starts_statement = rest[..len]
            .lines()
            .skip(1)
            .map(str::trim_start)
            .any(|line| is_one_of(&line[..word_len(line)], &["MAP", "TABLE", "SQLEXEC"]));
        let ends_value = !rest[len..].starts_with(char::is_alphanumeric);
        (ends_value && !starts_statement).then_some(lexer.at + len)
    }

    /// Reads a pasted space or sign as its ASCII equivalent. One error covers all such characters
    /// in a file.
    pub(super) fn stray_character(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        let (kind, plain) = match lexer.slice(lexeme) {
            "，" => (Kind::Comma, ","),
            "；" => (Kind::Semicolon, ";"),
            "（" => (Kind::Open, "("),
            "）" => (Kind::Close, ")"),
            "＝" => (Kind::Equal, "="),
            "\u{200B}" | "\u{200C}" | "\u{200D}" | "\u{2060}" | "\u{FEFF}" => (Kind::OddSpace, ""),
            _ => (Kind::OddSpace, " "),
        };
        match kind {
            Kind::OddSpace if plain.is_empty() => {}
            Kind::OddSpace => self.widen_gap(Gap::Space),
            Kind::Semicolon => self.semicolon(frame, lexer, Lexeme { kind, ..lexeme }),
            _ => self.accept(frame, lexer, Lexeme { kind, ..lexeme }),
        }
        let (span, key) = (frame.span(lexeme.range()), (frame.index, lexeme.kind as u8));
        let is_blank_line = self.gap >= Gap::Line && lexer.is_at_line_end();
        if lexer.at != lexeme.end || is_blank_line {
            return;
        }
        if let Some(&index) = self.pasted.get(&key) {
            if let Some(repair) = self.parsed.errors.get_mut(index).and_then(|e| e.repair.as_mut())
                && self.reported.insert(span.written())
            {
                repair.edits.push((span, plain.into()));
            }
            return;
        }
        let code = lexer.slice(lexeme).chars().next().map_or(0, u32::from);
        let what = match kind {
            Kind::OddSpace => {
                format!("a no-break or invisible space (U+{code:04X}), not a plain one")
            }
            _ => format!("a full-width `{}`, not a plain `{plain}`", lexer.slice(lexeme)),
        };
        let error =
            SyntaxError::new(SyntaxErrorKind::PastedCharacter, span, format!("this is {what}"))
                .help("it usually comes with text pasted from a web page or a document; retype it")
                .edit("Replace all such characters", span, plain);
        let index = self.parsed.errors.len();
        self.report(error.safe(true));
        if self.parsed.errors.len() > index {
            self.pasted.insert(key, index);
        }
    }

    /// Whether the tokens hold bytes that could not be decoded. One error covers all such bytes in
    /// a file.
    pub(super) fn has_undecodable(&mut self, tokens: &[Token]) -> bool {
        let is_damaged = |token: &&Token| self.texts.raw(token).contains('\u{FFFD}');
        let Some(token) =
            self.includes.has_undecodable.then(|| tokens.iter().find(is_damaged)).flatten()
        else {
            return false;
        };
        if self.pasted.insert((token.file, Kind::Word as u8), usize::MAX).is_none() {
            let encoding = self.texts.0[token.file as usize].encoding.name();
            let message = format!(
                "this text is not valid {encoding}: the file was saved in another character set"
            );
            let error = SyntaxError::new(SyntaxErrorKind::UndecodableText, token.span, message);
            self.report(error.help(
                "save the file as UTF-8, or name its character set on the first line, as in \
                 CHARSET windows-1252",
            ));
        }
        true
    }

    pub(super) fn binary_file(&mut self, frame: &Frame) {
        let span = frame.span(0..0);
        let message =
            "this file holds NUL bytes: it is not text, or is UTF-16 with no byte order mark";
        let error = SyntaxError::new(SyntaxErrorKind::UndecodableText, span, message);
        self.report(error.help("save it as UTF-8"));
        // Passwords cannot be found in such a file, so the whole file is masked.
        self.parsed.secrets.push(frame.file.span(0..frame.file.text.len()));
        self.record_item(frame, LayoutKind::Skipped, 0..frame.file.text.len());
        self.has_unseen_macros = true;
        self.unknown_statement(span);
    }
}

/// Whether a pair of quotes can only be the ends of one text. Beside a letter or another quote, as
/// in `‘O’Brien’`, either may be an apostrophe or a part of the text.
fn is_plainly_quoted(lexer: &Lexer, quoted: Lexeme) -> bool {
    let is_text = |it: char| it.is_alphanumeric() || "'\"‘’“”".contains(it);
    !lexer.text[..quoted.start].ends_with(is_text) && !lexer.text[quoted.end..].starts_with(is_text)
}
