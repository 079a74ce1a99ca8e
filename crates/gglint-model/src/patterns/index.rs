//! Finds the patterns that could cover a name without trying them all.

use gglint_names::{Name, NameKind, Pattern, Text, ascii_caseless_hash, upper};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Indexes each pattern by its schema, by the fixed prefix and suffix of its table name, and by one
/// fixed part between those, such as the `_7_` of `*_7_*`.
#[derive(Debug, Default)]
pub struct PatternIndex {
    buckets: FxHashMap<u64, SmallVec<[u32; 2]>>,
    shapes: SmallVec<[Shape; 4]>,
    /// The patterns such as `shop_7_*.orders` that only a wildcard in the schema tells apart. This
    /// index takes their schema for the table's name.
    by_schema: Option<Box<PatternIndex>>,
    /// The patterns such as `pdb7.shop.*` that only their container tells apart, by its hash.
    by_container: FxHashMap<u64, PatternIndex>,
}

/// The parts of a name that make up a hash key. A lookup tries each shape that is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape {
    has_schema: bool,
    /// The lengths of the fixed prefix and suffix. `None` for a name without wildcards.
    ends: Option<(u8, u8)>,
    /// The length of the part in the middle, or 0 if there is none.
    middle: u8,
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

    #[inline(always)]
    fn text(&self) -> &str {
        self.upper.as_ref().unwrap_or(&self.table.text)
    }

    /// The key without its middle part. `None` if no pattern of this shape can cover the name.
    #[inline(always)]
    fn key(&self, shape: Shape) -> Option<u64> {
        let text = self.text().as_bytes();
        let schema = if shape.has_schema { self.schema? } else { 0 };
        let Some((before, after)) =
            shape.ends.map(|ends| (usize::from(ends.0), usize::from(ends.1)))
        else {
            return self
                .table
                .is_exact()
                .then(|| schema ^ ascii_caseless_hash(text).rotate_left(3));
        };
        let hash = |end: &[u8]| if end.is_empty() { 0 } else { ascii_caseless_hash(end) };
        (before <= self.fixed.0 && after <= self.fixed.1).then(|| {
            schema ^ hash(&text[..before]) ^ hash(&text[text.len() - after..]).rotate_left(1)
        })
    }
}

fn with_middle(key: u64, middle: &[u8]) -> u64 {
    key ^ ascii_caseless_hash(middle).rotate_left(2)
}

/// A hash of the schema's name. `None` if the schema is missing, a wildcard or unknown.
#[inline]
pub fn schema_key(pattern: &Pattern) -> Option<u64> {
    pattern.schema.as_ref().filter(|it| it.is_exact()).map(Name::key)
}

/// A hash of the container's name. `None` if the container is missing, a wildcard or unknown.
#[inline]
pub(crate) fn container_key(pattern: &Pattern) -> Option<u64> {
    pattern.container.as_ref().filter(|it| it.is_exact()).map(Name::key)
}

impl PatternIndex {
    pub fn insert(&mut self, pattern: &Pattern, id: usize) {
        self.insert_in(container_key(pattern), pattern, id);
    }

    fn insert_in(&mut self, container: Option<u64>, pattern: &Pattern, id: usize) {
        let Some(place) = self.place(schema_key(pattern), &pattern.table) else { return };
        let crowding = self.crowding(place.0);
        if let Some(container) = container.filter(|_| crowding > 0) {
            return self.by_container.entry(container).or_default().insert_in(None, pattern, id);
        }
        if let Some(schema) = &pattern.schema
            && schema.kind == NameKind::Wildcard
            && crowding > 0
        {
            let by_schema = self.by_schema.get_or_insert_default();
            if let Some(other) = by_schema.place(None, schema)
                && by_schema.crowding(other.0) < crowding
            {
                return by_schema.put(other, id);
            }
        }
        self.put(place, id);
    }

    /// The key and the shape that a name is filed under.
    fn place(&self, schema: Option<u64>, table: &Name) -> Option<(u64, Shape)> {
        let probe = Probe::new(schema, table);
        let cut = |length: usize| length.min(LONGEST_END) as u8;
        let ends = (!table.is_exact()).then(|| (cut(probe.fixed.0), cut(probe.fixed.1)));
        let mut shape = Shape { has_schema: probe.schema.is_some(), ends, middle: 0 };
        let mut key = probe.key(shape)?;
        if table.kind == NameKind::Wildcard {
            let mut middles = probe.text().split(['*', '?']);
            _ = (middles.next(), middles.next_back());
            let middles = middles.filter(|it| !it.is_empty()).map(|middle| {
                let length = cut(middle.len());
                (with_middle(key, &middle.as_bytes()[..length.into()]), length)
            });
            // The part that the fewest patterns share tells this one apart best.
            (key, shape.middle) = middles.min_by_key(|it| self.crowding(it.0)).unwrap_or((key, 0));
        }
        Some((key, shape))
    }

    fn crowding(&self, key: u64) -> usize {
        self.buckets.get(&key).map_or(0, SmallVec::len)
    }

    fn put(&mut self, (key, shape): (u64, Shape), id: usize) {
        if !self.shapes.contains(&shape) {
            self.shapes.push(shape);
        }
        self.buckets.entry(key).or_default().push(id as u32);
    }

    /// The ids of all patterns that cover `pattern`, in any order. There may be a few false
    /// positives.
    #[inline(always)]
    pub fn candidates<'a>(&'a self, pattern: &'a Pattern) -> Candidates<'a> {
        let schema_key = if self.shapes.is_empty() { None } else { schema_key(pattern) };
        let container = if self.by_container.is_empty() { None } else { container_key(pattern) };
        self.candidates_for(container, (pattern.schema.as_ref(), schema_key), &pattern.table)
    }

