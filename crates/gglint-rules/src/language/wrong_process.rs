use gglint_catalog::{Entry, Evidence, Fact, ProcessKind};
use gglint_model::wording::list;
use gglint_model::{MapEntry, Model};
use gglint_syntax::{Clause, ClauseKind};

use super::wording::{backed_by, refuses, respell};
use crate::catalogue::{Aspect, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "wrong-process",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter, option or function that belongs to another kind of process",
    for_owner: None,
    explanation: "\
A process refuses a parameter that belongs to another kind of file: that of an Extract, a \
Replicat, Manager or DEFGEN, or GLOBALS. Typical examples are HANDLECOLLISIONS in an Extract and \
CHECKPOINTTABLE in a Replicat.

Move it to the right file, or remove it. In a Replicat, TABLE is only for EVENTACTIONS, so change \
a TABLE that has a TARGET and no EVENTACTIONS to MAP.

The rule is silent in an include file that is checked by itself, because nothing says which \
process reads it.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
CHECKPOINTTABLE gg.checkpoints
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
=== GLOBALS
CHECKPOINTTABLE gg.checkpoints
",
    check: Check::Several(&[Check::Name(Aspect::Process, check), Check::Entry(check_table)]),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let kind = model.kind.filter(|&kind| !entry.valid_for(kind) && !model.is_fragment)?;
    // A parameter can borrow the options of one for another process, as GETBEFORECOLS does from
    // COMPARECOLS.
    if entry.parent().is_some_and(|parent| !parent.valid_for(kind)) {
        return None;
    }
    // Logs show that a parameter is refused. An option in the wrong process may be just ignored.
    let most = if entry.parent().is_some() { Evidence::Field } else { Evidence::Documented };
    let (valid, evidence) = (list(entry.processes()), entry.evidence(Fact::Processes).min(most));
    let message =
        format!("{entry} is valid only for {valid}, so {}", refuses(Some(kind), evidence));
    let finding = found.add(&RULE, span, message).at_most(backed_by(evidence));
    finding.ogg_code = entry.code(Fact::Processes);
    finding.help(match counterpart(entry, kind) {
        Some(other) => format!("In {kind}, use {other}."),
        None => format!("Move it to the file for {valid}, or remove it."),
    });
    // The other faults of a statement that was written for another process have the same cause.
    Some(Refusal::by(finding).covering_statement())
}

/// A Replicat takes TABLE only for EVENTACTIONS. `map-without-target` reports one with no TARGET.
fn check_table(model: &Model, entry: &MapEntry, found: &mut Findings) {
    let statement = model.statement(entry.statement);
    if !model.is(ProcessKind::Replicat) || model.is_fragment || statement.name() != "TABLE" {
        return;
    }
    let Some(map) = statement.mapping().filter(|map| map.target.is_some()) else { return };
    let may_be_actions =
        |it: &Clause| it.kind == ClauseKind::Unknown || it.keyword.text == "EVENTACTIONS";
    if !map.clauses.iter().any(may_be_actions) {
        let message = format!(
            "Replicat takes TABLE only with EVENTACTIONS, so it will probably not start, or not \
             apply {}",
            map.source.pattern
        );
        let finding = found.add(&RULE, statement.keyword.span, message);
        respell(finding.at_most(Severity::Warning), "MAP", None);
    }
}

/// The parameter that does the same job in this process.
fn counterpart(entry: &Entry, kind: ProcessKind) -> Option<&'static str> {
    Some(match (entry.name(), kind) {
        ("TABLEEXCLUDE", ProcessKind::Replicat) => "MAPEXCLUDE",
        ("MAPEXCLUDE", ProcessKind::Extract) => "TABLEEXCLUDE",
        ("TARGETDB", ProcessKind::Extract) => "SOURCEDB",
        ("SEQUENCE", ProcessKind::Replicat) => "MAP",
        ("COLS" | "COLSEXCEPT", ProcessKind::Replicat) => "COLMAP to choose the columns",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat};
    use super::RULE;
    use crate::testing::{fixed, one, silent};

    #[test]
    fn names_the_processes_that_take_it() {
        let found = one(&RULE, &extract("HANDLECOLLISIONS"));
        assert!(found.text.contains("only for Replicat") && found.severity == "error");
        assert!(one(&RULE, &replicat("TABLEEXCLUDE shop.log")).text.contains("use MAPEXCLUDE"));
    }

    #[test]
    fn options_give_one_warning_for_a_statement() {
        assert_eq!(one(&RULE, &extract("DDLERROR DEFAULT IGNORE RETRYOP")).severity, "warning");
    }

    #[test]
    fn a_borrowed_option_goes_with_its_borrower() {
        silent(&RULE, &extract("TABLE a.b, GETBEFORECOLS (ON UPDATE ALL);"));
        silent(&RULE, &replicat("DECRYPTTRAIL AES128 KEYNAME k"));
    }

    #[test]
    fn a_fragment_may_be_for_any_process() {
        silent(&RULE, "TABLEEXCLUDE shop.log\nMAP shop.*, TARGET shop_dr.*;\n");
    }

    #[test]
    fn a_replicat_takes_table_only_for_events() {
        let file = |verb| replicat(&format!("{verb} a.b, TARGET c.d;"));
        assert_eq!(fixed(&RULE, &file("table")), file("MAP"));
        silent(&RULE, &replicat("TABLE a.b, TARGET c.d, EVENTACTIONS (IGNORE);"));
        silent(&RULE, &extract("TABLE a.b, TARGET c.d;"));
    }
}
