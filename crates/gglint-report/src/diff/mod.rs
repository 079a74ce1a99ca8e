//! The output of `gglint diff`.

mod headline;
mod json;
mod markdown;
mod statements;
mod text;
mod wording;

use std::io;

use anyhow::ensure;
use gglint_model::Model;
use gglint_model::diff::Comparison;
pub use gglint_model::diff::Rename;
use gglint_project::Coverage;
use gglint_project::versions::Versions;
use gglint_source::Span;

use crate::listing::{Locator, no_files};
use crate::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

impl Format {
    /// Each format with its name on the command line.
    pub const NAMES: &[(&str, Self)] =
        &[("text", Self::Text), ("markdown", Self::Markdown), ("json", Self::Json)];
}

/// A comparison of two versions, ready to be written.
pub struct Diff<'a> {
    comparison: Comparison<'a>,
    versions: &'a Versions,
    locator: Locator,
    coverage: Coverage,
    /// The statements whose passwords a snapshot has masked.
    masked_passwords: Vec<(&'a Model, Span)>,
}

impl<'a> Diff<'a> {
    pub fn of(versions: &'a Versions, renames: &'a [Rename]) -> anyhow::Result<Self> {
        let coverage = versions.coverage();
        ensure!(versions.has_files(), no_files(&coverage, versions.system()));
        let locator = Locator::with_originals(versions.system(), versions.originals.clone());
        let mut comparison = versions.compare(renames)?;
        let masked_passwords = versions.keep_only_drift(&mut comparison);
        Ok(Self { comparison, versions, locator, coverage, masked_passwords })
    }

    /// Whether everything could be compared, and nothing that bears on the data differs.
    pub fn is_unchanged(&self) -> bool {
        self.comparison.count() == 0
            && self.comparison.uncompared.is_empty()
            && self.versions.unread_changes.is_empty()
            && !self.versions.lacks_parameters()
    }

    pub fn write(&self, out: &mut Output, format: Format) -> io::Result<()> {
        match format {
            Format::Text => text::write(out, self),
            Format::Markdown => markdown::write(out, self),
            Format::Json => json::write(out, self),
        }
    }
}
