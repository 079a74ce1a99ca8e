//! `gglint report`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_names::Pattern;
use gglint_project::baseline::Choice;
use gglint_project::{System, Workspace, WorkspaceOptions};
use gglint_report::risk::{self, Format, Ranking};

use crate::options::{ProjectOptions, one_of, table_name};
use crate::{leak, status, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Report only these source tables, such as 'hr.*'; repeatable
    #[arg(long, value_delimiter = ',', value_name = "NAME", value_parser = table_name)]
    table: Vec<Pattern>,
    /// How to print the report
    #[arg(long, value_parser = one_of(Format::NAMES))]
    #[arg(default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    /// The file of accepted findings [default: gglint-baseline.jsonl, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Also rank the findings that the baseline accepts
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let baseline = match &args.baseline {
        Some(path) => Choice::Named(system.absolute(path)),
        None if args.no_baseline => Choice::None,
        None => Choice::Found,
    };
    let options = WorkspaceOptions {
        keep_models: true,
        keep_accepted: true,
        baseline,
        ..args.project.options()
    };
    let workspace = leak(Workspace::new(system, options));
    let report = leak(
        terminal::with_progress("Checking", || workspace.check(&args.paths))
            .map_err(|error| error.fatal(system))?,
    );
    if report.files.is_empty() {
        // Nothing was read, so a report would be an all-clear without proof.
        if report.failures.is_empty() {
            bail!(gglint_report::no_files(&report.summary.coverage, system));
        }
        return Ok(status(report, false));
    }
    let ranking = leak(Ranking::of(report, &args.table)?);
    terminal::print(|out| risk::write(out, ranking, args.output_format))?;
    Ok(status(report, false))
}
