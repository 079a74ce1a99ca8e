//! Reads DEFGEN files of every version.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Database, Text};
use rustc_hash::FxHashMap;

use super::report::{database_named, stored_name};
use crate::capacity::{ANY_LENGTH, Capacity, Exact, Repertoire, SECOND, Strings, Time, Unit, Zone};
use crate::column::{Declared, TypedNames, flag};
use crate::file::Content;
use crate::input::Input;
use crate::{Column, DataType, Format, KeyInUse, Place, Problem, Side, Table, TypeKind};

const START: &str = "Definition for table ";

// Positions among the numbers that follow a column's name.
const DATA_TYPE: usize = 0;
const LENGTH: usize = 1;
const SCALE: usize = 3;
/// The smallest part of a date that the column holds: 5 is the second, and 6 its fraction.
const SMALLEST_PART: usize = 11;
const KEY: usize = 16;
const SUB_TYPE: usize = 17;
const LOB_TYPE: usize = 21;

pub(crate) fn recognises(head: &str) -> bool {
    let mut lines = head.lines().take(100).map(str::trim_start);
    lines.any(|line| line.starts_with("*+- Defgen version") || line.starts_with(START))
}

struct PendingTable {
    table: Table,
    /// The number on the `Columns:` line, which precedes the columns.
    count: Option<usize>,
    columns: Vec<Column>,
    key: Vec<Text>,
}

pub(crate) fn read(
    path: &Arc<PathBuf>,
    input: &mut Input<'_>,
    database: Option<Database>,
) -> io::Result<Content> {
    let mut content = Content::new(Format::Defgen, database.unwrap_or_default());
    let mut types: FxHashMap<_, Arc<Declared>> = FxHashMap::default();
    let mut declare = |numbers: &[i64], database, is_oracle| {
        let kind = kind_of(numbers);
        let capacity = if is_oracle { oracle_capacity(numbers, kind) } else { Capacity::Unknown };
        let declared = types.entry((kind, capacity)).or_insert_with(|| {
            let text = if kind == TypeKind::Lob { "LOB" } else { "" }.into();
            Declared::new(path, DataType { kind, text, capacity, database, ..DataType::default() })
        });
        declared.clone()
    };
    let mut names = TypedNames::default();
    // The fields are understood only for Oracle, and an old file does not name its database.
    let mut is_oracle = false;
    let mut open: Option<PendingTable> = None;
    input.each_line(|line, number| {
        let line = line.trim();
        if let Some(name) = line.strip_prefix("Database type:") {
            content.database = database_named(name).unwrap_or(content.database);
            is_oracle = database_named(name) == Some(Database::Oracle);
        } else if let Some(name) = line.strip_prefix(START) {
            content.tables.extend(open.take().map(|open| open.close(false)));
            // A template's name may follow.
            let name =
                if name.contains('"') { name } else { name.split(' ').next().unwrap_or(name) };
            open = stored_name(name).map(|name| PendingTable {
                table: Table::new(
                    name,
                    content.database,
                    Format::Defgen,
                    Place::line(path, number),
                ),
                count: None,
                columns: Vec::new(),
                key: Vec::new(),
            });
            if open.is_none() {
                let place = Place::line(path, number);
                content.problems.push(Problem::new(&place, "this table's name cannot be read"));
            }
        } else if line.starts_with("End of definition") {
            content.tables.extend(open.take().map(|open| open.close(true)));
        } else if let Some(open) = &mut open {
            if let Some(count) = line.strip_prefix("Columns:") {
                open.count = count.trim().parse().ok();
            } else if let Some((name, numbers)) = column_line(line).filter(|_| open.count.is_some())
            {
                let declared = declare(&numbers, content.database, is_oracle);
                open.columns.push(Column::on_line(
                    names.get(name.into(), &declared),
                    number,
                    flag::NULLABILITY_UNKNOWN,
                ));
                open.key.extend((numbers[KEY] != 0).then(|| name.into()));
            }
        }
    })?;
    content.tables.extend(open.map(|open| open.close(false)));
    Ok(content)
}

type Numbers = smallvec::SmallVec<[i64; 24]>;

