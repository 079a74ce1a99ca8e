use gglint_model::flow::{Among, Flows, ProcessId};
use gglint_model::wording::list_at_most;
use gglint_model::{Activity, Ddl, EntrySummary, Role, TableKey, Truncates};
use gglint_source::Span;
use rustc_hash::FxHashSet;

use crate::{Check, Finding, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "truncates-one-sided",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "GETTRUNCATES in the Extract or in the Replicat, but not in both",
    for_owner: Some("When the table is emptied at the source, the copy keeps all its rows."),
    explanation: "\
After a TRUNCATE on the source, the target keeps its rows, and later inserts can collide with \
them. Extract and Replicat both ignore truncates by default, so both need GETTRUNCATES.

Put GETTRUNCATES above the table's TABLE in the Extract, and above its MAP in the Replicat. It \
does not count if it comes below the statement, or if an IGNORETRUNCATES turns it off first, even \
one in an included file.

If the target is meant to keep its rows, say so with IGNORETRUNCATES. The rule is then silent, \
unless that IGNORETRUNCATES turns off an earlier GETTRUNCATES; in that case, accept the finding. \
The rule is also silent if the Extract replicates the table's truncates as DDL, or if the target \
does not apply deletes.",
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

/// A table, or a wildcard's worth, whose truncates only one side takes.
struct OneSided<'a> {
    name: &'a TableKey,
    map: &'a EntrySummary,
    /// The GETTRUNCATES of the side that takes them.
    switch: Span,
    /// What the other side does.
    other: Truncates,
}

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let replicat = flows.processes[process];
    let Some(at) = replicat.is(Role::Apply).then(|| flows.capture(process)).flatten() else {
        return;
    };
    let extract = flows.processes[at];
    if !extract.facts.gets_truncates && !replicat.facts.gets_truncates {
        return;
    }
    let ddl = extract.facts.ddl.as_deref().map(|statement| Ddl { statement });
    let (mut not_applied, mut not_captured) = (Vec::new(), Vec::new());
    for map in replicat.items.iter().filter(|it| it.is_ordinary && it.mirrors) {
        for table in suppliers(flows, process, map) {
            let (list, switch, other) = match (table.truncates, map.truncates) {
                (Truncates::Taken(_), Truncates::Taken(_)) => continue,
                (Truncates::Declined, _) | (_, Truncates::Declined) => continue,
                (Truncates::Taken(switch), other) => (&mut not_applied, switch, other),
                (other, Truncates::Taken(switch)) => (&mut not_captured, switch, other),
                _ => continue,
            };
            let Some(name) = shared_tables(flows, process, table, map) else { continue };
            let source = table.source_for(name).pattern();
            if ddl.is_none_or(|ddl| ddl.carries("TRUNCATE", &source) == Some(false)) {
                list.push(OneSided { name, map, switch, other });
            }
        }
    }

    if let Some(first) = not_applied.first() {
        let message = format!(
            "{} captures truncates of {}, but this Replicat ignores them, so the target keeps rows \
             that the source has removed",
            extract.name,
            names(&not_applied)
        );
        let finding = found.add(&RULE, first.map.span, message);
        finding.help(match first.other {
            Truncates::Unset => {
                "Put GETTRUNCATES above this MAP, or IGNORETRUNCATES if the target is meant to \
                 keep the rows."
            }
            _ => {
                "Put GETTRUNCATES above this MAP again, or accept this finding if the target is \
                 meant to keep the rows."
            }
        });
        finding.related(first.switch, "captured because of this");
        complete(flows, process, &not_applied, finding);
    }
    for group in not_captured.chunk_by(|a, b| a.switch == b.switch) {
        let message = format!(
            "{} does not capture truncates of {}, so this has none to apply, and the target keeps \
             rows that the source has removed",
            extract.name,
            names(group)
        );
        let finding = found.add(&RULE, group[0].switch, message);
        finding.help(format!(
            "Put GETTRUNCATES above their TABLE statements in {} too, or keep their MAPs out of \
             this switch's reach.",
            extract.name
        ));
        finding.related(extract.span, "no GETTRUNCATES for them here");
        complete(flows, process, group, finding);
    }
}

