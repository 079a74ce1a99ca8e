//! Compares the processes of one folder, table by table.

use std::collections::VecDeque;

use gglint_names::{Database, Pattern};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::columns::changed_columns;
use super::compare_statements::TableOrder;
use super::delivery::{Delivery, LiveStatement, Presence, value};
use super::fingerprint::hash;
use super::process_tables::{Deliveries, ProcessTables, is_only_named};
use super::{Change, Comparison, Effect, EntryVersion};
use crate::mapping::KeyChoice;
use crate::patterns::PatternIndex;
use crate::process::{Aspect, StatementId};

/// Compares each process with itself, then looks for moves among the deliveries that started or
/// stopped. `in_doubt` tells, for each process and version, whether it has text that could not be
/// read.
pub(super) fn folder<'a>(
    processes: &[ProcessTables<'a>],
    in_doubt: &[[bool; 2]],
    orders: &mut [TableOrder],
    result: &mut Comparison<'a>,
) {
    let first_change = result.changes.len();
    let mut comparer = Comparer { in_doubt, orders, result, first_change, unlisted: Vec::new() };
    let mut unpaired = FxHashMap::<Pattern, Deliveries>::default();
    // `wide` lists the processes in which a wildcard starts or stops, because such a wildcard may
    // take a table from another process or lose one to it.
    let (mut wide, mut indexes) = (Vec::new(), <[PatternIndex; 2]>::default());
    for process in processes {
        let (mut names, wildcards, mut is_wildcard) =
            (process.listed(), process.wildcards(), false);
        for (source, deliveries) in &mut names {
            wildcards.add_deliveries(source, is_only_named(deliveries), deliveries);
            let [old, new] = deliveries;
            comparer.pair_up(source, old, new, &WITHIN_PROCESS);
            for (version, deliveries) in
                deliveries.iter_mut().enumerate().filter(|it| !it.1.is_empty())
            {
                unpaired.entry(source.clone()).or_default()[version].append(deliveries);
                if source.has_wildcard() {
                    indexes[version].insert(source, wide.len());
                    is_wildcard = true;
                }
            }
        }
        wide.extend(is_wildcard.then_some((names, wildcards)));
    }

    for (source, deliveries) in unpaired {
        let (exists, mut others) = (is_only_named(&deliveries), Deliveries::default());
        for version in (0..2).filter(|version| !deliveries[1 - version].is_empty()) {
            let mut ids: Vec<_> = indexes[version].candidates(&source).collect();
            ids.sort_unstable();
            ids.dedup();
            for (_, wildcards) in
                ids.iter().map(|&id| &wide[id]).filter(|it| !it.0.contains_key(&source))
            {
                let mut own = Deliveries::default();
                wildcards.add_deliveries(&source, exists, &mut own);
                if own[1 - version].is_empty() {
                    others[version].append(&mut own[version]);
                }
            }
        }
        let ([mut old, mut new], [mut others_old, mut others_new]) = (deliveries, others);
        comparer.pair_up(&source, &mut old, &mut new, &BETWEEN_PROCESSES);
        comparer.pair_up(&source, &mut old, &mut others_new, &BETWEEN_PROCESSES);
        comparer.pair_up(&source, &mut others_old, &mut new, &BETWEEN_PROCESSES);
        old.iter()
            .for_each(|delivery| comparer.add(&source, [Some(delivery), None], Effect::Stopped));
        new.iter()
            .for_each(|delivery| comparer.add(&source, [None, Some(delivery)], Effect::Started));
    }
    comparer.add_unlisted();
}

/// An old and a new delivery of a source are paired if this hash is equal for both.
type Likeness = fn(&Pattern, &Delivery) -> u64;

const WITHIN_PROCESS: [Likeness; 3] = [
    |source, it| hash((it.target(source), it.statement.fingerprint())),
    |source, it| hash(it.target(source)),
    |_, _| 0,
];

const BETWEEN_PROCESSES: [Likeness; 2] =
    [|source, it| hash((when_moved(source, it), it.statement.fingerprint())), when_moved];

