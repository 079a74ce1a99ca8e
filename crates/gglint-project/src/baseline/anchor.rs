//! What ties a baseline's entry to a finding, in place of a line number.

use std::path::Path;

use gglint_names::Text;
use gglint_source::{SourceFile, Span};
use gglint_syntax::{MASK, RawKind, raw_tokens};

const MAX_LENGTH: usize = 100;
/// Enough for that length under any amount of indentation and comment that people write.
const MAX_READ: usize = 4096;

/// The start of the span's text in one spelling: upper case, with no comments, no optional signs
/// and even spacing. Stored baselines depend on it, so it changes only with their format version.
pub fn anchor(masked: &str, span: Span) -> Text {
    let end = masked.floor_char_boundary((span.end as usize).min(span.start as usize + MAX_READ));
    let file =
        SourceFile::new(Path::new(""), masked.get(span.start as usize..end).unwrap_or_default());
    let (mut anchor, mut joins_at) = (String::new(), None);
    for token in raw_tokens(&file).filter(|token| token.kind != RawKind::Comment) {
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
            // A run of stars is a masked password, whose length is a secret too.
            match character {
                '*' if anchor.ends_with(MASK) => {}
                '*' if anchor.ends_with('*') => anchor += &MASK[1..],
                '\r' => {}
                _ => anchor.push(character),
            }
        }
        if anchor.len() >= MAX_LENGTH {
            break;
        }
    }
    anchor[..anchor.floor_char_boundary(MAX_LENGTH)].into()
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
            let span = SourceFile::new(Path::new(""), text).span(0..text.len());
            assert_eq!(anchor(text, span), expected);
        }
    }
}
