//! Finds every place that names a macro or one of its parameters. The search goes by the written
//! words, so it also finds a call that is never expanded.

use std::collections::{BTreeMap, BTreeSet};

use gglint_source::{FileId, SourceFile, Span};
use gglint_syntax::{MacroDefinition, Parsed, macro_words};

use crate::FileView;
use crate::typing::macro_char;

pub enum Named<'a> {
    /// A macro, by its name with the macro character.
    Macro(&'a str),
    Parameter(&'a MacroDefinition, usize),
}

/// The macro's or parameter's name at an offset.
pub fn at(view: FileView<'_>, offset: u32) -> Option<(Span, Named<'_>)> {
    let (file, parsed) = (view.file, &view.model.parsed);
    let is_here = |span: &Span| span.touches(file.id, offset);
    let around = parsed.macros.iter().find(|it| is_here(&it.span));
    let parameter = around.and_then(|definition| {
        let (index, span) = parameters(definition, file).filter(|it| is_here(&it.1)).last()?;
        Some((span, Named::Parameter(definition, index)))
    });
    parameter.or_else(|| {
        let words = macro_words(file, macro_char(view) as u8);
        let span = words.take_while(|it| it.start <= offset).find(is_here)?;
        let name = file.slice(span);
        let defines = |parsed: &Parsed| parsed.macros.iter().any(|it| is_same(&it.name, name));
        view.readers().any(|it| defines(&it.model.parsed)).then_some((span, Named::Macro(name)))
    })
}

pub fn is_same(a: &str, b: &str) -> bool {
    gglint_names::same_ignoring_case(a, b)
}

/// Where a macro declares and uses its parameters, each with the parameter's index.
pub fn parameters(
    definition: &MacroDefinition,
    file: &SourceFile,
) -> impl Iterator<Item = (usize, Span)> {
    let declared = definition.parameter_spans.iter().map(|span| span.written()).enumerate();
    declared.chain(definition.parameter_uses(file))
}

/// The places that name one macro or parameter, and the processes that read them.
pub struct Mentions<'a> {
    pub spans: BTreeSet<Span>,
    pub readers: Vec<&'a Parsed>,
}

impl<'a> Mentions<'a> {
    pub fn of(view: FileView<'a>, named: &Named) -> Self {
        match *named {
            Named::Macro(name) => Self::of_macro(view, name),
            Named::Parameter(definition, index) => {
                let own = parameters(definition, view.file).filter(|it| it.0 == index);
                Self { spans: own.map(|it| it.1).collect(), readers: vec![&view.model.parsed] }
            }
        }
    }

    /// Two processes mean the same macro if they share a file that names it. That file may hold the
    /// definition, or only a call that each process defines for itself.
    fn of_macro(view: FileView<'a>, name: &str) -> Self {
        let mut readers_of = BTreeMap::<FileId, Vec<usize>>::new();
        let mut parses: Vec<_> = view.report.parses().map(Some).collect();
        for (at, parsed) in view.report.parses().enumerate() {
            parsed.files.iter().for_each(|it| readers_of.entry(it.id).or_default().push(at));
        }
        let mut found = Self { spans: BTreeSet::new(), readers: Vec::new() };
        let (mut due, mut searched) = (vec![view.file.id], BTreeSet::new());
        while let Some(file) = due.pop() {
            let readers = readers_of.remove(&file).unwrap_or_default();
            for parsed in readers.into_iter().filter_map(|at| parses[at].take()) {
                found.readers.push(parsed);
                for file in parsed.files.iter().filter(|it| searched.insert(it.id)) {
                    let spans = in_file(parsed, file, name);
                    due.extend(spans.first().map(|_| file.id));
                    found.spans.extend(spans);
                }
            }
        }
        found
    }

    /// Leaves out the places where a definition gives the name.
    pub fn drop_declarations(&mut self) {
        for definition in self.readers.iter().flat_map(|parsed| &parsed.macros) {
            for span in definition.parameter_spans.iter().chain([&definition.name_span]) {
                self.spans.remove(&span.written());
            }
        }
    }
}

/// Where a file names a macro. Inside a macro that has a parameter of that name, the word is the
/// parameter.
pub fn in_file(parsed: &Parsed, file: &SourceFile, name: &str) -> Vec<Span> {
    let words = macro_words(file, name.bytes().next().unwrap_or_default());
    let mut spans: Vec<_> = words.filter(|&span| is_same(file.slice(span), name)).collect();
    if !spans.is_empty() {
        let own = parsed.macros.iter().filter(|it| it.span.file == file.id);
        let taken: BTreeSet<_> =
            own.flat_map(|it| parameters(it, file)).map(|(_, span)| span.start).collect();
        spans.retain(|span| !taken.contains(&span.start));
    }
    spans
}