/// What stays the same when a table moves to another process.
fn when_moved(source: &Pattern, delivery: &Delivery) -> u64 {
    hash((delivery.statement.role as u8, delivery.is_absent(), delivery.target(source)))
}

struct Comparer<'r, 'a> {
    in_doubt: &'r [[bool; 2]],
    orders: &'r mut [TableOrder],
    result: &'r mut Comparison<'a>,
    /// The position of this folder's first change in `result.changes`.
    first_change: usize,
    /// Changes to names that only a wildcard selects, and whether the definitions show that no such
    /// table exists yet.
    unlisted: Vec<(Pattern, Change<'a>, bool)>,
}

impl<'a> Comparer<'_, 'a> {
    /// Removes and compares the deliveries that can be paired, the most similar first.
    fn pair_up(
        &mut self,
        source: &Pattern,
        old: &mut VecDeque<Delivery<'_, 'a>>,
        new: &mut VecDeque<Delivery<'_, 'a>>,
        likenesses: &[Likeness],
    ) {
        let mut kept = SmallVec::<[_; 2]>::new();
        // The closer likenesses only choose among several deliveries, and most tables have one.
        let skipped = if old.len().max(new.len()) == 1 { likenesses.len() - 1 } else { 0 };
        for likeness in &likenesses[skipped..] {
            if old.is_empty() || new.is_empty() {
                break;
            }
            // One table may have thousands of MAPs, so the new ones are found by a binary search.
            let mut waiting: SmallVec<[_; 2]> =
                new.iter().enumerate().map(|(at, it)| (likeness(source, it), at, false)).collect();
            waiting.sort_unstable();
            old.retain(|before| {
                let own = likeness(source, before);
                let first = waiting
                    .partition_point(|&(other, _, is_taken)| (other, !is_taken) < (own, true));
                let Some((_, at, is_taken)) = waiting.get_mut(first).filter(|it| it.0 == own)
                else {
                    return true;
                };
                let after = new[*at];
                *is_taken = true;
                self.pair(source, before, &after);
                if before.statement.process == after.statement.process {
                    kept.push([before.statement, after.statement]);
                }
                false
            });
            waiting.sort_unstable_by_key(|&(_, at, _)| at);
            let mut are_taken = waiting.iter().map(|&(.., is_taken)| is_taken);
            new.retain(|_| are_taken.next() == Some(false));
        }
        self.record_order(&mut kept);
    }

    /// Records the order of the statements for one table and trail, because a process applies them
    /// in that order.
    fn record_order(&mut self, kept: &mut [[&LiveStatement; 2]]) {
        kept.sort_unstable_by_key(|[old, _]| (old.entry().trail, old.position));
        for run in kept.chunk_by(|a, b| a[0].entry().trail == b[0].entry().trail) {
            let mut latest = StatementId::FIRST;
            for pair in run {
                let order = &mut self.orders[pair[0].process];
                let [old, new] = pair.map(|it| it.entry().statement);
                order.kept.push([old, new]);
                order.overtaking.extend((new < latest).then_some(new));
                latest = latest.max(new);
            }
        }
    }

