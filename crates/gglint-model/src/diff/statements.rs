//! Compares the two versions of a process statement by statement.
//!
//! Any difference is a change unless there is a reason to the contrary, so a parameter that gglint
//! knows nothing about is compared like the rest.

use std::hash::Hash;

use gglint_source::Span;
use rustc_hash::FxHashSet;

use super::item::{Item, items};
use super::order;
use super::order::Positions;
use super::pairing::take_pairs;
use crate::mapping::Model;
use crate::process::StatementId;

/// A statement that was added, removed, changed or moved.
#[derive(Clone, Debug)]
pub struct StatementChange<'a> {
    pub edit: Edit,
    pub weight: Weight,
    pub old: Option<Written<'a>>,
    pub new: Option<Written<'a>>,
    /// The masks of the two versions hide different text.
    pub has_other_secret: bool,
}

/// A statement in one version.
#[derive(Clone, Debug)]
pub struct Written<'a> {
    pub model: &'a Model,
    pub span: Span,
    /// In one spelling, with secrets masked.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    Removed,
    Changed,
    Moved,
    Added,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The comparison of tables sees all that it does.
    Accounted,
    /// The catalogue says that it only reports or tunes.
    Harmless,
    Change,
}

impl Edit {
    /// Its spelling in JSON and in text.
    pub fn id(self) -> &'static str {
        ["removed", "changed", "moved", "added"][self as usize]
    }
}

impl<'a> StatementChange<'a> {
    /// The new statement, or else the one that is gone.
    pub fn latest(&self) -> &Written<'a> {
        self.new.as_ref().or(self.old.as_ref()).expect("a change has an old or a new statement")
    }
}

impl Written<'_> {
    /// The parameter's name.
    pub fn keyword(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }
}

/// What the comparison of tables found out about the order of one process's statements.
#[derive(Default)]
pub(super) struct TableOrder {
    /// The statements that take each table.
    pub kept: Vec<Positions>,
    /// The new positions of statements that now come before another for the same table.
    pub overtaking: FxHashSet<StatementId>,
}

pub(super) fn compare<'a>(
    models: [Option<&'a Model>; 2],
    tables: &TableOrder,
) -> Vec<StatementChange<'a>> {
    if let [Some(old), Some(new)] = models
        && reads_the_same(old, new)
    {
        return Vec::new();
    }
    let Some(process) = models[1].or(models[0]) else { return Vec::new() };
    let all = models.map(|model| model.map(|it| items(it)).unwrap_or_default());
    let Partners { paired, left: [removed, added] } = Partners::of(&all);

    let mut changes = Vec::new();
    let mut add = |edit, sides: [Option<&Item>; 2], weight| {
        // What is missing from a broken statement is unknown, and it is listed as an obstacle.
        if sides.iter().flatten().any(|it| it.is_broken()) {
            return;
        }
        let [old, new] = [0, 1].map(|version| {
            let item = sides[version]?;
            Some(Written { model: models[version]?, span: item.span, text: item.text.clone() })
        });
        let [before, after] = sides.map(|it| it.and_then(Item::secret));
        let has_other_secret = before.is_some() && after.is_some() && before != after;
        changes.push(StatementChange { edit, weight, old, new, has_other_secret });
    };
    removed.iter().for_each(|&old| add(Edit::Removed, [Some(old), None], old.weight));
    for (&[old, new], has_moved) in paired.iter().zip(order::moved(&paired, &tables.kept, process))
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

/// Most processes are not touched by a change, and need no closer look.
fn reads_the_same(old: &Model, new: &Model) -> bool {
    let is_alone = |model: &Model| model.parsed.files.iter().count() == 1;
    old.settings == new.settings
        && old.parsed.root.text == new.parsed.root.text
        && is_alone(old)
        && is_alone(new)
}

/// A group's new name is told as a fact about the process.
fn is_renaming(old: &Item, new: &Item) -> bool {
    let is_group = |item: &Item| {
        matches!(item.family, "EXTRACT" | "REPLICAT")
            && item
                .statement
                .is_some_and(|it| matches!(it.1.args(), [name] if name.text().is_some()))
    };
    is_group(old) && is_group(new)
}

/// Which statement of the old version is which of the new.
struct Partners<'i, 'a> {
    /// In the old order.
    paired: Vec<[&'i Item<'a>; 2]>,
    left: [Vec<&'i Item<'a>>; 2],
}

impl<'i, 'a> Partners<'i, 'a> {
    fn of([old, new]: &'i [Vec<Item<'a>>; 2]) -> Self {
        // Pairing the ends first keeps a switch that is set many times with its own occurrence.
        let is_same = |(a, b): &(&Item, &Item)| a.is_same_as(b);
        let head = old.iter().zip(new).take_while(is_same).count();
        let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = tails.clone().take_while(is_same).count();
        let ends = old.iter().zip(new).take(head).chain(tails.take(tail));
        let mut partners = Self {
            paired: ends.map(<[_; 2]>::from).collect(),
            left: [old, new].map(|all| all[head..all.len() - tail].iter().collect()),
        };
        partners.pair_by(|it| Some((it.text.as_str(), &it.unprinted)));
        partners.pair_by(|it| Some(it.subject()));
        // Two mappings of different tables have nothing to do with each other.
        partners
            .pair_by(|it| Some(it.family).filter(|it| !matches!(*it, "MAP" | "TABLE" | "MACRO")));
        partners.paired.sort_by_key(|[old, _]| old.statement.map_or(StatementId::END, |it| it.0));
        partners
    }

    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'i Item<'a>) -> Option<K>) {
        take_pairs(&mut self.left, &mut self.paired, key);
    }
}
