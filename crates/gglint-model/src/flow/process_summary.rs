//! The facts about one process that other processes' rules need.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gglint_catalog::{Mode, ProcessKind};
use gglint_names::{Database, TableName, Text, upper};
use gglint_source::{Span, TiVec};
use gglint_syntax::Arg;
use gglint_tables::{Group, GroupMode, KeyRules, Side, Table, TableId};
use rustc_hash::FxBuildHasher;

use super::index::{Activity, SchemaRuns};
use super::{EntrySummary, Fetching, OutputTrail, ProcessFacts, TableKey};
use crate::mapping::{Definitions, Model, narrowed};
use crate::patterns::PatternIndex;
use crate::process::{Exclude, Role, TrailId};

/// A summary is far smaller than the syntax tree, which can be dropped once it is made.
#[derive(Debug)]
pub struct ProcessSummary {
    pub path: Arc<Path>,
    pub(super) folder: u64,
    /// The group's name as written, or else the file's.
    pub name: Text,
    pub(super) name_key: u64,
    /// `None` for a file that takes no part in a flow.
    pub role: Option<Role>,
    /// Whether an Extract that is taken to capture could also be a pump.
    pub may_be_pump: bool,
    /// Where a finding about the whole process stands.
    pub span: Span,
    pub(super) login: Option<u64>,
    /// Whether no unknown text can hide a table or a setting.
    pub is_complete: bool,
    pub is_fragment: bool,
    pub is_load: bool,
    /// The Replicat that an initial load's RMTTASK starts.
    pub(super) task: Option<u64>,
    pub trails: TiVec<TrailId, OutputTrail>,
    /// The trail that a command file says it reads.
    pub reads: Option<Text>,
    pub items: Vec<EntrySummary>,
    /// The tables of the items that have a definition, in the same order.
    pub tables: Vec<DefinedTable>,
    pub definitions: Definitions,
    pub key_rules: KeyRules,
    pub facts: ProcessFacts,
    pub fetching: Fetching,
    /// Whose letter case applies to source names.
    database: Database,
    excludes: Vec<Exclude>,
    exclude_index: OnceLock<PatternIndex>,
    pub(super) schema_runs: [OnceLock<SchemaRuns>; Activity::COUNT],
}

#[derive(Clone, Copy, Debug)]
pub struct DefinedTable {
    pub item: u32,
    ids: [Option<TableId>; 2],
}

impl ProcessSummary {
    /// `group` is what a command file beside the parameter file says about the process.
    pub fn of(model: &Model, group: Option<&Group>) -> Self {
        let (root, role) = (&model.parsed.root, role(model));
        let stem = root.name().split('.').next().map(Text::new).unwrap_or_default();
        let name = model.group().and_then(Arg::text).map_or(stem, Text::new);
        let task = model.named("RMTTASK").find_map(|it| it.value_of("GROUP")?.text());
        let reads_file = model.named("EXTFILE").next().is_some() && role == Some(Role::Apply);
        let mut summary = Self {
            path: root.path.clone(),
            folder: hash(root.path.parent().map(Path::as_os_str)),
            name_key: hash(upper(&name)),
            name,
            role,
            may_be_pump: role.is_some() && model.may_be_pump(),
            span: model.group().map_or(Span::new(root.id, 0..0), |group| group.span),
            login: model.login.as_ref().and_then(|login| login.identity.as_ref()).map(hash),
            is_complete: model.shows_all_tables(),
            is_fragment: model.is_fragment,
            is_load: model.modes.has(Mode::InitialLoad)
                || group.is_some_and(|group| group.mode == GroupMode::InitialLoad)
                || reads_file,
            task: task.map(|group| hash(upper(group))),
            trails: model.trails.iter().map(|trail| OutputTrail::of(model, trail)).collect(),
            reads: group.and_then(|group| group.reads.clone()),
            items: Vec::new(),
            tables: Vec::new(),
            definitions: model.definitions.clone(),
            key_rules: model.key_rules,
            facts: ProcessFacts::of(model),
            fetching: match model.is(ProcessKind::Extract) && !model.is_fragment {
                true => Fetching::of(model),
                false => Fetching::default(),
            },
            database: model.database(Side::Source),
            excludes: model.excludes().raw.to_vec(),
            exclude_index: OnceLock::new(),
            schema_runs: Default::default(),
        };
        if role.is_some() {
            summary.read_items(model);
        }
        summary
    }

    fn read_items(&mut self, model: &Model) {
        self.items.reserve_exact(model.entries.len());
        let mut mappings = model.mappings().peekable();
        for (position, entry) in model.entries.iter_enumerated().filter(|(_, it)| it.is_live()) {
            let item = EntrySummary::of(model, entry, self.items.last());
            let options = item.options();
            self.facts.has_keycols |= options.keycols.is_some();
            self.facts.has_slices |= options.slice.is_some();
            self.facts.has_threads |= options.threads.is_some() && !self.facts.ignores_threads;
            while let Some(mapping) = mappings.next_if(|mapping| mapping.position == position) {
                let ids = [Side::Source, Side::Target].map(|side| mapping.table_id(side));
                if ids != [None; 2] && item.is_ordinary {
                    self.tables.push(DefinedTable { item: self.items.len() as u32, ids });
                }
            }
            self.items.push(item);
        }
        for name in model.named("SEQUENCE").filter_map(|statement| statement.args().first()) {
            let pattern = name.pattern();
            self.items
                .extend(pattern.map(|it| EntrySummary::bare(TableKey::new(&it, None), name.span)));
        }
    }

