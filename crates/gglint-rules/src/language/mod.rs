//! Parameters, options and functions, checked against the catalogue.

mod given;
mod refusals;
mod values;
mod walk;

pub mod checkparams_left_in;
pub mod classic_architecture;
pub mod classic_extract;
pub mod conflicting_parameters;
pub mod container_wildcard;
pub mod ddl_without_include;
pub mod deprecated_parameter;
pub mod double_quoted_literal;
pub mod ggsci_command;
pub mod group_name_mismatch;
pub mod invalid_argument;
pub mod invalid_condition;
pub mod invalid_group_name;
pub mod invalid_trail_name;
pub mod map_without_target;
pub mod missing_parameter;
pub mod missing_schema;
pub mod misspelt_variable;
pub mod multi_container_extract;
pub mod parameter_order;
pub mod parameter_too_new;
pub mod percent_wildcard;
pub mod removed_parameter;
pub mod repeated_parameter;
pub mod target_wildcard_repeats;
pub mod trail_without_tables;
pub mod unknown_function;
pub mod unknown_option;
pub mod unknown_parameter;
pub mod wrong_database;
pub mod wrong_mode;
pub mod wrong_process;

use gglint_catalog::{Entry, Evidence, Fault, ProcessKind};
use gglint_source::Span;
pub(crate) use walk::check;

use gglint_model::Model;

use crate::{Finding, Severity};

pub(super) static RULES: &[&crate::Rule] = &[
    &unknown_parameter::RULE,
    &unknown_option::RULE,
    &unknown_function::RULE,
    &ggsci_command::RULE,
    &invalid_argument::RULE,
    &misspelt_variable::RULE,
    &wrong_process::RULE,
    &wrong_mode::RULE,
    &wrong_database::RULE,
    &repeated_parameter::RULE,
    &conflicting_parameters::RULE,
    &missing_parameter::RULE,
    &parameter_order::RULE,
    &invalid_group_name::RULE,
    &group_name_mismatch::RULE,
    &invalid_trail_name::RULE,
    &trail_without_tables::RULE,
    &checkparams_left_in::RULE,
    &ddl_without_include::RULE,
    &map_without_target::RULE,
    &missing_schema::RULE,
    &container_wildcard::RULE,
    &percent_wildcard::RULE,
    &target_wildcard_repeats::RULE,
    &invalid_condition::RULE,
    &removed_parameter::RULE,
    &deprecated_parameter::RULE,
    &parameter_too_new::RULE,
    &double_quoted_literal::RULE,
    &classic_architecture::RULE,
    &classic_extract::RULE,
    &multi_container_extract::RULE,
];

/// A parameter, an option or a function, and where its name is written.
#[derive(Clone, Copy)]
struct Use {
    entry: &'static Entry,
    span: Span,
}

fn backed_by(evidence: Evidence) -> Severity {
    if evidence == Evidence::Documented { Severity::Error } else { Severity::Warning }
}

/// The consequence of a fault that is met at start-up, as sure as its evidence.
fn refuses(kind: Option<ProcessKind>, evidence: Evidence) -> String {
    consequence(kind, evidence, "not start")
}

/// The consequence of a fault that may be met only later.
fn abends(kind: Option<ProcessKind>, evidence: Evidence) -> String {
    consequence(kind, evidence, "abend")
}

/// The arguments of a function are read only when its mapping is first used.
fn effect_of(model: &Model, fault: &Fault) -> String {
    let is_in_call = fault.entry.parent().unwrap_or(fault.entry).name().starts_with('@');
    if is_in_call {
        abends(model.kind, fault.evidence)
    } else {
        refuses(model.kind, fault.evidence)
    }
}

fn consequence(kind: Option<ProcessKind>, evidence: Evidence, effect: &str) -> String {
    let probably = if evidence == Evidence::Documented { "" } else { " probably" };
    match kind {
        Some(ProcessKind::Globals) => format!("GoldenGate will{probably} refuse this GLOBALS file"),
        Some(kind) => format!("{kind} will{probably} {effect}"),
        None => format!("the process will{probably} {effect}"),
    }
}

/// The help for an entry that is on its way out.
fn remedy(entry: &Entry) -> String {
    entry.replacement().map_or("Remove it.".to_owned(), |other| format!("Use {other}."))
}

/// Offers `name` in place of the finding's text. That is safe only within a parameter that does
/// nothing but shape reports.
fn respell<'a>(finding: &'a mut Finding, name: &str, within: Option<&Entry>) -> &'a mut Finding {
    let (title, edits) = (format!("Write {name}"), vec![(finding.span, name.to_owned())]);
    let reporting = ["REPORT", "LAG", "STATOPTIONS", "WARN", "DOWNREPORT", "UPREPORT"];
    finding.help(format!("Did you mean {name}?"));
    if within.is_some_and(|entry| reporting.iter().any(|start| entry.name().starts_with(start))) {
        finding.safe_fix(title, edits)
    } else {
        finding.unsafe_fix(title, edits)
    }
}

/// Whether the configuration vouches for this upper-case name.
fn is_declared(model: &Model, name: &str) -> bool {
    model.settings.declared_parameters.iter().any(|declared| declared == name)
}

/// The root file's name without its `.prm`. A fragment or a template has none.
fn file_stem(model: &Model) -> Option<&str> {
    let (stem, extension) = model.parsed.root.name().rsplit_once('.')?;
    extension.eq_ignore_ascii_case("prm").then_some(stem)
}

#[cfg(test)]
mod tests {
    /// A clean Replicat file with `lines` from line 3.
    pub fn replicat(lines: &str) -> String {
        crate::testing::replicat(&format!("{lines}\nMAP shop.item, TARGET shop_dr.item;"))
    }

    /// A clean Extract file with `lines` from line 4.
    pub fn extract(lines: &str) -> String {
        crate::testing::extract(&format!("{lines}\nTABLE shop.item;"))
    }

    pub fn on(release: &str, project: &str) -> String {
        format!("{project}=== gglint.toml\nrelease = \"{release}\"\n")
    }

    /// The names of the rules of this group that report, in the order of their findings.
    pub fn rules_in(project: &str) -> Vec<&'static str> {
        let names = crate::testing::all(project).into_iter().map(|found| found.rule);
        let is_own = |name: &&str| super::RULES.iter().any(|rule| rule.name == *name);
        names.filter(|name| is_own(name) || *name == "syntax-error").collect()
    }
}
