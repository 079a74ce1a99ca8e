//! `gglint init`.

use std::process::ExitCode;

use anyhow::Context;
use gglint_catalog::Release;
use gglint_names::Database;
use gglint_project::System;
use gglint_project::init::discover;
use gglint_report::init::{config_text, write_next_steps};

use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The GoldenGate release, such as 19 or 23
    #[arg(long)]
    release: Option<Release>,
    /// The database that the processes log in to, such as oracle or postgresql
    #[arg(long)]
    database: Option<Database>,
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let found = terminal::with_progress("Reading", || discover(system, gglint_report::no_files))?;
    let text = config_text(&found, args.release, args.database);
    system
        .fs()
        .replace(&found.path, text.as_bytes())
        .with_context(|| format!("{} was not written", system.display(&found.path)))?;
    terminal::print(|out| write_next_steps(out, &found, system))?;
    Ok(ExitCode::SUCCESS)
}
