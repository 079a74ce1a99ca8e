//! `gglint format`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{bail, ensure};
use gglint_project::{System, Workspace, WorkspaceOptions, baseline};
use gglint_report::format as output;
use gglint_source::SourceFile;

use crate::{COULD_NOT_RUN, leak, terminal};

/// The name that standard input has if `--stdin-filename` gives none.
const STDIN_NAME: &str = "stdin.prm";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or folders, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List the files that would change, and change nothing
    #[arg(long)]
    check: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    diff: bool,
    /// Read standard input as if it were this file, and print the result
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
    /// Use this file in place of the nearest gglint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Skip the files that gglint.toml excludes, even if you name them
    #[arg(long)]
    force_exclude: bool,
    /// Also read files that .gitignore lists
    #[arg(long)]
    no_ignore: bool,
}

impl Args {
    fn options(&self) -> WorkspaceOptions {
        WorkspaceOptions {
            config: self.config.clone(),
            force_exclude: self.force_exclude,
            no_ignore: self.no_ignore,
            baseline: baseline::Choice::None,
            keep_models: true,
            skip_rules: true,
            skip_definitions: true,
            ..WorkspaceOptions::default()
        }
    }

    /// The paths to format, and the bytes of standard input if they stand for the one file.
    fn input(&self, workspace: &mut Workspace) -> anyhow::Result<(Vec<PathBuf>, Option<Vec<u8>>)> {
        let is_dash = |path: &PathBuf| path == Path::new("-");
        if self.stdin_filename.is_none() && !self.paths.iter().any(is_dash) {
            let paths = if self.paths.is_empty() {
                vec![".".into()]
            } else {
                workspace.system().expand(&self.paths)
            };
            return Ok((paths, None));
        }
        ensure!(
            self.paths.iter().all(is_dash),
            "standard input cannot be formatted with other paths"
        );
        let name = self.stdin_filename.as_deref().unwrap_or(Path::new(STDIN_NAME));
        let (path, bytes) = (workspace.system().absolute(name), terminal::read_input()?);
        workspace.set_buffer(Arc::new(SourceFile::decode(path.clone(), &bytes)));
        Ok((vec![path], Some(bytes)))
    }
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let workspace = leak(Workspace::new(system, args.options()));
    let (paths, input) = args.input(workspace)?;
    let survey = terminal::with_progress("Formatting", || workspace.survey_format(&paths));
    let survey = leak(survey.map_err(|error| error.fatal(system))?);
    let read = survey.changed().len() + survey.unchanged;
    let is_empty = read + survey.foreign.len() + survey.failures.len() == 0;
    if is_empty && !args.force_exclude {
        bail!(gglint_report::no_files(&survey.coverage, system));
    }

    let is_dry_run = args.check || args.diff;
    if args.diff {
        let files = workspace.prove_format(survey, input.as_deref());
        let files = files.map_err(|error| error.fatal(system))?;
        terminal::print(|out| output::write_diffs(out, &files, system))?;
    } else if args.check {
        // Nothing is written, so nothing needs a proof.
        terminal::print(|out| output::write_names(out, survey, system))?;
    } else if let Some(input) = &input {
        let files = workspace.prove_format(survey, Some(input));
        let files = files.map_err(|error| error.fatal(system))?;
        // An editor replaces its text with the output, so even a refused text is given back.
        let bytes = files.first().map_or(input, |it| &it.draft.bytes);
        terminal::print(|out| out.write_all(bytes))?;
    } else {
        terminal::with_progress("Writing", || workspace.save_format(survey))?;
    }
    survey.failures.iter().for_each(|failure| terminal::error(failure.describe(system)));
    output::foreign_notes(survey, system).for_each(terminal::note);
    if input.is_none() {
        output::summary(survey, is_dry_run, system).iter().for_each(terminal::note);
    }
    let status = u8::from(is_dry_run && survey.changed().next().is_some());
    Ok(ExitCode::from(if survey.failures.is_empty() { status } else { COULD_NOT_RUN }))
}