    fn pair(&mut self, source: &Pattern, old: &Delivery<'_, 'a>, new: &Delivery<'_, 'a>) {
        match (old.presence, new.presence) {
            (Presence::Listed(_), Presence::Absent) => {
                self.add(source, [Some(old), None], Effect::Stopped);
                return self.mark_consequence(source, new);
            }
            (Presence::Absent, Presence::Listed(_)) => {
                self.add(source, [None, Some(new)], Effect::Started);
                return self.mark_consequence(source, old);
            }
            _ => {}
        }
        let (before, after, both) = (old.statement, new.statement, [Some(old), Some(new)]);
        if before.process != after.process && !new.is_absent() {
            self.add(source, both, Effect::Moved);
        }
        if before.is_broken() || after.is_broken() {
            return;
        }
        let mut changes = Vec::new();
        if old.target(source) != new.target(source) {
            let name = |it: &Delivery| {
                it.mapping(source).target_name().map(|it| it.to_string()).unwrap_or_default()
            };
            changes.push((Aspect::Target, name(old), name(new)));
        }
        let keys = [old.key(source), new.key(source)];
        let has = |choice| keys.iter().any(|key| key.choice == choice);
        if keys[0] != keys[1] && has(KeyChoice::Unknown) && !has(KeyChoice::KeyCols) {
            self.result.keys_not_compared += 1;
        } else if keys[0] != keys[1] {
            changes.push((Aspect::Key, keys[0].to_string(), keys[1].to_string()));
        }
        if let Some([old, new]) = old
            .listed()
            .zip(new.listed())
            .and_then(|both| changed_columns(both.into(), before.renames))
        {
            self.add(source, both, Effect::Redefined { old, new });
        }
        if !before.has_settings_of(after) {
            let set = before.settings_beside(after);
            for aspect in set.iter().flatten().map(|it| it.aspect).collect::<FxHashSet<_>>() {
                let (old, new) = (value(&set[0], aspect), value(&set[1], aspect));
                // Any other login is compared as a statement.
                let is_unknown = aspect == Aspect::Login && (old.is_empty() || new.is_empty());
                if old != new && !is_unknown {
                    changes.push((aspect, old, new));
                }
            }
        }
        for (aspect, old, new) in changes {
            self.add(source, both, Effect::Changed { aspect, old, new });
        }
    }

    /// Marks the last change if the wildcard lacks the table in one version only because its trail
    /// does.
    fn mark_consequence(&mut self, source: &Pattern, absent: &Delivery) {
        if let Some(change) = self.result.changes.last_mut() {
            change.follows_from_feeder = !absent.may_arrive(source);
        }
    }

    fn add(
        &mut self,
        source: &Pattern,
        deliveries: [Option<&Delivery<'_, 'a>>; 2],
        effect: Effect,
    ) {
        let present = || deliveries.iter().rev().flatten();
        let Some(latest) = present().next() else { return };
        let listed = present().find_map(|delivery| delivery.listed());
        let mapping = latest.mapping(source);
        let [old, new] = deliveries.map(|delivery| {
            delivery.map(|it| EntryVersion {
                model: it.statement.model,
                position: it.statement.position,
            })
        });
        let change = Change {
            table: listed.unwrap_or(mapping).source_name(),
            is_wildcard: source.has_wildcard(),
            target: mapping.target_name(),
            role: latest.statement.role,
            may_arrive: !matches!(effect, Effect::Started | Effect::Stopped)
                || latest.may_arrive(source),
            replicats: Vec::new(),
            follows_from_feeder: false,
            effect,
            old,
            new,
            is_certain: present().all(|it| self.in_doubt[it.statement.process] == [false; 2]),
        };
        match listed {
            Some(_) => self.result.changes.push(change),
            None => self.unlisted.push((source.clone(), change, latest.is_absent())),
        }
    }

    /// Adds the changes in `unlisted`, except where a wider name has the same change in the same
    /// statements.
    fn add_unlisted(self) {
        let mut index = PatternIndex::default();
        let wide = self.unlisted.iter().enumerate().filter(|(_, it)| it.1.is_wildcard);
        wide.for_each(|(id, (source, ..))| index.insert(source, id));
        let ends = |change: &Change<'a>| {
            [change.old, change.new].map(|end| end.map(|it| (&raw const *it.model, it.position)))
        };
        let told = self.result.changes[self.first_change..].iter();
        let told: FxHashSet<_> = told.map(|it| (ends(it), it.effect.id())).collect();
        for (source, change, is_to_come) in &self.unlisted {
            let is_implied =
                index.candidates(source).map(|id| &self.unlisted[id]).any(|(wide, other, _)| {
                    wide != source
                        && ends(other) == ends(change)
                        && other.section() == change.section()
                        && wide.covers(source, Database::Oracle)
                });
            // A wildcard's settings count even if the definitions list no table under it, because
            // the definitions may be out of date. If they list some tables, those tables already
            // show the change.
            let is_setting = matches!(change.effect, Effect::Changed { .. });
            match (*is_to_come, is_setting) {
                _ if is_implied => {}
                (true, true) if told.contains(&(ends(change), change.effect.id())) => {}
                (true, false) => self.result.to_come.push(change.clone()),
                _ => self.result.changes.push(change.clone()),
            }
        }
    }
}
