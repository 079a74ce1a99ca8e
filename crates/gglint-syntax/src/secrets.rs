//! Finds passwords in plain text. It needs no valid syntax, and when in doubt it masks.

use std::ops::Range;

use gglint_source::{SourceFile, Span};

use crate::call;
use crate::lexer::{
    BLANKS, DEFAULT_MACRO_CHAR, Lexer, ends_with_caseless, is_one_of, is_word_byte, line_len,
    tag_len, word_len,
};

/// What the tree and all messages hold in place of a password.
pub const MASK: &str = "********";

/// The words that may follow a login's user name and are no secret.
pub(crate) const LOGIN_OPTIONS: &[&str] = &[
    "AES128",
    "AES192",
    "AES256",
    "BLOWFISH",
    "SYSDBA",
    "SYSASM",
    "ENCRYPTKEY",
    "DOMAIN",
    "SESSIONCHARSET",
    "SQLID",
    "THREADS",
    "USERIDALIAS",
    "SOURCEDB",
    "TARGETDB",
];
/// How many of those stand alone. The others take a value.
const LOGIN_FLAGS: usize = 6;

const VARIABLE_ENDINGS: &[&str] = &[
    "PASSWORD",
    "PASSWD",
    "PWD",
    "PASSPHRASE",
    "SECRET",
    "SECRET_KEY",
    "ACCESS_KEY",
    "_PASS",
    "_PW",
];
const LOGIN_MACROS: &[&str] = &["login", "logon", "conn", "cred", "auth", "passw", "pwd", "userid"];
/// "Password" in the languages that comments are most often written in.
const TRANSLATIONS: &[&str] = &[
    "密码",
    "密碼",
    "口令",
    "パスワード",
    "비밀번호",
    "пароль",
    "contraseña",
    "senha",
    "kennwort",
    "mot de passe",
];

/// The file's text with each byte of every password replaced by `*`, so that offsets stay valid.
/// `secrets` adds those that only expansion shows: pass [`crate::Parsed::secrets`].
pub fn masked(file: &SourceFile, secrets: &[Span]) -> String {
    let text = &file.text;
    let looks_like_login = |name: &str| {
        let name = name.to_ascii_lowercase();
        LOGIN_MACROS.iter().any(|part| name.contains(part))
    };
    let given = secrets.iter().filter(|span| span.file == file.id).map(|span| span.range());
    let calls = calls(text, DEFAULT_MACRO_CHAR, looks_like_login);
    let mut bytes = text.clone().into_bytes();
    for range in find(text).into_iter().chain(given).chain(calls) {
        let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        let secret = bytes.get_mut(range).unwrap_or_default().iter_mut();
        secret.filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b'*');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// The text with [`MASK`] in place of each password.
pub(crate) fn redacted(text: &str) -> String {
    let (mut result, mut end) = (String::new(), 0);
    for secret in find(text) {
        result.extend([&text[end..secret.start], MASK]);
        end = secret.end;
    }
    result + &text[end..]
}

/// Whether a password follows this word: PASSWORD, ASMPASSWORD and the like, even misspelt.
pub(crate) fn is_option(word: &str) -> bool {
    let is_near = || {
        let tail = word.as_bytes()[word.len().saturating_sub(10)..].to_ascii_lowercase();
        let tail = String::from_utf8_lossy(&tail);
        let is_short = word.len() <= 10;
        ["passw", "pasw", "sword", "passord"].iter().any(|part| tail.contains(part))
            || (is_short && strsim::osa_distance(&tail, "password") <= 2 && tail != "passport")
    };
    let letters = word.bytes().rev().take(10).filter(|byte| b"pasword".contains(&(byte | 0x20)));
    match word.len() {
        ..6 => is_one_of(word, &["PWD", "PASSW", "PSWD"]),
        _ => {
            letters.count() >= 6
                && !ends_with_caseless(word, "REPLICATEPASSWORD")
                && !ends_with_caseless(word, "ALIAS")
                && is_near()
        }
    }
}

/// Whether a variable, a property or a column of this name holds a password.
pub(crate) fn is_variable(name: &str) -> bool {
    let name = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '"');
    VARIABLE_ENDINGS.iter().any(|ending| ends_with_caseless(name, ending))
        || is_one_of(name.trim_start_matches(['#', '$']), &["PASS", "PW"])
}

