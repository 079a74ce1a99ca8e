use std::path::PathBuf;

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::Database;

use crate::baseline;
use crate::config::RuleSet;

/// What the command line or the editor asks for. Each option overrides `gglint.toml`.
#[derive(Clone, Debug, Default)]
pub struct WorkspaceOptions {
    /// Used in place of the nearest `gglint.toml`.
    pub config: Option<PathBuf>,
    pub release: Option<Release>,
    pub database: Option<Database>,
    pub process: Option<ProcessKind>,
    pub modes: Vec<Mode>,
    /// Each is `[PREFIX=]PATH`: a file, a folder or a glob.
    pub source_defs: Vec<String>,
    pub target_defs: Vec<String>,
    pub select: Vec<RuleSet>,
    pub ignore: Vec<RuleSet>,
    /// Walk into files that `.gitignore` lists.
    pub no_ignore: bool,
    /// Pass over named files too, if a folder walk would.
    pub force_exclude: bool,
    pub baseline: baseline::Choice,
    /// Fill in [`crate::Report::baselines`].
    pub update_baseline: Option<baseline::Update>,
    /// Keep each process's model for [`crate::Report::models`]. It takes far more memory. A live
    /// workspace always keeps those that read a buffer.
    pub keep_models: bool,
    /// Only the models are wanted, so no rule is run.
    pub skip_rules: bool,
    /// For a long-lived workspace: remember what was read, so that [`crate::Workspace::rescan`]
    /// sees changes, and never wait for large definition files.
    pub live: bool,
}
