//! Finds the names that may share a table with a wildcard, without trying them all.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use gglint_names::{Name, NameKind, upper};
use smallvec::SmallVec;

/// Two names can match the same table only if the fixed prefix of one starts with the fixed prefix
/// of the other, and likewise for suffixes. So a binary search finds the candidates.
#[derive(Debug, Default)]
pub struct OverlapIndex {
    /// The names sorted by fixed prefix, and by reversed fixed suffix. Each list is built on first
    /// use.
    sorted: [OnceLock<Sorted>; 2],
}

#[derive(Debug)]
struct Sorted {
    ends: Vec<(End, u32)>,
    /// The lengths that the wildcards' prefixes or suffixes have.
    lengths: BTreeSet<usize>,
}

type End = SmallVec<[u8; 24]>;

impl OverlapIndex {
    /// The positions in `names` that may overlap `wildcard`. Every call must pass the same `names`.
    pub fn candidates<'a>(
        &self,
        names: impl Iterator<Item = &'a Name>,
        wildcard: &Name,
    ) -> impl Iterator<Item = usize> {
        let [head, tail] = [false, true].map(|is_tail| fixed_end(wildcard, is_tail));
        let is_tail = tail.len() > head.len();
        let end = if is_tail { tail } else { head };
        let Sorted { ends, lengths } =
            self.sorted[usize::from(is_tail)].get_or_init(|| Sorted::of(names, is_tail));
        let lengths = [end.len()].into_iter().chain(lengths.range(..end.len()).copied());
        let found = lengths.flat_map(move |length| {
            let start = &end[..length];
            let rest = &ends[ends.partition_point(|(other, _)| other[..] < *start)..];
            let fits = |(other, _): &(End, u32)| match length == end.len() {
                true => other.starts_with(start),
                false => other[..] == *start,
            };
            &rest[..rest.partition_point(fits)]
        });
        found.map(|&(_, position)| position as usize)
    }
}

impl Sorted {
    fn of<'a>(names: impl Iterator<Item = &'a Name>, is_tail: bool) -> Self {
        let (mut ends, mut lengths) = (Vec::new(), BTreeSet::new());
        for (position, name) in (0..).zip(names) {
            let end = fixed_end(name, is_tail);
            lengths.extend((!name.is_exact()).then_some(end.len()));
            ends.push((end, position));
        }
        ends.sort_unstable();
        Self { ends, lengths }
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