/// The length of the value that `text` starts with: up to a blank outside quotes and tags, less
/// the punctuation that follows a value.
pub(crate) fn value_len(text: &str, in_parentheses: bool) -> usize {
    let bytes = text.as_bytes();
    let is_quoted = text.starts_with(['"', '\'', '‘', '’', '“', '”']);
    let quoted =
        Lexer::whole(text).take(usize::from(is_quoted)).next().map_or(0, |first| first.end);
    let mut len = quoted;
    while len < bytes.len() && !bytes[len].is_ascii_whitespace() {
        let word_ahead = || &text[len + 1..len + 1 + word_len(&text[len + 1..])];
        match bytes[len] {
            b',' if len > 0 && (len == quoted || is_one_of(word_ahead(), LOGIN_OPTIONS)) => break,
            b'{' => match tag_len(&text[len..]) {
                Some(_) if bytes[len + 1] != b'{' && len > 0 => break,
                tag => len += tag.unwrap_or(1),
            },
            _ => len += 1,
        }
    }
    let value = &text[..len];
    let value = value.strip_suffix('&').filter(|rest| !rest.is_empty()).unwrap_or(value);
    let value = value.strip_suffix([',', ';']).unwrap_or(value);
    value.strip_suffix(')').filter(|_| in_parentheses).unwrap_or(value).len()
}

/// The arguments of each call of a wanted macro, in comments too.
pub(crate) fn calls(
    text: &str,
    macro_char: u8,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    memchr::memchr_iter(macro_char, text.as_bytes()).filter_map(move |start| {
        if start < done {
            return None;
        }
        let name = Lexer::new(text, start..text.len(), macro_char).next()?;
        done = name.end;
        let is_definition = ends_with_caseless(text[..start].trim_end_matches(BLANKS), "MACRO");
        if is_definition || !is_wanted(&text[name.range()]) {
            return None;
        }
        // A password may hold any sign, so whole lines are taken until one closes the call.
        let is_open = text[done..].trim_start_matches(BLANKS).starts_with('(');
        for line in text[name.end..].split_inclusive(['\n', '\r']).take(20) {
            done += line.len();
            if !is_open || line.contains(')') {
                break;
            }
        }
        Some(call::inside(text, name.end..done))
    })
}

/// Where the passwords are, in order.
pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    let mut search = Search { text, at: 0, found: Vec::new(), line: Line::default() };
    while let Some(&byte) = text.as_bytes().get(search.at) {
        if is_word_byte(byte) {
            search.word();
        } else {
            search.sign(byte);
        }
    }
    search.found
}

struct Search<'a> {
    text: &'a str,
    at: usize,
    found: Vec<Range<usize>>,
    line: Line,
}

/// What has been seen on the current line.
#[derive(Default)]
struct Line {
    is_comment: bool,
    has_secret: bool,
    depth: usize,
}

