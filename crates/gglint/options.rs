//! The options that every command which reads a project shares.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::{Database, Pattern};
use gglint_project::{WorkspaceOptions, baseline};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectOptions {
    /// Use this file in place of the nearest gglint.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The GoldenGate release, such as 19 or 23
    #[arg(long)]
    pub release: Option<Release>,
    /// The database that the processes log in to, such as oracle or postgresql
    #[arg(long)]
    pub database: Option<Database>,
    /// The kind of process, such as extract or replicat, for files that do not name one
    #[arg(long)]
    pub process: Option<ProcessKind>,
    /// How the processes run, such as integrated or parallel
    #[arg(long, value_delimiter = ',')]
    pub mode: Vec<Mode>,
    /// Table definitions for both source and target: a file, a folder or a wildcard; repeatable
    #[arg(long, value_name = "[SCHEMA=]PATH")]
    pub defs: Vec<String>,
    /// Table definitions for the source only; repeatable
    #[arg(long, value_name = "[SCHEMA=]PATH")]
    pub source_defs: Vec<String>,
    /// Table definitions for the target only; repeatable
    #[arg(long, value_name = "[SCHEMA=]PATH")]
    pub target_defs: Vec<String>,
    /// A YAML or JSON file of variables for templates; repeatable, and a later file wins
    #[arg(long, value_name = "FILE")]
    pub vars: Vec<PathBuf>,
    /// Render templates only for this environment from gglint.toml
    #[arg(long, value_name = "NAME")]
    pub environment: Option<String>,
    /// Also read files that .gitignore lists
    #[arg(long)]
    pub no_ignore: bool,
}

impl ProjectOptions {
    pub fn options(&self) -> WorkspaceOptions {
        WorkspaceOptions {
            config: self.config.clone(),
            release: self.release,
            database: self.database,
            process: self.process,
            modes: self.mode.clone(),
            source_defs: [&self.source_defs[..], &self.defs].concat(),
            target_defs: [&self.target_defs[..], &self.defs].concat(),
            vars: self.vars.clone(),
            environment: self.environment.clone(),
            no_ignore: self.no_ignore,
            // A baseline only hides findings, so only `check` needs one.
            baseline: baseline::Choice::None,
            ..WorkspaceOptions::default()
        }
    }

    /// The options for a command that needs the models but no findings.
    pub fn options_without_rules(&self) -> WorkspaceOptions {
        WorkspaceOptions { keep_models: true, skip_rules: true, ..self.options() }
    }
}

/// Parses the value of `--table`.
pub fn table_name(text: &str) -> Result<Pattern, &'static str> {
    Pattern::parse(text).ok_or("write it as TABLE, SCHEMA.TABLE or CONTAINER.SCHEMA.TABLE")
}

/// Parses one of the names into its value. Help and shell completions list the names.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|given| {
        let choice = choices.iter().find(|(name, _)| *name == given);
        choice.map(|&(_, value)| value).ok_or("unknown value")
    })
}
