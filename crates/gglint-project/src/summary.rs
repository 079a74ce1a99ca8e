//! What a run covered, and what it could not check. Unknown is not clean.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_analysis::model::Model;
use gglint_analysis::wording::{agree, count, list, list_at_most};
use gglint_source::Span;
use gglint_tables::TableSet;

use crate::counts::Counts;
use crate::unit::Unit;
use crate::{Error, paths};

#[derive(Debug, Default)]
pub struct Summary {
    /// The parameter files that were reported on, with the files that they include.
    pub files: usize,
    pub counts: Counts,
    /// Findings that a comment or `[[accept]]` accepted.
    pub suppressed: usize,
    /// Findings that the baseline accepted.
    pub baselined: usize,
    /// Entries of the baseline that met no finding.
    pub gone_from_baseline: usize,
    /// The definitions files that were used.
    pub definitions: BTreeSet<PathBuf>,
    /// The files and lines, from 1, of what stands for statements or options that are not known.
    pub unknown_text: BTreeSet<(Arc<Path>, u32)>,
    /// Definitions that could not be read or placed.
    pub problems: BTreeSet<Error>,
    /// Some definitions are still loading in the background.
    pub is_waiting: bool,
}

/// Placeholders, includes and macro calls whose text is not known. A syntax error is a finding.
pub(crate) fn unknown_text(model: &Model) -> Vec<Span> {
    let may_hide = model.parsed.is_template || !model.gaps.is_empty();
    let entries = model.entries.iter().filter(|entry| may_hide && model.hides_options(entry));
    let positions = model.gaps.iter().copied().chain(entries.map(|entry| entry.statement));
    positions.map(|at| model.statement(at)).filter(|it| !it.is_broken).map(|it| it.span).collect()
}

impl Summary {
    pub(crate) fn of<'a>(units: impl Iterator<Item = &'a Unit>) -> Self {
        let mut summary = Self::default();
        let mut seen: Vec<&Arc<TableSet>> = Vec::new();
        for unit in units {
            summary.counts.add(&unit.counts);
            summary.unknown_text.extend(unit.unknown_text.iter().map(|span| {
                let file = &unit.parsed().files[span.file];
                (file.path.clone(), file.line_of(span.start) + 1)
            }));
            summary.is_waiting |= unit.is_waiting();
            for loaded in unit.definitions.iter().flatten().filter(|it| {
                !it.tables.files().is_empty()
                    || !it.failures.is_empty()
                    || !it.tables.problems().is_empty()
            }) {
                if seen.iter().any(|set| Arc::ptr_eq(set, &loaded.tables)) {
                    continue;
                }
                seen.push(&loaded.tables);
                summary
                    .definitions
                    .extend(loaded.tables.files().iter().map(|file| file.path().to_path_buf()));
                let unread = loaded.tables.problems().iter().map(Error::from);
                summary.problems.extend(unread.chain(loaded.failures.iter().cloned()));
            }
            for (file, schemas) in unit.model().iter().flat_map(|model| model.bindings.ambiguous())
            {
                let example = format!(
                    "{}={}",
                    schemas.first().map_or("", |it| it.as_str()),
                    paths::display(file)
                );
                let message = format!(
                    "names no schema and could belong to {}, so it was not used; say which with a \
                     prefix, as in --defs {example}",
                    list(schemas)
                );
                summary.problems.insert(Error::new(file, message));
            }
        }
        summary
    }

    /// A sentence for each kind of thing that went unchecked, with how to supply it.
    pub fn unchecked(&self) -> Vec<String> {
        let mut notes = self.unchecked_tables();
        if !self.unknown_text.is_empty() {
            let lines = self.unknown_text.iter();
            let lines = lines.map(|(path, line)| format!("{}:{line}", paths::display(path)));
            notes.push(format!(
                "The text that belongs at {} is not known, so it and what depends on it went unchecked. Supply the include, mend any error there, or check the rendered file.",
                list_at_most(lines, 5)
            ));
        }
        notes
    }

    /// Those of the sentences that are about tables.
    pub fn unchecked_tables(&self) -> Vec<String> {
        let counts = &self.counts;
        let mappings =
            |number| format!("{} {}", count(number, "mapping"), agree(number, "has", "have"));
        let notes = [
            (
                counts.without_definition,
                format!(
                    "{} no table definition, so keys and columns were not checked there. Supply \
                     DDL with --defs, or run `gglint defs query`.",
                    mappings(counts.without_definition)
                ),
            ),
            (
                counts.without_target,
                format!(
                    "{} no definition of the target, so only the source was checked. Supply one \
                     with --target-defs.",
                    mappings(counts.without_target)
                ),
            ),
            (
                counts.unknown_keys,
                format!(
                    "{} a definition that does not show the key, so keys were not checked there. Supply DDL with --defs, or run `gglint defs query`.",
                    mappings(counts.unknown_keys)
                ),
            ),
            (
                counts.assumed_targets,
                format!(
                    "{} one definition for both sides, so the target is assumed to match the \
                     source. Tell them apart with --source-defs and --target-defs.",
                    mappings(counts.assumed_targets)
                ),
            ),
            (
                counts.partly_known_wildcards,
                format!(
                    "{} may select more tables than the definitions list, and those were not \
                     checked.",
                    count(counts.partly_known_wildcards, "wildcard")
                ),
            ),
            (
                counts.uncertain,
                format!(
                    "{} under a wildcard went unchecked, because a missing include or a \
                     placeholder may exclude or override {}.",
                    count(counts.uncertain, "table"),
                    agree(counts.uncertain, "it", "them")
                ),
            ),
        ];
        notes.into_iter().filter(|(number, _)| *number > 0).map(|(_, note)| note).collect()
    }
}
