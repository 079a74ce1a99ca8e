//! `gglint.toml` as it is written. These comments are the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::Database;
use gglint_rules::Severity;
use schemars::JsonSchema;
use serde::Deserialize;

use super::value::{List, Tables, Value};
use super::{Day, RuleSet};

/// Settings for gglint. Paths and patterns are relative to this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "gglint.toml")]
pub struct File {
    /// The GoldenGate release. If unset, the syntax of any release from 12.1 on is accepted, and
    /// keys are chosen as release 19 chooses them.
    pub release: Option<Value<Release>>,
    /// The database that the processes log in to.
    pub database: Option<Value<Database>>,
    /// Files that a folder walk passes over, as `.gitignore` patterns.
    pub exclude: List<String>,
    /// The only rules to report. Wildcards are allowed.
    pub select: List<Value<RuleSet>>,
    /// Rules not to report. Wildcards are allowed.
    pub ignore: List<Value<RuleSet>>,
    /// The lowest severity that fails a run.
    pub fail_on: Option<Value<Severity>>,
    /// The file of accepted findings.
    pub baseline: Option<String>,
    /// Parameters that your installation has and gglint's catalogue lacks.
    pub parameters: List<String>,
    /// The width beyond which `gglint format` breaks a TABLE or MAP into lines. The default is 100.
    pub line_width: Option<NonZeroU16>,
    /// Whether the files are deployed as they are, so that a placeholder in them is a finding.
    pub deployed: bool,
    /// The severity of each rule, where it differs from the default.
    pub severity: BTreeMap<String, Value<Severity>>,
    pub defs: Defs,
    /// Settings for the files that match a pattern. A later entry overrides an earlier one.
    pub files: Vec<Files>,
    /// The database behind each credential alias.
    pub logins: BTreeMap<String, Login>,
    /// Templates are rendered, paired and checked for each of these by itself.
    pub environments: BTreeMap<String, Environment>,
    /// Which process feeds which.
    pub flows: Vec<Flow>,
    /// Tables that are accepted for a rule in every file.
    pub accept: Vec<Accept>,
}

/// Table definitions. Each is a file, a folder or a glob, with an optional `SCHEMA=`,
/// `CONTAINER.SCHEMA=` or `CONTAINER.*=` in front.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Defs {
    /// The tables that are captured.
    pub source: List<String>,
    /// The tables that changes are applied to.
    pub target: List<String>,
    /// Files that serve both sides.
    pub both: List<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Files {
    /// The files, as `.gitignore` patterns.
    #[serde(rename = "match")]
    pub patterns: List<String>,
    pub release: Option<Value<Release>>,
    pub database: Option<Value<Database>>,
    /// The process that reads them, if they do not say.
    pub process: Option<Value<ProcessKind>>,
    /// How the process runs.
    #[serde(default)]
    pub mode: List<Value<Mode>>,
    #[serde(default)]
    pub defs: Defs,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Login {
    pub database: Option<Value<Database>>,
    /// Its tables: the source of an Extract that uses the alias, and the target of a Replicat.
    #[serde(default)]
    pub defs: List<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    /// The variables, in YAML or JSON. Each entry is a file, a folder or a glob, and a later file
    /// wins by top-level key.
    pub vars: List<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    /// The parameter file of the Extract or pump that writes the trail. An empty list says that no
    /// file of this project feeds the readers.
    pub from: List<String>,
    /// The parameter files of the pumps and Replicats that read it. Globs are allowed.
    pub to: List<String>,
    /// The trail, if `from` writes several.
    pub trail: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accept {
    pub rule: List<Value<RuleSet>>,
    /// Source tables. Wildcards are allowed.
    #[serde(alias = "table")]
    pub tables: List<Value<Tables>>,
    /// Why the risk is acceptable.
    pub reason: String,
    /// The last day on which it holds.
    pub until: Option<Value<Day>>,
}
