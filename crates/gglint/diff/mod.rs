//! `gglint diff`.

mod base;
mod coverage;
mod git;
mod json;
mod markdown;
mod named;
mod statements;
mod text;
mod wording;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_model::diff::{Comparison, Version};
use gglint_project::{Coverage, Options, Report, Workspace, paths};

use crate::listing::Lines;
use crate::options::ProjectOptions;
use crate::{COULD_NOT_RUN, listing, terminal};

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "gglint diff [OPTIONS] OLD NEW\n       gglint diff [OPTIONS] --base REV \
                      [PATH]...",
    after_help = "Exit status: 0 if nothing changes that bears on the data, 1 if something does or \
                  could not be compared, 2 if the command could not run."
)]
pub struct Args {
    /// The old and the new folder or file; with --base, the paths to compare (default: .)
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the files on disk with this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

/// The old version and the new, each with its own configuration and definitions.
struct Versions {
    reports: [&'static Report; 2],
    roots: [PathBuf; 2],
    /// If any, only the processes that read a file in or below one of these are shown.
    shown: Vec<PathBuf>,
    lines: Lines,
    notes: Vec<String>,
    /// The files that differ, and that were passed over.
    unread_changes: Vec<PathBuf>,
}

/// What a format prints.
struct Diff<'a> {
    comparison: Comparison<'a>,
    lines: &'a Lines,
    notes: &'a [String],
    coverage: Coverage,
    unread_changes: &'a [PathBuf],
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = listing::options(args.project.options());
    let versions = match (&args.base, &args.paths[..]) {
        (Some(revision), []) => base::load(revision, &[".".into()], options)?,
        (Some(revision), paths) => base::load(revision, paths, options)?,
        (None, [old, new]) => load([old, new], options)?,
        (None, _) => bail!("name two folders or files, OLD and NEW, or a git revision with --base"),
    };
    let Versions { reports, roots, shown, lines, notes, unread_changes } = &versions;
    // A file that could not be read would look as if all its tables had stopped.
    if reports.iter().any(|report| !report.failures.is_empty()) {
        let failures = reports.iter().flat_map(|report| &report.failures);
        failures.for_each(|failure| terminal::error(lines.error(failure)));
        return Ok(ExitCode::from(COULD_NOT_RUN));
    }
    let coverage = coverage::of(&versions);
    if reports.iter().all(|report| report.files.is_empty()) {
        bail!(listing::no_files(&coverage));
    }
    let mut comparison = Comparison::of([0, 1].map(|at| Version {
        models: reports[at].models().map(|model| &**model).collect(),
        root: &roots[at],
    }));
    if !shown.is_empty() {
        let readers = named::readers(&versions)?;
        comparison.keep_only(|model| readers.contains(&&raw const *model));
    }
    let diff = Diff { comparison, lines, notes, coverage, unread_changes };
    terminal::print(|out| match args.output_format {
        Format::Text => text::write(out, &diff),
        Format::Markdown => markdown::write(out, &diff),
        Format::Json => json::write(out, &diff),
    })?;
    let is_same = diff.comparison.count() == 0
        && diff.comparison.uncompared.is_empty()
        && diff.unread_changes.is_empty();
    Ok(ExitCode::from(u8::from(!is_same)))
}

fn load(named: [&PathBuf; 2], options: Options) -> anyhow::Result<Versions> {
    let [old, new] = named.map(std::slice::from_ref);
    let (workspace, old) = listing::load(Workspace::new(options.clone()), old)?;
    let reports = [old, listing::load(workspace.beside(options), new)?.1];
    if named[0].is_dir() != named[1].is_dir() {
        bail!("name two folders or two files, not one of each");
    }
    let roots = named.map(|path| listing::folder_at(&paths::absolute(path)).to_owned());
    let (shown, lines, notes) = Default::default();
    let unread_changes = coverage::unread_changes(reports, &roots);
    Ok(Versions { reports, roots, shown, lines, notes, unread_changes })
}
