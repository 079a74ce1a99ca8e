//! Reads the result of gglint's dictionary query. docs/definitions.md describes the rows. Every
//! version of the format must stay readable.

mod table_rows;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Database, TableName, Text};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::table_rows::TableRows;
use crate::change::{Change, Names};
use crate::column::{Types, flag};
use crate::column_list::Sharing;
use crate::file::Content;
use crate::formats::rows::{Header, MAY_BE_WRAPPED};
use crate::input::Input;
use crate::logging::{LogGroup, Logs};
use crate::table_store::Slots;
use crate::{Column, ForeignKey, Format, Index, IndexKind, Place, Table};

const LATEST_VERSION: u8 = 2;

const COLUMNS: [&str; 12] = [
    "GGLINT_FORMAT",
    "KIND",
    "CONTAINER",
    "OWNER",
    "TABLE_NAME",
    "NAME",
    "SEQ",
    "COLUMN_NAME",
    "DETAIL",
    "FLAGS",
    "PARENT_OWNER",
    "PARENT_TABLE",
];

const KINDS: [&str; 9] =
    ["TABLE", "VIEW", "COLUMN", "PRIMARY", "UNIQUE", "UNIQUE_INDEX", "INDEX", "FOREIGN", "LOG"];

pub(crate) const NO_HEADER: &str = "the dictionary export has no header line; export it with one";

/// The read-only query whose result [`crate::read`] takes as a dictionary export.
pub fn dictionary_query(database: Database) -> Option<&'static str> {
    match database {
        Database::Oracle => Some(include_str!("../../../queries/oracle.sql")),
        Database::PostgreSql => Some(include_str!("../../../queries/postgresql.sql")),
        Database::MySql => Some(include_str!("../../../queries/mysql.sql")),
        _ => None,
    }
}

pub(crate) fn recognises(header: &Header) -> bool {
    let has = |name| header.position(name).is_some();
    has(COLUMNS[0]) || COLUMNS.into_iter().skip(1).all(has)
}

/// Whether the text holds rows of an export, with or without a header.
pub(crate) fn has_rows(upper: &str) -> bool {
    let starts = ["GGLINT-ORACLE-", "GGLINT-POSTGRESQL-", "GGLINT-MYSQL-"];
    let mut lines = upper.lines().take(100).map(|line| line.trim_start_matches('"'));
    lines.any(|line| starts.iter().any(|start| line.starts_with(start)))
}

struct Row<'a> {
    version: u8,
    kind: &'a str,
    name: &'a str,
    seq: u16,
    column: &'a str,
    detail: &'a str,
    flags: &'a str,
    parent: [&'a str; 2],
    line: u32,
}

impl Row<'_> {
    fn has(&self, flag: &str) -> bool {
        self.flags.split_ascii_whitespace().any(|own| own.eq_ignore_ascii_case(flag))
    }
}

struct Export<'a> {
    path: &'a Arc<PathBuf>,
    database: Database,
    types: Types,
    tables: Vec<TableRows>,
    sharing: &'a Sharing<'a>,
    /// The positions in `tables` by the hash of a name.
    positions: FxHashMap<u64, Slots>,
    current: usize,
    /// The columns of the current table that have been read since it became current.
    columns: Vec<Column>,
    /// The log groups of each schema or, under `None`, of the whole database.
    wide_logging: FxHashMap<Option<Text>, Vec<LogGroup>>,
    /// One file can hold the exports of several containers, and each must have its END row.
    containers: BTreeSet<Text>,
    ended: BTreeSet<Text>,
}

