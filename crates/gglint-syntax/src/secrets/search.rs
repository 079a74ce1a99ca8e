//! One pass over text that finds each word that announces a password, and records the value after
//! it.

use std::ops::Range;

use gglint_names::is_one_of;

use super::environment::{is_secret_variable, is_setenv};
use super::words::{self, is_option, is_variable};
use crate::lexer::{BLANKS, Lexer, tag_len};
use crate::text::{ends_with_caseless, is_word_byte, line_len, word_len};

pub(super) const QUOTES: [char; 6] = ['"', '\'', '‘', '’', '“', '”'];

/// Where the passwords are, in order.
pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    find_sparing(text, |_| false)
}

/// Like [`find`], but a parameter that starts a line is not taken for the password that the line
/// above lacks.
pub(super) fn find_sparing(text: &str, is_parameter: fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut search = Search { text, is_parameter, at: 0, found: Vec::new(), line: Line::default() };
    while let Some(&byte) = text.as_bytes().get(search.at) {
        if search.line.is_comment
            && let Some(len) = words::translation_len(search.rest())
        {
            search.at += len;
            search.hide_line();
        } else if is_word_byte(byte) {
            search.word();
        } else {
            search.sign();
        }
    }
    search.found
}

/// The length of the value that `text` starts with: up to a blank outside quotes and placeholders,
/// less the punctuation that follows a value.
pub(crate) fn value_len(text: &str, in_parentheses: bool) -> usize {
    let bytes = text.as_bytes();
    let is_enclosed = text.starts_with(QUOTES) || text.starts_with('<');
    let quoted = is_enclosed.then(|| Lexer::whole(text).next()).flatten();
    let quoted_len = quoted.map_or(0, |quoted| quoted.end);
    let mut len = quoted_len;
    while len < bytes.len() && !bytes[len].is_ascii_whitespace() {
        let word_ahead = || &text[len + 1..len + 1 + word_len(&text[len + 1..])];
        len += match bytes[len] {
            b',' if len == quoted_len || words::may_follow_password(word_ahead()) => break,
            b'{' => match tag_len(&text[len..]) {
                Some(_) if bytes[len + 1] != b'{' && len > 0 => break,
                tag => tag.unwrap_or(1),
            },
            _ => 1,
        };
    }
    let value = &text[..len];
    let value = value.strip_suffix('&').unwrap_or(value);
    let value = value.strip_suffix([',', ';']).unwrap_or(value);
    value.strip_suffix(')').filter(|_| in_parentheses).unwrap_or(value).len()
}

pub(super) struct Search<'a> {
    text: &'a str,
    is_parameter: fn(&str) -> bool,
    pub at: usize,
    found: Vec<Range<usize>>,
    pub line: Line,
}

/// What has been seen on the current line.
#[derive(Default)]
pub(super) struct Line {
    pub is_comment: bool,
    has_secret: bool,
    /// The line has a word such as `expdp`, so `user/password` may come later on the line.
    pub has_client: bool,
    /// The line has SETENV or the like, after which more names count as names of secrets.
    pub sets_variables: bool,
    pub depth: usize,
}

