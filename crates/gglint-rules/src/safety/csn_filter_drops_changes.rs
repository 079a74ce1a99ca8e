use gglint_model::flow::{Among, Flows, Hit, ProcessId};
use gglint_model::{Activity, CsnFilter, Role};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "csn-filter-drops-changes",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A filter that passes only the changes before a CSN, and so drops all later ones",
    for_owner: Some(
        "A filter is the wrong way round and drops every new change, so the copy never changes \
         again.",
    ),
    explanation: "\
The process keeps running, but the table never changes again. After a table is loaded as of a \
commit sequence number (CSN), a filter should skip the changes up to that number, which the load \
already holds. This filter does the opposite.

Reverse the comparison, so that it passes a greater CSN. If the process has already run with this \
filter, reload the table.

The rule is silent if another statement in the folder takes the later changes: one with the same \
target, or one whose filter passes the changes after a CSN. It is also silent for a statement \
with EVENTACTIONS.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  FILTER (@GETENV ('TRANSACTION', 'CSN') < 4815162342);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  FILTER (@GETENV ('TRANSACTION', 'CSN') > 4815162342);
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let summary = flows.processes[process];
    if !summary.facts.has_csn_filter {
        return;
    }
    let activity = if summary.is(Role::Capture) { Activity::Captures } else { Activity::Reads };
    for item in summary.items.iter().filter(|item| item.is_ordinary) {
        let Some(filter) = item.options().csn_filter.filter(|it| it.is_upper_limit) else {
            continue;
        };
        let own = Hit { process, item };
        let takes_later = |other| takes_later_changes(flows, own, filter, other);
        if summary.is_fragment
            || !summary.is_complete
            || flows.any(Among::Folder(process), activity, &item.source, takes_later)
        {
            continue;
        }
        let table = flows.table_name(process, &item.source);
        let message = format!(
            "This filter passes only changes up to a fixed CSN, so every later change to {table} \
             is dropped"
        );
        found.add(&RULE, filter.span, message).table(table).help(
            "To skip what a load already holds, turn the comparison round, so that it passes a \
             greater CSN. Reload the table if the process has run with this filter.",
        );
    }
}

fn takes_later_changes(flows: &Flows, own: Hit, filter: CsnFilter, other: Hit) -> bool {
    let (summary, name) = (flows.processes[other.process], &own.item.source);
    let has_same_target = other.item.output_for(name).may_overlap(own.item.output());
    // Of two statements for one table and target, a process uses only the first.
    let is_shadowed = other.process == own.process
        && has_same_target
        && other.item.trail == own.item.trail
        && !other.item.source.is_exact()
        && !filter.allows_duplicates;
    summary.role == flows.processes[own.process].role
        && other.item.is_ordinary
        && !summary.is_load
        && summary.takes(other.item, name)
        && !is_shadowed
        && other.item.options().csn_filter.map_or(has_same_target, |it| !it.is_upper_limit)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const CSN: &str = "@GETENV ('TRANSACTION', 'CSN')";

    fn map(target: &str, condition: &str) -> String {
        format!("MAP a.t, TARGET {target}, FILTER ({});\n", condition.replace("csn", CSN))
    }

    #[test]
    fn every_spelling_of_an_upper_limit_is_reported() {
        for condition in [
            "csn < 9",
            "csn <= 9",
            "9 > csn",
            "(csn < 9)",
            "csn > 1 AND csn < 9",
            "x = 1 AND (csn < 9)",
            "@NUMSTR (@getenv ('oratransaction', 'scn')) < 9",
        ] {
            assert_eq!(lines(&RULE, &replicat(&map("b.t", condition))), [3], "{condition}");
        }
        one(&RULE, &extract(&format!("TABLE a.t, FILTER ({CSN} < 9);")));
    }

    #[test]
    fn other_conditions_are_silent() {
        for condition in
            ["csn > 9", "9 < csn", "csn < 9 OR x = 1", "csn < x", "NOT (csn < 9)", "x < 9"]
        {
            silent(&RULE, &replicat(&map("b.t", condition)));
        }
        silent(&RULE, &replicat(&map("b.t", "ON DELETE, csn < 9")));
        silent(&RULE, &replicat(&map("b.t", "csn < 9").replace(';', ", EVENTACTIONS (IGNORE);")));
    }

    #[test]
    fn only_a_statement_that_takes_the_later_changes_silences_it() {
        let early = replicat(&map("b.t", "csn <= 9"));
        let second =
            |body: &str| format!("{early}=== q.prm\nREPLICAT q\nUSERIDALIAS target\n{body}");
        silent(&RULE, &format!("{early}{}", map("b.new", "csn > 9")));
        silent(&RULE, &format!("{early}INCLUDE lost.inc"));
        silent(&RULE, &second(&map("b.t", "csn > 9")));
        silent(&RULE, &second("MAP a.*, TARGET b.*;"));
        one(&RULE, &second("MAPEXCLUDE a.t\nMAP a.*, TARGET b.*;"));
        one(&RULE, &format!("{early}MAP a.t, TARGET b.history, INSERTALLRECORDS;"));
        one(&RULE, &format!("{early}MAP a.*, TARGET b.*;"));
        one(&RULE, &second("MAP y.a.t, TARGET b.t;").replacen("MAP a.t", "MAP x.a.t", 1));
    }
}
