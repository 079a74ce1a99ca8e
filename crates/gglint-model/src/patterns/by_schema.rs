//! Files things by their schema, which may itself be a wildcard.

use std::ops::ControlFlow;

use gglint_names::{Name, Pattern};
use rustc_hash::FxHashMap;

use super::{OverlapIndex, schema_key};

/// One `T` for each way to write a schema, ignoring letter case.
#[derive(Debug, Default)]
pub(crate) struct BySchema<T> {
    exact: Groups<T>,
    /// The schemas that are wildcards, unknown or left out.
    open: Groups<T>,
}

#[derive(Debug, Default)]
struct Groups<T> {
    list: Vec<(Name, T)>,
    /// By the hash of the name.
    positions: FxHashMap<u64, usize>,
    overlaps: OverlapIndex,
}

impl<T: Default> BySchema<T> {
    pub fn entry(&mut self, schema: Option<&Name>) -> &mut T {
        // An unknown schema overlaps every other, as one that is left out does.
        let any = Name::unknown("");
        let schema = schema.filter(|it| it.kind != any.kind).unwrap_or(&any);
        let groups = if schema.is_exact() { &mut self.exact } else { &mut self.open };
        let position = *groups.positions.entry(schema.key()).or_insert_with(|| {
            groups.list.push((schema.clone(), T::default()));
            groups.list.len() - 1
        });
        &mut groups.list[position].1
    }

    /// Visits the groups whose schema may overlap this one. `key` is its [`schema_key`].
    #[inline]
    pub fn try_for_each<'a, B>(
        &'a self,
        schema: Option<&Name>,
        key: Option<u64>,
        mut visit: impl FnMut(&'a T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        match key.map(|key| self.exact.positions.get(&key)) {
            Some(Some(&position)) => visit(&self.exact.list[position].1)?,
            Some(None) => {}
            None => self.exact.try_for_each(schema, &mut visit)?,
        }
        self.open.try_for_each(schema, &mut visit)
    }
}

impl<T> Groups<T> {
    #[inline]
    fn try_for_each<'a, B>(
        &'a self,
        schema: Option<&Name>,
        mut visit: impl FnMut(&'a T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(schema) = schema.filter(|_| self.list.len() > 1) else {
            return self.list.iter().try_for_each(|(_, group)| visit(group));
        };
        let names = self.list.iter().map(|(name, _)| name);
        let candidates = self.overlaps.candidates(names, schema).map(|at| &self.list[at]);
        candidates.filter(|(name, _)| name.may_overlap(schema)).try_for_each(|it| visit(&it.1))
    }
}

/// Finds the patterns that may share a table with another, without trying them all.
#[derive(Debug)]
pub struct PatternOverlaps<'a> {
    patterns: Vec<&'a Pattern>,
    by_schema: BySchema<(Vec<usize>, OverlapIndex)>,
}

impl<'a> FromIterator<&'a Pattern> for PatternOverlaps<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Pattern>>(patterns: I) -> Self {
        let patterns = Vec::from_iter(patterns);
        let mut by_schema = BySchema::<(Vec<_>, _)>::default();
        for (position, pattern) in patterns.iter().enumerate() {
            by_schema.entry(pattern.schema.as_ref()).0.push(position);
        }
        Self { patterns, by_schema }
    }
}

impl<'a> PatternOverlaps<'a> {
    /// Each pattern that may overlap this one, with its position, in any order. There may be false
    /// positives.
    pub fn candidates(&self, pattern: &Pattern) -> impl Iterator<Item = (usize, &'a Pattern)> {
        let mut groups = Vec::new();
        let _ =
            self.by_schema.try_for_each(pattern.schema.as_ref(), schema_key(pattern), |group| {
                groups.push(group);
                ControlFlow::<()>::Continue(())
            });
        let found = groups.into_iter().flat_map(|(positions, index)| {
            let names = positions.iter().map(|&at| &self.patterns[at].table);
            index.candidates(names, &pattern.table).map(|at| positions[at])
        });
        found.map(|at| (at, self.patterns[at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_overlapping_pattern_is_a_candidate_and_few_others_are() {
        let numbered = "a.t_#_x a.long_*_# s#_*.t *_#s.t s#_a.t".split(' ');
        let numbered = numbered
            .flat_map(|shape| (0..100).map(|number| shape.replace('#', &number.to_string())));
        let others = "*.* t a.* A.T_* a.*_7_* a.t_?_x *7*.t a.*Ö* a.grö".split(' ');
        let texts = numbered.chain(others.map(String::from));
        let patterns: Vec<_> = texts.map(|text| Pattern::parse(&text).unwrap()).collect();
        let index = PatternOverlaps::from_iter(&patterns);
        for pattern in &patterns {
            let mut found: Vec<_> = index.candidates(pattern).map(|(at, _)| at).collect();
            found.retain(|&at| patterns[at].may_overlap(pattern));
            found.sort_unstable();
            let all = (0..patterns.len()).filter(|&at| patterns[at].may_overlap(pattern));
            assert_eq!(found, Vec::from_iter(all), "{pattern}");
        }
        for text in ["a.t*_42_*", "a.long_*_42", "s42_*x.u", "s42_b.t"] {
            let count = index.candidates(&Pattern::parse(text).unwrap()).count();
            assert!(count < 80, "{text} has {count} candidates");
        }
    }
}
