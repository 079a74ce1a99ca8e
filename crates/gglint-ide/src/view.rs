//! The context that every feature gets: one open file, as one process reads it.

use std::sync::Arc;

use gglint_model::{EntryId, MapEntry, Mapping, Model, Process, StatementId};
use gglint_names::Name;
use gglint_project::{Report, Workspace};
use gglint_rules::edits::outside_macros;
use gglint_source::{SourceFile, Span};
use gglint_tables::{Column, Side};

/// An open file, as one process reads it.
#[derive(Clone, Copy)]
pub struct FileView<'a> {
    pub file: &'a SourceFile,
    pub model: &'a Arc<Model>,
    pub report: &'a Report,
    pub(crate) workspace: &'a Workspace,
}

impl<'a> FileView<'a> {
    /// The file as each process in the report reads it.
    pub(crate) fn all(
        file: &'a SourceFile,
        report: &'a Report,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = Self> {
        let readers = report.models().filter(|model| model.parsed.files.get(file.id).is_some());
        readers.map(move |model| Self { file, model, report, workspace })
    }

    /// The file as each process reads it. An included file may have several.
    pub(crate) fn readers(self) -> impl Iterator<Item = Self> {
        Self::all(self.file, self.report, self.workspace)
    }

    /// Where a span shows in this file: at the span itself, or at the macro call or include that
    /// led to it.
    pub(crate) fn span_in_file(self, span: Span) -> Option<Span> {
        let parsed = &self.model.parsed;
        let steps = parsed.places(span);
        steps.map(|step| outside_macros(parsed, step)).find(|step| step.file == self.file.id)
    }

    /// The file on disk that this text comes from. An ordinary file is its own host.
    pub fn host(self) -> &'a SourceFile {
        self.model.parsed.files[self.file.id].host()
    }

    pub fn whole_file(self) -> Span {
        self.file.span(0..self.file.text.len())
    }

    /// The TABLE and MAP statements that overlap a range of this file. Each comes with its span, or
    /// with the span of the macro call that produced it.
    pub(crate) fn entries_within(self, range: Span) -> impl Iterator<Item = (EntryId, Span)> {
        let written = self.model.entries.iter().map(move |entry| {
            outside_macros(&self.model.parsed, self.model.statement(entry.statement).span)
        });
        self.model.entries.keys().zip(written).filter(move |&(_, span)| overlaps(span, range))
    }

    /// A column's definition, in the first of the entry's tables that has it.
    pub(crate) fn column(
        self,
        entry: EntryId,
        side: Side,
        name: &Name,
    ) -> Option<(Mapping<'a>, &'a Column)> {
        self.model.mappings_of(entry).find_map(|it| Some((it, it.table(side)?.column(name)?)))
    }

    /// Names a place: `line 4` in this file, or `reload.inc:1` in another.
    pub(crate) fn place(self, span: Span) -> String {
        let span = outside_macros(&self.model.parsed, span);
        let file = &self.model.parsed.files[span.file];
        let line = file.line_number(span);
        if file.id == self.file.id {
            format!("line {line}")
        } else {
            format!("{}:{line}", file.name())
        }
    }

    pub(crate) fn place_of(self, statement: StatementId) -> String {
        self.place(self.model.statement(statement).span)
    }
}

/// Whether two spans overlap or touch.
pub(crate) fn overlaps(a: Span, b: Span) -> bool {
    a.file == b.file && a.start <= b.end && b.start <= a.end
}

/// An entry's source and target, such as `HR.* → HR_DR.*`.
pub(crate) fn entry_title(model: &Process, entry: &MapEntry) -> String {
    let source = entry.source.folded(model.database(Side::Source));
    match &entry.target {
        Some(target) => format!("{source} → {}", target.folded(model.database(Side::Target))),
        None => source.to_string(),
    }
}
