use std::collections::BTreeMap;

use gglint_model::wording::list;
use gglint_model::{EntryId, Mapping, Model, Operation, PatternIndex, Role, Switch};
use gglint_names::TableName;
use gglint_tables::Side;
use rustc_hash::FxHashMap;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "operation-mapped-twice",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "Two MAPs that both apply an operation from one table to one target",
    for_owner: Some(
        "Some changes are applied to the copy twice, which doubles rows, overwrites values or \
         stops replication.",
    ),
    explanation: "\
An operation is applied twice. A second insert abends Replicat or doubles the row, a second \
update overwrites the first, and a second delete finds no row.

ALLOWDUPTARGETMAP lets two MAPs share a source and a target, usually so that each takes different \
operations. Here both take the same one. A wildcard can be one of the two MAPs, because under \
ALLOWDUPTARGETMAP it still applies to a table that an earlier MAP names.

Put IGNOREINSERTS, IGNOREUPDATES or IGNOREDELETES above one of the two MAPs, and the matching GET \
parameter below it.

The rule is silent if a filter, or a conversion such as INSERTUPDATES, acts on the operation. It \
is also silent if both MAPs have a COLMAP and take the same operations, which is the way to split \
one row into two.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
ALLOWDUPTARGETMAP
IGNOREUPDATES
IGNOREDELETES
MAP shop.item, TARGET shop_dr.item, COLMAP (USEDEFAULTS, status = 'NEW');
GETUPDATES
GETDELETES
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
ALLOWDUPTARGETMAP
IGNOREUPDATES
IGNOREDELETES
MAP shop.item, TARGET shop_dr.item, COLMAP (USEDEFAULTS, status = 'NEW');
GETUPDATES
GETDELETES
IGNOREINSERTS
MAP shop.item, TARGET shop_dr.item;
GETINSERTS
",
    check: Check::Process(check),
};

/// For each of [`Operation::ON_ROWS`], whether a MAP applies it to every row and unchanged.
type Taken = [bool; 3];

fn check(model: &Model, found: &mut Findings) {
    let allows_two = |entry| model.is_on(entry, Switch::AllowDupTargetMap);
    if model.role() != Some(Role::Apply) || !model.entries.iter().any(allows_two) {
        return;
    }
    let mappings = model.mappings().filter(|it| it.carries_changes() && it.is_certain);
    let mappings: Vec<_> = mappings.filter(|it| !it.source.has_unknown()).collect();
    let mut wildcards = PatternIndex::default();
    for mapping in mappings.iter().filter(|it| it.source.has_wildcard()) {
        wildcards.insert(mapping.source, mapping.position.index());
    }
    let mut tables = FxHashMap::<_, Vec<EntryId>>::default();
    for mapping in &mappings {
        let entries = tables.entry((mapping.source_name(), mapping.target_name())).or_default();
        if entries.is_empty() {
            let candidates = wildcards.candidates(mapping.source).map(EntryId::from);
            entries.extend(candidates.filter(|&wide| repeats(model, wide, mapping)));
        }
        entries.push(mapping.position);
    }
    for ((table, _), mut entries) in tables.into_iter().filter(|(_, it)| it.len() > 1) {
        entries.sort_unstable();
        entries.dedup();
        check_table(model, &table, &entries, found);
    }
}

/// Whether a wildcard whose tables are not known sends the mapping's table to the same target.
fn repeats(model: &Model, wildcard: EntryId, mapping: &Mapping) -> bool {
    let database = model.database(Side::Source);
    model.entries[wildcard].source.covers(mapping.source, database)
        && model.fate_for(wildcard, mapping.source, database).is_live()
        && Mapping::undefined(model, wildcard, mapping.source).target_name()
            == mapping.target_name()
}