    pub fn is(&self, role: Role) -> bool {
        self.role == Some(role)
    }

    pub fn has(&self, activity: Activity) -> bool {
        self.role.is_some_and(|role| match activity {
            Activity::Writes => role != Role::Apply,
            Activity::Reads => !self.only_captures(),
            Activity::Captures => role == Role::Capture,
            Activity::Applies => role == Role::Apply,
        })
    }

    /// Whether it is certain to read a database, and not a trail.
    pub fn only_captures(&self) -> bool {
        self.is(Role::Capture) && !self.may_be_pump
    }

    /// Whether the two are certain to reach one database.
    pub fn shares_login(&self, other: &Self) -> bool {
        self.login.is_some() && (self.login, self.folder) == (other.login, other.folder)
    }

    /// Whether an exclude takes all of `name` out of the wildcards under a trail.
    pub fn excludes(&self, name: &TableKey, trail: Option<TrailId>) -> bool {
        self.exclude_candidates(name).any(|exclude| {
            exclude.trail.zip(trail).is_none_or(|(own, other)| own == other)
                && exclude.selects(&name.pattern(), self.database)
        })
    }

    /// False only if no exclude takes `name`, under any trail or container.
    #[inline]
    pub(super) fn may_exclude(&self, name: &TableKey) -> bool {
        !self.excludes.is_empty() && self.exclude_candidates(name).next().is_some()
    }

    #[inline]
    fn exclude_candidates<'a>(&'a self, name: &'a TableKey) -> impl Iterator<Item = &'a Exclude> {
        let index = self.exclude_index.get_or_init(|| {
            let mut index = PatternIndex::default();
            self.excludes.iter().enumerate().for_each(|(id, it)| index.insert(&it.pattern, id));
            index
        });
        index.candidates_for(name.schema_key(), &name.table).map(|id| &self.excludes[id])
    }

    /// Whether an exclude may take some of a wildcard's tables.
    pub fn excludes_some(&self, name: &TableKey) -> bool {
        let name = name.pattern();
        self.excludes.iter().any(|exclude| exclude.pattern.may_overlap(&name))
    }

    /// Whether the statement acts on some tables of `source`, a name that overlaps its source.
    #[inline]
    pub fn takes(&self, item: &EntrySummary, source: &TableKey) -> bool {
        item.source.is_exact() || !self.excludes(source, item.trail)
    }

    /// Whether the statement writes some tables of `output`, a name that overlaps its output.
    #[inline]
    pub fn gives(&self, item: &EntrySummary, output: &TableKey) -> bool {
        item.source.is_exact()
            || self.excludes.is_empty()
            || self.takes(item, &item.source_for(output))
    }

    /// The defined tables of the item at this position.
    pub fn tables_of(&self, item: usize) -> &[DefinedTable] {
        let rest = &self.tables[self.tables.partition_point(|it| (it.item as usize) < item)..];
        &rest[..rest.partition_point(|it| it.item as usize == item)]
    }

    pub fn table(&self, table: &DefinedTable, side: Side) -> Option<&Table> {
        Some(self.definitions.side(side).get(table.ids[side as usize]?))
    }

    pub fn source_of(&self, table: &DefinedTable) -> TableKey {
        let written = &self.items[table.item as usize].source;
        let definition = || self.table(table, Side::Source).or(self.table(table, Side::Target));
        match (!written.is_exact()).then(definition).flatten() {
            Some(table) => TableKey::new(&narrowed(&written.pattern(), table), Some(written)),
            None => written.clone(),
        }
    }

    /// The definition of a source table.
    pub fn definition_of(&self, name: &TableKey) -> Option<&Table> {
        let (tables, name) = (&self.definitions.source, name.is_exact().then(|| name.pattern())?);
        super::pairing::only(tables.matching(&name)).map(|id| tables.get(id))
    }

    /// A source table's name, as findings give it.
    pub fn table_name(&self, name: &TableKey) -> TableName {
        name.pattern().folded(self.definition_of(name).map_or(self.database, |it| it.database))
    }
}

impl DefinedTable {
    pub fn id(&self, side: Side) -> Option<TableId> {
        self.ids[side as usize]
    }
}

fn role(model: &Model) -> Option<Role> {
    // An include that nothing includes is loaded only when it is named, so it must not count.
    if model.is_fragment && !upper(model.parsed.root.name()).contains(".PRM") {
        return None;
    }
    model.role()
}

pub(super) fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
