//! Which table reaches which target. A target is a Replicat, and its cell names the table there.

use std::collections::{BTreeMap, BTreeSet};

use gglint_model::flow::ProcessId;
use gglint_model::wording::list_at_most;
use gglint_names::TableName;
use gglint_rules::Impact;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::index::schema_of;
use super::wording::{counted, label};
use crate::risk::ranking::{Entry, Ranking};
use crate::risk::routes::Delivery;

/// Above this many tables, those of a schema that fare alike share a row.
const MAX_SINGLE: usize = 200;
const MAX_ROWS: usize = 1500;
/// More columns would not fit across a page, so they start another block.
const MAX_COLUMNS: usize = 5;

#[derive(Serialize)]
pub(super) struct Matrix {
    pub blocks: Vec<Block>,
    pub is_grouped: bool,
    /// The tables whose rows did not fit.
    pub left_out: usize,
}

#[derive(Serialize)]
pub(super) struct Block {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub name: String,
    /// The id of the worst impact, or `none`.
    pub impact: &'static str,
    pub standing: String,
    pub cells: Vec<Option<Cell>>,
}

#[derive(Serialize)]
pub(super) struct Cell {
    pub delivery: &'static str,
    pub words: &'static str,
    pub targets: String,
}

/// A column. The routes that reach no Replicat share the last one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Column {
    Replicat(ProcessId),
    NoTarget,
}

/// What the tables of one row have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    /// The schema, or the whole name where tables are not grouped.
    name: String,
    impact: Option<Impact>,
    is_accepted: bool,
    /// The best delivery through each Replicat, and the tables that it writes or the reason
    /// for none.
    cells: BTreeMap<Column, (Delivery, BTreeSet<String>)>,
}

impl Likeness {
    fn of(entry: Entry, is_grouped: bool) -> Self {
        let show = |it: &TableName| if is_grouped { schema_of(it) + "…" } else { it.to_string() };
        let mut cells = BTreeMap::new();
        for route in entry.routes() {
            let target = route.target_of(entry.name);
            let replicat = route.processes.last().filter(|_| target.is_some());
            let column = replicat.map_or(Column::NoTarget, |&it| Column::Replicat(it));
            let (best, targets) = cells.entry(column).or_insert((Delivery::None, BTreeSet::new()));
            *best = route.delivery().min(*best);
            let cause = (target.is_none() && !is_grouped).then(|| route.causes.clone());
            targets.extend(target.as_ref().map(show).or(cause));
        }
        let (impact, is_accepted) = (entry.impact(), entry.has_accepted_findings());
        Self { name: show(entry.name), impact, is_accepted: is_accepted && impact.is_none(), cells }
    }
}

impl Matrix {
    pub fn of(ranking: &Ranking) -> Self {
        let is_grouped = ranking.tables().len() > MAX_SINGLE;
        let mut rows = IndexMap::<_, (&TableName, usize), FxBuildHasher>::default();
        let mut left_out = 0;
        // The worst tables come first, so they are the last to be left out.
        for entry in ranking.tables().filter(|it| it.routes().len() > 0) {
            let likeness = Likeness::of(entry, is_grouped);
            if rows.len() < MAX_ROWS || rows.contains_key(&likeness) {
                rows.entry(likeness).or_insert((entry.name, 0)).1 += 1;
            } else {
                left_out += 1;
            }
        }
        rows.sort_by_cached_key(|row, _| (row.cells.keys().next().copied(), row.name.clone()));
        let mut blocks: Vec<(BTreeSet<Column>, Vec<_>)> = Vec::new();
        for row in &rows {
            let own: BTreeSet<_> = row.0.cells.keys().copied().collect();
            match blocks.last_mut() {
                Some((columns, rows))
                    if columns.union(&own).count() <= MAX_COLUMNS.max(columns.len()) =>
                {
                    columns.extend(own);
                    rows.push(row);
                }
                _ => blocks.push((own, vec![row])),
            }
        }
        let blocks = blocks.into_iter().map(|(columns, rows)| Block {
            columns: columns.iter().map(|&it| title(ranking, it)).collect(),
            rows: rows
                .into_iter()
                .map(|(alike, &tables)| Row::of(alike, tables, &columns))
                .collect(),
        });
        Self { blocks: blocks.collect(), is_grouped, left_out }
    }
}

fn title(ranking: &Ranking, column: Column) -> String {
    match column {
        Column::Replicat(process) => crate::listing::title(ranking.models[process]),
        Column::NoTarget => "No known target".to_owned(),
    }
}

impl Row {
    fn of(
        alike: &Likeness,
        (first, tables): (&TableName, usize),
        columns: &BTreeSet<Column>,
    ) -> Self {
        let cells = columns.iter().map(|column| {
            let (delivery, targets) = alike.cells.get(column)?;
            let words = match delivery {
                Delivery::All => "All changes",
                Delivery::Some => "Some changes",
                Delivery::Unknown => "Not known",
                Delivery::None => "No changes",
            };
            Some(Cell { delivery: delivery.id(), words, targets: list_at_most(targets, 3) })
        });
        Self {
            name: match tables {
                1 => first.to_string(),
                _ => format!("{} like {first}", counted(tables, "table")),
            },
            impact: alike.impact.map_or("none", Impact::id),
            standing: match alike.impact {
                Some(impact) => label(impact.id()),
                None if alike.is_accepted => "Accepted".to_owned(),
                None => "No finding".to_owned(),
            },
            cells: cells.collect(),
        }
    }
}
