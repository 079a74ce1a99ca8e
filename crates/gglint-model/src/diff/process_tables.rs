//! Collects the tables that one process names, and where each version sends them.

use std::collections::VecDeque;

use gglint_names::Pattern;
use gglint_tables::Side;
use rustc_hash::FxHashMap;

use super::delivery::{Delivery, LiveStatement, Presence, database};
use crate::patterns::PatternIndex;

/// One process in the old version and the new.
pub(super) struct ProcessTables<'a> {
    pub statements: [Vec<LiveStatement<'a>>; 2],
    pub regions: Vec<Pattern>,
}

/// The old and the new deliveries of one name, each in statement order.
pub(super) type Deliveries<'s, 'a> = [VecDeque<Delivery<'s, 'a>>; 2];

impl<'a> ProcessTables<'a> {
    /// Each table and region, with the deliveries whose statement names it or expands to it.
    pub fn listed(&self) -> FxHashMap<Pattern, Deliveries<'_, 'a>> {
        let mut names = FxHashMap::<_, Deliveries>::default();
        names.extend(self.regions.iter().map(|region| (region.clone(), Deliveries::default())));
        for (version, statements) in self.statements.iter().enumerate() {
            for statement in statements {
                let mappings = statement.model.mappings_of(statement.position);
                for mapping in mappings.filter(|it| it.is_expanded() || !is_wildcard(statement)) {
                    let name = statement
                        .renames
                        .canonical(mapping.source, database(&mapping, Side::Source));
                    let delivery = Delivery { statement, presence: Presence::Listed(mapping) };
                    names.entry(name).or_default()[version].push_back(delivery);
                }
            }
        }
        names
    }

    pub fn wildcards(&self) -> Wildcards<'_, 'a> {
        let indexes = self.statements.each_ref().map(|statements| {
            let mut index = PatternIndex::default();
            for (id, statement) in statements.iter().enumerate().filter(|(_, it)| is_wildcard(it)) {
                index.insert(&statement.renames.pattern(&statement.entry().source), id);
            }
            index
        });
        Wildcards { statements: &self.statements, indexes }
    }
}

fn is_wildcard(statement: &LiveStatement) -> bool {
    let source = &statement.entry().source;
    source.has_wildcard() && !source.has_unknown()
}

/// Whether a statement names the table although the definitions lack it. The table is then assumed
/// to exist.
pub(super) fn is_only_named(deliveries: &Deliveries) -> bool {
    let mut listed = deliveries.iter().flatten().filter_map(Delivery::listed);
    listed.any(|it| it.definition(Side::Source).or(it.definition(Side::Target)).is_none())
}

pub(super) struct Wildcards<'s, 'a> {
    statements: &'s [Vec<LiveStatement<'a>>; 2],
    indexes: [PatternIndex; 2],
}

impl<'s, 'a> Wildcards<'s, 'a> {
    /// Adds a delivery for each wildcard that selects `source` but did not expand to it.
    pub fn add_deliveries(
        &self,
        source: &Pattern,
        exists: bool,
        deliveries: &mut Deliveries<'s, 'a>,
    ) {
        for (version, deliveries) in deliveries.iter_mut().enumerate() {
            for id in self.indexes[version].candidates(source) {
                let statement = &self.statements[version][id];
                let LiveStatement { model, position, renames, .. } = *statement;
                let source = &*renames.as_written(source, &statement.entry().source);
                let database = model.database(Side::Source);
                if let Err(at) =
                    deliveries.binary_search_by_key(&position, |it| it.statement.position)
                    && statement.entry().source.covers(source, database)
                    && model.fate_for(position, source, database).is_live()
                {
                    let is_absent = !exists && model.lists_tables_of(position);
                    let presence = if is_absent { Presence::Absent } else { Presence::Possible };
                    deliveries.insert(at, Delivery { statement, presence });
                }
            }
        }
    }
}
