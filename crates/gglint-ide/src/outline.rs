//! A file's symbols, and the ranges that fold.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use gglint_model::{Process, Scope, StatementId};
use gglint_rules::edits::outside_macros;
use gglint_source::{SourceFile, Span};
use gglint_syntax::ExpansionKind;

use super::{Analysis, FileView, entry_title};

#[derive(Clone, Copy)]
pub enum Kind {
    Process,
    Include,
    Macro,
    Trail,
    Switch,
    Mapping,
}

pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    pub span: Span,
}

pub fn symbols(view: FileView) -> Vec<Symbol> {
    symbols_in(view.file, view.model)
}

fn symbols_in(file: &SourceFile, model: &Process) -> Vec<Symbol> {
    let (parsed, mut all) = (&model.parsed, Vec::new());
    let mut add = |span: Span, kind, name: &dyn Fn() -> String| {
        let span = outside_macros(parsed, span).written();
        if span.file == file.id {
            all.push(Symbol { name: name(), kind, span });
        }
    };
    for statement in model.named("EXTRACT").chain(model.named("REPLICAT")) {
        let group = statement.args().first().and_then(|arg| arg.text()).unwrap_or_default();
        add(statement.span, Kind::Process, &|| format!("{} {group}", statement.name()));
    }
    for expansion in &parsed.expansions {
        if let ExpansionKind::Include(file) = expansion.kind {
            add(expansion.site, Kind::Include, &|| parsed.files[file].name().to_owned());
        }
    }
    for definition in &parsed.macros {
        add(definition.span, Kind::Macro, &|| definition.name.to_string());
    }
    for trail in &model.trails {
        let (statement, name) = (model.statement(trail.statement), trail.name.as_deref());
        add(statement.span, Kind::Trail, &|| {
            format!("{} {}", statement.name(), name.unwrap_or_default())
        });
    }
    for scope in &model.scopes {
        add(model.statement(scope.statement).span, Kind::Switch, &|| {
            scope.switch.keyword(scope.on).to_owned()
        });
    }
    for entry in &model.entries {
        add(model.statement(entry.statement).span, Kind::Mapping, &|| entry_title(model, entry));
    }
    all.sort_by_key(|symbol| symbol.span);
    // A file that is included twice has each of its statements twice.
    all.dedup_by(|a, b| a.span == b.span && a.name == b.name);
    all
}

/// The most symbols that one search gives. The editor asks again as the user types more.
const MAX_FOUND: usize = 500;

/// The symbols of all files, if their names hold each word of a query.
pub fn search(analysis: &Analysis, query: &str) -> Vec<Symbol> {
    let (query, mut seen) = (query.to_uppercase(), BTreeSet::new());
    let is_wanted = |symbol: &Symbol| {
        let name = symbol.name.to_uppercase();
        !matches!(symbol.kind, Kind::Include)
            && query.split_whitespace().all(|word| name.contains(word))
    };
    let in_process = |process: &Process| {
        let files = process.parsed.files.iter().map(|file| {
            let own = symbols_in(file, process).into_iter().filter(is_wanted).take(MAX_FOUND);
            let own = own.map(|it| Symbol { span: file.span_in_host(it.span), ..it });
            (file.path.clone(), Vec::from_iter(own))
        });
        Vec::from_iter(files)
    };
    let files = analysis.reports().iter().flat_map(|report| {
        let processes = analysis.workspace.search(report, in_process).into_iter();
        let found = processes.take(report.summaries().count()).flatten();
        // An include may have appeared on disk since the report.
        found.filter(|(_, own)| own.iter().all(|it| report.sources.get(it.span.file).is_some()))
    });
    let files = files.filter(|(path, _)| seen.insert(path.clone()));
    files.flat_map(|(_, own)| own).take(MAX_FOUND).collect()
}

/// The line ranges that fold: each switch's scope, each trail's tables, and each macro or
/// statement.
pub fn folds(view: FileView) -> Vec<RangeInclusive<u32>> {
    let (model, file) = (view.model, view.file);
    let here = |statement: StatementId| view.span_in_file(model.statement(statement).span);
    let last = || model.parsed.statements.keys().rev().find_map(here);
    let is_set = |scope: &&Scope| scope.on != scope.switch.is_on_by_default();
    let scopes = model.scopes.iter().filter(is_set).filter_map(|scope| {
        Some((here(scope.statement)?, scope.closed_by.and_then(here).or_else(last)?))
    });
    let trails = model.entries.chunk_by(|a, b| a.trail == b.trail).filter_map(|entries| {
        Some((
            here(model.trails[entries.first()?.trail?].statement)?,
            here(entries.last()?.statement)?,
        ))
    });
    let statements = model.parsed.statements.iter().map(|statement| statement.span);
    let blocks = statements.chain(model.parsed.macros.iter().map(|definition| definition.span));
    let blocks = blocks.filter(|span| span.file == file.id).map(|span| (span, span));
    let lines = scopes
        .chain(trails)
        .chain(blocks)
        .map(|(first, last)| (file.line_of(first.start), file.line_of(last.end)));
    let mut lines: Vec<_> = lines.filter(|(start, end)| start < end).collect();
    lines.sort_unstable();
    lines.dedup();
    lines.into_iter().map(|(start, end)| start..=end).collect()
}
