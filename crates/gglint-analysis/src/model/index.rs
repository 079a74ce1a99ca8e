//! Finds the patterns that could cover a name without trying them all.

use std::hash::BuildHasher;

use gglint_names::{Caseless, Name, Pattern, upper};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// Files each pattern under its schema and the fixed ends of its table name.
#[derive(Debug, Default)]
pub struct PatternIndex {
    buckets: FxHashMap<u64, SmallVec<[u32; 2]>>,
    shapes: Vec<Shape>,
}

/// Which pieces of a name some patterns are filed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Shape {
    has_schema: bool,
    /// The lengths of the text before the first wildcard and after the last, if there is one.
    ends: Option<(usize, usize)>,
}

/// Longer ends are cut, so that the number of shapes has a bound.
const LONGEST_END: usize = 32;

fn fixed_ends<'a>(name: &Name, upper: &'a str) -> (&'a [u8], &'a [u8]) {
    let mut pieces = upper.split(['*', '?']).map(str::as_bytes);
    match name.kind {
        gglint_names::NameKind::Exact => (upper.as_bytes(), upper.as_bytes()),
        gglint_names::NameKind::Unknown => (b"", b""),
        _ => (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default()),
    }
}

impl Shape {
    /// `None` if no pattern of this shape can cover `pattern`.
    fn key(self, pattern: &Pattern, (head, tail): (&[u8], &[u8])) -> Option<u64> {
        let schema = match &pattern.schema {
            Some(schema) if self.has_schema => Some(Caseless(&schema.text)),
            None if self.has_schema => return None,
            _ => None,
        };
        let ends = match self.ends {
            Some((before, after)) => (head.get(..before)?, &tail[tail.len().checked_sub(after)?..]),
            None => (pattern.table.is_exact().then_some(head)?, &b""[..]),
        };
        Some(FxBuildHasher.hash_one((self, schema, ends)))
    }
}

impl PatternIndex {
    pub fn insert(&mut self, pattern: &Pattern, id: usize) {
        let text = upper(&pattern.table.text);
        let ends = fixed_ends(&pattern.table, &text);
        let shape = Shape {
            has_schema: pattern.schema.as_ref().is_some_and(Name::is_exact),
            ends: (!pattern.table.is_exact())
                .then(|| (ends.0.len().min(LONGEST_END), ends.1.len().min(LONGEST_END))),
        };
        if !self.shapes.contains(&shape) {
            self.shapes.push(shape);
        }
        if let Some(key) = shape.key(pattern, ends) {
            self.buckets.entry(key).or_default().push(id as u32);
        }
    }

    /// The ids of all patterns that cover `pattern`, among a few that do not, in no set order.
    pub fn candidates(&self, pattern: &Pattern) -> impl Iterator<Item = usize> {
        let text =
            if self.shapes.is_empty() { Default::default() } else { upper(&pattern.table.text) };
        self.shapes
            .iter()
            .filter_map(move |shape| shape.key(pattern, fixed_ends(&pattern.table, &text)))
            .filter_map(|key| self.buckets.get(&key))
            .flatten()
            .map(|&id| id as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_covering_pattern_is_a_candidate() {
        let patterns: Vec<_> = "*.* a.* a.b a.b* A.*C a.b?c a*.bxc b.* a.bxc a.*x* bxc a.bx*c"
            .split(' ')
            .map(|text| Pattern::parse(text).unwrap())
            .collect();
        let mut index = PatternIndex::default();
        patterns.iter().enumerate().for_each(|(id, pattern)| index.insert(pattern, id));
        for narrow in &patterns {
            let found: Vec<_> = index.candidates(narrow).collect();
            for (id, wide) in patterns
                .iter()
                .enumerate()
                .filter(|(_, wide)| wide.covers(narrow, Default::default()))
            {
                assert!(found.contains(&id), "{wide} covers {narrow}");
            }
        }
        assert!(index.candidates(&patterns[8]).all(|id| patterns[id].to_string() != "b.*"));
    }
}
