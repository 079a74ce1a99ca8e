//! Files the positions of tables by their schema and their container.

use gglint_names::{Pattern, TableName};
use rustc_hash::FxHashMap;

use super::{container_key, schema_key};

/// By the hash of one part of a name. `None` stands for a part that is left out or a wildcard.
type ByPart<T> = FxHashMap<Option<u64>, T>;

/// Thousands of schemas, or hundreds of containers, may each have a table of the same name.
#[derive(Debug, Default)]
pub struct ByQualifier(ByPart<ByPart<Vec<usize>>>);

impl ByQualifier {
    /// A position without a table is a candidate for every pattern.
    pub fn add(&mut self, table: Option<&TableName>, position: usize) {
        let name = table.map(TableName::as_pattern);
        let [schema, container] =
            [schema_key, container_key].map(|key| name.as_ref().and_then(key));
        self.0.entry(schema).or_default().entry(container).or_default().push(position);
    }

    /// The lists of positions whose schema and container may agree with the pattern's. Each list is
    /// in the order in which it was added to.
    pub fn candidates(&self, pattern: &Pattern) -> impl Iterator<Item = &[usize]> {
        let schemas = agreeing(&self.0, schema_key(pattern));
        schemas.flat_map(|it| agreeing(it, container_key(pattern))).map(Vec::as_slice)
    }
}

fn agreeing<T>(all: &ByPart<T>, key: Option<u64>) -> impl Iterator<Item = &T> {
    let own = key.map(|key| [Some(key), None]).into_iter().flatten();
    own.filter_map(|key| all.get(&key))
        .chain(key.is_none().then(|| all.values()).into_iter().flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_or_a_missing_part_agrees_with_any() {
        let mut index = ByQualifier::default();
        let qualifiers =
            [(Some("X"), "A"), (Some("Y"), "A"), (Some("*"), "A"), (None, "A"), (None, "B")];
        for (position, (container, schema)) in qualifiers.into_iter().enumerate() {
            let (container, schema) = (container.map(Into::into), Some(schema.into()));
            index.add(Some(&TableName { container, schema, table: "T".into() }), position);
        }
        let found = |text| {
            let pattern = Pattern::parse(text).unwrap();
            let mut found: Vec<_> = index.candidates(&pattern).flatten().copied().collect();
            found.sort_unstable();
            found
        };
        assert_eq!(found("x.a.t"), [0, 2, 3]);
        assert_eq!(found("a.t"), [0, 1, 2, 3]);
        assert_eq!(found("y.*.t"), [1, 2, 3, 4]);
    }
}
