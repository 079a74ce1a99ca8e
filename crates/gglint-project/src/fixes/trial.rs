//! Applies a batch of fixes in memory, and reads the processes again.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gglint_model::diff::{Comparison, Version};
use gglint_model::{Model, Process, SchemaBindings};
use gglint_source::{SourceFile, Span};
use gglint_syntax::{Host, Parsed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::faults::Faults;
use super::readers::Readers;
use super::{Batch, Standard};
use crate::Report;
use crate::load::{Includes, Loader, Root, SettingsResolver};
use crate::repairs::{Edit, is_fault};
use crate::unit::Unit;

/// One process before the fixes.
pub(super) struct OriginalProcess<'a> {
    unit: &'a Unit,
    loader: &'a Loader,
    model: OnceLock<Arc<Model>>,
}

impl<'a> OriginalProcess<'a> {
    pub fn new(unit: &'a Unit, loader: &'a Loader) -> Self {
        Self { unit, loader, model: OnceLock::new() }
    }

    /// Gives the model, and builds it again if the check did not keep it.
    pub fn model(&self) -> &Model {
        self.model.get_or_init(|| {
            self.unit.model().cloned().unwrap_or_else(|| {
                let (process, definitions) = (self.unit.process(self.loader), self.unit.tables());
                // A model that needs bindings is always kept.
                let upstream = self.unit.upstream.clone().unwrap_or_default();
                Arc::new(Model::new(
                    process,
                    definitions,
                    SchemaBindings::of(&None),
                    upstream,
                    None,
                ))
            })
        })
    }

    pub fn faults(&self) -> Faults {
        Faults::of(self.unit, self.model())
    }

    /// The number of bytes that one trial parses for this process.
    pub fn size(&self) -> usize {
        self.unit.parsed().files.iter().map(|file| file.text.len()).sum()
    }
}

/// A file's text after the fixes.
struct EditedText {
    text: String,
    /// The end of each edit, as an offset in the old text and in the new.
    ends: Vec<(u32, u32)>,
}

impl EditedText {
    fn new(file: &SourceFile, edits: &[&Edit]) -> Option<Self> {
        let (mut text, mut ends, mut done) = (String::new(), Vec::new(), 0);
        for (span, new) in edits {
            text.extend([file.text.get(done..span.start as usize)?, new]);
            ends.push((span.end, text.len() as u32));
            done = span.end as usize;
        }
        text += file.text.get(done..)?;
        Some(Self { text, ends })
    }

    /// Maps an offset in the new text to the old text.
    fn offset_before(&self, offset: u32) -> u32 {
        let earlier = &self.ends[..self.ends.partition_point(|&(_, after)| after <= offset)];
        earlier.last().map_or(offset, |&(before, after)| offset - after + before)
    }
}

pub(super) struct Trial<'a> {
    readers: &'a Readers,
    /// The edited files, by canonical path.
    edited: FxHashMap<&'a PathBuf, EditedText>,
    /// Whether the edits may pass although some of the process cannot be compared.
    allows_uncompared: bool,
}

impl<'a> Trial<'a> {
    /// Gives `None` if an edit lies outside its file.
    pub fn new(batch: &Batch, report: &Report, readers: &'a Readers) -> Option<Self> {
        let files = batch.by_file().into_iter().map(|(id, edits)| (&*report.sources[id], edits));
        // A broken statement cannot be compared with its repair, so a repair is safe only because
        // it is unambiguous.
        let allows_uncompared = batch.findings.iter().all(|it| is_fault(it));
        Some(Self { allows_uncompared, ..Self::of_layout(files, readers)? })
    }

