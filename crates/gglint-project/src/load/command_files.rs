//! Finds the GGSCI and Admin Client command files that speak for a folder of parameter files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gglint_tables::{DefinitionFile, DistributionPath, Format, Group};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Folder, Loader, cached};
use crate::definitions::CommandPaths;
use crate::paths;

/// The command files of one folder of parameter files.
#[derive(Debug, Default)]
pub(crate) struct CommandFiles {
    /// The nearest comes first.
    levels: Vec<Level>,
    distribution_paths: Vec<DistributionPath>,
    /// The files that count among the table definitions, for their ADD TRANDATA.
    pub paths: Arc<CommandPaths>,
    /// The templates of command files and of GLOBALS, which speak for the folder's templates.
    pub templates: Vec<PathBuf>,
}

/// Command files that are equally near to a folder.
#[derive(Debug)]
struct Level {
    files: Vec<Arc<DefinitionFile>>,
    /// Each group's key, with the position of its file and its position there. It is sorted.
    groups: OnceLock<Vec<(u64, u32, u32)>>,
}

impl Level {
    fn group_of(&self, file_name: &str) -> Option<Group> {
        let index = self.groups.get_or_init(|| {
            let keys = (0..).zip(&self.files).flat_map(|(position, file)| {
                (0..).zip(file.groups()).map(move |(at, group)| (group.key(), position, at))
            });
            let mut keys = Vec::from_iter(keys);
            keys.sort_unstable();
            keys
        });
        let key = Group::key_of_file(file_name);
        let found = index[index.partition_point(|it| it.0 < key)..].iter();
        let found = found.take_while(|it| it.0 == key);
        let groups = found.map(|&(_, file, at)| &self.files[file as usize].groups()[at as usize]);
        let mut group = Group::running(file_name, groups)?;
        let trails = self.files.iter().flat_map(|file| file.added_trails());
        group.trails = trails.filter(|trail| trail.group == group.name).cloned().collect();
        Some(group)
    }
}

/// A project's command files, each under the nearest folder that has parameter files below it.
pub(super) type FilesByReach = FxHashMap<PathBuf, Vec<PathBuf>>;

impl CommandFiles {
    pub fn distribution_paths(&self) -> impl Iterator<Item = &DistributionPath> {
        self.distribution_paths.iter()
    }

    /// The group that runs the parameter file of this name, as the nearest files declare it.
    pub fn group_of(&self, file_name: &str) -> Option<Group> {
        self.levels.iter().find_map(|level| level.group_of(file_name))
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
            let copies = levels.iter().flatten().flat_map(|file| file.distribution_paths());
            let distribution_paths = copies.cloned().collect();
            let levels = levels.into_iter().map(|files| Level { files, groups: OnceLock::new() });
            let levels = levels.collect();
            Arc::new(CommandFiles {
                levels,
                distribution_paths,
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
