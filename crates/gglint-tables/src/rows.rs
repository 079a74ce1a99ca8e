//! A query's result as people save it: delimited, or laid out in columns by SQL*Plus.

use std::io;
use std::ops::Range;

use crate::input::Input;

#[derive(Debug)]
pub(crate) struct Header {
    /// In upper case, and perhaps cut short by SQL*Plus.
    pub names: Vec<String>,
    layout: Layout,
    /// The offset and the number of its first line.
    offset: usize,
    line: u32,
}

#[derive(Debug)]
enum Layout {
    Delimited(u8),
    /// For each line of a row, where its fields stand. SQL*Plus wraps a wide row over several.
    Spool(Vec<Vec<Range<usize>>>),
}

impl Header {
    /// The first with OWNER and TABLE_NAME, which both our formats have. Passes over titles,
    /// prompts and an echoed query.
    pub fn find(upper: &str) -> Option<Self> {
        upper.find("OWNER")?;
        let mut offset = 0;
        let mut lines = (1..).zip(upper.split_inclusive('\n')).take(1000);
        lines.find_map(|(line, text)| {
            let start = offset;
            offset += text.len();
            let (names, layout) = spool(&upper[start..]).or_else(|| delimited(text))?;
            let header = Self { names, layout, offset: start, line };
            header.position("OWNER").and(header.position("TABLE_NAME")).map(|_| header)
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// Calls `visit` with the trimmed fields and the line number of each row. Repeated headers and
    /// other noise arrive too, so the caller checks each row.
    pub fn each_row(
        &self,
        input: &mut Input<'_>,
        mut visit: impl FnMut(&[&str], u32),
    ) -> io::Result<()> {
        let delimiter = match &self.layout {
            Layout::Delimited(delimiter) => *delimiter,
            Layout::Spool(lines) => return self.each_spooled_row(lines, input, visit),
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
        Ok(())
    }

    fn each_spooled_row(
        &self,
        layout: &[Vec<Range<usize>>],
        input: &mut Input<'_>,
        mut visit: impl FnMut(&[&str], u32),
    ) -> io::Result<()> {
        let mut row: Vec<String> = Vec::new();
        let (mut first_line, mut part, mut is_own) = (0, 0, true);
        let mut flush = |row: &mut Vec<String>, line| {
            visit(&row.iter().map(String::as_str).collect::<Vec<_>>(), line);
            row.clear();
        };
        input.each_line(|line, number| {
            let line = line.trim_start_matches('\x0c');
            if is_rule(line) {
                // The spool may go on with the result of another query.
                is_own = layout.contains(&spans(line));
                return;
            } else if number < self.line || line.trim().is_empty() || !is_own {
                part = 0;
                return;
            }
            let fields = fields(line, &layout[part]);
            // A value that is wider than its column goes on below.
            let fits = |((old, span), rest): ((&String, &Range<usize>), &String)| {
                rest.is_empty()
                    || (!old.is_empty()
                        && old.chars().count().is_multiple_of(span.len())
                        && !rest.contains(' '))
            };
            let is_rest = layout.len() == 1
                && number == first_line + 1
                && fields.last().is_some_and(String::is_empty)
                && row.last().is_some_and(|last| !last.is_empty())
                && row.iter().zip(&layout[0]).zip(&fields).all(fits);
            if is_rest {
                return row.iter_mut().zip(fields).for_each(|(old, rest)| *old += &rest);
            } else if part == 0 {
                flush(&mut row, first_line);
                first_line = number;
            }
            row.extend(fields);
            part = (part + 1) % layout.len();
        })?;
        flush(&mut row, first_line);
        Ok(())
    }
}

fn clean(field: &str) -> &str {
    // Quotes are still there after padding.
    let field = field.trim_ascii();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

fn delimited(line: &str) -> Option<(Vec<String>, Layout)> {
    // An echoed query can also have OWNER between commas, but not without other words.
    let is_query = line.contains(" FROM ") || line.contains("SELECT ") || line.contains(" AS ");
    [b',', b';', b'\t', b'|'].into_iter().filter(|_| !is_query).find_map(|delimiter| {
        let names = line.split(char::from(delimiter)).map(|name| clean(name).replace(' ', "_"));
        let names: Vec<_> = names.collect();
        names.iter().any(|name| name == "OWNER").then_some((names, Layout::Delimited(delimiter)))
    })
}

fn is_rule(line: &str) -> bool {
    line.starts_with(['-', '_']) && line.chars().all(|c| "-_ \t\r,;|".contains(c))
}

fn spans(rule: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, _) in expand_tabs(rule).enumerate().filter(|(_, c)| matches!(c, '-' | '_')) {
        match spans.last_mut() {
            Some(span) if span.end == at => span.end += 1,
            _ => spans.push(at..at + 1),
        }
    }
    spans
}

/// Names with a rule of dashes under them, perhaps several times over.
fn spool(text: &str) -> Option<(Vec<String>, Layout)> {
    let (mut names, mut layout) = (Vec::new(), Vec::new());
    let mut lines = text.lines();
    while let Some((titles, rule)) = lines.next().zip(lines.next().filter(|rule| is_rule(rule))) {
        let spans = spans(rule);
        let titles = fields(titles.trim_start_matches('\x0c'), &spans);
        if titles.iter().any(|title| title.is_empty() || title.contains([' ', ',']))
            || layout.len() > 32
        {
            return None;
        }
        names.extend(titles);
        layout.push(spans);
    }
    (names.len() > 1).then_some((names, Layout::Spool(layout)))
}

/// SQL*Plus pads with tabs unless told not to.
fn expand_tabs(line: &str) -> impl Iterator<Item = char> {
    let mut column = 0;
    line.chars().flat_map(move |c| {
        let (c, count) = if c == '\t' { (' ', 8 - column % 8) } else { (c, 1) };
        column += count;
        std::iter::repeat_n(c, count)
    })
}

fn fields(line: &str, spans: &[Range<usize>]) -> Vec<String> {
    let mut characters = expand_tabs(line);
    let mut at = 0;
    let fields = spans.iter().map(|span| {
        let field: String = characters.by_ref().skip(span.start - at).take(span.len()).collect();
        at = span.end;
        field.trim().to_owned()
    });
    fields.collect()
}
