//! Long lists as aligned text and CSV.

use std::io::{self, Write};

use crate::escape::plain;
use crate::output::{BOLD, Output};

/// Writes rows in columns. The last cell of a row that is cut short runs on past its column.
pub fn write_columns(out: &mut Output, header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    // One very long name must not push every row across the screen.
    const WIDEST: usize = 60;
    let header: Vec<_> = header.iter().map(|&name| name.to_owned()).collect();
    let mut widths = Vec::new();
    for row in rows.iter().chain([&header]) {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row).take(row.len().saturating_sub(1)) {
            *width =
                Some(cell.chars().count()).filter(|&own| own <= WIDEST).unwrap_or(0).max(*width);
        }
    }
    let line = |row: &[String]| {
        let mut line = String::with_capacity(160);
        for (cell, width) in row.iter().zip(&widths) {
            line.extend(["  ", cell]);
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.chars().count())));
        }
        line
    };
    if !header.is_empty() {
        writeln!(out, "{}", out.paint(BOLD, line(&header).trim_end()))?;
    }
    rows.iter().try_for_each(|row| writeln!(out, "{}", plain(line(row).trim_end())))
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
        let cell = plain(&cell);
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
