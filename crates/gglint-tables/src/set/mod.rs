//! The combined tables of one side, indexed for lookup by name and by wildcard.

mod combine;
mod file_in_set;
mod merge;
mod run_ddl;
mod trandata;

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use gglint_names::{
    Database, Name, NameKind, Pattern, TableName, Text, TrigramIndex, caseless_hash, upper,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::combine::combine;
use self::file_in_set::{FileInSet, sources};
pub use self::trandata::Trandata;
use crate::invalid_utf8::is_undecoded_name;
use crate::migration::is_undo;
use crate::table_store::{agree, may_agree, name_hash};
use crate::{DefinitionFile, ForeignKey, Format, Prefix, Problem, Table};

/// Ids run from 0 in name order: by schema, then table, then container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(NonZeroU32);

/// An id holds its position plus one, so that an `Option` of it takes no more room.
impl TableId {
    #[inline]
    pub fn at(position: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(position))
    }

    #[inline]
    fn position(self) -> usize {
        self.0.get() as usize - 1
    }
}

type Ranges = SmallVec<[Range<u32>; 2]>;

/// The tables of one side.
#[derive(Debug, Default)]
pub struct TableSet {
    tables: Vec<Arc<Table>>,
    /// Maps the hash of a schema and a table name to ids. A range can hold other names too.
    by_name: FxHashMap<u64, Range<u32>>,
    schemas: Vec<Schema>,
    has_schemaless: bool,
    /// The ids of each container's tables, by the [`container_key`]. It is empty if no table has a
    /// container.
    by_container: FxHashMap<Option<u64>, Vec<u32>>,
    has_partitions: bool,
    has_mysql: bool,
    trandata: Trandata,
    problems: Vec<Problem>,
    files: Vec<Arc<DefinitionFile>>,
}

#[derive(Debug, Default)]
struct Schema {
    /// The name in upper case. It is empty for the tables that have no schema.
    name: Text,
    ids: Range<u32>,
    /// One table from each container in which all of the schema's tables are known, by the
    /// [`container_key`].
    listed_by: FxHashMap<Option<u64>, Vec<TableId>>,
    /// It is built when the first wildcard needs it.
    trigrams: OnceLock<TrigramIndex>,
}

fn schema_key(name: &TableName) -> Text {
    upper(name.schema.as_deref().unwrap_or_default())
}

/// A hash of the container's name that ignores letter case.
fn container_key(name: &TableName) -> Option<u64> {
    name.container.as_deref().map(caseless_hash)
}

impl TableSet {
    /// The order of `files` does not matter.
    pub fn build(files: &[(Arc<DefinitionFile>, Prefix)]) -> Self {
        let is_used = |file: &DefinitionFile| match file.content.format {
            _ if file.format().is_none() && file.refusal.is_none() => false,
            Format::Ddl => !is_undo(&file.path),
            _ => true,
        };
        let mut files: Vec<_> = files.iter().filter(|(file, _)| is_used(file)).collect();
        files.sort_by_cached_key(|(file, prefix)| {
            (file.content.format, file.path.clone(), prefix.to_string())
        });
        files.dedup_by(|a, b| a.0.path == b.0.path && a.1 == b.1);
        let sources = sources(&files);

        let (tables, undefined) = combine(&sources);
        let mut set = Self::index(tables);

        set.add_logging(&sources);
        set.trandata = Trandata::of(files.iter().flat_map(|(file, _)| &file.content.logging));
        set.find_listed_schemas(
            &undefined,
            files.iter().any(|(file, _)| file.content.may_hide_tables),
        );
        let mut problems = Vec::new();
        for (file, _) in &files {
            problems.extend(file.refusal.iter().chain(&file.content.problems).cloned());
        }
        problems.extend(set.iter().filter_map(|(_, table)| table.unknown_because()).cloned());
        problems.sort();
        problems.dedup();
        let mut files: Vec<_> = files
            .iter()
            .map(|(file, _)| file)
            .filter(|file| file.refusal.is_none())
            .cloned()
            .collect();
        files.dedup_by(|a, b| a.path == b.path);
        Self { problems, files, ..set }
    }