fn column_line(line: &str) -> Option<(&str, Numbers)> {
    let (name, rest) = match line.strip_prefix('"') {
        Some(quoted) => quoted.rsplit_once('"')?,
        None => line.split_once([' ', '\t'])?,
    };
    let numbers: Numbers =
        rest.split_ascii_whitespace().map_while(|word| word.parse().ok()).collect();
    (numbers.len() > KEY).then_some((name, numbers))
}

/// What the file shows of an Oracle column's values. Its lengths are those of GoldenGate's own
/// buffers, so it does not show a number's precision or the digits of a fraction of a second.
fn oracle_capacity(numbers: &[i64], kind: TypeKind) -> Capacity {
    let time = |step, zone| {
        Capacity::Time(Time { years: Some((1, 9999)), has_time_of_day: true, step, zone })
    };
    let text = |length, unit, is_nominal| {
        Capacity::String(Strings { length, unit, repertoire: Repertoire::Unknown, is_nominal })
    };
    let is_text = matches!(numbers[DATA_TYPE], 0 | 64) && numbers.get(SUB_TYPE) == Some(&0);
    match kind {
        TypeKind::Number => i16::try_from(numbers[SCALE]).map_or(Capacity::Unknown, |scale| {
            Capacity::Exact(Exact { whole_digits: None, scale: scale.into(), ..Exact::ANY })
        }),
        TypeKind::Temporal if numbers[SMALLEST_PART] == 5 => time(Some(SECOND), Zone::Without),
        TypeKind::Temporal if numbers[SMALLEST_PART] == 6 => time(None, Zone::Unknown),
        TypeKind::Lob => text(ANY_LENGTH, Unit::Bytes, true),
        TypeKind::Character | TypeKind::Scalar if is_text => u32::try_from(numbers[LENGTH])
            .map_or(Capacity::Unknown, |length| text(length, Unit::Buffer, false)),
        _ => Capacity::Unknown,
    }
}

fn kind_of(numbers: &[i64]) -> TypeKind {
    let lob_type = numbers.get(LOB_TYPE);
    match numbers[DATA_TYPE] {
        _ if lob_type.is_some_and(|&lob| lob != 0) && numbers[KEY] == 0 => TypeKind::Lob,
        // In older files nothing tells a LOB from a wide VARCHAR.
        _ if lob_type.is_none() && numbers[KEY] == 0 && numbers[LENGTH] >= 4000 => {
            TypeKind::Unknown
        }
        130..=139 => TypeKind::Number,
        192 => TypeKind::Temporal,
        64 if numbers.get(SUB_TYPE) == Some(&0) => TypeKind::Character,
        _ => TypeKind::Scalar,
    }
}

impl PendingTable {
    fn close(self, has_end: bool) -> Arc<Table> {
        let Self { mut table, count, columns, key } = self;
        let place = table.place.clone();
        let is_whole = has_end && count == Some(columns.len());
        let viable = columns.iter().filter(|column| column.can_be_key()).count();
        let may_be_lob = |column: &&Column| column.data_type().kind == TypeKind::Unknown;
        let doubtful = columns.iter().filter(may_be_lob).filter(|it| it.can_be_key()).count();
        // If the doubtful columns are LOBs the table has no key, and otherwise it has a key.
        let is_in_doubt = doubtful > 0 && key.len() + doubtful == viable;
        // A copy has no spare capacity, which the allocator may not take back from the original.
        table.columns = columns.iter().cloned().collect();
        if let Err(cause) = table.check_limits() {
            table.make_unknown(&place, &cause);
        } else if !is_whole {
            table.make_unknown(&place, "its definition is cut short or damaged");
        } else if !is_in_doubt && (key.len() > 1 || (key.len() == 1 && viable > 1)) {
            // DEFGEN marks every viable column of a keyless table. If there is only one such
            // column, it may as well be a primary key, so the key stays unknown.
            let key = KeyInUse { all_columns: key.len() == viable, columns: key, time: 0, place };
            table.rare_facts_mut().keys_in_use[Side::Source as usize] = Some(Box::new(key));
        }
        Arc::new(table)
    }
}
