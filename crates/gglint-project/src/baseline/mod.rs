//! A baseline lists the findings that a team has accepted for now, so that only new ones are
//! reported. This module holds its format, and `report::baselines` applies it to a run.
//!
//! An entry belongs to a root file, even if its text is in an include. A run that checks that root
//! file sees all its entries, whatever else the run leaves out, so it can rewrite them safely.

mod anchor;
pub(crate) mod entries;
mod file;
pub(crate) mod format_1;

use std::path::PathBuf;

pub use self::anchor::anchor;
pub(crate) use self::anchor::have_same_anchors;
pub(crate) use self::file::Baseline;

pub const FILE_NAME: &str = "gglint-baseline.jsonl";

#[derive(Clone, Debug, Default)]
pub enum Choice {
    /// Use the baseline that `gglint.toml` names, or else the nearest [`FILE_NAME`] in the project.
    #[default]
    Found,
    Named(PathBuf),
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// Add the new findings, and remove those that are gone.
    Write,
    Prune,
}

/// The new content of a baseline after an [`Update`], for the caller to save.
#[derive(Debug)]
pub struct Updated {
    pub path: PathBuf,
    pub text: String,
    pub entries: usize,
}
