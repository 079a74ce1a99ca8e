mod databases;
mod dialects;
mod exports;
mod goldengate;
mod keys;
mod limits;
mod losses;
mod oracle;
mod scripts;
mod sets;
mod spools;
mod undecoded;

use std::path::Path;
use std::sync::Arc;

use gglint_names::Pattern;
use gglint_tables::{
    ColumnLists, DefinitionFile, KeyKind, KeyRules, Table, TableSet, choose_key, read, read_sharing,
};

fn file(path: &str, text: impl AsRef<[u8]>) -> DefinitionFile {
    read(Path::new(path).into(), text.as_ref(), None)
}

/// A name may have a prefix, as in `HR=hr.sql`.
fn set(files: &[(&str, &str)]) -> TableSet {
    let columns = ColumnLists::default();
    let files = files.iter().map(|(name, text)| {
        let (prefix, path) = name.split_once('=').unwrap_or(("", name));
        let file = read_sharing(Path::new(path).into(), &mut text.as_bytes(), None, &columns);
        (Arc::new(file), prefix.parse().unwrap_or_default())
    });
    TableSet::build(&files.collect::<Vec<_>>())
}

fn ddl(text: &str) -> TableSet {
    set(&[("schema.sql", text)])
}

fn table<'a>(set: &'a TableSet, name: &str) -> &'a Table {
    set.get(set.matching(&Pattern::parse(name).unwrap()).next().expect(name))
}

fn key_with(table: &Table, rules: &KeyRules) -> String {
    let key = choose_key(table, rules);
    let kind = match key.kind {
        KeyKind::Primary => "primary",
        KeyKind::Unique => "unique",
        KeyKind::AllColumns => "all",
        KeyKind::Unknown => return "unknown".into(),
    };
    let columns: Vec<_> = key.columns().map(|column| column.name.as_str()).collect();
    let lob = if key.leaves_out_unbounded() == Some(true) { "+lob" } else { "" };
    format!("{kind}({}){lob}", columns.join(" "))
}

/// Every table with its key, as in `HR.A primary(ID), HR.B all(X Y)+lob`.
fn keys(set: &TableSet) -> String {
    let key = |table: &Table| format!("{} {}", table.name, key_with(table, &KeyRules::default()));
    set.iter().map(|(_, table)| key(table)).collect::<Vec<_>>().join(", ")
}

/// Each script gives these keys, whatever its line ends.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        for end in ["\n", "\r\n", "\r"] {
            let found = keys(&ddl(&text.replace('\n', end)));
            if found != *expected {
                wrong.push(format!("{text}\n  gave {found}\n  not {expected} ({end:?})"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// Each column with its marks: `!` NOT NULL, `=` a default, `#` identity, `~` computed and `?`
/// invisible.
fn columns(table: &Table) -> String {
    let columns = table.columns().iter().map(|column| {
        let marks = [
            (column.is_nullable() == Some(false), '!'),
            (column.has_default(), '='),
            (column.is_identity(), '#'),
            (column.is_computed(), '~'),
            (column.is_invisible(), '?'),
        ];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
        format!("{}{marks}", column.name)
    });
    columns.collect::<Vec<_>>().join(" ")
}

/// The columns that every update logs, with `?` after those that may be logged.
fn logged(table: &Table) -> String {
    let names = table.columns().iter().filter_map(|column| match table.is_logged(column) {
        Some(true) => Some(column.name.to_string()),
        Some(false) => None,
        None => Some(format!("{}?", column.name)),
    });
    names.collect::<Vec<_>>().join(" ")
}
