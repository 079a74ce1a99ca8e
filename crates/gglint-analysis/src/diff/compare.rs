//! Compares the processes of one folder, table by table.

use std::collections::VecDeque;

use gglint_names::{Database, Pattern};
use gglint_tables::Side;
use rustc_hash::{FxHashMap, FxHashSet};

use super::region::canonical;
use super::route::{Presence, Route, Statement, database};
use super::{Aspect, Change, Comparison, Effect, End};
use crate::model::{KeyChoice, PatternIndex};

/// `in_doubt` tells, for each process and version, whether it has text that could not be read.
pub(super) fn folder<'a>(
    statements: &[Vec<Statement<'a>>; 2],
    regions: Vec<Pattern>,
    in_doubt: &[[bool; 2]],
    result: &mut Comparison<'a>,
) {
    let mut tables = FxHashMap::<Pattern, [Vec<Route>; 2]>::default();
    tables.reserve(statements[1].len());
    let mut wildcards = [PatternIndex::default(), PatternIndex::default()];
    for (version, statements) in statements.iter().enumerate() {
        for (id, statement) in statements.iter().enumerate() {
            let source = &statement.entry().source;
            if source.has_wildcard() && !source.has_unknown() {
                wildcards[version].insert(source, id);
            }
            let mappings = statement.model.mappings_of(statement.position);
            for mapping in mappings
                .filter(|it| it.is_expanded() || !source.has_wildcard() || source.has_unknown())
            {
                let name = canonical(mapping.source, database(&mapping, Side::Source));
                let route = Route { statement, presence: Presence::Listed(mapping) };
                let routes = &mut tables.entry(name).or_default()[version];
                routes.reserve_exact(usize::from(routes.is_empty()));
                routes.push(route);
            }
        }
    }
    regions.into_iter().for_each(|region| _ = tables.entry(region).or_default());

    let mut comparer = Comparer { in_doubt, result, unlisted: Vec::new() };
    for (source, mut routes) in tables {
        // A statement that names a table shows that it exists, even if the definitions lack it.
        let is_only_named = routes.iter().flatten().filter_map(Route::listed).any(|mapping| {
            mapping.definition(Side::Source).or(mapping.definition(Side::Target)).is_none()
        });
        for (version, routes) in routes.iter_mut().enumerate() {
            let candidates = wildcards[version].candidates(&source);
            add_unlisted(
                &source,
                is_only_named,
                candidates.map(|id| &statements[version][id]),
                routes,
            );
        }
        comparer.table(&source, routes.map(VecDeque::from));
    }
    comparer.add_widest();
}

/// Adds the wildcards that take `source` although no definition lists it under them.
fn add_unlisted<'s, 'a>(
    source: &Pattern,
    exists: bool,
    wildcards: impl Iterator<Item = &'s Statement<'a>>,
    routes: &mut Vec<Route<'s, 'a>>,
) {
    let order = |statement: &Statement| (statement.process, statement.position);
    let listed = routes.len();
    for statement in wildcards {
        let Statement { model, position, .. } = *statement;
        let database = model.database(Side::Source);
        if routes[..listed]
            .binary_search_by_key(&order(statement), |it| order(it.statement))
            .is_err()
            && statement.entry().source.covers(source, database)
            && model.fate_for(position, source, database).is_live()
        {
            let is_absent = !exists && model.lists_tables_of(position);
            let presence = if is_absent { Presence::Absent } else { Presence::Possible };
            routes.push(Route { statement, presence });
        }
    }
    routes.sort_by_key(|route| order(route.statement));
}

type Likeness<'f> = &'f dyn Fn(&Route, &Route) -> bool;