impl<'a> Search<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn hide(&mut self, len: usize) {
        if len > 0 {
            self.found.push(self.at..self.at + len);
            self.at += len;
            self.line.has_secret = true;
        }
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }

    /// Prose may put the password anywhere after its name.
    fn hide_line(&mut self) {
        self.skip(|next| " \t:=：".contains(next));
        self.hide(self.rest()[..line_len(self.rest())].trim_end().len());
    }

    fn hide_value(&mut self) {
        self.hide(value_len(self.rest(), self.line.depth > 0));
    }

    /// Skips to the next value, which may be on a later line.
    fn skip_separators(&mut self) {
        loop {
            self.skip(|next| next.is_whitespace() || next == ',');
            match self.rest().as_bytes() {
                [b'&', next, ..] if next.is_ascii_whitespace() => self.at += 1,
                [b'-', b'-', b' ', ..] => self.hide(line_len(self.rest())),
                [b'{', b'%' | b'#', ..] if tag_len(self.rest()).is_some() => {
                    self.hide(line_len(self.rest()))
                }
                _ => return,
            }
        }
    }

    fn sign(&mut self, byte: u8) {
        let rest = self.rest();
        match rest.as_bytes() {
            [b'\n' | b'\r', ..] => self.line = Line::default(),
            [b'(', ..] => self.line.depth += 1,
            [b')', ..] => self.line.depth = self.line.depth.saturating_sub(1),
            [b'-', b'-', ..] | [b'#', b' ' | b'#', ..] | [b'/', b'*' | b'/', b' ', ..] => {
                self.line.is_comment = true;
                // A note beside a password is often the old one.
                if self.line.has_secret
                    && !rest[2..].trim_start_matches(BLANKS).starts_with("gglint:")
                {
                    self.at += 2;
                    return self.hide_line();
                }
            }
            _ if !byte.is_ascii() && self.translation() => return,
            _ => {}
        }
        self.at += rest.ceil_char_boundary(1);
    }

    fn translation(&mut self) -> bool {
        let rest = self.rest().as_bytes();
        let begins = |word: &&&str| {
            rest.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word.as_bytes()))
        };
        let word = TRANSLATIONS.iter().find(begins).filter(|_| {
            self.line.is_comment
                || self.line.depth == 0
                    && !rest[0].is_ascii()
                    && !self.text[..self.at].ends_with(['.', '"'])
        });
        word.inspect(|word| {
            self.at += word.len();
            self.hide_line();
        })
        .is_some()
    }

    fn word(&mut self) {
        if self.line.is_comment && self.translation() {
            return;
        }
        let before = self.text.as_bytes()[..self.at].last().copied().unwrap_or(b' ');
        let (word, after) = self.rest().split_at(word_len(self.rest()));
        self.at += word.len();
        let next = after.trim_start_matches([' ', '\t', '"', '\'']);
        let is_apart = after.starts_with(char::is_whitespace) && !next.starts_with(['=', ')']);
        if next.starts_with(['=', ':', '：']) && (is_variable(word) || is_option(word)) {
            self.at = self.text.len() - next.len();
            if self.line.is_comment {
                return self.hide_line();
            }
            self.skip(|next| " \t:=>：".contains(next));
            self.hide_value();
        } else if before == b'.' {
        } else if after.starts_with(['/', ':']) {
            self.connect_string(before);
        } else if (is_apart || after.starts_with([',', '"', '\'', '&'])) && is_option(word) {
            self.after_option(is_apart);
        } else if !is_apart {
        } else if is_one_of(word, &["USERID", "FETCHUSERID"]) {
            self.login();
        } else if is_one_of(word, &["ASMUSER", "MININGUSER", "CONNECT", "CONN", "SQLPLUS"]) {
            self.user();
        } else if word.eq_ignore_ascii_case("IDENTIFIED") {
            self.identified_by();
        } else if is_one_of(word, &["COMMENT", "REM"]) {
            self.line.is_comment = true;
        }
    }

    fn after_option(&mut self, is_apart: bool) {
        if self.line.is_comment {
            let is_continued = self.rest().trim_start_matches(BLANKS).starts_with('&');
            if is_continued {
                self.skip(|next| next.is_whitespace() || "&-".contains(next));
            }
            return self.hide_line();
        }
        // A column in a list, or the end of a quoted text.
        let is_name = self.line.depth > 0
            || self.rest()[1..].starts_with(|next: char| next.is_whitespace() || next == ',')
                && !self.rest().starts_with([',', '&']);
        if is_apart || !is_name {
            self.skip_separators();
            if !is_one_of(&self.rest()[..word_len(self.rest())], LOGIN_OPTIONS) {
                self.hide_value();
            }
        }
    }

    /// `user/password@service`, or `//user:password@host` in a URL.
    fn connect_string(&mut self, before: u8) {
        let rest = self.rest();
        let is_url = self.text[..self.at]
            .trim_end_matches(|last: char| last.is_ascii_alphanumeric() || last == '_')
            .ends_with("//");
        let is_user = if rest.starts_with(':') { is_url } else { !b"/\\@-".contains(&before) };
        let near = &rest.as_bytes()[..rest.len().min(200)];
        if is_user && memchr::memchr(b'@', near).is_some() {
            let value = near.split(u8::is_ascii_whitespace).next().unwrap_or_default();
            if let Some(at) = memchr::memrchr(b'@', value) {
                self.at += 1;
                self.hide(at - 1);
            }
        }
    }

    /// A user name, perhaps with `/password` after it.
    fn user(&mut self) {
        self.skip(|next| BLANKS.contains(&next));
        let len = value_len(self.rest(), false);
        let value = &self.rest()[..len];
        let (end, name_len) = (self.at + len, value.find(['/', '@', ',']).unwrap_or(len));
        if value[name_len..].starts_with('/') && name_len > 0 {
            self.at += name_len + 1;
            let password = &value[name_len + 1..];
            self.hide(password.rfind('@').unwrap_or(password.len()));
            self.at = end;
        } else {
            self.at += value.find(',').unwrap_or(len);
        }
    }

    /// After a login's user name, whatever is not a known option may be a password.
    fn login(&mut self) {
        self.user();
        loop {
            self.skip(|next| " \t,".contains(next));
            let rest = self.rest();
            let word = &rest[..word_len(rest)];
            let option = LOGIN_OPTIONS.iter().position(|option| word.eq_ignore_ascii_case(option));
            let is_end = rest.starts_with(['\r', '\n', ';', '(', ')', '&', '='])
                || rest.starts_with("--")
                || rest.starts_with("{%")
                || rest.starts_with("# ");
            let len = value_len(rest, false);
            if is_end || len == 0 {
                return;
            } else if is_option(word) {
                self.at += word.len();
                self.skip(|next| " \t:=".contains(next));
                self.after_option(true);
            } else if let Some(option) = option {
                self.at += word.len();
                self.skip(|next| BLANKS.contains(&next));
                if option >= LOGIN_FLAGS && !self.rest().starts_with('(') {
                    self.at +=
                        self.rest().find([' ', '\t', '\r', '\n', ',']).unwrap_or(self.rest().len());
                }
            } else {
                self.hide(len);
            }
        }
    }

    /// SQL's `IDENTIFIED BY [VALUES] password [REPLACE old]`.
    fn identified_by(&mut self) {
        if self.eat("BY") {
            self.eat("VALUES");
            self.hide_sql_value();
            if self.eat("REPLACE") {
                self.hide_sql_value();
            }
        }
    }

    fn hide_sql_value(&mut self) {
        if self.rest().starts_with(char::is_whitespace) {
            self.skip(char::is_whitespace);
            self.hide_value();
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
