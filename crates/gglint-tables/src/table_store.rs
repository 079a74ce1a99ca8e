//! A mutable, indexed collection of tables, used while statements are applied within one file or
//! across files.

use std::sync::Arc;

use gglint_names::{TableName, Text, caseless_hash, same_ignoring_case};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::apply::is_named;
use crate::change::Change;
use crate::step::{Action, Step};
use crate::{Place, Table};

pub(crate) type Slots = SmallVec<[usize; 2]>;

/// Each table has a slot. The indexes map hashes to slots, and can be stale after a drop or a
/// rename, so each lookup checks the table that it finds.
#[derive(Default)]
pub(crate) struct TableStore {
    tables: Vec<Option<Arc<Table>>>,
    /// Each index is built on first use.
    by_schema_and_table: Option<FxHashMap<u64, Slots>>,
    by_table: Option<FxHashMap<u64, Slots>>,
    by_index: Option<FxHashMap<u64, Slots>>,
}

/// A hash of a table's name that ignores letter case.
#[inline]
pub(crate) fn name_hash(schema: Option<&str>, table: &str) -> u64 {
    caseless_hash(schema.unwrap_or_default()).rotate_left(1) ^ caseless_hash(table)
}

/// Stands for the container of a table, where a statement names none.
const ANY_CONTAINER: &str = "*";

fn full_hash(name: &TableName, container: Option<&str>) -> u64 {
    let container = container.map_or(0, |it| caseless_hash(it).rotate_left(2));
    name_hash(name.schema.as_deref(), &name.table) ^ container
}

/// Hundreds of containers may each have a table of the same name, so it is also filed by container.
fn full_hashes(name: &TableName) -> impl Iterator<Item = u64> {
    let any = name.container.as_ref().map(|_| full_hash(name, Some(ANY_CONTAINER)));
    any.into_iter().chain([full_hash(name, name.container.as_deref())])
}

/// Whether two parts of a name can be the same. A missing part matches anything.
pub(crate) fn may_agree(a: &Option<Text>, b: &Option<Text>) -> bool {
    a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| same_ignoring_case(a, b))
}

/// Whether both are left out, or differ at most in letter case.
pub(crate) fn agree(a: &Option<Text>, b: &Option<Text>) -> bool {
    a.is_some() == b.is_some() && may_agree(a, b)
}

fn link(map: &mut FxHashMap<u64, Slots>, hash: u64, slot: usize) {
    let slots = map.entry(hash).or_default();
    if slots.last() != Some(&slot) {
        slots.push(slot);
    }
}

fn index(
    tables: &[Option<Arc<Table>>],
    room: usize,
    link_table: fn(&mut FxHashMap<u64, Slots>, &Table, usize),
) -> FxHashMap<u64, Slots> {
    let mut map = FxHashMap::with_capacity_and_hasher(room, Default::default());
    occupied(tables).for_each(|(slot, table)| link_table(&mut map, table, slot));
    map
}

fn link_full_name(map: &mut FxHashMap<u64, Slots>, table: &Table, slot: usize) {
    full_hashes(&table.name).for_each(|hash| link(map, hash, slot));
}

fn link_table_name(map: &mut FxHashMap<u64, Slots>, table: &Table, slot: usize) {
    link(map, name_hash(None, &table.name.table), slot);
}

