//! Merges the definitions of a table that several files define.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::TableName;

use crate::table_store::{TableStore, agree};
use crate::{Column, Format, Index, KeyKind, KeyRules, Table, choose_key};

/// Adds a table, or merges it with an earlier definition. Tables must arrive in order of rank.
pub(crate) fn merge(store: &mut TableStore, new: Arc<Table>) {
    let mut is_covered = false;
    let mut slots = store.in_schema(&new.name);
    // Where one file lists names that differ only in case, the server tells them apart.
    let has_same_case =
        |old: &Table| old.name.table == new.name.table && old.name.schema == new.name.schema;
    let mut olds = slots.iter().filter_map(|&slot| store.get(slot));
    if olds.next().is_some_and(|first| olds.any(|it| has_same_case(it) != has_same_case(first))) {
        store.prefer(&mut slots, has_same_case);
    }
    for slot in slots {
        let Some(old) = store.get(slot) else { continue };
        if new.format <= Format::Ddl && old.place.file == new.place.file && !has_same_case(old) {
            continue;
        }
        if old.database == new.database && !old.same_name(&old.name.table, &new.name.table) {
            continue;
        }
        let is_same_container = agree(&old.name.container, &new.name.container);
        if old.format == new.format && !is_same_container {
            continue;
        }
        // DDL without a container still serves the containers that an export leaves out.
        is_covered |=
            is_same_container || old.name.container.is_none() || new.format != Format::Ddl;
        let Some(old) = store.get_mut(slot) else { continue };
        if !old.is_table() && new.is_table() {
            *old = (*new).clone();
        } else if !new.is_table() {
            continue;
        } else if old.format == new.format {
            reconcile(old, &new);
        } else {
            supplement(old, &new);
        }
    }
    if !is_covered {
        let completed = with_schemaless_columns(store, &new);
        store.insert(completed.map_or(new, Arc::new));
    }
}

/// Completes a reported table from DDL without schema names. Such DDL may describe another schema.
/// But if its all-column key equals the key in the report, it is the same table, and it shows which
/// columns the report leaves out.
fn with_schemaless_columns(store: &mut TableStore, reported: &Table) -> Option<Table> {
    if reported.format != Format::Report {
        return None;
    }
    let slots = store.in_schema(&TableName { schema: None, ..reported.name.clone() });
    let defined = store.get(*slots.first()?).filter(|table| table.has_constraints())?;
    let [shown, chosen] = [reported, defined].map(|table| choose_key(table, &KeyRules::default()));
    let is_same = [shown.kind, chosen.kind] == [KeyKind::AllColumns; 2]
        && reported.columns.iter().map(|c| &c.name).eq(chosen.columns().map(|c| &c.name));
    is_same.then(|| Table {
        columns: defined.columns.clone(),
        has_all_columns: true,
        ..reported.clone()
    })
}

fn reconcile(old: &mut Table, new: &Table) {
    if old.format == Format::Report {
        take_newest_keys(old, new);
    } else if !new.is_known() {
        // The copy that could not be read may differ.
        if old.is_known() {
            *old = new.clone();
        }
    } else if !is_same_table(old, new) {
        let remedy = match old.name.schema {
            None => {
                "if they are in different schemas, give each file a prefix, as in --defs \
                 HR=file.sql"
            }
            Some(_) => {
                "if they are a source and a target, name them with --source-defs and --target-defs"
            }
        };
        // Output must hold no absolute path, so the prefix that both paths share is removed.
        let shared = old.place.file.iter().zip(new.place.file.iter()).take_while(|(a, b)| a == b);
        let folders = old.place.file.iter().count().saturating_sub(1);
        let other: PathBuf = old.place.file.iter().skip(shared.count().min(folders)).collect();
        let (other, line) = (other.display(), old.place.line);
        let cause = format!("it is defined differently at {other}:{line}; {remedy}");
        old.make_unknown(&new.place, &cause);
    } else {
        if let Some(logging) = new.logging() {
            old.log(&logging.groups, logging.format, &logging.place);
        }
        let weight = |table: &Table| table.indexes.len() + table.foreign_keys.len();
        if old.is_known() && weight(new) > weight(old) {
            let (rare_facts, support_mode) = (old.rare_facts.take(), old.support_mode);
            *old = Table { rare_facts, support_mode, ..new.clone() };
        }
    }
}

