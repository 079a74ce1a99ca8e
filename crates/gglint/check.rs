//! `gglint check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use gglint_project::baseline::{Choice, Update};
use gglint_project::fixes::{self, Fixer, Standard};
use gglint_project::{Report, RuleSet, System, Workspace, WorkspaceOptions};
use gglint_report::check::{self as output, CheckRun, Format, fix_diff};
use gglint_rules::Severity;
use gglint_source::SourceFile;

use crate::options::{ProjectOptions, one_of};
use crate::{leak, status, terminal, why};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or folders, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read standard input, and check it as if it were this file
    #[arg(long, value_name = "FILE", conflicts_with = "change")]
    stdin_filename: Option<PathBuf>,
    /// How to print the findings
    #[arg(long, value_parser = one_of(Format::NAMES))]
    #[arg(default_value = "full", value_name = "FORMAT")]
    output_format: Format,
    /// Print how many findings each rule has, in place of the findings
    #[arg(long)]
    statistics: bool,
    /// Report only these rules; wildcards are allowed
    #[arg(long, value_delimiter = ',', value_name = "RULE")]
    select: Vec<RuleSet>,
    /// Do not report these rules; wildcards are allowed
    #[arg(long, value_delimiter = ',', value_name = "RULE")]
    ignore: Vec<RuleSet>,
    /// The lowest severity that gives exit status 1: info, warning or error [default: warning]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
    /// Skip the files that gglint.toml excludes, even if you name them
    #[arg(long)]
    force_exclude: bool,

    /// Apply the safe fixes, which are proved not to change what is replicated
    #[arg(long, group = "change", help_heading = "Fixes")]
    fix: bool,
    /// Show what --fix would change, and change nothing
    #[arg(long, help_heading = "Fixes")]
    #[arg(conflicts_with_all = ["output_format", "statistics", "write_baseline", "prune_baseline"])]
    diff: bool,
    /// With --fix or --diff, include the fixes that may change what is replicated
    #[arg(long, help_heading = "Fixes")]
    unsafe_fixes: bool,

    /// The file of accepted findings [default: gglint-baseline.jsonl, if there is one]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Accept today's findings, so that only new ones are reported
    #[arg(long, group = "change", help_heading = "Baseline")]
    write_baseline: bool,
    /// Remove findings that no longer occur from the baseline, and add none
    #[arg(long, group = "change", help_heading = "Baseline")]
    prune_baseline: bool,
    /// Also report the findings that the baseline accepts
    #[arg(long, help_heading = "Baseline", conflicts_with_all = ["write_baseline", "prune_baseline"])]
    no_baseline: bool,

    #[command(flatten)]
    project: ProjectOptions,
}

impl Args {
    fn options(&self, system: &System) -> WorkspaceOptions {
        let update = self.write_baseline.then_some(Update::Write);
        WorkspaceOptions {
            select: self.select.clone(),
            ignore: self.ignore.clone(),
            force_exclude: self.force_exclude,
            baseline: match &self.baseline {
                _ if self.no_baseline => Choice::None,
                Some(path) => Choice::Named(system.absolute(path)),
                None => Choice::Found,
            },
            update_baseline: update.or(self.prune_baseline.then_some(Update::Prune)),
            ..self.project.options()
        }
    }

    /// The paths to check. With `--stdin-filename`, standard input replaces the text of that file.
    fn paths(&self, workspace: &mut Workspace) -> anyhow::Result<Vec<PathBuf>> {
        let (dashes, mut paths): (Vec<_>, Vec<_>) = workspace
            .system()
            .expand(&self.paths)
            .into_iter()
            .partition(|path| path == Path::new("-"));
        match &self.stdin_filename {
            Some(name) => {
                let bytes = terminal::read_input()?;
                let path = workspace.system().absolute(name);
                workspace.set_buffer(Arc::new(SourceFile::decode(path, &bytes)));
                paths.push(name.clone());
            }
            None if !dashes.is_empty() => bail!(
                "`-` needs --stdin-filename, since includes, definitions and settings are found \
                 from the file's path"
            ),
            None if paths.is_empty() => paths.push(".".into()),
            None => {}
        }
        Ok(paths)
    }
}

pub fn run(args: Args, system: &System) -> anyhow::Result<ExitCode> {
    let workspace = leak(Workspace::new(system, args.options(system)));
    let is_log = |path: &PathBuf| !args.force_exclude && why::is_log(path, system);
    let (logs, paths): (Vec<_>, Vec<_>) = args.paths(workspace)?.into_iter().partition(is_log);
    let report = leak(
        terminal::with_progress("Checking", || workspace.check(&paths))
            .map_err(|error| error.fatal(system))?,
    );
    report.failures.extend(logs.iter().map(|path| why::not_parameters(path, system)));
    if report.files.is_empty() && report.failures.is_empty() && !args.force_exclude {
        bail!(gglint_report::no_files(&report.summary.coverage, system));
    }

    let mut fixed = 0;
    if args.fix || args.diff {
        let standard = if args.unsafe_fixes { Standard::Parses } else { Standard::Safe };
        let mut fixer = Fixer::new(workspace, &paths, report, standard);
        terminal::with_progress("Fixing", || fixer.settle())
            .map_err(|error| error.fatal(system))?;
        if args.diff {
            terminal::print(|out| fix_diff::write(out, &fixer))?;
            terminal::note(fix_diff::note(&fixer));
            let would_change = fixer.drafts().any(|draft| draft.fixes > 0);
            return Ok(status(report, would_change));
        }
        fixed = fixes::save(fixer)?;
    }
    // The formats for CI show no fixes, so the time that proofs take is saved.
    if !args.output_format.is_for_ci() {
        workspace.judge_fixes(report);
    }
    save_baselines(report)?;

    let configured = report.configs().filter_map(|(config, _)| config.fail_on()).min();
    let fail_on = args.fail_on.or(configured).unwrap_or(Severity::Warning);
    let format = args.output_format;
    let run = leak(CheckRun::new(report, fail_on, fixed, format));
    if args.statistics {
        ensure!(
            format.has_statistics(),
            "--statistics needs --output-format full, concise or json"
        );
        terminal::print(|out| output::write_statistics(out, run))?;
    } else {
        terminal::print(|out| output::write(out, run))?;
    }
    if format.is_for_ci() {
        output::summary_lines(run).iter().for_each(terminal::note);
    }
    Ok(status(report, report.findings.iter().any(|finding| finding.severity >= fail_on)))
}

fn save_baselines(report: &Report) -> anyhow::Result<()> {
    for baseline in &report.baselines {
        let name = report.system.display(&baseline.path);
        report
            .system
            .fs()
            .replace(&baseline.path, baseline.text.as_bytes())
            .with_context(|| format!("{name} was not written"))?;
        terminal::note(output::baseline_note(&name, baseline.entries));
    }
    Ok(())
}