/// The slots that are filed under any of these hashes, in order.
fn filed_under(map: &FxHashMap<u64, Slots>, hashes: [u64; 2]) -> Slots {
    let mut all: Slots = hashes.iter().filter_map(|it| map.get(it)).flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn link_indexes(map: &mut FxHashMap<u64, Slots>, table: &Table, slot: usize) {
    for name in table.indexes.iter().filter_map(|index| index.name.as_ref()) {
        link_index(map, table, name, slot);
    }
}

/// Stands for the schema of an index, where a statement names none.
const ANY_SCHEMA: Option<&str> = Some("*");

/// Thousands of schemas may each have an index of the same name, so it is also filed by schema.
fn link_index(map: &mut FxHashMap<u64, Slots>, table: &Table, index: &str, slot: usize) {
    link(map, name_hash(table.name.schema.as_deref(), index), slot);
    link(map, name_hash(ANY_SCHEMA, index), slot);
}

impl TableStore {
    pub fn with_capacity(tables: usize) -> Self {
        Self { tables: Vec::with_capacity(tables), ..Self::default() }
    }

    pub fn insert(&mut self, table: Arc<Table>) {
        let slot = self.tables.len();
        if let Some(by_both) = &mut self.by_schema_and_table {
            link_full_name(by_both, &table, slot);
        }
        if let Some(by_table) = &mut self.by_table {
            link_table_name(by_table, &table, slot);
        }
        if let Some(by_index) = &mut self.by_index {
            link_indexes(by_index, &table, slot);
        }
        self.tables.push(Some(table));
    }

    /// The number of slots, emptied or not.
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    pub fn get(&self, slot: usize) -> Option<&Table> {
        self.tables[slot].as_deref()
    }

    pub fn get_mut(&mut self, slot: usize) -> Option<&mut Table> {
        self.tables[slot].as_mut().map(Arc::make_mut)
    }

    pub fn take(&mut self, slot: usize) -> Option<Arc<Table>> {
        let table = self.tables[slot].take()?;
        let name = &table.name;
        let unlink = |map: &mut Option<FxHashMap<u64, Slots>>, hash| {
            if let Some(slots) = map.as_mut().and_then(|map| map.get_mut(&hash)) {
                slots.retain(|other| *other != slot);
            }
        };
        unlink(&mut self.by_table, name_hash(None, &name.table));
        full_hashes(name).for_each(|hash| unlink(&mut self.by_schema_and_table, hash));
        Some(table)
    }

    pub fn into_tables(self) -> impl Iterator<Item = Arc<Table>> {
        self.tables.into_iter().flatten()
    }

    fn among(&self, slots: Option<&Slots>, keep: impl Fn(&Table) -> bool) -> Slots {
        let slots = slots.into_iter().flatten().copied();
        slots.filter(|&slot| self.get(slot).is_some_and(&keep)).collect()
    }

    /// The tables of this schema and name, in any letter case and any container that can agree.
    pub fn in_schema(&mut self, name: &TableName) -> Slots {
        let by_both = self
            .by_schema_and_table
            .get_or_insert_with(|| index(&self.tables, self.tables.capacity(), link_full_name));
        let containers = [None, name.container.as_deref().or(Some(ANY_CONTAINER))];
        let all = filed_under(by_both, containers.map(|it| full_hash(name, it)));
        self.among(Some(&all), |table| {
            same_ignoring_case(&table.name.table, &name.table)
                && agree(&table.name.schema, &name.schema)
                && may_agree(&table.name.container, &name.container)
        })
    }

    /// The tables that a name in a statement can refer to. Only the closest matches are returned.
    pub fn find(&mut self, name: &TableName) -> Slots {
        let mut slots = self.in_schema(name);
        if slots.is_empty() && name.schema.is_some() {
            slots = self.in_schema(&TableName { schema: None, ..name.clone() });
        } else if slots.is_empty() {
            let by_table = self
                .by_table
                .get_or_insert_with(|| index(&self.tables, self.tables.len(), link_table_name));
            let all = by_table.get(&name_hash(None, &name.table)).cloned();
            slots = self.among(all.as_ref(), |table| {
                same_ignoring_case(&table.name.table, &name.table)
                    && may_agree(&table.name.container, &name.container)
            });
        }
        self.prefer(&mut slots, |table| agree(&table.name.container, &name.container));
        self.prefer(&mut slots, |table| table.name.table == name.table);
        self.prefer(&mut slots, |table| table.name.schema == name.schema);
        slots
    }

    fn find_by_index(&mut self, name: &TableName) -> Slots {
        let by_index = self.by_index.get_or_insert_with(|| index(&self.tables, 0, link_indexes));
        let schemas = [name.schema.as_deref().or(ANY_SCHEMA), None];
        let all = filed_under(by_index, schemas.map(|schema| name_hash(schema, &name.table)));
        self.among(Some(&all), |table| {
            may_agree(&table.name.schema, &name.schema)
                && may_agree(&table.name.container, &name.container)
                && table.indexes.iter().any(|index| is_named(&index.name, &name.table))
        })
    }

    pub fn prefer(&self, slots: &mut Slots, is_closer: impl Fn(&Table) -> bool) {
        if slots.len() > 1 {
            let closer = self.among(Some(slots), is_closer);
            if !closer.is_empty() {
                *slots = closer;
            }
        }
    }

    pub fn targets(&mut self, step: &Step) -> Slots {
        match step.action {
            Action::AlterIndex(_) => self.find_by_index(&step.name),
            _ => self.find(&step.name),
        }
    }

    /// Applies a step, and returns false if it refers to no table here.
    pub fn apply(&mut self, step: &Step) -> bool {
        let slots = self.targets(step);
        self.apply_to(&slots, step);
        !slots.is_empty()
    }

    /// Applies a step to these slots. Several slots with one name are copies from several files, so
    /// all of them change.
    pub fn apply_to(&mut self, slots: &[usize], step: &Step) {
        let mut names = slots.iter().filter_map(|&slot| self.get(slot)).map(|table| &table.name);
        // A script that names no container is assumed to run in every container.
        let is_ambiguous =
            names.next().is_some_and(|first| names.any(|name| !agree(&name.schema, &first.schema)));
        for &slot in slots {
            match &step.action {
                Action::Drop if is_ambiguous => {}
                _ if is_ambiguous => self.change(slot, &[Change::Unknown(AMBIGUOUS)], &step.place),
                Action::Alter(changes) => self.change(slot, changes, &step.place),
                Action::AlterIndex(change) => {
                    self.change(slot, std::slice::from_ref(change), &step.place);
                }
                Action::Drop => drop(self.take(slot)),
                Action::Rename { schema, table: name } => {
                    let Some(mut renamed) = self.take(slot) else { continue };
                    let table = Arc::make_mut(&mut renamed);
                    let database = table.database;
                    let fold = |new: &Text| database.fold(new, step.database == database);
                    table.name.schema = schema.as_ref().map(fold).or(table.name.schema.take());
                    table.name.table = name.as_ref().map_or(table.name.table.clone(), fold);
                    self.insert(renamed);
                }
            }
        }
    }

    fn change(&mut self, slot: usize, changes: &[Change], place: &Place) {
        let Some(table) = self.tables[slot].as_mut() else {
            return;
        };
        let table = Arc::make_mut(table);
        for change in changes {
            table.apply(change, place);
            let name = match change {
                Change::AddIndex(..) => table.indexes.last().and_then(|index| index.name.as_ref()),
                Change::RenameKey(_, name) => {
                    Some(name).filter(|_| table.indexes.iter().any(|it| is_named(&it.name, name)))
                }
                _ => None,
            };
            if let Some((by_index, name)) = self.by_index.as_mut().zip(name) {
                link_index(by_index, table, name, slot);
            }
        }
    }
}

const AMBIGUOUS: &str = "this statement does not say which schema it means; give its file a \
                         prefix, as in --defs HR=file.sql";

fn occupied(tables: &[Option<Arc<Table>>]) -> impl Iterator<Item = (usize, &Table)> {
    tables.iter().enumerate().filter_map(|(slot, table)| Some((slot, table.as_deref()?)))
}
