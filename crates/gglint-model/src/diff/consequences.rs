//! Follows each table that starts or stops along its routes, so that one cause is told once.

use gglint_names::{Case, Pattern, Text, upper};
use rustc_hash::FxHashMap;

use super::{Change, Comparison, Effect};
use crate::mapping::Model;
use crate::process::{EntryId, Operation, Role};
use crate::route::{Leg, ListedRoute, Outcome};

/// A statement, by the address of its model and its position there.
type Statement = (*const Model, EntryId);

impl Comparison<'_> {
    /// Whether [`Self::follow_routes`] has anything to do for the old (0) or the new (1) version.
    pub fn needs_routes(&self, version: usize) -> bool {
        self.changes.iter().any(|it| is_in(version, it) && it.role != Role::Apply)
    }

    /// Gives each change in a writer the Replicats that it reaches, and drops the changes further
    /// down the route that only follow from it. A table that stops is followed along the old
    /// version's routes, and one that starts along the new version's.
    pub fn follow_routes<'r>(
        &mut self,
        version: usize,
        routes: impl Iterator<Item = ListedRoute<'r>>,
    ) {
        let index = ChangeIndex::of(&self.changes, version);
        let mut is_told = vec![false; self.changes.len()];
        let mut reached = Vec::new();
        for listed in routes {
            let mut changed = listed.legs.iter().map(|leg| index.changes_at(leg, &self.changes));
            let Some(causes) = changed.find(|found| !found.is_empty()) else { continue };
            for later in changed.flatten() {
                is_told[later] |= self.changes[later].follows_from_feeder;
            }
            let (route, last) = (listed.route(), listed.last_leg());
            let arrives = |operation| route.arrival(operation).outcome < Outcome::Unknown;
            let name = last.model.group().and_then(|group| group.text()).map(upper);
            let replicat = name.filter(|_| Operation::ALL.into_iter().any(arrives));
            let is_wide = !last.source().is_exact();
            reached.extend(causes.into_iter().map(|cause| (cause, is_wide, replicat.clone())));
        }
        self.add_replicats(reached);
        let mut is_told = is_told.into_iter();
        self.changes.retain(|_| is_told.next() != Some(true));
    }

    /// A wildcard's route stands for a table only where that table has no route of its own.
    fn add_replicats(&mut self, mut reached: Vec<(usize, bool, Option<Text>)>) {
        reached.sort_unstable();
        reached.dedup();
        for routes in reached.chunk_by(|a, b| a.0 == b.0) {
            let change = &mut self.changes[routes[0].0];
            let own = routes.iter().filter(|it| change.is_wildcard || it.1 == routes[0].1);
            let mut replicats: Vec<_> = own.map(|it| it.2.clone()).collect();
            // Of several wildcards for one table, a narrower one may be what stops it.
            let is_in_doubt = !change.is_wildcard && routes[0].1 && replicats.contains(&None);
            replicats.sort_unstable();
            replicats.dedup();
            if change.role != Role::Apply && !is_in_doubt {
                change.replicats = replicats.into_iter().flatten().collect();
            }
        }
    }
}

fn is_in(version: usize, change: &Change) -> bool {
    change.effect == [Effect::Stopped, Effect::Started][version]
}

/// The positions of the tables that start or stop, by statement.
#[derive(Default)]
struct ChangeIndex {
    by_statement: FxHashMap<Statement, Vec<usize>>,
    /// The same changes, also by the hash of the table's name. `None` stands for a wildcard.
    by_table: FxHashMap<(Statement, Option<u64>), Vec<usize>>,
}

impl ChangeIndex {
    fn of(changes: &[Change], version: usize) -> Self {
        let mut index = Self::default();
        for (at, change) in changes.iter().enumerate().filter(|(_, it)| is_in(version, it)) {
            let entry = change.latest();
            let statement = (&raw const *entry.model, entry.position);
            let table =
                (!change.is_wildcard).then(|| gglint_names::caseless_hash(&change.table.table));
            index.by_statement.entry(statement).or_default().push(at);
            index.by_table.entry((statement, table)).or_default().push(at);
        }
        index
    }

    /// The changes to the tables that a leg carries.
    fn changes_at(&self, leg: &Leg, changes: &[Change]) -> Vec<usize> {
        let (statement, source) = ((&raw const *leg.model, leg.position), leg.source());
        let selects =
            |wide: &Pattern, at: usize| wide.matches(&changes[at].table, Case::Insensitive);
        let is_under = |at: usize| {
            let wide = Pattern::parse(&changes[at].table.to_string());
            changes[at].is_wildcard && wide.is_some_and(|it| it.covers(source, Case::Insensitive))
        };
        let candidates = match source.is_exact() {
            true => [Some(source.table.key()), None].map(|it| self.by_table.get(&(statement, it))),
            false => [self.by_statement.get(&statement), None],
        };
        let candidates = candidates.into_iter().flatten().flatten().copied();
        candidates.filter(|&at| selects(source, at) || is_under(at)).collect()
    }
}