    fn index(mut tables: Vec<Arc<Table>>) -> Self {
        let caseless = |table: &Arc<Table>| (schema_key(&table.name), upper(&table.name.table));
        tables.sort_by_cached_key(caseless);
        let is_alike = |a: &Arc<Table>, b: &Arc<Table>| caseless(a) == caseless(b);
        for alike in tables.chunk_by_mut(is_alike).filter(|alike| alike.len() > 1) {
            alike.sort_by_cached_key(|table| {
                let TableName { container, schema, table } = table.name.clone();
                (schema, table, container)
            });
        }
        let mut set = Self::default();
        set.by_name.reserve(tables.len());
        for (id, table) in (0..).zip(&tables) {
            let hash = name_hash(table.name.schema.as_deref(), &table.name.table);
            set.by_name.entry(hash).or_insert(id..id).end = id + 1;
            set.has_schemaless |= table.name.schema.is_none() && table.is_table();
            set.has_partitions |= table.partition_of().is_some();
            set.has_mysql |= table.database == gglint_names::Database::MySql;
            let name = schema_key(&table.name);
            match set.schemas.last_mut() {
                Some(schema) if schema.name == name => schema.ids.end = id + 1,
                _ => set.schemas.push(Schema { name, ids: id..id + 1, ..Schema::default() }),
            }
        }
        if tables.iter().any(|table| table.name.container.is_some()) {
            for (id, table) in (0..).zip(&tables) {
                set.by_container.entry(container_key(&table.name)).or_default().push(id);
            }
        }
        Self { tables, ..set }
    }

