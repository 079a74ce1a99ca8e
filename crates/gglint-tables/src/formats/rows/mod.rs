//! Reads a query's result as people save it: delimited, or laid out in columns by SQL*Plus.

mod spool;

use std::io;

use crate::input::Input;

pub(crate) const MAY_BE_WRAPPED: &str =
    "a name here may go on in the next line; spool it again with wider columns, or as CSV";

#[derive(Debug)]
pub(crate) struct Header {
    /// The column names in upper case. SQL*Plus may have truncated them.
    pub names: Vec<String>,
    layout: Layout,
    /// The byte offset and the line number at which the header starts.
    offset: usize,
    pub line: u32,
}

#[derive(Debug)]
enum Layout {
    Delimited(u8),
    Spool(Vec<spool::Line>),
}

impl Header {
    /// Finds the first header with OWNER and TABLE_NAME, which both supported queries have. Titles,
    /// prompts and an echoed query are skipped.
    pub fn find(upper: &str) -> Option<Self> {
        upper.find("OWNER")?;
        let mut offset = 0;
        let mut lines = (1..).zip(upper.split_inclusive('\n')).take(1000);
        lines.find_map(|(line, text)| {
            let start = offset;
            offset += text.len();
            let (names, layout) = spooled(&upper[start..]).or_else(|| delimited(text))?;
            let header = Self { names, layout, offset: start, line };
            header.position("OWNER").and(header.position("TABLE_NAME")).map(|_| header)
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    pub fn is_tab_delimited(&self) -> bool {
        matches!(self.layout, Layout::Delimited(b'\t'))
    }

    pub fn is_repeated_in(&self, row: &[&str]) -> bool {
        let titles = row.iter().filter(|title| !title.is_empty()).map(|title| column_name(title));
        titles.eq(self.names.iter().filter(|name| !name.is_empty()).cloned())
    }

    /// Calls `visit` with the trimmed fields and the line number of each row. Repeated headers and
    /// other noise arrive too, so the caller checks each row. Returns the line of a row that was
    /// left out as [`MAY_BE_WRAPPED`].
    pub fn each_row(
        &self,
        input: &mut Input<'_>,
        mut visit: impl FnMut(&[&str], u32),
    ) -> io::Result<Option<u32>> {
        let delimiter = match &self.layout {
            Layout::Delimited(delimiter) => *delimiter,
            Layout::Spool(lines) => {
                let mut rows = spool::Rows::new(lines, visit);
                input.each_line(|line, number| rows.push(line, number))?;
                return Ok(rows.finish());
            }
        };
        input.skip_to(self.offset);
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(csv::Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .from_reader(io::Read::chain(input, &b"\n"[..]));
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record)? {
            let fields: smallvec::SmallVec<[&str; 16]> = record.iter().map(clean).collect();
            visit(
                &fields,
                (reader.position().line() as u32).saturating_add(self.line).saturating_sub(2),
            );
        }
        Ok(None)
    }
}

fn column_name(title: &str) -> String {
    clean(title).replace(' ', "_").to_ascii_uppercase()
}

fn clean(field: &str) -> &str {
    // The CSV reader leaves the quotes of a field that is padded with blanks.
    let field = field.trim_ascii();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

fn delimited(line: &str) -> Option<(Vec<String>, Layout)> {
    // An echoed query can also have OWNER between commas, but not without other words.
    let is_query = line.contains(" FROM ") || line.contains("SELECT ") || line.contains(" AS ");
    [b',', b';', b'\t', b'|'].into_iter().filter(|_| !is_query).find_map(|delimiter| {
        let names = line.split(char::from(delimiter)).map(column_name).collect::<Vec<_>>();
        names.iter().any(|name| name == "OWNER").then_some((names, Layout::Delimited(delimiter)))
    })
}

fn spooled(text: &str) -> Option<(Vec<String>, Layout)> {
    let lines = spool::layout(text)?;
    let names = lines.iter().flat_map(|line| line.titles.iter().cloned()).collect();
    Some((names, Layout::Spool(lines)))
}
