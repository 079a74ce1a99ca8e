//! DDL without schema names serves the one schema that it can belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use gglint_names::{Name, Pattern, Text, same_ignoring_case, upper};
use gglint_tables::{Side, Table};

use super::Definitions;
use crate::process::Process;

/// The schemas in which a process looks for the tables of each such file, on each side.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SchemaUse(BTreeMap<(Arc<Path>, usize), Claims>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Claims {
    /// Statements name one of the file's tables in these schemas.
    named: BTreeSet<Text>,
    /// Wildcards would take them in these.
    wildcards: BTreeSet<Text>,
}

/// The schema that each such file belongs to, by the processes that share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SchemaBindings(BTreeMap<(Arc<Path>, usize), BTreeSet<Text>>);

impl SchemaUse {
    pub fn of(process: &Process, definitions: &Definitions) -> Self {
        let mut claims = Self::default();
        for entry in process.entries.iter().filter(|entry| entry.is_live()) {
            let target = entry.target.as_ref().map(|target| target.receiving(&entry.source));
            claims.add(definitions, Side::Source, &entry.source);
            target.inspect(|target| claims.add(definitions, Side::Target, target));
        }
        claims
    }

    fn add(&mut self, definitions: &Definitions, side: Side, pattern: &Pattern) {
        let set = definitions.side(side);
        let Some(schema) =
            pattern.schema.as_ref().filter(|it| it.is_exact() && set.has_schemaless())
        else {
            return;
        };
        let tables = || set.matching(pattern).map(|id| set.get(id));
        if tables().any(|table| table.name.schema.is_some()) {
            return;
        }
        for table in tables() {
            let claims = self.0.entry((table.place.file.clone(), side as usize)).or_default();
            let claims =
                if pattern.table.is_exact() { &mut claims.named } else { &mut claims.wildcards };
            claims.insert(upper(&schema.text));
        }
    }
}

impl SchemaBindings {
    pub fn of<'a>(uses: impl IntoIterator<Item = &'a SchemaUse>) -> Self {
        let mut all = BTreeMap::<_, Claims>::new();
        for (file, claims) in uses.into_iter().flat_map(|used| &used.0) {
            let merged = all.entry(file.clone()).or_default();
            merged.named.extend(claims.named.iter().cloned());
            merged.wildcards.extend(claims.wildcards.iter().cloned());
        }
        // A wildcard fits any file, so a statement that names a table is the better evidence.
        let best =
            |claims: Claims| if claims.named.is_empty() { claims.wildcards } else { claims.named };
        Self(all.into_iter().map(|(file, claims)| (file, best(claims))).collect())
    }

    /// Whether a table that was defined without a schema is in `schema`.
    pub(super) fn serves(&self, table: &Table, side: Side, schema: Option<&Name>) -> bool {
        let Some(schema) = schema.filter(|schema| !schema.is_star()) else { return true };
        let bound = self.0.get(&(table.place.file.clone(), side as usize));
        bound.is_some_and(|bound| {
            bound.len() == 1 && bound.iter().all(|it| same_ignoring_case(it, &schema.text))
        })
    }

    /// The files that could belong to several schemas, and so serve none, with those schemas.
    pub fn ambiguous(&self) -> impl Iterator<Item = (&Arc<Path>, &BTreeSet<Text>)> {
        self.0
            .iter()
            .filter(|(_, schemas)| schemas.len() > 1)
            .map(|((file, _), schemas)| (file, schemas))
    }
}
