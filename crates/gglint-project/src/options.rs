use std::path::PathBuf;

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::Database;

use crate::baseline;
use crate::config::RuleSet;

/// What the command line or the editor asks for. Each option overrides `gglint.toml`.
#[derive(Clone, Debug, Default)]
pub struct WorkspaceOptions {
    /// This file is used in place of the nearest `gglint.toml`.
    pub config: Option<PathBuf>,
    pub release: Option<Release>,
    pub database: Option<Database>,
    pub process: Option<ProcessKind>,
    pub modes: Vec<Mode>,
    /// Each entry is `[PREFIX=]PATH`, where the path is a file, a folder or a glob.
    pub source_defs: Vec<String>,
    pub target_defs: Vec<String>,
    /// Files of variables for templates. They win over those of an environment.
    pub vars: Vec<PathBuf>,
    /// Templates are rendered only for this one of the configured environments.
    pub environment: Option<String>,
    pub select: Vec<RuleSet>,
    pub ignore: Vec<RuleSet>,
    /// Walk into files that `.gitignore` lists.
    pub no_ignore: bool,
    /// Skip the files that a folder walk would skip, even if the user named them.
    pub force_exclude: bool,
    pub baseline: baseline::Choice,
    /// Fill in [`crate::Report::baselines`].
    pub update_baseline: Option<baseline::Update>,
    /// Keep each process's model for [`crate::Report::models`], which takes far more memory. A live
    /// workspace always keeps the models that read an open buffer.
    pub keep_models: bool,
    /// Fill in [`crate::Report::accepted`].
    pub keep_accepted: bool,
    /// Only the models are wanted, so no rule is run.
    pub skip_rules: bool,
    /// No table definitions are read.
    pub skip_definitions: bool,
    /// Set this for a long-lived workspace. The workspace then records what it reads, so that
    /// [`crate::Workspace::rescan`] sees changes, and it never waits for large definitions files.
    pub live: bool,
}
