//! Settles the lexemes that regular expressions cannot: comments, quotes, tags, macro names, and
//! text that only looks like a placeholder.

use gglint_names::is_one_of;

use super::comments::is_comment_keyword;
use super::{Kind, Lexer};
use crate::text::{is_word_byte, line_len, word_len};

impl Lexer<'_> {
    /// Returns the final kind and end of a lexeme. A regular expression either cannot find that end
    /// in linear time, or cannot see the surrounding text that decides the kind.
    #[inline(never)]
    pub(super) fn refine(&self, kind: Kind, start: usize, end: usize) -> (Kind, usize) {
        let (before, rest) = self.text.split_at(start);
        let one_character = |kind: Kind| (kind, rest.ceil_char_boundary(1));
        let (kind, len) = match kind {
            Kind::Placeholder if is_false_placeholder(before, &rest[..end - start]) => {
                one_character(if rest.starts_with('<') { Kind::Operator } else { Kind::Other })
            }
            Kind::Placeholder if rest.starts_with('#') && !is_macro_pair(rest, end - start) => {
                (kind, end - start)
            }
            _ if rest.as_bytes()[0] == self.macro_char && !rest.starts_with("${") => {
                (Kind::Macro, 1 + macro_name_len(&rest[1..]))
            }
            Kind::Word if is_comment_keyword(before, rest) => (Kind::Comment, line_len(rest)),
            Kind::Word if self.text.as_bytes()[end - 1..].starts_with(b"${") => {
                (kind, end - 1 - start)
            }
            Kind::Comment => (kind, line_len(rest)),
            Kind::String | Kind::Quoted | Kind::Curly => {
                quoted_text(kind, rest).unwrap_or_else(|| one_character(Kind::Unclosed))
            }
            Kind::Tag => match tag_len(rest) {
                Some(len) if rest.starts_with("{{") => (Kind::Placeholder, len),
                Some(len) => (kind, len),
                None => one_character(Kind::Other),
            },
            Kind::Question => substitution_len(before, rest)
                .map_or_else(|| one_character(kind), |len| (Kind::Placeholder, len)),
            Kind::Other => one_character(kind),
            _ => (kind, end - start),
        };
        (kind, start + len)
    }
}

/// Whether the `#` that closes a `#NAME#` of this length opens another name, as when a macro joins
/// two parameters in `#SITE#TABLE`.
fn is_macro_pair(text: &str, len: usize) -> bool {
    !text.starts_with("##")
        && !text.starts_with("#{")
        && text[len..].starts_with(char::is_alphanumeric)
}

/// Whether text only looks like a placeholder, as in `user/pass@WORD@db` and `a<b AND c>d`.
fn is_false_placeholder(before: &str, text: &str) -> bool {
    match text.as_bytes() {
        [b'@', ..] => before.ends_with(char::is_alphanumeric),
        [b'<', next, ..] if *next != b'%' => {
            text.contains("--")
                || text.split_whitespace().any(|word| is_one_of(word, &["AND", "OR"]))
        }
        _ => false,
    }
}

/// Oracle allows `-` and `$` inside a macro's name.
fn macro_name_len(text: &str) -> usize {
    let mut len = word_len(text);
    while len > 0
        && let [b'-' | b'$', next, ..] = text.as_bytes()[len..]
        && is_word_byte(next)
    {
        len += 1 + word_len(&text[len + 1..]);
    }
    let ends_in_dollar = len > 0 && text[len..].starts_with('$') && !text[len..].starts_with("${");
    len + usize::from(ends_in_dollar)
}

/// The length of the Jinja tag that `text` starts with. A tag must close before the next tag opens.
pub(crate) fn tag_len(text: &str) -> Option<usize> {
    let [b'{', marker @ (b'{' | b'%' | b'#'), body @ ..] = text.as_bytes() else { return None };
    let closer = if *marker == b'{' { [b'}'; 2] } else { [*marker, b'}'] };
    let at = body.windows(2).position(|pair| pair == closer || pair == [b'{', *marker])?;
    (body[at] == closer[0]).then_some(at + 4)
}

/// Whether a Jinja tag opens in `text`, and only what follows `text` could close it.
pub(crate) fn has_open_tag(text: &str) -> bool {
    memchr::memchr_iter(b'{', text.as_bytes())
        .any(|at| text[at + 1..].starts_with(['{', '%', '#']) && tag_len(&text[at..]).is_none())
}

/// The length of GoldenGate's `?NAME`, unless this `?` is a wildcard.
fn substitution_len(before: &str, rest: &str) -> Option<usize> {
    let (name, after) = rest[1..].split_at(word_len(&rest[1..]));
    let is_wildcard = match before.bytes().next_back() {
        _ if name.is_empty() || after.starts_with(['*', '?']) => true,
        // `hr.?mp` is a wildcard, and `hr.?TABLE` reads as a variable.
        Some(b'.') => {
            let owner = before[..before.len() - 1]
                .trim_end_matches(|last: char| last.is_ascii_alphanumeric() || last == '_');
            !owner.ends_with('?') && (name.len() < 4 || name.contains(char::is_lowercase))
        }
        Some(last) => is_word_byte(last) || !last.is_ascii() || b"*?$#\\".contains(&last),
        None => false,
    };
    (!is_wildcard).then_some(1 + name.len())
}

/// The kind and length of the quoted text that `text` starts with, if it closes on its line.
fn quoted_text(kind: Kind, text: &str) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    let (mut at, mut result) = (1, kind);
    loop {
        // Of the bytes that the arms below look for, only `{` comes after the quotes in ASCII.
        while bytes.get(at).is_some_and(|&byte| byte > b'\'' && byte != b'{') {
            at += 1;
        }
        match bytes[at..] {
            _ if kind == Kind::Curly => break,
            [] | [b'\r' | b'\n', ..] => break,
            [a, b, ..] if a == bytes[0] && b == a => at += 1,
            [a, ..] if a == bytes[0] => return Some((result, at + 1)),
            [b'{', ..] => {
                if let Some(len) = tag_len(&text[at..]) {
                    (at, result) = (at + len - 1, Kind::Placeholder);
                }
            }
            [b'$', next, ..] => {
                let is_apart = !is_word_byte(bytes[at - 1]) && bytes[at - 1] != b'$';
                if next == b'{' || (is_apart && next.is_ascii_alphabetic()) {
                    result = Kind::Placeholder;
                }
            }
            _ => {}
        }
        at += 1;
    }
    let is_single = text.starts_with(['\'', '‘', '’']);
    let partners = if is_single { ['\'', '‘', '’'] } else { ['"', '“', '”'] };
    let mut inside = text.char_indices().skip(1).take_while(|(_, c)| !matches!(c, '\r' | '\n'));
    let (at, last) = inside.find(|(_, character)| partners.contains(character))?;
    (kind == Kind::Curly || !last.is_ascii()).then_some((Kind::Curly, at + last.len_utf8()))
}
