//! Finds the GGSCI and Admin Client command files that speak for a folder of parameter files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_tables::{DefinitionFile, DistributionPath, Format, Group};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Folder, Loader, cached};
use crate::definitions::CommandPaths;
use crate::paths;

/// The command files of one folder of parameter files.
#[derive(Debug, Default)]
pub(crate) struct CommandFiles {
    /// Each inner list holds files that are equally near to the folder, and the nearest comes first.
    levels: Vec<Vec<Arc<DefinitionFile>>>,
    /// The files that count among the table definitions, for their ADD TRANDATA.
    pub paths: Arc<CommandPaths>,
    /// The templates of command files and of GLOBALS, which speak for the folder's templates.
    pub templates: Vec<PathBuf>,
}

/// A project's command files, each under the nearest folder that has parameter files below it.
pub(super) type FilesByReach = FxHashMap<PathBuf, Vec<PathBuf>>;

impl CommandFiles {
    pub fn distribution_paths(&self) -> impl Iterator<Item = &DistributionPath> {
        self.levels.iter().flatten().flat_map(|file| file.distribution_paths())
    }

    /// The group that runs the parameter file of this name, as the nearest files declare it.
    pub fn group_of(&self, file_name: &str) -> Option<Group> {
        self.levels.iter().find_map(|files| {
            let mut group = Group::running(file_name, files.iter().flat_map(|it| it.groups()))?;
            let trails = files.iter().flat_map(|file| file.added_trails());
            group.trails = trails.filter(|trail| trail.group == group.name).cloned().collect();
            Some(group)
        })
    }
}

impl Loader {
    pub fn command_files(&self, folder: &Folder) -> Arc<CommandFiles> {
        cached(&self.path_caches.command_files, folder.path.clone(), || {
            let by_reach = self.command_files_by_reach(folder);
            let mut seen = FxHashSet::default();
            let mut read = |mut files: Vec<PathBuf>| {
                files.retain(|file| {
                    paths::may_hold_commands(file)
                        && seen.insert(file.clone())
                        && self.fs().is_file(file)
                        && folder.contains(file)
                });
                let files = files.iter().filter_map(|path| self.definitions.file(path, None).ok());
                // A script counts only if it holds commands, but an unreadable obey file is reported.
                let counts = |file: &Arc<DefinitionFile>| {
                    file.format() == Some(Format::Commands) || paths::is_obey_file(file.path())
                };
                files.filter(counts).collect()
            };
            let mut levels: Vec<Vec<_>> = vec![read(folder.listing.clone())];
            for base in folder.path.ancestors().take_while(|it| it.starts_with(&folder.root)) {
                let mut files = by_reach.get(base).cloned().unwrap_or_default();
                files.extend(self.in_usual_folders(base, folder));
                files.retain(|file| !folder.config.excludes(file));
                levels.push(read(files));
            }
            let files = levels.iter().flatten().filter(|file| !file.has_only_processes());
            let paths = CommandPaths::new(files.map(|file| file.path().to_path_buf()).collect());
            Arc::new(CommandFiles {
                levels,
                paths: paths.into(),
                templates: self.companion_templates(folder),
            })
        })
    }

    /// These files are found even where nothing marks the project's root, so that it is not walked.
    fn in_usual_folders(&self, base: &Path, folder: &Folder) -> Vec<PathBuf> {
        let is_home = folder.home.as_deref() == Some(base);
        if !is_home && base != folder.path && base != paths::folder_of(&folder.path) {
            return Vec::new();
        }
        let folders = paths::COMMAND_FOLDERS.map(|name| base.join(name));
        let listings = folders.iter().map(|it| self.disk.list(it));
        let listings = listings.filter(|files| !files.iter().any(|it| holds_process(it)));
        listings.flatten().chain(if is_home { self.disk.list(base) } else { Vec::new() }).collect()
    }

    /// A command file beside parameter files speaks for those alone, so it is left out.
    fn command_files_by_reach(&self, folder: &Folder) -> Arc<FilesByReach> {
        let Some(root) = folder.marked_root() else { return Arc::default() };
        cached(&self.path_caches.command_files_by_reach, root.to_owned(), || {
            let walked = self.walk_project(root);
            let processes = walked.files.iter().filter(|file| holds_process(file));
            let homes: FxHashSet<_> = processes.map(|file| paths::folder_of(file)).collect();
            let above: FxHashSet<_> = homes.iter().flat_map(|home| home.ancestors()).collect();
            let mut by_reach = FilesByReach::default();
            for file in walked.commands.iter().filter(|it| !homes.contains(paths::folder_of(it))) {
                if let Some(reach) = file.ancestors().find(|it| above.contains(it)) {
                    by_reach.entry(reach.to_owned()).or_default().push(file.clone());
                }
            }
            Arc::new(by_reach)
        })
    }
}

fn holds_process(file: &Path) -> bool {
    paths::is_parameter_file(file) && !paths::is_named(file, "GLOBALS")
}
