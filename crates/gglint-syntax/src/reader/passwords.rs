//! Keeps passwords out of the tree, and notes where those that expansion reveals are written.

use std::ops::Range;

use gglint_names::upper;
use rustc_hash::FxHashSet;

use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer, is_one_of};
use crate::token::{Gap, Secrecy, Token};
use crate::{call, secrets};

impl Reader<'_> {
    /// Notes whether the parameter's last token announces a password.
    pub(super) fn expect_password(&mut self) {
        self.draft.awaits_password = match self.draft.tokens[..] {
            [.., before, last] if before.kind == Kind::Dot && last.gap == Gap::None => false,
            [.., last] => last.kind == Kind::Word && secrets::is_option(self.texts.raw(&last)),
            [] => false,
        };
    }

    /// Takes a password as one token, whatever signs it holds. False if none starts here.
    pub(super) fn password(&mut self, frame: &Frame, lexer: &mut Lexer, first: Lexeme) -> bool {
        let text = &lexer.text[first.start..];
        let len = secrets::value_len(text, self.draft.depth > 0);
        let value = &text[..len];
        let is_other = match first.kind {
            Kind::Newline | Kind::Tag | Kind::OddSpace | Kind::Equal | Kind::Comma => true,
            Kind::Comment => value == "--" || self.gap >= Gap::Line,
            Kind::Ampersand => value == "&",
            Kind::Macro if call::open(&mut lexer.clone()).is_some() => true,
            Kind::Macro | Kind::Word if self.is_macro(frame, lexer, first) => true,
            _ => self.gap == Gap::Line && self.is_parameter(lexer.slice(first)),
        };
        if is_other || len == 0 || self.gap == Gap::None || !self.draft.is_open() {
            return false;
        }
        if is_one_of(value, secrets::LOGIN_OPTIONS) {
            return false;
        }
        let is_variable =
            first.kind == Kind::Placeholder || value.contains("${") || value.contains("{{");
        let kind = if is_variable { Kind::Placeholder } else { Kind::Word };
        lexer.at = first.start + len;
        let token = self.token(frame, Lexeme { kind, start: first.start, end: lexer.at });
        self.parsed.is_template |= is_variable;
        self.parsed.secrets.push(token.span.written());
        self.draft.awaits_password = false;
        self.push(Token { secrecy: Secrecy::Whole, ..token });
        true
    }

    /// Checks a quoted text or a placeholder, which may hold SQL or a connection string.
    pub(super) fn hide_in_last_token(&mut self) {
        let (before, last) = match &mut self.draft.tokens[..] {
            [before @ .., last] if last.secrecy == Secrecy::Public => (before, last),
            _ => return,
        };
        if let [.., name, equals] = before
            && equals.kind == Kind::Equal
            && last.kind == Kind::String
            && secrets::is_variable(self.texts.raw(name))
        {
            last.secrecy = Secrecy::Whole;
            return self.parsed.secrets.push(last.span.written());
        }
        let text = self.texts.raw(last);
        if text.bytes().any(|byte| b" =/:".contains(&byte)) && !secrets::find(text).is_empty() {
            last.secrecy = Secrecy::Partial;
        }
    }

    /// Masks the passwords in a statement's expanded text. False if it has none.
    pub(super) fn hide_passwords(&mut self, tokens: &mut [Token]) -> bool {
        let piece = |token: &Token| match token.kind {
            // These were searched on their own.
            _ if token.secrecy != Secrecy::Public => "x",
            Kind::String | Kind::Quoted | Kind::Placeholder => "'x'",
            _ => self.texts.raw(token),
        };
        let mut text = String::with_capacity(128);
        for token in &*tokens {
            text.push_str(if token.gap == Gap::None { "" } else { " " });
            text.push_str(piece(token));
        }
        let found = secrets::find(&text);
        let (mut ahead, mut end): (&[Range<usize>], usize) = (&found, 0);
        for token in tokens.iter_mut().take(if found.is_empty() { 0 } else { usize::MAX }) {
            let start = end + usize::from(token.gap != Gap::None);
            end = start + piece(token).len();
            ahead = &ahead[ahead.iter().take_while(|secret| secret.end <= start).count()..];
            if ahead.first().is_some_and(|secret| secret.start < end) {
                token.secrecy = Secrecy::Whole;
                if token.kind != Kind::Placeholder {
                    token.kind = Kind::Word;
                }
                self.parsed.secrets.push(token.span.written());
            }
        }
        !found.is_empty()
    }

    /// Masks the arguments wherever a macro that takes a password is named, since a call in a
    /// comment or a faulty one is never expanded.
    pub(super) fn hide_login_calls(&mut self) {
        let mut logins = FxHashSet::default();
        for definition in self.parsed.macros.iter().filter(|it| !it.parameters.is_empty()) {
            let body = self.parsed.files[definition.body.file].slice(definition.body);
            let takes_password =
                |secret: &Range<usize>| body.as_bytes()[secret.clone()].contains(&self.macro_char);
            let is_login = |name: &str| logins.contains(&upper(name));
            if definition.parameters.iter().any(|name| secrets::is_variable(name))
                || secrets::find(body).iter().any(takes_password)
                || (!logins.is_empty()
                    && secrets::calls(body, self.macro_char, is_login).next().is_some())
            {
                logins.insert(upper(&definition.name));
            }
        }
        for file in self.texts.0.iter().filter(|_| !logins.is_empty()) {
            let calls =
                secrets::calls(&file.text, self.macro_char, |name| logins.contains(&upper(name)));
            self.parsed.secrets.extend(calls.map(|arguments| file.span(arguments)));
        }
    }
}
