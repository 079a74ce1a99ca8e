//! Finds passwords in plain text. It needs no valid syntax, and when in doubt it masks.

mod login;
mod search;
mod secret;
mod words;

use std::ops::Range;

use gglint_source::{SourceFile, Span};

pub(crate) use self::search::{find, value_len};
pub use self::secret::Secret;
pub(crate) use self::words::{is_option, is_variable, starts_as_prose, starts_with_cipher};
use crate::lexer::{BLANKS, DEFAULT_MACRO_CHAR, Lexer};
use crate::text::{ends_with_caseless, is_word_byte};

/// What the tree and all messages hold in place of a password.
pub const MASK: &str = "********";

/// The file's text with each byte of every password replaced by `*`, so that offsets stay valid.
/// `secrets` adds those that only expansion shows: pass [`crate::Parsed::secrets`].
pub fn masked(file: &SourceFile, secrets: &[Span]) -> String {
    let text = &file.text;
    let given = secrets.iter().filter(|span| span.file == file.id).map(|span| span.range());
    let calls = calls(text, DEFAULT_MACRO_CHAR, |name, _| words::is_login_macro(name));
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

/// The arguments of each wanted macro call, in comments too. `is_wanted` gets the name, and whether
/// a `(` follows it.
pub(crate) fn calls(
    text: &str,
    macro_char: u8,
    is_wanted: impl Fn(&str, bool) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    memchr::memchr_iter(macro_char, text.as_bytes()).filter_map(move |start| {
        let before = &text[..start];
        if start < done || before.bytes().next_back().is_some_and(is_word_byte) {
            return None;
        }
        let name = Lexer::new(text, start..text.len(), macro_char).next()?;
        let after = &text[name.end..];
        let is_open = after.trim_start().starts_with('(');
        done = name.end;
        if !text[start + 1..].starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            || ends_with_caseless(before.trim_end_matches(BLANKS), "MACRO")
            || !is_wanted(&text[name.range()], is_open)
        {
            return None;
        }
        // A password may hold any sign, so whole lines are taken until one closes the call.
        for line in after.split_inclusive(['\n', '\r']).take(20) {
            done += line.len();
            if !is_open || line.contains(')') {
                break;
            }
        }
        let arguments = text[name.end..done].trim_start_matches([' ', '\t', '(']);
        let start = done - arguments.len();
        Some(start..start + arguments.trim_end().trim_end_matches([';', ')']).len())
    })
}
