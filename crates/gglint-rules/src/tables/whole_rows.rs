//! The switches that turn an update into an insert, and so need every column in the update.

use gglint_model::wording::{count, list_at_most};
use gglint_model::{Feed, Mapping, Switch};
use gglint_tables::{Column, Table};

use crate::unlogged::{Suspect, Unlogged};
use crate::{Findings, Rule};

pub(super) fn suspect(
    rule: &'static Rule,
    switch: Switch,
    mapping: &Mapping,
    source: &Table,
) -> Option<Suspect> {
    if !mapping.is_on(switch) {
        return None;
    }
    let state = mapping.in_force(switch);
    let applies_updates = mapping.has_database_target()
        && mapping.needs_key()
        && mapping.is_on(Switch::GetUpdates)
        && !mapping.is_on(Switch::InsertUpdates);
    let opening = state.scope.map(|scope| mapping.opening_of(scope));
    let span = opening.map(|statement| statement.keyword.span).or(state.set_at);
    let span = span.filter(|_| state.is_certain && applies_updates)?;
    Suspect::new(rule, span, mapping, source, copied_columns(mapping, source))
}

/// The source columns that end up in the target.
fn copied_columns<'a>(mapping: &Mapping<'a>, source: &'a Table) -> Vec<&'a Column> {
    let mut columns = Vec::new();
    match mapping.feeds() {
        Some(feeds) => feeds.iter().for_each(|(_, feed)| match feed {
            Feed::Column(column) => columns.push(column),
            Feed::Expression(value) => columns.extend(feeds.read_by(value)),
            Feed::Nothing | Feed::Unknown => {}
        }),
        None => columns.extend(source.columns()),
    }
    columns.retain(|column| !column.is_computed());
    columns.sort_by_key(|column| std::ptr::from_ref(*column));
    columns.dedup_by_key(|column| std::ptr::from_ref(*column));
    columns
}

/// Reports one finding for each scope or option. `event` says which updates become inserts, and
/// `fetch` says how an Extract can supply the columns.
pub(super) fn report(
    unlogged: &Unlogged,
    rule: &'static Rule,
    (event, fetch): (&str, &str),
    ogg_code: Option<&'static str>,
    found: &mut Findings,
) {
    let mut suspects = unlogged.confirmed(rule);
    // A MAP's own option interrupts the tables of the scope around it.
    suspects.sort_by_key(|it| (it.span.origin.0, it.span.start));
    for scope in suspects.chunk_by(|a, b| a.span == b.span) {
        let first = &scope[0];
        let lacking = match scope {
            [_] => format!("{} does not log {}", first.table, list_at_most(&first.columns, 5)),
            _ => {
                let names = list_at_most(scope.iter().map(|suspect| &suspect.table), 5);
                format!("{} ({names}) do not log every column", count(scope.len(), "table"))
            }
        };
        let message = format!(
            "{event} becomes an insert, but {lacking}: the new row gets NULL for what did not \
             change, or Replicat abends"
        );
        let finding = found.add(rule, first.span, message);
        let command = format!("ADD TRANDATA {}, ALLCOLS", first.written);
        finding
            .help(format!(
                "Log every column with `{command}`, or {fetch}. LOBs can only be fetched."
            ))
            .covers(scope.iter().map(|suspect| suspect.table.clone()));
        finding.ogg_code = ogg_code;
        first.cite(finding);
    }
}
