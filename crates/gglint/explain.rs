//! `gglint explain`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_names::Pattern;
use gglint_project::{System, Workspace};
use gglint_report::explain::{Explanation, Filter, Format, Uncaptured};

use crate::options::{ProjectOptions, one_of, table_name};
use crate::{leak, status, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Follow one table from capture to apply, by its source or target name
    #[arg(long, value_name = "NAME", value_parser = table_name)]
    table: Option<Pattern>,
    /// List every table's route, with what happens to its inserts, updates, deletes and truncates
    #[arg(long, conflicts_with_all = ["keyless", "uncaptured"])]
    routes: bool,
    /// Show only the mappings that need a key and have none
    #[arg(long)]
    keyless: bool,
    /// List the tables that have a definition, but that no Extract captures
    #[arg(long, conflicts_with = "keyless")]
    uncaptured: bool,
    /// How to print the result
    #[arg(long, value_parser = one_of(Format::NAMES))]
    #[arg(default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let workspace = leak(Workspace::new(system, args.project.options_without_rules()));
    let report = leak(
        terminal::with_progress("Reading", || workspace.check(&system.expand(&args.paths)))
            .map_err(|error| error.fatal(system))?,
    );
    if report.files.is_empty() && report.failures.is_empty() {
        bail!(gglint_report::no_files(&report.summary.coverage, system));
    }
    let (table, format) = (args.table.as_ref(), args.output_format);
    if args.uncaptured {
        print_uncaptured(&Uncaptured::of(report, table)?, format)?;
    } else {
        let filter = Filter { table, keyless: args.keyless, routes: args.routes };
        report.with_routes(|routes| print(&Explanation::of(report, routes, filter), format))?;
    }
    Ok(status(report, false))
}

fn print(explanation: &Explanation, format: Format) -> anyhow::Result<()> {
    terminal::print(|out| explanation.write(out, format))?;
    if format == Format::Csv {
        explanation.notes().iter().for_each(terminal::note);
    }
    Ok(())
}

fn print_uncaptured(tables: &Uncaptured, format: Format) -> anyhow::Result<()> {
    match format {
        Format::Text => terminal::print(|out| tables.write_text(out)),
        Format::Json => terminal::print(|out| tables.write_json(out)),
        Format::Csv => {
            tables.notes.iter().for_each(terminal::note);
            terminal::print(|out| tables.write_csv(out))
        }
        Format::Mermaid => {
            bail!("--uncaptured is a list, so it has no diagram; use text, json or csv")
        }
    }
}
