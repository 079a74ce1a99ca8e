//! Workflow commands, which GitHub Actions shows as annotations.

use std::io;
use std::io::Write;

use gglint_rules::{Finding, Severity};

use super::run::Place;
use super::{CheckRun, headline_with_impact};
use crate::escape::sanitised;
use crate::output::Output;

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    for group in run.report.groups() {
        let finding = &group[0];
        let level = match finding.severity {
            Severity::Info => "notice",
            severity => severity.id(),
        };
        let Place { file, start, end } = run.place(finding.span);
        let property = escaped(&file).replace(':', "%3A").replace(',', "%2C");
        write!(out, "::{level} title={},file={property}", finding.rule.name)?;
        write!(out, ",line={},endLine={}", start.line, end.line)?;
        // GitHub refuses columns on an annotation of several lines.
        if start.line == end.line {
            write!(out, ",col={},endColumn={}", start.column, end.column)?;
        }
        // The message repeats the place, because the job's log shows nothing but the message.
        // The help comes last, because it may end in SQL.
        let others = Finding::other_tables(group).map(|it| it + ". ").unwrap_or_default();
        let (headline, help) =
            (headline_with_impact(finding), finding.help.as_deref().unwrap_or_default());
        let message = format!("{file}:{}: {headline}. {others}{help}", start.line);
        writeln!(out, "::{}", escaped(message.trim_end()))?;
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    sanitised(text).replace('%', "%25")
}
