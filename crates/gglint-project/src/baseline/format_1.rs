//! Matches the entries of baseline format 1. Their text was masked by older rules, so it may show
//! what is masked now, or have a mask of another length.

use std::path::Path;

use gglint_names::Text;
use gglint_source::SourceFile;
use gglint_syntax::{MASK, masked};

use super::anchor::{MAX_LENGTH, anchor, normalised};
use super::entries::{Entries, Entry};

/// The texts of the format 1 entries that hold a mask. There are few, so each can be tried in turn.
pub(crate) fn masked_texts(entries: &Entries) -> Vec<&Text> {
    let old = entries.keys().filter(|entry| entry.is_format_1());
    let mut texts: Vec<_> = old.map(|it| &it.key.text).filter(|it| it.contains(MASK)).collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}

/// Lists the texts that format 1 may have stored for a finding whose anchor is now `current`.
/// `unmasked` is the finding's raw text, so the result may hold a password and must not be printed.
pub(crate) fn possible_texts(current: &str, unmasked: &str, stored: &[&Text]) -> Vec<Text> {
    let is_masked = current.contains(MASK);
    if !is_masked && stored.is_empty() {
        return Vec::new();
    }
    let whole = normalised(unmasked, usize::MAX);
    // A mask alone would fit any text.
    let fitting = stored.iter().filter(|text| (is_masked || **text != MASK) && fits(text, &whole));
    // A password of one character was stored as one star.
    let known = [anchor(unmasked), current.replace(MASK, "*").into()];
    known.into_iter().chain(fitting.map(|&text| text.clone())).collect()
}

/// Whether `text` is `stored` with something in place of each mask.
fn fits(stored: &str, text: &str) -> bool {
    // The stored text may have been cut short, even inside a mask or a character.
    let is_cut = stored.len() + size_of::<char>() > MAX_LENGTH;
    let mut pieces = stored.split(MASK).collect::<Vec<_>>().into_iter();
    let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else {
        return false;
    };
    let last = pieces.next_back().unwrap_or_default();
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    if is_cut { rest.contains(last.trim_end_matches('*')) } else { rest.ends_with(last) }
}

/// Masks any secret that a format 1 entry shows. The entry still matches its finding.
pub(crate) fn without_secrets(mut entry: Entry) -> Entry {
    if entry.is_format_1() {
        entry.key.text = masked(&SourceFile::new(Path::new(""), &*entry.key.text), &[]).into();
    }
    entry
}
