//! What the address of a request, or the name of a file, says about the text that goes there.

use gglint_names::is_one_of;

use crate::signs::{self, has_placeholder};

#[derive(Clone, Debug, Default)]
pub(crate) enum Request {
    #[default]
    Unknown,
    Extract(String),
    Replicat(String),
    /// A parameter file, GLOBALS or an include file.
    File(String),
}

impl Request {
    /// Reads an address such as `https://host/services/v2/replicats/RORD`.
    pub fn from_url(url: &str) -> Option<Self> {
        let (path, name) = url.split('?').next()?.trim_end_matches('/').rsplit_once('/')?;
        let name = name.to_owned();
        match path.rsplit('/').next()? {
            _ if name.len() > MAX_NAME || name.contains(['"', '\n', '@']) => None,
            "extracts" => Some(Self::Extract(name)),
            "replicats" => Some(Self::Replicat(name)),
            "files" if path.ends_with("config/files") => Some(Self::File(name)),
            _ => None,
        }
    }

    /// Reads a path such as `dirprm/rord.prm`, or `common.inc.json` for the payload of that file.
    pub fn for_file(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let name = name.strip_suffix(".json").unwrap_or(name);
        let extension = name.rsplit_once('.').unwrap_or_default().1;
        match name == "GLOBALS" || is_one_of(extension, &["prm", "inc", "mac"]) {
            true => Self::File(name.to_owned()),
            false => Self::Unknown,
        }
    }

    /// The name that this parameter text has once it is deployed.
    pub fn file_name(&self, text: &str) -> String {
        match (self, signs::header(text)) {
            (Self::File(name), None) => name.clone(),
            (Self::File(name), _) if !has_placeholder(name) => name.clone(),
            (Self::Extract(name) | Self::Replicat(name), header)
                if header.is_none() || !has_placeholder(name) =>
            {
                format!("{name}.prm")
            }
            (_, Some(header)) => format!("{}.prm", header.name),
            _ if signs::is_globals(text) => "GLOBALS".to_owned(),
            _ => "unnamed.inc".to_owned(),
        }
    }
}

/// A longer last part of an address is not a name.
const MAX_NAME: usize = 128;