fn check_table(model: &Model, table: &TableName, entries: &[EntryId], found: &mut Findings) {
    let has_colmap = |at: EntryId| model.map(&model.entries[at]).clause("COLMAP").is_some();
    let mut first_takers: [Option<(EntryId, Taken)>; 3] = [None; 3];
    for &position in entries {
        let (own, mut doubled) = (taken(model, position), BTreeMap::<_, Vec<_>>::new());
        for (at, operation) in Operation::ON_ROWS.into_iter().enumerate().filter(|it| own[it.0]) {
            let (first, theirs) = *first_takers[at].get_or_insert((position, own));
            let splits_rows = has_colmap(first) && has_colmap(position) && theirs == own;
            if first != position && !splits_rows {
                doubled.entry(first).or_default().push(operation);
            }
        }
        let entry = &model.entries[position];
        let doubled = doubled.pop_first().filter(|_| model.is_on(entry, Switch::AllowDupTargetMap));
        let Some((first, operations)) = doubled else { continue };
        let names = list(operations.iter().map(|it| it.plural()));
        let message = format!(
            "An earlier MAP also applies the {names} of {table} to this target, so each is applied \
             twice"
        );
        let switches = list(operations.iter().map(|it| it.switch().keyword(false)));
        let help = match entry.source.has_wildcard() {
            true => format!(
                "Put NOALLOWDUPTARGETMAP above this MAP, or {switches} above one of the two."
            ),
            false => format!("Put {switches} above one of the two, and the opposite below it."),
        };
        let finding = found.add(&RULE, model.map(entry).source.span, message);
        finding.table(table.clone()).details(operations.iter().map(|it| it.id())).help(help);
        finding
            .related(model.map(&model.entries[first]).source.span, format!("also takes {names}"));
    }
}

fn taken(model: &Model, position: EntryId) -> Taken {
    let entry = &model.entries[position];
    // A lookup or an event can skip rows too.
    let may_skip =
        ["SQLEXEC", "EVENTACTIONS"].iter().any(|it| model.map(entry).clause(it).is_some());
    let effects = model.effects(entry);
    Operation::ON_ROWS
        .map(|operation| !may_skip && effects.iter().all(|it| it.operation != operation))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const MAP: &str = "MAP a.t, TARGET b.t;";

    fn allowing(body: &str) -> String {
        replicat(&format!("ALLOWDUPTARGETMAP\n{body}"))
    }

    #[test]
    fn names_the_operations_that_both_take() {
        let found = one(&RULE, &allowing(&format!("{MAP}\nIGNOREUPDATES\n{MAP}")));
        assert!(
            found.line == 6 && found.text.contains("the inserts and deletes of A.T"),
            "{found:?}"
        );
    }

    #[test]
    fn a_wildcard_counts_with_and_without_definitions() {
        let project = allowing(&format!("{MAP}\nMAP a.*, TARGET b.*;"));
        assert_eq!(lines(&RULE, &project), [5]);
        let schema = "=== s.sql\nCREATE TABLE a.t (id NUMBER PRIMARY KEY);";
        assert_eq!(lines(&RULE, &(project + schema)), [5]);
    }

    #[test]
    fn different_work_is_silent() {
        for second in [
            "MAP a.t, TARGET b.u;",
            "MAP a.t, TARGET b.t, WHERE (x = 1);",
            "MAP a.t, TARGET b.t, EXCEPTIONSONLY, INSERTALLRECORDS;",
            "IGNOREINSERTS\nINSERTUPDATES\nINSERTDELETES\nMAP a.t, TARGET b.t;",
            "NOALLOWDUPTARGETMAP\nMAP a.*, TARGET b.*;",
            "MAPEXCLUDE a.t\nMAP a.*, TARGET b.*;",
            "INCLUDE lost.inc\nMAP a.t, TARGET b.t;",
        ] {
            silent(&RULE, &allowing(&format!("{MAP}\n{second}")));
        }
        let half = |kind| format!("MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, kind = '{kind}');\n");
        silent(&RULE, &allowing(&(half("HOME") + &half("WORK"))));
        silent(&RULE, &replicat(&format!("{MAP}\n{MAP}")));
    }
}
