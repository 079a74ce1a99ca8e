//! Reads the rows of DBA_GOLDENGATE_NOT_UNIQUE, the view that lists the tables without a key.

mod results;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_names::{Database, TableName, Text};

use self::results::{Query, QueryResult, Results, VIEW};
use crate::file::{Content, lower_case_name};
use crate::formats::rows::{Header, MAY_BE_WRAPPED};
use crate::input::Input;
use crate::{Format, NotUnique, Place, Problem, Table};

pub(crate) const NO_ROWS: &str = "it is not CSV or a spool with OWNER, TABLE_NAME and BAD_COLUMN";

const MAY_BE_OTHER: &str =
    "these rows may not be those of DBA_GOLDENGATE_NOT_UNIQUE; select BAD_COLUMN with them";

pub(crate) fn is_named_in(path: &Path) -> bool {
    lower_case_name(path).replace(['_', '-', ' '], "").contains("notunique")
}

/// SQL*Plus cuts the heading to the width of the column.
fn flag_position(header: &Header) -> Option<usize> {
    header.names.iter().position(|name| !name.is_empty() && "BAD_COLUMN".starts_with(name.as_str()))
}

/// The form in which a query's result holds rows of the view.
enum Listing {
    Titled(Header),
    /// There is no header, because of SET HEADING OFF or because the view is empty.
    Bare,
    /// The rows from this line of the result on may be those of another query.
    Doubtful(u32),
}

/// Returns `None` if the result does not come from the view.
fn listing(result: &QueryResult, file_names_view: bool) -> Option<Listing> {
    let upper = result.text.to_ascii_uppercase();
    let has_title = upper.contains(VIEW) || (file_names_view && result.is_first);
    let is_of_view = result.query == Query::View || (result.query == Query::NotShown && has_title);
    let Some(header) = Header::find(&upper) else {
        let is_bare = |line: &str| bare_row(line).is_some() || line.trim() == "NO ROWS SELECTED";
        if is_of_view && upper.lines().any(is_bare) {
            return Some(Listing::Bare);
        }
        // A result with one column is a count, and ignoring it loses no table.
        let mut lines = (1..).zip(upper.lines());
        let has_pair = |line: &str| words(line).count() == 2;
        let (line, _) = lines.find(|(_, line)| has_pair(line) || bare_row(line).is_some())?;
        return (result.query == Query::View).then_some(Listing::Doubtful(line));
    };
    let count = header.names.iter().filter(|name| !name.is_empty()).count();
    let is_own = match flag_position(&header) {
        // Other views have columns that start with B, such as BACKED_UP.
        Some(at) => header.names[at].starts_with("BAD") || count == 3 || is_of_view,
        None => result.query == Query::View || (is_of_view && count == 2),
    };
    if is_own {
        return Some(Listing::Titled(header));
    }
    let may_be_own = result.query == Query::Mixed || (file_names_view && count == 2);
    may_be_own.then_some(Listing::Doubtful(header.line))
}

pub(crate) fn recognises(path: &Path, upper: &str) -> bool {
    let file_names_view = is_named_in(path);
    let mut found = false;
    if file_names_view || upper.contains("OWNER") || upper.contains(VIEW) {
        let mut results = Results::new(|result: &QueryResult| {
            found = found || listing(result, file_names_view).is_some();
        });
        (1..).zip(upper.lines()).for_each(|(number, line)| results.push(line, number));
        results.finish();
    }
    found
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '|', '"']).filter(|word| !word.is_empty())
}

fn bare_row(line: &str) -> Option<[&str; 3]> {
    let row: [&str; 3] = words(line).take(4).collect::<Vec<_>>().try_into().ok()?;
    matches!(row[2], "Y" | "N").then_some(row)
}

pub(crate) fn read(path: &Arc<PathBuf>, input: &mut Input<'_>) -> io::Result<Content> {
    let mut content = Content::new(Format::NotUnique, Database::Oracle);
    let file_names_view = is_named_in(path);
    let mut failure = None;
    let mut results = Results::new(|result: &QueryResult| {
        let (lines_before, schema) = (result.lines_before, Text::default());
        let mut reader = Reader { path, content: &mut content, lines_before, schema };
        match listing(result, file_names_view) {
            Some(Listing::Titled(header)) => {
                failure = failure.take().or(reader.titled(&result.text, &header).err());
            }
            Some(Listing::Bare) => reader.bare(&result.text),
            Some(Listing::Doubtful(line)) => reader.problem(line, MAY_BE_OTHER),
            None => {}
        }
    });
    input.each_line(|line, number| results.push(line, number))?;
    results.finish();
    failure.map_or(Ok(content), Err)
}

