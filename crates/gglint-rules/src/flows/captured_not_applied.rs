use gglint_model::flow::{Among, Edge, Flows, ProcessId};
use gglint_model::{Activity, EntrySummary, Role, TableKey};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "captured-not-applied",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A captured table that no pump passes on or no Replicat maps",
    for_owner: Some(
        "Changes to this table are collected but never delivered, so the copy goes stale.",
    ),
    explanation: "\
The table's changes never reach the target. A pump or a Replicat skips, without a message, any \
table in its trail that it has no TABLE or MAP for. The usual cause is a table that was added \
only to the Extract.

Add a TABLE to the pump, or a MAP to the Replicat. If the table is left out on purpose, say so \
there with TABLEEXCLUDE or MAPEXCLUDE. `gglint explain --table NAME` shows where the table stops.

The rule is silent if gglint knows of no process that reads the trail, if any Replicat that could \
read the trail maps the table, or if a reader excludes it. With table definitions, a wildcard is \
checked table by table. If the readers take fewer than half of the wildcard's tables, that looks \
intended, and the finding is only info.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
TABLE shop.price;
=== rshop.prm
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
MAP shop.price, TARGET shop_dr.price;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let summary = flows.processes[process];
    // Behind a pump, the finding stands at the Extract.
    if !summary.has(Activity::Writes) || !flows.is_certain(process) || flows.feed(process).is_some()
    {
        return;
    }
    let is_lost = |item: &EntrySummary, name: &TableKey| {
        let edge = flows.dead_end(process, item, name)?;
        // Under another trail it may be on its way.
        let is_sent = summary.trails.len() > 1
            && flows.any(Among::Process(process), Activity::Captures, name, |other| {
                other.item.trail != item.trail
                    && flows.dead_end(process, other.item, name).is_none()
            });
        (!is_sent && !is_own_table(name)).then_some(edge)
    };
    let defined = flows.defined_tables(process);
    for (position, item) in summary.items.iter().enumerate().filter(|(_, it)| it.is_ordinary) {
        if let Some(edge) = is_lost(item, &item.source) {
            report(flows, edge, item, &item.source, process, found);
        } else if !item.source.is_exact()
            && !defined.tables.is_empty()
            && !flows.passes_whole(process, item, &item.source)
        {
            let (tables, before) = (defined.of_item(position), found.0.len());
            for name in tables.iter().map(|table| defined.source_of(summary, table)) {
                if let Some(edge) = is_lost(item, &name) {
                    report(flows, edge, item, &name, process, found);
                }
            }
            if (found.0.len() - before) * 2 > tables.len() {
                for finding in &mut found.0[before..] {
                    finding.at_most(Severity::Info);
                }
            }
        }
    }
}

fn report(
    flows: &Flows,
    edge: Edge,
    item: &EntrySummary,
    name: &TableKey,
    at: ProcessId,
    found: &mut Findings,
) {
    let reader = flows.processes[edge.to];
    let (lack, statement, exclude) = match reader.is(Role::Apply) {
        true => ("no Replicat maps it", "MAP", "MAPEXCLUDE"),
        false => ("no pump passes it on", "TABLE", "TABLEEXCLUDE"),
    };
    let message = format!("{name} is captured, but {lack}, so its changes never reach the target");
    let finding = found.add(&RULE, item.span, message);
    finding.table(flows.table_name(at, name));
    finding.help(format!(
        "Add a {statement} for it to {}. If it is left out on purpose, say so there with \
         {exclude}; if a process elsewhere reads this trail, name it under [[flows]] in \
         gglint.toml.",
        reader.name
    ));
    finding.related(reader.span, format!("{} has no {statement} for it", reader.name));
    super::note_inference(flows, edge.to, finding);
}

