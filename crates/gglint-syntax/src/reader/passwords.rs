//! Keeps passwords out of the tree, and records where they are written, also when only a macro's
//! expansion shows them.

use std::ops::Range;

use gglint_names::upper;
use rustc_hash::FxHashSet;

use super::pending_statement::Form;
use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::text::word_len;
use crate::token::{Gap, Secrecy, Token};
use crate::{macro_syntax, secrets};

impl Reader<'_> {
    /// Records whether the parameter's last token announces a password.
    pub(super) fn expect_password(&mut self) {
        self.pending.awaits_password = match self.pending.tokens[..] {
            [.., before, last] if before.kind == Kind::Dot && last.gap == Gap::None => false,
            [.., last] if last.kind == Kind::Word && secrets::is_option(self.texts.raw(&last)) => {
                !secrets::is_name(self.keyword_before_last_value(), self.texts.raw(&last))
            }
            _ => self.awaits_secret_value(),
        };
    }

    fn keyword_before_last_value(&self) -> &str {
        // A value has few tokens. The bound keeps a long run of tokens from taking quadratic time.
        let pairs = self.pending.tokens.windows(2).rev().take(32);
        let mut pairs = pairs.take_while(|pair| pair[0].kind != Kind::Comma);
        pairs.find(|pair| pair[1].gap != Gap::None).map_or("", |pair| self.texts.raw(&pair[0]))
    }

    /// Whether SETENV has named a secret variable, and its value is still to come.
    fn awaits_secret_value(&self) -> bool {
        let [first, rest @ ..] = &self.pending.tokens[..] else { return false };
        let is_sign = |token: &&Token| matches!(token.kind, Kind::Open | Kind::Equal);
        let mut words = rest.iter().filter(|token| !is_sign(token));
        rest.len() <= 3
            && secrets::is_setenv(self.texts.raw(first))
            && words.next().is_some_and(|name| secrets::is_secret_variable(self.texts.raw(name)))
            && words.next().is_none()
    }

    /// Takes a password as one token, whatever signs it holds. Returns false if no password starts
    /// here.
    pub(super) fn password(&mut self, frame: &Frame, lexer: &mut Lexer, first: Lexeme) -> bool {
        if self.gap == Gap::None || !self.pending.is_open() {
            return false;
        }
        // The search for `name = value` masks a value after `=`, and keeps the kinds of its tokens.
        if self.pending.last_is(Kind::Equal) && self.gap < Gap::Line {
            return false;
        }
        let text = &lexer.text[first.start..];
        let value = &text[..secrets::value_len(text, self.pending.depth > 0)];
        let is_other = match first.kind {
            Kind::Newline | Kind::Tag | Kind::OddSpace | Kind::Equal => true,
            Kind::Comment => value == "--" || self.gap >= Gap::Line,
            Kind::Macro if macro_syntax::open(&mut lexer.clone()).is_some() => true,
            Kind::Macro | Kind::Word if self.is_macro(frame, lexer, first) => true,
            _ => self.gap == Gap::Line && self.is_parameter(lexer.slice(first)),
        };
        if is_other
            || value.is_empty()
            || secrets::starts_with_cipher(text)
            || secrets::starts_as_prose(text)
        {
            return false;
        }
        // `<pw>` is a placeholder, and `<pw>1` a password.
        let is_placeholder = first.kind == Kind::Placeholder
            && (first.range().len() >= value.len() || value.starts_with(['$', '?']));
        let is_variable = is_placeholder || value.contains("${") || value.contains("{{");
        let kind = if is_variable { Kind::Placeholder } else { Kind::Word };
        lexer.at = first.start + value.len();
        let token = self.token(frame, Lexeme { kind, start: first.start, end: lexer.at });
        self.is_template |= is_variable;
        self.parsed.secrets.push(token.span.written());
        self.pending.awaits_password = false;
        self.push(Token { secrecy: Secrecy::Whole, ..token });
        true
    }

    /// Reads the `--` in `user/pass--word@db` as text, so that the whole value is recognised as a
    /// login.
    pub(super) fn dashes_in_password(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        at: Lexeme,
    ) -> bool {
        let value = lexer.slice(at).split(char::is_whitespace).next().unwrap_or_default();
        let is_text = self.gap == Gap::None
            && self.pending.form == Form::Line
            && self.pending.is_open()
            && value.contains('@');
        if is_text {
            lexer.at = at.start + value.trim_end_matches([',', ';', ')']).len();
            self.accept(frame, lexer, Lexeme { kind: Kind::Other, end: lexer.at, ..at });
        }
        is_text
    }

    /// Masks a macro's body that may be just a password, even if no login calls the macro or a `--`
    /// turns the rest of the password into a comment.
    pub(super) fn hide_bare_body(&mut self, frame: &Frame, name: &str, start: usize) {
        let text = &frame.file.text[start..];
        let value = &text[..secrets::value_len(text, false)];
        if (secrets::is_variable(name) || value.contains("--"))
            && !self.is_parameter(&value[..word_len(value)])
        {
            self.parsed.secrets.push(frame.file.span(start..start + value.len()));
        }
    }

    /// Masks the passwords in the last token, a quoted text or a placeholder that may hold SQL or a
    /// connection string.
    pub(super) fn hide_in_last_token(&mut self) {
        let (before, last) = match &mut self.pending.tokens[..] {
            [before @ .., last] if last.secrecy == Secrecy::Public => (before, last),
            _ => return,
        };
        if let [.., name, equals] = before
            && equals.kind == Kind::Equal
            && last.kind != Kind::Placeholder
            && secrets::is_variable(self.texts.raw(name))
            && !(self.pending.form == Form::Mapping && secrets::is_flag(self.texts.raw(last)))
        {
            last.secrecy = Secrecy::Whole;
            return self.parsed.secrets.push(last.span.written());
        }
        let text = self.texts.raw(last);
        if text.bytes().any(|byte| matches!(byte, b' ' | b'=' | b'/' | b':'))
            && !secrets::find(text).is_empty()
        {
            last.secrecy = Secrecy::Partial;
        }
    }

    /// Masks the passwords in a statement's expanded text. Returns whether it found any.
    pub(super) fn hide_passwords(&mut self, tokens: &mut [Token]) -> bool {
        // SETENV's variable may have a `$`, or be in quotes with or without its value.
        let is_setenv = |token: &Token| secrets::is_setenv(self.texts.raw(token));
        let reads_quoted = tokens.iter().any(is_setenv);
        let piece = |token: &Token| match token.kind {
            // Masked tokens have already been searched, so a neutral text stands in for them.
            _ if token.secrecy != Secrecy::Public => "x",
            Kind::String | Kind::Quoted if reads_quoted => self.texts.raw(token),
            Kind::Placeholder if reads_quoted && self.texts.raw(token).starts_with('$') => {
                self.texts.raw(token)
            }
            Kind::String | Kind::Quoted | Kind::Placeholder => "'x'",
            _ => self.texts.raw(token),
        };
        let mut text = String::with_capacity(128);
        // A line that starts with the name of a secret variable has lost its SETENV.
        let name = tokens.first().map_or("", |first| self.texts.raw(first));
        if (name.contains('_') || secrets::is_variable(name))
            && secrets::is_secret_variable(name)
            && !self.is_parameter(name)
        {
            text.push_str("SETENV ");
        }
        let prefix_len = text.len();
        for token in &*tokens {
            text.push_str(if token.gap == Gap::None { "" } else { " " });
            text.push_str(piece(token));
        }
        let found = secrets::find(&text);
        let (mut ahead, mut end): (&[Range<usize>], usize) = (&found, prefix_len);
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

    /// Masks the arguments of every macro that takes a password or is not defined. This searches
    /// the text, because a call that is faulty or in a comment is never expanded.
    pub(super) fn hide_login_calls(&mut self) {
        let mut logins = FxHashSet::default();
        for definition in self.parsed.macros.iter().filter(|it| !it.parameters.is_empty()) {
            let body = self.parsed.files[definition.body.file].slice(definition.body);
            let takes_password =
                |secret: &Range<usize>| body.as_bytes()[secret.clone()].contains(&self.macro_char);
            let is_login = |name: &str, _| logins.contains(&upper(name));
            if definition.parameters.iter().any(|name| secrets::is_variable(name))
                || secrets::find(body).iter().any(takes_password)
                || (!logins.is_empty()
                    && secrets::calls(body, self.macro_char, is_login).next().is_some())
            {
                logins.insert(upper(&definition.name));
            }
        }
        let is_wanted = |name: &str, is_call: bool| {
            let name = upper(name);
            logins.contains(&name) || (is_call && !self.macros.contains_key(&name))
        };
        for file in &self.texts.0 {
            let calls = secrets::calls(&file.text, self.macro_char, is_wanted);
            self.parsed.secrets.extend(calls.map(|arguments| file.span(arguments)));
        }
    }
}
