//! Advice for a table that has a key which GoldenGate cannot use.

use gglint_model::wording::{joined, list};
use gglint_names::{Database, Name, Pattern};
use gglint_tables::{Index, IndexKind, Key, Table};

/// The help for a table whose key is unusable only because it is disabled, not validated or
/// invisible.
pub(crate) fn repair_advice(key: &Key) -> Option<String> {
    let index = key.repairable().filter(|_| key.index.is_none())?;
    let is_oracle = key.table.database == Database::Oracle;
    let is_index = index.kind == IndexKind::UniqueIndex;
    let steps = [
        (
            !index.enabled || (is_index && !index.validated),
            if is_index { "rebuild it" } else { "enable it" },
        ),
        (!index.validated && !is_index, "validate it"),
        (!index.visible, if is_index { "make it visible" } else { "make its index visible" }),
    ];
    let steps = list(steps.iter().filter(|(is_due, _)| *is_due).map(|(_, step)| step));
    let mut advice = format!("The table has a {index}. To make that usable, {steps}");
    if let Some(command) = oracle_command(key.table, index).filter(|_| is_oracle) {
        advice += &format!(": `{command}`");
    }
    Some(
        advice
            + match (is_oracle && index.enabled, index.validated, index.visible) {
                (true, false, true) => {
                    ". If the old rows are known to be unique, ALLOWNONVALIDATEDKEYS in GLOBALS will do."
                }
                (true, true, false) => ". Or put ALLOWINVISIBLEINDEXKEYS in GLOBALS.",
                _ => ".",
            },
    )
}

/// The SQL that makes the key usable, or `None` if it needs a name that is not known.
fn oracle_command(table: &Table, index: &Index) -> Option<String> {
    let written = |name: &str| Name::stored(name, Database::Oracle);
    let owner = Pattern { container: None, ..Pattern::stored(&table.name, Database::Oracle) };
    let name = index.name.as_deref().map(written);
    if index.kind == IndexKind::UniqueIndex {
        let action = if index.enabled { "VISIBLE" } else { "REBUILD" };
        return Some(format!("ALTER INDEX {} {action}", Pattern { table: name?, ..owner }));
    }
    let constraint = match (name, index.kind) {
        _ if index.enabled && index.validated => return None,
        (Some(name), _) => format!("CONSTRAINT {name}"),
        (None, IndexKind::PrimaryKey) => "PRIMARY KEY".to_owned(),
        (None, _) => {
            let columns = table.columns_at(&index.columns).map(|column| written(&column.name));
            format!("UNIQUE ({})", joined(columns, ", "))
        }
    };
    Some(format!("ALTER TABLE {owner} ENABLE VALIDATE {constraint}"))
}
