//! A process together with its tables.
//!
//! A [`Model`] adds table definitions to a process, and gives each table its own [`Mapping`].

mod columns;
mod definitions;
mod incoming;
mod key;
mod key_description;
mod key_risk;
mod missing_target;
mod model;
mod partial_key;
mod passage;
#[cfg(test)]
mod properties;
mod resolve;
mod reuse;
mod schemas;
mod search;
mod source_defs;
#[cfg(test)]
pub(crate) mod testing;
mod unmapped;

use gglint_catalog::{Mode, ProcessKind};
use gglint_names::{Name, Pattern, TableName, same_ignoring_case};
use gglint_source::Span;
use gglint_syntax::{MapStatement, Statement};
use gglint_tables::{Side, Table, TableId};

pub use self::columns::{Feed, Feeds};
pub use self::definitions::Definitions;
pub use self::incoming::{Incoming, Updates};
pub use self::key::{KeyChoice, MappingKey};
pub use self::key_description::KeyDescription;
pub use self::key_risk::KeyRisk;
pub use self::model::Model;
pub use self::partial_key::PartialKey;
pub use self::passage::Removed;
use self::resolve::Resolved;
pub use self::reuse::{MappingPass, PreviousModel};
pub use self::schemas::{SchemaBindings, SchemaUse};
pub(crate) use self::search::narrowed;
pub use self::source_defs::{SourceDefs, SourceDefsUsage};
pub use self::unmapped::LostColumns;
pub(crate) use self::unmapped::{Unmapped, unmapped_by_all};
use crate::process::{Ddl, EntryId, InForce, MapEntry, Role, ScopeId, SourceText, Switch};
use crate::settings::Settings;
use crate::summary::TableKey;
use crate::upstream::{Supply, Upstream};

/// One source table on its way to one target, or a wildcard whose tables are not known.
///
/// A mapping offers its own statement and the process's parameters, settings and definitions, but no
/// other TABLE or MAP. [`Model::run_pass`] relies on that to skip mappings after an edit, so no
/// public method here may return the model or read another entry.
#[derive(Clone, Copy, Debug)]
pub struct Mapping<'a> {
    pub(crate) model: &'a Model,
    pub entry: &'a MapEntry,
    /// The entry's position in the process.
    pub position: EntryId,
    /// The source as a parameter file would write it.
    pub source: &'a Pattern,
    /// False if unknown text may take this table out of its wildcard. Rules then stay silent.
    pub is_certain: bool,
    ids: [Option<TableId>; 2],
}

impl<'a> Mapping<'a> {
    #[inline]
    fn new(model: &'a Model, resolved: &'a Resolved) -> Self {
        let entry = &model.entries[resolved.entry];
        Self {
            model,
            entry,
            position: resolved.entry,
            source: resolved.expanded.as_deref().unwrap_or(&entry.source),
            is_certain: resolved.is_certain,
            ids: resolved.ids,
        }
    }

    /// The mapping that the entry at `position` would make for `source`, a table without a
    /// definition.
    pub fn undefined(model: &'a Model, position: EntryId, source: &'a Pattern) -> Self {
        let entry = &model.entries[position];
        Self { model, entry, position, source, is_certain: model.gaps.is_empty(), ids: [None; 2] }
    }

