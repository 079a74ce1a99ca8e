//! The report for a spreadsheet: a row for each fault of each table, and then the rest.

use std::io;

use gglint_model::wording::joined;

use super::fields::FindingFields;
use super::ranking::Ranking;
use crate::listing::write_csv;
use crate::output::Output;

const HEADER: [&str; 14] = [
    "status",
    "table",
    "impact",
    "consequence",
    "rule",
    "file",
    "line",
    "also_at",
    "environment",
    "message",
    "remedy",
    "routes",
    "reason",
    "until",
];

#[derive(Default)]
struct Row<'r> {
    status: &'static str,
    table: &'r str,
    finding: Option<&'r FindingFields<'r>>,
    routes: &'r str,
    reason: &'r str,
    until: &'r str,
}

impl Row<'_> {
    fn cells(&self) -> [String; HEADER.len()] {
        let cell = |read: fn(&FindingFields) -> String| self.finding.map(read).unwrap_or_default();
        [
            self.status.into(),
            self.table.into(),
            cell(|it| it.impact.into()),
            cell(|it| it.consequence.into()),
            cell(|it| it.rule.into()),
            cell(|it| it.at.file.to_string()),
            cell(|it| it.at.line.to_string()),
            cell(|it| joined(&it.also_at, " ")),
            cell(|it| it.environment.clone().unwrap_or_default()),
            cell(|it| it.message.into()),
            cell(|it| it.help.unwrap_or_default().into()),
            self.routes.into(),
            self.reason.into(),
            self.until.into(),
        ]
    }
}

pub(super) fn write(out: &mut Output, ranking: &Ranking) -> io::Result<()> {
    let open = || Row { status: "open", ..Row::default() };
    let tables = ranking.tables_at_risk().flat_map(|entry| {
        let fields = ranking.table_fields(entry);
        let (table, routes) =
            (&fields.table, &joined(fields.routes.iter().map(|it| it.line()), " | "));
        let rows =
            fields.findings.iter().map(|it| Row { table, routes, finding: Some(it), ..open() });
        rows.map(|row| row.cells()).collect::<Vec<_>>()
    });
    let others = ranking.other_fields().map(|it| Row { finding: Some(&it), ..open() }.cells());
    let accepted = ranking.accepted_fields();
    let accepted = accepted.iter().flat_map(|it| {
        let tables = it.tables.iter().map(String::as_str).chain(it.tables.is_empty().then_some(""));
        tables.map(|table| {
            let (reason, until) =
                (it.reason.unwrap_or_default(), it.until.as_deref().unwrap_or_default());
            let status = if it.accepted_by == "baseline" { "baseline" } else { "accepted" };
            Row { status, table, finding: Some(&it.first), routes: "", reason, until }.cells()
        })
    });
    let notes = ranking.not_checked().into_iter().map(|note| {
        Row { status: "not checked", reason: &note.replace('\n', " "), ..Row::default() }.cells()
    });
    write_csv(out, HEADER, tables.chain(others).chain(accepted).chain(notes))
}
