//! What the commands that list things share.

mod key;
mod lines;
mod rows;

use std::path::{Path, PathBuf};

use gglint_model::{Process, Role};
use gglint_names::{Pattern, upper};
use gglint_project::{Coverage, Error, Gap, Options, Report, Workspace};
pub use key::{KeyFields, MAX_COLUMNS, short_key};
pub use lines::{Line, Lines};
pub use rows::{Streamed, write_columns, write_csv};

use crate::terminal;

const NO_FILES: &str = "found no parameter file (*.prm, *.prm.j2 or GLOBALS)";

/// The message for a run that found nothing to read, with what it passed over.
pub fn no_files(coverage: &Coverage) -> String {
    format!("{NO_FILES}. {}", coverage.notes().join(" ")).trim_end().to_owned()
}

/// The same options, for the models alone.
pub fn options(options: Options) -> Options {
    Options { keep_models: true, skip_rules: true, ..options }
}

/// Nothing is freed: the process is about to end, and a large project takes a while.
pub fn load(
    workspace: Workspace,
    paths: &[PathBuf],
) -> Result<(&'static Workspace, &'static Report), Error> {
    let workspace = Box::leak(Box::new(workspace));
    let report = terminal::with_progress("Reading", || workspace.check(paths))?;
    Ok((workspace, Box::leak(Box::new(report))))
}

/// The path itself if it is a folder, or else the nearest one above it.
pub fn folder_at(path: &Path) -> &Path {
    path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path)
}

/// The value of `--table`.
pub fn table_name(text: &str) -> Result<Pattern, &'static str> {
    Pattern::parse(text).ok_or("write it as TABLE, SCHEMA.TABLE or CONTAINER.SCHEMA.TABLE")
}

/// The name after EXTRACT or REPLICAT.
pub fn group(process: &Process) -> Option<String> {
    Some(upper(process.group()?.text()?).into())
}

/// Such as `Replicat RSHOP`.
pub fn title(process: &Process) -> String {
    let kind = process.kind.filter(|_| !process.is_fragment);
    let kind = match kind {
        Some(_) if process.role() == Some(Role::Forward) => "Pump".to_owned(),
        Some(kind) => kind.to_string(),
        None => "Fragment".to_owned(),
    };
    group(process).map_or_else(|| kind.clone(), |group| format!("{kind} {group}"))
}

/// What was not checked, in JSON.
pub fn gap(gap: &Gap) -> serde_json::Value {
    let (reason, file) = (gap.reason.id(), gglint_project::paths::display(&gap.path));
    serde_json::json!({"reason": reason, "file": file, "line": gap.line, "detail": gap.detail})
}

/// What could not be read, in JSON.
pub fn problem(error: &Error) -> serde_json::Value {
    let file = gglint_project::paths::display(&error.path);
    serde_json::json!({"file": file, "line": error.line, "message": error.message})
}
