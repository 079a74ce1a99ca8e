//! One statement's share of a route, and the search for the statements that take a table.

use std::num::NonZeroU32;
use std::ops::ControlFlow::Continue;
use std::sync::{Arc, OnceLock};

use gglint_names::{Case, Name, Pattern};
use gglint_source::Span;
use gglint_tables::Side;
use smallvec::SmallVec;

use crate::mapping::{self, Mapping, Model};
use crate::patterns::PatternOverlaps;
use crate::process::{EntryId, Fate, Role};
use crate::summary::{Activity, EntrySummary, ProcessSummary, TableKey};

/// A statement, together with the table or the part of a wildcard that it is followed for.
#[derive(Clone, Debug)]
pub struct Leg<'a> {
    pub model: &'a Model,
    pub position: EntryId,
    table: LegTable<'a>,
}

#[derive(Clone, Debug)]
enum LegTable<'a> {
    Mapped(Mapping<'a>),
    /// The model has no mapping of its own for these tables.
    Named(Arc<Pattern>),
}

impl<'a> Leg<'a> {
    pub fn of(mapping: Mapping<'a>) -> Self {
        Self { model: mapping.model, position: mapping.position, table: LegTable::Mapped(mapping) }
    }

    pub fn named(model: &'a Model, position: EntryId, source: Pattern) -> Self {
        Self { model, position, table: LegTable::Named(source.into()) }
    }

    /// The statement of a process that reads `source` and writes `target`, of which one may be
    /// unknown. A table that the definitions lack is found too, since a log shows that it exists.
    pub fn find(
        model: &'a Model,
        source: Option<&Pattern>,
        target: Option<&Pattern>,
    ) -> Option<Self> {
        let legs = model.entries.iter_enumerated().filter_map(|(position, entry)| {
            let writes = entry.target.as_ref().unwrap_or(&entry.source);
            let is_match = source.is_none_or(|name| entry.source.may_overlap(name))
                && target.is_none_or(|name| writes.may_overlap(name));
            let name = match source {
                _ if !is_match => return None,
                Some(name) => narrowed(&entry.source, name),
                None => source_of(&entry.source, entry.target.as_ref(), target?),
            };
            let mut mappings = model.mappings_of(position);
            let defined = mappings.find(|it| it.source.is_exact() && it.source.may_overlap(&name));
            Some(defined.map_or_else(|| Self::named(model, position, name), Self::of))
        });
        let legs = legs.filter(|leg| {
            leg.fate().is_live() && target.is_none_or(|name| leg.output().may_overlap(name))
        });
        legs.min_by_key(|leg| {
            (leg.source().has_unknown(), !leg.carries_changes(), leg.is_supposed())
        })
    }

    pub fn mapping(&self) -> Mapping<'_> {
        match &self.table {
            LegTable::Mapped(mapping) => *mapping,
            LegTable::Named(source) => Mapping::undefined(self.model, self.position, source),
        }
    }

    pub fn source(&self) -> &Pattern {
        self.mapping().source
    }

    /// The name in the trail or the database that the statement writes to.
    pub fn output(&self) -> Pattern {
        self.mapping().target().unwrap_or_else(|| self.source().clone())
    }

    /// Whether only a wildcard selects the table, and no definition shows that it exists.
    pub fn is_supposed(&self) -> bool {
        matches!(self.table, LegTable::Named(_))
    }

    pub fn fate(&self) -> Fate {
        match &self.table {
            LegTable::Mapped(mapping) => mapping.entry.fate,
            LegTable::Named(source) => {
                self.model.fate_for(self.position, source, self.model.database(Side::Source))
            }
        }
    }

    /// The exclude or the earlier statement that takes the table from this statement.
    pub fn taken_at(&self) -> Option<Span> {
        let model = self.model;
        match self.fate() {
            Fate::Applies | Fate::Repeats(_) => None,
            Fate::Shadowed(winner) => Some(model.map(&model.entries[winner]).source.span),
            Fate::Excluded(at) => Some(model.statement(model.excludes()[at].statement).span),
        }
    }

    /// The same statement for only the tables that `name` also selects.
    pub(super) fn narrowed_to(&self, name: &Pattern) -> Self {
        match narrowed(self.source(), name) {
            source if source == *self.source() => self.clone(),
            source => Self::named(self.model, self.position, source),
        }
    }

    pub(super) fn carries_changes(&self) -> bool {
        self.mapping().carries_changes()
    }
}

