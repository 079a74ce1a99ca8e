//! Finds passwords in plain text. The search needs no valid syntax, and masks when in doubt.

mod commented;
mod environment;
mod login;
mod masked;
mod search;
mod secret;
mod words;

use std::ops::Range;

pub use self::commented::{CommentedLogin, commented_logins, is_stand_in};
pub(crate) use self::environment::{is_secret_variable, is_setenv};
pub use self::masked::{Masked, masked};
pub(crate) use self::search::{find, value_len};
pub use self::secret::Secret;
pub(crate) use self::words::{
    is_flag, is_name, is_option, is_variable, starts_as_prose, starts_with_cipher,
};
use crate::lexer::{BLANKS, Lexer};
use crate::text::{ends_with_caseless, is_word_byte};

/// What the tree and all messages hold in place of a password.
pub const MASK: &str = "********";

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
