use gglint_model::flow::{Among, Flows, Hit, ProcessId};
use gglint_model::{Activity, EntrySummary, Role};

use super::concurrent_replicats::{get_same_rows, run_together};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "applied-twice",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "Two Replicats that apply one source table to the same target",
    for_owner: Some(
        "Each change is applied to the copy twice, which doubles rows, restores old values or \
         stops replication.",
    ),
    explanation: "\
Each change is applied twice. If the table has a key, the slower Replicat abends or, under \
HANDLECOLLISIONS, writes old values over new ones. If it has no key, every row is doubled. The \
usual cause is a table that was moved to its own Replicat and is still in the first one's \
wildcard.

Add a MAPEXCLUDE for the table to the Replicat with the wildcard, or remove one of the two MAPs. \
If the Replicats in fact read different source databases, keep both MAPs, and pair each Replicat \
with its Extract under `[[flows]]` in `gglint.toml`.

The rule compares only Replicats that share a folder and a login. It is silent if either one \
filters rows or operations, if one is an initial load, or if the files suggest that they read \
different source databases. gglint recognises an initial load by SPECIALRUN or BULKLOAD, by its \
ADD REPLICAT command or by the Extract that feeds it, and never by its name.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.*, TARGET shop_dr.*;
=== rsale.prm
REPLICAT rsale
USERIDALIAS gg_target
MAP shop.sale, TARGET shop_dr.sale;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAPEXCLUDE shop.sale
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Flows(check),
};

fn is_plain(item: &EntrySummary) -> bool {
    item.is_ordinary && item.mirrors && !item.is_filtered
}

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let summary = flows.processes[process];
    if !summary.is(Role::Apply) || flows.count_at_login(process, Activity::Applies) < 2 {
        return;
    }
    for item in summary.items.iter().filter(|item| is_plain(item)) {
        let Some(hits) = flows.matches(Among::Login(process), Activity::Applies, item.output())
        else {
            continue;
        };
        let own = Hit { process, item };
        let others =
            hits.iter().filter(|it| it.process != process && doubles(flows, own, **it, &hits));
        let Some(rival) =
            others.min_by_key(|hit| (&flows.processes[hit.process].path, hit.item.span.start))
        else {
            continue;
        };
        let (name, other) = (&item.source, &flows.processes[rival.process].name);
        let message = format!(
            "{other} also applies {name} to {} through the same login, so its changes are applied \
             twice",
            item.output()
        );
        let finding = found.add(&RULE, item.span, message);
        finding.table(flows.table_name(process, name));
        let remedy = match name.covers(&rival.item.source) {
            true => "Remove one of the two MAP statements.".to_owned(),
            false => format!("Put MAPEXCLUDE {} in {other}, or remove this MAP.", name.pattern()),
        };
        // Removing a MAP would lose data if two sources feed the one target.
        finding.help(format!(
            "{remedy} But if the two read different source databases, keep both, and pair each \
             with its Extract under [[flows]] in gglint.toml."
        ));
        finding.related(rival.item.span, format!("{other} maps it here"));
    }
}

