//! Finds every statement that affects one table, following the table through renames.

use gglint_model::wording::count;
use gglint_model::{Model, Role};
use gglint_names::{Case, Name, Pattern};
use gglint_project::Report;
use gglint_tables::Side;

use super::{Row, Subject};

/// An Extract, a pump and a Replicat can each rename a table.
const MAX_RENAMES: usize = 3;

/// The rows from capture to apply, and notes on the search.
pub(super) fn rows<'a>(report: &'a Report, table: &Pattern) -> (Vec<Row<'a>>, Vec<String>) {
    let search = |names: &[Pattern]| {
        report.models().flat_map(|model| rows_in(model, names, table)).collect::<Vec<_>>()
    };
    let (mut names, mut notes) = (vec![table.clone()], Vec::new());
    let mut rows = search(&names);
    let is_guess = |row: &Row| matches!(row.subject, Subject::Named(_)) && is_wildcard(row);
    // Any wildcard could select a name that has no schema, so only the schemas known to hold the
    // table are followed.
    let is_bare = table.schema.is_none() && !rows.iter().all(is_guess);
    let guesses = |rows: &[Row]| rows.iter().filter(|row| is_guess(row) && !is_absent(row)).count();
    let all_guesses = guesses(&rows);
    if is_bare {
        rows.retain(|row| !is_guess(row));
        names.clear();
    }
    for _ in (0..MAX_RENAMES).take_while(|_| table.is_exact() || is_bare) {
        let known = names.len();
        for row in rows.iter().filter(|row| !is_absent(row)) {
            let mapping = row.mapping();
            let onward = mapping.target().filter(|_| row.role() != Some(Role::Apply));
            for name in
                onward.into_iter().chain([mapping.source.clone()]).filter(|it| it.table.is_exact())
            {
                let is_followed = |known: &Pattern| known.may_overlap(&name);
                if !name.has_unknown() && !names.iter().any(is_followed) {
                    names.push(name);
                }
            }
        }
        if names.len() == known {
            break;
        }
        rows = search(&names);
    }
    if let Some(others @ 1..) = all_guesses.checked_sub(guesses(&rows)) {
        let others = count(others, "other wildcard");
        notes.push(format!("{others} may select a table of this name too. Add its schema to see."));
    }
    if !rows.iter().all(is_absent) {
        rows.retain(|row| !is_absent(row));
    } else if !std::mem::take(&mut rows).is_empty() {
        notes
            .push("A wildcard would select it, but the definitions list no such table.".to_owned());
    }
    rows.sort_by_key(Row::role);
    (rows, notes)
}

fn is_wildcard(row: &Row) -> bool {
    row.model.entries[row.position].source.has_wildcard()
}

/// Whether only a wildcard brings the table in, and the definitions show that it does not exist.
fn is_absent(row: &Row) -> bool {
    let Subject::Named(source) = &row.subject else { return false };
    let definitions = &row.model.definitions;
    let is_listed = if row.fate.is_live() {
        row.model.lists_tables_of(row.position)
    } else {
        definitions.source.lists_schema(source)
            && definitions.source.matching(source).next().is_none()
    };
    is_wildcard(row) && is_listed
}

fn rows_in<'a>(model: &'a Model, names: &[Pattern], asked: &Pattern) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for (position, entry) in model.entries.iter_enumerated() {
        // A Replicat's target is a different table, so it counts only if it is the table that the
        // user named.
        let is_applied = model.role_for(entry) == Some(Role::Apply);
        let targets = if is_applied { std::slice::from_ref(asked) } else { names };
        let is_wanted = |source: &Pattern| {
            let target = entry.target.as_ref().map(|target| target.receiving(source));
            names.iter().any(|name| name.may_overlap(source))
                || target.is_some_and(|own| targets.iter().any(|name| name.may_overlap(&own)))
        };
        let first = rows.len();
        let is_wide = entry.source.has_wildcard();
        let tables = model.mappings_of(position).filter(|it| it.is_expanded() || !is_wide);
        rows.extend(
            tables.filter(|mapping| is_wanted(mapping.source)).map(|it| Row::in_effect(model, it)),
        );
        if !is_wide {
            let is_lost = !entry.is_live() && is_wanted(&entry.source);
            rows.extend(
                is_lost.then(|| Row::named(model, position, entry.source.clone(), entry.fate)),
            );
            continue;
        }
        let by_target = targets.iter().filter_map(|name| source_of(name, entry.target.as_ref()?));
        for source in names.iter().cloned().chain(by_target) {
            let Some(source) = narrowed(&entry.source, &source) else { continue };
            if !rows[first..].iter().any(|row| row.mapping().source.may_overlap(&source)) {
                let fate = model.fate_for(position, &source, model.database(Side::Source));
                rows.push(Row::named(model, position, source, fate));
            }
        }
    }
    rows
}

/// Narrows a wildcard to `name` by filling in its open parts. Gives `None` if the two cannot
/// overlap.
fn narrowed(wildcard: &Pattern, name: &Pattern) -> Option<Pattern> {
    let fill = |own: &Name, given: Option<&Name>| {
        given
            .filter(|given| {
                !own.is_exact() && (given.is_exact() || own.covers(given, Case::Insensitive))
            })
            .unwrap_or(own)
            .clone()
    };
    wildcard.may_overlap(name).then(|| Pattern {
        container: wildcard.container.as_ref().map(|own| fill(own, name.container.as_ref())),
        schema: wildcard.schema.as_ref().map(|own| fill(own, name.schema.as_ref())),
        table: fill(&wildcard.table, Some(&name.table)),
    })
}

/// The sources that a TARGET clause sends to `name`.
fn source_of(name: &Pattern, target: &Pattern) -> Option<Pattern> {
    let undo = |own: Option<&Name>, given: Option<&Name>| {
        let ((head, tail), given) = (own?.text.split_once('*')?, given?);
        let middle = given.text.get(head.len()..given.text.len().checked_sub(tail.len())?)?;
        Some(Name::part(middle, given.quoted))
    };
    target.may_overlap(name).then(|| Pattern {
        container: undo(target.container.as_ref(), name.container.as_ref()),
        schema: undo(target.schema.as_ref(), name.schema.as_ref()),
        table: undo(Some(&target.table), Some(&name.table))
            .unwrap_or_else(|| Name::part("*", false)),
    })
}
