//! `gglint defs`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use gglint_names::{Database, Pattern};
use gglint_project::System;
use gglint_project::table_keys::TableKeys;
use gglint_report::defs::{self as output, Format};

use crate::options::{ProjectOptions, one_of, table_name};
use crate::{help, leak, terminal};

#[derive(Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
pub enum Command {
    /// List each table's key, why it is the key, and where it is defined
    #[command(after_help = help::DEFS_SHOW)]
    Show(ShowArgs),
    /// Print a read-only query that exports the table definitions as CSV
    #[command(after_help = help::DEFS_QUERY)]
    Query {
        /// The database to query: oracle, postgresql or mysql
        #[arg(long, default_value = "oracle")]
        database: Database,
    },
}

#[derive(Debug, clap::Args)]
pub struct ShowArgs {
    /// A folder, a parameter file or a definitions file [default: .]
    path: Option<PathBuf>,
    /// Show only the tables with this name; wildcards are allowed
    #[arg(long, value_name = "NAME", value_parser = table_name)]
    table: Option<Pattern>,
    /// How to print the tables
    #[arg(long, value_parser = one_of(Format::NAMES))]
    #[arg(default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(command: Command, system: &System) -> anyhow::Result<ExitCode> {
    match command {
        Command::Show(args) => show(args, system),
        Command::Query { database } => {
            let query = gglint_tables::dictionary_query(database).with_context(|| {
                format!(
                    "there is no query for {database}, only for oracle, postgresql and mysql; \
                     supply DDL or a DEFGEN file"
                )
            })?;
            terminal::print(|out| out.write_all(query.as_bytes()))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn show(args: ShowArgs, system: &System) -> anyhow::Result<ExitCode> {
    let read = || TableKeys::at(system, args.path.as_deref(), args.project.options());
    let all = leak(terminal::with_progress("Reading", read).map_err(|error| error.fatal(system))?);
    let problems = all.problems.iter().map(|problem| problem.describe(system));
    if all.files().is_empty() {
        problems.for_each(terminal::error);
        bail!("found no table definitions; name DDL with --defs, or run `gglint defs query`");
    }
    terminal::print(|out| {
        output::write(out, all, args.table.as_ref(), args.output_format, system)
    })?;
    if args.output_format == Format::Csv {
        problems.for_each(terminal::note);
    }
    Ok(ExitCode::SUCCESS)
}
