//! `gglint init`: a first `gglint.toml`, from what the working folder holds.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use gglint_catalog::Release;
use gglint_model::wording::{count, joined};
use gglint_names::{Database, is_one_of};
use gglint_project::{Options, Report, Workspace, config, paths};
use gglint_tables::Format;

use crate::{save, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The GoldenGate release, such as 19 or 23
    #[arg(long)]
    release: Option<Release>,
    /// The database that the processes log in to, such as oracle or postgresql
    #[arg(long)]
    database: Option<Database>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let here = paths::absolute(Path::new("."));
    let mut workspace = Workspace::new(Options { keep_models: true, ..Options::default() });
    let (existing, root) = workspace.config_in(&here)?;
    if let Some(path) = &existing.path {
        bail!("{} already holds the settings for this folder", paths::display(path));
    }
    let report = terminal::with_progress("Reading", || workspace.check(&[".".into()]))?;
    ensure!(!report.files.is_empty(), crate::listing::no_files(&report.summary.coverage));

    // Nothing above gglint.toml is read, so it goes above all that is needed now.
    let read = report
        .files
        .iter()
        .map(|it| &**it)
        .chain(report.summary.definitions.iter().map(|it| &**it));
    let is_in_home = here.ends_with("dirprm") || here.ends_with("etc/conf/ogg");
    let folder =
        if is_in_home || read.into_iter().any(|it| !it.starts_with(&here)) { root } else { here };
    let path = folder.join(config::FILE_NAME);
    let text = settings(&args) + &definitions(&folder, &report)? + &logins(&report);
    let name = paths::display(&path);
    ensure!(path.symlink_metadata().is_err(), "{name} is there already");
    save::replace(&path, text.as_bytes()).with_context(|| format!("{name} was not written"))?;
    terminal::print(|out| {
        writeln!(
            out,
            "Wrote {} for {}.",
            terminal::plain(&name),
            count(report.summary.files, "parameter file")
        )?;
        writeln!(
            out,
            "Review it, then run `gglint check`. To accept today's findings and fail only on new \
             ones,"
        )?;
        writeln!(out, "run `gglint check --write-baseline`.")
    })?;
    Ok(ExitCode::SUCCESS)
}

fn settings(args: &Args) -> String {
    let setting = |key, value: Option<&str>, example| match value {
        Some(value) => format!("{key} = \"{value}\""),
        None => format!("# {key} = \"{example}\""),
    };
    format!(
        "# Settings for gglint. Paths are relative to this file.\n\n\
         # If unset, the syntax of any release from 12.1 on is accepted.\n{}\n{}\n",
        setting("release", args.release.map(Release::id), "19"),
        setting("database", args.database.map(Database::id), "oracle"),
    )
}

/// Names the definitions that lie where a check does not look, or whose paths tell the sides apart.
fn definitions(folder: &Path, report: &Report) -> anyhow::Result<String> {
    let everywhere = vec![folder.to_string_lossy().into_owned()];
    let workspace = Workspace::new(Options { source_defs: everywhere, ..Options::default() });
    let found = terminal::with_progress("Reading", || workspace.definitions_in(folder))?.0.source;
    let files = found.files().iter().filter(|it| it.format() != Some(Format::Commands));
    let files: Vec<PathBuf> = files.map(|file| file.path().to_path_buf()).collect();

    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in &files {
        by_folder
            .entry(file.parent().unwrap_or(folder))
            .or_default()
            .push(paths::relative(file, folder));
    }
    let mut sides = BTreeMap::<_, BTreeSet<_>>::new();
    for (&parent, names) in &by_folder {
        // Naming a folder takes in the files that are added later, and the folders below it.
        let is_whole = names.iter().all(|name| side(name) == side(&names[0]))
            && parent != folder
            && !by_folder.keys().any(|other| *other != parent && other.starts_with(parent));
        for name in names {
            let entry = if is_whole { paths::relative(parent, folder) } else { name.clone() };
            sides.entry(side(name)).or_default().insert(quoted(&entry));
        }
    }

    let has_both_sides = sides.contains_key("source") && sides.contains_key("target");
    let (comment, prefix) = if files.is_empty() {
        sides = [("source", "\"source.csv\""), ("target", "\"target.csv\"")]
            .map(|(side, file)| (side, [file.to_owned()].into()))
            .into();
        (
            "Keys and columns are checked only with table definitions: DDL, or what `gglint defs \
             query` exports.",
            "# ",
        )
    } else if has_both_sides || report.summary.definitions.is_empty() {
        ("Each side was guessed from the file's path: correct any that is wrong.", "")
    } else {
        ("Definitions near the parameter files are found without this, and serve both sides.", "# ")
    };
    let lines = sides
        .iter()
        .map(|(side, entries)| format!("{prefix}{side} = [{}]\n", joined(entries, ", ")));
    Ok(format!("\n# {comment}\n{prefix}[defs]\n{}", lines.collect::<String>()))
}

fn side(path: &str) -> &'static str {
    let has = |words: [&str; 2]| {
        let mut parts = path.split(|it: char| !it.is_alphabetic());
        parts.any(|part| is_one_of(part, &words))
    };
    match (has(["source", "src"]), has(["target", "tgt"])) {
        (true, false) => "source",
        (false, true) => "target",
        _ => "both",
    }
}

/// Two aliases are one source and one target, which `[defs]` already tells apart.
fn logins(report: &Report) -> String {
    let aliases = report.models().filter_map(|model| model.login.as_ref()?.alias.as_ref());
    let aliases: BTreeSet<_> = aliases.map(|alias| alias.to_lowercase()).collect();
    if aliases.len() <= 2 {
        return String::new();
    }
    let lines =
        aliases.iter().take(10).map(|alias| format!("# {} = {{ defs = [] }}\n", quoted(alias)));
    format!(
        "\n# Where these credential aliases reach different databases, give each its definitions.\n\
         # [logins]\n{}",
        lines.collect::<String>()
    )
}

/// A JSON string is also a TOML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
