//! TABLEEXCLUDE, MAPEXCLUDE, SCHEMAEXCLUDE and CATALOGEXCLUDE. Their position among the entries
//! does not matter.

use gglint_names::{Database, Name, Pattern};
use gglint_source::{TiSlice, TiVec};
use gglint_syntax::Statement;
use gglint_tables::Side;

use super::{ExcludeId, MapEntry, Process, StatementId, TrailId};
use crate::patterns::PatternIndex;

#[derive(Clone, Debug)]
pub struct Exclude {
    pub statement: StatementId,
    /// The excluded tables, such as `hr.*` for `SCHEMAEXCLUDE hr`.
    pub pattern: Pattern,
    /// The trail above the exclude, which limits it. `None` if the exclude applies to the whole
    /// file.
    pub trail: Option<TrailId>,
}

#[derive(Debug, Default)]
pub(super) struct Excludes {
    list: TiVec<ExcludeId, Exclude>,
    index: PatternIndex,
}

impl Excludes {
    pub fn push(&mut self, exclude: Exclude) {
        self.index.insert(&exclude.pattern, self.list.len());
        self.list.push(exclude);
    }
}

impl Exclude {
    /// The tables that a statement excludes, if it is an exclude.
    pub(super) fn pattern_of(statement: &Statement) -> Option<Pattern> {
        let parts_left_out = match statement.name() {
            "TABLEEXCLUDE" | "MAPEXCLUDE" => 0,
            "SCHEMAEXCLUDE" => 1,
            "CATALOGEXCLUDE" => 2,
            _ => return None,
        };
        let written = statement.args().first()?.pattern()?;
        let stars = std::iter::repeat_n(Name::part("*", false), parts_left_out);
        Pattern::from_parts(written.parts().cloned().chain(stars).collect::<Vec<_>>().into_iter())
    }

    pub fn reaches(&self, entry: &MapEntry) -> bool {
        self.trail.is_none() || self.trail == entry.trail
    }

    /// Whether the exclude selects every table of `source`. A name part that it omits matches
    /// anything.
    pub fn selects(&self, source: &Pattern, database: Database) -> bool {
        let Pattern { container, schema, table } = &self.pattern;
        let is_whole_container = table.is_star() && schema.as_ref().is_some_and(Name::is_star);
        let selects = |own: &Option<Name>, other: &Option<Name>, if_left_out| match (own, other) {
            (Some(own), Some(other)) => own.covers(other, database),
            (own, _) => own.is_none() || if_left_out,
        };
        table.covers(&source.table, database)
            && selects(schema, &source.schema, false)
            && selects(container, &source.container, !is_whole_container)
    }
}

impl Process {
    pub fn excludes(&self) -> &TiSlice<ExcludeId, Exclude> {
        &self.excludes.list
    }

    /// An exclude that selects all of `source`, under any trail.
    pub(crate) fn exclude_selecting(&self, source: &Pattern) -> Option<&Exclude> {
        let mut candidates = self.excludes.index.candidates(source).map(ExcludeId::from);
        let database = self.database(Side::Source);
        let found = candidates.find(|&at| self.excludes.list[at].selects(source, database))?;
        Some(&self.excludes.list[found])
    }

    /// The positions of the excludes that reach the entry and select all of `source`, which is
    /// the entry's source or one of its tables.
    #[inline(always)]
    pub fn excludes_of<'a>(
        &'a self,
        entry: &MapEntry,
        source: &'a Pattern,
        database: Database,
    ) -> impl Iterator<Item = ExcludeId> {
        let statement = entry.statement;
        self.excludes.index.candidates(source).map(ExcludeId::from).filter(move |&position| {
            let exclude = &self.excludes.list[position];
            exclude.reaches(entry)
                && exclude.selects(source, database)
                && !self.parsed.exclusive(
                    self.statement(exclude.statement).branch,
                    self.statement(statement).branch,
                )
        })
    }
}
