//! Picks the findings and the facts of a route that bear on an incident.

use std::collections::BTreeSet;

use gglint_model::{Leg, Mapping, Model};
use gglint_names::{Case, same_ignoring_case};
use gglint_project::Report;
use gglint_rules::edits::outside_macros;
use gglint_rules::{Finding, Site};
use gglint_source::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::explained::Context;
use super::incident::Incident;
use super::losses::losses;
use super::place::Place;
use crate::listing::FileLine;

const MAX_CAUSES: usize = 10;

#[derive(Serialize)]
pub(super) struct Cause {
    pub rule: Option<&'static str>,
    pub message: String,
    pub help: Option<String>,
    #[serde(flatten)]
    pub at: Option<FileLine>,
    /// Whether a comment, the configuration or the baseline hides the finding from `check`.
    pub accepted: bool,
}

impl Cause {
    pub fn without_rule(message: String, at: Option<FileLine>) -> Self {
        Self { rule: None, message, help: None, at, accepted: false }
    }
}

/// A run's findings, the accepted ones too, under each file that they point into.
pub(super) struct Findings<'a> {
    report: &'a Report,
    /// Each finding, and whether it is accepted.
    all: Vec<(&'a Finding, bool)>,
    by_file: FxHashMap<FileId, InFile>,
}

/// The findings that point into one file, as positions in [`Findings::all`].
#[derive(Default)]
struct InFile {
    /// Those that are about no one table, and so may bear on any statement.
    general: Vec<usize>,
    /// The others bear only on the statements that they point at. They are sorted by their start.
    of_tables: Vec<(Span, usize)>,
    longest_span: u32,
}

impl InFile {
    /// The findings about one table that may touch a span.
    fn around(&self, span: Span) -> &[(Span, usize)] {
        let earliest = span.start.saturating_sub(self.longest_span);
        let rest = &self.of_tables[self.of_tables.partition_point(|it| it.0.start < earliest)..];
        &rest[..rest.partition_point(|it| it.0.start <= span.end)]
    }
}

impl<'a> Findings<'a> {
    pub fn of(report: &'a Report) -> Self {
        let accepted = report.accepted.iter().map(|it| (&it.finding, true));
        let all: Vec<_> = report.findings.iter().map(|it| (it, false)).chain(accepted).collect();
        let mut by_file = FxHashMap::<_, InFile>::default();
        for (at, (finding, _)) in all.iter().enumerate() {
            for span in related(finding).chain([finding.span]) {
                let file = by_file.entry(span.file).or_default();
                if finding.table.is_some() {
                    file.of_tables.push((span, at));
                    file.longest_span = file.longest_span.max(span.end - span.start);
                } else {
                    file.general.push(at);
                }
            }
        }
        by_file.values_mut().for_each(|file| file.of_tables.sort_by_key(|(span, _)| span.start));
        Self { report, all, by_file }
    }

    /// The findings that may bear on a process, or on one of its statements, file by file.
    fn near(
        &self,
        model: &Model,
        statement: Option<&Extent>,
    ) -> impl Iterator<Item = (&'a Finding, bool)> {
        let files = model.parsed.files.iter().filter_map(|file| self.by_file.get(&file.host().id));
        let positions = files.flat_map(move |file| {
            let of_tables = match statement {
                Some(Extent(spans)) => spans.map(|span| file.around(span)),
                None => [&file.of_tables[..], &[]],
            };
            let of_tables = of_tables.into_iter().flatten().map(|&(_, at)| at);
            BTreeSet::from_iter(of_tables.chain(file.general.iter().copied()))
        });
        let environment = model.parsed.root.environment();
        positions.map(|at| self.all[at]).filter(move |(finding, _)| {
            let names = &finding.environments;
            environment.is_none_or(|own| names.is_empty() || names.iter().any(|it| it == own))
        })
    }

