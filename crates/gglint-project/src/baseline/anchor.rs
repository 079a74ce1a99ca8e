//! An anchor is the normalised text of a finding. A baseline stores it in place of a line number,
//! so that entries survive moved lines and reformatting.

use std::path::Path;

use gglint_names::Text;
use gglint_source::SourceFile;
use gglint_syntax::{MASK, RawKind, raw_tokens};

pub(super) const MAX_LENGTH: usize = 100;
/// Only this many bytes are lexed. That yields `MAX_LENGTH` bytes under any realistic indentation
/// and comments.
const MAX_READ: usize = 4096;

/// Normalises the start of a finding's masked text: upper case, no comments, no optional
/// punctuation and even spacing. Stored baselines depend on the result, so it may change only with
/// their format version.
pub fn anchor(masked: &str) -> Text {
    normalised(masked, MAX_LENGTH)
}

/// Whether a finding on any tokens of one text has the same anchor on those of the other.
pub(crate) fn have_same_anchors(old: &SourceFile, new: &SourceFile) -> bool {
    spelling(old, usize::MAX) == spelling(new, usize::MAX)
}

pub(super) fn normalised(text: &str, max_length: usize) -> Text {
    let start = &text[..text.floor_char_boundary(MAX_READ)];
    spelling(&SourceFile::new(Path::new(""), start), max_length)
}

fn spelling(file: &SourceFile, max_length: usize) -> Text {
    let (mut anchor, mut joins_at) = (String::new(), None);
    for token in raw_tokens(file).filter(|token| token.kind != RawKind::Comment) {
        let text = file.slice(token.span);
        if matches!(text, "," | "&" | ";") {
            continue;
        }
        let stands_alone =
            token.kind == RawKind::Punctuation && text.contains(['(', ')', '=', '<', '>', '+']);
        if !anchor.is_empty() && (stands_alone || joins_at != Some(token.span.start)) {
            anchor.push(' ');
        }
        joins_at = (!stands_alone).then_some(token.span.end);
        for character in text.chars().flat_map(char::to_uppercase) {
            // Any run of stars counts as one mask.
            match character {
                '*' if anchor.ends_with(MASK) => {}
                '*' if anchor.ends_with('*') => anchor += &MASK[1..],
                '\r' => {}
                _ => anchor.push(character),
            }
        }
        if anchor.len() >= max_length {
            break;
        }
    }
    anchor[..anchor.floor_char_boundary(max_length)].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_that_stored_baselines_depend_on() {
        for (text, expected) in [
            ("map a.*, -- why\r\n\ttarget \"b\".x*;", "MAP A.* TARGET \"B\".X*"),
            ("Colmap(a=@if(b>1,'x',c)) ", "COLMAP ( A = @IF ( B > 1 'X' C ) )"),
            ("EXTTRAIL &\n ./dirdat/aa", "EXTTRAIL ./DIRDAT/AA"),
            ("PASSWORD ***", "PASSWORD ********"),
            ("PASSWORD ***********", "PASSWORD ********"),
            (&"x".repeat(500), &"X".repeat(100)),
        ] {
            assert_eq!(anchor(text), expected);
        }
    }
}
