//! Adapts a comparison to a version that `gglint pull` wrote.

use std::path::PathBuf;

use gglint_catalog::ProcessKind;
use gglint_model::Model;
use gglint_model::diff::{Comparison, Edit};
use gglint_names::same_ignoring_case;
use gglint_source::{OriginId, Span};
use gglint_syntax::SyntaxErrorKind;
use rustc_hash::FxHashSet;

use super::Versions;
use crate::snapshot::{FILE_NAME, FOLDER_NAME, Manifest, Missing, Part};
use crate::{Report, System, WorkspaceOptions};

/// Reads a repository under the release and the database of the snapshot that it is compared with.
/// The same text would otherwise give other names and keys.
pub(super) fn share_settings(
    system: &System,
    named: [&PathBuf; 2],
    options: &mut WorkspaceOptions,
) {
    let manifests = named.map(|path| {
        let folder = system.absolute(path);
        let files = [folder.join(FOLDER_NAME).join(FILE_NAME), folder.join(FILE_NAME)];
        let file = files.iter().find(|file| system.fs().is_file(file))?;
        Some(Manifest::load(system.fs().read(file)))
    });
    if let [Some(manifest), None] | [None, Some(manifest)] = manifests {
        options.release = options.release.or(manifest.release());
        options.database = options.database.or(manifest.database());
    }
}

fn manifests(report: &Report) -> impl Iterator<Item = &Manifest> {
    let folders = report.units.chunk_by(|a, b| a.folder.path == b.folder.path);
    folders.filter_map(|units| units[0].folder.snapshot.as_ref())
}

impl Versions {
    pub fn has_snapshot(&self) -> bool {
        self.reports.iter().flat_map(manifests).next().is_some()
    }

    fn missing(&self) -> impl Iterator<Item = &Missing> {
        self.reports.iter().flat_map(manifests).flat_map(|manifest| &manifest.missing)
    }

    /// Whether a snapshot lacks statements that the deployment has.
    pub fn lacks_parameters(&self) -> bool {
        self.missing().any(|it| it.part.holds_parameters())
    }

    /// Drops the differences that come only from how a snapshot is laid out, masked or incomplete.
    /// Returns the statements whose passwords could not be compared.
    pub fn keep_only_drift<'a>(&self, comparison: &mut Comparison<'a>) -> Vec<(&'a Model, Span)> {
        if !self.has_snapshot() {
            return Vec::new();
        }
        comparison.processes.retain(|it| it.edit != Edit::Moved);
        comparison.relocated.clear();
        let missing: Vec<_> = self.missing().collect();
        let is_fetched = |model: &Model| {
            let group = model.group().and_then(|it| it.text());
            !missing.iter().any(|it| match it.part {
                Part::Globals => model.is(ProcessKind::Globals),
                Part::Process => group.is_some_and(|group| same_ignoring_case(group, &it.name)),
                _ => false,
            })
        };
        comparison.keep_only(is_fetched);
        drop_unfetched_includes(comparison, &missing);
        comparison.account_for_masks()
    }
}

/// Where a snapshot lacks an include, what the other version has from an include or a macro is not
/// known to be gone. The include itself is listed as not compared.
fn drop_unfetched_includes(comparison: &mut Comparison, missing: &[&Missing]) {
    let includes = missing.iter().filter(|it| it.part == Part::Include);
    let includers: FxHashSet<_> = includes.filter_map(|it| it.name.split(':').next()).collect();
    let lacks_one = |model: &Model| {
        model.parsed.errors.iter().any(|error| {
            error.kind == SyntaxErrorKind::IncludeNotFound
                && includers.contains(model.parsed.files[error.span.file].name())
        })
    };
    let pairs = comparison.kept.iter().flat_map(|&[old, new]| [(old, new), (new, old)]);
    let fuller: FxHashSet<_> =
        pairs.filter(|(_, other)| lacks_one(other)).map(|(model, _)| &raw const *model).collect();
    let may_be_there = |model: &Model, span: Span| {
        fuller.contains(&&raw const *model)
            && (span.origin != OriginId::ROOT || span.file != model.parsed.root.id)
    };
    for changes in [&mut comparison.changes, &mut comparison.to_come] {
        changes.retain(|change| match (change.old, change.new) {
            (Some(only), None) | (None, Some(only)) => !may_be_there(only.model, only.span()),
            _ => true,
        });
    }
    comparison.statements.retain(|change| match (&change.old, &change.new) {
        (Some(only), None) | (None, Some(only)) => !may_be_there(only.model, only.span),
        _ => true,
    });
}
