use std::ptr;

use gglint_model::flow::{Among, Flows, Hit, ProcessId};
use gglint_model::{Activity, EntrySummary, Role, TableKey, column_set};
use gglint_names::Pattern;
use gglint_tables::{ForeignKey, Side, Table};
use rustc_hash::FxHashMap;

use super::concurrent_replicats::run_together;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "foreign-key-split",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A table and its parent that are applied by different Replicats or threads",
    for_owner: Some(
        "A row can reach the copy before the row that it refers to, and be refused there.",
    ),
    explanation: "\
A child row can arrive before its parent, or a parent can be deleted before its children. The \
target then rejects the change, and Replicat abends or discards it. Changes keep their order only \
within one Replicat, or within one thread of a coordinated Replicat.

Apply both tables in the same Replicat and the same thread. To spread the load, split both tables \
in the same way with @RANGE or THREADRANGE, and split the child by its foreign key.

The rule needs the target's table definitions, and compares only Replicats that share a folder \
and a login. It is silent for a disabled constraint, for a MAP with COORDINATED, and for tables \
that are split as described above.",
    bad: "
REPLICAT rline
USERIDALIAS gg_target
MAP shop.line, TARGET shop_dr.line;
=== rsale.prm
REPLICAT rsale
USERIDALIAS gg_target
MAP shop.sale, TARGET shop_dr.sale;
=== schema.sql
CREATE TABLE shop_dr.sale (sale_no NUMBER PRIMARY KEY);
CREATE TABLE shop_dr.line (line_no NUMBER PRIMARY KEY, sale_no NUMBER REFERENCES shop_dr.sale);
",
    good: "
REPLICAT rline
USERIDALIAS gg_target
MAP shop.sale, TARGET shop_dr.sale;
MAP shop.line, TARGET shop_dr.line;
=== rsale.prm
REPLICAT rsale
USERIDALIAS gg_target
MAP shop.note, TARGET notes_dr.note;
",
    check: Check::Flows(check),
};

/// A foreign key of a table, and the statement that applies the table.
struct Child<'a> {
    item: &'a EntrySummary,
    table: &'a Table,
    key: &'a ForeignKey,
}

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let summary = flows.processes[process];
    let has_other_replicats = flows.count_at_login(process, Activity::Applies) > 1;
    if !summary.is(Role::Apply)
        || !(has_other_replicats || summary.facts.has_threads)
        || !flows.is_certain(process)
    {
        return;
    }
    let tables = flows.defined_tables(process);
    let (targets, mut own) = (&tables.definitions.target, None);
    for defined in &tables.tables {
        let Some(table) = tables.table(defined, Side::Target) else { continue };
        let item = &summary.items[defined.item as usize];
        let split = table.foreign_keys().iter().filter(|key| key.enabled).find_map(|key| {
            let own: &FxHashMap<_, _> = own.get_or_insert_with(|| {
                tables.tables.iter().map(|it| (it.id(Side::Target), it.item as usize)).collect()
            });
            let (child, id) = (Child { item, table, key }, targets.parent(table, key)?);
            let beside = own.get(&Some(id)).map(|&at| &summary.items[at]);
            let in_threads =
                beside.filter(|it| summary.facts.has_threads && child.is_in_other_threads(it));
            if let Some(parent) = in_threads {
                return Some((key, id, Hit { process, item: parent }));
            }
            if beside.is_some_and(|parent| !child.is_in_other_slices(parent)) {
                return None;
            }
            let name = item.output_for(&tables.source_of(summary, defined));
            Some((key, id, elsewhere(flows, process, &parent_name(&name, targets.get(id)))?))
        });
        let Some((key, id, parent)) = split else { continue };
        // Only the first of a table's slices is reported, so that one cause gives one finding.
        if item.options().slice.as_ref().is_some_and(|slice| slice.number > 1) {
            continue;
        }
        let (by, help) = match parent.process == process {
            true => (
                "other threads apply".to_owned(),
                "Give both tables one THREAD, or the same THREADRANGE with the child spread by its \
                 foreign key.",
            ),
            false => (
                format!("{} applies", flows.processes[parent.process].name),
                "Apply both tables in one Replicat, or slice both alike with @RANGE, the child by \
                 its foreign key.",
            ),
        };
        let parent_table = &targets.get(id).name;
        let message = format!(
            "{} refers to {parent_table}, whose rows {by}: a row can arrive before its parent, and \
             the target will reject it",
            table.name
        );
        let finding = found.add(&RULE, item.span, message);
        finding.table(flows.table_name(process, &tables.source_of(summary, defined))).help(help);
        if !ptr::eq(parent.item, item) {
            finding.related(parent.item.span, format!("{parent_table} is mapped here"));
        }
        finding.related(&key.place, "the foreign key");
    }
}

/// The parent's name as a MAP would write it, assuming that it is in the child's container.
fn parent_name(child: &TableKey, parent: &Table) -> TableKey {
    let (child, stored) = (child.pattern(), Pattern::stored(&parent.name, parent.database));
    let schema = stored.schema.or(child.schema);
    TableKey::new(&Pattern { container: child.container, schema, table: stored.table }, None)
}