    fn add_logging(&mut self, sources: &[FileInSet<'_>]) {
        // Commands come first, since logging for the whole database only adds to what is known.
        for source in sources.iter().rev() {
            for command in &source.file.content.logging {
                let ids: Vec<_> = match command.tables.clone() {
                    Some(mut tables) => {
                        tables.container = tables.container.or(source.prefix.container.clone());
                        self.matching(&tables).collect()
                    }
                    None => self
                        .iter()
                        .filter(|(_, table)| table.logging().is_some())
                        .map(|(id, _)| id)
                        .collect(),
                };
                for id in ids {
                    let table = &mut self.tables[id.position()];
                    if table.database == Database::Oracle
                        && table.logging().is_none_or(|logging| logging.format != Format::Export)
                        && table.is_known()
                    {
                        Arc::make_mut(table).log(
                            &command.groups,
                            source.file.content.format,
                            &command.place,
                        );
                    }
                }
            }
        }
    }

    /// Finds the schemas whose tables are all known. DDL is incomplete for a schema if it refers to
    /// a table there that it never creates.
    fn find_listed_schemas(&mut self, undefined: &[TableName], may_hide_tables: bool) {
        let mut partial: BTreeSet<_> = undefined.iter().map(schema_key).collect();
        for (_, table) in self.iter().filter(|(_, table)| table.format == Format::Ddl) {
            let orphans = table.foreign_keys.iter().filter(|key| self.parent(table, key).is_none());
            partial.extend(orphans.map(|key| schema_key(&parent_name(table, key))));
        }
        let may_hide_tables = may_hide_tables || partial.contains("");
        for schema in &mut self.schemas {
            let tables = &self.tables[schema.ids.start as usize..schema.ids.end as usize];
            if tables.iter().any(|table| !table.is_known() && is_undecoded_name(&table.name)) {
                continue;
            }
            let is_whole = !may_hide_tables && !partial.contains(&schema.name);
            let mut containers = BTreeSet::new();
            let listing = schema.ids.clone().filter(|&id| {
                let table = &self.tables[id as usize];
                let lists =
                    table.format == Format::Export || (is_whole && table.format == Format::Ddl);
                lists && table.is_table() && containers.insert(&table.name.container)
            });
            for id in listing {
                let container = container_key(&self.tables[id as usize].name);
                schema.listed_by.entry(container).or_default().push(TableId::at(id));
            }
        }
    }

    #[inline]
    pub fn get(&self, id: TableId) -> &Table {
        &self.tables[id.position()]
    }

    /// The tables, without views and similar objects: see [`Table::is_table`].
    pub fn iter(&self) -> impl Iterator<Item = (TableId, &Table)> {
        let tables = (0..).map(TableId::at).zip(self.tables.iter().map(|table| &**table));
        tables.filter(|(_, table)| table.is_table())
    }

    /// The number of ids, including those of views and similar objects.
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// The tables that a pattern selects, in name order. A view or a synonym is found only by its
    /// exact name. A definition with a container hides the same table without a container. A name
    /// in the pattern's letter case hides the same name in another case.
    pub fn matching(&self, pattern: &Pattern) -> impl Iterator<Item = TableId> {
        let is_selected = move |table: &Table| {
            (table.is_table() || pattern.table.is_exact())
                && pattern.matches(&table.name, table.database)
        };
        let container = pattern.container.as_ref().filter(|it| it.is_exact());
        let ranges = self.in_container(self.candidates(pattern), container.map(|it| &*it.text));
        let ids = ranges.into_iter().flatten().map(TableId::at);
        let has_same_case = move |table: &Table| {
            let schemas = pattern.schema.as_ref().zip(table.name.schema.as_ref());
            table.database.ignores_case()
                && table.name.table == pattern.table.text
                && schemas.is_some_and(|(own, stored)| own.text == *stored)
        };
        let goes_by_case = pattern.table.is_exact()
            && ids.clone().map(|id| self.get(id)).any(|it| has_same_case(it) && is_selected(it));
        ids.filter(move |&id| {
            let name = &self.get(id).name;
            if goes_by_case && name.schema.is_some() && !has_same_case(self.get(id)) {
                return false;
            }
            let later = self.tables[id.position() + 1..].iter();
            let mut namesakes = later.take_while(|next| {
                !self.by_container.is_empty()
                    && name.container.is_none()
                    && next.name.container.is_some()
                    && next.name.table == name.table
                    && next.name.schema == name.schema
            });
            is_selected(self.get(id)) && !namesakes.any(|next| is_selected(next))
        })
    }

    /// Narrows the ranges to the tables that are in this container or have none. Hundreds of
    /// containers may each have the same tables.
    #[inline]
    fn in_container(&self, ranges: Ranges, container: Option<&str>) -> Ranges {
        let Some(container) = container.filter(|_| self.by_container.len() > 1) else {
            return ranges;
        };
        let lists = [None, Some(caseless_hash(container))].map(|it| self.by_container.get(&it));
        let mut found = Ranges::new();
        for range in ranges {
            let start = found.len();
            for ids in lists.iter().flatten() {
                let later = &ids[ids.partition_point(|&id| id < range.start)..];
                found.extend(later.iter().take_while(|&&id| id < range.end).map(|&id| id..id + 1));
            }
            found[start..].sort_unstable_by_key(|it| it.start);
        }
        found
    }

    /// Ranges of ids that hold every match, in order.
    #[inline]
    fn candidates(&self, pattern: &Pattern) -> Ranges {
        let schemaless = self.schemas.first().filter(|schema| schema.name.is_empty());
        if let Some(schema) =
            pattern.schema.as_ref().filter(|schema| schema.is_exact() && pattern.table.is_exact())
        {
            let schemas = [schemaless.map(|_| None), Some(Some(schema.text.as_str()))];
            let hashes =
                schemas.into_iter().flatten().map(|schema| name_hash(schema, &pattern.table.text));
            return hashes.filter_map(|hash| self.by_name.get(&hash).cloned()).collect();
        }
        if pattern.table.kind == NameKind::Unknown {
            return SmallVec::new();
        }
        let start = upper(pattern.table.fixed_prefix());
        let schemas = self.schemas_for(pattern).iter().filter(|schema| !schema.name.is_empty());
        let mut ranges = SmallVec::new();
        for Schema { ids, trigrams, .. } in schemaless.into_iter().chain(schemas) {
            let tables = &self.tables[ids.start as usize..ids.end as usize];
            let found = starting_with(tables, &start, pattern.table.is_exact(), |table| {
                upper(&table.name.table)
            });
            if TrigramIndex::helps(&pattern.table, found.len()) {
                let names = ids.clone().zip(tables.iter().map(|table| &*table.name.table));
                let index = trigrams.get_or_init(|| TrigramIndex::new(names));
                let holding = index.candidates(&pattern.table).unwrap_or_default();
                ranges.extend(holding.iter().map(|&id| id..id + 1));
            } else if !found.is_empty() {
                ranges.push(ids.start + found.start as u32..ids.start + found.end as u32);
            }
        }
        ranges
    }

    fn schemas_for(&self, pattern: &Pattern) -> &[Schema] {
        pattern.schema.as_ref().map_or(&self.schemas, |schema| self.schemas_named(schema))
    }

    fn schemas_named(&self, schema: &Name) -> &[Schema] {
        let start = upper(schema.fixed_prefix());
        &self.schemas
            [starting_with(&self.schemas, &start, schema.is_exact(), |schema| schema.name.clone())]
    }

    /// The table that a foreign key of `child` refers to.
    pub fn parent(&self, child: &Table, key: &ForeignKey) -> Option<TableId> {
        self.referred_to(child, &parent_name(child, key))
    }

    /// The partitioned table whose definition stands for this PostgreSQL partition. `None` also
    /// if the partition has a fault of its own.
    pub fn partitioned_table(&self, partition: &Table) -> Option<TableId> {
        let name = partition.partition_of()?;
        let is_sound = partition.unsupported_replica_identity().is_none();
        self.referred_to(partition, name).filter(|&id| is_sound && self.get(id).is_known())
    }

    /// Whether any table is a partition of another.
    pub fn has_partitions(&self) -> bool {
        self.has_partitions
    }

    /// Whether any table is MySQL's.
    pub fn has_mysql(&self) -> bool {
        self.has_mysql
    }

    fn referred_to(&self, child: &Table, name: &TableName) -> Option<TableId> {
        let schemas = [name.schema.as_deref(), None].into_iter();
        let ranges = schemas.filter_map(|schema| self.by_name.get(&name_hash(schema, &name.table)));
        let ranges = self.in_container(ranges.cloned().collect(), name.container.as_deref());
        let found = ranges.into_iter().flatten().map(TableId::at).filter(|&id| {
            let table = self.get(id);
            (table.same_name(&table.name.table, &name.table) || table.database != child.database)
                && may_agree(&table.name.container, &name.container)
                // A table without a schema can only be the parent of another table without a
                // schema.
                && (agree(&table.name.schema, &name.schema) || child.name.schema.is_none())
        });
        found.min_by_key(|&id| {
            let own = &self.get(id).name;
            (own.schema != name.schema, own.table != name.table)
        })
    }

    /// The upper-case names of the schemas that a name or a wildcard may select, in order.
    pub fn schema_names(&self, schema: &Name) -> impl Iterator<Item = &str> + use<'_> {
        self.schemas_named(schema).iter().map(|schema| &*schema.name)
    }

