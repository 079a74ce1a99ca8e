//! gglint's own JSON. Fields may be added to it, but none may change.

use std::io;

use gglint_analysis::Finding;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Place, Places};
use crate::terminal::{Out, write_json};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(serialize_with = "findings")]
    findings: &'a Places<'a>,
    summary: serde_json::Value,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'static str,
    severity: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    place: Place,
    table: Option<String>,
    ogg_code: Option<&'static str>,
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place,
}

pub(super) fn write(out: &mut Out, places: &Places) -> io::Result<()> {
    let summary = &places.report.summary;
    let summary = json!({
        "files": summary.files,
        "mappings": summary.counts.mappings,
        "mappings_without_definition": summary.counts.without_definition,
        "unchecked": summary.unchecked(),
    });
    write_json(out, &Document { version: 1, findings: places, summary })
}

fn findings<S: Serializer>(places: &Places, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(places.report.findings.iter().map(|finding| entry(finding, places)))
}

fn entry<'a>(finding: &'a Finding, places: &Places) -> Entry<'a> {
    let related = finding.related.iter();
    Entry {
        rule: finding.rule.name,
        severity: finding.severity.id(),
        message: &finding.message,
        help: finding.help.as_deref(),
        place: places.of(&finding.span.into()),
        table: finding.table.as_ref().map(ToString::to_string),
        ogg_code: finding.ogg_code,
        related: related
            .map(|it| Related { message: &it.message, place: places.of(&it.at) })
            .collect(),
    }
}