    /// The causes of an incident in `model`, likeliest first.
    pub fn causes(
        &self,
        incident: &Incident,
        (model, place): (&Model, Option<&Place>),
        context: &Context,
    ) -> Vec<Cause> {
        let locator = context.locator;
        let entries = incident.entries();
        let rules: Vec<_> = entries.iter().flat_map(|entry| &entry.rules).collect();
        let rank = |finding: &Finding| {
            let has_code = finding
                .ogg_code
                .is_some_and(|code| incident.facts.has(code) && !gglint_logs::is_general(code));
            let listed = rules.iter().position(|&&rule| rule == finding.rule.name);
            listed.or(has_code.then_some(rules.len()))
        };
        let legs: Vec<_> = match place {
            Some(place) => place.legs.iter().rev().map(|leg| (leg.model, Some(leg))).collect(),
            None => vec![(model, None)],
        };
        let mut found = Vec::new();
        for (model, leg) in legs {
            let mapping = leg.map(Leg::mapping);
            let statement = mapping.map(|it| (it, Extent::of(it.statement().span, model)));
            let near = self.near(model, statement.as_ref().map(|(_, extent)| extent));
            let listed = near.filter_map(|it| Some((rank(it.0)?, it)));
            found.extend(listed.filter(|(_, (finding, _))| {
                let is_placed = match &statement {
                    Some((mapping, extent)) => concerns(finding, mapping, model, extent),
                    None if incident.facts.names_table() && is_in_mapping(finding, model) => false,
                    None => is_in_process(finding, model),
                };
                is_placed && fits_column(finding, incident.facts.column.as_deref())
            }));
        }
        found.sort_by_key(|(rank, _)| *rank);
        // A rule that reports one fault at several steps of the route is told once, nearest first.
        let mut seen = FxHashSet::default();
        found.retain(|(_, (it, _))| {
            seen.insert((it.rule.name, (place.is_none() || it.table.is_none()).then_some(it.span)))
        });
        let findings = found.into_iter().map(|(_, (finding, accepted))| Cause {
            rule: Some(finding.rule.name),
            message: finding.message.clone(),
            help: finding.help.clone(),
            at: Some(locator.in_file(&self.report.sources[finding.span.file], finding.span)),
            accepted,
        });
        let losses = place.into_iter().flat_map(|place| losses(incident, place, context));
        findings.take(MAX_CAUSES).chain(losses).collect()
    }
}

fn related(finding: &Finding) -> impl Iterator<Item = Span> {
    finding.related.iter().filter_map(|related| match related.at {
        Site::Text(span) => Some(span),
        Site::Definition(_) => None,
    })
}

/// Where a statement shows: its own text, and the macro call that writes it.
struct Extent([Span; 2]);

impl Extent {
    fn of(statement: Span, model: &Model) -> Self {
        let outer = model.parsed.files.in_host(outside_macros(&model.parsed, statement));
        Self([outer, model.parsed.files.in_host(statement)])
    }

    fn touches(&self, span: Span) -> bool {
        self.0.iter().any(|it| it.file == span.file && it.start <= span.end && span.start <= it.end)
    }
}

fn is_in_process(finding: &Finding, model: &Model) -> bool {
    let parsed = &model.parsed;
    parsed.files.iter().any(|file| file.host().id == finding.span.file)
        // One script or payload may hold several processes.
        && (!parsed.root.is_derived()
            || parsed.statements.iter().any(|it| Extent::of(it.span, model).touches(finding.span)))
}

fn is_in_mapping(finding: &Finding, model: &Model) -> bool {
    finding.table.is_some()
        || model
            .entries
            .iter()
            .any(|it| Extent::of(model.statement(it.statement).span, model).touches(finding.span))
}

fn concerns(finding: &Finding, mapping: &Mapping, model: &Model, extent: &Extent) -> bool {
    let is_here = |span| extent.touches(span);
    let names_table = || finding.tables().any(|it| mapping.source.matches(it, Case::Insensitive));
    if is_here(finding.span) {
        return finding.tables().next().is_none() || names_table();
    }
    // A finding between two statements, such as a parent's and its child's, stands at only one.
    let is_named = || finding.message.contains(&mapping.name_on(mapping.own_side()).to_string());
    if related(finding).any(is_here) && (!mapping.is_expanded() || names_table() || is_named()) {
        return true;
    }
    (finding.tables().next().is_none() || names_table())
        && is_in_process(finding, model)
        && !is_in_mapping(finding, model)
}

/// A finding about some columns does not explain an error about another.
fn fits_column(finding: &Finding, column: Option<&str>) -> bool {
    let is_by_column =
        ["target-column-narrower", "target-column-unmapped"].contains(&finding.rule.name);
    column.filter(|_| is_by_column).is_none_or(|column| {
        let texts = finding.details.iter().map(|it| it.as_str()).chain([finding.message.as_str()]);
        let is_separator = |it: char| !it.is_alphanumeric() && !"_$#".contains(it);
        let mut words = texts.flat_map(|text| text.split(is_separator));
        column.contains(is_separator) || words.any(|word| same_ignoring_case(word, column))
    })
}
