//! The entries that the page shows in full, cut to a size that keeps the file small.

use gglint_model::wording::list;
use gglint_rules::Finding;
use gglint_source::FileId;
use gglint_syntax::Masked;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::wording::shortened;
use crate::risk::fields::{AcceptedFields, FindingFields, RouteFields, TableFields};
use crate::risk::ranking::{Entry, Ranking};

/// The most findings, and the most routes, that are shown for one table.
const MAX_PER_TABLE: usize = 8;
/// The most characters that are shown of a line of a parameter file.
const MAX_EXCERPT: usize = 160;
const MAX_REASON: usize = 1000;

/// The start of a list, and the length of all of it.
#[derive(Serialize)]
pub(super) struct Section<T> {
    shown: Vec<T>,
    total: usize,
}

impl<T> Section<T> {
    pub fn of<I>(items: Vec<I>, most: usize, show: impl FnMut(I) -> T) -> Self {
        Self { total: items.len(), shown: items.into_iter().take(most).map(show).collect() }
    }
}

#[derive(Serialize)]
pub(super) struct TableCard<'a> {
    table: String,
    impact: &'static str,
    rules: Vec<&'static str>,
    consequences: Vec<&'static str>,
    findings: Section<Fault<'a>>,
    routes: Section<RouteFields>,
}

#[derive(Serialize)]
pub(super) struct Fault<'a> {
    impact: &'static str,
    rule: &'static str,
    places: String,
    excerpt: String,
    message: String,
    help: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct AcceptedRow<'a> {
    tables: String,
    risk: &'static str,
    first: FindingFields<'a>,
    accepted_by: &'static str,
    reason: Option<String>,
    until: Option<String>,
}

impl<'a> AcceptedRow<'a> {
    pub fn of(fields: AcceptedFields<'a>) -> Self {
        let AcceptedFields { tables, accepted_by, reason, until, first } = fields;
        let risk = if tables.is_empty() { first.finding.rule.summary } else { first.consequence };
        let reason = reason.map(|it| shortened(it, MAX_REASON));
        Self { tables: list(tables), risk, first, accepted_by, reason, until }
    }
}

/// Makes the entries that quote a file, and masks each file once.
pub(super) struct Entries<'r, 'a> {
    ranking: &'r Ranking<'a>,
    masked: FxHashMap<FileId, Masked>,
}

impl<'r, 'a> Entries<'r, 'a> {
    pub fn new(ranking: &'r Ranking<'a>) -> Self {
        Self { ranking, masked: FxHashMap::default() }
    }

    pub fn card(&mut self, entry: Entry) -> TableCard<'a> {
        let TableFields { table, impact, rules, consequences, findings, routes } =
            self.ranking.table_fields(entry);
        let findings = Section::of(findings, MAX_PER_TABLE, |it| self.fault(it));
        let routes = Section::of(routes, MAX_PER_TABLE, |route| route);
        TableCard { table, impact, rules, consequences, findings, routes }
    }

    pub fn fault(&mut self, fields: FindingFields<'a>) -> Fault<'a> {
        Fault {
            impact: fields.impact,
            rule: fields.rule,
            places: fields.places(),
            excerpt: self.excerpt(fields.finding),
            message: fields.finding.headline(),
            help: fields.help,
        }
    }

    /// The line that a finding blames, with its secrets masked.
    fn excerpt(&mut self, finding: &Finding) -> String {
        let (report, span) = (self.ranking.report, finding.span);
        let file = &report.sources[span.file];
        let masked = self.masked.entry(span.file).or_insert_with(|| report.masked(span.file));
        let mut line = file.line_range(file.line_of(span.start));
        // A payload can hold a whole process on one line.
        if line.len() > MAX_EXCERPT {
            line.start = span.range().start.min(line.end);
        }
        shortened(masked.slice(line).trim(), MAX_EXCERPT).replace('\t', " ")
    }
}
