//! The names that one process speaks of, and where each version sends them.

use std::collections::VecDeque;

use gglint_names::Pattern;
use gglint_tables::Side;
use rustc_hash::FxHashMap;

use super::region::canonical;
use super::route::{Presence, Route, Statement, database};
use crate::patterns::PatternIndex;

/// One process in the old version and the new.
pub(super) struct Process<'a> {
    pub statements: [Vec<Statement<'a>>; 2],
    pub regions: Vec<Pattern>,
}

/// The old routes of a name and the new, each in statement order.
pub(super) type Routes<'s, 'a> = [VecDeque<Route<'s, 'a>>; 2];

impl<'a> Process<'a> {
    /// Each table and region, with the routes that name it or that the definitions list.
    pub fn listed(&self) -> FxHashMap<Pattern, Routes<'_, 'a>> {
        let mut names = FxHashMap::<_, Routes>::default();
        names.extend(self.regions.iter().map(|region| (region.clone(), Routes::default())));
        for (version, statements) in self.statements.iter().enumerate() {
            for statement in statements {
                let mappings = statement.model.mappings_of(statement.position);
                for mapping in mappings.filter(|it| it.is_expanded() || !is_wide(statement)) {
                    let name = canonical(mapping.source, database(&mapping, Side::Source));
                    let route = Route { statement, presence: Presence::Listed(mapping) };
                    names.entry(name).or_default()[version].push_back(route);
                }
            }
        }
        names
    }

    pub fn wildcards(&self) -> Wildcards<'_, 'a> {
        let indexes = self.statements.each_ref().map(|statements| {
            let mut index = PatternIndex::default();
            for (id, statement) in statements.iter().enumerate().filter(|(_, it)| is_wide(it)) {
                index.insert(&statement.entry().source, id);
            }
            index
        });
        Wildcards { statements: &self.statements, indexes }
    }
}

fn is_wide(statement: &Statement) -> bool {
    let source = &statement.entry().source;
    source.has_wildcard() && !source.has_unknown()
}

/// A statement that names a table shows that it exists, even if the definitions lack it.
pub(super) fn is_only_named(routes: &Routes) -> bool {
    let mut listed = routes.iter().flatten().filter_map(Route::listed);
    listed.any(|it| it.definition(Side::Source).or(it.definition(Side::Target)).is_none())
}

pub(super) struct Wildcards<'s, 'a> {
    statements: &'s [Vec<Statement<'a>>; 2],
    indexes: [PatternIndex; 2],
}

impl<'s, 'a> Wildcards<'s, 'a> {
    /// Adds those that take `source` although no definition lists it under them.
    pub fn add_routes(&self, source: &Pattern, exists: bool, routes: &mut Routes<'s, 'a>) {
        for (version, routes) in routes.iter_mut().enumerate() {
            for id in self.indexes[version].candidates(source) {
                let statement = &self.statements[version][id];
                let Statement { model, position, .. } = *statement;
                let database = model.database(Side::Source);
                if let Err(at) = routes.binary_search_by_key(&position, |it| it.statement.position)
                    && statement.entry().source.covers(source, database)
                    && model.fate_for(position, source, database).is_live()
                {
                    let is_absent = !exists && model.lists_tables_of(position);
                    let presence = if is_absent { Presence::Absent } else { Presence::Possible };
                    routes.insert(at, Route { statement, presence });
                }
            }
        }
    }
}
