//! Finds the names that may share a table with a wildcard, without trying them all.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use gglint_names::{Name, NameKind, TrigramIndex, upper};
use smallvec::SmallVec;

/// Two names can match the same table only if the fixed prefix of one starts with the fixed prefix
/// of the other, and likewise for suffixes. So a binary search finds the candidates.
///
/// Each part is built on first use.
#[derive(Debug, Default)]
pub(crate) struct OverlapIndex {
    /// The names sorted by fixed prefix, and by reversed fixed suffix.
    by_end: [OnceLock<ByEnd>; 2],
    /// An exact name must also hold the text in the middle of a wildcard. Another wildcard need not.
    exact_by_middle: OnceLock<TrigramIndex>,
}

#[derive(Debug)]
struct ByEnd {
    exact: Sorted,
    wildcards: Sorted,
    /// The lengths that the wildcards' prefixes or suffixes have.
    lengths: BTreeSet<usize>,
}

/// Prefixes or suffixes in order, each with the position of its name.
#[derive(Debug)]
struct Sorted {
    ends: Vec<End>,
    positions: Vec<u32>,
}

type End = SmallVec<[u8; 24]>;

/// Lists of positions. The first holds all the exact names.
type Found<'a> = SmallVec<[&'a [u32]; 4]>;

/// Trying this many names costs less than sorting them all by their other end.
const FEW_NAMES: usize = 64;

impl OverlapIndex {
    /// The positions in `names` that may overlap `name`. Every call must pass the same `names`.
    pub fn candidates<'a>(
        &self,
        names: impl Iterator<Item = &'a Name> + Clone,
        name: &Name,
    ) -> impl Iterator<Item = usize> {
        let ends = [false, true].map(|is_tail| fixed_end(name, is_tail));
        let by_end = |is_tail: bool| {
            let side = usize::from(is_tail);
            self.by_end[side].get_or_init(|| ByEnd::of(names.clone(), is_tail)).find(&ends[side])
        };
        let count = |found: &Found| found.iter().map(|list| list.len()).sum::<usize>();
        let is_tail = ends[1].len() > ends[0].len();
        let mut found = by_end(is_tail);
        if count(&found) > FEW_NAMES && !ends[usize::from(!is_tail)].is_empty() {
            found = std::cmp::min_by_key(found, by_end(!is_tail), count);
        }
        if TrigramIndex::helps(name, found[0].len()) {
            let exact = (0..).zip(names).filter(|(_, name)| name.is_exact());
            let exact = exact.map(|(position, name)| (position, &*name.text));
            let holding = self.exact_by_middle.get_or_init(|| TrigramIndex::new(exact));
            let holding = holding.candidates(name).unwrap_or(found[0]);
            found[0] = std::cmp::min_by_key(found[0], holding, |list| list.len());
        }
        found.into_iter().flatten().map(|&position| position as usize)
    }
}

impl ByEnd {
    fn of<'a>(names: impl Iterator<Item = &'a Name>, is_tail: bool) -> Self {
        let (mut exact, mut wildcards) = (Vec::new(), Vec::new());
        for (position, name) in (0..).zip(names) {
            let list = if name.is_exact() { &mut exact } else { &mut wildcards };
            list.push((fixed_end(name, is_tail), position));
        }
        let lengths = wildcards.iter().map(|(end, _)| end.len()).collect();
        Self { exact: Sorted::of(exact), wildcards: Sorted::of(wildcards), lengths }
    }

    fn find(&self, end: &[u8]) -> Found<'_> {
        let longer = [&self.exact, &self.wildcards]
            .map(|sorted| sorted.run_from(end, |other| other.starts_with(end)));
        let shorter = self.lengths.range(..end.len()).map(|&length| {
            let start = &end[..length];
            self.wildcards.run_from(start, |other| other == start)
        });
        longer.into_iter().chain(shorter).collect()
    }
}

impl Sorted {
    fn of(mut names: Vec<(End, u32)>) -> Self {
        names.sort_unstable();
        let (ends, positions) = names.into_iter().unzip();
        Self { ends, positions }
    }

    /// The names from `start` on, for as long as their ends fit.
    fn run_from(&self, start: &[u8], fits: impl Fn(&[u8]) -> bool) -> &[u32] {
        let first = self.ends.partition_point(|other| other[..] < *start);
        &self.positions[first..][..self.ends[first..].partition_point(|other| fits(other))]
    }
}

/// The text before the first wildcard or, for a tail, the reversed text after the last wildcard.
fn fixed_end(name: &Name, is_tail: bool) -> End {
    let text = upper(&name.text);
    let is_fixed = |byte: &u8| match name.kind {
        NameKind::Exact => true,
        NameKind::Wildcard => !matches!(byte, b'*' | b'?'),
        NameKind::Unknown => false,
    };
    match is_tail {
        true => text.bytes().rev().take_while(is_fixed).collect(),
        false => text.bytes().take_while(is_fixed).collect(),
    }
}
