//! The `gglint` command.

mod check;
mod explain;
mod formats;
mod listing;
mod options;
#[allow(dead_code)]
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status of a command that could not run. A failed check gives 1.
const COULD_NOT_RUN: u8 = 2;

/// A linter and language server for Oracle GoldenGate parameter files
#[derive(Parser)]
#[command(name = "gglint", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
enum Command {
    /// Check parameter files
    Check(check::Args),
    /// Show what is in force for each mapping, and why
    Explain(explain::Args),
    /// Run the language server on standard input and output
    Server {
        /// Has no effect; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Server { .. } => Ok(gglint_server::run()),
    };
    outcome.unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        ExitCode::from(COULD_NOT_RUN)
    })
}
