//! Adds KEYCOLS where gglint knows no key, and so cannot name the columns.

use gglint_model::wording::MAX_NAMED;
use gglint_rules::{Finding, edits};

use super::Action;
use crate::FileView;

/// This word keeps the statement valid until the user types over it. If it is left there,
/// `keycols-invalid` reports it, so the table never looks as if it had a key.
const BLANK: &str = "key_columns";

pub(super) fn to_fill_in<'a>(view: FileView, group: &'a [Finding]) -> Vec<Action<'a>> {
    let unfixed =
        group.iter().filter(|it| it.rule.name.starts_with("keyless-") && it.fix.is_none());
    let tables: Vec<_> = unfixed.filter_map(|it| it.table.as_ref()).take(MAX_NAMED).collect();
    if tables.is_empty() {
        return Vec::new();
    }
    let mappings = view.readers().flat_map(|view| {
        view.entries_within(group[0].span).flat_map(|(entry, _)| view.model.mappings_of(entry))
    });
    let keyless = mappings
        .filter(|it| it.map().clause("KEYCOLS").is_none() && tables.contains(&&it.source_name()));
    let actions = keyless.take(tables.len()).filter_map(|mapping| {
        let title = format!("Add KEYCOLS for {}, and type its columns", mapping.source_name());
        let edit = edits::add_keycols(&mapping, BLANK)?;
        let start = edit.1.rfind(BLANK)?;
        let blank = Some(start..start + BLANK.len());
        Some(Action { blank, ..Action::new(title, vec![edit], Some(group)) })
    });
    actions.collect()
}
