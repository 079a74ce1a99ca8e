//! The diagnosis as text that can be pasted into a ticket.

use std::io::{self, Write};

use gglint_logs::Outcome;
use gglint_model::wording::{count, joined, list};

use super::Diagnosis;
use super::causes::Cause;
use super::drift::{Drift, Quoted};
use super::explained::Explained;
use crate::escape::sanitised;
use crate::output::{BOLD, Output, RED, YELLOW};

/// Older incidents get one line each, and further differences are only counted.
const MAX_IN_FULL: usize = 20;

pub(super) fn write(out: &mut Output, all: &Diagnosis) -> io::Result<()> {
    let (latest, older) = all.incidents.split_at(all.incidents.len().min(MAX_IN_FULL));
    latest.iter().try_for_each(|incident| write_incident(out, incident))?;
    if !older.is_empty() {
        writeln!(out, "Older failures, which --output-format json explains in full:")?;
        for incident in older {
            let table = incident.table.as_ref().or(incident.target.as_ref());
            let table = table.map(|it| format!(" {it}")).unwrap_or_default();
            let line = format!("{}:{table} {}", heading(incident), incident.codes.join(", "));
            writeln!(out, "  {}", sanitised(&line))?;
        }
        writeln!(out)?;
    }
    all.parameters.iter().try_for_each(|drift| write_drift(out, drift))?;
    if !all.incidents.is_empty() {
        writeln!(out, "Found {}.", count(all.incidents.len(), "failure"))?;
    }
    if !all.files_without_failure.is_empty() {
        writeln!(out, "No failure is in {}.", sanitised(&list(&all.files_without_failure)))?;
    }
    all.notes.iter().try_for_each(|note| writeln!(out, "{}", sanitised(note)))
}

fn heading(incident: &Explained) -> String {
    let what = match incident.outcome {
        Outcome::Warned => "could not apply a change and went on",
        Outcome::Discarded => "discarded a change",
        Outcome::Failed => "reported an error",
        Outcome::Abended => "abended",
    };
    let at = incident.last.as_ref().map(|it| format!(" at {it}")).unwrap_or_default();
    let since = incident.first.as_ref().map(|it| format!(" since {it}")).unwrap_or_default();
    match incident.count {
        ..=1 => format!("{} {what}{at}", incident.title),
        times => format!("{} {what}{at} (seen {times} times{since})", incident.title),
    }
}

fn write_incident(out: &mut Output, incident: &Explained) -> io::Result<()> {
    let style = if incident.outcome >= Outcome::Failed { RED } else { YELLOW };
    writeln!(out, "{}", out.paint(style, sanitised(&heading(incident))))?;
    incident.meanings.iter().try_for_each(|meaning| writeln!(out, "  {meaning}"))?;
    writeln!(out)?;
    for (label, value) in facts(incident) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            writeln!(out, "  {label:10}  {}", sanitised(&value))?;
        }
    }
    writeln!(out)?;
    if incident.cause_found {
        writeln!(out, "  {}", out.paint(BOLD, "Possible causes, likeliest first"))?;
        incident.causes.iter().zip(1..).try_for_each(|(it, at)| write_cause(out, it, at))?;
    } else {
        incident.causes.iter().try_for_each(|it| writeln!(out, "  {}", sanitised(&it.message)))?;
    }
    incident.notes.iter().try_for_each(|note| writeln!(out, "  {}", sanitised(note)))?;
    for advice in &incident.advice {
        writeln!(out, "\n  {}\n  {advice}", out.paint(BOLD, "What to do"))?;
    }
    writeln!(out)
}

fn facts(it: &Explained) -> [(&'static str, Option<String>); 10] {
    let tables = it.table.iter().chain(&it.target);
    let logs = it.logs.iter().map(|at| format!("{}:{}", at.file, at.line));
    let line = it.line.map(|line| format!(":{line}")).unwrap_or_default();
    let start = (!it.feeder_known && !it.route.is_empty()).then_some("No known feeder");
    let route = start.into_iter().chain(it.route.iter().map(String::as_str));
    let or_unknown = |value: &Option<String>, reason: &str| {
        value.clone().or_else(|| it.line.map(|_| format!("not known {reason}")))
    };
    [
        ("Codes", Some(it.codes.join(", "))),
        ("Log", Some(list(logs))),
        ("Thread", Some(list(&it.threads))),
        (if it.table.is_some() { "Table" } else { "Target" }, Some(joined(tables, " -> "))),
        ("Column", it.column.clone()),
        ("Constraint", it.constraint.clone()),
        (it.keyword, it.file.as_ref().map(|file| format!("{file}{line}"))),
        ("Route", Some(joined(route, " > "))),
        ("Key", or_unknown(&it.key, "without the table's definition (--defs)")),
        ("Logging", or_unknown(&it.logging, "from these files; INFO TRANDATA shows it")),
    ]
}

fn write_cause(out: &mut Output, cause: &Cause, number: usize) -> io::Result<()> {
    let rule = cause.rule.map(|rule| format!("{rule} at ")).unwrap_or_default();
    let at = cause.at.as_ref().map_or_else(|| "On the route".to_owned(), ToString::to_string);
    let accepted = if cause.accepted { " (accepted, so `check` does not show it)" } else { "" };
    writeln!(out, "  {number}. {rule}{}{accepted}", sanitised(&at))?;
    writeln!(out, "     {}.", sanitised(&cause.message))?;
    cause.help.iter().try_for_each(|help| writeln!(out, "     {}", sanitised(help)))
}

fn write_drift(out: &mut Output, drift: &Drift) -> io::Result<()> {
    let report = sanitised(&drift.report);
    let Some(file) = drift.file.as_deref().map(sanitised) else {
        let name = sanitised(drift.process.as_deref().unwrap_or("its process"));
        return writeln!(
            out,
            "The parameters in {report} were not compared, since {name} is not in this project."
        );
    };
    match drift.differences.is_empty() {
        true => writeln!(out, "No parameter in {report} is seen to differ from {file}.")?,
        false => {
            let heading = format!("The parameters in {report} differ from {file}");
            writeln!(out, "{}", out.paint(YELLOW, heading))?;
        }
    }
    let quote = |it: &Quoted| format!("{} ({}:{})", it.text, it.file, it.line);
    for difference in drift.differences.iter().take(MAX_IN_FULL) {
        let lines = match (&difference.in_report, &difference.in_files) {
            (Some(old), Some(new)) if old.text == new.text && difference.edit == "moved" => {
                vec![("Moved", format!("{}, from line {} of the report", quote(new), old.line))]
            }
            (Some(old), Some(new)) => vec![("Ran as", quote(old)), ("  is now", quote(new))],
            (Some(old), None) => vec![("Only in the report", quote(old))],
            (None, Some(new)) => vec![("Only in the files", quote(new))],
            (None, None) => Vec::new(),
        };
        lines
            .iter()
            .try_for_each(|(label, text)| writeln!(out, "  {label:18}  {}", sanitised(text)))?;
    }
    if let more @ 1.. = drift.differences.len().saturating_sub(MAX_IN_FULL) {
        writeln!(out, "  --output-format json lists {}.", count(more, "more difference"))?;
    }
    if !drift.not_compared.is_empty() {
        writeln!(out, "  Not compared: {}.", drift.not_compared.join("; "))?;
    }
    if drift.differences.is_empty() { Ok(()) } else { writeln!(out) }
}