/// Whether `rival` applies all that `own` does, and `own` is the one to report: the narrower of
/// the two, or else the later. `hits` are all the statements for that target.
fn doubles(flows: &Flows, own: Hit, rival: Hit, hits: &[Hit]) -> bool {
    let (summary, other) = (flows.processes[own.process], flows.processes[rival.process]);
    let (name, target) = (&own.item.source, own.item.output());
    if !is_plain(rival.item) || !rival.item.takes_every_row() || !rival.item.source.covers(name) {
        return false;
    }
    let rival_target = rival.item.output_for(name);
    let is_narrower = !name.covers(&rival.item.source) || !own.item.takes_every_row();
    // A statement above the rival's wildcard wins, and is judged by itself.
    let is_overridden = hits.iter().any(|it| {
        it.process == rival.process
            && it.item.source.covers(name)
            && !it.item.source.covers(&rival.item.source)
    });
    rival_target.covers(target)
        && target.covers(&rival_target)
        && (is_narrower || other.path < summary.path)
        && !is_overridden
        && other.takes(rival.item, name)
        && (name.is_exact() || !(other.excludes_some(name) && summary.excludes_some(name)))
        && run_together(flows, own.process, rival.process)
        && get_same_rows(flows, own, rival)
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    const MAP: &str = "MAP a.t, TARGET b.t;";
    const ALL: &str = "MAP a.*, TARGET b.*;";

    fn two(first: &str, second: &str) -> String {
        apply("q", "target", first) + &replicat(second)
    }

    #[test]
    fn the_help_allows_for_two_sources_and_following_it_clears_the_finding() {
        let files = |n| {
            format!(
                "=== r{n}.prm\nREPLICAT r{n}\nUSERIDALIAS t\nMAP s.x, TARGET d.x;\n\
                 === {n}/e.prm\nEXTRACT e\nUSERIDALIAS s{n}\nEXTTRAIL aa\nTABLE s.x;\n"
            )
        };
        let project = files("a") + &files("b");
        assert!(crate::testing::one(&super::RULE, &project).text.contains("keep both"));
        let flow = |n| format!("[[flows]]\nfrom = '{n}/e.prm'\nto = 'r{n}.prm'\n");
        let paired = format!("{project}=== gglint.toml\n{}{}", flow("a"), flow("b"));
        crate::testing::silent(&super::RULE, &paired);
    }

    #[test]
    fn the_narrower_or_the_later_statement_is_reported() {
        assert_eq!(places(&RULE, &two(MAP, MAP)), ["r.prm:3"]);
        assert_eq!(places(&RULE, &two(MAP, ALL)), ["q.prm:3"]);
        assert_eq!(places(&RULE, &two(ALL, ALL)), ["r.prm:3"]);
        assert_eq!(places(&RULE, &two("MAP a.t*, TARGET b.*;", ALL)), ["q.prm:3"]);
        assert_eq!(
            places(&RULE, &two("MAP a.t, TARGET b.t, FILTER (@RANGE (1, 2));", ALL)),
            ["q.prm:3"]
        );
        assert_eq!(places(&RULE, &(two(MAP, MAP) + &extract("TABLE a.t;"))), ["r.prm:3"]);
    }

    #[test]
    fn different_work_is_silent() {
        for second in [
            "MAP a.t, TARGET c.t;",
            "MAP c.t, TARGET b.t;",
            "MAPEXCLUDE a.t\nMAP a.*, TARGET b.*;",
            "MAP a.t, TARGET b.t, WHERE (x = 1);\nMAP a.*, TARGET b.*;",
            "IGNOREINSERTS\nMAP a.t, TARGET b.t;",
            "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, site = 'N');",
            "SPECIALRUN\nMAP a.t, TARGET b.t;",
            "INCLUDE lost.inc\nMAP a.*, TARGET b.*;",
        ] {
            silent(&RULE, &two(MAP, second));
        }
        silent(&RULE, &two("MAP x.a.t, TARGET b.t;", "MAP y.a.t, TARGET b.t;"));
        silent(&RULE, &(replicat(MAP) + &apply("q", "other", MAP)));
        silent(&RULE, &(replicat(MAP) + &apply("q", "target DOMAIN far", MAP)));
        silent(&RULE, &(replicat(MAP) + &replicat(MAP).replace("r.prm", "r_new.prm")));
    }

    #[test]
    fn different_rows_are_silent() {
        let load =
            "=== l.prm\nEXTRACT l\nSOURCEISTABLE\nUSERIDALIAS source\nRMTHOST h, MGRPORT 1\n";
        for around in [
            extract("TABLE a.t;") + &capture("f", "other", "cc", "TABLE a.t;"),
            extract(
                "TABLE a.t, FILTER (@RANGE (1, 2));\nEXTTRAIL ab\n\
                 TABLE a.t, FILTER (@RANGE (2, 2));",
            ),
            capture("e", "target", "aa", "TABLE b.t;"),
            format!("{load}RMTTASK REPLICAT, GROUP q\nTABLE a.t;"),
            format!("{load}RMTFILE lo\nTABLE a.t;"),
            "=== add.oby\nADD REPLICAT q, EXTTRAIL n1\nADD REPLICAT r, EXTTRAIL s1".to_owned(),
        ] {
            silent(&RULE, &(two(MAP, MAP) + &around));
        }
    }

    #[test]
    fn a_name_does_not_make_an_initial_load() {
        for name in ["rclinic", "rpayload", "rinit"] {
            crate::testing::one(&RULE, &(replicat(MAP) + &apply(name, "target", MAP)));
        }
    }
}
