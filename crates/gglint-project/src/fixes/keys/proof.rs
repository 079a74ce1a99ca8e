//! Proves that some edits give one process's statements their key, and change nothing else in it.

use gglint_model::diff::{Change, Edit, Effect, StatementChange, Weight};
use gglint_model::{Aspect, KeyedStatement, Mapping, Model, Switch};
use gglint_names::{Case, Name};

use crate::fixes::trial::{OriginalProcess, Trial, compare};

pub(super) enum Verdict {
    Keyed,
    /// The edits are sound, but the key is no better than none.
    StillKeyless,
    /// The text follows the process's name in a message.
    Fails(String),
}

/// Whether the statement's KEYCOLS is exactly these columns, in this order.
pub(super) fn lists(mapping: &Mapping, columns: &[Name]) -> bool {
    let side = mapping.own_side();
    let case = mapping.table(side).map_or(Case::FoldsToUpper, |table| table.database.into());
    let listed = mapping.map().columns("KEYCOLS").unwrap_or_default();
    listed.len() == columns.len()
        && listed.iter().zip(columns).all(|(own, other)| own.name.covers(other, case))
}

/// `wanted` are the statements of this process that have to change. Another reader of an edited file
/// has none.
pub(super) fn judge(
    trial: &Trial,
    before: &OriginalProcess,
    wanted: &[&KeyedStatement],
) -> Verdict {
    let fails = |fault: &str| Verdict::Fails(fault.to_owned());
    let old = before.model();
    let Some(new) = trial.model_after(before) else { return fails("would have a syntax error") };
    if passed_through_with_options(&new) != passed_through_with_options(old) {
        return fails("would get KEYCOLS under PASSTHRU");
    }
    let keyed: Vec<_> = wanted.iter().map(|statement| counterparts(statement, &new)).collect();
    if keyed.iter().any(Vec::is_empty) {
        return fails("would not use the new key");
    }
    let keyed = keyed.concat();
    let diff = compare(before, &new);
    if let Some(uncompared) = diff.uncompared.first() {
        return fails(uncompared.obstacle.describe());
    }
    let is_new_key = |change: &&Change| {
        matches!(change.effect, Effect::Changed { aspect: Aspect::Key, .. })
            && change.new.is_some_and(|end| keyed.iter().any(|it| it.position == end.position))
    };
    if let Some(other) = diff.changes.iter().chain(&diff.to_come).find(|it| !is_new_key(it)) {
        return fails(&format!("would treat {} differently", other.table));
    }
    // The comparison of tables does not account for a quoted key, a key that @RANGE hashes, or an
    // exclude beside DDL. It has still shown above that no table has any other change.
    let is_own_edit = |change: &&StatementChange| {
        let is_added = matches!(change.edit, Edit::Added | Edit::Changed) && !wanted.is_empty();
        let own = change.latest();
        is_added
            && (matches!(own.keyword(), "TABLEEXCLUDE" | "MAPEXCLUDE")
                || keyed.iter().any(|it| it.statement().span == own.span))
    };
    if diff.statements_of(Weight::Change).any(|it| !is_own_edit(&it))
        || diff.statements_of(Weight::Harmless).next().is_some()
    {
        return fails("would change in more than the key");
    }
    match keyed.iter().any(|it| it.key_risk().is_keyless()) {
        true => Verdict::StillKeyless,
        false => Verdict::Keyed,
    }
}

fn passed_through_with_options(model: &Model) -> usize {
    let passed = model.entries.iter().filter(|entry| model.is_on(entry, Switch::PassThru));
    passed.map(|entry| model.map(entry).clauses.len()).sum()
}

/// The statements that name the table after the edits, and have the key. There are several if the
/// table is mapped to one target more than once, as for the slices of a @RANGE.
fn counterparts<'n>(wanted: &KeyedStatement, new: &'n Model) -> Vec<Mapping<'n>> {
    let old = wanted.leg.mapping();
    let named = new.entries.iter_enumerated().filter(|(_, it)| {
        it.source.is_exact()
            && it.trail == old.entry.trail
            && it.source.covers(old.source, Case::Insensitive)
    });
    let mappings = named.flat_map(|(position, _)| new.mappings_of(position));
    let has_target = |it: &Mapping| match (it.target(), old.target()) {
        (Some(new), Some(old)) => new.covers(&old, Case::Insensitive),
        (new, old) => new == old,
    };
    mappings.filter(|it| has_target(it) && lists(it, wanted.keycols())).collect()
}
