//! What `explain`, `diff` and `defs show` share: names for processes, places and keys, and tables.

mod key;
mod locator;
mod rows;

use gglint_model::{Process, Role};
use gglint_names::upper;
use gglint_project::{Coverage, System};
pub use key::{KeyFields, MAX_COLUMNS, short_key};
pub use locator::{FileLine, Locator};
pub use rows::{ColumnWidths, write_columns, write_csv};

const NO_FILES: &str = "found no parameter file (*.prm, *.prm.j2 or GLOBALS)";

/// The message for a run that found nothing to read, with what it passed over.
pub fn no_files(coverage: &Coverage, system: &System) -> String {
    format!("{NO_FILES}. {}", coverage.notes(system).join(" ")).trim_end().to_owned()
}

/// The name after EXTRACT or REPLICAT.
pub fn group(process: &Process) -> Option<String> {
    Some(upper(process.group()?.text()?).into())
}

/// The name that tells a process from every other, such as `Replicat RSHOP in prod`.
pub fn title(process: &Process) -> String {
    let environment = process.parsed.root.environment().map(|name| format!(" in {name}"));
    kind_and_name(process) + &environment.unwrap_or_default()
}

/// A process's kind and name, such as `Replicat RSHOP`.
fn kind_and_name(process: &Process) -> String {
    let kind = process.kind.filter(|_| !process.is_fragment);
    let kind = match kind {
        Some(_) if process.role() == Some(Role::Forward) => "Pump".to_owned(),
        Some(kind) => kind.to_string(),
        None => "Fragment".to_owned(),
    };
    group(process).map_or_else(|| kind.clone(), |group| format!("{kind} {group}"))
}