pub(crate) fn read(
    path: &Arc<PathBuf>,
    input: &mut Input<'_>,
    header: &Header,
    sharing: &Sharing,
) -> io::Result<Content> {
    let mut positions = [0; COLUMNS.len()];
    for (position, name) in positions.iter_mut().zip(COLUMNS) {
        let lacks = || io::Error::other(format!("the dictionary export lacks the column {name}"));
        *position = header.position(name).ok_or_else(lacks)?;
    }
    let mut export: Option<Export<'_>> = None;
    let mut refusal = None;
    let unclear = header.each_row(input, |fields, line| {
        let damaged = || format!("line {line} is not a row that the query gives");
        let fields = positions.map(|at| fields.get(at).copied().unwrap_or_default());
        let is_batch = header.is_tab_delimited() && fields[0].starts_with("gglint-mysql-");
        let fields = fields.map(|field| if is_batch { unescape(field) } else { field.into() });
        let [format, kind, container, owner, table, name, seq, column, detail, flags, parent @ ..] =
            fields.each_ref().map(|field| &**field);
        let Some((database, version)) =
            format.strip_prefix("gglint-").and_then(|rest| rest.split_once('-'))
        else {
            // Titles and prompts may stand between the rows, but a row must not be lost.
            let is_rest =
                format.is_empty() && ![table, column, flags].iter().all(|it| it.is_empty());
            if is_rest || KINDS.contains(&kind) {
                refusal.get_or_insert_with(damaged);
            }
            return;
        };
        let version = version.parse().ok().filter(|it| (1..=LATEST_VERSION).contains(it));
        let Some((database, version)) = database.parse().ok().zip(version) else {
            // The last line of a file that was cut short can end anywhere.
            if !kind.is_empty() {
                refusal = Some("a later gglint made its query; upgrade, or export again".into());
            }
            return;
        };
        // A spreadsheet may have written 1 as 1.0 or 1,0.
        let seq = seq.split(',').next().and_then(|seq| seq.parse::<f64>().ok());
        let is_numbered = seq.is_some() || column.is_empty();
        let seq = seq.unwrap_or_default() as u16;
        let row = Row { version, kind, name, seq, column, detail, flags, parent, line };
        let export = export.get_or_insert_with(|| Export::new(path, database, sharing));
        if !is_numbered || export.add([container, owner, table], &row).is_none() {
            refusal.get_or_insert_with(damaged);
        }
    })?;
    let refusal = refusal.or(unclear.map(|line| format!("line {line}: {MAY_BE_WRAPPED}")));
    match (refusal, export) {
        (None, Some(export)) if export.is_whole() => Ok(export.finish()),
        (refusal, _) => Err(io::Error::other(refusal.unwrap_or_else(|| {
            "the export lacks its END row, so it was cut short; export all rows".into()
        }))),
    }
}

/// Undoes what `mysql --batch` does to backslashes, tabs and line ends.
fn unescape(field: &str) -> Cow<'_, str> {
    if !field.contains('\\') {
        return field.into();
    }
    let pieces = field.split(r"\\").map(|piece| piece.replace(r"\t", "\t").replace(r"\n", "\n"));
    pieces.collect::<Vec<_>>().join(r"\").into()
}

fn part(text: &str) -> Option<Text> {
    (!text.is_empty()).then(|| text.into())
}

impl<'a> Export<'a> {
    fn new(path: &'a Arc<PathBuf>, database: Database, sharing: &'a Sharing<'a>) -> Self {
        let types = Types::new(path, database, true);
        let (tables, positions, columns, wide_logging, containers, ended) = Default::default();
        Self {
            path,
            database,
            types,
            tables,
            sharing,
            positions,
            current: 0,
            columns,
            wide_logging,
            containers,
            ended,
        }
    }

    fn is_whole(&self) -> bool {
        !self.ended.is_empty() && self.containers.is_subset(&self.ended)
    }

