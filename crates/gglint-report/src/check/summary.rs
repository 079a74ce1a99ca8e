//! The closing lines of a run, and `--statistics`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use gglint_model::wording::{agree, count, list, list_at_most};
use gglint_rules::{Impact, Severity};
use serde::Serialize;

use super::{CheckRun, Format};
use crate::escape::sanitised;
use crate::output::Output;

/// The most definitions files that are named. The JSON output lists them all.
const MAX_LISTED: usize = 2;

#[derive(Serialize)]
pub(super) struct Row {
    pub rule: &'static str,
    pub severity: &'static str,
    pub count: usize,
}

/// The number of findings of each rule, with the commonest rule first.
pub(super) fn statistics(run: &CheckRun) -> Vec<Row> {
    let mut counts = BTreeMap::new();
    for finding in &run.report.findings {
        *counts.entry((finding.rule.name, finding.severity.id())).or_default() += 1;
    }
    let rows = counts.into_iter().map(|((rule, severity), count)| Row { rule, severity, count });
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

impl CheckRun<'_> {
    pub(super) fn count(&self, severity: Severity) -> usize {
        self.report.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    lines(run).iter().try_for_each(|line| writeln!(out, "{}", sanitised(line)))
}

/// How many findings have each impact, with the place of the worst.
fn worst_first(run: &CheckRun) -> Option<String> {
    let findings = &run.report.findings;
    let worst = findings.iter().min_by_key(|it| (it.impact, Reverse(it.severity)))?;
    let counts = Impact::ALL.into_iter().filter_map(|impact| {
        let number = findings.iter().filter(|it| it.impact == impact).count();
        (number > 0).then(|| format!("{number} {impact}"))
    });
    let place = run.file_and_line(worst.span);
    Some(format!("Worst first: {}. Start at {place}.", list(counts)))
}

/// The closing lines: the worst, what was checked, what was found, and what was not checked.
pub fn lines(run: &CheckRun) -> Vec<String> {
    let (report, summary) = (run.report, &run.report.summary);
    // No file was read, so "nothing to report" would be untrue. The failures are printed elsewhere.
    if report.files.is_empty() && !report.failures.is_empty() {
        return summary.coverage.notes(&report.system);
    }
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "info finding"),
    ];
    let found = nouns.map(|(severity, noun)| (run.count(severity), noun));
    let found = list(found.iter().filter(|it| it.0 > 0).map(|&(number, noun)| count(number, noun)));
    let mut lines = Vec::from_iter(worst_first(run));
    lines.push(format!(
        "Checked {} with {}: {}.",
        count(summary.files, "file"),
        count(summary.counts.mappings, "mapping"),
        if found.is_empty() { "nothing to report" } else { &found }
    ));

    let fixes = report.findings.iter().filter_map(|finding| report.fixable(finding));
    let safe = fixes.clone().filter(|fix| fix.is_safe).count();
    // Nothing is proved for the formats for CI, so their summary calls no fix safe or unsafe.
    let (to_review, unjudged) =
        if run.format.is_for_ci() { (0, fixes.count()) } else { (fixes.count() - safe, 0) };
    let repeats = match run.format {
        Format::Full | Format::Concise => run.repeats().iter().flatten().count(),
        _ => 0,
    };
    let tallies = [
        (
            repeats,
            "repeats a fault from earlier on its route",
            "repeat a fault from earlier on their routes",
        ),
        (run.fixed, "was fixed", "were fixed"),
        (safe, "has a safe fix (--fix)", "have a safe fix (--fix)"),
        (
            to_review,
            "has a fix to review first (--diff --unsafe-fixes)",
            "have a fix to review first (--diff --unsafe-fixes)",
        ),
        (
            unjudged,
            "may have a fix (--diff --unsafe-fixes)",
            "may have a fix (--diff --unsafe-fixes)",
        ),
        (summary.suppressed, "is suppressed", "are suppressed"),
        (summary.baselined, "is in the baseline", "are in the baseline"),
    ];
    for (number, one, many) in tallies.into_iter().filter(|tally| tally.0 > 0) {
        lines.push(format!("{} {}.", count(number, "finding"), agree(number, one, many)));
    }
    if let gone @ 1.. = summary.gone_from_baseline {
        let entries = agree(gone, "entry of the baseline meets", "entries of the baseline meet");
        lines.push(format!("{gone} {entries} no finding (--prune-baseline)."));
    }

    if !summary.definitions.is_empty() {
        let files = summary.definitions.iter().map(|path| report.system.display(path));
        lines.push(format!("Table definitions came from {}.", list_at_most(files, MAX_LISTED)));
    }
    lines.extend(summary.coverage.notes(&report.system));
    lines
}
