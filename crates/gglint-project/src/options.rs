use std::path::PathBuf;
use std::str::FromStr;

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::{Case, Database, Name};
use gglint_rules::{Rule, registry};

use crate::baseline;

/// What the command line or the editor asks for. Each option overrides `gglint.toml`.
#[derive(Clone, Debug, Default)]
pub struct Options {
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

/// A rule's name, or a wildcard such as `handlecollisions-*`.
#[derive(Clone, Debug)]
pub struct RuleSet(pub Vec<&'static Rule>);

impl RuleSet {
    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.0.contains(&rule)
    }
}

impl FromStr for RuleSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = Name::part(text.trim(), false);
        let matches = |rule: &&Rule| pattern.matches(rule.name, Case::Insensitive);
        match registry::all().filter(matches).collect::<Vec<_>>() {
            none if none.is_empty() => registry::find(text.trim()).map(|rule| Self(vec![rule])),
            rules => Ok(Self(rules)),
        }
    }
}
