use crate::flow::{Among, Flows, Hit, Item, Role, Stage};
use crate::wording::list_at_most;
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "truncates-one-sided",
    severity: Severity::Warning,
    summary: "GETTRUNCATES in the Extract or in the Replicat, but not in both",
    explanation: "\
Extract and Replicat both ignore TRUNCATE unless GETTRUNCATES stands above the table's statement. \
With it on one side only, the target keeps rows that the source has removed, and later inserts can \
collide with them.

The rule is silent if the other side says IGNORETRUNCATES, if the Extract replicates DDL (which \
carries truncates itself), and for targets that do not apply deletes.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.basket, TARGET shop_dr.basket;
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
GETTRUNCATES
TABLE shop.basket;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
GETTRUNCATES
MAP shop.basket, TARGET shop_dr.basket;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: usize, found: &mut Findings) {
    let replicat = flows.processes[process];
    let Some(at) = replicat.is(Stage::Apply).then(|| flows.capture(process)).flatten() else {
        return;
    };
    let extract = flows.processes[at];
    let switches = (extract.habits.gets_truncates, replicat.habits.gets_truncates);
    if extract.habits.captures_ddl || switches == (None, None) {
        return;
    }
    let is_supplied = |item: &Item, test: &dyn Fn(&Item) -> bool| {
        flows.any_supplier(process, &item.source, &mut |hit: Hit| test(hit.item))
    };
    let maps = |state| {
        replicat
            .items
            .iter()
            .filter(move |it| it.is_ordinary && it.mirrors && it.truncates == state)
    };

    // A wildcard's tables may have statements of their own above it, or be excluded.
    let reaches = |item: &Item, captured: &Item| {
        let name = captured.output();
        item.source.is_exact()
            || (replicat.takes(item, name)
                && !flows.any(Among::Process(process), Role::Reads, name, |it| {
                    it.item.truncates.is_some()
                }))
    };
    let ignoring: Vec<_> = maps(None)
        .filter(|item| {
            switches.0.is_some()
                && is_supplied(item, &|it| it.truncates == Some(true) && reaches(item, it))
        })
        .collect();
    let names = |items: &[&Item]| list_at_most(items.iter().map(|item| &item.source), 3);
    if let (Some(first), Some(switch)) = (ignoring.first(), switches.0) {
        let message = format!(
            "{} captures truncates of {}, but this Replicat ignores them, so the target keeps rows \
             that the source has removed",
            extract.name,
            names(&ignoring)
        );
        let finding = found.add(&RULE, first.span, message);
        finding.covers(ignoring.iter().map(|item| replicat.table_name(&item.source)));
        finding.help(
            "Put GETTRUNCATES above this MAP, or IGNORETRUNCATES if the target is meant to keep \
             the rows.",
        );
        super::note_inference(flows, process, finding.related(switch, "captured because of this"));
    }

    // One GETTRUNCATES for the whole Replicat is usual where the Extract picks the tables.
    let Some(switch) = switches.1 else { return };
    if maps(Some(true)).any(|item| is_supplied(item, &|it| it.truncates.is_some())) {
        return;
    }
    let waiting: Vec<_> = maps(Some(true)).filter(|item| is_supplied(item, &|_| true)).collect();
    if !waiting.is_empty() {
        let message = format!(
            "{} does not capture truncates of {}, so this has none to apply, and the target keeps \
             rows that the source has removed",
            extract.name,
            names(&waiting)
        );
        let finding = found.add(&RULE, switch, message);
        finding.covers(waiting.iter().map(|item| replicat.table_name(&item.source)));
        finding
            .help(format!("Put GETTRUNCATES above the TABLE statements in {} too.", extract.name));
        super::note_inference(
            flows,
            process,
            finding.related(extract.span, "no GETTRUNCATES for them here"),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    const TABLES: &str = "TABLE a.t;\nTABLE a.u;";
    const MAPS: &str = "MAP a.t, TARGET b.t;\nMAP a.u, TARGET b.u;";

    #[test]
    fn each_direction_is_one_finding() {
        assert_eq!(places(&RULE, &pair(&format!("GETTRUNCATES\n{TABLES}"), MAPS)), ["r.prm:3"]);
        assert_eq!(places(&RULE, &pair(TABLES, &format!("\nGETTRUNCATES\n{MAPS}"))), ["r.prm:4"]);
        let piped = extract("GETTRUNCATES\nTABLE a.*;") + &pump("TABLE a.*;");
        assert_eq!(places(&RULE, &(piped + &replicat("MAP a.*, TARGET b.*;"))), ["r.prm:3"]);
    }

    #[test]
    fn position_decides() {
        let late = "MAP a.t, TARGET b.t;\nGETTRUNCATES\nMAP a.u, TARGET b.u;";
        assert_eq!(places(&RULE, &pair(&format!("GETTRUNCATES\n{TABLES}"), late)), ["r.prm:3"]);
        let last_only = "TABLE a.t;\nGETTRUNCATES\nTABLE a.u;";
        silent(&RULE, &pair(last_only, late));
        silent(&RULE, &pair(last_only, &format!("GETTRUNCATES\n{MAPS}")));
        silent(&RULE, &pair(last_only, "MAPEXCLUDE a.u\nMAP a.*, TARGET b.*;"));
        silent(&RULE, &pair("TABLE a.t;\nGETTRUNCATES\nTABLE a.*;", late));
    }

    #[test]
    fn a_stated_choice_is_silent() {
        for choice in ["IGNORETRUNCATES", "IGNOREDELETES", "INSERTALLRECORDS", "INCLUDE lost.inc"] {
            silent(&RULE, &pair(&format!("GETTRUNCATES\n{TABLES}"), &format!("{choice}\n{MAPS}")));
        }
        for choice in ["IGNORETRUNCATES", "DDL INCLUDE MAPPED"] {
            silent(&RULE, &pair(&format!("{choice}\n{TABLES}"), &format!("GETTRUNCATES\n{MAPS}")));
        }
        silent(&RULE, &(pump(TABLES) + &replicat(&format!("GETTRUNCATES\n{MAPS}"))));
    }
}
