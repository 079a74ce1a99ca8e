//! Finds the name that a typing mistake was meant to be.

use crate::upper;

/// The candidate that `written` most likely misspells, if any is close. Letter case is ignored.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    closest_among(written, candidates.into_iter().map(Spelling::new))
}

/// A candidate of [`closest_among`]. A caller with many misspelt names makes its candidates once.
#[derive(Clone, Copy, Debug)]
pub struct Spelling<'a> {
    text: &'a str,
    characters: u64,
}

impl<'a> Spelling<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, characters: characters(&upper(text)) }
    }
}

/// Like [`closest`], for candidates that are used again.
pub fn closest_among<'a>(
    written: &str,
    candidates: impl Iterator<Item = Spelling<'a>>,
) -> Option<&'a str> {
    let written = upper(written);
    let (own, mut limit) = (characters(&written), (written.len() / 4).clamp(1, 3));
    let near = candidates.filter(|it| it.text.len().abs_diff(written.len()) <= limit);
    // Each character that only one name has takes an edit, which rules out most names cheaply.
    let near = near.map(|Spelling { text: candidate, characters: other }| {
        ((own & !other).count_ones().max((other & !own).count_ones()) as usize, candidate)
    });
    let mut near: Vec<_> = near.filter(|&(fewest_edits, _)| fewest_edits <= limit).collect();
    near.sort_unstable_by_key(|&(fewest_edits, _)| fewest_edits);
    let mut best = None;
    for (fewest_edits, candidate) in near {
        if fewest_edits > limit {
            break;
        }
        let upper = upper(candidate);
        let (own, other) = without_shared_ends(&written, &upper);
        // One edit changes at most two neighbouring characters.
        if limit <= 1 && own.chars().nth(2).or(other.chars().nth(2)).is_some() {
            continue;
        }
        let found = (strsim::osa_distance(own, other), candidate);
        if found.0 <= limit && best.is_none_or(|best| found < best) {
            (limit, best) = (found.0, Some(found));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// The set of a text's characters. Some characters share a bit.
fn characters(text: &str) -> u64 {
    text.chars().fold(0, |set, character| set | 1 << (u32::from(character) % 64))
}

/// Cuts off what both texts start and end with, which takes no edit.
fn without_shared_ends<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let start = shared(a.chars().zip(b.chars()));
    let (a, b) = (&a[start..], &b[start..]);
    let end = shared(a.chars().rev().zip(b.chars().rev()));
    (&a[..a.len() - end], &b[..b.len() - end])
}

/// Whether one character was added, lost or changed, or two were swapped. Letter case is ignored.
pub fn is_one_slip_from(written: &str, name: &str) -> bool {
    written.len().abs_diff(name.len()) <= 1
        && strsim::osa_distance(&upper(written), &upper(name)) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        assert_eq!(closest("dooor", ["REMARK", "DOOR"]), Some("DOOR"));
        assert_eq!(closest("gate", ["REMARK", "DOOR"]), None);
        assert_eq!(
            closest("CUSTOMR_ID", ["CUSTOM_NO", "customer_id", "CUSTOMS_ID"]),
            Some("CUSTOMS_ID")
        );
    }

    #[test]
    fn cutting_off_shared_ends_keeps_the_distance() {
        let longer = |words: &Vec<String>| {
            Some(
                words
                    .iter()
                    .flat_map(|it| ['A', 'B', 'Ö'].map(|next| format!("{it}{next}")))
                    .collect(),
            )
        };
        let words: Vec<_> =
            std::iter::successors(Some(vec![String::new()]), longer).take(5).flatten().collect();
        for (a, b) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
            let ((own, other), distance) = (without_shared_ends(a, b), strsim::osa_distance(a, b));
            assert_eq!(strsim::osa_distance(own, other), distance, "{a} {b}");
            assert!(distance > 1 || own.chars().count().max(other.chars().count()) <= 2, "{a} {b}");
        }
    }
}
