use std::collections::BTreeMap;

use gglint_model::{Mapping, Model, Role};
use gglint_names::{Text, upper};
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "trandata-missing",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "A captured table with no ADD TRANDATA, while others in its schema have one",
    for_owner: None,
    explanation: "\
Without supplemental logging an update does not carry the row's key, so Replicat cannot find the \
row. A table that was added to the Extract later is easily left out of the setup commands.

Check the table with INFO TRANDATA, and add ADD TRANDATA for it to the command file. The finding \
is only info, because someone may have run the command by hand.

The rule applies only if the command files name at least half of the tables that the Extract \
captures from the schema. It is silent if DDL or an export shows the table's logging, or if the \
Extract has `DDLOPTIONS ADDTRANDATA`.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
TABLE shop.price;
=== setup.oby
ADD TRANDATA shop.item
",
    good: "
=== setup.oby
ADD TRANDATA shop.item
ADD TRANDATA shop.price
",
    check: Check::Process(check),
};

/// The tables that the Extract captures from one schema.
#[derive(Default)]
struct Captured<'a> {
    with_command: usize,
    without_command: Vec<Mapping<'a>>,
}

fn check(model: &Model, found: &mut Findings) {
    let trandata = model.definitions.source.trandata();
    if trandata.is_empty()
        || model.role() != Some(Role::Capture)
        || model.option("DDLOPTIONS", "ADDTRANDATA").is_some()
    {
        return;
    }
    let mut schemas = BTreeMap::<Text, Captured>::new();
    for mapping in model.mappings().filter(|it| it.is_certain && it.source.is_exact()) {
        let Some(schema) = &mapping.source.schema else { continue };
        let captured = schemas.entry(upper(&schema.text)).or_default();
        let table = mapping.definition(Side::Source);
        if trandata.may_name(&schema.text, &mapping.source.table) {
            captured.with_command += 1;
        } else if mapping.needs_key()
            && !mapping.statement().is_broken
            && table.is_none_or(|table| table.is_table() && table.logging().is_none())
        {
            captured.without_command.push(mapping);
        }
    }
    for (schema, captured) in schemas {
        let is_usual = captured.with_command >= captured.without_command.len();
        let Some(example) = trandata.first_in(&schema).filter(|_| is_usual) else { continue };
        for mapping in captured.without_command {
            let name = mapping.source_name();
            let message = format!(
                "No ADD TRANDATA names {name}, unlike other tables of its schema, so its updates \
                 may lack their key"
            );
            let finding = found.add(&RULE, mapping.span(), message).table(name);
            finding.help(format!(
                "Check with INFO TRANDATA, and add `ADD TRANDATA {}` to the commands.",
                mapping.source
            ));
            finding.related(example, "a neighbour's command is here");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn reports_a_table_that_a_wildcard_brings_in() {
        let project = extract("TABLE a.*;")
            + "=== s.sql\nCREATE TABLE a.t (n INT PRIMARY KEY);\nCREATE TABLE a.u (n INT PRIMARY KEY);\n\
               === setup.oby\nADD TRANDATA a.t\n";
        assert_eq!(one(&RULE, &project).table.as_deref(), Some("A.U"));
    }

    #[test]
    fn spares_a_table_that_may_be_logged() {
        for more in [
            "ADD SCHEMATRANDATA shop",
            "add trandata pdb.SHOP.\"PRICE\"",
            "ADD TRANDATA shop.p*",
            "ADD TRANDATA shop.$TABLE",
            "ADD TRANDATA ${SCHEMA}.price",
            "=== s.sql\nALTER DATABASE ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;",
            "=== s.sql\nCREATE TABLE shop.price (n INT, SUPPLEMENTAL LOG DATA (ALL) COLUMNS);",
        ] {
            silent(&RULE, &format!("{}{more}\n", RULE.bad));
        }
        let minimal = "=== s.sql\nALTER DATABASE ADD SUPPLEMENTAL LOG DATA;";
        one(&RULE, &format!("{}{minimal}\n", RULE.bad));
    }

    #[test]
    fn needs_most_neighbours_to_have_a_command() {
        for instead in ["TABLE shop.price;\nTABLE shop.stock;", "TABLE depot.price;"] {
            silent(&RULE, &RULE.bad.replace("TABLE shop.price;", instead));
        }
        silent(&RULE, &RULE.bad.replace("EXTTRAIL", "SOURCEISTABLE\nEXTFILE"));
    }
}
