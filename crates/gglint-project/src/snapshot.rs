//! The manifest that `gglint pull` writes beside the parameter files of a snapshot. It holds what
//! those files and the command file cannot say: the release, and what could not be fetched.

use std::collections::BTreeMap;
use std::{fmt, io};

use gglint_catalog::Release;
use gglint_names::{Database, Text, upper};
use serde::{Deserialize, Serialize};

pub const FILE_NAME: &str = "gglint-snapshot.json";

/// The folder of a snapshot that holds the manifest and all other files that a pull writes.
pub const FOLDER_NAME: &str = "dirprm";

const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Manifest {
    #[serde(rename = "gglint-snapshot")]
    version: u32,
    pub url: String,
    pub pulled: String,
    pub release: Option<String>,
    pub database: Option<String>,
    pub processes: Vec<Member>,
    pub paths: Vec<Member>,
    #[serde(rename = "not_fetched")]
    pub missing: Vec<Missing>,
    /// The parameter files on the server that no process reads.
    pub unused_files: Vec<String>,
    /// The checksum of each file, by which the next pull knows that it may replace the file.
    pub files: BTreeMap<String, String>,
    /// The parameters that the server knows.
    pub parameters: Vec<String>,
}

/// A process or a distribution path, in the server's own words.
#[derive(Debug, Deserialize, Serialize)]
pub struct Member {
    pub name: String,
    pub kind: String,
    pub mode: Option<String>,
    pub status: Option<String>,
}

/// Something that could not be fetched.
#[derive(Debug, Deserialize, Serialize)]
pub struct Missing {
    pub part: Part,
    /// The process, path, service or line. It is empty if there is none, or none that is safe.
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Process,
    Include,
    Globals,
    Trails,
    Report,
    Path,
    Paths,
    Filter,
    ParameterNames,
    Release,
    Manifest,
}

impl Part {
    /// Whether statements are unknown without it.
    pub fn holds_parameters(self) -> bool {
        matches!(self, Self::Process | Self::Include | Self::Globals | Self::Manifest)
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.part {
            Part::Process if name.is_empty() => write!(f, "a process"),
            Part::Process => write!(f, "the parameters of {name}"),
            Part::Include => write!(f, "the include at {name}"),
            Part::Globals => write!(f, "GLOBALS"),
            Part::Trails => write!(f, "the mode and trails of {name}"),
            Part::Report => write!(f, "the report of {name}"),
            Part::Path if name.is_empty() => write!(f, "a distribution path"),
            Part::Path => write!(f, "the path {name}"),
            Part::Paths => write!(f, "the paths of the {name}"),
            Part::Filter => write!(f, "the filter of the path {name}"),
            Part::ParameterNames => write!(f, "the server's list of parameters"),
            Part::Release => write!(f, "the release"),
            Part::Manifest => write!(f, "whatever {FILE_NAME} lists"),
        }
    }
}

impl Manifest {
    pub fn new() -> Self {
        Self { version: VERSION, ..Self::default() }
    }

    /// The error is the words that follow the file's path in a message.
    pub fn read(text: &str) -> Result<Self, String> {
        match serde_json::from_str::<Self>(text) {
            Ok(manifest) if manifest.version == VERSION => Ok(manifest),
            _ => Err("is damaged, or a later gglint wrote it; pull into a new folder".to_owned()),
        }
    }

    /// A manifest that cannot be read counts as one that lists itself as missing.
    pub(crate) fn load(bytes: io::Result<Vec<u8>>) -> Self {
        let bytes = bytes.map_err(|error| format!("cannot be read: {error}"));
        bytes.and_then(|it| Self::read(&String::from_utf8_lossy(&it))).unwrap_or_else(|reason| {
            let (name, reason) = (String::new(), format!("it {reason}"));
            Self { missing: vec![Missing { part: Part::Manifest, name, reason }], ..Self::new() }
        })
    }

    pub(crate) fn release(&self) -> Option<Release> {
        self.release.as_ref()?.parse().ok()
    }

    pub(crate) fn database(&self) -> Option<Database> {
        self.database.as_ref()?.parse().ok()
    }

    /// The parameters that the server knows and gglint's catalogue lacks.
    pub(crate) fn further_parameters(&self) -> impl Iterator<Item = Text> {
        let names = self.parameters.iter().map(|name| upper(name));
        names.filter(|name| gglint_catalog::parameter(name).is_none())
    }
}