    #[inline]
    pub fn statement(&self) -> &'a Statement {
        self.model.statement(self.entry.statement)
    }

    #[inline]
    pub fn map(&self) -> &'a MapStatement {
        self.model.map(self.entry)
    }

    /// The span of the source's name in the statement. Findings about the table point here.
    pub fn span(&self) -> Span {
        self.map().source.span
    }

    /// Whether the table comes from expanding a wildcard.
    pub fn is_expanded(&self) -> bool {
        !std::ptr::eq(self.source, &self.entry.source)
    }

    /// The target as a parameter file would write it. `None` for a plain TABLE.
    pub fn target(&self) -> Option<Pattern> {
        Some(self.entry.target.as_ref()?.receiving(self.source))
    }

    pub fn source_name(&self) -> TableName {
        self.name(Side::Source, self.source)
    }

    pub fn target_name(&self) -> Option<TableName> {
        Some(self.name(Side::Target, &self.target()?))
    }

    /// The name on a side. A plain TABLE has the same name on both sides.
    pub fn name_on(&self, side: Side) -> TableName {
        let target = if side == Side::Target { self.target_name() } else { None };
        target.unwrap_or_else(|| self.source_name())
    }

    fn name(&self, side: Side, written: &Pattern) -> TableName {
        match self.definition(side) {
            Some(table) if same_ignoring_case(&table.name.table, &written.table.text) => {
                let fold = |part: &Option<Name>| part.as_ref().map(|it| it.folded(table.database));
                let (container, schema) = (fold(&written.container), fold(&written.schema));
                TableName { container, schema, table: table.name.table.clone() }
            }
            // The definition is that of a captured table, which a writer has renamed.
            Some(table) => written.folded(table.database),
            None => written.folded(self.model.database(side)),
        }
    }

    #[inline]
    pub fn table_id(&self, side: Side) -> Option<TableId> {
        self.ids[side as usize]
    }

    /// The table's definition, including one that could not be read.
    #[inline]
    pub fn definition(&self, side: Side) -> Option<&'a Table> {
        Some(self.model.definitions.side(side).get(self.table_id(side)?))
    }

    /// The table's definition, unless it could not be read.
    #[inline]
    pub fn table(&self, side: Side) -> Option<&'a Table> {
        self.definition(side).filter(|table| table.is_known())
    }

    /// Whether one definition serves both sides, so that the target is only assumed to match the
    /// source.
    pub fn is_target_assumed(&self) -> bool {
        let sides = self.definition(Side::Source).zip(self.definition(Side::Target));
        sides.is_some_and(|(source, target)| {
            source.place == target.place && source.name == target.name
        })
    }

    /// The target's definition, unless it could not be read or is just the source's.
    pub fn own_target(&self) -> Option<&'a Table> {
        self.table(Side::Target).filter(|_| !self.is_target_assumed())
    }

    /// The source's and the target's definitions, if each side has its own.
    #[inline]
    pub fn both_tables(&self) -> Option<(&'a Table, &'a Table)> {
        self.table(Side::Source).zip(self.table(Side::Target)).filter(|_| !self.is_target_assumed())
    }

    /// Whether enough is known about the mapping to run the rules on it.
    #[inline]
    pub fn is_checkable(&self) -> bool {
        self.ids != [None; 2] && self.is_certain && !self.statement().is_broken
    }

    pub fn in_force(&self, switch: Switch) -> InForce {
        self.model.in_force(self.entry, switch)
    }

    #[inline]
    pub fn is_on(&self, switch: Switch) -> bool {
        self.model.is_on(self.entry, switch)
    }

    /// Whether an Extract reads the table from the database rather than from a trail.
    pub fn is_captured(&self) -> bool {
        self.model.role_for(self.entry) == Some(Role::Capture)
    }

    /// Whether the process is certain to read a database, and not to be a pump that logs in.
    pub fn only_captures(&self) -> bool {
        self.is_captured() && !self.model.may_be_pump()
    }

    /// Whether a Replicat applies the changes to a database table.
    pub fn has_database_target(&self) -> bool {
        // A Big Data Replicat may hold only REPLICAT and MAP.
        let may_be_big_data = self.model.login.is_none()
            && !self.model.is_fragment
            && self.model.gaps.is_empty()
            && self.model.settings.database.is_none()
            && (self.table(Side::Target).is_none() || self.is_target_assumed());
        self.model.is(ProcessKind::Replicat)
            && self.entry.target.is_some()
            && !self.model.has_java_target
            && !may_be_big_data
    }

    /// Whether every change that is applied becomes an insert, so that no row is ever looked up.
    pub fn only_inserts(&self) -> bool {
        let is_applied = |get, as_insert| self.is_on(get) && !self.is_on(as_insert);
        let finds_rows = is_applied(Switch::GetUpdates, Switch::InsertUpdates)
            || is_applied(Switch::GetDeletes, Switch::InsertDeletes)
            || self.is_on(Switch::UpdateInserts);
        !finds_rows
            || self.is_on(Switch::InsertAllRecords)
            || self.model.is_initial_load()
            || self.model.is_exceptions_map(self.entry)
    }

    /// Whether the process has to tell the table's rows apart.
    pub fn needs_key(&self) -> bool {
        let handles_rows = match self.model.kind {
            Some(ProcessKind::Extract) => self.is_captured(),
            _ => self.has_database_target(),
        };
        handles_rows && !self.only_inserts()
    }
}

/// What a mapping may know about its process.
impl<'a> Mapping<'a> {
    #[inline]
    pub fn settings(&self) -> &'a Settings {
        &self.model.settings
    }

    #[inline]
    pub fn definitions(&self) -> &'a Definitions {
        &self.model.definitions
    }

    pub fn process_kind(&self) -> Option<ProcessKind> {
        self.model.kind
    }

    pub fn has_mode(&self, mode: Mode) -> bool {
        self.model.modes.has(mode)
    }

    /// The side that the process logs in to, and that KEYCOLS applies to.
    #[inline]
    pub fn own_side(&self) -> Side {
        self.model.own_side()
    }

    /// The statements of the parameter with this upper-case name.
    pub fn parameters_named(&self, name: &str) -> impl Iterator<Item = &'a Statement> {
        self.model.named(name)
    }

    pub fn upstream(&self) -> &'a Upstream {
        &self.model.upstream
    }

    /// How the table gets into the trail that the process reads.
    pub fn supply(&self) -> Supply<'a> {
        self.upstream().supply(&TableKey::new(self.source, None))
    }

    pub fn ddl(&self) -> Option<Ddl<'a>> {
        self.model.ddl()
    }

    /// The root switch that opens a scope.
    pub fn opening_of(&self, scope: ScopeId) -> &'a Statement {
        self.model.statement(self.model.scopes[scope].statement)
    }

    pub fn text(&self) -> SourceText<'a> {
        SourceText::from(&self.model.parsed)
    }
}
