use gglint_model::{MapEntry, Model};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "exceptions-map-misplaced",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "An EXCEPTIONSONLY map with a wildcard, or apart from its table's ordinary MAP",
    for_owner: Some("A change that fails may not be kept for repair, so it can be lost."),
    explanation: "\
This exceptions map may not keep the rows that fail. Oracle supports EXCEPTIONSONLY only for one \
named table, in a MAP directly below that table's ordinary MAP. If the table has no ordinary MAP, \
it is not replicated at all.

Put the table's ordinary MAP directly above this one. For a wildcard, use MAPEXCEPTION inside the \
ordinary MAP instead.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.item, TARGET ops.failed_item, EXCEPTIONSONLY, INSERTALLRECORDS;
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.item, TARGET shop_dr.item;
MAP shop.item, TARGET ops.failed_item, EXCEPTIONSONLY, INSERTALLRECORDS;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for (position, entry) in model.with_rare_options().filter(|(_, it)| it.is_live()) {
        let Some(clause) = model.map(entry).clause("EXCEPTIONSONLY") else { continue };
        let source = &entry.source;
        if source.has_wildcard() {
            let message = "EXCEPTIONSONLY is not supported with a wildcard, so rows that fail may \
                           not reach the exceptions table";
            let help = "Use `MAPEXCEPTION (TARGET …, INSERTALLRECORDS)` inside the ordinary MAP.";
            found.add(&RULE, clause.span, message).help(help);
        } else if !may_follow_its_map(model, entry, &model.entries[..position].raw) {
            let message = format!(
                "This exceptions map does not come straight after the ordinary MAP of {source}, so \
                 rows that fail may not reach it"
            );
            let help = format!("Put a MAP of {source} without EXCEPTIONSONLY directly above it.");
            found.add(&RULE, clause.span, message).help(help);
        }
    }
}

fn may_follow_its_map(model: &Model, entry: &MapEntry, earlier: &[MapEntry]) -> bool {
    let branch = |entry: &MapEntry| model.statement(entry.statement).branch;
    let Some(above) = earlier.last() else { return !model.is_whole() };
    above.source.may_overlap(&entry.source)
        || !model.parsed.always_with(branch(above), branch(entry))
        || model.has_unknown_text(above.statement..entry.statement)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const EXCEPTIONS: &str = "MAP a.t, TARGET b.e, EXCEPTIONSONLY, INSERTALLRECORDS;";

    #[test]
    fn reports_a_wrong_place_and_a_wildcard() {
        let apart = format!("MAP a.t, TARGET b.t;\nMAP a.u, TARGET b.u;\n{EXCEPTIONS}");
        assert_eq!(lines(&RULE, &replicat(&apart)), [5]);
        assert_eq!(lines(&RULE, &replicat(EXCEPTIONS)), [3]);
        let wild = format!("MAP a.*, TARGET b.*;\n{}", EXCEPTIONS.replace("a.t", "a.*"));
        assert!(one(&RULE, &replicat(&wild)).text.contains("MAPEXCEPTION"));
    }

    #[test]
    fn spares_a_map_that_may_follow_its_own() {
        for above in [
            "MAP A.T, TARGET b.t;\nINSERTALLRECORDS",
            "MAP a.*, TARGET b.*;",
            "MAP a.{{ name }}, TARGET b.t;",
            "MAP a.u, TARGET b.u;\nINCLUDE lost.inc",
        ] {
            silent(&RULE, &replicat(&format!("{above}\n{EXCEPTIONS}")));
        }
    }
}
