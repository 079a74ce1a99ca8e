//! Runs the rules over one process.

use gglint_model::flow::{Flows, ProcessId};
use gglint_model::{MappingPass, Model, parallel};

use crate::tables::{Suspects, Unlogged};
use crate::{Check, Finding, Findings, Related, Severity, language, registry};

/// The functions of all the rules of one kind.
macro_rules! checks {
    ($kind:ident) => {
        registry::all()
            .filter_map(
                |rule| if let Check::$kind(check) = rule.check { Some(check) } else { None },
            )
            .collect::<Vec<_>>()
    };
}

/// Everything but the flow rules, which need the other processes too.
pub fn check(model: &Model) -> Vec<Finding> {
    let (mut found, on_tables) =
        parallel::join(model.entries.len(), || check_text(model), || check_mappings(model));
    found.0.extend(on_tables);
    language::classic_architecture::outweigh(model, &mut found);
    found.0
}

/// The findings of the flow rules that stand in the files of one process.
pub fn check_flows(flows: &Flows, process: ProcessId, suspects: &Suspects) -> Vec<Finding> {
    let mut found = Findings::default();
    for rule in registry::all() {
        match rule.check {
            Check::Flows(check) => check(flows, process, &mut found),
            Check::Unlogged(check) => check(&Unlogged { suspects, flows, process }, &mut found),
            _ => {}
        }
    }
    found.0
}

fn check_text(model: &Model) -> Findings {
    let mut found = Findings::default();
    report_syntax(model, &mut found);
    language::check(model, &mut found);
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

/// The parser words its errors as clauses, which it also joins. Users' text is in backticks.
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
