//! The report as one HTML file, which needs no network and can be mailed.
//!
//! The page shows the worst tables in full, with or without scripts. The other tables travel as
//! compact data, which a script searches and shows on request, so that a large estate opens at once.

mod entries;
mod headline;
mod index;
mod matrix;
mod picture;
mod wording;

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gglint_model::wording::list;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use ring::digest::{SHA256, digest};
use serde::Serialize;

use self::entries::{AcceptedRow, Entries, Fault, Section, TableCard};
use self::headline::Headline;
use self::index::Index;
use self::matrix::Matrix;
use self::picture::Picture;
use self::wording::{counted, figure, label, pieces};
use super::ranking::Ranking;
use crate::escape::is_control;
use crate::output::Output;

/// A mail server takes 10 MB, and this leaves room for the notes on what was left out.
const MAX_BYTES: usize = 9_500_000;
/// The most entries of one section that are shown in full.
const MAX_IN_FULL: usize = 200;

/// All that `report.html` shows.
#[derive(Serialize)]
struct Page<'a> {
    today: String,
    /// The names that narrow the report.
    wanted: String,
    files: usize,
    source_tables: usize,
    at_risk: usize,
    headline: Headline<'a>,
    picture: Picture,
    rules: Vec<&'static str>,
    tables: Vec<TableCard<'a>>,
    others: Section<Fault<'a>>,
    matrix: Matrix,
    accepted: Section<AcceptedRow<'a>>,
    not_checked: Section<String>,
    index: Index,
    style: Inline,
    script: Inline,
}

/// The page's own style or script. Its Content-Security-Policy allows no other.
#[derive(Serialize)]
struct Inline {
    text: String,
    hash: String,
}

impl Inline {
    fn new(text: &str) -> Self {
        // A browser hashes the text after it has made every line end a line feed.
        let text = text.replace("\r\n", "\n");
        Self { hash: BASE64_STANDARD.encode(digest(&SHA256, text.as_bytes())), text }
    }
}

pub(super) fn write(out: &mut Output, ranking: &Ranking) -> io::Result<()> {
    let tables_by_finding = ranking.tables_by_finding();
    let in_full = ranking.tables_at_risk().take(MAX_IN_FULL);
    let findings = ranking.report.findings.iter().zip(&tables_by_finding);
    let mut rules: Vec<_> =
        findings.filter(|it| !it.1.is_empty()).map(|it| it.0.rule.name).collect();
    rules.sort_unstable();
    rules.dedup();
    let (report, mut entries) = (ranking.report, Entries::new(ranking));
    let mut page = Page {
        today: report.system.today().to_string(),
        wanted: list(ranking.wanted),
        files: report.summary.files,
        source_tables: ranking.tables().len(),
        at_risk: ranking.at_risk,
        headline: Headline::of(ranking, &tables_by_finding),
        picture: Picture::of(ranking, &tables_by_finding),
        rules,
        tables: in_full.map(|entry| entries.card(entry)).collect(),
        others: Section::of(ranking.other_fields().collect(), MAX_IN_FULL, |it| entries.fault(it)),
        matrix: Matrix::of(ranking),
        accepted: Section::of(ranking.accepted_fields(), MAX_IN_FULL, AcceptedRow::of),
        not_checked: Section::of(ranking.not_checked(), MAX_IN_FULL, |note| note),
        index: Index::default(),
        style: Inline::new(include_str!("../../../templates/report.css")),
        script: Inline::new(include_str!("../../../templates/report.js")),
    };
    let room = MAX_BYTES.saturating_sub(render(&page)?.len());
    page.index = Index::of(ranking, page.tables.len(), room);
    let text = render(&page)?;
    // Escaping stops markup, but not the characters that reorder or hide text.
    let mut parts = text.split(|it| it != '\n' && is_control(it));
    out.write_all(parts.next().unwrap_or_default().as_bytes())?;
    parts.try_for_each(|part| write!(out, "\u{FFFD}{part}"))?;
    writeln!(out)
}

fn render(page: &Page) -> io::Result<String> {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.add_filter("label", label);
    jinja.add_filter("figure", figure);
    jinja.add_filter("counted", counted);
    jinja.add_filter("pieces", pieces);
    // The extension in the name makes minijinja escape every value for HTML.
    let source = include_str!("../../../templates/report.html");
    let template = jinja.template_from_named_str("report.html", source);
    template.and_then(|it| it.render(Serde(page))).map_err(io::Error::other)
}
