//! The places that a diagnostic links to.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use gglint_model::wording::MAX_NAMED;
use gglint_model::{EntryId, KeyRisk, Model, ScopeId};
use gglint_project::Report;
use gglint_rules::edits::outside_macros;
use gglint_rules::{Finding, Related, Site};
use gglint_source::Span;
use gglint_tables::Side;

use crate::risk;

/// The most mappings that a scope's diagnostic links to. Every keystroke sends them all again.
const MAX_MAPPINGS: usize = 200;

/// The places of a group's further findings are linked only up to this many links in all, because
/// editors list them above the hover's explanation.
const FEW_LINKS: usize = 4;

pub struct Links<'a> {
    report: &'a Report,
    /// Each scope, by the place where a finding about it shows.
    scopes: OnceCell<BTreeMap<Span, (&'a Model, ScopeId)>>,
}

impl<'a> Links<'a> {
    pub fn new(report: &'a Report) -> Self {
        Self { report, scopes: OnceCell::new() }
    }

    /// The mappings that the findings' scope covers, if they are about one, and then the related
    /// places that repeat no other link.
    pub fn of(&self, group: &[Finding]) -> Vec<Related> {
        let (mut all, replaced) = self.covered(&group[0]).unwrap_or_default();
        let own = all.len();
        for (at, finding) in group.iter().take(MAX_NAMED).enumerate() {
            let limit = own + if at == 0 { 2 * MAX_NAMED } else { FEW_LINKS };
            for related in &finding.related {
                let is_known = || {
                    matches!(related.at, Site::Text(at) if replaced.contains(&at.written()))
                        || all[own..].iter().any(|known| known.is_same_as(related))
                        || self.is_linked_beside(finding, related)
                };
                if all.len() < limit && !is_known() {
                    all.push(related.clone());
                }
            }
        }
        all
    }

    /// Whether a link only says where a table is defined, while another rule's finding on the same
    /// text links there and says more.
    fn is_linked_beside(&self, finding: &Finding, link: &Related) -> bool {
        let is_bare = |it: &Related| it.message.ends_with(" is defined here");
        let all = &self.report.findings;
        let Some(at) = all.element_offset(finding).filter(|_| is_bare(link)) else { return false };
        let near = &all[at.saturating_sub(FEW_LINKS)..all.len().min(at + FEW_LINKS)];
        let beside = near.iter().filter(|it| it.span == finding.span);
        beside.flat_map(|it| &it.related).any(|it| it.at == link.at && !is_bare(it))
    }

    /// A link to each covered mapping, the riskiest first, and the spans of their tables' names.
    fn covered(&self, finding: &Finding) -> Option<(Vec<Related>, Vec<Span>)> {
        finding.covers.first()?;
        let &(model, scope) = self.scopes().get(&finding.span.written())?;
        let worst = |entry| model.mappings_of(entry).map(|it| it.key_risk()).min();
        let ranked = model.governed_by(scope).map(|it| (worst(it).unwrap_or(KeyRisk::Unknown), it));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        let name_span = |entry: EntryId| model.map(&model.entries[entry]).source.span;
        let link = |entry, message| {
            let at = outside_macros(&model.parsed, name_span(entry));
            Related { at: model.parsed.files.in_host(at).into(), message }
        };
        let links = ranked.iter().take(MAX_MAPPINGS).map(|&(risk, entry)| {
            let name = model.entries[entry].source.folded(model.database(Side::Source));
            match risk.is_keyless() {
                true => link(entry, format!("covers {name} ({})", risk::label(risk))),
                false => link(entry, format!("covers {name}")),
            }
        });
        let rest = ranked.get(MAX_MAPPINGS).map(|&(_, entry)| {
            link(entry, format!("and {} more, such as this", ranked.len() - MAX_MAPPINGS))
        });
        let names =
            ranked.iter().map(|&(_, it)| model.parsed.files.in_host(name_span(it)).written());
        Some((links.chain(rest).collect(), names.collect()))
    }

    fn scopes(&self) -> &BTreeMap<Span, (&'a Model, ScopeId)> {
        self.scopes.get_or_init(|| {
            let mut all = BTreeMap::new();
            for model in self.report.models() {
                for (position, scope) in model.scopes.iter_enumerated() {
                    let keyword = model.statement(scope.statement).keyword.span;
                    let shown = model.parsed.files.in_host(outside_macros(&model.parsed, keyword));
                    all.entry(shown.written()).or_insert((&**model, position));
                }
            }
            all
        })
    }
}
