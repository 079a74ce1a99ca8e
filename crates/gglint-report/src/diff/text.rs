//! The changes as text, grouped by headline and then by process.

use std::io;
use std::io::Write;

use gglint_model::Model;
use gglint_model::diff::{Change, Effect, StatementChange, Weight};

use super::headline::headline;
use super::wording::subject;
use super::{Diff, statements};
use crate::escape::sanitised;
use crate::listing::{FileLine, write_columns};
use crate::output::{BOLD, Output, RED, YELLOW};

pub(super) fn write(out: &mut Output, diff: &Diff) -> io::Result<()> {
    if !diff.comparison.processes.is_empty() {
        writeln!(out, "{}", out.paint(BOLD, diff.processes_headline()))?;
        for change in &diff.comparison.processes {
            writeln!(out, "  {}", sanitised(&diff.process_change(change, str::to_owned)))?;
        }
        writeln!(out)?;
    }
    for section in diff.comparison.sections() {
        let style = if section[0].effect == Effect::Stopped { RED } else { BOLD };
        writeln!(out, "{}", out.paint(style, headline(section)))?;
        for changes in section.chunk_by(|a, b| std::ptr::eq(a.latest().model, b.latest().model)) {
            writeln!(
                out,
                "  {}",
                sanitised(&diff.process(changes[0].latest().model, str::to_owned))
            )?;
            let rows: Vec<_> = changes.iter().map(|change| row(diff, change)).collect();
            write_columns(out, &[], &rows)?;
        }
        writeln!(out)?;
    }
    write_statements(out, diff)?;
    if let Some(heading) = diff.uncompared() {
        writeln!(out, "{}", out.paint(YELLOW, heading))?;
        for uncompared in &diff.comparison.uncompared {
            writeln!(out, "  {}", sanitised(&diff.obstacle(uncompared, str::to_owned)))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", out.paint(BOLD, diff.verdict()))?;
    diff.notes(str::to_owned).iter().try_for_each(|note| writeln!(out, "{}", sanitised(note)))
}

fn write_statements(out: &mut Output, diff: &Diff) -> io::Result<()> {
    let all: Vec<_> = diff.comparison.statements_of(Weight::Change).collect();
    if all.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", out.paint(BOLD, statements::headline(all.len())))?;
    let mut heading = String::new();
    for changes in all.chunk_by(|a, b| std::ptr::eq(a.latest().model, b.latest().model)) {
        // A removed statement belongs to the old version's process. That process usually has the
        // same name, so its heading is not repeated.
        let process = diff.process(changes[0].latest().model, str::to_owned);
        if process != heading {
            writeln!(out, "  {}", sanitised(&process))?;
            heading = process;
        }
        let rows: Vec<_> = changes.iter().map(|change| statement_row(diff, change)).collect();
        write_columns(out, &[], &rows)?;
    }
    writeln!(out)
}

fn row(diff: &Diff, change: &Change) -> Vec<String> {
    let end = change.latest();
    let at = place(diff, end.model, diff.line(end), change.new.is_some());
    vec![at, subject(change), diff.detail(change, str::to_owned)]
}

fn statement_row(diff: &Diff, change: &StatementChange) -> Vec<String> {
    let latest = change.latest();
    let at = place(diff, latest.model, diff.line_of(latest), change.new.is_some());
    let detail = statements::detail(change, str::to_owned);
    vec![at, change.edit.id().to_owned(), latest.text.clone(), detail]
}

fn place(diff: &Diff, model: &Model, at: FileLine, is_new: bool) -> String {
    let age = if is_new { "" } else { "old " };
    match at.file == diff.locator.file(&model.parsed.root.path) {
        true => format!("  {age}line {}", at.line),
        false => format!("  {age}{at}"),
    }
}
