//! Lays out the processes and their trails for SVG: a tree for each process that starts a flow, with
//! the data running from left to right.

use std::collections::BTreeMap;

use gglint_model::flow::{Edge, ProcessId};
use gglint_model::wording::joined;
use gglint_model::{Basis, Role};
use gglint_rules::Impact;
use gglint_source::TiVec;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::wording::{figure, label, shortened};
use crate::listing::title;
use crate::risk::ranking::Ranking;

/// More boxes would bury the tables below the picture.
const MAX_BOXES: usize = 30;
/// These sizes are in the picture's own units, which are pixels at most.
const WIDTH: usize = 230;
const HEIGHT: usize = 72;
const COLUMN: usize = WIDTH + 130;
const ROW: usize = HEIGHT + 14;

#[derive(Serialize)]
pub(super) struct Picture {
    pub trees: Vec<Tree>,
    pub box_width: usize,
    pub box_height: usize,
    /// The processes that did not fit.
    pub left_out: usize,
}

#[derive(Default, Serialize)]
pub(super) struct Tree {
    pub width: usize,
    pub height: usize,
    pub boxes: Vec<ProcessBox>,
    pub arrows: Vec<Arrow>,
    /// The picture in words, for a screen reader.
    pub description: String,
}

#[derive(Serialize)]
pub(super) struct ProcessBox {
    pub x: usize,
    pub y: usize,
    pub title: String,
    pub file: String,
    /// The id of the worst impact, or `none`.
    pub impact: &'static str,
    pub findings: String,
    /// All of it, since the lines above may be cut short.
    pub tooltip: String,
}

#[derive(Serialize)]
pub(super) struct Arrow {
    pub path: String,
    pub trail: String,
    /// The end of the trail's name.
    pub x: usize,
    pub y: usize,
    pub is_inferred: bool,
}

struct Layout<'a> {
    ranking: &'a Ranking<'a>,
    readers: TiVec<ProcessId, Vec<Edge>>,
    findings: TiVec<ProcessId, BTreeMap<Impact, usize>>,
    drawn: FxHashSet<ProcessId>,
    boxes: usize,
}

impl Picture {
    pub fn of(ranking: &Ranking, tables_by_finding: &[Vec<u32>]) -> Self {
        let (report, models) = (ranking.report, &ranking.models);
        let mut findings: TiVec<ProcessId, _> = models.iter().map(|_| BTreeMap::new()).collect();
        for (finding, tables) in report.findings.iter().zip(tables_by_finding) {
            if !tables.is_empty() || ranking.is_other(finding) {
                for &process in &finding.processes {
                    *findings[process].entry(finding.impact).or_default() += 1;
                }
            }
        }
        let on_routes: FxHashSet<_> =
            ranking.tables().flat_map(|it| it.routes()).flat_map(|it| &it.processes).collect();
        let reported = report.models().count();
        let is_shown = |id: ProcessId| {
            let is_own = id.index() < reported && ranking.has_process(id);
            models[id].role().is_some() && (is_own || on_routes.contains(&id))
        };
        let mut edges = report.edges();
        edges.retain(|edge| is_shown(edge.from) && is_shown(edge.to));
        let worst = worst_from_here_on(&findings, &edges);
        let order = |id: ProcessId| (worst[id].is_none(), worst[id]);
        edges.sort_by_key(|edge| order(edge.to));
        let mut readers: TiVec<ProcessId, _> = models.iter().map(|_| Vec::new()).collect();
        edges.iter().for_each(|&edge| readers[edge.from].push(edge));
        let fed: FxHashSet<_> = edges.iter().map(|edge| edge.to).collect();
        let shown = models.keys().filter(|&id| is_shown(id));
        let mut roots: Vec<_> = shown.clone().filter(|id| !fed.contains(id)).collect();
        roots.sort_by_key(|&id| order(id));

        let mut layout =
            Layout { ranking, readers, findings, drawn: FxHashSet::default(), boxes: 0 };
        let trees = roots.into_iter().map_while(|root| layout.tree(root)).collect();
        Self {
            trees,
            box_width: WIDTH,
            box_height: HEIGHT,
            left_out: shown.count() - layout.drawn.len(),
        }
    }
}

