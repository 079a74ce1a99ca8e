//! `gglint.toml`, with its patterns compiled and its paths found.

mod day;
mod fault;
mod file;
mod path_index;
mod rule_set;
mod table_list;
mod value;
mod variables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use day::Day;
pub(crate) use file::{Accept, File, Files};
use gglint_names::{Database, TableName, Text, upper};
use gglint_rules::Severity;
use gglint_source::SourceFile;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use path_index::PathIndex;
pub use rule_set::RuleSet;
use rustc_hash::FxHashMap;
pub(crate) use table_list::TableList;
pub(crate) use value::Tables;
pub(crate) use variables::{may_hold_variables, variables_files};

use self::fault::{Fault, offset_of_quoted};
use crate::definitions::{FileList, NamedDefinitions};
use crate::disk::Disk;
use crate::{Error, paths};

pub const FILE_NAME: &str = "gglint.toml";

pub fn json_schema() -> schemars::Schema {
    schemars::schema_for!(File)
}

#[derive(Debug, Default)]
pub struct Config {
    /// The path is `None` if the project has no `gglint.toml`.
    pub path: Option<PathBuf>,
    pub(crate) file: File,
    pub(crate) severities: Vec<(RuleSet, Severity)>,
    pub(crate) defs: NamedDefinitions,
    /// The entries of `file.logins`, by their alias in upper case.
    pub(crate) logins: FxHashMap<Text, Login>,
    pub(crate) links: Vec<Link>,
    /// The files of variables of each environment.
    pub(crate) environments: BTreeMap<String, Vec<PathBuf>>,
    exclude: Patterns,
    /// The compiled patterns and the definitions of each entry of `file.files`.
    per_file: Vec<(Patterns, NamedDefinitions)>,
    per_file_index: PathIndex,
    /// The tables of `file.accept`.
    accepted: TableList,
}

#[derive(Debug)]
pub(crate) struct Login {
    pub database: Option<Database>,
    pub defs: Option<FileList>,
}

/// Reads `install.sh#rshop`. In the name of any other kind of file, `#` is an ordinary character.
fn split_group(written: &str) -> (&str, Option<&str>) {
    let parts = written.rsplit_once('#');
    match parts.filter(|(file, _)| gglint_embedded::HostKind::of(Path::new(file)).is_some()) {
        Some((file, group)) => (file, Some(group)),
        None => (written, None),
    }
}

#[derive(Debug)]
pub(crate) struct Link {
    /// `None` says that the reader has no feeder in the project.
    pub from: Option<PathBuf>,
    pub to: PathBuf,
    /// The one process that is meant, where a payload or a script holds several.
    pub from_group: Option<String>,
    pub to_group: Option<String>,
    pub trail: Option<String>,
}

#[derive(Debug, Default)]
struct Patterns(Option<Gitignore>);

impl Patterns {
    fn new(section: &'static str, folder: &Path, patterns: &[String]) -> Result<Self, Fault> {
        if patterns.is_empty() {
            return Ok(Self(None));
        }
        let mut builder = GitignoreBuilder::new(folder);
        for pattern in patterns {
            let added = builder.add_line(None, &in_gitignore_syntax(pattern));
            added.map_err(|error| Fault::new(section, pattern, error))?;
        }
        builder
            .build()
            .map(|built| Self(Some(built)))
            .map_err(|error| Fault::new(section, "", error))
    }

    fn matches(&self, path: &Path) -> bool {
        self.0.as_ref().is_some_and(|patterns| {
            path.starts_with(patterns.path())
                && patterns.matched_path_or_any_parents(path, false).is_ignore()
        })
    }
}

/// Respells a pattern that starts with `./`, or that is written as Windows writes a path.
fn in_gitignore_syntax(pattern: &str) -> String {
    // A pattern that has a slash keeps its backslashes, which then escape a character.
    let is_from_windows = !pattern.contains('/') && !pattern.starts_with('\\');
    let pattern = if is_from_windows { paths::with_slashes(pattern) } else { pattern.to_owned() };
    pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&pattern).to_owned()
}

impl Config {
    pub(crate) fn read(source: &SourceFile, disk: &Disk) -> Result<Self, Error> {
        let error_at = |offset: Option<usize>, message: String| Error {
            line: offset.map(|offset| source.line_of(offset as u32) + 1),
            ..Error::new(&source.path, message)
        };
        // The TOML parser's full message is not used, because it quotes the line, which could hold
        // a password.
        let file: File = toml::from_str(&source.text).map_err(|error| {
            let at = error.span().map(|span| offset_of_quoted(&source.text, span, error.message()));
            error_at(at, with_suggestion(error.message()))
        })?;
        Self::resolve(&source.path, file, disk)
            .map_err(|fault| error_at(fault.offset_in(&source.text), fault.message))
    }

