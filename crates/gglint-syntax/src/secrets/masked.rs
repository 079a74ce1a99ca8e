//! A file's text with its passwords masked, which is safe to show.

use std::ops::Range;

use gglint_source::{SourceFile, Span};

use super::search::find_sparing;
use super::{MASK, calls, words};
use crate::lexer::DEFAULT_MACRO_CHAR;

/// Text with one [`MASK`] for each secret, whatever the secret's length. The text has the same
/// lines as the file.
#[derive(Debug)]
pub struct Masked {
    pub text: String,
    /// What each mask hides in the file, and where the mask starts in `text`.
    masks: Vec<(Range<usize>, usize)>,
}

impl Masked {
    /// Pass [`crate::Parsed::secrets`] as `secrets`, to mask also the passwords that only expansion
    /// shows.
    pub fn new(file: &SourceFile, secrets: &[Span]) -> Self {
        Self::sparing(file, secrets, |_| false)
    }

    /// Like [`Self::new`], but leaves a parameter readable below a line that lacks its password.
    pub fn sparing(file: &SourceFile, secrets: &[Span], is_parameter: fn(&str) -> bool) -> Self {
        let (mut text, mut masks, mut done) = (String::new(), Vec::new(), 0);
        for secret in hidden(file, secrets, is_parameter) {
            let mut start = secret.start;
            for line in file.text[secret].split(['\r', '\n']) {
                if !line.is_empty() {
                    text += &file.text[done..start];
                    done = start + line.len();
                    masks.push((start..done, text.len()));
                    text += MASK;
                }
                start += line.len() + 1;
            }
        }
        Self { text: text + &file.text[done..], masks }
    }

    /// Maps a range of the file to the masked text. The result never holds only part of a mask.
    pub fn range(&self, in_file: Range<usize>) -> Range<usize> {
        let end_in_mask = if in_file.is_empty() { 0 } else { MASK.len() };
        self.offset(in_file.start, 0)..self.offset(in_file.end, end_in_mask)
    }

    /// The masked text of a part of the file.
    pub fn slice(&self, in_file: Range<usize>) -> &str {
        self.text.get(self.range(in_file)).unwrap_or_default()
    }

    /// The parts of the file that the masks hide, in order.
    pub fn hidden(&self) -> impl Iterator<Item = Range<usize>> {
        self.masks.iter().map(|(secret, _)| secret.clone())
    }

    fn offset(&self, at: usize, in_mask: usize) -> usize {
        match self.masks[..self.masks.partition_point(|(secret, _)| secret.start < at)].last() {
            None => at,
            Some((secret, start)) if at < secret.end => start + in_mask,
            Some((secret, start)) => start + MASK.len() + (at - secret.end),
        }
    }
}

/// The text of [`Masked`], for a caller that needs no offsets.
pub fn masked(file: &SourceFile, secrets: &[Span]) -> String {
    Masked::new(file, secrets).text
}

/// The ranges to mask, in order. Secrets with only blanks between them are joined, so that the
/// masks do not reveal how many words they hide.
fn hidden(
    file: &SourceFile,
    secrets: &[Span],
    is_parameter: fn(&str) -> bool,
) -> Vec<Range<usize>> {
    let text = &file.text;
    let given = secrets.iter().filter(|span| span.file == file.id).map(|span| span.range());
    let calls = calls(text, DEFAULT_MACRO_CHAR, |name, _| words::is_login_macro(name));
    let all = find_sparing(text, is_parameter)
        .into_iter()
        .chain(given)
        .chain(calls)
        .filter(|range| !range.is_empty());
    let mut all: Vec<_> =
        all.map(|it| text.floor_char_boundary(it.start)..text.ceil_char_boundary(it.end)).collect();
    all.sort_unstable_by_key(|range| range.start);
    all.dedup_by(|next, last| {
        let joins =
            next.start <= last.end || text[last.end..next.start].bytes().all(|it| it == b' ');
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
    all
}
