use std::cell::LazyCell;

use gglint_model::Model;
use rustc_hash::FxHashSet;

use super::exceptions::raised_errors;
use crate::{Check, Covered, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "reperror-drops-changes",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A REPERROR rule that carries on without the change that failed",
    for_owner: Some(
        "A change that the copy refuses is skipped, so the copy drifts from the source while \
         all looks healthy.",
    ),
    explanation: "\
With IGNORE, DISCARD or TRANSDISCARD, Replicat skips what it cannot apply and keeps running. The \
target drifts from the source while every status looks healthy, and later changes to the same \
rows fail and are skipped too.

Let Replicat abend, and fix the cause; `gglint why` explains an abend from its report file. Or \
use EXCEPTION with an exceptions map, which keeps each failed row in a table.

The rule is silent for an error number that a FILTER raises with RAISEERROR, because those rows \
are dropped on purpose.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (1403, DISCARD)
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, ABEND)
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let mut raised: Option<FxHashSet<&str>> = None;
    let tables = LazyCell::new(|| model.mappings().map(|it| it.source_name()).collect::<Covered>());
    let wildcards = LazyCell::new(|| Covered::among(model, model.entries.keys()));
    for rule in model.all_error_rules() {
        let fate = match &*rule.response {
            "IGNORE" => "is dropped without a trace",
            "DISCARD" => "goes to the discard file and is never applied",
            "TRANSDISCARD" => "goes to the discard file with its whole transaction",
            _ => continue,
        };
        let all_raised = || model.entries.iter().flat_map(|it| raised_errors(model.map(it)));
        let is_replaced = rule.entries.is_empty() && rule.entries.end < model.entries.next_key();
        if is_replaced
            || raised.get_or_insert_with(|| all_raised().collect()).contains(&*rule.error)
        {
            continue;
        }
        let change = match &*rule.error {
            "DEFAULT" => "Any change that fails".to_owned(),
            "DEFAULT2" => "A change that the exceptions map cannot store".to_owned(),
            "PROCEDURE" => "A replicated procedure call that fails".to_owned(),
            "1" => "A change that meets a duplicate key (error 1)".to_owned(),
            "1403" => "An update or a delete that finds no row (error 1403)".to_owned(),
            number => format!("A change that fails with error {number}"),
        };
        let message = format!("{change} {fate}, so the target drifts while Replicat keeps running");
        let finding = found.add(&RULE, rule.span, message);
        finding.help("Use ABEND and fix the cause, or EXCEPTION with an exceptions map.").covers =
            tables.part(model.positions_of_mappings(rule.entries.clone()));
        finding.wildcards = wildcards.within(&rule.entries);
        finding.gaps = rule.statements.clone().map_or(0, |reach| model.gaps_in(reach));
        if !crate::edits::is_in_macro(&model.parsed, rule.response_span) {
            finding.unsafe_fix("Abend instead", vec![(rule.response_span, "ABEND".into())]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    /// Oracle does not document which of the two gets a missing row, so neither may hide the other.
    #[test]
    fn handlecollisions_does_not_silence_it() {
        let both = "REPERROR (1403, IGNORE)\nHANDLECOLLISIONS\nMAP a.t, TARGET b.t;";
        assert_eq!(one(&RULE, &replicat(both)).severity, "warning");
    }

    #[test]
    fn reports_each_response_that_drops() {
        for rule in
            ["(DEFAULT, IGNORE)", "(-1, discard)", "1403, TRANSDISCARD", "(DEFAULT2, IGNORE)"]
        {
            assert_eq!(
                lines(&RULE, &replicat(&format!("REPERROR {rule}\nMAP a.t, TARGET b.t;"))),
                [3]
            );
        }
        let own = replicat("MAP a.t, TARGET b.t, REPERROR (00001, IGNORE);");
        assert!(one(&RULE, &own).text.contains("duplicate key"));
        assert!(fixed(&RULE, &own).contains("(00001, ABEND)"));
    }

    #[test]
    fn spares_rules_that_lose_nothing() {
        for rules in [
            "REPERROR (DEFAULT, ABEND)",
            "REPERROR (60, TRANSABORT, MAXRETRIES 3)",
            "REPERROR (DEFAULT, {{ response }})",
            "REPERROR (1, IGNORE)\nREPERROR RESET",
            "REPERROR (9999, DISCARD)\nMAP a.u, TARGET b.u, FILTER (n > 0, RAISEERROR 9999);",
        ] {
            silent(&RULE, &replicat(&format!("{rules}\nMAP a.t, TARGET b.t;")));
        }
    }
}
