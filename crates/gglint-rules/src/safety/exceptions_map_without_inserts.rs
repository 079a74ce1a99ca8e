use gglint_model::{MapEntry, Model, Switch};
use gglint_syntax::{Clause, ClauseKind};

use crate::{Check, Findings, Impact, Rule, Severity, edits};

pub static RULE: Rule = Rule {
    name: "exceptions-map-without-inserts",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "An exceptions map without INSERTALLRECORDS",
    for_owner: Some("A change that fails may not be kept for repair, so it can be lost."),
    explanation: "\
A failed update or delete is not kept. Replicat applies it to the exceptions table as an update \
or a delete, so it finds no row there, or changes the record of an earlier failure.

Add INSERTALLRECORDS to the exceptions map, so that each failed change becomes a new row.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.*, TARGET shop_dr.*, MAPEXCEPTION (TARGET ops.failed_row);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.*, TARGET shop_dr.*, MAPEXCEPTION (TARGET ops.failed_row, INSERTALLRECORDS);
",
    check: Check::Clause(check),
};

fn check(model: &Model, entry: &MapEntry, clause: &Clause, found: &mut Findings) {
    let options = match &clause.kind {
        ClauseKind::MapException { clauses, .. } => &clauses[..],
        _ if clause.keyword.text == "EXCEPTIONSONLY" => &model.map(entry).clauses,
        _ => return,
    };
    let may_insert =
        |it: &Clause| it.keyword.text == "INSERTALLRECORDS" || it.kind == ClauseKind::Unknown;
    let is_on = |switch| model.is_on(entry, switch);
    let root = model.in_force(entry, Switch::InsertAllRecords);
    if options.iter().any(may_insert)
        || root.on
        || !root.is_certain
        || model.is_fragment
        || (is_on(Switch::InsertUpdates) && is_on(Switch::InsertDeletes))
    {
        return;
    }
    let message = "Without INSERTALLRECORDS, a failed update or delete does not become a row of \
                   the exceptions table";
    let finding = found.add(&RULE, clause.keyword.span, message);
    finding.help("Add INSERTALLRECORDS to the exceptions map.");
    let last = match &clause.kind {
        ClauseKind::MapException { target, .. } => target.as_ref().map(|target| target.span),
        _ => Some(clause.span),
    };
    if let Some(last) = last.filter(|&last| !edits::is_in_macro(&model.parsed, last)) {
        let edit = (last.at_end().written(), ", INSERTALLRECORDS".to_owned());
        finding.unsafe_fix("Add INSERTALLRECORDS", vec![edit]);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn the_fix_adds_the_option_in_both_forms() {
        let own = replicat("MAP a.t, TARGET b.e, EXCEPTIONSONLY;");
        assert!(fixed(&RULE, &own).contains("EXCEPTIONSONLY, INSERTALLRECORDS;"));
        let inner =
            replicat("MAP a.*, TARGET b.*, MAPEXCEPTION (TARGET b.e, COLMAP (USEDEFAULTS));");
        assert!(fixed(&RULE, &inner).contains("b.e, INSERTALLRECORDS, COLMAP"));
    }

    #[test]
    fn spares_a_map_that_may_insert() {
        for body in [
            "MAP a.t, TARGET b.e, INSERTALLRECORDS, EXCEPTIONSONLY;",
            "INSERTALLRECORDS\nMAP a.t, TARGET b.e, EXCEPTIONSONLY;",
            "INSERTUPDATES\nINSERTDELETES\nMAP a.t, TARGET b.e, EXCEPTIONSONLY;",
            "MAP a.t, TARGET b.e, EXCEPTIONSONLY, {{ options }};",
            "MAP a.*, TARGET b.*, MAPEXCEPTION (TARGET b.e, EXCEPTIONSONLY, INSERTALLRECORDS);",
        ] {
            silent(&RULE, &replicat(body));
        }
    }
}