/// A process with the indexes that find its statements and mappings by name.
pub(super) struct Stage<'a> {
    pub model: &'a Model,
    pub summary: &'a ProcessSummary,
    /// The entry of each of the summary's items. Sequences come last, and have none.
    positions: Vec<EntryId>,
    /// The entries that never apply, which the summary leaves out.
    pub dead_entries: Vec<EntryId>,
    /// For each of the model's mappings, the hashes of its source and its position. Each entry's
    /// part of the list is sorted.
    by_table: OnceLock<Vec<(NameHashes, u32)>>,
    excludes: OnceLock<PatternOverlaps<'a>>,
}

impl<'a> Stage<'a> {
    pub fn new(model: &'a Model, summary: &'a ProcessSummary) -> Self {
        let (positions, dead_entries) =
            model.entries.keys().partition(|&position| model.entries[position].is_live());
        let (by_table, excludes) = Default::default();
        Self { model, summary, positions, dead_entries, by_table, excludes }
    }

    /// The excludes that may share a table with `name`, in order.
    pub fn excludes_overlapping(
        &self,
        name: &Pattern,
    ) -> impl Iterator<Item = &'a Pattern> + use<'a> {
        let all = || self.model.excludes().iter().map(|it| &it.pattern).collect();
        let candidates = self.excludes.get_or_init(all).candidates(name);
        let mut found: Vec<_> = candidates.filter(|(_, it)| it.may_overlap(name)).collect();
        found.sort_unstable_by_key(|&(position, _)| position);
        found.into_iter().map(|(_, pattern)| pattern)
    }

    pub fn item(&self, position: EntryId) -> &'a EntrySummary {
        &self.summary.items[self.positions.partition_point(|&other| other < position)]
    }

    /// The live statements whose source, or output, may share a table with `name`, in order.
    pub fn statements(&self, activity: Activity, name: &Pattern) -> SmallVec<[EntryId; 2]> {
        let (mut found, key) = (SmallVec::<[EntryId; 2]>::new(), TableKey::new(name, None));
        let _ = self.summary.each(activity, &key, |item| {
            // The items lie in one list, so their addresses give their order.
            let at = self.summary.items.partition_point(|it| std::ptr::from_ref(it) < item);
            found.extend(self.positions.get(at).copied());
            Continue::<()>(())
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// A leg for each statement whose source selects some of `name`, even if an exclude or an
    /// earlier statement takes those tables.
    pub fn all_legs_for(&self, name: &Pattern) -> Vec<Leg<'a>> {
        let activity = match self.summary.is(Role::Capture) {
            true => Activity::Captures,
            false => Activity::Reads,
        };
        let statements = self.statements(activity, name).into_iter();
        statements.flat_map(|position| self.legs_of(position, name)).collect()
    }

    /// Those of [`Self::all_legs_for`] that carry changes.
    pub fn legs_for(&self, name: &Pattern) -> Vec<Leg<'a>> {
        let mut legs = self.all_legs_for(name);
        legs.retain(Leg::carries_changes);
        legs
    }

    /// The legs that take `written` from a trail. A two-part name does not match a table that has
    /// a container there.
    pub fn readers_of(&self, written: &Pattern) -> Vec<Leg<'a>> {
        let mut legs = self.legs_for(written);
        legs.retain(|leg| written.container.is_none() || leg.source().container.is_some());
        legs
    }

    /// The legs for the tables that an Extract's excludes take out of its statements.
    pub fn excluded_at_capture(&self) -> Vec<Leg<'a>> {
        let (model, mut legs) = (self.model, Vec::new());
        if !self.summary.is(Role::Capture) {
            return legs;
        }
        let mut add = |position, source: Pattern| {
            let defined = &model.definitions.source;
            let tables = defined.matching(&source).map(|id| defined.get(id));
            let mut names: Vec<_> = tables.map(|it| mapping::narrowed(&source, it)).collect();
            if names.is_empty() && !defined.lists_schema(&source) {
                names.push(source);
            }
            legs.extend(names.into_iter().map(|name| Leg::named(model, position, name)));
        };
        for exclude in model.excludes() {
            for position in self.statements(Activity::Captures, &exclude.pattern) {
                add(position, narrowed(&model.entries[position].source, &exclude.pattern));
            }
        }
        self.dead_entries.iter().for_each(|&at| add(at, model.entries[at].source.clone()));
        legs.retain(|leg| matches!(leg.fate(), Fate::Excluded(_)));
        legs
    }

    /// One statement's legs for `name`: one for each defined table, or else one for them all.
    pub fn legs_of(&self, position: EntryId, name: &Pattern) -> Vec<Leg<'a>> {
        if let Some(whole) = self.model.mappings_of(position).next().filter(|it| !it.is_expanded())
        {
            return vec![Leg::of(whole).narrowed_to(name)];
        }
        let source = narrowed(&self.model.entries[position].source, name);
        let tables = self.expansions(position, &source);
        match tables.is_empty() {
            true => vec![Leg::named(self.model, position, source)],
            false => tables.into_iter().map(Leg::of).collect(),
        }
    }

    /// The defined tables of a wildcard that `name` selects.
    fn expansions(&self, position: EntryId, name: &Pattern) -> Vec<Mapping<'a>> {
        let mappings = self.model.mappings_of(position);
        let overlaps = |mapping: &Mapping| mapping.source.may_overlap(name);
        if !name.table.is_exact() {
            return mappings.filter(overlaps).collect();
        }
        let positions = |entry: EntryId| self.model.positions_of_mappings(entry..entry.next());
        let index = self.by_table.get_or_init(|| {
            let mut index: Vec<_> =
                self.model.mappings().map(|it| hashes(it.source)).zip(0..).collect();
            self.model.entries.keys().for_each(|entry| index[positions(entry)].sort_unstable());
            index
        });
        let mut namesakes = SmallVec::new();
        add_agreeing(&index[positions(position)], hashes(name), 0, &mut namesakes);
        namesakes.sort_unstable();
        let namesakes = namesakes.into_iter().map(|at| self.model.mapping_at(at as usize));
        let mut found: Vec<_> = namesakes.filter(overlaps).collect();
        // Two tables may differ only in letter case.
        if found.iter().any(|mapping| mapping.source.table == name.table) {
            found.retain(|mapping| mapping.source.table == name.table || !name.is_exact());
        }
        found
    }
}

