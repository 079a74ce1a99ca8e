//! `gglint rule`.

use std::process::ExitCode;

use gglint_report::rules::{write_list, write_page};
use gglint_rules::{Rule, registry};

use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The rule to explain; without it, all are listed
    #[arg(value_name = "NAME", value_parser = registry::find)]
    rule: Option<&'static Rule>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    terminal::print(|out| match args.rule {
        Some(rule) => write_page(out, rule),
        None => write_list(out),
    })?;
    Ok(ExitCode::SUCCESS)
}
