//! The report as JSON. Fields may be added, but no existing field may change.

use std::io;

use serde::Serialize;
use serde_json::{Value, json};

use super::fields::AcceptedFields;
use super::ranking::Ranking;
use crate::json::{Streamed, gap, problem, write_json};
use crate::output::Output;

#[derive(Serialize)]
struct Document<'a, T, F> {
    version: u32,
    tables: T,
    other_findings: F,
    accepted: Vec<AcceptedFields<'a>>,
    summary: Value,
}

pub(super) fn write(out: &mut Output, ranking: &Ranking) -> io::Result<()> {
    let (report, system) = (ranking.report, &ranking.report.system);
    let summary = json!({
        "source_tables": ranking.tables().len(),
        "unchecked": ranking.not_checked(),
        "passed_over": Streamed(report.summary.coverage.gaps().iter().map(|it| gap(it, system))),
        "failures": Streamed(report.failures.iter().map(|it| problem(it, system))),
    });
    let document = Document {
        version: 1,
        tables: Streamed(ranking.tables_at_risk().map(|entry| ranking.table_fields(entry))),
        other_findings: Streamed(ranking.other_fields()),
        accepted: ranking.accepted_fields(),
        summary,
    };
    write_json(out, &document)
}
