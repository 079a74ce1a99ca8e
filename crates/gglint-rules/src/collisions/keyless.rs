use gglint_model::{Mapping, Switch};
use gglint_tables::{KeyKind, Side};

use crate::key_repair::repair_advice;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "handlecollisions-keyless",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "HANDLECOLLISIONS on a target that enforces no unique key",
    for_owner: Some("Rows that arrive twice are stored twice, so the copy can hold duplicates."),
    explanation: "\
Rows that were inserted during a load end up in the target twice. HANDLECOLLISIONS learns that a \
row is already there from the database's duplicate-key error, and a table with no enforced \
primary key or unique index never raises that error.

Add a unique key to the target, or load it at a known commit sequence number (CSN) or while the \
source is quiet. KEYCOLS does not help: it tells Replicat how to find a row, but does not stop a \
duplicate.

If gglint has no definition of the target, it reports the table when the source has no key.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (visit_no), HANDLECOLLISIONS;
=== schema.sql
CREATE TABLE shop_dr.visit (visit_no NUMBER NOT NULL, door NUMBER);
CREATE INDEX shop_dr.visit_ix ON shop_dr.visit (visit_no);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (visit_no),
  FILTER (@GETENV ('TRANSACTION', 'CSN') > 4815162342);
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    if !mapping.is_on(Switch::HandleCollisions) {
        return;
    }
    let state = mapping.in_force(Switch::HandleCollisions);
    if !state.is_certain
        || !mapping.has_database_target()
        || !mapping.needs_key()
        || mapping.hides_options()
    {
        return;
    }
    let side = mapping.side_with_known_key();
    let Some(key) = mapping.key(side).natural else { return };
    // A process report or a dictionary view shows that no key is usable, but not whether the
    // database enforces one.
    let lack = match key.table.has_enforced_unique_key() {
        Some(false) => "enforces no unique key",
        None if key.kind == KeyKind::AllColumns => "has no usable unique key",
        _ => return,
    };
    let name = mapping.name_on(side);
    let subject = match side {
        Side::Target => format!("{name} {lack}"),
        Side::Source => format!("{name} {lack}, and its target presumably has none either"),
    };
    let message = format!(
        "{subject}, so HANDLECOLLISIONS cannot see a duplicate: an insert that overlaps the load \
         is applied twice"
    );
    let finding = found.add(&RULE, mapping.span(), message).table(mapping.source_name());
    finding.help(format!(
        "Give the target a primary key or a unique index{}, or load it at a known CSN and \
         replicate from there.",
        if mapping.map().clause("KEYCOLS").is_some() { " (KEYCOLS enforces nothing)" } else { "" }
    ));
    if let Some(advice) = repair_advice(&key) {
        finding.help(advice);
    }
    if let Some(switch) = state.set_at {
        finding.related(switch, "collision handling is turned on here");
    }
    finding.related(key.place(), format!("{name} is defined here"));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{one, silent};

    fn project(options: &str, ddl: &str) -> String {
        format!(
            "REPLICAT r\nUSERIDALIAS t\nHANDLECOLLISIONS\nMAP a.t, TARGET b.t{options};\n\
             === s.sql\n{ddl}"
        )
    }

    #[test]
    fn a_keyless_source_stands_in_only_for_an_unknown_target() {
        let source = "CREATE TABLE a.t (x NUMBER);\n";
        assert!(one(&RULE, &project("", source)).text.contains("presumably"));
        silent(&RULE, &project("", &format!("{source}CREATE TABLE b.t (x NUMBER PRIMARY KEY);")));
    }

    #[test]
    fn what_counts_is_enforcement_and_not_the_key_in_use() {
        silent(&RULE, &project("", "CREATE TABLE b.t (x NUMBER PRIMARY KEY ENABLE NOVALIDATE);"));
        one(&RULE, &project("", "CREATE TABLE b.t (x NUMBER PRIMARY KEY DISABLE);"));
    }

    #[test]
    fn silent_for_a_map_that_opts_out_or_only_inserts() {
        for options in [", NOHANDLECOLLISIONS", ", INSERTALLRECORDS"] {
            silent(&RULE, &project(options, "CREATE TABLE b.t (x NUMBER);"));
        }
    }
}
