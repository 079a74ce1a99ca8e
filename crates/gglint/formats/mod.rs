//! The ways to print a report.

mod concise;
mod excerpt;
mod full;
mod github;
mod gitlab;
mod json;
mod junit;
mod sarif;
mod summary;
mod view;

use std::io;
use std::io::Write;
use std::path::Path;

use gglint_project::paths;
use gglint_rules::{Finding, Severity};

pub use self::view::View;
use crate::terminal::{self, Style, plain};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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
    /// How the format writes a path. CI services resolve one from the root of the checkout.
    fn path_style(self) -> fn(&Path) -> String {
        match self {
            Self::Sarif | Self::Github | Self::Gitlab => paths::in_checkout,
            Self::Full | Self::Concise | Self::Json | Self::Junit => paths::display,
        }
    }

    pub fn print(self, view: &mut View) -> anyhow::Result<()> {
        view.path_style = self.path_style();
        terminal::print(|out| match self {
            Self::Full => full::write(out, view),
            Self::Concise => concise::write(out, view),
            Self::Json => json::write(out, view),
            Self::Sarif => sarif::write(out, view),
            Self::Github => github::write(out, view),
            Self::Gitlab => gitlab::write(out, view),
            Self::Junit => junit::write(out, view),
        })?;
        self.print_summary(view)
    }

    /// The number of findings of each rule, in place of the findings.
    pub fn print_statistics(self, view: &View) -> anyhow::Result<()> {
        let rows = summary::statistics(view);
        match self {
            Self::Json => terminal::print_json(&serde_json::json!({"version": 1, "rules": rows})),
            Self::Full | Self::Concise => terminal::print(|out| {
                rows.iter().try_for_each(|row| {
                    writeln!(out, "{:>7}  {:<7}  {}", row.count, row.severity, row.rule)
                })
            }),
            _ => anyhow::bail!("--statistics needs --output-format full, concise or json"),
        }?;
        self.print_summary(view)
    }

    fn print_summary(self, view: &View) -> anyhow::Result<()> {
        let write = |out: &mut dyn Write| -> io::Result<()> {
            summary::lines(view).iter().try_for_each(|line| writeln!(out, "{}", plain(line)))
        };
        match self {
            Self::Full | Self::Concise => terminal::print(|out| write(out))?,
            Self::Json => {}
            // The job's log should still say what went unchecked.
            _ => _ = write(&mut io::stderr()),
        }
        Ok(())
    }
}

fn style(severity: Severity) -> Style {
    match severity {
        Severity::Error => terminal::RED,
        Severity::Warning => terminal::YELLOW,
        Severity::Info => terminal::BLUE,
    }
}

/// The headline and then the help, for formats that have one field for both.
fn description(finding: &Finding) -> String {
    format!("{}. {}", finding.headline(), finding.help.as_deref().unwrap_or_default())
        .trim_end()
        .to_owned()
}