/// Short hashes of the table, the schema and the container. A part that is not exact has none.
type NameHashes = [Option<NonZeroU32>; 3];

fn hashes(name: &Pattern) -> NameHashes {
    let parts = [Some(&name.table), name.schema.as_ref(), name.container.as_ref()];
    parts.map(|part| NonZeroU32::new(part.filter(|it| it.is_exact())?.key() as u32))
}

/// Adds the positions whose name may agree with `wanted`. The list is sorted, and its names are
/// alike before `part`.
fn add_agreeing(
    list: &[(NameHashes, u32)],
    wanted: NameHashes,
    part: usize,
    found: &mut SmallVec<[u32; 2]>,
) {
    let Some(&Some(hash)) = wanted.get(part).filter(|_| !list.is_empty()) else {
        return found.extend(list.iter().map(|it| it.1));
    };
    for hash in [None, Some(hash)] {
        let rest = &list[list.partition_point(|it| it.0[part] < hash)..];
        let alike = &rest[..rest.partition_point(|it| it.0[part] == hash)];
        add_agreeing(alike, wanted, part + 1, found);
    }
}

/// Narrows a wildcard to the tables that `name` also selects, part by part.
pub(super) fn narrowed(wildcard: &Pattern, name: &Pattern) -> Pattern {
    let fill = |own: &Name, given: Option<&Name>| {
        let is_narrower = |given: &&Name| {
            own.kind == gglint_names::NameKind::Wildcard
                && (given.is_exact() || own.covers(given, Case::Insensitive))
        };
        given.filter(is_narrower).unwrap_or(own).clone()
    };
    Pattern {
        container: wildcard.container.as_ref().map(|own| fill(own, name.container.as_ref())),
        schema: wildcard.schema.as_ref().map(|own| fill(own, name.schema.as_ref())),
        table: fill(&wildcard.table, Some(&name.table)),
    }
}

/// The tables of `source` that a statement with this TARGET clause writes under the name `output`.
pub(super) fn source_of(source: &Pattern, target: Option<&Pattern>, output: &Pattern) -> Pattern {
    let Some(target) = target else { return narrowed(source, output) };
    // A target's `*` stands for the whole source name, so the text around it is cut off.
    let undo = |own: Option<&Name>, given: Option<&Name>| {
        let ((head, tail), given) = (own?.text.split_once('*')?, given?);
        let middle = given.text.get(head.len()..given.text.len().checked_sub(tail.len())?)?;
        Some(Name::part(middle, given.quoted))
    };
    let name = Pattern {
        container: undo(target.container.as_ref(), output.container.as_ref()),
        schema: undo(target.schema.as_ref(), output.schema.as_ref()),
        table: undo(Some(&target.table), Some(&output.table))
            .unwrap_or_else(|| Name::part("*", false)),
    };
    narrowed(source, &name)
}
