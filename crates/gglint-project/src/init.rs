//! Finds out what a folder's first `gglint.toml` should say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use gglint_names::is_one_of;
use gglint_tables::Format;

use crate::{Coverage, System, Workspace, WorkspaceOptions, config, paths};

/// For each key of `[defs]`, files and folders relative to `gglint.toml`.
pub type DefinitionPaths = BTreeMap<&'static str, BTreeSet<String>>;

/// What the working folder holds.
pub struct Discovery {
    /// Where `gglint.toml` belongs.
    pub path: PathBuf,
    pub parameter_files: usize,
    pub definitions: DefinitionPaths,
    /// Whether a check finds definitions without any configuration.
    pub check_finds_definitions: bool,
    /// The credential aliases, in lower case.
    pub aliases: BTreeSet<String>,
}

/// Looks at the working folder. `no_files` words the error for a folder without parameter files.
pub fn discover(
    system: &System,
    no_files: fn(&Coverage, &System) -> String,
) -> anyhow::Result<Discovery> {
    let here = system.working_folder().to_owned();
    let mut workspace = Workspace::new(
        system,
        WorkspaceOptions { keep_models: true, ..WorkspaceOptions::default() },
    );
    let (existing, root) = workspace.config_in(&here).map_err(|error| error.fatal(system))?;
    if let Some(path) = &existing.path {
        bail!("{} already holds the settings for this folder", system.display(path));
    }
    let report = workspace.check(&[".".into()]).map_err(|error| error.fatal(system))?;
    ensure!(!report.files.is_empty(), no_files(&report.summary.coverage, system));

    // No file above gglint.toml is read, so gglint.toml must go above every file that a check reads
    // now.
    let read = report
        .files
        .iter()
        .map(|it| &**it)
        .chain(report.summary.definitions.iter().map(|it| &**it));
    let is_in_home = here.ends_with("dirprm") || here.ends_with("etc/conf/ogg");
    let folder =
        if is_in_home || read.into_iter().any(|it| !it.starts_with(&here)) { root } else { here };
    let path = folder.join(config::FILE_NAME);
    let definitions = definitions(&folder, system)?;
    let is_there = system.fs().exists(&path) || system.fs().is_symlink(&path);
    ensure!(!is_there, "{} is there already", system.display(&path));
    let aliases = report.models().filter_map(|model| model.login.as_ref()?.alias.as_ref());
    Ok(Discovery {
        path,
        parameter_files: report.summary.files,
        definitions,
        check_finds_definitions: !report.summary.definitions.is_empty(),
        aliases: aliases.map(|alias| alias.to_lowercase().to_string()).collect(),
    })
}

/// Finds the definitions anywhere below the folder, and guesses each file's side from its path.
fn definitions(folder: &Path, system: &System) -> anyhow::Result<DefinitionPaths> {
    let everywhere = vec![folder.to_string_lossy().into_owned()];
    let workspace = Workspace::new(
        system,
        WorkspaceOptions { source_defs: everywhere, ..WorkspaceOptions::default() },
    );
    let found = workspace.definitions_in(folder).map_err(|error| error.fatal(system))?.0.source;
    let files = found.files().iter().filter(|it| it.format() != Some(Format::Commands));
    let files: Vec<PathBuf> = files.map(|file| file.path().to_path_buf()).collect();

    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in &files {
        by_folder
            .entry(file.parent().unwrap_or(folder))
            .or_default()
            .push(paths::relative(file, folder));
    }
    let mut sides = DefinitionPaths::new();
    for (&parent, names) in &by_folder {
        // A whole folder is named where possible, because that also covers files that are added
        // later. It covers the folders below it too, so it must have none with definitions.
        let is_whole = names.iter().all(|name| side(name) == side(&names[0]))
            && parent != folder
            && !by_folder.keys().any(|other| *other != parent && other.starts_with(parent));
        for name in names {
            let entry = if is_whole { paths::relative(parent, folder) } else { name.clone() };
            sides.entry(side(name)).or_default().insert(entry);
        }
    }

    Ok(sides)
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
