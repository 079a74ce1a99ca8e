//! Files the positions of tables by their schema and their container.

use gglint_names::{Name, Pattern, TableName, caseless_hash};
use rustc_hash::FxHashMap;

/// By the hash of one part of a name. `None` stands for a part that is left out.
type ByPart<T> = FxHashMap<Option<u64>, T>;

/// Thousands of schemas, or hundreds of containers, may each have a table of the same name.
#[derive(Debug, Default)]
pub struct ByQualifier(ByPart<ByPart<Vec<usize>>>);

impl ByQualifier {
    /// A position without a table is a candidate for every pattern.
    pub fn add(&mut self, table: Option<&TableName>, position: usize) {
        let schema = table.and_then(|it| it.schema.as_deref()).map(caseless_hash);
        let container = table.and_then(|it| it.container.as_deref()).map(caseless_hash);
        self.0.entry(schema).or_default().entry(container).or_default().push(position);
    }

    /// The lists of positions whose schema and container may agree with the pattern's. Each list is
    /// in the order in which it was added to.
    pub fn candidates(&self, pattern: &Pattern) -> impl Iterator<Item = &[usize]> {
        let schemas = agreeing(&self.0, pattern.schema.as_ref());
        schemas.flat_map(|it| agreeing(it, pattern.container.as_ref())).map(Vec::as_slice)
    }
}

fn agreeing<'a, T>(
    all: &'a ByPart<T>,
    part: Option<&Name>,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    let key = part.filter(|it| it.is_exact()).map(Name::key);
    let own = key.map(|key| [Some(key), None]).into_iter().flatten();
    own.filter_map(|key| all.get(&key))
        .chain(key.is_none().then(|| all.values()).into_iter().flatten())
}
