//! Every change, under its headline and its process.

use std::io::{self, Write};

use gglint_analysis::diff::{Change, Effect, headline};

use super::Diff;
use super::wording::subject;
use crate::listing::write_columns;
use crate::terminal::{BOLD, Out, RED, YELLOW, paint, plain};

pub(super) fn write(out: &mut Out, diff: &Diff) -> io::Result<()> {
    for section in diff.comparison.sections() {
        let style = if section[0].effect == Effect::Stopped { RED } else { BOLD };
        writeln!(out, "{}", paint(style, headline(section)))?;
        for changes in section.chunk_by(|a, b| std::ptr::eq(a.latest().model, b.latest().model)) {
            writeln!(out, "  {}", plain(&diff.process(changes[0].latest().model, str::to_owned)))?;
            let rows: Vec<_> = changes.iter().map(|change| row(diff, change)).collect();
            write_columns(out, &[], &rows)?;
        }
        writeln!(out)?;
    }
    if let Some(heading) = diff.uncompared() {
        writeln!(out, "{}", paint(YELLOW, heading))?;
        for uncompared in &diff.comparison.uncompared {
            writeln!(out, "  {}", plain(&diff.obstacle(uncompared, str::to_owned)))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", paint(BOLD, diff.verdict()))?;
    diff.notes(str::to_owned).iter().try_for_each(|note| writeln!(out, "{}", plain(note)))
}

fn row(diff: &Diff, change: &Change) -> Vec<String> {
    let (end, age) = (change.latest(), if change.new.is_some() { "" } else { "old " });
    let at = diff.line(end);
    let at = match at.file == diff.lines.file(&end.model.parsed.root.path) {
        true => format!("  {age}line {}", at.line),
        false => format!("  {age}{at}"),
    };
    vec![at, subject(change), diff.detail(change, str::to_owned)]
}
