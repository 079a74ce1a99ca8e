//! The `gglint` command.

mod check;
mod defs;
mod diff;
mod explain;
mod format;
mod help;
mod init;
mod keycols;
mod options;
mod pull;
mod report;
mod rule;
mod terminal;
mod why;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use gglint_project::{Report, System};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status of a command that could not run. A failed check gives 1.
const COULD_NOT_RUN: u8 = 2;

/// A linter and language server for Oracle GoldenGate parameter files
#[derive(Parser)]
#[command(name = "gglint", version, max_term_width = 100, after_help = help::GGLINT)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the command that is run has its arguments set up, which shortens a small check.
#[derive(Subcommand)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
enum Command {
    /// Check parameter files for errors and for settings that can lose data
    #[command(after_help = help::CHECK)]
    Check(check::Args),
    /// Show what is in force for each TABLE and MAP, or follow one table to its target
    #[command(after_help = help::EXPLAIN)]
    Explain(explain::Args),
    /// Rank the tables by their risk of losing data, worst first
    #[command(after_help = help::REPORT)]
    Report(report::Args),
    /// Explain an abend, from report files, discard files or ggserr.log
    #[command(after_help = help::WHY)]
    Why(why::Args),
    /// List the candidates for a table's key, or add KEYCOLS to its TABLE and MAP statements
    #[command(after_help = help::KEYCOLS)]
    Keycols(keycols::Args),
    /// Show how a change to the parameter files affects what is replicated
    #[command(after_help = help::DIFF)]
    Diff(diff::Args),
    /// Show the table definitions, or print the query that exports them
    #[command(subcommand, after_help = help::DEFS)]
    Defs(defs::Command),
    /// List the rules, or explain a rule or an OGG or ORA code
    #[command(after_help = help::RULE)]
    Rule(rule::Args),
    /// Write a first gglint.toml for the files in this folder
    #[command(after_help = help::INIT)]
    Init(init::Args),
    /// Take a read-only snapshot of a Microservices or OCI deployment
    #[command(after_help = help::PULL)]
    Pull(pull::Args),
    /// Lay out parameter files in one style, without changing what they do
    #[command(after_help = help::FORMAT)]
    Format(format::Args),
    /// Print the script that completes gglint's commands in a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
    /// Run the language server for an editor
    #[command(after_help = help::SERVER)]
    Server {
        /// Has no effect; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
        /// Has no effect, since the server ends when its input does; some editors pass it
        #[arg(long = "clientProcessId", hide = true)]
        client_process_id: Option<String>,
    },
}

fn main() -> ExitCode {
    gglint_model::parallel::join_pool();
    let system = &System::real();
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(args, system),
        Command::Report(args) => report::run(args, system),
        Command::Explain(args) => explain::run(args, system),
        Command::Why(args) => why::run(args, system),
        Command::Diff(args) => diff::run(args, system),
        Command::Keycols(args) => keycols::run(args, system),
        Command::Format(args) => format::run(args, system),
        Command::Pull(args) => pull::run(args),
        Command::Defs(command) => defs::run(command, system),
        Command::Rule(args) => rule::run(args),
        Command::Init(args) => init::run(args, system),
        Command::Completions { shell } => completions(shell),
        Command::Server { .. } => Ok(gglint_server::run(system)),
    };
    outcome.unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // The script is built in memory, because the generator panics if a write fails, as it does on a
    // closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gglint", &mut script);
    terminal::print(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

/// Keeps a value until the process ends, because freeing a large project takes a while.
fn leak<'a, T>(value: T) -> &'a mut T {
    Box::leak(Box::new(value))
}

/// Prints the failures and gives the exit status. A failure gives status 2, whatever the findings
/// are.
fn status(report: &Report, has_failed: bool) -> ExitCode {
    report.failures.iter().for_each(|failure| terminal::error(failure.describe(&report.system)));
    ExitCode::from(if report.failures.is_empty() { has_failed.into() } else { COULD_NOT_RUN })
}
