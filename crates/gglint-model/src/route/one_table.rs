//! Finds the routes of one table from any of its names: at the source, in a trail or at a target.

use gglint_names::Pattern;
use rustc_hash::FxHashSet;

use super::leg::{Leg, Stage, narrowed, source_of};
use super::{ListedRoute, RouteFinder};
use crate::patterns::PatternOverlaps;
use crate::process::Role;
use crate::summary::Activity;

/// The most renames that are followed each way. The limit ends a circle of renames.
const MAX_RENAMES: usize = 8;

/// All that the processes of one environment say about one table.
#[derive(Debug, Default)]
pub struct TableRoutes<'a> {
    pub routes: Vec<ListedRoute<'a>>,
    /// Every statement that selects the table. Some lie on no route: exceptions maps, event
    /// markers, and those that lose the table to an exclude or an earlier statement.
    pub statements: Vec<Leg<'a>>,
    /// For a name without a schema, how many wildcards of other schemas were left out.
    pub other_wildcards: usize,
    /// Whether only wildcards select the name, and the definitions show that it does not exist.
    pub is_absent: bool,
}

impl<'a> RouteFinder<'_, 'a> {
    /// `table` has no wildcard, but may lack its schema or its container.
    pub fn of_table(&self, table: &Pattern) -> TableRoutes<'a> {
        let mut found = TableRoutes::default();
        let mut legs = Vec::new();
        for stage in self.stages() {
            legs.extend(selecting(stage, table));
            legs.extend(writing(stage, table));
        }
        let selected = legs.len();
        legs.retain(|leg| !is_absent(leg));
        found.is_absent = legs.is_empty() && selected > 0;
        // Any wildcard could select a name that has no schema, so only the schemas that are known
        // to hold the table are followed.
        if table.schema.is_none() && !legs.iter().all(is_guess) {
            let (guesses, known): (Vec<_>, _) = legs.into_iter().partition(is_guess);
            legs = known;
            let is_other = |guess: &&Leg| {
                !legs.iter().any(|leg: &Leg| {
                    guess.source().may_overlap(leg.source())
                        || guess.source().may_overlap(&leg.output())
                })
            };
            let others = guesses.iter().filter(is_other);
            let others: FxHashSet<_> =
                others.map(|it| (&raw const *it.model, it.position)).collect();
            found.other_wildcards = others.len();
        }
        // A placeholder could stand for any table, so its name must not widen the search.
        let name_of = |leg: &Leg| match leg.source().has_unknown() {
            true => table.clone(),
            false => leg.source().clone(),
        };
        let mut names = Vec::new();
        add_new(&mut names, legs.iter().map(name_of));
        self.add_renames(&mut names, |stage, name| {
            writing(stage, name).iter().map(|leg| leg.source().clone()).collect()
        });
        self.add_renames(&mut names, |stage, name| {
            let legs = stage.legs_for(name);
            legs.iter().filter(|leg| leg.fate().is_live()).map(Leg::output).collect()
        });

        let legs_of = |stage: &Stage<'a>| {
            let mut legs: Vec<_> = names.iter().flat_map(|name| selecting(stage, name)).collect();
            legs.retain(|leg| !is_absent(leg));
            legs.sort_by_key(|leg| leg.position);
            legs.dedup_by(|a, b| a.position == b.position && a.source().may_overlap(b.source()));
            legs
        };
        found.statements = self.stages().flat_map(legs_of).collect();
        // A wildcard behind the line that stops the table has nothing to add.
        let is_idle = |leg: &Leg| is_guess(leg) && !leg.mapping().supply().may_arrive();
        if !found.statements.iter().all(is_idle) {
            found.statements.retain(|leg| !is_idle(leg));
        }
        found.routes = self.starting_at(legs_of).collect();
        if !found.routes.iter().all(|route| is_idle(&route.legs[0])) {
            found.routes.retain(|route| !is_idle(&route.legs[0]));
        }
        found
    }

    fn stages(&self) -> impl Iterator<Item = &Stage<'a>> {
        self.stages.iter().flatten()
    }

    /// Adds the names that Extracts and pumps give the table. They are followed by name alone, so
    /// that a reader is shown even if it is not paired.
    fn add_renames(
        &self,
        names: &mut Vec<Pattern>,
        renamed: impl Fn(&Stage<'a>, &Pattern) -> Vec<Pattern>,
    ) {
        let mut followed = 0;
        for _ in 0..MAX_RENAMES {
            let mut new = Vec::new();
            for stage in self.stages().filter(|stage| !stage.summary.is(Role::Apply)) {
                new.extend(names[followed..].iter().flat_map(|name| renamed(stage, name)));
            }
            followed = names.len();
            add_new(names, new.into_iter().filter(|name| !name.has_unknown()));
        }
    }
}

/// Adds each new name that no earlier name stands for.
fn add_new(names: &mut Vec<Pattern>, new: impl Iterator<Item = Pattern>) {
    let mut is_kept = vec![true; names.len()];
    let mut seen = FxHashSet::default();
    names.extend(new.filter(|name| seen.insert(name.clone())));
    let index = PatternOverlaps::from_iter(names.iter());
    for name in &names[is_kept.len()..] {
        let is_known = index.candidates(name).any(|(at, known)| {
            is_kept.get(at) == Some(&true)
                && known.may_overlap(name)
                && (known.is_exact() || !name.is_exact())
        });
        is_kept.push(!is_known);
    }
    let mut is_kept = is_kept.into_iter();
    names.retain(|_| is_kept.next() == Some(true));
}

/// Every statement whose source selects the name, including those that never apply.
fn selecting<'a>(stage: &Stage<'a>, name: &Pattern) -> Vec<Leg<'a>> {
    let mut legs = stage.all_legs_for(name);
    for &position in &stage.dead_entries {
        let source = &stage.model.entries[position].source;
        if source.may_overlap(name) {
            legs.push(Leg::named(stage.model, position, narrowed(source, name)));
        }
    }
    legs
}

/// The statements whose TARGET gives a table this name.
fn writing<'a>(stage: &Stage<'a>, name: &Pattern) -> Vec<Leg<'a>> {
    let activity = if stage.summary.is(Role::Apply) { Activity::Applies } else { Activity::Writes };
    let mut legs = Vec::new();
    for position in stage.statements(activity, name) {
        let entry = &stage.model.entries[position];
        if let Some(target) = &entry.target {
            let source = source_of(&entry.source, Some(target), name);
            legs.extend(stage.legs_of(position, &source));
        }
    }
    legs
}

/// Whether a wildcard selects the table, and nothing shows that it exists.
fn is_guess(leg: &Leg) -> bool {
    leg.is_supposed() && leg.model.entries[leg.position].source.has_wildcard()
}

/// Whether only a wildcard brings the table in, and the definitions show that it does not exist.
fn is_absent(leg: &Leg) -> bool {
    if !is_guess(leg) {
        return false;
    }
    let (sources, name) = (&leg.model.definitions.source, leg.source());
    let is_undefined = sources.lists_schema(name) && sources.matching(name).next().is_none();
    // A wildcard also has no mapping for a table that exists but is not in its trail.
    let may_arrive = || leg.mapping().supply().may_arrive();
    is_undefined
        || (leg.fate().is_live() && leg.model.lists_tables_of(leg.position) && may_arrive())
}