    fn add(&mut self, [container, owner, table]: [&str; 3], row: &Row<'_>) -> Option<()> {
        let place = || Place::line(self.path, row.line);
        let name =
            TableName { container: part(container), schema: part(owner), table: table.into() };
        match row.kind {
            "END" => drop(self.ended.insert(container.into())),
            "LOG" if table.is_empty() => {
                self.wide_logging.entry(name.schema.clone()).or_default().push(log_group(row))
            }
            _ if table.is_empty() => return None,
            _ => {}
        }
        if table.is_empty() {
            return Some(());
        }
        if self.tables.get(self.current).is_none_or(|current| current.table.name != name) {
            self.go_to(name, row.line);
        }
        let table_rows = &mut self.tables[self.current];
        let names: Names = part(row.column).into_iter().collect();
        let kind = match row.kind {
            "TABLE" | "VIEW" => {
                self.containers.extend((row.version > 1).then(|| container.into()));
                table_rows.own_row(row, place());
                return Some(());
            }
            "COLUMN" => {
                let flags = COLUMN_FLAGS
                    .iter()
                    .filter(|(name, _)| row.has(name))
                    .fold(flag::NUMBERED, |all, (_, flag)| all | flag);
                let declared = if row.version > 1 && row.detail.contains("VARCHAR2") {
                    self.types.get_sized(row.detail, row.has("extended"))
                } else {
                    self.types.get(row.detail)
                };
                table_rows.primary.extend(row.has("primary").then(|| row.column.into()));
                let typed_name = self.types.names.get(row.column.into(), &declared);
                let column = Column::on_line(typed_name, row.line, flags);
                self.columns.push(Column { offset: row.seq, ..column });
                return Some(());
            }
            "LOG" => {
                table_rows.parts.push((row.seq, Change::Log(log_group(row), place())));
                return Some(());
            }
            "FOREIGN" => {
                let [schema, table] = row.parent;
                let key = ForeignKey {
                    name: part(row.name),
                    columns: Default::default(),
                    parent: TableName {
                        container: part(container),
                        schema: part(schema),
                        table: table.into(),
                    },
                    enabled: !row.has("disabled"),
                    deferrable: row.has("deferrable"),
                    cascades: row.has("cascades"),
                    place: place(),
                };
                table_rows.parts.push((row.seq, Change::AddForeignKey(key, names)));
                return Some(());
            }
            "PRIMARY" => IndexKind::PrimaryKey,
            "UNIQUE" => IndexKind::UniqueConstraint,
            "UNIQUE_INDEX" => IndexKind::UniqueIndex,
            "INDEX" => IndexKind::NonUnique,
            _ => return None,
        };
        let index = Index {
            enabled: !row.has("disabled"),
            validated: !row.has("not_validated"),
            deferrable: row.has("deferrable"),
            visible: !row.has("invisible"),
            function_based: names.is_empty(),
            partial: row.has("partial"),
            has_prefix: row.has("prefix"),
            ..Index::new(part(row.name), kind, place())
        };
        table_rows.parts.push((row.seq, Change::AddIndex(index, names)));
        Some(())
    }

    /// Makes this table the current one. It is added if it is new.
    fn go_to(&mut self, name: TableName, line: u32) {
        self.leave_current();
        let slots = self.positions.entry(FxBuildHasher.hash_one(&name)).or_default();
        let known = slots.iter().copied().find(|&at| self.tables[at].table.name == name);
        self.current = known.unwrap_or_else(|| {
            let place = Place::line(self.path, line);
            let table = Table::new(name, self.database, Format::Export, place);
            slots.push(self.tables.len());
            self.tables.push(TableRows::new(table));
            self.tables.len() - 1
        });
    }

    /// The queries give a table's rows together, so its first columns are shared at once.
    fn leave_current(&mut self) {
        let Some(current) = self.tables.get_mut(self.current) else { return };
        let (list, columns) = (&mut current.table.columns, self.columns.drain(..));
        if list.is_empty() {
            *list = columns.collect();
            self.sharing.share(list);
            current.parts.shrink_to_fit();
        } else if columns.len() > 0 {
            list.edit().extend(columns);
        }
    }

    fn finish(mut self) -> Content {
        self.leave_current();
        drop(self.positions);
        // An export without any logging is probably of a target, so its logging stays unknown.
        let is_log = |(_, change): &(u16, Change)| matches!(change, Change::Log(..));
        let shows_logging = !self.wide_logging.is_empty()
            || self.tables.iter().any(|table_rows| table_rows.parts.iter().any(is_log));
        let tables = self.tables.drain(..).map(|table_rows| {
            let mut table = table_rows.finish();
            if shows_logging && table.is_known() {
                let place = table.place.clone();
                for owner in [None, table.name.schema.clone()] {
                    table.log(
                        self.wide_logging.get(&owner).map_or(&[], Vec::as_slice),
                        Format::Export,
                        &place,
                    );
                }
            }
            Arc::new(table)
        });
        Content { tables: tables.collect(), ..Content::new(Format::Export, self.database) }
    }
}

const COLUMN_FLAGS: [(&str, u16); 6] = [
    ("not_null", flag::NOT_NULL),
    ("default", flag::DEFAULT),
    ("identity", flag::IDENTITY),
    ("virtual", flag::VIRTUAL),
    ("stored", flag::STORED),
    ("invisible", flag::INVISIBLE),
];

fn log_group(row: &Row<'_>) -> LogGroup {
    let logs = match row.detail {
        "ALL" => Logs::All,
        "KEY" => Logs::Key,
        "ALWAYS" => Logs::Columns(vec![row.column.into()]),
        _ => Logs::Sometimes,
    };
    LogGroup { name: None, logs }
}
