//! Finds out what a folder's first `gglint.toml` should say.

mod environments;
mod flows;
mod sides;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

pub use self::environments::FoundEnvironments;
pub use self::flows::FoundFlows;
pub use self::sides::{DefinitionPaths, Sides};
use crate::{Coverage, Report, System, Workspace, WorkspaceOptions, config};

/// What the working folder holds.
pub struct Discovery {
    /// Where `gglint.toml` belongs.
    pub path: PathBuf,
    pub parameter_files: usize,
    pub definitions: Sides,
    pub flows: FoundFlows,
    pub environments: FoundEnvironments,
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
    let definitions = definitions(&folder, &report, system)?;
    let is_there = system.fs().exists(&path) || system.fs().is_symlink(&path);
    ensure!(!is_there, "{} is there already", system.display(&path));
    let aliases = report.models().filter_map(|model| model.login.as_ref()?.alias.as_ref());
    Ok(Discovery {
        path,
        parameter_files: report.summary.files,
        definitions,
        flows: report.with_flows(|flows| flows::found_flows(flows, &folder)),
        environments: environments::found_environments(&folder, &report, &workspace.loader.disk),
        check_finds_definitions: !report.summary.definitions.is_empty(),
        aliases: aliases.map(|alias| alias.to_lowercase().to_string()).collect(),
    })
}

/// Finds the definitions anywhere below the folder, and each file's side.
fn definitions(folder: &Path, report: &Report, system: &System) -> anyhow::Result<Sides> {
    let everywhere = vec![folder.to_string_lossy().into_owned()];
    let workspace = Workspace::new(
        system,
        WorkspaceOptions { source_defs: everywhere, ..WorkspaceOptions::default() },
    );
    let found = workspace.definitions_in(folder).map_err(|error| error.fatal(system))?.0.source;
    Ok(sides::sides(&found, &Vec::from_iter(report.summaries()), folder))
}