/// Reads one result, and counts lines from its start.
struct Reader<'a> {
    path: &'a Arc<PathBuf>,
    content: &'a mut Content,
    lines_before: u32,
    schema: Text,
}

impl Reader<'_> {
    fn titled(&mut self, text: &str, header: &Header) -> io::Result<()> {
        let container =
            ["CON_NAME", "PDB_NAME", "CONTAINER"].iter().find_map(|name| header.position(name));
        let positions = [container, header.position("OWNER"), header.position("TABLE_NAME")];
        let flag = flag_position(header);
        let mut is_own = true;
        let unclear = header.each_row(&mut Input::open(text.as_bytes())?, |row, line| {
            let field = |at: usize| row.get(at).copied().unwrap_or_default();
            let is_title = |name| row.iter().any(|field| field.eq_ignore_ascii_case(name));
            if is_title("OWNER") || is_title("TABLE_NAME") {
                // A repeated header, or that of another query.
                is_own = header.is_repeated_in(row);
            } else if is_own {
                self.add(positions.map(|at| at.map_or("", field)), flag.map(field), line);
            }
        })?;
        unclear.into_iter().for_each(|line| self.problem(line, MAY_BE_WRAPPED));
        Ok(())
    }

    fn bare(&mut self, text: &str) {
        let mut lines = (1..).zip(text.lines()).peekable();
        while let Some((number, line)) = lines.next() {
            let Some([owner, name, flag]) = bare_row(line) else { continue };
            // Without titles, nothing shows the width of the columns.
            if lines.peek().is_some_and(|(_, next)| words(next).count() == 1) {
                self.problem(number, MAY_BE_WRAPPED);
            } else {
                self.add(["", owner, name], Some(flag), number);
            }
        }
    }

    fn add(&mut self, [container, owner, name]: [&str; 3], flag: Option<&str>, line: u32) {
        let is_plain = |text: &str| {
            text.chars().all(|c| c.is_alphanumeric() || !c.is_ascii() || "_$#".contains(c))
        };
        let has_unbounded_column = match flag.map(str::to_ascii_uppercase).as_deref() {
            Some("Y" | "N") if name.is_empty() => {
                return self.problem(line, "this row names no table");
            }
            _ if name.is_empty() => return,
            Some("Y" | "YES" | "TRUE") => Some(true),
            Some("N" | "NO" | "FALSE") => Some(false),
            _ if !is_plain(owner) || !is_plain(name) || owner.starts_with(char::is_numeric) => {
                return;
            }
            None => None,
            Some(_) => return self.problem(line, "BAD_COLUMN is neither Y nor N"),
        };
        // BREAK ON OWNER leaves the owner blank where it repeats.
        if !owner.is_empty() {
            self.schema = stored(owner);
        }
        let name = TableName {
            container: Some(stored(container)).filter(|name| !name.is_empty()),
            schema: Some(self.schema.clone()).filter(|name| !name.is_empty()),
            table: if owner.contains(char::is_lowercase) { stored(name) } else { name.into() },
        };
        let place = self.place(line);
        let mut table = Table::new(name, Database::Oracle, Format::NotUnique, place.clone());
        table.rare_facts_mut().not_unique =
            Some(Box::new(NotUnique { has_unbounded_column, place }));
        self.content.tables.push(Arc::new(table));
    }

    fn place(&self, line: u32) -> Place {
        Place::line(self.path, self.lines_before.saturating_add(line))
    }

    /// Records a problem, but each message only once, because one line is enough to find the cause.
    fn problem(&mut self, line: u32, message: &str) {
        if self.content.problems.iter().all(|problem| problem.message != message) {
            self.content.problems.push(Problem::new(&self.place(line), message));
        }
    }
}

/// Schemas are rarely quoted, so a name in lower case was typed by hand and must be folded.
fn stored(name: &str) -> Text {
    Database::Oracle.fold(name, false)
}