    /// Like [`Self::candidates`], for an index whose patterns have no schema.
    #[inline]
    pub fn candidates_by_table<'a>(&'a self, table: &'a Name) -> Candidates<'a> {
        self.candidates_for(None, (None, None), table)
    }

    /// Like [`Self::candidates`], for a caller that already has the [`container_key`] and the
    /// [`schema_key`].
    #[inline(always)]
    pub(crate) fn candidates_for<'a>(
        &'a self,
        container: Option<u64>,
        (schema, schema_key): (Option<&Name>, Option<u64>),
        table: &'a Name,
    ) -> Candidates<'a> {
        let probe = (!self.shapes.is_empty()).then(|| Probe::new(schema_key, table));
        let by_schema = self.by_schema.as_ref();
        let mut found = by_schema.map_or_else(Vec::new, |it| it.covering_schema(schema));
        if !self.by_container.is_empty() {
            self.find_by_container(container, (schema, schema_key), table, &mut found);
        }
        Candidates { index: self, probe, shapes: self.shapes.iter(), bucket: [].iter(), found }
    }

    /// A name without a container may be in any.
    #[cold]
    fn find_by_container(
        &self,
        container: Option<u64>,
        schema: (Option<&Name>, Option<u64>),
        table: &Name,
        found: &mut Vec<u32>,
    ) {
        let search = |index: &Self| {
            found.extend(index.candidates_for(None, schema, table).map(|id| id as u32));
        };
        match container {
            Some(key) => self.by_container.get(&key).into_iter().for_each(search),
            None => self.by_container.values().for_each(search),
        }
        found.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// A name without a schema may be in any.
    #[cold]
    fn covering_schema(&self, schema: Option<&Name>) -> Vec<u32> {
        match schema.filter(|it| it.kind != NameKind::Unknown) {
            Some(schema) => self.candidates_by_table(schema).map(|id| id as u32).collect(),
            None => self.buckets.values().flatten().copied().collect(),
        }
    }
}

pub struct Candidates<'a> {
    index: &'a PatternIndex,
    probe: Option<Probe<'a>>,
    shapes: std::slice::Iter<'a, Shape>,
    bucket: std::slice::Iter<'a, u32>,
    /// The remaining candidates that were found by their container, their schema or a middle part.
    found: Vec<u32>,
}

impl Candidates<'_> {
    /// The middle part can stand anywhere in the name, so each place is looked up.
    #[inline(never)]
    fn find_by_middle(&mut self, key: u64, length: u8) {
        let text = self.probe.as_ref().map_or("", Probe::text);
        let keys = text.as_bytes().windows(length.into()).map(|it| with_middle(key, it));
        self.found.extend(keys.filter_map(|key| self.index.buckets.get(&key)).flatten());
        self.found.sort_unstable_by(|a, b| b.cmp(a));
        self.found.dedup();
    }
}

impl Iterator for Candidates<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(&id) = self.bucket.next() {
                return Some(id as usize);
            }
            // These come last, so that the earlier of two equal patterns is the one to be blamed.
            let Some(&shape) = self.shapes.next() else {
                return self.found.pop().map(|id| id as usize);
            };
            let Some(key) = self.probe.as_ref()?.key(shape) else { continue };
            if shape.middle > 0 {
                self.find_by_middle(key, shape.middle);
            } else if let Some(bucket) = self.index.buckets.get(&key) {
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
        let patterns: Vec<_> =
            "*.* a.* a.b a.b* A.*C a.b?c a*.bxc b.* a.bxc a.*x* bxc a.bx*c a.*_7_* a.t_7_7_ \
             a.*_7_*_8_* a.T_7__8_x a.?_7_* a.*ö* a.GRÖ a.t_7_* a*.* b*.* ab*.* *b.* ab.c a*.t \
             p.a.* q.a.* Q.a.b p.a.b *.a.* q.a.*_7_* q.a.t_7_7_ q.a*.* q.b*.* q.ab.c"
                .split(' ')
                .map(|text| Pattern::parse(text).unwrap())
                .collect();
        let mut index = PatternIndex::default();
        patterns.iter().enumerate().for_each(|(id, pattern)| index.insert(pattern, id));
        for narrow in &patterns {
            let found: Vec<_> = index.candidates(narrow).collect();
            assert_eq!(found.len(), std::collections::BTreeSet::from_iter(&found).len());
            for (id, wide) in patterns
                .iter()
                .enumerate()
                .filter(|(_, wide)| wide.covers(narrow, gglint_names::Case::FoldsToUpper))
            {
                assert!(found.contains(&id), "{wide} covers {narrow}");
            }
        }
        let is_candidate = |wide: &str, narrow: &str| {
            let narrow = Pattern::parse(narrow).unwrap();
            index.candidates(&narrow).any(|id| patterns[id].to_string() == wide)
        };
        assert!(!is_candidate("b.*", "a.bxc") && !is_candidate("a.*_7_*", "a.bxc"));
        assert!(!is_candidate("q.a.*", "p.a.b") && is_candidate("q.a.*", "a.b"));
    }

    #[test]
    fn equal_patterns_come_in_their_order() {
        let (pattern, mut index) = (Pattern::parse("p.a.*").unwrap(), PatternIndex::default());
        (0..4).for_each(|id| index.insert(&pattern, id));
        assert_eq!(Vec::from_iter(index.candidates(&pattern)), [0, 1, 2, 3]);
    }
}
