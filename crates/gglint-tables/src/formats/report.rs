//! Reads report files and `ggserr.log`. Messages are recognised by their text, because old releases
//! print them without a code and over several lines.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Case, Database, Pattern, TableName, Text, same_ignoring_case};
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use crate::column::{Declared, TypedName, flag};
use crate::file::Content;
use crate::input::Input;
use crate::{Column, DataType, Format, KeyInUse, MAX_COLUMNS, Place, Side, Table};

const KEY_COLUMNS: &str = "following key columns for ";
const NO_KEY: &str = "unique key is defined for table";
const RESOLVED: &str = " resolved (entry ";
const PRODUCT: &str = "Oracle GoldenGate ";

pub(crate) fn recognises(head: &str) -> bool {
    let banners = ["Oracle GoldenGate Capture", "Oracle GoldenGate Delivery", KEY_COLUMNS, NO_KEY];
    banners.iter().chain(&["INFO    OGG-", "WARNING OGG-"]).any(|mark| head.contains(mark))
}

/// Whether a line of a report gives a table's key, or names the product at the top.
pub fn is_key_or_banner(line: &str) -> bool {
    line.contains(KEY_COLUMNS) || line.contains(NO_KEY) || line.trim_start().starts_with(PRODUCT)
}

/// Reads a database's name as GoldenGate prints it in a banner or a DEFGEN file.
pub fn database_named(text: &str) -> Option<Database> {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let (first, second) = (words.next()?, words.next().unwrap_or_default());
    let is_db2 = first.to_ascii_uppercase().starts_with("DB2");
    let named = first.parse().or_else(|_| format!("{first}{second}").parse()).ok();
    named.or(is_db2.then_some(Database::Db2))
}

/// A name that GoldenGate prints as the database stores it, with or without quotes.
pub(crate) fn stored_name(text: &str) -> Option<TableName> {
    // The name is already in its stored form, so it must not be folded.
    Some(Pattern::parse(text.trim_matches('\''))?.folded(Case::Insensitive))
}

/// A message whose last line may be still to come.
#[derive(Default)]
struct Message {
    text: String,
    line: u32,
    time: u64,
}

/// The state of one process, because the messages of several processes are interleaved in
/// `ggserr.log`.
#[derive(Default)]
struct ProcessState {
    /// The table of the last MAP or TABLE that the process resolved.
    resolved: Option<TableName>,
    /// The table of the last warning that there is no key. The key's columns usually follow.
    keyless: Option<ObservedKey>,
}

struct ObservedKey {
    name: TableName,
    side: Side,
    database: Database,
    key: KeyInUse,
}

impl ObservedKey {
    /// Takes the schema from a neighbouring message about a table of the same name, if it can.
    fn complete(&mut self, neighbour: Option<&TableName>) -> bool {
        let is_meant = |full: &&TableName| {
            self.name.schema.is_none() && same_ignoring_case(&full.table, &self.name.table)
        };
        let Some(full) = neighbour.filter(is_meant) else { return false };
        self.name = TableName { table: self.name.table.clone(), ..full.clone() };
        true
    }
}

struct Report<'a> {
    path: &'a Arc<PathBuf>,
    /// The database and the side that the last banner named.
    database: Database,
    side: Side,
    processes: FxHashMap<Text, ProcessState>,
    newest: FxHashMap<(TableName, Side), ObservedKey>,
}

pub(crate) fn read(
    path: &Arc<PathBuf>,
    input: &mut Input<'_>,
    database: Option<Database>,
) -> io::Result<Content> {
    let (processes, newest) = Default::default();
    let database = database.unwrap_or_default();
    let mut report = Report { path, database, side: Side::Source, processes, newest };
    let marks = [KEY_COLUMNS, NO_KEY, RESOLVED].map(Finder::new);
    let mut message = Message::default();
    let mut time = 0;
    let mut has_warned = false;
    input.each_line(|line, number| {
        let stamp = timestamp(line);
        time = stamp.unwrap_or(time);
        let is_wanted = marks.iter().any(|mark| mark.find(line.as_bytes()).is_some())
            // ADD TRANDATA names the table in full only in its next message.
            || (has_warned && line.to_ascii_lowercase().contains("table "));
        if stamp.is_some()
            || line.trim().is_empty()
            || message.is_complete()
            || (is_wanted && line.contains(" key "))
        {
            has_warned = report.message(&message).unwrap_or(has_warned);
            message.text.clear();
        }
        if message.text.is_empty() {
            (message.line, message.time) = (number, time);
            if stamp.is_none() && line.trim_start().starts_with(PRODUCT) {
                (report.side, report.database) = report.side_and_database(line);
            }
        }
        if is_wanted || !message.text.is_empty() {
            message.text.push_str(line);
            message.text.push(' ');
        }
    })?;
    report.message(&message);
    Ok(report.finish())
}

impl Message {
    fn is_complete(&self) -> bool {
        self.text.trim_end().ends_with(['.', ';']) || self.text.len() > 1 << 20
    }
}

/// The digits of `2026-11-03 08:21:40` at the start of a line.
fn timestamp(line: &str) -> Option<u64> {
    let stamp = line.trim_start().as_bytes().get(..19).filter(|stamp| stamp[4] == b'-')?;
    let digits = stamp.iter().filter(|byte| byte.is_ascii_digit());
    let (count, time) = digits
        .fold((0, 0), |(count, time), digit| (count + 1, time * 10 + u64::from(digit - b'0')));
    (count == 14).then_some(time)
}

/// The name that a text starts with, which can hold spaces within quotes.
fn leading_name(text: &str) -> Option<TableName> {
    let mut in_quotes = false;
    let mut words = text.trim_start().split(|c: char| {
        in_quotes ^= c == '"';
        !in_quotes && matches!(c, ' ' | ',' | ';')
    });
    stored_name(words.next()?.trim_end_matches('.'))
}

