//! The switches that turn an update into an insert, and so need every column in the update.

use gglint_catalog::ProcessKind;
use gglint_model::wording::{count, list_at_most};
use gglint_model::{Feed, Mapping, MappingPass, Model, Switch, Updates};
use gglint_names::TableName;
use gglint_source::Span;
use gglint_tables::{Column, Side, Table};

use crate::unlogged::Unsent;
use crate::{Findings, Rule};

/// One such switch, with the words for its finding.
pub(super) struct WholeRows {
    pub rule: &'static Rule,
    pub switch: Switch,
    pub updates: Updates,
    pub pass: MappingPass,
    /// Which updates become inserts.
    pub event: &'static str,
    /// How an Extract can supply the columns.
    pub fetch: &'static str,
    pub ogg_code: Option<&'static str>,
}

/// A table whose updates lack columns, with the text that turns the switch on for it.
struct PartialRows {
    span: Span,
    source: TableName,
    unsent: Unsent,
}

fn partial_rows(subject: &WholeRows, mapping: &Mapping) -> Option<PartialRows> {
    if !mapping.is_on(subject.switch) || !mapping.is_checkable() {
        return None;
    }
    let state = mapping.in_force(subject.switch);
    let applies_updates = mapping.has_database_target()
        && mapping.needs_key()
        && mapping.is_on(Switch::GetUpdates)
        && !mapping.is_on(Switch::InsertUpdates);
    let opening = state.scope.map(|scope| mapping.opening_of(scope));
    let span = opening.map(|statement| statement.keyword.span).or(state.set_at);
    let span = span.filter(|_| state.is_certain && applies_updates)?;
    let incoming = mapping.incoming();
    let source = mapping.table(Side::Source).filter(|_| incoming.knows_logging())?;
    let copied = copied_columns(mapping, source).into_iter();
    let unsent =
        Unsent::new(&incoming, copied.filter_map(|it| incoming.unsent(it, subject.updates)))?;
    Some(PartialRows { span, source: mapping.source_name(), unsent })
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

/// Reports one finding for each scope or option.
pub(super) fn check(subject: &WholeRows, model: &Model, found: &mut Findings) {
    let &WholeRows { rule, event, fetch, ogg_code, .. } = subject;
    if !model.is(ProcessKind::Replicat) {
        return;
    }
    let mut all = model.run_pass(subject.pass, |it, all| all.extend(partial_rows(subject, it)));
    // A MAP's own option interrupts the tables of the scope around it.
    all.sort_by_key(|it| (it.span.origin.0, it.span.start));
    for scope in all.chunk_by(|a, b| a.span == b.span) {
        let first = &scope[0].unsent;
        let lacking = match scope {
            [_] => format!("{} does not log {}", first.table, list_at_most(&first.columns, 5)),
            _ => {
                let names = list_at_most(scope.iter().map(|it| &it.unsent.table), 5);
                format!("{} ({names}) do not log every column", count(scope.len(), "table"))
            }
        };
        let message = format!(
            "{event} becomes an insert, but {lacking}: the new row gets NULL for what did not \
             change, or Replicat abends"
        );
        let finding = found.add(rule, scope[0].span, message);
        let command = format!("ADD TRANDATA {}, ALLCOLS", first.written);
        finding
            .help(format!(
                "Log every column with `{command}`, or {fetch}. LOBs can only be fetched."
            ))
            .covers(scope.iter().map(|it| it.source.clone()));
        finding.ogg_code = ogg_code;
        first.cite(finding);
    }
}
