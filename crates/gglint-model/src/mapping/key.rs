//! The key that each side of a mapping uses.

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::Text;
use gglint_syntax::ColumnName;
use gglint_tables::{Index, IndexKind, Key, KeyKind, KeyRules, Side, Table, choose_key};

use super::Mapping;
use crate::Settings;
use crate::process::Process;
use crate::wording::{MAX_NAMED, joined};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum KeyChoice {
    KeyCols,
    Primary,
    Unique,
    AllColumns,
    Unknown,
}

impl KeyChoice {
    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        ["keycols", "primary", "unique", "all-columns", "unknown"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct MappingKey<'a> {
    /// The statement's KEYCOLS, which overrides any key on the side that the process logs in to.
    pub keycols: Option<&'a [ColumnName]>,
    /// The key that the table has by itself. `None` without a definition.
    pub natural: Option<Key<'a>>,
    /// Another unique key of the target that Replicat prefers, because it matches the source's.
    pub matching_source: Option<&'a Index>,
    database: gglint_names::Database,
}

impl MappingKey<'_> {
    /// What a keyless table has, for a message. Its key may only be disabled or nullable.
    pub fn lack(&self) -> &'static str {
        let has_unusable_key = self.natural.iter().any(|key| key.passed_over().next().is_some());
        if has_unusable_key { "no usable key" } else { "no key" }
    }
}

impl Settings {
    /// How the release and GLOBALS affect the choice of a key.
    pub fn key_rules(&self) -> KeyRules {
        let globals = &self.globals;
        KeyRules {
            // Which default release 18 has is not known, and allowing such keys raises no false
            // alarm.
            allow_nullable: globals
                .flag("ALLOWNULLABLEKEYS")
                .unwrap_or(self.release.is_some_and(|release| release < Release::V19)),
            allow_non_validated: globals.has("ALLOWNONVALIDATEDKEYS"),
            allow_invisible_index: globals.has("ALLOWINVISIBLEINDEXKEYS"),
            ..KeyRules::default()
        }
    }
}

pub(super) fn rules(process: &Process) -> KeyRules {
    let integrated = process.is(ProcessKind::Replicat) && process.modes.has(Mode::Integrated);
    KeyRules { integrated, ..process.settings.key_rules() }
}

impl<'a> Mapping<'a> {
    pub fn key(&self, side: Side) -> MappingKey<'a> {
        let rules = self.model.key_rules.on(side);
        let table = self.definition(side);
        let natural = table.map(|table| choose_key(table, &rules));
        let keycols = self.map().columns("KEYCOLS").filter(|_| side == self.model.own_side());
        let has_choice = side == Side::Target
            && keycols.is_none()
            && table.is_some_and(|table| {
                table.indexes().iter().filter(|it| it.is_unique()).count() > 1
            });
        let matching_source = natural.as_ref().filter(|_| has_choice).and_then(|natural| {
            let index = self.index_matching_source(natural, &rules)?;
            natural.index.is_some_and(|chosen| !std::ptr::eq(chosen, index)).then_some(index)
        });
        let database = table.map_or_else(|| self.model.database(side), |table| table.database);
        MappingKey { keycols, natural, matching_source, database }
    }

    /// The side that the process logs in to, or the source if the target's key is unknown.
    pub fn side_with_known_key(&self) -> Side {
        let side = self.model.own_side();
        let tells_key = |table: &Table| {
            table.has_constraints()
                || choose_key(table, &self.model.key_rules.on(side)).kind != KeyKind::Unknown
        };
        if self.definition(side).is_some_and(tells_key) { side } else { Side::Source }
    }

    /// The key that finds rows, and its side: KEYCOLS, or else the key on
    /// [`Self::side_with_known_key`]. [`Self::key_risk`] says whether that key is good enough.
    pub fn key_in_use(&self) -> (Side, MappingKey<'a>) {
        let is_own =
            self.map().columns("KEYCOLS").is_some() || self.definition(Side::Source).is_none();
        let side = if is_own { self.model.own_side() } else { self.side_with_known_key() };
        (side, self.key(side))
    }

    fn index_matching_source(&self, target: &Key<'a>, rules: &KeyRules) -> Option<&'a Index> {
        let keeps_own = rules.allow_nullable
            || self.model.settings.globals.has("USEALLKEYCOLUMNS")
            || self.parameters_named("USEALLKEYCOLUMNS").next().is_some();
        let source = self.key(Side::Source).natural.filter(|_| !keeps_own)?;
        target.matching_source(source.columns().map(|column| column.name.as_str()))
    }
}

/// Wraps a table's own key, for use outside any mapping.
impl<'a> From<Key<'a>> for MappingKey<'a> {
    fn from(key: Key<'a>) -> Self {
        Self {
            keycols: None,
            matching_source: None,
            database: key.table.database,
            natural: Some(key),
        }
    }
}

impl<'a> MappingKey<'a> {
    pub fn choice(&self) -> KeyChoice {
        match (self.keycols, self.matching_source, self.natural.as_ref().map(|key| key.kind)) {
            (Some(_), ..) => KeyChoice::KeyCols,
            (_, Some(index), _) if index.kind != IndexKind::PrimaryKey => KeyChoice::Unique,
            (.., Some(KeyKind::Primary)) => KeyChoice::Primary,
            (.., Some(KeyKind::Unique)) => KeyChoice::Unique,
            (.., Some(KeyKind::AllColumns)) => KeyChoice::AllColumns,
            _ => KeyChoice::Unknown,
        }
    }

    /// The constraint or index in use.
    pub fn index(&self) -> Option<&'a Index> {
        self.matching_source.or(self.natural.as_ref()?.index).filter(|_| self.keycols.is_none())
    }

    /// The key's column names as the database stores them. Empty if they are not known.
    pub fn columns(&self) -> Vec<Text> {
        match (self.keycols, &self.natural, self.matching_source) {
            (Some(names), ..) => {
                names.iter().map(|column| column.name.folded(self.database)).collect()
            }
            (_, Some(key), Some(index)) => {
                key.table.columns_at(&index.columns).map(|column| column.name.clone()).collect()
            }
            (_, Some(key), None) => key.columns().map(|column| column.name.clone()).collect(),
            _ => Vec::new(),
        }
    }

    /// Such as `WHERE STARS = ? AND LANG = ?`, if the columns are known.
    pub fn where_clause(&self) -> Option<String> {
        let columns = self.columns();
        let tests = columns.iter().take(MAX_NAMED).map(|column| format!("{column} = ?"));
        let rest = if columns.len() > MAX_NAMED { " AND …" } else { "" };
        (!columns.is_empty()).then(|| format!("WHERE {}{rest}", joined(tests, " AND ")))
    }

    /// The columns that an all-column key cannot hold.
    pub fn left_out(&self) -> impl Iterator<Item = &'a gglint_tables::Column> {
        let natural = self.natural.iter().filter(|_| self.keycols.is_none());
        natural.flat_map(|key| key.left_out()).map(|(column, _)| column)
    }

    /// Why this is the key, in one line without a capital or a full stop.
    pub fn reason(&self) -> String {
        match (self.keycols, &self.natural, self.matching_source) {
            (Some(_), ..) => "KEYCOLS".to_owned(),
            (_, _, Some(index)) => format!("{index}, which matches the source's key"),
            (_, Some(key), _) => key.reason(),
            _ => "no definition".to_owned(),
        }
    }
}