/// The worst impact at each process or after it.
fn worst_from_here_on(
    findings: &TiVec<ProcessId, BTreeMap<Impact, usize>>,
    edges: &[Edge],
) -> TiVec<ProcessId, Option<Impact>> {
    let mut worst: TiVec<ProcessId, _> =
        findings.iter().map(|it| it.keys().next().copied()).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for edge in edges {
            let both = worst[edge.from].into_iter().chain(worst[edge.to]).min();
            has_changed |= std::mem::replace(&mut worst[edge.from], both) != both;
        }
    }
    worst
}

impl Layout<'_> {
    /// `None` once the picture is full.
    fn tree(&mut self, root: ProcessId) -> Option<Tree> {
        if self.boxes >= MAX_BOXES {
            return None;
        }
        let mut tree = Tree::default();
        self.place(&mut tree, &mut vec![root], 0);
        Some(tree)
    }

    /// Places the last process of a chain at height `y`, and then its readers from there down.
    fn place(&mut self, tree: &mut Tree, chain: &mut Vec<ProcessId>, y: usize) {
        let (process, x) = (chain[chain.len() - 1], (chain.len() - 1) * COLUMN);
        let drawn = self.process_box(process, chain.len() == 1, x, y);
        tree.description += &format!("{}. ", drawn.tooltip);
        tree.boxes.push(drawn);
        (tree.width, tree.height) = (tree.width.max(x + WIDTH), tree.height.max(y + HEIGHT));
        self.drawn.insert(process);
        self.boxes += 1;
        let mut next_y = y;
        for edge in self.readers[process].clone() {
            // A chain that has begun is drawn to its end, even in a full picture.
            if chain.contains(&edge.to) || (next_y > y && self.boxes >= MAX_BOXES) {
                continue;
            }
            tree.arrows.push(self.arrow(edge, x + WIDTH, [y, next_y].map(|top| top + HEIGHT / 2)));
            chain.push(edge.to);
            self.place(tree, chain, next_y);
            chain.pop();
            next_y = tree.height - HEIGHT + ROW;
        }
    }

    fn arrow(&self, edge: Edge, x: usize, [from, to]: [usize; 2]) -> Arrow {
        let trail =
            edge.trail.and_then(|at| self.ranking.models[edge.from].trails[at].name.as_ref());
        let end = x + COLUMN - WIDTH - 2;
        Arrow {
            path: format!("M{x} {from}h14V{to}H{end}m-7 -5l7 5l-7 5"),
            trail: trail.map(|name| last_characters(name, 15)).unwrap_or_default(),
            x: end - 8,
            y: to - 9,
            is_inferred: edge.basis == Basis::SharedTables,
        }
    }

    fn process_box(&self, process: ProcessId, is_first: bool, x: usize, y: usize) -> ProcessBox {
        let (model, counts) = (self.ranking.models[process], &self.findings[process]);
        let counted =
            counts.iter().map(|(impact, &it)| format!("{}: {}", label(impact.id()), figure(it)));
        let gaps = [
            (is_first && model.role() != Some(Role::Capture), "No known feeder"),
            (
                self.readers[process].is_empty() && model.role() != Some(Role::Apply),
                "No known reader",
            ),
        ];
        let gaps = gaps.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let findings = Some(joined(counted.chain(gaps), " · ")).filter(|it| !it.is_empty());
        let is_reported = process.index() < self.ranking.report.models().count();
        let findings = findings.unwrap_or_else(|| {
            if is_reported { "No finding" } else { "Not in this report" }.to_owned()
        });
        let (title, file) =
            (title(model), self.ranking.report.system.display(&model.parsed.root.path));
        ProcessBox {
            x,
            y,
            tooltip: format!("{title}, {file}. {findings}"),
            title: shortened(&title, 24),
            file: last_characters(&file, 30),
            impact: counts.keys().next().map_or("none", |it| it.id()),
            findings: shortened(&findings, 31),
        }
    }
}

/// The end of a path, which tells it from its neighbours.
fn last_characters(path: &str, most: usize) -> String {
    match path.char_indices().rev().nth(most) {
        Some((start, cut)) => format!("…{}", &path[start + cut.len_utf8()..]),
        None => path.to_owned(),
    }
}
