//! The script that made a schema, the server's own dump and our query must all agree.

use std::io::Write;
use std::process::{Command, Stdio};

use gglint_names::Database;
use gglint_tables::{KeyRules, TableSet, dictionary_query};

use crate::{key_with, keys, logged, set, table};

fn run(command: &str, input: &str) -> String {
    run_words(&command.split(' ').collect::<Vec<_>>(), input)
}

fn run_words(words: &[&str], input: &str) -> String {
    let command = &words.join(" ");
    let mut child = Command::new(words[0])
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect(command);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command}");
    String::from_utf8(output.stdout).unwrap()
}

fn setting(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set; run .ci/databases"))
}

/// A line for each table, with all that the three must agree on.
fn facts(set: &TableSet) -> Vec<String> {
    assert_eq!(set.problems(), []);
    let facts = set.iter().map(|(_, table)| {
        let columns = table.columns().iter().map(|column| {
            let data_type = column.data_type();
            let marks = (column.is_nullable(), column.is_mandatory(), column.left_out());
            format!("{} {:?} {:?} {marks:?}", column.name, data_type.length, data_type.precision)
        });
        let mut parents: Vec<_> =
            table.foreign_keys().iter().map(|key| (set.parent(table, key), key.cascades)).collect();
        parents.sort();
        let identity = table.unsupported_replica_identity().map(|(identity, _)| identity);
        let partitions = (table.is_partitioned(), set.partitioned_table(table));
        let others = (table.has_enforced_unique_key(), identity, partitions, parents);
        let key = key_with(table, &KeyRules::default());
        format!("{} {key} | {:?} {others:?}", table.name, columns.collect::<Vec<_>>())
    });
    facts.collect()
}

/// The script gives each table's key in a comment that starts with `-- key: `.
fn compare(script: &str, dump: &str, export: &str) {
    let exported = facts(&set(&[("tables.csv", export)]));
    let mut expected: Vec<_> =
        script.lines().filter_map(|line| line.strip_prefix("-- key: ")).collect();
    let mut keys: Vec<_> = exported.iter().map(|line| line.split(" | ").next().unwrap()).collect();
    expected.sort();
    keys.sort();
    assert_eq!(keys, expected);
    for text in [dump, script] {
        let read = facts(&set(&[("schema.sql", text)]));
        exported.iter().zip(&read).for_each(|(exported, read)| assert_eq!(read, exported));
        assert_eq!(read.len(), exported.len());
    }
}

#[test]
#[ignore = "needs PostgreSQL and MariaDB; .ci/databases runs it"]
fn postgresql_agrees() {
    let login =
        format!("-h 127.0.0.1 -p {} -U gglint -d postgres", setting("GGLINT_POSTGRESQL_PORT"));
    let psql = format!("psql -X -v ON_ERROR_STOP=1 --csv {login}");
    let script = include_str!("postgresql.sql");
    run(&psql, script);
    let export = run(&psql, dictionary_query(Database::PostgreSql).unwrap());
    let exported = set(&[("tables.csv", &export)]);
    let identities = exported.iter().filter_map(|(_, table)| {
        Some(format!("{} {}", table.name, table.unsupported_replica_identity()?.0))
    });
    assert_eq!(
        identities.collect::<Vec<_>>(),
        [
            "mill.reading_2027 NOTHING",
            "mill.stone NOTHING",
            r#"Mill Two.Sack, "large" USING INDEX"#
        ]
    );
    assert!(exported.partitioned_table(table(&exported, "mill.reading_2026")).is_some());
    for options in ["", " --clean --if-exists --inserts --quote-all-identifiers"] {
        compare(script, &run(&format!("pg_dump {login}{options}"), ""), &export);
    }
}

#[test]
#[ignore = "needs PostgreSQL and MariaDB; .ci/databases runs it"]
fn mariadb_agrees() {
    let login = format!(
        "--no-defaults -h 127.0.0.1 -P {} -u root --default-character-set=utf8mb4",
        setting("GGLINT_MARIADB_PORT")
    );
    let script = include_str!("mysql.sql");
    run(&format!("mariadb {login}"), script);
    let export =
        run(&format!("mariadb {login} --batch"), dictionary_query(Database::MySql).unwrap());
    for options in ["", " --compact --skip-extended-insert"] {
        let dump = format!("mariadb-dump {login} --routines --databases mill{options}");
        compare(script, &run(&dump, ""), &export);
    }
}

/// What the Oracle query gives over the stand-in views, once these statements have changed them.
fn stand_in_export(changes: &[&str]) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/oracle/export.py");
    let query = dictionary_query(Database::Oracle).unwrap();
    run_words(&[&[&setting("GGLINT_PYTHON"), script], changes].concat(), query)
}

#[test]
#[ignore = "needs sqlglot and DuckDB; .ci/databases runs it"]
fn the_stand_in_for_oracle_agrees() {
    let (script, export) = (include_str!("oracle.sql"), stand_in_export(&[]));
    compare(script, script, &export);
    let commands = "ADD SCHEMATRANDATA shop\nADD SCHEMATRANDATA yard, ALLCOLS";
    for files in [&[("a.csv", &*export)][..], &[("a.sql", script), ("a.oby", commands)]] {
        let set = set(files);
        let names = ["mill.bin", "mill.sack", "mill.stone", "shop.visit", "yard.cart"];
        let logged = names.map(|name| logged(table(&set, name)));
        // DDL cannot show that a table has no logging.
        let stone = if files.len() == 1 { "" } else { "ID?" };
        assert_eq!(logged, ["NO SITE KG", "ID", stone, "DOOR SEEN", "ID KG"]);
    }
}

#[test]
#[ignore = "needs sqlglot and DuckDB; .ci/databases runs it"]
fn the_stand_in_for_an_earlier_oracle_tells_indexes_by_name() {
    let export = stand_in_export(&[
        "ALTER TABLE dba_indexes DROP constraint_index",
        "UPDATE dba_constraints SET constraint_name = 'OTHER' WHERE table_name = 'SACK'",
        "UPDATE dba_cons_columns SET constraint_name = 'OTHER' WHERE constraint_name = 'SACK_PK'",
    ]);
    let script = include_str!("oracle.sql");
    assert_eq!(keys(&set(&[("a.csv", &export)])), keys(&set(&[("a.sql", script)])));
}
