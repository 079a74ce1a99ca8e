//! Compares the two versions of a process statement by statement.
//!
//! Every difference is a change unless it is known to be harmless, so a parameter that gglint does
//! not know is still compared.

use std::hash::Hash;

use gglint_source::Span;
use rustc_hash::FxHashSet;

use super::canonical_statement::{CanonicalStatement, items};
use super::moves::Positions;
use super::pairing::take_pairs;
use super::{Renames, moves};
use crate::mapping::Model;
use crate::process::StatementId;

/// A statement that was added, removed, changed or moved.
#[derive(Clone, Debug)]
pub struct StatementChange<'a> {
    pub edit: Edit,
    pub weight: Weight,
    pub old: Option<StatementVersion<'a>>,
    pub new: Option<StatementVersion<'a>>,
    /// True if the two versions have different secrets behind their masks.
    pub has_other_secret: bool,
}

/// A statement in one version.
#[derive(Clone, Debug)]
pub struct StatementVersion<'a> {
    pub model: &'a Model,
    pub span: Span,
    /// The canonical text, with secrets masked.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    Removed,
    Changed,
    Moved,
    Added,
}

/// How much a difference in a statement matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The comparison of tables sees the statement's whole effect.
    Accounted,
    /// The catalogue says that the statement only reports or tunes.
    Harmless,
    Change,
}

impl Edit {
    /// The spelling in JSON and in text.
    pub fn id(self) -> &'static str {
        ["removed", "changed", "moved", "added"][self as usize]
    }
}

impl<'a> StatementChange<'a> {
    /// Every statement that differs between two versions of one process, whatever its effect.
    /// Tables are not compared, so a move is judged against the TABLE and MAP statements.
    pub fn between(old: &'a Model, new: &'a Model) -> Vec<Self> {
        let all = [old, new].map(|model| items(model, Renames::default()));
        let mappings = StatementPairs::of(&all).paired.into_iter().filter_map(|[old, new]| {
            let (old, new) = old.statement.zip(new.statement)?;
            old.1.mapping().map(|_| [old.0, new.0])
        });
        let order = TableOrder { kept: mappings.collect(), ..TableOrder::default() };
        compare([Some(old), Some(new)], Default::default(), &order)
    }

    /// The new statement, or the old statement if it was removed.
    pub fn latest(&self) -> &StatementVersion<'a> {
        self.new.as_ref().or(self.old.as_ref()).expect("a change has an old or a new statement")
    }
}

impl StatementVersion<'_> {
    /// The parameter's name.
    pub fn keyword(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }
}

/// What the comparison of tables found out about the order of one process's statements.
#[derive(Default)]
pub(super) struct TableOrder {
    /// For each table, the old and new position of the statement that maps it.
    pub kept: Vec<Positions>,
    /// The new positions of statements that now come before another for the same table.
    pub overtaking: FxHashSet<StatementId>,
}

pub(super) fn compare<'a>(
    models: [Option<&'a Model>; 2],
    renames: [Renames; 2],
    tables: &TableOrder,
) -> Vec<StatementChange<'a>> {
    if let [Some(old), Some(new)] = models
        && renames[0].is_empty()
        && has_same_text(old, new)
    {
        return Vec::new();
    }
    let Some(process) = models[1].or(models[0]) else { return Vec::new() };
    let all = [0, 1].map(|at| models[at].map(|it| items(it, renames[at])).unwrap_or_default());
    let StatementPairs { paired, left: [removed, added] } = StatementPairs::of(&all);

    let mut changes = Vec::new();
    let mut add = |edit, sides: [Option<&CanonicalStatement>; 2], weight| {
        // Part of a broken statement is unknown, so it is reported as an obstacle instead.
        if sides.iter().flatten().any(|it| it.is_broken()) {
            return;
        }
        let [old, new] = [0, 1].map(|version| {
            let item = sides[version]?;
            Some(StatementVersion {
                model: models[version]?,
                span: item.span,
                text: item.text.clone(),
            })
        });
        let [before, after] = sides.map(|it| it.and_then(CanonicalStatement::secret));
        let has_other_secret = before.is_some() && after.is_some() && before != after;
        changes.push(StatementChange { edit, weight, old, new, has_other_secret });
    };
    removed.iter().for_each(|&old| add(Edit::Removed, [Some(old), None], old.weight));
    for (&[old, new], has_moved) in paired.iter().zip(moves::moved(&paired, &tables.kept, process))
    {
        let (both, weight) = ([Some(old), Some(new)], old.weight.max(new.weight));
        if new.statement.is_some_and(|(position, _)| tables.overtaking.contains(&position)) {
            add(Edit::Moved, both, Weight::Change);
        }
        if !old.is_same_as(new) && !is_renaming(old, new) {
            let is_respelt =
                new.statement.is_some() && old.text == new.text && old.unprinted != new.unprinted;
            add(Edit::Changed, both, if is_respelt { Weight::Change } else { weight });
        } else if has_moved {
            add(Edit::Moved, both, weight);
        }
    }
    added.iter().for_each(|&new| add(Edit::Added, [None, Some(new)], new.weight));
    changes
}

/// A fast path, because a change leaves most processes untouched.
fn has_same_text(old: &Model, new: &Model) -> bool {
    let is_alone = |model: &Model| model.parsed.files.iter().count() == 1;
    old.settings == new.settings
        && old.parsed.root.text == new.parsed.root.text
        && is_alone(old)
        && is_alone(new)
}

/// A group's new name is reported with the process, not as a changed statement.
fn is_renaming(old: &CanonicalStatement, new: &CanonicalStatement) -> bool {
    let is_group = |item: &CanonicalStatement| {
        matches!(item.family, "EXTRACT" | "REPLICAT")
            && item
                .statement
                .is_some_and(|it| matches!(it.1.args(), [name] if name.text().is_some()))
    };
    is_group(old) && is_group(new)
}

/// Pairs the statements of the old version with those of the new version.
struct StatementPairs<'i, 'a> {
    /// The pairs, in the old order.
    paired: Vec<[&'i CanonicalStatement<'a>; 2]>,
    left: [Vec<&'i CanonicalStatement<'a>>; 2],
}

impl<'i, 'a> StatementPairs<'i, 'a> {
    fn of([old, new]: &'i [Vec<CanonicalStatement<'a>>; 2]) -> Self {
        // The common prefix and suffix are paired first, so that a switch that occurs many times is
        // paired with the right occurrence.
        let is_same = |(a, b): &(&CanonicalStatement, &CanonicalStatement)| a.is_same_as(b);
        let head = old.iter().zip(new).take_while(is_same).count();
        let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = tails.clone().take_while(is_same).count();
        let ends = old.iter().zip(new).take(head).chain(tails.take(tail));
        let mut pairs = Self {
            paired: ends.map(<[_; 2]>::from).collect(),
            left: [old, new].map(|all| all[head..all.len() - tail].iter().collect()),
        };
        pairs.pair_by(|it| Some((it.text.as_str(), &it.unprinted)));
        pairs.pair_by(|it| Some(it.subject()));
        // Two mappings of different tables have nothing to do with each other.
        pairs.pair_by(|it| Some(it.family).filter(|it| !matches!(*it, "MAP" | "TABLE" | "MACRO")));
        pairs.paired.sort_by_key(|[old, _]| old.statement.map_or(StatementId::END, |it| it.0));
        pairs
    }

    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'i CanonicalStatement<'a>) -> Option<K>) {
        take_pairs(&mut self.left, &mut self.paired, key);
    }
}
