use gglint_catalog::{Entry, Evidence, Fact, FaultKind};
use gglint_model::Model;
use gglint_model::wording::list_at_most;
use gglint_names::{closest, upper};
use gglint_syntax::{Arg, Statement};

use super::{ggsci_command, invalid_argument, is_declared, respell};
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-parameter",
    severity: Severity::Error,
    summary: "A name that is not a parameter",
    explanation: "\
GoldenGate does not start with a parameter that it does not know. A near miss of a known name, \
or a word that cannot be a name, is an error. Any other name is a warning, because gglint's \
catalogue may lack it. A name that starts with `_` is one that Oracle does not publish, and is \
info.

If the parameter is real, add it to `parameters` in `gglint.toml`.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPORTCOUNTS EVERY 30 MINUTES
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPORTCOUNT EVERY 30 MINUTES
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Catalogue,
};

pub(super) fn check(model: &Model, statement: &Statement, found: &mut Findings) {
    let (name, span) = (statement.name(), statement.keyword.span);
    if is_declared(model, name) || ggsci_command::check(statement, found) {
        return;
    }
    if name.starts_with('_') {
        let message = format!("{name:.80} is not a published parameter, so it is not checked");
        let help = "Confirm with Oracle Support that this release still needs it.";
        found.add(&RULE, span, message).help(help).at_most(Severity::Info);
        return;
    }

    let refused = format!("{name:.80} is not a parameter, so the process will not start");
    if let Some((entry, last)) = split_in_two(statement) {
        respell(
            found.add(&RULE, span.to(last.span), refused).ogg("OGG-00016"),
            entry.name(),
            Some(entry),
        );
    } else if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        found.add(&RULE, span, refused).ogg("OGG-00016").help("Remove it, or put `--` before it.");
    } else if let Some(owners) = owners(name) {
        let message = format!(
            "{name} is an option of {owners}, not a parameter, so the process will probably not \
             start"
        );
        let help =
            "Put it in that statement. To continue a statement, end the line before with `&`.";
        found.add(&RULE, span, message).help(help).at_most(Severity::Warning);
    } else if let Some(entry) = misspelt(model, name).filter(|entry| is_slip(name, entry)) {
        respell(found.add(&RULE, span, refused).ogg("OGG-00016"), entry.name(), Some(entry));
        check_arguments(model, statement, entry, found);
    } else {
        let message = format!(
            "{name:.80} is not a parameter that gglint knows. Unless this release has it, the process \
             will not start"
        );
        let finding = found.add(&RULE, span, message).at_most(Severity::Warning);
        match misspelt(model, name) {
            Some(entry) => respell(finding, entry.name(), None),
            None => {
                finding.help("Remove it or, if it is real, add it to `parameters` in gglint.toml.")
            }
        };
    }
}

/// Reports what would still be wrong under the right name.
fn check_arguments(
    model: &Model,
    statement: &Statement,
    meant: &'static Entry,
    found: &mut Findings,
) {
    // The parser reads these by a grammar of their own, and only under their own names.
    if matches!(meant.name(), "TABLE" | "MAP" | "MACRO" | "COMMENT") {
        return;
    }
    // With no arguments, a lost space may have joined the value to the name.
    if statement.args().is_empty() {
        return;
    }
    for fault in meant.check(statement.keyword.span, statement.args()).faults {
        // A word that fits nowhere may be a password that the misspelt name left unmasked.
        let is_stray = matches!(fault.kind, FaultKind::Surplus | FaultKind::UnknownOption);
        if !is_stray || fault.meant().is_some() {
            invalid_argument::report(model, &fault, found);
        }
    }
}

/// The parameter that an unknown name was probably meant to be.
pub(super) fn misspelt(model: &Model, name: &str) -> Option<&'static Entry> {
    let own = gglint_catalog::parameters()
        .filter(|entry| model.kind.is_none_or(|kind| entry.valid_for(kind)));
    // A lost space joins the name to its value, as in `MAPhr.jobs`.
    if name.contains(['.', '/', '@']) {
        return own
            .filter(|entry| name.starts_with(entry.name()))
            .max_by_key(|entry| entry.name().len());
    }
    closest(name, own.map(Entry::name)).and_then(gglint_catalog::parameter)
}

/// A name that adds NO, or is short, may well be a real parameter beside the known one.
fn is_slip(name: &str, meant: &Entry) -> bool {
    name.strip_prefix("NO") != Some(meant.name())
        && name.len() > 4
        && meant.evidence(Fact::Name) > Evidence::Recalled
}

fn split_in_two(statement: &Statement) -> Option<(&'static Entry, &Arg)> {
    let next = statement.args().first()?;
    let joined = format!("{}{}", statement.name(), upper(next.text()?));
    Some((gglint_catalog::parameter(&joined)?, next))
}

/// The parameters that have an option of this name.
fn owners(name: &str) -> Option<String> {
    let owners = gglint_catalog::parameters().filter(|entry| entry.option(name).is_some());
    Some(list_at_most(owners, 3)).filter(|owners| !owners.is_empty())
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{fixed, one, silent};

    #[test]
    fn severity_follows_certainty() {
        for (line, severity) in [
            ("NOHANDLECOLISIONS", "error"),
            ("ASSUME TARGETDEFS", "error"),
            ("gg.handler.name=kafka", "error"),
            ("NOHANDLETPKUPDATE", "warning"),
            ("SOMETHINGNEW 4", "warning"),
            ("EXCLUDEUSER gg", "warning"),
            ("_HIDDENKNOB 4", "info"),
        ] {
            let found = crate::testing::all(&replicat(line));
            assert_eq!(found.iter().map(|it| it.severity).max(), Some(severity), "{found:#?}");
        }
    }

    #[test]
    fn the_fix_writes_the_known_name() {
        assert_eq!(fixed(&RULE, &replicat("ASSUME TARGETDEFS")), replicat("ASSUMETARGETDEFS"));
        assert!(one(&RULE, &replicat("batchsqll")).text.contains("BATCHSQL?"));
    }

    #[test]
    fn a_declared_parameter_is_accepted() {
        silent(
            &RULE,
            &(replicat("SomethingNew 4") + "=== gglint.toml\nparameters = [\"somethingnew\"]"),
        );
    }
}
