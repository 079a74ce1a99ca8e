use gglint_catalog::ProcessKind;
use gglint_model::{Model, TrailId};
use gglint_source::TiVec;
use gglint_syntax::BranchId;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "trail-without-tables",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A trail that no TABLE follows, in an Extract that writes to another",
    for_owner: None,
    explanation: "\
The trail stays empty, and whatever reads it gets nothing. A trail receives only the tables that \
are listed between it and the next trail, so two trails in a row do not share the list below \
them.

List the trail's tables directly below it, or remove it. If it was meant as a pump's input, \
remove it: the pump's ADD EXTRACT command names the input, and EXTTRAIL does not.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
EXTTRAIL sb
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
TABLE shop.item;
EXTTRAIL sb
TABLE shop.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    // If tables stand above the first trail, `parameter-order` reports the real fault.
    let starts_with_trail = model.entries.first().is_some_and(|entry| entry.trail.is_some());
    if model.trails.len() < 2
        || !starts_with_trail
        || !model.is(ProcessKind::Extract)
        || !model.shows_all_entries()
        || model.has_auto_capture()
    {
        return;
    }
    let statements = model.trails.iter().map(|trail| model.statement(trail.statement));
    // A template may choose between trails, or name one twice.
    if statements.clone().any(|it| it.branch != BranchId::ALWAYS || it.has_placeholder()) {
        return;
    }
    let mut is_used = TiVec::<TrailId, _>::from(vec![false; model.trails.len()]);
    let others = model.parameters().filter(|(_, it)| matches!(it.name(), "SEQUENCE" | "FILE"));
    let above = |(at, _)| model.trails.partition_point(|trail| trail.statement < at).previous();
    for trail in
        model.entries.iter().filter_map(|entry| entry.trail).chain(others.filter_map(above))
    {
        is_used[trail] = true;
    }
    for (statement, _) in statements.zip(is_used).filter(|(_, is_used)| !is_used) {
        found
            .add(&RULE, statement.span, "No TABLE belongs to this trail, so it receives no changes")
            .help("List its tables directly below it, or remove it.");
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{extract, lines, silent};

    #[test]
    fn an_empty_trail_is_found_first_or_last() {
        assert_eq!(lines(&RULE, &extract("EXTTRAIL bb\nTABLE a.b;\nEXTTRAIL cc")), [3, 6]);
    }

    #[test]
    fn whatever_may_fill_it_is_enough() {
        for between in ["SEQUENCE a.*;", "INCLUDE lost.inc", "TABLE a.c;"] {
            silent(&RULE, &extract(&format!("{between}\nEXTTRAIL bb\nTABLE a.b;")));
        }
        silent(&RULE, &extract("EXTTRAIL aa\nTABLE a.b;"));
        silent(&RULE, &extract("{% if other %}\nEXTTRAIL bb\n{% endif %}\nTABLE a.b;"));
    }
}