    fn resolve(path: &Path, file: File, disk: &Disk) -> Result<Self, Fault> {
        let folder = paths::folder_of(path);
        let named = |section, specs: &[&[String]]| {
            let specs = specs.iter().copied().flatten();
            FileList::named(specs.clone(), folder, disk).map_err(|message| {
                let mut failing = specs.filter(|&it| FileList::named([it], folder, disk).is_err());
                Fault::new(section, failing.next().map_or("", String::as_str), message)
            })
        };
        let sides = |section, defs: &file::Defs| {
            let side = |own: &[String]| named(section, &[own, &defs.both.0]);
            Ok([side(&defs.source.0)?, side(&defs.target.0)?])
        };
        if let Some(accept) = file.accept.iter().find(|accept| accept.reason.trim().is_empty()) {
            return Err(Fault::new("accept", &accept.reason, "each [[accept]] needs a reason"));
        }
        let processes = |pattern: &str| {
            disk.glob(folder, pattern).map_err(|message| Fault::new("flows", pattern, message))
        };
        let mut links = Vec::new();
        for flow in &file.flows {
            let mut writers = Vec::from_iter(flow.from.0.is_empty().then_some(None));
            for (from, group) in flow.from.0.iter().map(|it| split_group(it)) {
                writers.extend(processes(from)?.into_iter().map(|path| Some((path, group))));
            }
            for from in writers {
                for (to, to_group) in flow.to.0.iter().map(|it| split_group(it)) {
                    let link = |to| Link {
                        from: from.as_ref().map(|(path, _)| path.clone()),
                        from_group: from.as_ref().and_then(|(_, group)| group.map(str::to_owned)),
                        to,
                        to_group: to_group.map(str::to_owned),
                        trail: flow.trail.clone(),
                    };
                    links.extend(processes(to)?.into_iter().map(link));
                }
            }
        }
        let severities = file.severity.iter().map(|(rules, severity)| {
            let rules = rules.parse().map_err(|message| Fault::new("severity", rules, message))?;
            Ok((rules, severity.0))
        });
        let mut logins = FxHashMap::default();
        for (alias, login) in &file.logins {
            let defs = named("logins", &[&login.defs.0])?;
            let database = login.database.as_ref().map(|it| it.0);
            logins.entry(upper(alias)).or_insert(Login { database, defs });
        }
        let (mut per_file_index, mut accepted) = (PathIndex::default(), TableList::default());
        for (at, files) in file.files.iter().enumerate() {
            files.patterns.0.iter().for_each(|pattern| per_file_index.insert(pattern, at));
        }
        for (at, accept) in file.accept.iter().enumerate() {
            accept.tables.0.iter().for_each(|table| accepted.push(&table.0.0, at));
        }
        let per_file = file.files.iter().map(|files| {
            Ok((Patterns::new("files", folder, &files.patterns.0)?, sides("files", &files.defs)?))
        });
        let mut environments = BTreeMap::<_, Vec<_>>::new();
        for (name, own) in &file.environments {
            let files = environments.entry(name.clone()).or_default();
            for entry in &own.vars.0 {
                let found = variables_files([entry], folder, disk);
                files.extend(found.map_err(|message| Fault::new("environments", entry, message))?);
            }
        }
        Ok(Self {
            environments,
            path: Some(path.to_owned()),
            severities: severities.collect::<Result<_, _>>()?,
            defs: sides("defs", &file.defs)?,
            logins,
            per_file_index,
            accepted,
            links,
            exclude: Patterns::new("exclude", folder, &file.exclude.0)?,
            per_file: per_file.collect::<Result<_, _>>()?,
            file,
        })
    }

    pub fn fail_on(&self) -> Option<Severity> {
        self.file.fail_on.as_ref().map(|severity| severity.0)
    }

    pub(crate) fn line_width(&self) -> usize {
        self.file.line_width.map_or(gglint_format::DEFAULT_LINE_WIDTH, |width| width.get().into())
    }

    /// The baseline file that the configuration names.
    pub fn baseline(&self) -> Option<PathBuf> {
        Some(paths::clean(&self.path.as_ref()?.with_file_name(self.file.baseline.as_ref()?)))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.matches(path)
    }

    /// The `[[files]]` entries that match a path, with the highest priority first.
    pub(crate) fn for_file(&self, path: &Path) -> Vec<(&Files, &NamedDefinitions)> {
        if self.per_file.is_empty() {
            return Vec::new();
        }
        let entries = self.per_file_index.candidates(path).into_iter().rev();
        let matching = entries.filter(|&at| self.per_file[at].0.matches(path));
        matching.map(|at| (&self.file.files[at], &self.per_file[at].1)).collect()
    }

    /// The `[[accept]]` entries that list a table, in order, whatever their rules and last days.
    pub(crate) fn accepts_of(&self, table: &TableName) -> impl Iterator<Item = &Accept> + use<'_> {
        self.accepted.owners(table).into_iter().map(|at| &self.file.accept[at])
    }
}

/// Replaces serde's list of all valid keys by the key that was probably meant.
fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next().filter(|_| message.starts_with("unknown field")) {
        Some(key) => match gglint_names::closest(key, names) {
            Some(closest) => format!("unknown key `{key}`; did you mean `{closest}`?"),
            None => message.replacen("field", "key", 1),
        },
        None => message.trim().to_owned(),
    }
}
