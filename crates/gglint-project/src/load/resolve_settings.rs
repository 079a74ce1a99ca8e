//! Resolves the settings and the definitions of one process. The options come first, then the
//! configuration, then what the files nearby say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_catalog::{Mode, Modes};
use gglint_model::{Globals, Process, ProcessSummary, Settings};
use gglint_names::{Database, Text, upper};
use gglint_syntax::{Arg, Parsed};
use gglint_tables::{Group, GroupMode, Side};

use super::{Folder, Includes, Loader, Root};
use crate::Error;
use crate::config::Login;
use crate::definitions::DefinitionFiles;
use crate::extract::Variant;

pub(crate) struct SettingsResolver<'a> {
    loader: &'a Loader,
    folder: &'a Folder,
    path: &'a Path,
    variant: Option<&'a Variant>,
}

impl<'a> SettingsResolver<'a> {
    pub fn new(loader: &'a Loader, folder: &'a Folder, root: &'a Root) -> Self {
        Self { loader, folder, path: &root.key.path, variant: root.variant() }
    }

    /// Gives the settings of a folder, without those that `[[files]]` adds for a file.
    pub fn for_folder(loader: &'a Loader, folder: &'a Folder) -> Self {
        Self { loader, folder, path: &folder.path, variant: None }
    }

    pub fn process(&self, parsed: Parsed, group: Option<&Group>) -> Process {
        let process = Process::read(parsed, self.settings(group));
        match self.login_database(&process) {
            None => process,
            database => Process::read(process.parsed, Settings { database, ..process.settings }),
        }
    }

