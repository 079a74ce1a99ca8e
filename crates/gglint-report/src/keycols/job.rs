//! The steps that a new key needs outside the parameter files, in their order.

use std::io::{self, Write};

use gglint_model::wording::joined;
use gglint_model::{KeyedStatement, Role, RouteKey};
use gglint_names::{Database, Name, Pattern};
use gglint_project::fixes::keys::KeyPlan;
use gglint_tables::{Index, Table};

use super::sql::SqlTable;
use super::{Keycols, heading, line};
use crate::listing::{group, title};
use crate::output::Output;

/// A step's sentence, and the commands or remarks below it.
type Step = (String, Vec<String>);

pub(super) fn write(
    out: &mut Output,
    all: &Keycols,
    key: &RouteKey,
    plan: &KeyPlan,
) -> io::Result<()> {
    let source = SqlTable::source(&all.routes.origin());
    let keyed = key.statements.iter().filter(|it| it.exemption.is_none());
    let targets = keyed.map(|it| (it.leg.mapping(), &it.columns[..]));
    let targets = targets.filter(|(mapping, _)| mapping.has_database_target());
    let targets: Vec<_> = targets.map(|(it, columns)| (SqlTable::target(&it), columns)).collect();

    let mut proofs =
        vec![format!("-- On the source{}", source.container()), source.proof(&key.columns)];
    let mut indexes = Vec::new();
    for (target, columns) in &targets {
        let proof = target.proof(columns);
        if !proofs[2..].contains(&proof) {
            proofs.extend([format!("-- On the target{}", target.container()), proof]);
            indexes.push(index(target, columns));
        }
    }
    let mut steps = vec![
        (
            "Prove the key. If a query finds a row, stop: Replicat could change the wrong row."
                .to_owned(),
            proofs,
        ),
        logging(&source, &key.columns),
    ];
    if !indexes.is_empty() {
        steps.push(("Index the key on the target.".to_owned(), indexes));
    }
    steps.extend(restarts(&Vec::from_iter(plan.changed.iter().map(|&at| &key.statements[at]))));

    writeln!(out)?;
    heading(out, "The rest of the job")?;
    for (number, (sentence, details)) in (1..).zip(steps) {
        line(out, 0, &format!("{number}. {sentence}"))?;
        details.iter().try_for_each(|detail| line(out, 5, detail))?;
    }
    Ok(())
}

fn logging(source: &SqlTable, columns: &[Name]) -> Step {
    let is_logged = |table: &Table| {
        columns
            .iter()
            .all(|name| table.column(name).and_then(|it| table.is_logged(it)) == Some(true))
    };
    if source.definition.is_some_and(is_logged) {
        return (
            "The definitions show that the source already logs the key.".to_owned(),
            Vec::new(),
        );
    }
    let options = match source.database {
        Database::Oracle => format!(", COLS ({})", joined(columns, ", ")),
        Database::PostgreSql => ", ALLCOLS".to_owned(),
        Database::MySql => {
            let check = "SHOW VARIABLES LIKE 'binlog_row_image';".to_owned();
            return (
                "Make sure that the source logs whole rows. This must show FULL.".to_owned(),
                vec![check],
            );
        }
        _ => String::new(),
    };
    let command =
        format!("ADD TRANDATA {}{options}", Pattern::stored(&source.name, source.database));
    ("Log the key on the source, after DBLOGIN.".to_owned(), vec![command])
}

/// The command that creates the index, or a remark on the index that is there.
fn index(target: &SqlTable, columns: &[Name]) -> String {
    let existing = target.definition.and_then(|table| {
        let is_listed = |own: &str| columns.iter().any(|it| it.matches(own, table.database));
        let serves = |index: &&Index| {
            index.enabled
                && !index.partial
                && !index.function_based
                && index.columns.len() == columns.len()
                && table.columns_at(&index.columns).all(|it| is_listed(&it.name))
        };
        table.indexes().iter().filter(serves).min_by_key(|index| index.kind)
    });
    match existing {
        Some(index) if index.is_unique() => format!("-- {} already has the {index}.", target.name),
        Some(index) => format!(
            "-- {} has the {index}. Only a unique one would stop a duplicate row.",
            target.name
        ),
        None => target.unique_index(columns),
    }
}

/// Writers restart before Replicats, so that no record lacks a column that its reader needs.
fn restarts(changed: &[&KeyedStatement]) -> Vec<Step> {
    let commands = |is_replicat: bool| {
        let (keyword, mut all) = (if is_replicat { "REPLICAT" } else { "EXTRACT" }, Vec::new());
        let models = changed.iter().map(|it| it.leg.model);
        for model in models.filter(|it| (it.role() == Some(Role::Apply)) == is_replicat) {
            let lines = match group(model) {
                Some(name) => {
                    vec![format!("STOP {keyword} {name}"), format!("START {keyword} {name}")]
                }
                None => vec![format!(
                    "-- The process that reads {} ({})",
                    model.parsed.root.name(),
                    title(model)
                )],
            };
            if !all.contains(&lines[0]) {
                all.extend(lines);
            }
        }
        all
    };
    let mut steps = Vec::new();
    if changed.iter().any(|it| it.leg.mapping().map().hashes_key()) {
        let warning = "A @RANGE without columns hashes the key, so rows will move between its slices. Let all the slices catch up, and stop them all before you start one.";
        steps.push((warning.to_owned(), Vec::new()));
    }
    let each = [
        (
            "Deploy the files. Once the transactions that began before the logging are captured, restart:",
            commands(false),
        ),
        (
            "Once it has applied the records that were written with the old key, restart:",
            commands(true),
        ),
    ];
    let each = each.into_iter().filter(|(_, commands)| !commands.is_empty());
    steps.extend(each.map(|(sentence, commands)| (sentence.to_owned(), commands)));
    steps
}
