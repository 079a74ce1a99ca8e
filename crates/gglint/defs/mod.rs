//! `gglint defs`.

mod gather;
mod show;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use gglint_names::Database;

use crate::terminal;

#[derive(Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
pub enum Command {
    /// List each table's key, why it is the key, and where it is defined
    Show(show::Args),
    /// Print a read-only query whose CSV result serves as table definitions
    Query {
        /// oracle, postgresql or mysql
        #[arg(long, default_value = "oracle")]
        database: Database,
    },
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Show(args) => show::run(args),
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
