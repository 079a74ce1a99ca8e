//! A file's symbols, and the ranges that fold.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use gglint_model::{Scope, StatementId};
use gglint_rules::edits::outside_macros;
use gglint_source::Span;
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
    let (model, parsed, mut all) = (view.model, &view.model.parsed, Vec::new());
    let mut add = |span: Span, kind, name: &dyn Fn() -> String| {
        let span = outside_macros(parsed, span).written();
        if span.file == view.file.id {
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
    let files = analysis.all_views().filter(|view| seen.insert(view.file.path.clone()));
    let found = files.flat_map(|view| {
        let own = symbols(view).into_iter().filter(&is_wanted);
        own.map(move |it| Symbol { span: view.file.span_in_host(it.span), ..it })
    });
    found.take(MAX_FOUND).collect()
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