    pub fn trandata(&self) -> &Trandata {
        &self.trandata
    }

    pub fn has_schemaless(&self) -> bool {
        self.has_schemaless
    }

    /// Whether the set holds every table that the pattern can select, so that a missing table does
    /// not exist. That needs an export of the schema, or DDL for it in which no table can be
    /// hidden.
    pub fn lists_schema(&self, pattern: &Pattern) -> bool {
        let Some(schema) = pattern.schema.as_ref().filter(|schema| schema.is_exact()) else {
            return false;
        };
        let lists = |&id: &TableId| {
            let Table { name, database, .. } = self.get(id);
            let containers = pattern.container.as_ref().zip(name.container.as_ref());
            name.schema.as_ref().is_some_and(|stored| schema.matches(stored, *database))
                && containers
                    .is_none_or(|(own, stored)| own.is_exact() && own.matches(stored, *database))
        };
        let is_listed = |Schema { listed_by, .. }: &Schema| match &pattern.container {
            Some(own) => [None, Some(own.key())]
                .iter()
                .filter_map(|it| listed_by.get(it))
                .flatten()
                .any(lists),
            None => listed_by.values().flatten().any(lists),
        };
        !pattern.has_unknown() && self.schemas_for(pattern).iter().any(is_listed)
    }

    /// Files and statements that could not be read, and contradictions.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The files that were used, by rank and then by path.
    pub fn files(&self) -> &[Arc<DefinitionFile>] {
        &self.files
    }
}

fn parent_name(child: &Table, key: &ForeignKey) -> TableName {
    TableName {
        container: key.parent.container.clone().or_else(|| child.name.container.clone()),
        schema: key.parent.schema.clone().or_else(|| child.name.schema.clone()),
        table: key.parent.table.clone(),
    }
}

/// The items of a sorted list whose key starts with, or is exactly, `start`.
fn starting_with<T>(
    items: &[T],
    start: &str,
    is_exact: bool,
    key: impl Fn(&T) -> Text,
) -> Range<usize> {
    let first = items.partition_point(|item| key(item).as_str() < start);
    let fits = |item: &T| if is_exact { key(item) == start } else { key(item).starts_with(start) };
    first..first + items[first..].partition_point(fits)
}
