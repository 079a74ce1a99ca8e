//! Parameters, options and functions, checked against the catalogue.

mod walk;

use gglint_catalog::{Entry, Evidence, ProcessKind};
use gglint_source::Span;

pub(crate) use walk::check;

use crate::{Finding, Severity};

super::group! {
    unknown_parameter,
    ggsci_command,
    wrong_process,
}

/// A parameter, an option or a function, and where its name is written.
#[derive(Clone, Copy)]
struct Use {
    entry: &'static Entry,
    span: Span,
}

fn backed_by(evidence: Evidence) -> Severity {
    if evidence == Evidence::Documented { Severity::Error } else { Severity::Warning }
}

/// The consequence of a refusal, as sure as its evidence.
fn refuses(kind: Option<ProcessKind>, evidence: Evidence) -> String {
    let probably = if evidence == Evidence::Documented { "" } else { " probably" };
    match kind {
        Some(ProcessKind::Globals) => format!("GoldenGate will{probably} refuse this GLOBALS file"),
        Some(kind) => format!("{kind} will{probably} not start"),
        None => format!("the process will{probably} not start"),
    }
}

/// Offers `name` in place of the finding's text. That is safe only for what shapes reports.
fn respell<'a>(finding: &'a mut Finding, name: &str) -> &'a mut Finding {
    let (title, edits) = (format!("Write {name}"), vec![(finding.span, name.to_owned())]);
    let reporting = ["REPORT", "LAG", "STATOPTIONS", "WARN", "DOWNREPORT", "UPREPORT"];
    finding.help(format!("Did you mean {name}?"));
    if reporting.iter().any(|start| name.starts_with(start)) {
        finding.safe_fix(title, edits)
    } else {
        finding.unsafe_fix(title, edits)
    }
}

#[cfg(test)]
mod tests {
    /// A clean Replicat file with `lines` from line 3.
    pub fn replicat(lines: &str) -> String {
        format!("REPLICAT rshop\nUSERIDALIAS gg\n{lines}\nMAP shop.item, TARGET shop_dr.item;\n")
    }

    /// A clean Extract file with `lines` from line 4.
    pub fn extract(lines: &str) -> String {
        format!("EXTRACT eshop\nUSERIDALIAS gg\nEXTTRAIL sh\n{lines}\nTABLE shop.item;\n")
    }

    /// The names of the rules of this group that report, in the order of their findings.
    pub fn rules_in(project: &str) -> Vec<&'static str> {
        let names = crate::testing::all(project).into_iter().map(|found| found.rule);
        let is_own = |name: &&str| super::RULES.iter().any(|rule| rule.name == *name);
        names.filter(|name| is_own(name) || *name == "syntax-error").collect()
    }
}
