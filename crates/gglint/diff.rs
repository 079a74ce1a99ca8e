//! `gglint diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_project::System;
use gglint_project::versions::Versions;
use gglint_report::diff::{Diff, Format, Rename};

use crate::options::{ProjectOptions, one_of};
use crate::{COULD_NOT_RUN, leak, terminal};

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "gglint diff [OPTIONS] OLD NEW\n       gglint diff [OPTIONS] --base REV \
                      [PATH]..."
)]
pub struct Args {
    /// The old and the new folder or file; with --base, the paths to compare [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the files on disk with this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Treat container, schema, alias or host OLD as the same as NEW; repeatable
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<Rename>,
    /// How to print the changes
    #[arg(long, value_parser = one_of(Format::NAMES))]
    #[arg(default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let options = args.project.options_without_rules();
    let read = || match (&args.base, &args.paths[..]) {
        (Some(revision), []) => Versions::since(system, revision, &[".".into()], options),
        (Some(revision), paths) => {
            Versions::since(system, revision, &system.expand(paths), options)
        }
        (None, [old, new]) => Versions::between(system, [old, new], options),
        (None, _) => bail!("name two folders or files, OLD and NEW, or a git revision with --base"),
    };
    let versions = leak(terminal::with_progress("Reading", read)?);
    // A file that could not be read would look as if all its tables had stopped.
    let failures = versions.failures();
    if !failures.is_empty() {
        failures.iter().for_each(|failure| terminal::error(failure.describe(system)));
        return Ok(ExitCode::from(COULD_NOT_RUN));
    }
    let diff = Diff::of(versions, &args.rename)?;
    terminal::print(|out| diff.write(out, args.output_format))?;
    Ok(ExitCode::from(u8::from(!diff.is_unchanged())))
}
