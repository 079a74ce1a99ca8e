//! Binds a DDL file without schema names to a schema, if the parameter files show only one schema
//! that it can belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Name, Pattern, Text, same_ignoring_case, upper};
use gglint_tables::{Side, Table};

use super::Definitions;
use crate::process::Process;

/// For each schemaless file and side, the schemas in which one process looks for the file's tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SchemaUse(BTreeMap<FileOnSide, SchemaEvidence>);

#[derive(Clone, Debug, Default, PartialEq)]
struct SchemaEvidence {
    /// The schemas in which a statement names one of the file's tables.
    named: BTreeSet<Text>,
    /// The schemas in which a wildcard would select the file's tables.
    wildcards: BTreeSet<Text>,
}

/// For each schemaless file and side, the likely schemas, judged from all processes that use the
/// file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SchemaBindings(Arc<BTreeMap<FileOnSide, BTreeSet<Text>>>);

type FileOnSide = (Arc<PathBuf>, usize);

impl SchemaUse {
    pub fn of(process: &Process, definitions: &Definitions) -> Self {
        let mut evidence = Self::default();
        for entry in process.entries.iter().filter(|entry| entry.is_live()) {
            let target = entry.target.as_ref().map(|target| target.receiving(&entry.source));
            evidence.add(definitions, Side::Source, &entry.source);
            target.inspect(|target| evidence.add(definitions, Side::Target, target));
        }
        evidence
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
            let evidence = self.0.entry((table.place.file.clone(), side as usize)).or_default();
            let evidence = if pattern.table.is_exact() {
                &mut evidence.named
            } else {
                &mut evidence.wildcards
            };
            evidence.insert(upper(&schema.text));
        }
    }
}

impl SchemaBindings {
    pub fn of<'a>(uses: impl IntoIterator<Item = &'a SchemaUse>) -> Self {
        let mut all = BTreeMap::<_, SchemaEvidence>::new();
        for (file, evidence) in uses.into_iter().flat_map(|used| &used.0) {
            let merged = all.entry(file.clone()).or_default();
            merged.named.extend(evidence.named.iter().cloned());
            merged.wildcards.extend(evidence.wildcards.iter().cloned());
        }
        // A wildcard fits any file, so a statement that names a table is the better evidence.
        let best = |evidence: SchemaEvidence| {
            if evidence.named.is_empty() { evidence.wildcards } else { evidence.named }
        };
        Self(Arc::new(all.into_iter().map(|(file, evidence)| (file, best(evidence))).collect()))
    }

    /// Whether a table that was defined without a schema is in `schema`.
    pub(super) fn serves(&self, table: &Table, side: Side, schema: Option<&Name>) -> bool {
        let Some(schema) = schema.filter(|schema| !schema.is_star()) else { return true };
        let bound = self.0.get(&(table.place.file.clone(), side as usize));
        bound.is_some_and(|bound| {
            bound.len() == 1 && bound.iter().all(|it| same_ignoring_case(it, &schema.text))
        })
    }

    /// The files that could belong to several schemas, and so are bound to none, with those
    /// schemas.
    pub fn ambiguous(&self) -> impl Iterator<Item = (&Arc<PathBuf>, &BTreeSet<Text>)> {
        self.0
            .iter()
            .filter(|(_, schemas)| schemas.len() > 1)
            .map(|((file, _), schemas)| (file, schemas))
    }
}