    /// Tries the formatter's edits, which leave alone the text that cannot be compared.
    pub fn of_layout<'f>(
        files: impl Iterator<Item = (&'f SourceFile, Vec<&'f Edit>)>,
        readers: &'a Readers,
    ) -> Option<Self> {
        let edited = files.map(|(file, edits)| {
            Some((readers.real_path(file.id)?, EditedText::new(file, &edits)?))
        });
        Some(Self { readers, edited: edited.collect::<Option<_>>()?, allows_uncompared: true })
    }

    /// Whether one process, read under its own settings, meets the standard after the fixes.
    pub fn passes(&self, before: &OriginalProcess, standard: Standard) -> bool {
        match standard {
            Standard::Parses => self.parse(before, standard).is_some(),
            Standard::Safe => self.identical_process(before).is_some(),
        }
    }

    /// Parses the process with the edits. Gives `None` if they add an error.
    fn parse(&self, before: &OriginalProcess, standard: Standard) -> Option<(Root, Parsed)> {
        let (unit, loader) = (before.unit, before.loader);
        let includes = Includes { loader, folder: &unit.folder };
        let mut overlay = Overlay { includes, trial: self, made: <_>::default() };
        let old_text = &unit.parsed().root;
        let (mut root, mut text) = (unit.root.clone(), overlay.substitute(old_text.host().clone()));
        // Derived text is extracted again from the fixed host, so the proof covers the host's syntax.
        if old_text.is_derived() {
            root = root.after_edit(&text, &unit.folder, loader)?;
            text = root.text(loader).ok()?;
        }
        let parsed = gglint_syntax::parse(text, &mut overlay);
        (!adds_error(before, &parsed, &overlay, standard)).then_some((root, parsed))
    }

    /// The model after the edits, unless they add a syntax error.
    pub fn model_after(&self, before: &OriginalProcess) -> Option<Model> {
        let (unit, old) = (before.unit, before.model());
        let (root, parsed) = self.parse(before, Standard::Safe)?;
        let resolver = SettingsResolver::new(before.loader, &unit.folder, &root);
        let process = Arc::new(resolver.process(parsed, resolver.group().as_ref()));
        let (definitions, bindings) = (old.definitions.clone(), old.bindings.clone());
        Some(Model::new(process, definitions, bindings, old.upstream.clone(), None))
    }

    /// The process after the edits, if the comparison finds no difference in it.
    pub fn identical_process(&self, before: &OriginalProcess) -> Option<Arc<Process>> {
        let new = self.model_after(before)?;
        let diff = compare(before, &new);
        let is_compared = self.allows_uncompared || diff.uncompared.is_empty();
        (diff.is_identical() && is_compared).then(|| new.process.clone())
    }
}

pub(super) fn compare<'a>(before: &'a OriginalProcess, after: &'a Model) -> Comparison<'a> {
    let root = &before.unit.folder.path;
    Comparison::of([before.model(), after].map(|it| Version { models: vec![it], root }))
}

fn adds_error(
    before: &OriginalProcess,
    after: &Parsed,
    overlay: &Overlay,
    standard: Standard,
) -> bool {
    let in_host = |span| before.unit.parsed().files.in_host(span);
    let errors = before.unit.parsed().errors.iter().map(|it| (it.kind as u8, in_host(it.span)));
    let old: FxHashSet<_> = errors.map(|(kind, span)| (kind, span.file, span.start)).collect();
    let broken = OnceLock::<Vec<Span>>::new();
    after.errors.iter().any(|error| {
        let span = overlay.span_before(after, error.span);
        // One error in a statement can hide the next error, which has a repair of its own.
        let was_hidden = || {
            let statements = || before.model().parsed.statements.iter();
            let broken = broken.get_or_init(|| {
                statements().filter(|it| it.is_broken).map(|it| in_host(it.span)).collect()
            });
            error.repair.is_some() && broken.iter().any(|it| it.contains(span))
        };
        !(old.contains(&(error.kind as u8, span.file, span.start))
            || (standard == Standard::Parses && was_hidden()))
    })
}

/// Gives the parser the edited files in place of the project's.
struct Overlay<'a> {
    includes: Includes<'a>,
    trial: &'a Trial<'a>,
    made: FxHashMap<Arc<Path>, Replaced<'a>>,
}

struct Replaced<'a> {
    old: Arc<SourceFile>,
    new: Arc<SourceFile>,
    edited: &'a EditedText,
}

impl Overlay<'_> {
    fn substitute(&mut self, file: Arc<SourceFile>) -> Arc<SourceFile> {
        let trial = self.trial;
        let edited = trial.readers.real_path(file.id).and_then(|path| trial.edited.get(path));
        let Some(edited) = edited else { return file };
        let replaced = self.made.entry(file.path.clone()).or_insert_with(|| {
            let mut new = SourceFile::new(file.path.clone(), &edited.text);
            (new.encoding, new.has_undecodable) = (file.encoding, file.has_undecodable);
            Replaced { old: file, new: Arc::new(new), edited }
        });
        replaced.new.clone()
    }

    /// Maps the start of a span in the new parse to the file as it was before the fixes.
    fn span_before(&self, after: &Parsed, span: Span) -> Span {
        let file = &after.files[span.file];
        let span = file.span_in_host(span);
        match self.made.get(&file.path) {
            Some(Replaced { old, edited, .. }) => {
                let start = edited.offset_before(span.start) as usize;
                old.span(start..start)
            }
            None => span.at_start(),
        }
    }
}

impl Host for Overlay<'_> {
    fn include(&mut self, from: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        self.includes.include(from, path).map(|file| self.substitute(file))
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.includes.is_parameter(name)
    }
}