/// Compares only what affects replication, and not constraint names, plain indexes or column order.
fn is_same_table(a: &Table, b: &Table) -> bool {
    let shape = |table: &Table| {
        let name = |column: &Column| gglint_names::upper(&column.name);
        let columns = table.columns.iter().map(|column| {
            let data_type = column.data_type();
            let size = (data_type.length, data_type.precision, column.can_be_key());
            (name(column), size, column.is_nullable())
        });
        let keys = table.indexes.iter().filter(|index| index.is_sound_key());
        let keys = keys.map(|index| table.columns_at(&index.columns).map(name).collect::<Vec<_>>());
        let (mut columns, mut keys): (Vec<_>, Vec<_>) = (columns.collect(), keys.collect());
        columns.sort_unstable();
        keys.sort_unstable();
        keys.dedup();
        let key = choose_key(table, &KeyRules::default());
        (
            columns,
            keys,
            table.unsupported_replica_identity().is_some(),
            key.kind == KeyKind::AllColumns,
            key.columns().map(name).collect::<BTreeSet<_>>(),
        )
    };
    shape(a) == shape(b) && a.has_unbounded_column() == b.has_unbounded_column()
}

fn take_newest_keys(old: &mut Table, new: &Table) {
    let Some(rare_facts) = &new.rare_facts else { return };
    for (side, key) in rare_facts.keys_in_use.iter().enumerate() {
        let own = &mut old.rare_facts_mut().keys_in_use[side];
        if key.as_ref().map(|key| key.time) > own.as_ref().map(|key| key.time) {
            own.clone_from(key);
        }
    }
    // The columns are those of the keys in use, and no others.
    let keys = old.rare_facts.iter().flat_map(|rare_facts| rare_facts.keys_in_use.iter().flatten());
    let mut names: BTreeSet<_> = keys.flat_map(|key| &key.columns).collect();
    let columns =
        old.columns.iter().chain(new.columns.iter()).filter(|column| names.remove(&column.name));
    *old.columns.edit() = columns.cloned().collect();
}

/// Adds the facts that only the definition of lower rank has.
fn supplement(old: &mut Table, new: &Table) {
    if !new.is_known() {
        return;
    } else if !old.is_known() {
        *old = Table { name: old.name.clone(), ..new.clone() };
        return;
    }
    // A version 1 export does not show the replica identity.
    if let Some(identity) = new.unsupported_replica_identity() {
        old.rare_facts_mut().replica_identity.get_or_insert_with(|| identity.clone());
    }
    if let Some(row) = new.not_unique() {
        old.rare_facts_mut().not_unique = Some(Box::new(row.clone()));
        // The view comes from the dictionary, so it overrules a key that only DDL shows.
        let is_not_null = |column: &Column| column.is_nullable() == Some(false);
        let is_listed_key =
            |index: &Index| index.is_sound_key() && old.columns_at(&index.columns).all(is_not_null);
        if old.format == Format::Ddl && old.indexes.iter().any(is_listed_key) {
            (old.format, old.place) = (Format::NotUnique, row.place.clone());
            old.indexes.clear();
        }
    }
    for (side, key) in
        new.rare_facts.iter().flat_map(|rare_facts| rare_facts.keys_in_use.iter().enumerate())
    {
        let own = &mut old.rare_facts_mut().keys_in_use[side];
        *own = own.take().or_else(|| key.clone());
    }
    let is_keyless = new
        .rare_facts
        .iter()
        .flat_map(|rare_facts| rare_facts.keys_in_use.iter().flatten())
        .all(|key| key.all_columns);
    if old.columns.is_empty() && (new.has_all_columns || is_keyless) {
        (old.columns, old.has_all_columns) = (new.columns.clone(), new.has_all_columns);
    }
}
