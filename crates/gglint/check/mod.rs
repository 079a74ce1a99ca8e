//! `gglint check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_analysis::Severity;
use gglint_project::{Options, RuleSet, Workspace};

use crate::formats::Format;
use crate::options::ProjectOptions;
use crate::{COULD_NOT_RUN, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "concise", value_name = "FORMAT")]
    output_format: Format,
    /// Report only these rules; wildcards are allowed
    #[arg(long, value_delimiter = ',', value_name = "RULE")]
    select: Vec<RuleSet>,
    /// Do not report these rules; wildcards are allowed
    #[arg(long, value_delimiter = ',', value_name = "RULE")]
    ignore: Vec<RuleSet>,
    /// The lowest severity that fails the run: info, warning (the default) or error
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
    /// Pass over named files too, if gglint.toml excludes them
    #[arg(long)]
    force_exclude: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut workspace = Workspace::new(Options {
        select: args.select,
        ignore: args.ignore,
        force_exclude: args.force_exclude,
        ..args.project.options()
    });
    let report = terminal::with_progress("Checking", || workspace.check(&args.paths))?;
    if report.files.is_empty() && report.failures.is_empty() && !args.force_exclude {
        bail!("found no parameter file (*.prm, *.prm.j2 or GLOBALS)");
    }
    terminal::print(|out| args.output_format.write(out, &report))?;
    report.failures.iter().for_each(terminal::error);
    let configured = report.configs().filter_map(|(config, _)| config.fail_on()).min();
    let fail_on = args.fail_on.or(configured).unwrap_or(Severity::Warning);
    let status = match report.failures.is_empty() {
        true => report.findings.iter().any(|finding| finding.severity >= fail_on).into(),
        false => COULD_NOT_RUN,
    };
    // The process is about to end, and freeing a large project takes a while.
    std::mem::forget((workspace, report));
    Ok(ExitCode::from(status))
}
