use gglint_model::flow::{Flows, Hit, ProcessId};
use gglint_model::wording::joined;
use gglint_model::{EntrySummary, ProcessSummary, Role, TableKey, column_set};
use gglint_names::{Database, Name, Text, upper};
use gglint_tables::{Key, KeyKind, Side, Table, choose_key};

use crate::{Check, Findings, Impact, Rule, RuleName, Severity};
use gglint_model::flow::DefinedTables;

pub static RULE: Rule = Rule {
    name: "keycols-mismatch",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "KEYCOLS that differs between TABLE and MAP, or that only one of them has",
    for_owner: Some(
        "The two sides identify a row by different columns, so an update or a delete can miss \
         its row.",
    ),
    explanation: "\
Replicat can abend or miss the row on an update or a delete. Extract writes the columns of its \
own key to the trail, and Replicat finds the row by its own key. If Replicat's key has a column \
that Extract's lacks, that column may not be in the record. If Replicat's key is only a part of \
Extract's, and the target does not keep that part unique, one change can hit several rows.

Give the TABLE and the MAP the same KEYCOLS, and log those columns on the source. `gglint keycols \
TABLE` shows the key that each process uses now.

On MySQL the rule also compares tables without KEYCOLS. If a table has no primary key, MySQL uses \
its first-created unique index on NOT NULL columns. If the target's indexes were created in \
another order, the keys differ and Replicat abends. Create them in the same order, or give both \
tables the same primary key.

KEYCOLS on one side is enough if the other side's table has a key on the same columns. The \
finding is only info if that table has no definition, or if the keys differ but neither of \
those two faults is seen. The rule is silent if COLMAP assigns one of the columns. If the target \
has no key, or a key column is not sent, that finding is shown in place of this one.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, KEYCOLS (bar_code);
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, KEYCOLS (item_no);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, KEYCOLS (item_no);
",
    check: Check::Flows(check),
};

/// The rules that say more exactly what is wrong with a table's key.
static GREATER_FAULTS: [RuleName; 5] = [
    RuleName("keyless-table"),
    RuleName("keyless-lob-table"),
    RuleName("keycols-invalid"),
    RuleName("keycols-not-logged"),
    RuleName("target-key-not-sent"),
];

/// The Extract's or the Replicat's statement for a table, with the table's definition on that side.
struct End<'a> {
    summary: &'a ProcessSummary,
    tables: &'a DefinedTables,
    item: &'a EntrySummary,
    table: Option<&'a Table>,
    side: Side,
}

impl End<'_> {
    fn keycols(&self) -> Option<&Vec<Text>> {
        self.item.options().keycols.as_ref().map(|(_, columns)| columns)
    }

    fn natural_key(&self) -> Option<Key<'_>> {
        Some(choose_key(self.table?, &self.tables.key_rules.on(self.side)))
    }

    /// Whether its key is a unique index that MySQL takes for the primary key.
    fn has_promoted_key(&self) -> bool {
        self.keycols().is_none() && self.natural_key().is_some_and(|key| key.is_promoted())
    }

    /// Empty if the table has no key. `None` if that is not known.
    fn key(&self) -> Option<Vec<Text>> {
        self.keycols().cloned().or_else(|| {
            let key = self.natural_key().filter(|key| key.kind != KeyKind::Unknown)?;
            let columns = key.columns().filter(|_| key.kind != KeyKind::AllColumns);
            Some(column_set(columns.map(|column| column.name.as_str())))
        })
    }

    fn all_columns(&self) -> Vec<Text> {
        column_set(self.natural_key().iter().flat_map(Key::columns).map(|it| it.name.as_str()))
    }

    /// Whether the definition shows that nothing keeps these columns unique.
    fn may_repeat(&self, columns: &[Text]) -> bool {
        self.table.filter(|it| it.has_constraints()).is_some_and(|table| {
            !table.indexes().iter().filter(|it| it.is_unique()).any(|index| {
                table.columns_at(&index.columns).all(|it| columns.contains(&upper(&it.name)))
            })
        })
    }

    fn describe(&self, key: &[Text]) -> String {
        if key.is_empty() {
            return "all their columns".to_owned();
        }
        let basis = if self.keycols().is_some() { "KEYCOLS" } else { "the table's key" };
        format!("{basis} ({})", joined(key, ", "))
    }
}

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let replicat = flows.processes[process];
    let Some(at) = replicat.is(Role::Apply).then(|| flows.capture(process)).flatten() else {
        return;
    };
    let extract = flows.processes[at];
    let (sources, targets) = (flows.defined_tables(at), flows.defined_tables(process));
    let is_mysql = |table: Option<&Table>| table.is_some_and(|it| it.database == Database::MySql);
    if !replicat.facts.has_keycols
        && !extract.facts.has_keycols
        && !targets.definitions.target.has_mysql()
    {
        return;
    }
    let mut compare = |item: &EntrySummary, name: &TableKey, target: Option<&Table>| {
        flows.any_supplier(process, name, &mut |Hit { item: captured, .. }| {
            let has_keycols = [item, captured].iter().any(|it| it.options().keycols.is_some());
            if has_keycols || is_mysql(target) {
                let table = sources.definition_of(&captured.source_for(name));
                let source = End {
                    summary: extract,
                    tables: sources,
                    item: captured,
                    table,
                    side: Side::Source,
                };
                let target = End {
                    summary: replicat,
                    tables: targets,
                    item,
                    table: target,
                    side: Side::Target,
                };
                let is_fetched = |column: &str| {
                    let table = captured.source_for(name).pattern();
                    flows.fetchers_near(process).any(|it| it.fetching.takes(&table, column, false))
                };
                report(&source, &target, name, &is_fetched, found);
            }
            true
        });
    };
    let mut tables = targets.tables.chunk_by(|a, b| a.item == b.item).peekable();
    for (position, item) in (0..).zip(&replicat.items) {
        match tables.next_if(|tables| tables[0].item == position) {
            _ if !item.is_ordinary || !item.mirrors => {}
            Some(tables) => tables.iter().for_each(|table| {
                compare(
                    item,
                    &targets.source_of(replicat, table),
                    targets.table(table, Side::Target),
                );
            }),
            None if item.source.is_exact() => compare(item, &item.source, None),
            None => {}
        }
    }
}

