//! Runs the DDL files of a set in a sensible order: numbered migrations by version, and other
//! scripts by what they do.

use std::collections::{BTreeMap, BTreeSet};

use gglint_names::TableName;

use super::file_in_set::FileInSet;
use crate::change::Change;
use crate::migration::migration;
use crate::step::{Action, Step};
use crate::table_store::TableStore;
use crate::{DefinitionFile, Table};

/// Runs all DDL files. Returns their tables, several of which can have the same name, and the names
/// that were altered but never created.
pub(super) fn run_ddl(sources: &[FileInSet<'_>]) -> (TableStore, Vec<TableName>) {
    let (mut migrations, mut others) = (Vec::new(), Vec::new());
    for &source in sources {
        match migration(&source.file.path) {
            Some(migration) => migrations.push((migration, source)),
            None => others.push(source),
        }
    }
    migrations.sort_by_cached_key(|(migration, source)| {
        (source.prefix.to_string(), migration.folder, migration.version.clone())
    });
    let mut store =
        TableStore::with_capacity(sources.iter().map(|it| it.file.content.tables.len()).sum());
    others.iter().flat_map(|source| source.tables()).for_each(|table| store.insert(table));

    // A folder runs on its own first, because a snapshot beside it may define the same tables.
    let mut outside = Vec::new();
    for folder in migrations.chunk_by(|a, b| a.0.folder == b.0.folder && a.1.prefix == b.1.prefix) {
        let mut own = TableStore::default();
        for (migration, source) in folder {
            // Steps are left over only where they come before any CREATE of the same name.
            let steps = source.steps().filter(|step| !own.apply(step));
            outside.extend(steps.map(|step| (&migration.version, migration.folder, step)));
            source.tables().for_each(|table| own.insert(table));
        }
        own.into_tables().for_each(|table| store.insert(table));
    }
    outside.sort_by_key(|&(version, ..)| version);
    let mut undefined = Vec::new();
    for (_, folder, step) in outside {
        let slots = store.targets(&step);
        undefined.extend(undefined_name(&step, &slots));
        // A removal that precedes the folder's own CREATE must affect neither that table nor a
        // snapshot.
        let is_own = |slot: &usize| {
            store.get(*slot).is_some_and(|table| {
                migration(&table.place.file).is_some_and(|own| own.folder == folder)
            })
        };
        match step.action {
            _ if removes(&step) && slots.iter().any(is_own) => {}
            // This may be a clean-up script that runs before the tables are created.
            Action::Drop => slots.iter().for_each(|&slot| {
                if let Some(table) = store.get_mut(slot) {
                    table.make_other_object("a numbered script drops it");
                }
            }),
            _ => store.apply_to(&slots, &step),
        }
    }

    others.retain(|source| !source.file.content.steps.is_empty());
    others.sort_by_cached_key(|source| phase(source.file));
    let mut flipped = BTreeSet::new();
    for source in others {
        run_unordered(source, &mut store, &mut undefined, &mut flipped);
    }
    for slot in 0..store.len() {
        inherit_parent_keys(&mut store, slot);
    }
    (store, undefined)
}

/// Gives a PostgreSQL partition the keys of its parent, and the columns too if it declares none. If
/// the parent is keyless, nothing is copied, because the partition may have a key that was not
/// read.
fn inherit_parent_keys(store: &mut TableStore, slot: usize) -> Option<()> {
    let partition = store.get(slot).filter(|table| table.is_table() && !table.has_sound_key())?;
    let parent = partition.partition_of()?.clone();
    let parent = *store.find(&parent).first()?;
    let parent = store.get(parent).filter(|parent| parent.has_sound_key())?.clone();
    let partition = store.get_mut(slot)?;
    let (name, place) = (partition.name.clone(), partition.place.clone());
    if !partition.is_known() {
        let mut rare_facts = partition.rare_facts.take()?;
        rare_facts.unknown_because = None;
        *partition =
            Table { name, place, partitioned: false, rare_facts: Some(rare_facts), ..parent };
        return Some(());
    }
    for key in parent.indexes.iter().filter(|index| index.is_unique()) {
        let names = parent.columns_at(&key.columns).map(|column| column.name.clone()).collect();
        partition.apply(&Change::AddIndex(key.clone(), names), &place);
    }
    Some(())
}

fn changes(step: &Step) -> &[Change] {
    match &step.action {
        Action::Alter(changes) => changes,
        Action::AlterIndex(change) => std::slice::from_ref(change),
        _ => &[],
    }
}

fn removes(step: &Step) -> bool {
    matches!(step.action, Action::Drop | Action::Rename { .. })
        || changes(step).iter().any(Change::removes)
}

/// The phase in which an unnumbered file runs: new columns, then new keys, then removals, and last
/// the files that enable keys.
fn phase(file: &DefinitionFile) -> u8 {
    let changes = file.content.steps.iter().flat_map(changes);
    let phases = changes.map(|change| match change {
        Change::AddColumn(_) => 0,
        _ if change.removes() => 2,
        Change::SetState(..) | Change::SetReplicaIdentity(_) => 3,
        _ => 1,
    });
    if phases.clone().any(|phase| phase == 0) { 0 } else { phases.max().unwrap_or(2) }
}

fn undefined_name(step: &Step, slots: &[usize]) -> Option<TableName> {
    let is_undefined =
        slots.is_empty() && matches!(step.action, Action::Alter(_) | Action::Rename { .. });
    is_undefined.then(|| step.name.clone())
}

/// Runs an unnumbered file. `flipped` holds the tables to which an earlier file gave a first key,
/// or from which it removed the last key.
fn run_unordered(
    source: FileInSet<'_>,
    store: &mut TableStore,
    undefined: &mut Vec<TableName>,
    flipped: &mut BTreeSet<usize>,
) {
    // A script that drops a table is a clean-up script, and does not describe the database.
    let drops = source.steps().filter(|step| matches!(step.action, Action::Drop));
    let mut dropped: Vec<_> = drops.flat_map(|step| store.targets(&step)).collect();
    dropped.sort_unstable();
    let mut before = BTreeMap::new();
    for step in source.steps() {
        let mut slots = store.targets(&step);
        undefined.extend(undefined_name(&step, &slots));
        slots.retain(|&mut slot| {
            let is_own =
                store.get(slot).is_some_and(|table| **table.place.file == *source.file.path);
            !removes(&step) || (!is_own && dropped.binary_search(&slot).is_err())
        });
        for &slot in &slots {
            before
                .entry(slot)
                .or_insert((store.get(slot).is_some_and(Table::has_sound_key), step.place.clone()));
        }
        store.apply_to(&slots, &step);
    }
    for (slot, (had_key, place)) in before {
        if store.get(slot).is_some_and(|table| table.has_sound_key() != had_key)
            && !flipped.insert(slot)
            && let Some(table) = store.get_mut(slot)
        {
            table.make_unknown(
                &place,
                "one file gives it a key and another takes the key away; number the files to put \
                 them in order",
            );
        }
    }
}
