//! `gglint rule`.

use std::process::ExitCode;

use gglint_report::rules::{write_list, write_page};
use gglint_report::why::CodePage;
use gglint_rules::{Rule, registry};

use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The rule to explain, or a code such as OGG-06439; leave it out to list the rules
    #[arg(value_name = "NAME", value_parser = subject)]
    subject: Option<Subject>,
}

#[derive(Clone, Debug)]
enum Subject {
    Rule(&'static Rule),
    Code(CodePage),
}

fn subject(name: &str) -> Result<Subject, String> {
    let Some(code) = gglint_catalog::normal_code(name) else {
        return registry::find(name).map(Subject::Rule);
    };
    let page = CodePage::of(&code).map(Subject::Code);
    page.ok_or_else(|| format!("gglint has no entry for {code}, and no rule cites it"))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    terminal::print(|out| match args.subject {
        Some(Subject::Rule(rule)) => write_page(out, rule),
        Some(Subject::Code(page)) => page.write(out),
        None => write_list(out),
    })?;
    Ok(ExitCode::SUCCESS)
}
