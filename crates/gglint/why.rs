//! `gglint why`.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use gglint_project::{Error, System, Workspace, WorkspaceOptions, baseline};
use gglint_report::why::{Diagnosis, Format, LogFile};

use crate::options::{ProjectOptions, one_of};
use crate::{leak, terminal};

/// How much of a file shows whether it is a log.
const SAMPLE_BYTES: u64 = 64 << 10;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Report files, discard files or ggserr.log, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_parser = one_of(Format::NAMES))]
    #[arg(default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let options = WorkspaceOptions {
        keep_models: true,
        keep_accepted: true,
        baseline: baseline::Choice::Found,
        // A rule that is turned off may still explain a failure.
        select: vec!["*".parse().map_err(|error: String| anyhow!(error))?],
        ..args.project.options()
    };
    let workspace = leak(Workspace::new(system, options));
    let (mut files, mut status) = (Vec::<LogFile>::new(), ExitCode::SUCCESS);
    let mut seen = HashSet::new();
    for path in system.expand(&args.files).iter().filter(|it| seen.insert(system.absolute(it))) {
        match terminal::with_progress("Reading", || read(path, system)) {
            Ok(file) => files.push(file),
            Err(error) => {
                terminal::error(format_args!("{}: {error:#}", path.display()));
                status = ExitCode::from(crate::COULD_NOT_RUN);
            }
        }
    }
    if files.is_empty() {
        return Ok(status);
    }
    let project = Vec::from_iter(files.iter().any(LogFile::needs_project).then(|| ".".into()));
    let report = terminal::with_progress("Checking", || workspace.check(&project));
    let diagnosis = Diagnosis::of(&files, leak(report.map_err(|error| error.fatal(system))?));
    terminal::print(|out| diagnosis.write(out, args.output_format))?;
    Ok(status)
}

fn read(named: &Path, system: &System) -> anyhow::Result<LogFile> {
    let path = system.absolute(named);
    ensure!(!system.fs().is_dir(&path), "is a folder; name the reports or logs in it");
    let log = match named == "-" {
        true => gglint_logs::read(io::stdin().lock()),
        false => system.fs().open_regular(&path).and_then(|(file, _)| gglint_logs::read(file)),
    };
    let log = log.context("cannot be read")?;
    ensure!(
        log.is_recognised || (!log.has_text && log.first_cut_line.is_none()),
        "is not a GoldenGate report, discard file or ggserr.log; pipe a compressed one to `gglint why -`"
    );
    Ok(LogFile { path, log })
}

/// Whether a file that was given to `check` is one for `why`. Its text alone does not tell, since a
/// report echoes a whole parameter file.
pub fn is_log(path: &Path, system: &System) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let has_log_name = [".rpt", ".dsc", ".log", ".txt"].iter().any(|it| name.contains(it));
    let read = || {
        gglint_logs::read(system.fs().open_regular(&system.absolute(path))?.0.take(SAMPLE_BYTES))
    };
    has_log_name
        && !gglint_project::paths::is_parameter_file(path)
        && read().is_ok_and(|log| log.is_recognised)
}

pub fn not_parameters(log: &Path, system: &System) -> Error {
    let message = "is a report or a log, and no parameter file; `gglint why` explains a failure in \
                   it, and --defs reads a report's keys";
    Error::new(&system.absolute(log), message)
}
