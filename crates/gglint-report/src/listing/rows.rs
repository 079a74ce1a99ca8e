//! Writes rows as aligned text or as CSV.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::escape::sanitised;
use crate::output::{BOLD, Output};

/// Writes rows in aligned columns. If a row has fewer cells, its last cell may run past its column.
pub fn write_columns(out: &mut Output, header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    let mut widths = ColumnWidths::default();
    rows.iter().for_each(|row| widths.fit(row));
    widths.write(out, header, rows)
}

/// The widths of aligned columns, for rows that are too many to keep and are made twice instead.
#[derive(Default)]
pub struct ColumnWidths(Vec<usize>);

impl ColumnWidths {
    pub fn fit(&mut self, row: &[String]) {
        // One very long name must not push every row across the screen.
        const WIDEST: usize = 60;
        self.0.resize(self.0.len().max(row.len()), 0);
        for (width, cell) in self.0.iter_mut().zip(row).take(row.len().saturating_sub(1)) {
            *width =
                Some(display_width(cell)).filter(|&own| own <= WIDEST).unwrap_or(0).max(*width);
        }
    }

    pub fn write(
        mut self,
        out: &mut Output,
        header: &[&str],
        rows: impl IntoIterator<Item = impl AsRef<[String]>>,
    ) -> io::Result<()> {
        let header: Vec<_> = header.iter().map(|&name| name.to_owned()).collect();
        self.fit(&header);
        if !header.is_empty() {
            writeln!(out, "{}", out.paint(BOLD, self.line(&header).trim_end()))?;
        }
        let mut lines = rows.into_iter().map(|row| self.line(row.as_ref()));
        lines.try_for_each(|line| writeln!(out, "{}", sanitised(line.trim_end())))
    }

    fn line(&self, row: &[String]) -> String {
        let mut line = String::with_capacity(160);
        for (cell, width) in row.iter().zip(&self.0) {
            line.extend(["  ", cell]);
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(display_width(cell))));
        }
        line
    }
}

/// The columns that text takes on a terminal. A Chinese or Japanese character takes two.
fn display_width(text: &str) -> usize {
    // Most cells are ASCII, where the length is the width and costs nothing to work out.
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Writes CSV whose cells a spreadsheet shows as text and never runs.
pub fn write_csv<const N: usize>(
    out: &mut Output,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let guarded = |cell: String| {
        // A spreadsheet set to split at semicolons would start a cell after each one.
        let is_formula =
            |text: &str| text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        let cell = sanitised(&cell);
        if !cell.split(';').any(is_formula) {
            return cell.into_owned();
        }
        let parts =
            cell.split(';').map(|it| if is_formula(it) { format!("'{it}") } else { it.to_owned() });
        parts.collect::<Vec<_>>().join(";")
    };
    let mut rows = [header.map(str::to_owned)].into_iter().chain(rows);
    rows.try_for_each(|row| writer.write_record(row.map(guarded))).map_err(|error| match error
        .into_kind()
    {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })?;
    writer.flush()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour;

    fn columns(colour: Colour, names: [&str; 2]) -> String {
        let rows = names.map(|name| vec![name.to_owned(), "ID".to_owned()]);
        let mut bytes = Vec::new();
        write_columns(&mut Output::new(&mut bytes, colour), &["Table", "Key"], &rows).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn wide_characters_line_up() {
        let text = columns(Colour::Off, ["HR.注文", "HR.JOB"]);
        assert_eq!(text, "  Table    Key\n  HR.注文  ID\n  HR.JOB   ID\n");
    }

    #[test]
    fn the_caller_chooses_colour() {
        let text = columns(Colour::On, ["A", "B"]);
        assert_eq!(text, "\x1b[1m  Table  Key\x1b[0m\n  A      ID\n  B      ID\n");
    }
}