/// GoldenGate replicates its heartbeat tables without any statement.
pub(super) fn is_own_table(name: &TableKey) -> bool {
    name.table.text.get(..12).is_some_and(|head| head.eq_ignore_ascii_case("GG_HEARTBEAT"))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

    const BOTH: &str = "TABLE a.t;\nTABLE a.u;";
    const ONE: &str = "MAP a.t, TARGET b.t;";
    const DDL: &str =
        "=== s.sql\nCREATE TABLE a.t (x INT PRIMARY KEY);\nCREATE TABLE a.u (x INT PRIMARY KEY);\n";

    #[test]
    fn another_reader_or_an_exclude_accounts_for_the_table() {
        assert_eq!(places(&RULE, &pair(BOTH, ONE)), ["e.prm:5"]);
        silent(&RULE, &(pair(BOTH, ONE) + &apply("q", "other", "MAP a.u, TARGET b.u;")));
        silent(&RULE, &pair(BOTH, &format!("MAPEXCLUDE a.u\n{ONE}")));
        silent(&RULE, &pair(BOTH, "MAPEXCLUDE a.u\nMAP a.*, TARGET b.*;"));
        silent(&RULE, &pair(BOTH, "MAP \"A\".\"T\", TARGET b.t;\nMAP *.U*, TARGET b.*;"));
        silent(
            &RULE,
            &pair("TABLE a.t;\nTABLE a.u, EVENTACTIONS (IGNORE, LOG);\nSEQUENCE a.s;", ONE),
        );
    }

    #[test]
    fn doubt_is_silent() {
        for hidden in ["INCLUDE lost.inc", "MAP a.{{ name }}, TARGET b.x;", "MPA a.u, TARGET b.u;"]
        {
            silent(&RULE, &pair(BOTH, &format!("{ONE}\n{hidden}")));
            silent(&RULE, &(pair(BOTH, ONE) + &apply("q", "target", hidden)));
        }
        silent(&RULE, &pair(BOTH, &format!("SPECIALRUN\n{ONE}")));
        silent(&RULE, &(pair(BOTH, ONE) + &capture("f", "other", "cc", "TABLE a.t;")));
        silent(&RULE, &(pair(BOTH, ONE) + &replicat(ONE).replace("r.prm", "r_old.prm")));
        silent(&RULE, &(within("x", &extract(BOTH)) + &within("y", &replicat(ONE))));
    }

    #[test]
    fn a_replicat_that_fills_the_captured_database_is_no_reader() {
        silent(&RULE, &(extract(BOTH) + &apply("r", "source", "MAP a.t, TARGET a.t;")));
        one(&RULE, &(extract(BOTH) + &apply("r", "source", ONE)));
    }

    #[test]
    fn a_wildcard_needs_definitions_unless_none_of_it_is_mapped() {
        silent(&RULE, &pair("TABLE a.*;", ONE));
        assert_eq!(one(&RULE, &pair("TABLE a.*;\nTABLE c.*;", ONE)).table.unwrap(), "C.*");
        let found = one(&RULE, &(pair("TABLE a.*;", ONE) + DDL));
        assert_eq!((found.severity, found.table.as_deref()), ("warning", Some("A.U")));
        silent(&RULE, &(pair("TABLEEXCLUDE a.u\nTABLE a.*;", ONE) + DDL));
        let few = pair("TABLE a.*;", ONE) + DDL + "CREATE TABLE a.v (x INT PRIMARY KEY);";
        assert!(crate::testing::found(&RULE, &few).iter().all(|it| it.severity == "info"));
    }

    #[test]
    fn tables_are_followed_through_a_pump_and_its_renames() {
        let renaming = extract(BOTH) + &pump("TABLE a.*, TARGET m.*;");
        assert_eq!(
            places(&RULE, &(renaming.clone() + &replicat("MAP m.t, TARGET b.t;"))),
            ["e.prm:5"]
        );
        silent(&RULE, &(renaming.clone() + &replicat("MAP m.*, TARGET b.*;")));
        silent(&RULE, &renaming);
        let dropped = extract(BOTH) + &pump("TABLE a.t;");
        assert!(one(&RULE, &dropped).text.contains("no pump"));
        assert!(
            one(&RULE, &(dropped + &replicat("MAP a.*, TARGET b.*;"))).text.contains("no pump")
        );
        let wildcard = extract("TABLE a.*;") + &pump("TABLE a.*;") + &replicat(ONE) + DDL;
        assert_eq!(places(&RULE, &wildcard), ["e.prm:4"]);
    }

    #[test]
    fn a_trail_without_a_known_reader_is_not_judged() {
        silent(&RULE, &pair("TABLE a.t;\nEXTTRAIL ab\nTABLE a.u;", ONE));
    }

    #[test]
    fn the_configuration_pairs_across_folders() {
        let apart = within("x", &extract(BOTH)) + &within("y", &replicat(ONE));
        assert_eq!(places(&RULE, &(apart.clone() + &configured(&[("x/e", "y/r")]))), ["x/e.prm:5"]);
        let second = within("z", &replicat("MAP a.u, TARGET b.u;"));
        silent(&RULE, &(apart + &second + &configured(&[("x/e", "y/r"), ("x/e", "z/r")])));
    }

    #[test]
    fn a_command_file_settles_which_trail_is_read() {
        let commands = "=== add.oby\nADD REPLICAT r, EXTTRAIL ./dirdat/aa\n\
                        ADD REPLICAT q, EXTTRAIL ./dirdat/cc\n";
        let other = capture("f", "other", "cc", BOTH) + &apply("q", "far", "MAP a.*, TARGET b.*;");
        assert_eq!(places(&RULE, &(pair(BOTH, ONE) + &other + commands)), ["e.prm:5"]);
    }
}