/// The Extract's statements that supply a MAP, down to the first that leaves no table to the rest.
fn suppliers<'a>(
    flows: &Flows<'a>,
    process: ProcessId,
    map: &EntrySummary,
) -> Vec<&'a EntrySummary> {
    let mut tables = Vec::new();
    flows.any_supplier(process, &map.source, &mut |hit| {
        tables.push(hit.item);
        false
    });
    // The items of a process lie in one list, so their addresses give their order.
    tables.sort_unstable_by_key(|table| std::ptr::from_ref(*table));
    if tables.len() > 1
        && let Some(last) = tables.iter().position(|table| table.output().covers(&map.source))
    {
        tables.truncate(last + 1);
    }
    tables
}

/// The narrower name of the two statements, unless an exclude or an earlier MAP takes it all.
fn shared_tables<'a>(
    flows: &Flows,
    process: ProcessId,
    table: &'a EntrySummary,
    map: &'a EntrySummary,
) -> Option<&'a TableKey> {
    if map.source.is_exact() {
        return Some(&map.source);
    }
    let written = table.output();
    let name = if map.source.covers(written) { written } else { &map.source };
    let is_taken_above = flows.any(Among::Process(process), Activity::Reads, name, |hit| {
        let is_above = std::ptr::from_ref(hit.item) < map;
        is_above && hit.item.is_ordinary && hit.item.source.covers(name)
    });
    (!is_taken_above && flows.processes[process].takes(map, name)).then_some(name)
}

fn names(tables: &[OneSided]) -> String {
    let mut seen = FxHashSet::default();
    let names = tables.iter().map(|table| table.name.to_string());
    list_at_most(names.filter(|name| seen.insert(name.clone())), 3)
}

fn complete(flows: &Flows, process: ProcessId, tables: &[OneSided], finding: &mut Finding) {
    let by_map = tables.chunk_by(|a, b| std::ptr::eq(a.map, b.map));
    finding.covers(by_map.map(|same| flows.table_name(process, &same[0].map.source)));
    finding.affects = tables.iter().map(|it| flows.table_name(process, it.name)).collect();
    if let Truncates::Ended(end) = tables[0].other {
        finding.related(end, "GETTRUNCATES ends here");
    }
    super::note_inference(flows, process, finding);
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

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

    #[test]
    fn each_table_is_judged_by_itself() {
        let (tables, maps) = (format!("GETTRUNCATES\n{TABLES}"), format!("GETTRUNCATES\n{MAPS}"));
        let ended = |text: &str, end: &str| text.replacen(";\n", &format!(";\n{end}\n"), 1);
        let (off, all) = ("IGNORETRUNCATES", "GETTRUNCATES\nMAP a.*, TARGET b.*;");
        for project in [
            pair(&ended(&tables, off), &maps),
            pair(&ended(&tables, off), all),
            pair(&tables, &ended(&maps, off)),
            pair(&tables, &ended(&maps, "INCLUDE end.inc")) + "=== end.inc\nIGNORETRUNCATES",
            pair("GETTRUNCATES\nTABLE a.*;", &ended(&maps, off)),
            pair("TABLE a.u;\nGETTRUNCATES\nTABLE a.*;", &maps),
            pair("TABLE a.u;\nGETTRUNCATES\nTABLE a.*;", all),
            pair(&format!("DDL INCLUDE MAPPED OBJNAME a.t\n{TABLES}"), &maps),
        ] {
            let found = one(&RULE, &project);
            assert!(found.text.contains("truncates of A.U, "), "{found:?} in {project}");
        }
        silent(&RULE, &pair(&ended(&tables, off), &ended(&maps, off)));
        let rest = "GETTRUNCATES\nTABLE a.x*;\nIGNORETRUNCATES\nTABLE a.*;";
        let maps = "GETTRUNCATES\nMAP a.x*, TARGET b.*;\nIGNORETRUNCATES\nMAP a.*, TARGET b.*;";
        silent(&RULE, &pair(rest, maps));
    }
}
