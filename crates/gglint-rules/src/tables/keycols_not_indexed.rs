use gglint_model::Mapping;
use gglint_model::wording::joined;
use gglint_names::{Name, Pattern};
use gglint_tables::{Index, Side};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "keycols-not-indexed",
    severity: Severity::Warning,
    impact: Impact::Upkeep,
    summary: "No index of the target starts with a column of KEYCOLS",
    for_owner: Some(
        "Each update or delete reads the whole copy of this table, so a bulk change can hold \
         replication up for long.",
    ),
    explanation: "\
Replicat reads the whole target table for every update and delete, because KEYCOLS creates no \
index. One bulk change on the source then holds up every table in the Replicat, often for longer \
than the trails are kept.

Index the columns on the target, with a unique index if they are unique.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (visit_no);
=== schema.sql
CREATE TABLE shop_dr.visit (visit_no NUMBER NOT NULL, door NUMBER);
",
    good: "
=== schema.sql
CREATE TABLE shop_dr.visit (visit_no NUMBER NOT NULL, door NUMBER);
CREATE INDEX shop_dr.visit_ix ON shop_dr.visit (visit_no);
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(listed) = mapping.map().columns("KEYCOLS") else { return };
    let Some(target) = mapping.own_target().filter(|table| table.has_constraints()) else { return };
    // `keycols-invalid` reports a list that cannot be a key, and no index could serve such a list.
    let columns = listed.iter().map(|it| target.column(&it.name).filter(|it| it.can_be_key()));
    let Some(columns) = columns.collect::<Option<Vec<_>>>() else { return };
    let serves = |index: &Index| {
        let first = target.columns_at(&index.columns).next();
        first.is_some_and(|first| columns.iter().any(|column| column.name == first.name))
    };
    if !mapping.has_database_target() || !mapping.needs_key() || target.indexes().iter().any(serves)
    {
        return;
    }
    let name = mapping.name_on(Side::Target);
    let message = format!(
        "No index of {name} starts with a KEYCOLS column, so Replicat reads the whole table for \
         each update and delete"
    );
    let columns = joined(columns.iter().map(|it| Name::stored(&it.name, target.database)), ", ");
    let span = mapping.map().clause("KEYCOLS").map_or(mapping.span(), |clause| clause.span);
    found
        .add(&RULE, span, message)
        .table(mapping.source_name())
        .help(format!(
            "Create an index on {} ({columns}).",
            Pattern::stored(&name, target.database)
        ))
        .related(&target.place, format!("{name} is defined here"));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(rest: &str, index: &str) -> String {
        let map = replicat(&format!("MAP {rest};"));
        format!(
            "{map}=== s.sql\nCREATE TABLE b.t (x INT, y INT, z INT);\n\
             CREATE INDEX b.i ON b.t ({index});"
        )
    }

    #[test]
    fn only_a_leading_column_serves() {
        one(&RULE, &project("a.t, TARGET b.t, KEYCOLS (x, y)", "z, x"));
        silent(&RULE, &project("a.t, TARGET b.t, KEYCOLS (x, y)", "y, z"));
    }

    #[test]
    fn spares_an_assumed_target_and_one_that_only_gets_inserts() {
        silent(&RULE, &project("b.t, TARGET b.t, KEYCOLS (x)", "z"));
        silent(&RULE, &project("a.t, TARGET b.t, KEYCOLS (x), INSERTALLRECORDS", "z"));
        silent(&RULE, &project("a.t, TARGET b.t, KEYCOLS (missing)", "z"));
    }
}
