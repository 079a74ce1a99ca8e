//! Runs the rules over one process.

use std::sync::LazyLock;

use gglint_model::flow::{Flows, ProcessId, Shortfall};
use gglint_model::{EntrySummary, MappingPass, Model, parallel};
use gglint_source::Span;

use crate::{Check, Finding, Findings, Related, Severity, StaleSuppression, catalogue, registry};

fn all_checks() -> impl Iterator<Item = &'static Check> {
    registry::all().flat_map(|rule| rule.checks())
}

/// The functions of all the rules of one kind.
macro_rules! checks {
    ($kind:ident) => {{
        static OF_KIND: LazyLock<Vec<&Check>> =
            LazyLock::new(|| all_checks().filter(|it| matches!(it, Check::$kind(_))).collect());
        let function =
            |check: &&Check| if let Check::$kind(it) = **check { Some(it) } else { None };
        OF_KIND.iter().filter_map(function).collect::<Vec<_>>()
    }};
}

static CATALOGUE_CHECKS: LazyLock<catalogue::Checks> = LazyLock::new(|| {
    let mut name: Vec<_> = all_checks()
        .filter_map(|check| match *check {
            Check::Name(aspect, check) => Some((aspect, check)),
            _ => None,
        })
        .collect();
    name.sort_by_key(|&(aspect, _)| aspect);
    catalogue::Checks {
        name: name.into_iter().map(|(_, check)| check).collect(),
        unknown: checks!(Unknown),
        parameter: checks!(Parameter),
        map_option: checks!(MapOption),
        fault: checks!(Fault),
        arguments: checks!(Arguments),
        together: checks!(Together),
        call: checks!(Call),
        expressions: checks!(Expressions),
        after_walk: checks!(AfterWalk),
    }
});

/// Runs the rules that need only this process.
pub fn check(model: &Model) -> Vec<Finding> {
    let (mut found, on_tables) =
        parallel::join(model.entries.len(), || check_text(model), || check_mappings(model));
    found.0.extend(on_tables);
    checks!(Review).iter().for_each(|check| check(model, &mut found));
    found.0
}

/// The findings of the flow rules that stand in the files of one process.
pub fn check_flows(flows: &Flows, process: ProcessId) -> Vec<Finding> {
    let mut found = Findings::default();
    let shortfalls = shortfalls(flows, process);
    for check in all_checks() {
        match *check {
            Check::Flows(check) => check(flows, process, &mut found),
            Check::Shortfalls(check) => check(flows, process, &shortfalls, &mut found),
            _ => {}
        }
    }
    found.0
}

/// The statements of a pump or a Replicat that are certain to get no changes, each with the reason.
fn shortfalls<'a>(flows: &Flows<'a>, reader: ProcessId) -> Vec<(&'a EntrySummary, Shortfall<'a>)> {
    let Some(edge) = flows.certain_feed(reader) else { return Vec::new() };
    if !flows.rules_out_other_writers(edge) {
        return Vec::new();
    }
    let may_fall_short =
        |run: &&[EntrySummary]| run.len() == 1 || flows.shortfall(edge, &run[0].source).is_some();
    let entries = flows.equivalent_runs(reader).filter(may_fall_short).flatten();
    entries.filter_map(|entry| Some((entry, flows.shortfall(edge, &entry.source)?))).collect()
}

/// The findings about a suppression comment that does not do its job.
pub fn check_suppression(comment: Span, stale: &StaleSuppression) -> Vec<Finding> {
    let mut found = Findings::default();
    checks!(Suppression).iter().for_each(|check| check(comment, stale, &mut found));
    found.0
}

fn check_text(model: &Model) -> Findings {
    let mut found = Findings::default();
    report_syntax(model, &mut found);
    catalogue::check(&CATALOGUE_CHECKS, model, &mut found);
    checks!(Process).iter().for_each(|check| check(model, &mut found));

    let (entry_checks, clause_checks) = (checks!(Entry), checks!(Clause));
    for entry in model.entries.iter().filter(|entry| !model.statement(entry.statement).is_broken) {
        entry_checks.iter().for_each(|check| check(model, entry, &mut found));
        for clause in &model.map(entry).clauses {
            clause_checks.iter().for_each(|check| check(model, entry, clause, &mut found));
        }
    }
    found
}

fn check_mappings(model: &Model) -> Vec<Finding> {
    let checks = checks!(Mapping);
    model.run_pass(MappingPass::Rules, |mapping, all| {
        let mut found = Findings::default();
        if mapping.is_checkable() {
            checks.iter().for_each(|check| check(mapping, &mut found));
        }
        all.append(&mut found.0);
    })
}

fn report_syntax(model: &Model, found: &mut Findings) {
    for error in &model.parsed.errors {
        let reports =
            |rule: &&crate::Rule| matches!(rule.check, Check::Syntax(kind) if kind == error.kind);
        let Some(rule) = registry::all().find(reports) else { continue };
        let related = error
            .related
            .iter()
            .map(|(span, message)| Related { at: (*span).into(), message: capitalised(message) });
        found.0.push(Finding {
            help: error.help.as_deref().map(sentence),
            severity: if error.is_inferred { Severity::Warning } else { rule.severity },
            ogg_code: error.ogg_code,
            related: related.collect(),
            fix: error.repair.clone(),
            ..Finding::new(rule, error.span, capitalised(&error.message))
        });
    }
}

/// The parser starts its messages in lower case, so that it can join them. Users' text is always in
/// backticks, so this never changes it.
fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

fn sentence(text: &str) -> String {
    capitalised(text) + if text.ends_with(['?', ';']) { "" } else { "." }
}
