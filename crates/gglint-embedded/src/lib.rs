//! Finds parameter text in REST payloads and shell scripts. Nothing that is read is ever run.
//!
//! `json` reads payloads, and `script` reads scripts, which may hold payloads. Both give derived
//! text, which the ordinary parser then reads. `signs` tells parameter text from other text, and
//! `secrets` finds what to mask around it.

mod found;
mod json;
mod payload;
mod request;
mod script;
mod secrets;
mod signs;

use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;

pub use self::found::{Declared, EmbeddedFile, Found, Unread};
pub use self::script::read_commands;

/// A kind of file that may hold parameter text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKind {
    Json,
    Script,
}

/// The extensions of all the kinds.
pub const EXTENSIONS: &[&str] = &["json", "sh", "bash", "ksh"];

impl HostKind {
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let known = EXTENSIONS.iter().find(|it| extension.eq_ignore_ascii_case(it))?;
        Some(if *known == "json" { Self::Json } else { Self::Script })
    }

    /// The largest file of this kind that is parsed.
    pub fn max_bytes(self) -> usize {
        match self {
            Self::Json => 8 << 20,
            Self::Script => 1 << 20,
        }
    }

    /// A quick search that rules out nearly every file that has nothing to do with GoldenGate.
    pub fn is_worth_parsing(self, text: &str) -> bool {
        match self {
            Self::Json => signs::may_hold_payload(text),
            Self::Script => signs::may_be_goldengate_script(text),
        }
    }

    /// Why a file past [`Self::max_bytes`] is not read.
    pub fn too_large(self) -> Unread {
        let reason = format!("it is larger than the limit of {} MiB", self.max_bytes() >> 20);
        Unread { line: None, reason }
    }

    pub fn read(self, host: &Arc<SourceFile>) -> Found {
        let mut found = Found::default();
        if !self.is_worth_parsing(&host.text) {
            return found;
        }
        match self {
            _ if host.text.len() > self.max_bytes() => found.unread.push(self.too_large()),
            Self::Json => json::read(host, &request::Request::for_file(host.name()), &mut found),
            Self::Script => script::read(host, &mut found),
        }
        found.finish(host, self)
    }
}

/// The name on the EXTRACT or REPLICAT line of parameter text.
pub fn group_name(text: &str) -> Option<&str> {
    Some(signs::header(text)?.name)
}
