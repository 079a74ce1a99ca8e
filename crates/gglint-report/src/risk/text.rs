//! The report for a terminal or a plain mail.

use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::ptr;

use gglint_model::wording::{agree, count, list};
use gglint_rules::Impact;
use rustc_hash::FxHashMap;

use super::fields::{AcceptedFields, FindingFields};
use super::ranking::Ranking;
use crate::escape::sanitised;
use crate::output::{BLUE, BOLD, Output, RED, Style, YELLOW};

pub(super) fn write(out: &mut Output, ranking: &Ranking) -> io::Result<()> {
    let (accepted, not_checked) = (ranking.accepted_fields(), ranking.not_checked());
    writeln!(out, "{}", out.paint(BOLD, sanitised(&headline(ranking))))?;
    write_tables(out, ranking)?;
    if !ranking.others.is_empty() {
        heading(out, "Findings about no table")?;
    }
    for fields in ranking.other_fields() {
        write_place(out, &fields)?;
        write_details(out, &fields)?;
    }
    if !accepted.is_empty() {
        heading(out, "Accepted")?;
    }
    accepted.iter().try_for_each(|it| write_accepted(out, it))?;
    if !not_checked.is_empty() {
        heading(out, "Not checked")?;
    }
    not_checked.iter().flat_map(|note| note.lines()).try_for_each(|it| line(out, 3, it))
}

fn headline(ranking: &Ranking) -> String {
    let counts = Impact::ALL.map(|impact| (impact, ranking.counts(impact)));
    let by_impact = |number: fn((usize, usize)) -> usize| {
        let found = counts.iter().filter(|it| number(it.1) > 0);
        list(found.map(|(impact, both)| format!("{} {impact}", number(*both))))
    };
    let mut all = count(ranking.tables().len(), "source table");
    if !ranking.wanted.is_empty() {
        all += &format!(" in {}", list(ranking.wanted));
    }
    let tables = match ranking.at_risk {
        0 => format!("Of {all}, none has an open finding."),
        some => format!(
            "Of {all}, {some} {} findings: {}.",
            agree(some, "has", "have"),
            by_impact(|it| it.0)
        ),
    };
    match ranking.others.len() {
        0 => tables,
        some => {
            let (findings, are) = (count(some, "finding"), agree(some, "is", "are"));
            format!("{tables} {findings} {are} about no table: {}.", by_impact(|it| it.1))
        }
    }
}

fn write_tables(out: &mut Output, ranking: &Ranking) -> io::Result<()> {
    // A finding about a scope is told in full only for its first table.
    let mut told = FxHashMap::default();
    for (entry, number) in ranking.tables_at_risk().zip(1..) {
        let fields = ranking.table_fields(entry);
        let impact = out.paint(entry.impact().map_or(BOLD, style), fields.impact);
        writeln!(out, "\n{number}. {}  {impact}", out.paint(BOLD, sanitised(&fields.table)))?;
        fields.consequences.iter().try_for_each(|it| line(out, 3, it))?;
        for route in &fields.routes {
            line(out, 3, &format!("Route: {} ({})", route.line(), route.description))?;
        }
        for fault in &fields.findings {
            write_place(out, fault)?;
            match told.entry(ptr::from_ref(fault.finding)) {
                Entry::Occupied(first) => line(out, 5, &format!("As for {} above.", first.get()))?,
                Entry::Vacant(first) => {
                    first.insert(entry.name);
                    write_details(out, fault)?;
                }
            }
        }
    }
    Ok(())
}

fn write_place(out: &mut Output, fields: &FindingFields) -> io::Result<()> {
    let impact = out.paint(style(fields.finding.impact), fields.impact);
    writeln!(out, "   - {}: {} [{impact}]", sanitised(&fields.places()), fields.rule)
}

fn write_details(out: &mut Output, fields: &FindingFields) -> io::Result<()> {
    line(out, 5, &fields.finding.headline())?;
    fields.help.iter().try_for_each(|help| line(out, 5, &format!("Remedy: {help}")))
}

fn write_accepted(out: &mut Output, accepted: &AcceptedFields) -> io::Result<()> {
    write_place(out, &accepted.first)?;
    match &accepted.tables[..] {
        [] => line(out, 5, &accepted.first.finding.headline())?,
        tables => {
            let environment = accepted.first.environment.iter().map(|it| format!(" [in {it}]"));
            line(out, 5, &format!("For {}{}", list(tables), environment.collect::<String>()))?;
        }
    }
    let until =
        accepted.until.as_ref().map_or(", with no end".into(), |day| format!(" until {day}"));
    let reason = accepted.reason.unwrap_or("no reason is recorded");
    line(out, 5, &format!("Accepted by {}{until}: {reason}", accepted.accepted_by))
}

fn heading(out: &mut Output, title: &str) -> io::Result<()> {
    writeln!(out, "\n{}", out.paint(BOLD, title))
}

fn line(out: &mut Output, indent: usize, text: &str) -> io::Result<()> {
    writeln!(out, "{:indent$}{}", "", sanitised(text))
}

fn style(impact: Impact) -> Style {
    match impact {
        Impact::LosesData => RED,
        Impact::RisksData | Impact::Stops | Impact::Exposes => YELLOW,
        Impact::Upkeep => BLUE,
    }
}
