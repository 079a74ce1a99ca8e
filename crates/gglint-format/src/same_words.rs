//! Checks a formatted text against the original with the lexer alone.

use gglint_source::SourceFile;
use gglint_syntax::{RawKind, raw_tokens};

/// Whether both texts have the same tokens and comments, byte for byte, apart from commas and from
/// whole words that are now in capitals.
pub fn has_same_words(old: &SourceFile, new: &SourceFile) -> bool {
    let mut new_words = words(new);
    let are_same = words(old).all(|(kind, before)| {
        new_words.next().is_some_and(|(new_kind, after)| {
            let is_word = matches!(kind, RawKind::Word | RawKind::Function);
            kind == new_kind && (before == after || is_word && before.to_ascii_uppercase() == after)
        })
    });
    are_same && new_words.next().is_none()
}

fn words(file: &SourceFile) -> impl Iterator<Item = (RawKind, &str)> {
    raw_tokens(file).map(|it| (it.kind, file.slice(it.span))).filter(|(_, text)| *text != ",")
}
