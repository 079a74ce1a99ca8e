//! The top of the page: the verdict, the counts by impact, and the lines to fix first.

use std::cmp::Reverse;

use gglint_model::wording::agree;
use gglint_rules::Impact;
use indexmap::IndexMap;
use serde::Serialize;

use super::wording::counted;
use crate::risk::fields::FindingFields;
use crate::risk::ranking::Ranking;

const MAX_STEPS: usize = 5;

#[derive(Serialize)]
pub(super) struct Headline<'a> {
    pub verdict: String,
    pub counts: [Count; 5],
    pub steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
pub(super) struct Count {
    #[serde(skip)]
    pub impact: Impact,
    pub id: &'static str,
    pub meaning: &'static str,
    pub tables: usize,
    pub others: usize,
}

/// The findings of one rule at one line.
#[derive(Serialize)]
pub(super) struct Step<'a> {
    pub first: FindingFields<'a>,
    pub summary: &'static str,
    /// The name of its one table, or how many it has. It is empty if it has none.
    pub tables: String,
    /// The position of its worst table.
    pub first_table: Option<usize>,
}

impl<'a> Headline<'a> {
    pub fn of(ranking: &Ranking<'a>, tables_by_finding: &[Vec<u32>]) -> Self {
        let counts = Impact::ALL.map(|impact| {
            let (tables, others) = ranking.counts(impact);
            Count { impact, id: impact.id(), meaning: impact.meaning(), tables, others }
        });
        Self { verdict: verdict(&counts), counts, steps: steps(ranking, tables_by_finding) }
    }
}

fn verdict(counts: &[Count]) -> String {
    let Some(worst) = counts.iter().find(|it| it.tables + it.others > 0) else {
        return "No open finding in what was checked".to_owned();
    };
    let (number, noun) =
        if worst.tables > 0 { (worst.tables, "table") } else { (worst.others, "setting") };
    let (one, many) = match worst.impact {
        Impact::LosesData => ("is losing data", "are losing data"),
        Impact::RisksData if worst.tables > 0 => {
            ("is at risk of losing data", "are at risk of losing data")
        }
        Impact::RisksData => ("puts data at risk", "put data at risk"),
        Impact::Stops => ("can stop replication", "can stop replication"),
        Impact::Exposes => ("leaves something exposed", "leave something exposed"),
        Impact::Upkeep => ("deserves a look", "deserve a look"),
    };
    format!("{} {}", counted(number, noun), agree(number, one, many))
}

/// The worst lines. Of two with one impact, the one that reaches more tables comes first.
fn steps<'a>(ranking: &Ranking<'a>, tables_by_finding: &[Vec<u32>]) -> Vec<Step<'a>> {
    let mut lines = IndexMap::<_, (_, Vec<u32>)>::new();
    let findings = ranking.report.findings.iter().zip(tables_by_finding).zip(&ranking.repeats);
    for ((finding, tables), repeated) in findings {
        if repeated.is_none() && (!tables.is_empty() || ranking.is_other(finding)) {
            let key = (finding.span.written(), finding.rule.name, finding.impact);
            lines.entry(key).or_insert((finding, Vec::new())).1.extend(tables);
        }
    }
    for (_, tables) in lines.values_mut() {
        tables.sort_unstable();
        tables.dedup();
    }
    lines.sort_by_cached_key(|_, (first, tables)| (first.impact, Reverse(tables.len())));
    let steps = lines.into_values().take(MAX_STEPS).map(|(first, tables)| Step {
        first: ranking.finding_fields(first),
        summary: first.rule.summary,
        first_table: tables.first().map(|&at| at as usize),
        tables: match tables[..] {
            [] => String::new(),
            [only] => ranking.table_name(only).to_string(),
            _ => counted(tables.len(), "table"),
        },
    });
    steps.collect()
}