struct Comparer<'r, 'a> {
    in_doubt: &'r [[bool; 2]],
    result: &'r mut Comparison<'a>,
    /// Changes to names that only a wildcard selects, and whether those tables are yet to come.
    unlisted: Vec<(Pattern, Change<'a>, bool)>,
}

impl<'a> Comparer<'_, 'a> {
    /// Pairs the old routes of a table with the new, the most alike first.
    fn table(&mut self, source: &Pattern, [mut old, mut new]: [VecDeque<Route<'_, 'a>>; 2]) {
        let stays = |a: &Route, b: &Route| a.statement.process == b.statement.process;
        let same_target = |a: &Route, b: &Route| a.target(source) == b.target(source);
        let same_settings = |a: &Route, b: &Route| a.statement.has_settings_of(b.statement);
        let moves = |a: &Route, b: &Route| {
            a.statement.role == b.statement.role
                && a.is_absent() == b.is_absent()
                && same_target(a, b)
        };
        let likenesses: [Likeness; 5] = [
            &|a, b| stays(a, b) && same_target(a, b) && same_settings(a, b),
            &|a, b| stays(a, b) && same_target(a, b),
            &|a, b| moves(a, b) && same_settings(a, b),
            &stays,
            &moves,
        ];
        for is_like in likenesses {
            old.retain(|before| {
                let after =
                    new.iter().position(|it| is_like(before, it)).and_then(|at| new.remove(at));
                after.inspect(|after| self.pair(source, before, after)).is_none()
            });
        }
        old.iter().for_each(|route| self.add(source, [Some(route), None], Effect::Stopped));
        new.iter().for_each(|route| self.add(source, [None, Some(route)], Effect::Started));
    }

    fn pair(&mut self, source: &Pattern, old: &Route<'_, 'a>, new: &Route<'_, 'a>) {
        match (old.presence, new.presence) {
            (Presence::Listed(_), Presence::Absent) => {
                return self.add(source, [Some(old), None], Effect::Stopped);
            }
            (Presence::Absent, Presence::Listed(_)) => {
                return self.add(source, [None, Some(new)], Effect::Started);
            }
            (Presence::Absent, _) | (_, Presence::Absent) => return,
            _ => {}
        }
        let (before, after, both) = (old.statement, new.statement, [Some(old), Some(new)]);
        if before.process != after.process {
            self.add(source, both, Effect::Moved);
        }
        if before.is_broken() || after.is_broken() {
            return;
        }
        let mut changes = Vec::new();
        if old.target(source) != new.target(source) {
            let name = |it: &Route| {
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
        if !before.has_settings_of(after) {
            let set = before.settings().iter().chain(after.settings());
            for aspect in set.map(|it| it.aspect).collect::<FxHashSet<_>>() {
                let (old, new) = (before.value(aspect), after.value(aspect));
                // Without an alias on both sides, nothing tells whether the database differs.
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

    fn add(&mut self, source: &Pattern, routes: [Option<&Route<'_, 'a>>; 2], effect: Effect) {
        let present = || routes.iter().rev().flatten();
        let Some(latest) = present().next() else { return };
        let listed = present().find_map(|route| route.listed());
        let mapping = latest.mapping(source);
        let [old, new] = routes.map(|route| {
            route.map(|it| End { model: it.statement.model, position: it.statement.position })
        });
        let change = Change {
            table: listed.unwrap_or(mapping).source_name(),
            is_wildcard: source.has_wildcard(),
            target: mapping.target_name(),
            role: latest.statement.role,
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

    /// A name is left out where a wider one says the same of the same statements.
    fn add_widest(self) {
        let mut index = PatternIndex::default();
        let wide = self.unlisted.iter().enumerate().filter(|(_, it)| it.1.is_wildcard);
        wide.for_each(|(id, (source, ..))| index.insert(source, id));
        let ends = |change: &Change<'a>| {
            [change.old, change.new].map(|end| end.map(|it| (&raw const *it.model, it.position)))
        };
        for (source, change, is_to_come) in &self.unlisted {
            let is_implied =
                index.candidates(source).map(|id| &self.unlisted[id]).any(|(wide, other, _)| {
                    wide != source
                        && ends(other) == ends(change)
                        && other.section() == change.section()
                        && wide.covers(source, Database::Oracle)
                });
            let list =
                if *is_to_come { &mut self.result.to_come } else { &mut self.result.changes };
            list.extend((!is_implied).then(|| change.clone()));
        }
    }
}
