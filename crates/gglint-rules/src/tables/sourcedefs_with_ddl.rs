use gglint_catalog::ProcessKind;
use gglint_model::wording::list_at_most;
use gglint_model::{Ddl, Mapping, Model, SourceDefsUsage, TableKey};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "sourcedefs-with-ddl",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A SOURCEDEFS file that defines a table whose DDL is replicated",
    for_owner: Some("Replication stops at the next change to this table's structure."),
    explanation: "\
Replicat abends at the first DDL on a table whose definition comes from a SOURCEDEFS file, \
because the file cannot follow the change. Replicat applies the DDL in its trail even if it has \
no DDL parameter of its own.

Take the table out of the file, or exclude it in the DDL parameter.

The rule needs the SOURCEDEFS file, and a DDL parameter that selects the table. It reads the \
Extract's DDL parameter, or the Replicat's if the Extract is not known. It is silent where [the \
file is ignored](sourcedefs-ignored.md). If `release` is not set, the finding is only info.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
SOURCEDEFS ./dirdef/shop.def OVERRIDE
DDL INCLUDE MAPPED
MAP shop.item, TARGET shop_dr.item;
=== dirdef/shop.def
Definition for table SHOP.ITEM
Columns: 2
ITEM_NO 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2
LABEL 64 30 56 0 0 1 0 30 30 0 0 0 0 0 1 0 0 0
End of definition
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE MAPPED
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for defs in model.source_defs().filter(|it| it.has_file() && model.is(ProcessKind::Replicat)) {
        let (severity, condition) = match defs.usage {
            SourceDefsUsage::Used => (Severity::Warning, ""),
            SourceDefsUsage::Unknown => (Severity::Info, ", unless the trail has definitions"),
            SourceDefsUsage::Ignored { .. } => continue,
        };
        let is_hit = |mapping: &Mapping| {
            mapping.is_checkable() && defs.copy_of(mapping).is_some() && gets_ddl(model, mapping)
        };
        let mut tables: Vec<_> =
            model.mappings().filter(is_hit).map(|mapping| mapping.source_name()).collect();
        tables.sort();
        tables.dedup();
        if tables.is_empty() {
            continue;
        }
        let message = format!(
            "This file defines {}, whose DDL is replicated, so Replicat abends at the first such \
             DDL{condition}",
            list_at_most(&tables, 3)
        );
        let finding = found.add(&RULE, defs.statement.span, message).ogg("OGG-00513");
        finding.help("Take the tables out of the file, or exclude them in the DDL parameter.");
        finding.covers(tables).at_most(severity);
    }
}

/// Whether an ALTER TABLE on the source reaches this mapping.
fn gets_ddl(model: &Model, mapping: &Mapping) -> bool {
    let Some(target) = mapping.target().filter(|_| model.gaps.is_empty()) else { return false };
    let is_applied = model.ddl().map(|ddl| ddl.carries("ALTER", &target) == Some(true));
    let Some(capture) = model.upstream.capture() else { return is_applied == Some(true) };
    let supply = model.upstream.supply(&TableKey::new(mapping.source, None));
    let captured = supply.steps.first().zip(capture.facts.ddl.as_deref());
    is_applied != Some(false)
        && supply.may_arrive()
        && captured.is_some_and(|(step, statement)| {
            Ddl { statement }.carries("ALTER", &step.source.pattern()) == Some(true)
        })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn spares_a_table_without_ddl_or_outside_the_file() {
        for (old, new) in [
            ("DDL INCLUDE MAPPED\n", ""),
            ("INCLUDE MAPPED", "INCLUDE MAPPED EXCLUDE OBJNAME shop_dr.item"),
            ("INCLUDE MAPPED", "INCLUDE MAPPED OPTYPE CREATE"),
            ("SHOP.ITEM", "SHOP.PRICE"),
        ] {
            silent(&RULE, &RULE.bad.replace(old, new));
        }
    }

    #[test]
    fn goes_by_whether_the_file_is_used() {
        let plain = RULE.bad.replace(" OVERRIDE", "");
        let on = |release: &str| format!("{plain}=== gglint.toml\nrelease = '{release}'\n");
        assert_eq!(one(&RULE, &plain).severity, "info");
        assert_eq!(one(&RULE, &on("11.2")).severity, "warning");
        silent(&RULE, &on("19"));
    }

    #[test]
    fn goes_by_what_the_extract_captures() {
        let extract = |ddl: &str| {
            format!("=== e.prm\nEXTRACT e\nUSERIDALIAS s\n{ddl}\nEXTTRAIL aa\nTABLE shop.item;\n")
        };
        one(&RULE, &(RULE.bad.replace("DDL INCLUDE MAPPED\n", "") + &extract("DDL")));
        silent(&RULE, &(RULE.bad.to_owned() + &extract("")));
    }
}