fn report(
    source: &End,
    target: &End,
    name: &TableKey,
    is_fetched: &dyn Fn(&str) -> bool,
    found: &mut Findings,
) {
    let (colmap, extract) = (target.item.columns(), &source.summary.name);
    let are_promoted = source.has_promoted_key() && target.has_promoted_key();
    if (source.keycols() == target.keycols() && !are_promoted)
        || target.summary.facts.has_java_target
    {
        return;
    }
    let (sent, needed) = (source.key(), target.key());
    let is_assigned = |column: &Text| colmap.assigns(column);
    // A source without a key sends every column.
    if sent.as_ref().is_some_and(Vec::is_empty)
        || [&sent, &needed].into_iter().flatten().flatten().any(is_assigned)
    {
        return;
    }
    let mut outweighed_by: &[RuleName] = &[];
    let mut help =
        "Give the TABLE and the MAP the same KEYCOLS, and log those columns on the source.";
    let (message, severity) = match (&sent, &needed) {
        (Some(sent), Some(needed)) => {
            let has_matching_index = target.keycols().is_none()
                && target.natural_key().is_some_and(|key| {
                    key.matching_source(sent.iter().map(Text::as_str)).is_some()
                });
            if sent == needed || has_matching_index {
                return;
            }
            let all_columns = needed.is_empty().then(|| target.all_columns());
            let extra = all_columns.as_ref().unwrap_or(needed).iter();
            let mut extra = extra.filter(|column| !sent.contains(column) && !is_assigned(column));
            let may_lack = extra
                .any(|column| is_logged(source.table, column) != Some(true) && !is_fetched(column));
            if !may_lack && needed.is_empty() {
                return;
            }
            let is_partial = needed.iter().all(|it| sent.contains(it)) && target.may_repeat(needed);
            let (sent, needed) = (source.describe(sent), target.describe(needed));
            let facts = format!(
                "Replicat finds rows of {name} by {needed}, but {extract} identifies them by {sent}"
            );
            outweighed_by = &GREATER_FAULTS;
            if are_promoted {
                help = "Create the unique indexes in the same order on both sides, or give both \
                        tables the same primary key.";
                let cause = "MySQL takes the first-created unique index for the primary key";
                (format!("{facts}: {cause}, and Replicat abends if they differ"), Severity::Warning)
            } else if may_lack {
                let effect = "updates and deletes may lack a column that Replicat needs";
                (format!("{facts}: {effect}"), Severity::Warning)
            } else if is_partial {
                let effect = "rows that differ only in the other columns look the same, so an \
                              update or a delete can change the wrong rows";
                (format!("{facts}: {effect}"), Severity::Warning)
            } else {
                (facts, Severity::Info)
            }
        }
        (None, Some(key)) if key.is_empty() => return,
        (Some(key), None) | (None, Some(key)) => {
            let (has, side) =
                if sent.is_some() { (extract, "target") } else { (&target.summary.name, "source") };
            let key = joined(key, ", ");
            (
                format!(
                    "Only {has} has KEYCOLS ({key}) for {name}, which is enough only if the {side} \
                     table has a key on those columns"
                ),
                Severity::Info,
            )
        }
        (None, None) => return,
    };
    let span = |end: &End| end.item.options().keycols.as_ref().map_or(end.item.span, |it| it.0);
    let finding = found.add(&RULE, span(target), message);
    finding.at_most(severity).table(target.tables.table_name(target.summary, name));
    finding.help(help);
    for &rule in outweighed_by {
        finding.outweighed_for_table_by(rule);
    }
    finding.related(span(source), format!("{extract} captures it here"));
}

