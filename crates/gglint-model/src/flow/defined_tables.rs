//! Which tables of a process have a definition. The flow rules read this after the model is gone.

use gglint_names::TableName;
use gglint_tables::{KeyRules, Side, Table, TableId};

use super::pairing::only;
use crate::mapping::{Definitions, Model, narrowed};
use crate::summary::{ProcessSummary, TableKey};

#[derive(Debug, Default)]
pub struct DefinedTables {
    /// In the order of the process's statements.
    pub tables: Vec<DefinedTable>,
    pub definitions: Definitions,
    pub key_rules: KeyRules,
}

#[derive(Clone, Copy, Debug)]
pub struct DefinedTable {
    /// A position in [`ProcessSummary::items`].
    pub item: u32,
    ids: [Option<TableId>; 2],
}

impl DefinedTables {
    pub fn of(model: &Model, summary: &ProcessSummary) -> Self {
        let mut tables = Vec::new();
        let live = model.entries.iter_enumerated().filter(|(_, entry)| entry.is_live());
        for ((item, entry), (position, _)) in (0..).zip(&summary.items).zip(live) {
            for mapping in model.mappings_of(position).filter(|_| entry.is_ordinary) {
                let ids = [Side::Source, Side::Target].map(|side| mapping.table_id(side));
                tables.extend((ids != [None; 2]).then_some(DefinedTable { item, ids }));
            }
        }
        tables.shrink_to_fit();
        Self { tables, definitions: model.definitions.clone(), key_rules: model.key_rules }
    }

    /// The tables of the statement at this position in [`ProcessSummary::items`].
    pub fn of_item(&self, item: usize) -> &[DefinedTable] {
        let rest = &self.tables[self.tables.partition_point(|it| (it.item as usize) < item)..];
        &rest[..rest.partition_point(|it| it.item as usize == item)]
    }

    pub fn table(&self, table: &DefinedTable, side: Side) -> Option<&Table> {
        Some(self.definitions.side(side).get(table.id(side)?))
    }

    pub fn source_of(&self, summary: &ProcessSummary, table: &DefinedTable) -> TableKey {
        let written = &summary.items[table.item as usize].source;
        let definition = || self.table(table, Side::Source).or(self.table(table, Side::Target));
        match (!written.is_exact()).then(definition).flatten() {
            Some(table) => TableKey::new(&narrowed(&written.pattern(), table), Some(written)),
            None => written.clone(),
        }
    }

    /// The definition of a source table.
    pub fn definition_of(&self, name: &TableKey) -> Option<&Table> {
        let (tables, name) = (&self.definitions.source, name.is_exact().then(|| name.pattern())?);
        only(tables.matching(&name)).map(|id| tables.get(id))
    }

    /// A source table's name, as findings give it.
    pub fn table_name(&self, summary: &ProcessSummary, name: &TableKey) -> TableName {
        name.pattern().folded(self.definition_of(name).map_or(summary.database, |it| it.database))
    }
}

impl DefinedTable {
    pub fn id(&self, side: Side) -> Option<TableId> {
        self.ids[side as usize]
    }
}
