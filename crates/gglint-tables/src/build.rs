//! Combines files: DDL runs in an order that makes sense, and then the ranks are merged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gglint_names::TableName;
use rustc_hash::FxHashMap;

use crate::change::Change;
use crate::draft::{Action, Draft, Step};
use crate::merge::merge;
use crate::migration::migration;
use crate::source::Source;
use crate::{DefinitionFile, Format, KeyKind, KeyRules, Place, Table, choose_key};

/// The tables of sources that are in order of rank, and the names that were altered but never
/// created.
pub(crate) fn combine(sources: &[Source<'_>]) -> (Vec<Arc<Table>>, Vec<TableName>) {
    let mut merged = Draft::default();
    let mut undefined = Vec::new();
    for rank in sources.chunk_by(|a, b| a.file.content.format == b.file.content.format) {
        let mut tables: Vec<_> = if rank[0].file.content.format == Format::Ddl {
            let draft;
            (draft, undefined) = run_ddl(rank);
            draft.into_tables().collect()
        } else {
            rank.iter().flat_map(|source| source.tables()).collect()
        };
        doubt_keyless(&mut tables, rank);
        // Copies of one rank are compared before they meet a higher rank.
        let mut own = Draft::with_capacity(tables.len());
        tables.into_iter().for_each(|table| merge(&mut own, table));
        if merged.len() == 0 {
            merged = own;
        } else {
            own.into_tables().for_each(|table| merge(&mut merged, table));
        }
    }

    (merged.into_tables().collect(), undefined)
}

/// A statement that may add a key to any table leaves none certain to be keyless: none of its own
/// file's tables or, if that creates none, none at all.
fn doubt_keyless(tables: &mut [Arc<Table>], sources: &[Source<'_>]) {
    const CAUSE: &str = "this may give it a key, but gglint cannot tell which table is meant";
    let contents = sources.iter().map(|source| &source.file.content);
    let doubts = contents
        .filter_map(|content| Some((content.unnamed_key.as_ref()?, content.tables.is_empty())));
    let general = doubts.clone().find(|&(_, is_general)| is_general).map(|(place, _)| place);
    let by_file: FxHashMap<_, &Place> = doubts.map(|(place, _)| (&place.file, place)).collect();
    for table in tables.iter_mut().filter(|_| !by_file.is_empty()) {
        if let Some(place) = by_file.get(&table.place.file).copied().or(general)
            && choose_key(table, &KeyRules::default()).kind == KeyKind::AllColumns
        {
            Arc::make_mut(table).make_unknown(place, CAUSE);
        }
    }
}

/// Several of the tables can have one name.
fn run_ddl(sources: &[Source<'_>]) -> (Draft, Vec<TableName>) {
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
    let mut draft =
        Draft::with_capacity(sources.iter().map(|it| it.file.content.tables.len()).sum());
    others.iter().flat_map(|source| source.tables()).for_each(|table| draft.insert(table));

    // A folder runs on its own first, because a snapshot beside it may define the same tables.
    let mut outside = Vec::new();
    for folder in migrations.chunk_by(|a, b| a.0.folder == b.0.folder && a.1.prefix == b.1.prefix) {
        let mut own = Draft::default();
        for (migration, source) in folder {
            // Steps are left over only where they come before any CREATE of the same name.
            let steps = source.steps().filter(|step| !own.apply(step));
            outside.extend(steps.map(|step| (&migration.version, migration.folder, step)));
            source.tables().for_each(|table| own.insert(table));
        }
        own.into_tables().for_each(|table| draft.insert(table));
    }
    outside.sort_by_key(|&(version, ..)| version);
    let mut undefined = Vec::new();
    for (_, folder, step) in outside {
        let slots = draft.targets(&step);
        undefined.extend(undefined_name(&step, &slots));
        // It came too early for the folder's own table, and says nothing against a snapshot.
        let is_own = |slot: &usize| {
            draft.get(*slot).is_some_and(|table| {
                migration(&table.place.file).is_some_and(|own| own.folder == folder)
            })
        };
        match step.action {
            _ if removes(&step) && slots.iter().any(is_own) => {}
            // This may be the script that clears up before the tables are made.
            Action::Drop => slots.iter().for_each(|&slot| {
                if let Some(table) = draft.get_mut(slot) {
                    table.make_other_object("a numbered script drops it");
                }
            }),
            _ => draft.apply_to(&slots, &step),
        }
    }

    others.retain(|source| !source.file.content.steps.is_empty());
    others.sort_by_cached_key(|source| turn(source.file));
    let mut flipped = BTreeSet::new();
    for source in others {
        run_unordered(source, &mut draft, &mut undefined, &mut flipped);
    }
    for slot in 0..draft.len() {
        key_partition(&mut draft, slot);
    }
    (draft, undefined)
}

/// Gives a PostgreSQL partition the keys of its parent. One that names no columns of its own takes
/// those too, unless the parent is keyless: then a key of its own may have gone unread.
fn key_partition(draft: &mut Draft, slot: usize) -> Option<()> {
    let partition = draft.get(slot).filter(|table| table.is_table() && !table.has_sound_key())?;
    let parent = partition.partition_of()?.clone();
    let parent = *draft.find(&parent).first()?;
    let parent = draft.get(parent).filter(|parent| parent.has_sound_key())?.clone();
    let partition = draft.get_mut(slot)?;
    let (name, place) = (partition.name.clone(), partition.place.clone());
    if !partition.is_known() {
        let mut notes = partition.notes.take()?;
        notes.unknown_because = None;
        *partition = Table { name, place, partitioned: false, notes: Some(notes), ..parent };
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

/// Where a file without an order runs: new columns, then new keys, then removals, and last a file
/// that enables keys.
fn turn(file: &DefinitionFile) -> u8 {
    let changes = file.content.steps.iter().flat_map(changes);
    let turns = changes.map(|change| match change {
        Change::AddColumn(_) => 0,
        _ if change.removes() => 2,
        Change::SetState(..) | Change::SetReplicaIdentity(_) => 3,
        _ => 1,
    });
    if turns.clone().any(|turn| turn == 0) { 0 } else { turns.max().unwrap_or(2) }
}

fn undefined_name(step: &Step, slots: &[usize]) -> Option<TableName> {
    let is_undefined =
        slots.is_empty() && matches!(step.action, Action::Alter(_) | Action::Rename { .. });
    is_undefined.then(|| step.name.clone())
}

/// `flipped` holds the tables to which an earlier file gave a first key, or whose last it took.
fn run_unordered(
    source: Source<'_>,
    draft: &mut Draft,
    undefined: &mut Vec<TableName>,
    flipped: &mut BTreeSet<usize>,
) {
    // A script that drops a table is there to clear up, and does not describe the database.
    let drops = source.steps().filter(|step| matches!(step.action, Action::Drop));
    let mut cleared: Vec<_> = drops.flat_map(|step| draft.targets(&step)).collect();
    cleared.sort_unstable();
    let mut before = BTreeMap::new();
    for step in source.steps() {
        let mut slots = draft.targets(&step);
        undefined.extend(undefined_name(&step, &slots));
        slots.retain(|&mut slot| {
            let is_own = draft.get(slot).is_some_and(|table| table.place.file == source.file.path);
            !removes(&step) || (!is_own && cleared.binary_search(&slot).is_err())
        });
        for &slot in &slots {
            before
                .entry(slot)
                .or_insert((draft.get(slot).is_some_and(Table::has_sound_key), step.place.clone()));
        }
        draft.apply_to(&slots, &step);
    }
    for (slot, (had_key, place)) in before {
        if draft.get(slot).is_some_and(|table| table.has_sound_key() != had_key)
            && !flipped.insert(slot)
            && let Some(table) = draft.get_mut(slot)
        {
            table.make_unknown(
                &place,
                "one file gives it a key and another takes the key away; number the files to put \
                 them in order",
            );
        }
    }
}