/// A statement of another Replicat that applies the table.
fn elsewhere<'a>(flows: &Flows<'a>, process: ProcessId, table: &TableKey) -> Option<Hit<'a>> {
    let hits =
        flows.matches(Among::Login(process), Activity::Applies, table)?.into_iter().filter(|hit| {
            hit.item.is_ordinary
                && run_together(flows, process, hit.process)
                && flows.processes[hit.process].gives(hit.item, table)
                && (hit.item.source.is_exact()
                    || flows.certain_feed(hit.process).is_none_or(|edge| {
                        flows.shortfall(edge, &hit.item.source_for(table)).is_none()
                    }))
        });
    hits.min_by_key(|hit| (&flows.processes[hit.process].path, hit.item.span.start))
}

impl Child<'_> {
    /// Whether hashing these columns, or else the primary key, keeps a row with its parent.
    fn follows_parent(&self, columns: &[gglint_names::Text]) -> bool {
        let names =
            |positions| column_set(self.table.columns_at(positions).map(|it| it.name.as_str()));
        let foreign = names(&self.key.columns);
        let is_foreign = |column| foreign.contains(column);
        match (columns, self.table.primary_key()) {
            ([], Some(primary)) => names(&primary.columns) == foreign,
            // A renamed column cannot be followed.
            _ => {
                columns.iter().all(is_foreign)
                    || foreign.iter().any(|it| self.item.columns().assigns(it))
            }
        }
    }

    fn is_in_other_threads(&self, parent: &EntrySummary) -> bool {
        let (own, other) = (self.item.options(), parent.options());
        let is_spread = |threads: &gglint_model::Threads| threads.ids().nth(1).is_some();
        match (own.threads.as_deref(), other.threads.as_deref()) {
            _ if own.is_coordinated || other.is_coordinated => false,
            (Some((own, columns)), Some((other, _))) => {
                own != other || (is_spread(own) && !self.follows_parent(columns))
            }
            // Which single thread takes a MAP without the option is left open.
            (Some((threads, _)), None) | (None, Some((threads, _))) => is_spread(threads),
            (None, None) => false,
        }
    }

    fn is_in_other_slices(&self, parent: &EntrySummary) -> bool {
        match (&self.item.options().slice, &parent.options().slice) {
            (_, None) => false,
            (None, Some(_)) => true,
            (Some(own), Some(other)) => {
                (own.number, own.total) != (other.number, other.total)
                    || !self.follows_parent(&own.columns)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

    const DDL: &str = "=== s.sql\nCREATE TABLE b.p (id INT PRIMARY KEY);\n\
                       CREATE TABLE b.c (no INT PRIMARY KEY, up INT, CONSTRAINT fk FOREIGN KEY \
                       (up) REFERENCES b.p (id));\n";
    const PARENT: &str = "MAP a.p, TARGET b.p;";
    const CHILD: &str = "MAP a.c, TARGET b.c;";

    fn two(first: &str, second: &str) -> String {
        apply("q", "target", first) + &replicat(second) + DDL
    }

    fn both(parent: &str, child: &str) -> String {
        format!("MAP a.p, TARGET b.p{parent};\nMAP a.c, TARGET b.c{child};")
    }

    #[test]
    fn the_child_is_reported_with_or_without_wildcards() {
        assert_eq!(places(&RULE, &two(PARENT, CHILD)), ["r.prm:3"]);
        assert_eq!(places(&RULE, &two("MAPEXCLUDE a.c\nMAP a.*, TARGET b.*;", CHILD)), ["r.prm:3"]);
        let wildcard = two(PARENT, "MAPEXCLUDE a.p\nMAP a.*, TARGET b.*;");
        assert_eq!(one(&RULE, &wildcard).table.unwrap(), "A.C");
    }

    #[test]
    fn near_misses_are_silent() {
        silent(&RULE, &(apply("q", "other", PARENT) + &replicat(CHILD) + DDL));
        silent(&RULE, &(two(PARENT, CHILD) + "ALTER TABLE b.c DISABLE CONSTRAINT fk;"));
        silent(&RULE, &two("MAP a.x, TARGET c.x;", CHILD));
        silent(&RULE, &two("MAP a.p, TARGET c.p;", CHILD));
        silent(&RULE, &two("MAPEXCLUDE a.c\nMAPEXCLUDE a.p\nMAP a.*, TARGET b.*;", CHILD));
        silent(&RULE, &two(PARENT, &both("", "")));
        silent(&RULE, &two(&format!("SPECIALRUN\n{PARENT}"), CHILD));
        silent(&RULE, &two(PARENT, &format!("INCLUDE lost.inc\n{CHILD}")));
    }

    #[test]
    fn threads_split_unless_they_follow_the_foreign_key() {
        let threads = |parent, child| replicat(&both(parent, child)) + DDL;
        one(&RULE, &threads(", THREAD (1)", ", THREAD (2)"));
        one(&RULE, &threads(", THREADRANGE (1-4)", ", THREADRANGE (1-4)"));
        one(&RULE, &threads("", ", THREADRANGE (1-4, up)"));
        silent(&RULE, &threads(", THREAD (2)", ", THREAD (2)"));
        silent(&RULE, &threads(", THREADRANGE (1-4, id)", ", THREADRANGE (1-4, up)"));
        silent(&RULE, &threads(", THREAD (1), COORDINATED", ", THREAD (2)"));
    }

    #[test]
    fn slices_split_unless_they_follow_the_foreign_key() {
        let slices = |column: &str| {
            let maps = |n| {
                both(
                    &format!(", FILTER (@RANGE ({n}, 2, id))"),
                    &format!(", FILTER (@RANGE ({n}, 2, {column}))"),
                )
            };
            two(&maps(1), &maps(2))
        };
        assert_eq!(places(&RULE, &slices("no")), ["q.prm:4"]);
        silent(&RULE, &slices("up"));
    }
}