    pub fn includes(&self) -> Includes<'_> {
        Includes { loader: self.loader, folder: self.folder }
    }

    /// What the variant, a GGSCI command file or a payload nearby says about the process's group.
    pub fn group(&self) -> Option<Group> {
        let file_name = match self.variant {
            Some(Variant { group: Some(group), .. }) => return Some(group.clone()),
            Some(variant) => variant.text.name(),
            None => self.path.file_name()?.to_str()?,
        };
        // A template such as `replicat.prm.j2` is deployed under its group's name.
        let deployed_name = || {
            let text = &self.variant.filter(|it| it.text.rendering().is_some())?.text.text;
            Some(format!("{}.prm", gglint_embedded::group_name(text)?))
        };
        self.group_running(file_name).or_else(|| self.group_running(&deployed_name()?))
    }

    fn group_running(&self, file_name: &str) -> Option<Group> {
        let Self { loader, folder, .. } = *self;
        (self.variant.and_then(|it| loader.rendered_group(folder, &it.text, file_name)))
            .or_else(|| loader.command_files(folder).group_of(file_name))
            .or_else(|| loader.nearby_hosts(folder).group_of(file_name))
    }

    pub fn summary(&self, process: &Process, group: Option<&Group>) -> ProcessSummary {
        let commands = self.loader.command_files(self.folder);
        let hosts = self.loader.nearby_hosts(self.folder);
        let paths = commands
            .distribution_paths()
            .chain(&hosts.paths)
            .chain(group.iter().flat_map(|it| &it.paths));
        let mut summary = ProcessSummary::of(process, group, &paths.collect::<Vec<_>>());
        summary.project = self.folder.marked_root().map(Arc::from);
        summary.has_unread_neighbour = hosts.has_unread;
        summary
    }

    pub fn settings(&self, group: Option<&Group>) -> Settings {
        let (options, config) = (&self.loader.options, &self.folder.config);
        let own = config.for_file(self.path);
        let own = || own.iter().map(|(files, _)| *files);
        let configured = own().map(|files| &files.mode.0).find(|modes| !modes.is_empty());
        let modes = match (options.modes.as_slice(), configured) {
            ([], Some(modes)) => modes.iter().map(|mode| mode.0).collect(),
            ([], None) => group.map_or(Modes::NONE, added_modes),
            (modes, _) => modes.iter().copied().collect(),
        };
        let globals = (self.variant)
            .and_then(|it| self.loader.rendered_globals(self.folder, &it.text))
            .or_else(|| self.loader.file(self.folder.globals.as_ref()?).ok());
        let sent = || self.loader.nearby_hosts(self.folder).file("GLOBALS", self.path);
        let globals =
            globals.or_else(sent).map(|file| gglint_syntax::parse(file, &mut self.includes()));
        let snapshot = self.folder.snapshot.as_ref();
        let declared = config.file.parameters.0.iter().map(|name| upper(name));
        Settings {
            release: options.release.or_else(|| snapshot?.release()).or(own()
                .find_map(|it| it.release.clone())
                .or(config.file.release.clone())
                .map(|it| it.0)),
            database: options.database.or_else(|| snapshot?.database()).or(own()
                .find_map(|it| it.database.clone())
                .or(config.file.database.clone())
                .map(|it| it.0)),
            kind: options
                .process
                .or(own().find_map(|it| it.process.clone()).map(|it| it.0))
                .or_else(|| self.variant?.kind),
            modes,
            is_deployed: config.file.deployed || self.folder.snapshot.is_some(),
            declared_parameters: declared
                .chain(snapshot.into_iter().flat_map(|it| it.further_parameters()))
                .collect(),
            globals: globals.as_ref().map(Globals::of).unwrap_or_default(),
        }
    }

    /// The `[logins]` entry for the process's alias.
    fn login(&self, process: &Process) -> Option<&Login> {
        self.folder.config.logins.get(&upper(process.login.as_ref()?.alias.as_ref()?))
    }

    /// The database that the configuration gives to the process's alias.
    fn login_database(&self, process: &Process) -> Option<Database> {
        self.login(process)?.database.filter(|_| self.loader.options.database.is_none())
    }

    /// The definitions of the source and of the target. If `process` is `None`, the result leaves
    /// out what depends on the file's text, such as SOURCEDEFS and the login.
    pub fn definition_files(&self, process: Option<&Process>) -> Result<DefinitionFiles, Error> {
        let (config, options) = (&self.folder.config, self.loader.option_defs()?);
        if self.loader.options.skip_definitions {
            return Ok(DefinitionFiles::default());
        }
        let own = config.for_file(self.path);
        let by_login = process.and_then(|it| Some((it.own_side(), self.login(it)?.defs.clone()?)));
        let named = [Side::Source, Side::Target].map(|side| {
            let levels = own.iter().map(|(_, sides)| *sides).chain([&config.defs]);
            let configured = || levels.filter_map(|sides| sides[side as usize].clone()).next();
            let by_login =
                by_login.clone().filter(|(own, _)| *own == side).map(|(_, sources)| sources);
            options[side as usize].clone().or(by_login).or_else(configured)
        });
        let lists = match named {
            [None, None] => [(); 2].map(|()| self.folder.discovered().clone()),
            named => named.map(|sources| sources.unwrap_or_default()),
        };
        let is_shared = lists[0] == lists[1];
        let dialect = |side: Side| {
            let process = process.filter(|it| is_shared || it.own_side() == side)?;
            // DDL is read as Oracle's by default, so Oracle shares the default's cache key and the
            // files are read only once.
            process
                .settings
                .database
                .filter(|it| !matches!(it, Database::Oracle | Database::BigData))
        };
        let in_file = |name| process.map(|it| self.named_in_file(it, name)).unwrap_or_default();
        let named_for_file = own.iter().any(|(_, sides)| sides[Side::Source as usize].is_some());
        Ok(DefinitionFiles {
            lists,
            dialects: [Side::Source, Side::Target].map(dialect),
            named_in_file: ["SOURCEDEFS", "TARGETDEFS"].map(in_file),
            commands: self.loader.command_files(self.folder).paths.clone(),
            has_own_source: options[Side::Source as usize].is_some() || named_for_file,
        })
    }

    fn named_in_file(&self, process: &Process, parameter: &str) -> Vec<(Text, PathBuf)> {
        let includes = self.includes();
        let found = process.named(parameter).filter_map(|statement| {
            let from: &Arc<Path> = &process.parsed.files[statement.span.file].path;
            let written = statement.args().first().and_then(Arg::text)?;
            Some((Text::new(written), includes.find(from, written).ok()?))
        });
        found.collect()
    }
}

fn added_modes(group: &Group) -> Modes {
    let mode = match group.mode {
        GroupMode::Unstated => return Modes::NONE,
        GroupMode::Classic => Mode::Classic,
        GroupMode::Integrated => Mode::Integrated,
        GroupMode::Parallel => Mode::Parallel,
        GroupMode::Coordinated => Mode::Coordinated,
        GroupMode::Pump => Mode::Pump,
        GroupMode::InitialLoad => Mode::InitialLoad,
    };
    [mode].into_iter().chain(group.integrated.then_some(Mode::Integrated)).collect()
}
