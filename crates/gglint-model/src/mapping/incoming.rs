//! What the trail holds for a table when it reaches a mapping: its columns, its tokens, and the
//! columns that every update carries.

use std::cell::OnceCell;

use gglint_names::{TableName, Text, is_one_of, upper};
use gglint_source::Span;
use gglint_tables::{Column, Side, Table};

use super::Mapping;
use super::passage::{Passage, Removed, Trace, is_only_way};
use super::search::Search;
use crate::summary::{Fetch, ProcessSummary, Reshaping, TableKey};
use crate::upstream::{Origin, Supply};

/// The tokens that GoldenGate itself puts in a record. Oracle does not say whether @TOKEN can read
/// them, so it is assumed that it can.
const BUILT_IN_TOKENS: [&str; 5] = ["LOGCSN", "TRANID", "ORAROWID", "ORATAG", "ORAXID"];

/// The records that reach one mapping. For a capture they come from the database's log.
#[derive(Debug)]
pub struct Incoming<'a> {
    mapping: Mapping<'a>,
    pub(crate) passage: Passage<'a>,
    captured_table: Option<&'a Table>,
    supply: OnceCell<Supply<'a>>,
    own_fetch: OnceCell<Fetch>,
}

/// The updates that need a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Updates {
    All,
    /// Only those that change the key, which FETCHPKUPDATECOLS completes.
    OfKey,
    /// All updates, at the time when the mapping's own FILTER or WHERE tests them.
    BeforeFilter,
}

impl<'a> Mapping<'a> {
    #[inline]
    pub fn incoming(&self) -> Incoming<'a> {
        let (model, passage) = (self.model, Passage::of(self.upstream(), self.source));
        let captured_table = match &passage.renamed_from {
            None => self.table(Side::Source),
            Some(name) => {
                let search = Search { definitions: &model.definitions, bindings: &model.bindings };
                let id = search.find(Side::Source, name);
                id.map(|id| model.definitions.source.get(id)).filter(|table| table.is_known())
            }
        };
        let (supply, own_fetch) = Default::default();
        Incoming { mapping: *self, passage, captured_table, supply, own_fetch }
    }
}

impl<'a> Incoming<'a> {
    fn supply(&self) -> &Supply<'a> {
        self.supply.get_or_init(|| self.mapping.supply())
    }

    /// Whether some writer is seen to change the table's columns.
    pub fn is_reshaped(&self) -> bool {
        !self.passage.changes.is_empty()
    }

    /// The writer and the option that are certain to keep a column out of the trail.
    pub fn removal_of(&self, column: &str) -> Option<Removed<'a>> {
        match self.is_reshaped().then(|| self.passage.trace(column))? {
            Trace::Removed(removed) => Some(removed),
            Trace::Captured(_) | Trace::Other => None,
        }
    }

    /// The definition of the table where its route starts, before any TARGET renames it. Its
    /// logging is what counts.
    pub fn captured_table(&self) -> Option<&'a Table> {
        self.captured_table
    }

    pub fn captured_name(&self) -> TableName {
        match self.passage.renamed_from.as_ref().zip(self.captured_table) {
            Some((name, table)) => name.folded(table.database),
            None => self.mapping.source_name(),
        }
    }

    /// Whether the definitions show what the source logs. Without that no column counts as unsent.
    #[inline]
    pub fn knows_logging(&self) -> bool {
        self.captured_table.is_some_and(|table| table.logging().is_some())
    }

    /// The captured column behind a column of the mapping's source table, if it is certain that
    /// updates lack it unless they change it: the source does not log it, and no Extract fetches it.
    #[inline]
    pub fn unsent(&self, column: &'a Column, updates: Updates) -> Option<&'a Column> {
        let tables = self.captured_table.zip(self.mapping.table(Side::Source));
        // Mostly the two are one definition, and then the column needs no search by name.
        if tables.is_some_and(|(a, b)| std::ptr::eq(a, b)) && self.passage.keeps_column_names() {
            let name = &column.name;
            let is_unsent =
                self.is_unsent(column, name, updates) && self.removal_of(name).is_none();
            return is_unsent.then_some(column);
        }
        self.unsent_named(&column.name, updates)
    }

    /// Like [`Self::unsent`], for the column that has this name in the trail.
    pub fn unsent_named(&self, name: &str, updates: Updates) -> Option<&'a Column> {
        let table = self.captured_table.filter(|_| self.knows_logging())?;
        let Trace::Captured(captured) = self.passage.trace(name) else { return None };
        let column = table.namesake(&captured)?;
        self.is_unsent(column, name, updates).then_some(column)
    }

    /// `name` is the captured column's name in the trail.
    fn is_unsent(&self, captured: &Column, name: &str, updates: Updates) -> bool {
        self.captured_table.is_some_and(|table| table.is_logged(captured) == Some(false))
            && !self.fetches_itself(name, updates)
            && !self.is_fetched_upstream(&captured.name, updates)
    }

    fn fetches_itself(&self, column: &str, updates: Updates) -> bool {
        let Mapping { model, entry, .. } = self.mapping;
        let is_in_time = updates != Updates::BeforeFilter
            || self.mapping.map().clause("FETCHBEFOREFILTER").is_some();
        self.mapping.hides_options()
            || model.option("FETCHOPTIONS", "MISSINGCOLS").is_some()
            || (is_in_time && self.own_fetch.get_or_init(|| Fetch::of(model, entry)).takes(column))
    }

    fn is_fetched_upstream(&self, column: &str, updates: Updates) -> bool {
        let upstream = self.mapping.upstream();
        let writers = upstream.hops.iter().map(|hop| &hop.writer);
        let mut fetchers = writers.chain(&upstream.nearby_fetchers);
        if fetchers.clone().all(|it| it.fetching.is_empty()) {
            return false;
        }
        let fetches = |writer: &ProcessSummary, table: &_| {
            writer.fetching.takes(table, column, updates == Updates::OfKey)
        };
        let steps = &self.supply().steps;
        if steps.iter().any(|step| fetches(step.process, &step.source.pattern())) {
            return true;
        }
        // Where the route does not reach a capture, any Extract nearby could be its start.
        let first_name = self.passage.renamed_from.as_ref().unwrap_or(self.mapping.source);
        steps.first().is_none_or(|first| !first.process.only_captures())
            && fetchers.any(|it| fetches(it, first_name))
    }

    /// Whether it is certain that no record has the token. That takes the whole chain to be known.
    pub fn lacks_token(&self, name: &str) -> bool {
        let (name, hops) = (upper(name), &self.mapping.upstream().hops);
        let supply = self.supply();
        let is_known = matches!(supply.origin, Origin::Captured)
            && supply.steps[0].process.only_captures()
            && hops.iter().all(|hop| hop.is_certain && !hop.writer.facts.has_user_exit)
            && self.statements().all(|it| !it.is_unknown);
        let is_set = match is_only_way(supply, hops, &TableKey::new(self.mapping.source, None)) {
            true => self.tokens().any(|(token, _)| *token == name),
            false => hops.iter().any(|hop| hop.writer.facts.reshapings.may_set_token(&name)),
        };
        is_known && !is_set && !is_one_of(&name, &BUILT_IN_TOKENS)
    }

    /// The tokens that the writers' statements for the table set, in upper case.
    pub fn tokens(&self) -> impl Iterator<Item = &'a (Text, Span)> {
        self.statements().flat_map(|it| &it.tokens)
    }

    fn statements(&self) -> impl Iterator<Item = &'a Reshaping> {
        self.supply().steps.iter().filter_map(|step| step.process.facts.reshapings.get(step.entry))
    }
}
