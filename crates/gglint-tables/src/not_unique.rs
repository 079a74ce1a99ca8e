//! DBA_GOLDENGATE_NOT_UNIQUE, which lists the tables that have no key.

use std::io;
use std::path::Path;
use std::sync::Arc;

use gglint_names::{Database, TableName, Text};

use crate::file::{Content, lower_case_name};
use crate::input::Input;
use crate::rows::Header;
use crate::{Format, NotUnique, Place, Problem, Table};

pub(crate) const NO_ROWS: &str = "it is not CSV or a spool with OWNER, TABLE_NAME and BAD_COLUMN";

pub(crate) fn is_named_in(path: &Path) -> bool {
    lower_case_name(path).replace(['_', '-', ' '], "").contains("notunique")
}

/// SQL*Plus cuts the heading to the width of the column.
fn flag_position(header: &Header) -> Option<usize> {
    header.names.iter().position(|name| !name.is_empty() && "BAD_COLUMN".starts_with(name.as_str()))
}

pub(crate) fn recognises(header: &Header, names_view: bool) -> bool {
    let count = header.names.iter().filter(|name| !name.is_empty()).count();
    match flag_position(header) {
        // Other views have columns that start with B, such as BACKED_UP.
        Some(at) => header.names[at].starts_with("BAD") || count == 3 || names_view,
        None => names_view && count == 2,
    }
}

/// Whether it is a spool made with SET HEADING OFF, or of a view without rows.
pub(crate) fn has_bare_rows(upper: &str) -> bool {
    upper.lines().any(|line| bare_row(line).is_some() || line.trim() == "NO ROWS SELECTED")
}

fn bare_row(line: &str) -> Option<[&str; 3]> {
    let words = line.split([' ', '\t', ',', ';', '|', '"']).filter(|word| !word.is_empty());
    let row: [&str; 3] = words.take(4).collect::<Vec<_>>().try_into().ok()?;
    matches!(row[2], "Y" | "N").then_some(row)
}

pub(crate) fn read(
    path: &Arc<Path>,
    input: &mut Input<'_>,
    header: Option<Header>,
) -> io::Result<Content> {
    let mut content = Content::new(Format::NotUnique, Database::Oracle);
    let mut schema = Text::default();
    let mut unread = None;
    let mut add = |[container, owner, name]: [&str; 3], flag: Option<&str>, line| {
        let is_plain = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_$#".contains(c));
        let has_unbounded_column = match flag.map(str::to_ascii_uppercase).as_deref() {
            _ if name.is_empty() => return,
            Some("Y" | "YES" | "TRUE") => Some(true),
            Some("N" | "NO" | "FALSE") => Some(false),
            _ if !is_plain(owner) || !is_plain(name) || owner.starts_with(char::is_numeric) => {
                return;
            }
            None => None,
            Some(_) => {
                unread.get_or_insert(line);
                return;
            }
        };
        // BREAK ON OWNER leaves it blank where it repeats.
        if !owner.is_empty() {
            schema = stored(owner);
        }
        let name = TableName {
            container: Some(stored(container)).filter(|name| !name.is_empty()),
            schema: Some(schema.clone()).filter(|name| !name.is_empty()),
            table: if owner.contains(char::is_lowercase) { stored(name) } else { name.into() },
        };
        let place = Place::line(path, line);
        let mut table = Table::new(name, Database::Oracle, Format::NotUnique, place.clone());
        table.notes_mut().not_unique = Some(NotUnique { has_unbounded_column, place });
        content.tables.push(Arc::new(table));
    };
    match header {
        Some(header) => {
            let container =
                ["CON_NAME", "PDB_NAME", "CONTAINER"].iter().find_map(|name| header.position(name));
            let positions = [container, header.position("OWNER"), header.position("TABLE_NAME")];
            let flag = flag_position(&header);
            let mut is_own = true;
            header.each_row(input, |row, line| {
                let field = |at: usize| row.get(at).copied().unwrap_or_default();
                if field(positions[2].unwrap_or(0)).eq_ignore_ascii_case("TABLE_NAME") {
                    // A repeated header, or that of another query.
                    is_own =
                        flag.is_none_or(|at| field(at).eq_ignore_ascii_case(&header.names[at]));
                } else if is_own {
                    add(positions.map(|at| at.map_or("", field)), flag.map(field), line);
                }
            })?;
        }
        None => input.each_line(|text, line| {
            if let Some([owner, name, flag]) = bare_row(text) {
                add(["", owner, name], Some(flag), line);
            }
        })?,
    }
    let problem = |line| Problem::new(&Place::line(path, line), "BAD_COLUMN is neither Y nor N");
    content.problems.extend(unread.map(problem));
    Ok(content)
}

/// Schemas are hardly ever quoted, so one in lower case was typed by hand.
fn stored(name: &str) -> Text {
    Database::Oracle.fold(name, false)
}