fn is_logged(table: Option<&Table>, column: &str) -> Option<bool> {
    // A column that the source lacks is never sent.
    table?.column(&Name::exact(column, false)).map_or(Some(false), |it| table?.is_logged(it))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

    fn project(table: &str, map: &str) -> String {
        pair(&format!("TABLE a.t{table};"), &format!("MAP a.t, TARGET b.t{map};"))
    }

    fn ddl(source: &str, target: &str) -> String {
        let columns = "x INT NOT NULL, y INT NOT NULL";
        format!(
            "=== s.sql\nCREATE TABLE a.t ({columns}{source});\n\
             CREATE TABLE b.t ({columns}{target});"
        )
    }

    #[test]
    fn order_letter_case_and_renames_do_not_differ() {
        silent(&RULE, &project(", KEYCOLS (x, y)", ", KEYCOLS (Y, \"X\")"));
        silent(&RULE, &project(", KEYCOLS (x)", ", COLMAP (USEDEFAULTS, z = x), KEYCOLS (z)"));
        silent(&RULE, &project(", KEYCOLS (x)", ", COLMAP (USEDEFAULTS, s = 'N'), KEYCOLS (s, x)"));
        silent(&RULE, &project(", KEYCOLS (x)", ", KEYCOLS (y), INSERTALLRECORDS"));
        assert_eq!(one(&RULE, &project(", KEYCOLS (x)", ", KEYCOLS (y)")).severity, "warning");
    }

    #[test]
    fn one_side_is_enough_beside_a_matching_key() {
        let (on_x, on_y) = (", PRIMARY KEY (x)", ", PRIMARY KEY (y)");
        silent(&RULE, &(project("", ", KEYCOLS (x)") + &ddl(on_x, "")));
        silent(&RULE, &(project(", KEYCOLS (x)", "") + &ddl("", on_x)));
        silent(&RULE, &(project(", KEYCOLS (x)", "") + &ddl("", ", PRIMARY KEY (y), UNIQUE (x)")));
        assert_eq!(
            one(&RULE, &(project("", ", KEYCOLS (y)") + &ddl(on_x, ""))).severity,
            "warning"
        );
        assert_eq!(
            one(&RULE, &(project(", KEYCOLS (x)", "") + &ddl("", on_y))).severity,
            "warning"
        );
    }

    #[test]
    fn what_may_well_work_is_info() {
        let all_logged = ddl(", SUPPLEMENTAL LOG DATA (ALL) COLUMNS", "");
        for project in [
            project(", KEYCOLS (x)", ""),
            project("", ", KEYCOLS (x)"),
            project(", KEYCOLS (x, y)", ", KEYCOLS (x)"),
            project(", KEYCOLS (x)", ", KEYCOLS (y)") + &all_logged,
        ] {
            assert_eq!(one(&RULE, &project).severity, "info");
        }
    }

    #[test]
    fn a_part_of_the_key_is_a_warning_unless_the_target_keeps_it_unique() {
        let whole = ", PRIMARY KEY (x, y)";
        for (target, severity) in [(whole, "warning"), ("", "warning"), (", UNIQUE (x)", "info")] {
            let found = one(&RULE, &(project("", ", KEYCOLS (x)") + &ddl(whole, target)));
            assert_eq!(found.severity, severity, "{target}");
        }
    }

    #[test]
    fn a_keyless_side_is_left_to_its_own_rule() {
        silent(&RULE, &(project(", KEYCOLS (x)", "") + &ddl("", "")));
        silent(&RULE, &(project("", ", KEYCOLS (x)") + &ddl("", "")));
    }

    #[test]
    fn the_statement_that_wins_is_compared_through_a_pump() {
        let source = extract("TABLE a.t, KEYCOLS (x);\nTABLE a.*;") + &pump("TABLE a.*;");
        silent(
            &RULE,
            &(source.clone()
                + &replicat("MAP a.t, TARGET b.t, KEYCOLS (x);\nMAP a.*, TARGET b.*;")),
        );
        one(&RULE, &(source + &replicat("MAP a.*, TARGET b.*;") + &ddl("", ", PRIMARY KEY (y)")));
    }

    #[test]
    fn mysql_tables_whose_unique_indexes_were_made_in_another_order() {
        let with_target = |keys: &str, options: &str| {
            format!(
                "{}=== gglint.toml\ndatabase = 'mysql'\n=== s.sql\n\
                 CREATE TABLE `a`.`t` (x int NOT NULL, y int NOT NULL, UNIQUE (y), UNIQUE (x));\n\
                 CREATE TABLE `b`.`t` (x int NOT NULL, y int NOT NULL, {keys});",
                project(options, options)
            )
        };
        let found = one(&RULE, &with_target("UNIQUE (x), UNIQUE (y)", ""));
        assert!(found.severity == "warning" && found.text.contains("same order"), "{found:?}");
        silent(&RULE, &with_target("UNIQUE (y), UNIQUE (x)", ""));
        silent(&RULE, &with_target("UNIQUE (x), UNIQUE (y)", ", KEYCOLS (x)"));
    }
}
