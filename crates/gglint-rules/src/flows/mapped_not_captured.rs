use gglint_model::flow::{Flows, ProcessId, Shortfall};
use gglint_model::{Activity, EntrySummary};

use super::captured_not_applied::is_own_table;
use crate::{Check, Findings, Impact, Outweigher, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "mapped-not-captured",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A table that a Replicat or a pump names, but that is not in its trail",
    for_owner: Some("The copy expects changes to this table, but none are sent, so it goes stale."),
    explanation: "\
The target table goes stale while Replicat runs without a message. The statement is never used, \
because the Extract does not capture the table, or a pump does not pass it on. A misspelt source \
name has the same effect.

Add a TABLE to the Extract or the pump that lacks it, or correct or remove this statement. \
`gglint explain --table NAME` shows which processes take the table.

The rule is silent if gglint cannot tell which trail the process reads. For a wildcard that \
matches nothing in the trail, the finding is only info.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
MAP shop.price, TARGET shop_dr.price;
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
TABLE shop.price;
",
    check: Check::Shortfalls(check),
};

fn check(
    flows: &Flows,
    process: ProcessId,
    shortfalls: &[(&EntrySummary, Shortfall)],
    found: &mut Findings,
) {
    for &(item, shortfall) in shortfalls {
        let writer = match shortfall {
            Shortfall::Missing(at) if !is_own_table(&item.source) => flows.processes[at],
            // The trail has a table of this name, but in another container.
            Shortfall::Container(written) if item.source.container().is_some() => {
                flows.processes[written.process]
            }
            _ => continue,
        };
        let (name, is_exact) = (&item.source, item.source.is_exact());
        let verb = if writer.has(Activity::Reads) { "pass on" } else { "capture" };
        let trail = if writer.trails.len() > 1 { " for this trail" } else { "" };
        let message = format!(
            "{} does not {verb} {name}{trail}, so this statement never gets a change and its \
             target goes stale",
            writer.name
        );
        let finding = found.add(&RULE, item.span, message);
        finding.table(flows.table_name(process, name));
        if let Shortfall::Container(_) = shortfall {
            finding.restated_by(&super::container_mismatch::RULE);
        }
        finding.at_most(if is_exact { Severity::Warning } else { Severity::Info });
        finding.help(match writer.excludes(name, None) {
            true => format!("{} excludes it: remove that exclude, or this statement.", writer.name),
            false => format!(
                "Add a TABLE for it to {}, or correct or remove this statement.",
                writer.name
            ),
        });
        finding.outweighed_by(Outweigher::any(RuleName("misspelt-name")).at(item.span));
        finding.related(writer.span, format!("{} leaves it out", writer.name));
        super::note_inference(flows, process, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{all, one, silent};

    const BOTH: &str = "MAP a.t, TARGET b.t;\nMAP a.u, TARGET b.u;";

    #[test]
    fn an_exclude_picks_one_map_out_of_many_alike() {
        let maps = ["t", "u", "v", "w"].map(|it| format!("MAP a.{it}, TARGET b.{it};\n")).concat();
        let project = format!(
            "REPLICAT r\nUSERIDALIAS t\n{maps}=== e.prm\n\
             EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLEEXCLUDE a.v\nTABLE a.*;"
        );
        assert_eq!(crate::testing::lines(&super::RULE, &project), [5]);
    }

    #[test]
    fn anything_that_may_supply_the_table_is_enough() {
        assert_eq!(places(&RULE, &pair("TABLE a.t;", BOTH)), ["r.prm:4"]);
        for more in
            ["TABLE a.*;", "TABLE *.u;", "SEQUENCE a.u;", "TABLE c.v, TARGET a.u;", "OBEY lost.inc"]
        {
            silent(&RULE, &pair(&format!("TABLE a.t;\n{more}"), BOTH));
        }
        silent(&RULE, &(pair("TABLE a.t;", BOTH) + &capture("f", "source", "cc", "TABLE a.u;")));
        silent(&RULE, &pair("TABLE a.t;", "MAP a.t, TARGET b.t;\nMAP g.gg_heartbeat, TARGET g.*;"));
    }

    #[test]
    fn an_exclude_or_a_rename_takes_the_table_away() {
        assert!(
            one(&RULE, &pair("TABLEEXCLUDE a.u\nTABLE a.*;", BOTH)).text.contains("excludes it")
        );
        one(&RULE, &pair("TABLE a.t;\nTABLE a.u, TARGET m.u;", BOTH));
    }

    #[test]
    fn an_idle_wildcard_is_info() {
        let maps = "MAP a.t, TARGET b.t;\nMAP c.*, TARGET d.*;";
        assert_eq!(one(&RULE, &pair("TABLE a.t;", maps)).severity, "info");
    }

    #[test]
    fn one_finding_names_the_step_that_lacks_the_table() {
        let only = |tables: &str, passed: &str| {
            let found = all(&(extract(tables) + &pump(passed) + &replicat(BOTH)));
            let found: Vec<_> = found.iter().filter(|it| it.severity == "warning").collect();
            assert_eq!(found.len(), 1, "{found:#?}");
            format!("{} {}", found[0].file, &found[0].text[..18])
        };
        assert_eq!(only("TABLE a.t;", "TABLE a.*;"), "r.prm e does not capture");
        assert_eq!(only("TABLE a.t;", "TABLE a.t;\nTABLE a.u;"), "p.prm e does not capture");
        assert_eq!(only("TABLE a.t;\nTABLE a.u;", "TABLE a.t;"), "r.prm p does not pass on");
    }

    #[test]
    fn the_configuration_can_name_the_trail() {
        let project = pair("TABLE a.t;\nEXTTRAIL ab\nTABLE a.u;", BOTH);
        silent(&RULE, &project);
        silent(&RULE, &(project.clone() + &configured(&[("e", "r")])));
        assert_eq!(
            places(&RULE, &(project + &configured(&[("e", "r")]) + "trail = 'ab'")),
            ["r.prm:3"]
        );
    }

    #[test]
    fn a_circle_of_links_ends() {
        let project = extract("TABLE a.*;") + &pump("TABLE a.*;") + &replicat(BOTH);
        silent(&RULE, &(project.clone() + &configured(&[("e", "p"), ("p", "e")])));
        silent(&RULE, &(project + &configured(&[("r", "p")])));
    }
}
