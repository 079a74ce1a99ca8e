//! Finds the patterns that could cover a name without trying them all.

use gglint_names::{Name, NameKind, Pattern, Text, ascii_caseless_hash, upper};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Indexes each pattern by its schema and by the fixed prefix and suffix of its table name.
#[derive(Debug, Default)]
pub struct PatternIndex {
    buckets: FxHashMap<u64, SmallVec<[u32; 2]>>,
    shapes: SmallVec<[Shape; 4]>,
}

/// The parts of a name that make up a hash key. A lookup tries each shape that is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape {
    has_schema: bool,
    /// The lengths of the fixed prefix and suffix. `None` for a name without wildcards.
    ends: Option<(u8, u8)>,
}

/// Longer prefixes and suffixes are truncated, which bounds the number of shapes.
const LONGEST_END: usize = 32;

/// A name that is prepared for lookup under any shape.
struct Probe<'a> {
    schema: Option<u64>,
    table: &'a Name,
    /// The name in upper case if it is not ASCII, because the hash ignores only ASCII case.
    upper: Option<Text>,
    /// The lengths in bytes of the fixed prefix and suffix.
    fixed: (usize, usize),
}

impl<'a> Probe<'a> {
    #[inline(always)]
    fn new(schema: Option<u64>, table: &'a Name) -> Self {
        let upper = (!table.text.is_ascii()).then(|| upper(&table.text));
        let text = upper.as_ref().unwrap_or(&table.text).as_bytes();
        let is_fixed = |byte: &&u8| !matches!(byte, b'*' | b'?');
        let fixed = match table.kind {
            NameKind::Exact => (text.len(), text.len()),
            NameKind::Unknown => (0, 0),
            NameKind::Wildcard => (
                text.iter().take_while(is_fixed).count(),
                text.iter().rev().take_while(is_fixed).count(),
            ),
        };
        Self { schema, table, upper, fixed }
    }

    /// `None` if no pattern of this shape can cover the name.
    #[inline(always)]
    fn key(&self, shape: Shape) -> Option<u64> {
        let text = self.upper.as_ref().unwrap_or(&self.table.text).as_bytes();
        let schema = if shape.has_schema { self.schema? } else { 0 };
        let Some((before, after)) =
            shape.ends.map(|ends| (usize::from(ends.0), usize::from(ends.1)))
        else {
            return self.table.is_exact().then(|| schema ^ ascii_caseless_hash(text));
        };
        let hash = |end: &[u8]| if end.is_empty() { 0 } else { ascii_caseless_hash(end) };
        (before <= self.fixed.0 && after <= self.fixed.1).then(|| {
            schema ^ hash(&text[..before]) ^ hash(&text[text.len() - after..]).rotate_left(1)
        })
    }
}

/// A hash of the schema's name. `None` if the schema is missing, a wildcard or unknown.
#[inline]
pub fn schema_key(pattern: &Pattern) -> Option<u64> {
    pattern.schema.as_ref().filter(|it| it.is_exact()).map(Name::key)
}

impl PatternIndex {
    pub fn insert(&mut self, pattern: &Pattern, id: usize) {
        let probe = Probe::new(schema_key(pattern), &pattern.table);
        let cut = |length: usize| length.min(LONGEST_END) as u8;
        let ends = (!pattern.table.is_exact()).then(|| (cut(probe.fixed.0), cut(probe.fixed.1)));
        let shape = Shape { has_schema: probe.schema.is_some(), ends };
        if !self.shapes.contains(&shape) {
            self.shapes.push(shape);
        }
        if let Some(key) = probe.key(shape) {
            self.buckets.entry(key).or_default().push(id as u32);
        }
    }

    /// The ids of all patterns that cover `pattern`, in any order. There may be a few false
    /// positives.
    #[inline]
    pub fn candidates<'a>(&'a self, pattern: &'a Pattern) -> Candidates<'a> {
        self.candidates_for(
            if self.shapes.is_empty() { None } else { schema_key(pattern) },
            &pattern.table,
        )
    }

    /// Like [`Self::candidates`], for a caller that already has the [`schema_key`].
    #[inline]
    pub fn candidates_for<'a>(&'a self, schema: Option<u64>, table: &'a Name) -> Candidates<'a> {
        let probe = (!self.shapes.is_empty()).then(|| Probe::new(schema, table));
        Candidates { index: self, probe, shapes: self.shapes.iter(), bucket: [].iter() }
    }
}

pub struct Candidates<'a> {
    index: &'a PatternIndex,
    probe: Option<Probe<'a>>,
    shapes: std::slice::Iter<'a, Shape>,
    bucket: std::slice::Iter<'a, u32>,
}

impl Iterator for Candidates<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(&id) = self.bucket.next() {
                return Some(id as usize);
            }
            let key = self.probe.as_ref()?.key(*self.shapes.next()?);
            if let Some(bucket) = key.and_then(|key| self.index.buckets.get(&key)) {
                self.bucket = bucket.iter();
            }
        }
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
                .filter(|(_, wide)| wide.covers(narrow, gglint_names::Case::FoldsToUpper))
            {
                assert!(found.contains(&id), "{wide} covers {narrow}");
            }
        }
        assert!(index.candidates(&patterns[8]).all(|id| patterns[id].to_string() != "b.*"));
    }
}
