use gglint_model::flow::{Flows, Hit, ProcessId, Shortfall};
use gglint_model::wording::count;
use gglint_model::{EntrySummary, TableKey};
use gglint_names::Pattern;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "container-mismatch",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A source name that lacks the container in the trail, or has another",
    for_owner: Some(
        "The table is looked for under the wrong database name, so its changes never reach the \
         copy.",
    ),
    explanation: "\
The statement matches nothing, so its tables are not replicated. An Extract that names containers \
writes three-part names to its trail, and a MAP or a pump's TABLE must name the same container.

Write the container in front of the source name, or put SOURCECATALOG above the statement. A \
SOURCECATALOG applies until the next one, so check that it does not carry over to the tables of \
another container.

The rule is silent if the Extract's own names have no container.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_root
EXTTRAIL sh
TABLE pdb_sales.shop.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP pdb_sales.shop.item, TARGET shop_dr.item;
",
    check: Check::Shortfalls(check),
};

/// The statements that one SOURCECATALOG would mend share a finding.
fn check(
    flows: &Flows,
    process: ProcessId,
    shortfalls: &[(&EntrySummary, Shortfall)],
    found: &mut Findings,
) {
    let mismatches = shortfalls.iter().filter_map(|&(entry, shortfall)| match shortfall {
        Shortfall::Container(written) => Some((entry, written)),
        Shortfall::Missing(_) => None,
    });
    let all: Vec<_> = mismatches.collect();
    let cause = |&(item, written): &(&EntrySummary, Hit)| {
        let catalog = item.options().source_catalog;
        let is_own = item.source.container().is_some() && catalog.is_none();
        (written.item.output().container().cloned(), catalog, is_own.then_some(item.span))
    };
    for run in all.chunk_by(|a, b| cause(a) == cause(b)) {
        let (item, written) = run[0];
        let (writer, in_trail) = (flows.processes[written.process], written.item.output());
        let Some(container) = in_trail.container() else { continue };
        let more = match run.len() - 1 {
            0 => String::new(),
            others => format!(" (like {} below)", count(others, "more statement")),
        };
        let message = format!(
            "{} writes {in_trail}, but this statement names {}{more}, so the changes are passed \
             over",
            writer.name, item.source
        );
        let finding = found.add(&RULE, item.span, message);
        let mut names = run.iter().map(|(item, _)| flows.table_name(process, &item.source));
        match run.len() {
            1 => finding.table = names.next(),
            _ => finding.covers.extend(names),
        }
        let meant = run.iter().map(|(item, _)| {
            let name = Pattern { container: Some(container.clone()), ..item.source.pattern() };
            flows.table_name(process, &TableKey::new(&name, None))
        });
        finding.affects = meant.collect();
        finding.help(match cause(&run[0]) {
            (.., Some(_)) => format!("Change the source's container to {container}."),
            _ => format!(
                "Put SOURCECATALOG {container} above it, or write {container} in front of the \
                 source name."
            ),
        });
        finding.related(written.item.span, "written to the trail here");
        if let Some(catalog) = item.options().source_catalog {
            finding.related(catalog, "this SOURCECATALOG still holds");
        }
        super::note_inference(flows, process, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{all, one, silent};

    #[test]
    fn a_sourcecatalog_that_carries_over_is_one_finding() {
        let maps =
            "SOURCECATALOG x\nMAP a.t, TARGET b.t;\nMAP c.u, TARGET b.u;\nMAP c.v, TARGET b.v;";
        let found = all(&pair("TABLE x.a.t;\nTABLE y.c.u;\nTABLE y.c.v;", maps));
        let found: Vec<_> = found.iter().map(|it| (it.rule, it.line)).collect();
        assert_eq!(found, [(RULE.name, 5)]);
    }

    #[test]
    fn a_pump_needs_the_container_too() {
        let project = extract("SOURCECATALOG x\nTABLE a.*;") + &pump("TABLE a.*;");
        assert!(one(&RULE, &project).text.contains("SOURCECATALOG x"));
    }

    #[test]
    fn names_that_may_fit_are_silent() {
        silent(&RULE, &pair("TABLE a.t;", "MAP x.a.t, TARGET b.t;"));
        silent(&RULE, &pair("TABLE x.a.t;", "MAP *.a.t, TARGET b.t;"));
        silent(&RULE, &pair("TABLE x.a.t;", "SOURCECATALOG X\nMAP a.*, TARGET b.*;"));
        silent(&RULE, &pair("TABLE x.a.t, TARGET m.t;", "MAP m.t, TARGET b.t;"));
        silent(&RULE, &pair("TABLE x.a.t;", "MAP x.a.t, TARGET b.t;\nMAP a.t, TARGET b.t;"));
        // It may be the other direction of a two-way pair.
        silent(&RULE, &pair("TABLE x.a.t;", "MAP y.a.t, TARGET x.a.t;"));
    }

    #[test]
    fn one_schema_in_two_containers_is_two_sets_of_tables() {
        let rules = |project: String| all(&project).iter().map(|it| it.rule).collect::<Vec<_>>();
        let map = "MAP x.a.t, TARGET b.t;";
        assert_eq!(rules(pair("TABLE x.a.t;\nTABLE y.a.t;", map)), ["captured-not-applied"]);
        let maps = format!("{map}\nMAP y.a.t, TARGET c.t;");
        assert_eq!(rules(pair("TABLE x.a.t;", &maps)), ["mapped-not-captured"]);
    }

    #[test]
    fn a_hundred_containers_are_checked_like_two() {
        let tables: String = (0..100).map(|n| format!("TABLE p{n}.a.t;\n")).collect();
        let maps: String = (1..101).map(|n| format!("MAP p{n}.a.t, TARGET b{n}.t;\n")).collect();
        let found = all(&pair(&tables, &maps));
        let found: Vec<_> = found.iter().map(|it| (it.rule, it.table.as_deref())).collect();
        assert_eq!(found, [("container-mismatch", Some("P100.A.T"))]);
    }
}
