//! `gglint.toml`, with its patterns compiled and its paths found.

mod day;
mod file;
mod rule_set;
mod value;
mod variables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use day::Day;
pub(crate) use file::{Accept, File, Files};
use gglint_rules::Severity;
use gglint_source::SourceFile;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
pub use rule_set::RuleSet;
pub(crate) use value::Tables;
pub(crate) use variables::{may_hold_variables, variables_files};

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
    /// The definitions of each entry of `file.logins`.
    pub(crate) login_defs: Vec<Option<FileList>>,
    pub(crate) links: Vec<Link>,
    /// The files of variables of each environment.
    pub(crate) environments: BTreeMap<String, Vec<PathBuf>>,
    exclude: Patterns,
    /// The compiled patterns and the definitions of each entry of `file.files`.
    per_file: Vec<(Patterns, NamedDefinitions)>,
}

#[derive(Debug)]
pub(crate) struct Link {
    /// `None` says that the reader has no feeder in the project.
    pub from: Option<PathBuf>,
    pub to: PathBuf,
    pub trail: Option<String>,
}

#[derive(Debug, Default)]
struct Patterns(Option<Gitignore>);

impl Patterns {
    fn new(folder: &Path, patterns: &[String]) -> Result<Self, String> {
        if patterns.is_empty() {
            return Ok(Self(None));
        }
        let mut builder = GitignoreBuilder::new(folder);
        for pattern in patterns {
            // A pattern that has a slash keeps its backslashes, which then escape a character.
            let is_from_windows = !pattern.contains('/') && !pattern.starts_with('\\');
            let pattern =
                &if is_from_windows { paths::with_slashes(pattern) } else { pattern.clone() };
            let pattern =
                pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
            builder.add_line(None, pattern).map_err(|error| error.to_string())?;
        }
        builder.build().map(|built| Self(Some(built))).map_err(|error| error.to_string())
    }

    fn matches(&self, path: &Path) -> bool {
        self.0.as_ref().is_some_and(|patterns| {
            path.starts_with(patterns.path())
                && patterns.matched_path_or_any_parents(path, false).is_ignore()
        })
    }
}

impl Config {
    pub(crate) fn read(source: &SourceFile, disk: &Disk) -> Result<Self, Error> {
        // The TOML parser's full message is not used, because it quotes the line, which could hold
        // a password.
        let file: File = toml::from_str(&source.text).map_err(|error| Error {
            line: error.span().map(|span| source.line_of(span.start as u32) + 1),
            ..Error::new(&source.path, with_suggestion(error.message()))
        })?;
        Self::resolve(&source.path, file, disk).map_err(|message| Error::new(&source.path, message))
    }

    fn resolve(path: &Path, file: File, disk: &Disk) -> Result<Self, String> {
        let folder = paths::folder_of(path);
        let sides = |defs: &file::Defs| {
            let side =
                |own: &[String]| FileList::named(own.iter().chain(&defs.both.0), folder, disk);
            Ok::<_, String>([side(&defs.source.0)?, side(&defs.target.0)?])
        };
        if file.accept.iter().any(|accept| accept.reason.trim().is_empty()) {
            return Err("each [[accept]] needs a reason".to_owned());
        }
        let mut links = Vec::new();
        for flow in &file.flows {
            let mut writers = Vec::from_iter(flow.from.0.is_empty().then_some(None));
            for from in &flow.from.0 {
                writers.extend(disk.glob(folder, from)?.into_iter().map(Some));
            }
            for from in writers {
                for to in &flow.to.0 {
                    let link = |to| Link { from: from.clone(), to, trail: flow.trail.clone() };
                    links.extend(disk.glob(folder, to)?.into_iter().map(link));
                }
            }
        }
        let severities =
            file.severity.iter().map(|(rules, severity)| Ok((rules.parse()?, severity.0)));
        let logins = file.logins.values().map(|login| FileList::named(&login.defs.0, folder, disk));
        let per_file = file
            .files
            .iter()
            .map(|files| Ok((Patterns::new(folder, &files.patterns.0)?, sides(&files.defs)?)));
        let environments = file.environments.iter();
        let environments = environments
            .map(|(name, own)| Ok((name.clone(), variables_files(&own.vars.0, folder, disk)?)));
        Ok(Self {
            environments: environments.collect::<Result<_, String>>()?,
            path: Some(path.to_owned()),
            severities: severities.collect::<Result<_, String>>()?,
            defs: sides(&file.defs)?,
            login_defs: logins.collect::<Result<_, _>>()?,
            links,
            exclude: Patterns::new(folder, &file.exclude.0)?,
            per_file: per_file.collect::<Result<_, String>>()?,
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
        let entries = self.file.files.iter().zip(&self.per_file).rev();
        entries.filter(|(_, own)| own.0.matches(path)).map(|(files, own)| (files, &own.1)).collect()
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
