use gglint_catalog::{Mode, ProcessKind};
use gglint_model::Model;
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "transient-key-not-deferrable",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "HANDLETPKUPDATE on a target whose key is not deferrable",
    for_owner: Some(
        "A bulk change of keys makes rows clash in the copy, which can overwrite a row or stop \
         replication.",
    ),
    explanation: "\
An update that shifts keys can fail with a duplicate key, or overwrite a live row under \
HANDLECOLLISIONS. `UPDATE t SET id = id + 1` is one statement on the source but many on the \
target, where two rows share a key for a moment. HANDLETPKUPDATE defers the constraint to get \
past that, which works only if the key is DEFERRABLE. Otherwise REPERROR or HANDLECOLLISIONS \
decides what happens to the duplicate.

The usual remedy is to remove HANDLETPKUPDATE. Oracle Database 11.2.0.2 and later, and an \
integrated Replicat, need neither it nor a deferrable key. Otherwise make the key DEFERRABLE \
INITIALLY IMMEDIATE.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.shelf, TARGET shop_dr.shelf, HANDLETPKUPDATE;
=== schema.sql
CREATE TABLE shop_dr.shelf (shelf_no NUMBER PRIMARY KEY, aisle NUMBER);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.shelf, TARGET shop_dr.shelf;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    if !model.is(ProcessKind::Replicat) || model.modes.has(Mode::Integrated) {
        return;
    }
    let root = model.named("HANDLETPKUPDATE").next().map(|statement| statement.span);
    if root.is_none() && model.with_rare_options().next().is_none() {
        return;
    }
    for mapping in model.mappings() {
        let own = model.rare_option(mapping.entry, "HANDLETPKUPDATE").map(|clause| clause.span);
        let Some(setting) = own.or(root).filter(|_| mapping.is_checkable() && mapping.needs_key())
        else {
            continue;
        };
        let Some(target) = mapping.own_target() else { continue };
        let key = mapping.key(Side::Target).index().or(target.primary_key());
        let Some(key) = key.filter(|key| key.enabled && !key.deferrable) else { continue };
        let message = format!(
            "The {key} of {} is not deferrable, so HANDLETPKUPDATE cannot get an update through a \
             passing duplicate",
            mapping.name_on(Side::Target)
        );
        let finding = found.add(&RULE, own.unwrap_or(mapping.span()), message);
        finding.table(mapping.source_name()).related(&key.place, "the key is defined here").help(
            "Remove HANDLETPKUPDATE, which Oracle Database 11.2.0.2 and later do not need, or make \
             the key DEFERRABLE INITIALLY IMMEDIATE.",
        );
        if own.is_none() {
            finding.related(setting, "set for every MAP here");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(body: &str, key: &str) -> String {
        format!("{}=== s.sql\nCREATE TABLE b.t (id NUMBER {key});", replicat(body))
    }

    #[test]
    fn the_root_parameter_reaches_each_map() {
        assert_eq!(
            lines(&RULE, &project("HANDLETPKUPDATE\nMAP a.*, TARGET b.*;", "PRIMARY KEY")),
            [4]
        );
    }

    #[test]
    fn spares_a_key_that_defers_is_absent_or_is_assumed() {
        let map = "MAP a.t, TARGET b.t, HANDLETPKUPDATE;";
        silent(&RULE, &project(map, "PRIMARY KEY DEFERRABLE INITIALLY IMMEDIATE"));
        silent(&RULE, &project(map, "NOT NULL"));
        silent(&RULE, &project(&map.replace("a.t", "b.t"), "PRIMARY KEY"));
        silent(&RULE, &project("MAP a.t, TARGET b.t;", "PRIMARY KEY"));
    }
}