impl Report<'_> {
    /// The side and the database of `Oracle GoldenGate Delivery for Oracle`, if the text has it.
    fn side_and_database(&self, text: &str) -> (Side, Database) {
        let Some((_, product)) = text.split_once(PRODUCT) else {
            return (self.side, self.database);
        };
        let side = if product.starts_with("Delivery") { Side::Target } else { Side::Source };
        let named = product.split([',', ':']).next().and_then(|product| product.split_once("for "));
        (side, named.and_then(|(_, name)| database_named(name)).unwrap_or(self.database))
    }

    /// Handles one message. Returns whether a warning is now waiting for its table's full name, or
    /// `None` if the message is empty.
    fn message(&mut self, message: &Message) -> Option<bool> {
        let text = Some(message.text.as_str()).filter(|text| !text.is_empty())?;
        let (side, database) = self.side_and_database(text);
        let tag = text.split_once(".prm:").and_then(|(before, _)| before.rsplit(' ').next());
        let tag = Text::new(tag.unwrap_or_default());
        let mut process = self.processes.remove(&tag).unwrap_or_default();
        let observed = |name, side, columns, all_columns| {
            let place = Place::line(self.path, message.line);
            ObservedKey {
                name,
                side,
                database,
                key: KeyInUse { columns, all_columns, time: message.time, place },
            }
        };
        let mut warned = process.keyless.take();
        let mut seen = None;
        if let Some((_, rest)) = text.split_once(KEY_COLUMNS) {
            seen = key_columns(rest).map(|(side, name, columns)| {
                let is_warned = warned.take_if(|warned| warned.name.table == name.table).is_some();
                observed(name, side, columns, is_warned)
            });
        } else if let Some((_, rest)) = text.split_once(NO_KEY) {
            process.keyless = leading_name(rest).map(|name| observed(name, side, Vec::new(), true));
            if let Some(warned) = &mut process.keyless {
                warned.complete(process.resolved.as_ref());
            }
        } else {
            let named = match text.split_once(RESOLVED) {
                Some((_, rest)) => {
                    process.resolved = resolved_table(rest, database);
                    process.resolved.clone()
                }
                None => text.split_once("able ").and_then(|(_, rest)| leading_name(rest)),
            };
            // A warning waits no longer than until its process moves on to another table.
            process.keyless = warned
                .take_if(|warned| warned.complete(named.as_ref()) || !text.contains(RESOLVED));
        }
        let is_waiting =
            process.keyless.as_ref().is_some_and(|warned| warned.name.schema.is_none());
        self.processes.insert(tag, process);
        warned.into_iter().chain(seen).for_each(|observed| self.record(observed));
        Some(is_waiting)
    }

    fn record(&mut self, observed: ObservedKey) {
        let id = (observed.name.clone(), observed.side);
        let order = |observed: &ObservedKey| (observed.key.time, observed.key.place.line);
        if self.newest.get(&id).is_none_or(|old| order(old) <= order(&observed)) {
            self.newest.insert(id, observed);
        }
    }

    fn finish(mut self) -> Content {
        let waiting = std::mem::take(&mut self.processes).into_values();
        waiting.filter_map(|process| process.keyless).for_each(|observed| self.record(observed));
        let mut all_observed: Vec<_> = self.newest.into_values().collect();
        all_observed.sort_by_key(|observed| observed.key.place.line);
        let untyped = Declared::new(self.path, DataType::default());
        let tables = all_observed.into_iter().map(|ObservedKey { name, side, database, key }| {
            let mut table = Table::new(name, database, Format::Report, key.place.clone());
            let column = |name: &Text| {
                let typed_name = TypedName { name: name.clone(), declared: untyped.clone() };
                Column::on_line(Arc::new(typed_name), key.place.line, flag::NULLABILITY_UNKNOWN)
            };
            table.columns = key.columns.iter().map(column).collect();
            table.rare_facts_mut().keys_in_use[side as usize] = Some(Box::new(key));
            Arc::new(table)
        });
        Content { tables: tables.collect(), ..Content::new(Format::Report, self.database) }
    }
}

/// Reads `source table S.T: A, B.`, unless it was cut short.
fn key_columns(text: &str) -> Option<(Side, TableName, Vec<Text>)> {
    let (side, rest) = text.split_once("table ")?;
    let side = if side.trim() == "target" { Side::Target } else { Side::Source };
    let (name, list) = rest.split_once(": ")?;
    let list = list.split_once(". ").map_or(list, |(list, _)| list).trim();
    let columns: Vec<Text> =
        list.split(',').map(|name| name.trim().trim_matches('"').into()).collect();
    let is_whole = columns.len() <= MAX_COLUMNS && !columns.iter().any(Text::is_empty);
    is_whole.then_some((side, stored_name(name)?, columns))
}

/// Reads `…): MAP "S"."T", TARGET t` for its target, or `…): TABLE "S"."T"` for its table.
fn resolved_table(text: &str, database: Database) -> Option<TableName> {
    let (verb, rest) = text.split_once("):")?.1.trim_start().split_once(' ')?;
    if !verb.eq_ignore_ascii_case("MAP") {
        return leading_name(rest);
    }
    // The target is printed as the parameter file wrote it, so it must be folded.
    let at = rest
        .to_ascii_uppercase()
        .match_indices("TARGET ")
        .find_map(|(at, _)| rest[..at].ends_with([' ', ',']).then_some(at + "TARGET ".len()))?;
    let written = rest[at..].trim_start().split([' ', ',', ';']).next()?.trim_end_matches('.');
    Pattern::parse(written).filter(Pattern::is_exact).map(|target| target.folded(database))
}