impl<'a> Search<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn skip(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }

    pub(super) fn hide(&mut self, len: usize) {
        if len > 0 {
            self.found.push(self.at..self.at + len);
            self.at += len;
            self.line.has_secret = true;
        }
    }

    /// Masks the rest of the line, because prose may put the password anywhere after its name.
    fn hide_line(&mut self) {
        self.skip(|next| " \t:=：".contains(next));
        self.hide(self.rest()[..line_len(self.rest())].trim_end().len());
    }

    /// Masks the next value, which may be on a later line or in the arms of a template's `if`.
    pub(super) fn hide_value(&mut self) {
        loop {
            let start = self.at;
            self.skip(|next| next.is_whitespace() || next == ',');
            match self.rest().as_bytes() {
                // A quote here ends one piece of SQL, and the next holds the value.
                [b'&' | b'\'' | b'"', b' ' | b'\t' | b'\r' | b'\n', ..] => self.at += 1,
                [b'-', b'-', b' ', ..] => self.hide_comment(),
                [b'{', b'%' | b'#', ..] => self.hide_line(),
                _ => {
                    let len = value_len(self.rest(), self.line.depth > 0);
                    let starts_line = self.text[start..self.at].contains(['\r', '\n']);
                    if starts_line && (self.is_parameter)(&self.rest()[..len]) {
                        self.at = start;
                        return;
                    }
                    return self.hide(len);
                }
            }
        }
    }

    /// Masks a comment beside a password, because such a comment often holds the old password.
    fn hide_comment(&mut self) {
        self.at += 2;
        if !self.rest().trim_start_matches(BLANKS).starts_with("gglint:") {
            self.hide_line();
        }
    }

    fn sign(&mut self) {
        let rest = self.rest();
        match rest.as_bytes() {
            [b'\n' | b'\r', ..] => self.line = Line::default(),
            [b'(', ..] => self.line.depth += 1,
            [b')', ..] => self.line.depth = self.line.depth.saturating_sub(1),
            [b'-', b'-', ..] | [b'#', b' ' | b'#', ..] | [b'/', b'*' | b'/', b' ', ..] => {
                // `c##user` is a name.
                if rest.starts_with('-') || !self.follows_word() {
                    self.line.is_comment = true;
                    if self.line.has_secret {
                        return self.hide_comment();
                    }
                }
                self.at += 1;
            }
            [b'#' | b'*', ..] if self.starts_line() => self.line.is_comment = true,
            _ => {}
        }
        self.at += rest.ceil_char_boundary(1);
    }

    fn starts_line(&self) -> bool {
        let before = self.text[..self.at].trim_end_matches(BLANKS);
        before.is_empty() || before.ends_with(['\r', '\n'])
    }

    fn follows_word(&self) -> bool {
        self.text.as_bytes()[..self.at].last().is_some_and(|&last| is_word_byte(last))
    }

    fn word(&mut self) {
        let before = &self.text[..self.at];
        let (word, after) = self.rest().split_at(word_len(self.rest()));
        self.at += word.len();
        let next = after.trim_start_matches([' ', '\t', '"', '\'']);
        let sets_variables = self.line.sets_variables;
        let is_secret = || {
            is_variable(word) || is_option(word) || (sets_variables && is_secret_variable(word))
            // A property can hold a secret too, as in `-Dapi.token=…`.
            || (before.ends_with('.') && after.starts_with('=') && ends_with_caseless(word, "TOKEN"))
        };
        if is_setenv(word) || (is_one_of(word, &["ENV"]) && ends_with_caseless(before, "SET ")) {
            self.line.sets_variables = true;
            self.environment_variable(false);
        } else if is_one_of(word, &["EXPORT"]) && after.starts_with(' ') {
            self.environment_variable(true);
        } else if next.starts_with(['=', ':', '：']) && is_secret() {
            self.at = self.text.len() - next.len();
            self.skip(|next| " \t:=>：".contains(next));
            if !self.is_at_flag() {
                self.password();
            }
        } else if next.starts_with(['=', ':']) && is_one_of(word, &["USERID"]) {
            // USERID may be a column here, so only a `/` shows a password.
            self.at = self.text.len() - next.len() + 1;
            let near = &self.rest()[..self.rest().floor_char_boundary(200)];
            if near.split_whitespace().next().is_some_and(|user| user.contains('/')) {
                self.user();
            }
        } else if self.line.has_client && before.ends_with(" -") && word.starts_with('p') {
            // MySQL takes its password as `-psecret`.
            self.at -= word.len() - 1;
            self.hide(value_len(self.rest(), false));
        } else if after.starts_with(['/', ':']) {
            self.connect_string(before);
        } else if !before.ends_with('.') && self.is_keyword(before, after) {
            self.keyword(before, word);
        }
    }

    /// Whether a condition or a column map goes on with a flag. On a later line of a condition, only
    /// the quotes tell the flag from a setting's value.
    fn is_at_flag(&self) -> bool {
        let value = self.rest()[..value_len(self.rest(), true)].trim_end_matches(')');
        !self.line.sets_variables
            && !self.line.is_comment
            && (self.line.depth > 0 || value.starts_with('\''))
            // A value that is missing here may follow on the next line.
            && !value.is_empty()
            && words::is_flag(value)
    }

    /// Whether a word can be a keyword here. A column in a list cannot, nor can a word that ends a
    /// quoted text.
    fn is_keyword(&self, before: &str, after: &str) -> bool {
        let is_in_list = self.line.depth > 0 || before.trim_end_matches(BLANKS).ends_with('=');
        let mut next = after.chars();
        match next.next() {
            Some(',') => !is_in_list,
            Some(quote) if QUOTES.contains(&quote) => {
                next.next().is_some_and(char::is_alphanumeric)
            }
            Some(first) if first.is_whitespace() => {
                !after.trim_start_matches(BLANKS).starts_with(['=', ')'])
            }
            Some(first) => first == '&' || (self.line.is_comment && !first.is_ascii()),
            None => false,
        }
    }

    fn keyword(&mut self, before: &str, word: &str) {
        // PASS is an everyday word in a comment, and may name a column, a group, a host or a file.
        let is_loose = match self.line.is_comment {
            true => word.len() > 4 && is_variable(word),
            false => {
                let is_setting =
                    || self.line.sets_variables || ends_with_caseless(before, "OPTIONS ");
                self.line.depth == 0
                    && ((word.eq_ignore_ascii_case("PASS") && words::option_may_follow(before))
                        || (is_setting() && word.contains('_') && is_variable(word)))
            }
        };
        if is_option(word) || is_loose {
            if self.line.is_comment || !words::is_name(words::keyword_before(before), word) {
                self.password();
            }
        } else if is_one_of(word, &["USERID", "FETCHUSERID"]) {
            self.user();
            self.login_options();
        } else if is_one_of(word, &["ASMUSER", "MININGUSER"]) {
            // Other options may follow the password, but nothing else may come before it.
            let is_whole = self.user().contains('/');
            let next =
                self.rest().trim_start_matches(|c: char| c.is_whitespace() || ",&".contains(c));
            if !is_whole && !is_option(&next[..word_len(next)]) {
                self.login_options();
            }
        } else if is_one_of(word, words::CLIENTS) {
            self.line.has_client = true;
        } else if word.eq_ignore_ascii_case("IDENTIFIED") && self.eat("BY") {
            self.eat("VALUES");
            self.sql_password();
        } else if is_one_of(word, &["COMMENT", "REM"]) {
            self.line.is_comment = true;
        }
    }

    pub(super) fn password(&mut self) {
        self.skip(|next| BLANKS.contains(&next));
        if self.line.is_comment || words::starts_as_prose(self.rest()) {
            if self.rest().starts_with('&') {
                self.skip(|next| next.is_whitespace() || "&-".contains(next));
            }
            self.hide_line();
        } else if !words::starts_with_cipher(self.rest()) {
            self.hide_value();
        }
    }

    /// Masks what follows SQL's IDENTIFIED BY: `password [REPLACE old]`.
    fn sql_password(&mut self) {
        while self.rest().starts_with(|next: char| next.is_whitespace() || next == '"') {
            self.hide_value();
            if !self.eat("REPLACE") {
                break;
            }
        }
    }

    fn eat(&mut self, keyword: &str) -> bool {
        let next = self.rest().trim_start();
        let is_next = next[..word_len(next)].eq_ignore_ascii_case(keyword);
        if is_next {
            self.at = self.text.len() - next.len() + keyword.len();
        }
        is_next
    }
}
