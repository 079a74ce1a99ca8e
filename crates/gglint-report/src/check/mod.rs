//! The output of `gglint check`, with one module for each format.

mod concise;
mod excerpt;
pub mod fix_diff;
mod full;
mod github;
mod gitlab;
mod json;
mod junit;
mod run;
mod sarif;
mod summary;
mod told;

use std::io;
use std::io::Write;
use std::path::Path;

use gglint_model::wording::agree;
use gglint_project::System;
use gglint_rules::{Finding, Severity};

pub use self::run::CheckRun;
pub use self::summary::lines as summary_lines;
use crate::json::write_json;
use crate::output::{BLUE, Output, RED, Style, YELLOW};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Full,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
}

impl Format {
    /// Each format with its name on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("full", Self::Full),
        ("concise", Self::Concise),
        ("json", Self::Json),
        ("sarif", Self::Sarif),
        ("github", Self::Github),
        ("gitlab", Self::Gitlab),
        ("junit", Self::Junit),
    ];

    /// How the format writes a path. CI services resolve paths from the root of the checkout.
    fn show_path(self, path: &Path, system: &System) -> String {
        match self {
            Self::Sarif | Self::Github | Self::Gitlab => system.in_checkout(path),
            Self::Full | Self::Concise | Self::Json | Self::Junit => system.display(path),
        }
    }

    /// Whether the format can show [`write_statistics`].
    pub fn has_statistics(self) -> bool {
        matches!(self, Self::Full | Self::Concise | Self::Json)
    }

    /// Whether the format has no room for the summary, which the job's log should then show.
    pub fn is_for_ci(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab | Self::Junit)
    }
}

/// Writes the findings. The formats for people end with the summary.
pub fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    match run.format {
        Format::Full => full::write(out, run).and_then(|()| summary::write(out, run)),
        Format::Concise => concise::write(out, run).and_then(|()| summary::write(out, run)),
        Format::Json => json::write(out, run),
        Format::Sarif => sarif::write(out, run),
        Format::Github => github::write(out, run),
        Format::Gitlab => gitlab::write(out, run),
        Format::Junit => junit::write(out, run),
    }
}

/// Writes the number of findings of each rule, in place of the findings.
pub fn write_statistics(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let rows = summary::statistics(run);
    if run.format == Format::Json {
        return write_json(out, &serde_json::json!({"version": 1, "rules": rows}));
    }
    for row in rows {
        writeln!(out, "{:>7}  {:<7}  {}", row.count, row.severity, row.rule)?;
    }
    summary::write(out, run)
}

/// The note that says that a baseline was saved.
pub fn baseline_note(name: &str, entries: usize) -> String {
    let noun = agree(entries, "entry", "entries");
    format!("Wrote {name}, with {entries} {noun}.")
}

fn style(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Info => BLUE,
    }
}

/// The headline with the impact, for formats that have no field for it.
fn headline_with_impact(finding: &Finding) -> String {
    format!("{} [{}]", finding.headline(), finding.impact)
}

/// The headline followed by the help, for formats that have a single field for both.
fn description(finding: &Finding) -> String {
    format!("{}. {}", headline_with_impact(finding), finding.help.as_deref().unwrap_or_default())
        .trim_end()
        .to_owned()
}
