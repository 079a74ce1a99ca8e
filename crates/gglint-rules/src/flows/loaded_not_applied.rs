use gglint_model::flow::{Flows, ProcessId};
use gglint_model::{Activity, EntrySummary, TableKey};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "loaded-not-applied",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A table that an initial load reads, but that its Replicat does not map",
    for_owner: Some("The first load skips this table, so the copy lacks all its older rows."),
    explanation: "\
The load ends normally, but the target table stays empty, and later updates and deletes find no \
row. The Replicat of an initial load skips any table that it has no MAP for.

Add a MAP for the table to that Replicat, or leave the table out of the load.

The rule checks the Replicat that RMTTASK starts, or the one that reads the load's file. With \
table definitions, a wildcard is checked table by table. The rule is silent if the Replicat \
excludes the table.",
    bad: "
EXTRACT eload
USERIDALIAS gg_source
RMTHOST standby, MGRPORT 7809
RMTTASK REPLICAT, GROUP rload
TABLE shop.item;
TABLE shop.price;
=== rload.prm
REPLICAT rload
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rload
USERIDALIAS gg_target
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let load = flows.processes[process];
    if !load.is_load || !load.has(Activity::Writes) || !flows.shows_all_tables(process) {
        return;
    }
    let mut report_if_lost = |item: &EntrySummary, name: &TableKey| {
        let Some(edge) = flows.dead_end(process, item, name) else { return false };
        let replicat = flows.processes[edge.to];
        let message = format!(
            "This load reads {name}, but {} does not map it, so none of its rows reach the target",
            replicat.name
        );
        let finding = found.add(&RULE, item.span, message);
        finding.table(flows.table_name(process, name));
        finding
            .help(format!("Add a MAP for it to {}, or leave it out of the load.", replicat.name));
        finding.related(replicat.span, format!("{} has no MAP for it", replicat.name));
        super::note_inference(flows, edge.to, finding);
        true
    };
    let defined = flows.defined_tables(process);
    for (position, item) in load.items.iter().enumerate().filter(|(_, it)| it.is_ordinary) {
        if !report_if_lost(item, &item.source) && !item.source.is_exact() {
            for table in defined.of_item(position) {
                report_if_lost(item, &defined.source_of(load, table));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    const ONE: &str = "MAP a.t, TARGET b.t;";

    fn load(tables: &str) -> String {
        format!(
            "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nRMTHOST far, MGRPORT 7809\n\
             RMTTASK REPLICAT, GROUP r\n{tables}\n"
        )
    }

    #[test]
    fn the_task_names_the_replicat_in_any_folder() {
        let both = within("x", &load("TABLE a.t;\nTABLE a.u;"));
        let project = both.clone() + &within("y", &replicat(ONE));
        assert_eq!(places(&RULE, &project), ["x/e.prm:6"]);
        silent(&RULE, &(project + &within("z", &replicat("MAP a.*, TARGET b.*;"))));
        silent(&RULE, &(both.clone() + &within("y", &replicat(&format!("MAPEXCLUDE a.u\n{ONE}")))));
        silent(&RULE, &(both + &within("y", &replicat(&format!("INCLUDE lost.inc\n{ONE}")))));
    }

    #[test]
    fn a_replicat_of_changes_does_not_stand_in() {
        let changes = apply("q", "target", "MAP a.*, TARGET b.*;");
        let project = load("TABLE a.t;\nTABLE a.u;") + &replicat(ONE) + &changes;
        assert_eq!(places(&RULE, &project), ["e.prm:6"]);
    }

    #[test]
    fn a_wildcard_is_checked_by_its_definitions() {
        let ddl = "=== s.sql\nCREATE TABLE a.t (x INT);\nCREATE TABLE a.u (x INT);";
        silent(&RULE, &(load("TABLE a.*;") + &replicat(ONE)));
        assert_eq!(places(&RULE, &(load("TABLE a.*;") + &replicat(ONE) + ddl)), ["e.prm:5"]);
    }
}
