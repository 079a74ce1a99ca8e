//! `gglint keycols`.

use std::process::ExitCode;

use anyhow::{anyhow, bail, ensure};
use gglint_model::KeyRoutes;
use gglint_names::{Name, Pattern};
use gglint_project::fixes::keys::{KeyPlan, KeyPlanner};
use gglint_project::{Report, System, Workspace, WorkspaceOptions};
use gglint_report::keycols::Keycols;

use crate::options::{ProjectOptions, table_name};
use crate::{leak, status, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The table, by its source or target name
    #[arg(value_parser = table_name)]
    table: Pattern,
    /// The columns of the key; leave them out to list the candidates
    #[arg(value_name = "COLUMN", value_delimiter = ',')]
    columns: Vec<String>,
    /// Edit the files; if one edit cannot be made, no file is changed
    #[arg(long, requires = "columns")]
    write: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    ensure!(args.table.is_exact(), "name one table, without a wildcard");
    let options = WorkspaceOptions { skip_rules: true, ..args.project.options() };
    let workspace = leak(Workspace::new(system, options));
    let report = terminal::with_progress("Reading", || workspace.check(&[".".into()]));
    let report = &*leak(report.map_err(|error| error.fatal(system))?);
    if report.files.is_empty() && report.failures.is_empty() {
        bail!(gglint_report::no_files(&report.summary.coverage, system));
    }
    // A file that could not be read may hold a statement for the table.
    if args.write && !report.failures.is_empty() {
        let status = status(report, false);
        terminal::note("No file was changed.");
        return Ok(status);
    }
    let planner = &*leak(KeyPlanner::new(workspace, report, std::slice::from_ref(&args.table)));
    planner.with_routes(|routes| {
        let routes = planner.routes_of(routes, &args.table).map_err(anyhow::Error::msg)?;
        match args.columns.is_empty() {
            true => terminal::print(|out| Keycols::new(&routes, report).write_candidates(out)),
            false => edit(&args, planner, &routes, report),
        }
    })?;
    Ok(status(report, false))
}

fn edit(
    args: &Args,
    planner: &KeyPlanner,
    routes: &KeyRoutes,
    report: &Report,
) -> anyhow::Result<()> {
    let typed = args.columns.iter().filter(|it| !it.trim().is_empty()).map(|it| column_name(it));
    let typed = typed.collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!typed.is_empty(), "name at least one column");
    let key = routes.key_on(&typed).map_err(anyhow::Error::msg)?;
    let output = Keycols::new(routes, report);
    let plan = planner.plan(&key).map_err(|refusals| {
        output.refusals(&key, &refusals).iter().for_each(terminal::error);
        anyhow!(
            "no file was changed; edit those statements by hand, and run this again for the rest"
        )
    })?;
    let files = plan.files(report).map_err(|error| error.fatal(&report.system))?;
    if args.write {
        KeyPlan::save(&files, &report.system)?;
    }
    terminal::print(|out| output.write_plan(out, &key, (&plan, &files), args.write))
}

/// Reads a column as a parameter file writes it. One that could not stand there bare gets quotes.
fn column_name(typed: &str) -> anyhow::Result<Name> {
    let typed = typed.trim();
    let inside = typed.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let text = inside.unwrap_or(typed);
    ensure!(
        !text.is_empty() && !text.contains(|it: char| it == '"' || it.is_control()),
        "`{typed}` is not the name of a column"
    );
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "_$#".contains(it));
    Ok(Name::exact(text, inside.is_some() || !is_plain))
}
