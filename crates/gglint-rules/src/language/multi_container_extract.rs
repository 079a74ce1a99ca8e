use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_model::Model;
use gglint_names::{Database, NameKind};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "multi-container-extract",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "An Extract over several containers, on release 23ai or later",
    for_owner: None,
    explanation: "\
Oracle Database 23ai does not support one Extract for several PDBs. Before the database moves to \
23ai, register an Extract in each PDB.

The finding is a warning because an Extract at the root still works against an older database. \
The rule is silent if the Extract has MININGUSER, because downstream capture stays at the root.",
    bad: r#"
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE pdba.shop.item;
TABLE pdbb.shop.item;
=== gglint.toml
release = "23"
"#,
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    if model.settings.release < Some(Release::V23)
        || !model.is(ProcessKind::Extract)
        || model.modes.has(Mode::Pump)
        || model.database(model.own_side()) != Database::Oracle
        || model.named("NOUSERID").next().is_some()
        || ["MININGUSER", "MININGUSERALIAS"]
            .iter()
            .any(|it| model.option("TRANLOGOPTIONS", it).is_some())
    {
        return;
    }
    let containers = model.entries.iter().filter_map(|entry| {
        let container =
            entry.source.container.as_ref().filter(|it| it.kind != NameKind::Unknown)?;
        Some((entry, container, model.statement(entry.statement).branch))
    });
    let Some((_, first, first_branch)) = containers.clone().next() else { return };
    let first = first.folded(Database::Oracle);
    let mut beyond = containers.filter(|&(_, name, branch)| {
        !name.is_exact()
            || !name.matches(&first, Database::Oracle)
                && !model.parsed.exclusive(first_branch, branch)
    });
    if let Some((entry, ..)) = beyond.next() {
        let catalog = entry.source_catalog.map(|at| model.statement(at).span);
        let message = "This Extract reads several containers, but Oracle Database 23ai supports \
                       only one Extract for each PDB";
        found
            .add(&RULE, catalog.unwrap_or(model.map(entry).source.span), message)
            .help("Before the database moves to 23ai, register an Extract in each PDB.");
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, on};
    use super::RULE;
    use crate::testing::{lines, silent};

    #[test]
    fn a_second_container_or_a_wildcard_is_reported() {
        let two = extract("SOURCECATALOG pdba\nTABLE a.b;\nSOURCECATALOG pdbb");
        assert_eq!(lines(&RULE, &on("23", &two)), [6]);
        assert_eq!(lines(&RULE, &on("23", &extract("TABLE *.a.b;"))), [4]);
        silent(&RULE, &on("21", &two));
    }

    #[test]
    fn one_container_and_downstream_capture_are_fine() {
        silent(&RULE, &on("23", &extract("TABLE pdba.a.b;\nTABLE PDBA.a.c;")));
        silent(&RULE, &on("23", &extract("TRANLOGOPTIONS MININGUSERALIAS m\nTABLE *.a.b;")));
    }
}
