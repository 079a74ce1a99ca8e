//! Joins the entries to table definitions, and expands wildcards where tables are known.

use std::ops::Deref;
use std::sync::Arc;

use gglint_names::{Name, Pattern, TableName, Text};
use gglint_tables::{KeyRules, Side, Table, TableId, TableSet};
use rustc_hash::FxHashSet;

use super::{MapEntry, Mapping, Process, SchemaBindings};
use crate::parallel::{self, SHARE};

/// The tables of both sides. The two may be one set.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub source: Arc<TableSet>,
    pub target: Arc<TableSet>,
}

impl Definitions {
    #[inline]
    pub fn side(&self, side: Side) -> &TableSet {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    /// Some of the tables in a name's schema that start as it does, to find what it misspells.
    pub fn similar(&self, side: Side, name: &Pattern) -> Vec<&str> {
        const MOST: usize = 200;
        let start: String = name.table.text.chars().take(2).chain(['*']).collect();
        let similar = Pattern { table: Name::part(&start, false), ..name.clone() };
        let set = self.side(side);
        set.matching(&similar).take(MOST).map(|id| &*set.get(id).name.table).collect()
    }

    pub fn has_schemaless(&self) -> bool {
        self.source.has_schemaless() || self.target.has_schemaless()
    }
}

/// A process together with its tables.
#[derive(Debug)]
pub struct Model {
    pub process: Arc<Process>,
    pub definitions: Definitions,
    /// The positions of wildcard entries that expanded to some tables, but may select others that
    /// the definitions do not list.
    pub partly_known: Vec<usize>,
    pub(crate) key_rules: KeyRules,
    pub(super) has_java_target: bool,
    /// COLMATCH, or unknown text that may hold it.
    pub(super) may_match_other_names: bool,
    resolved: Vec<Resolved>,
}

/// One table of an entry, or the entry as a whole if none of its tables is known.
#[derive(Debug)]
pub(super) struct Resolved {
    pub entry: usize,
    /// The table that a wildcard expanded to.
    pub expanded: Option<Box<Pattern>>,
    pub source: Option<TableId>,
    pub target: Option<TableId>,
    pub is_certain: bool,
}

impl Deref for Model {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl Model {
    pub fn new(process: Arc<Process>, definitions: Definitions, bindings: &SchemaBindings) -> Self {
        let resolver = Resolver {
            process: &process,
            definitions: &definitions,
            bindings,
            hidden: hidden_claims(&process),
        };
        let (mut resolved, mut partly_known) =
            (Vec::with_capacity(process.entries.len()), Vec::new());
        let live: Vec<_> =
            process.entries.iter().enumerate().filter(|(_, it)| it.is_live()).collect();
        for resolution in parallel::map(&live, SHARE, |&(at, entry)| resolver.resolve(at, entry)) {
            match resolution {
                Resolution::One(one) => resolved.push(one),
                Resolution::Expanded { entry, tables, is_listed } => {
                    resolved.extend(tables.into_iter().flatten());
                    partly_known.extend((!is_listed).then_some(entry));
                }
            }
        }
        let (key_rules, has_java_target) = (super::key::rules(&process), process.has_java_target());
        let may_match_other_names =
            !process.gaps.is_empty() || process.named("COLMATCH").next().is_some();
        Self {
            process,
            definitions,
            partly_known,
            key_rules,
            has_java_target,
            may_match_other_names,
            resolved,
        }
    }

    /// The mappings in effect, in statement order.
    pub fn mappings(&self) -> impl ExactSizeIterator<Item = Mapping<'_>> + Clone {
        self.resolved.iter().map(|resolved| Mapping::new(self, resolved))
    }

    /// What `work` gives for each share of the mappings, in order.
    pub(crate) fn map_shares<R: Send>(
        &self,
        work: impl Fn(&mut dyn Iterator<Item = Mapping>) -> R + Sync + Send,
    ) -> Vec<R> {
        let shares: Vec<_> = self.resolved.chunks(SHARE).collect();
        parallel::map(&shares, 2, |share| work(&mut share.iter().map(|it| Mapping::new(self, it))))
    }

    /// The source tables of the entries at these positions.
    pub fn source_names(
        &self,
        entries: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = TableName> {
        entries.into_iter().flat_map(|entry| self.mappings_of(entry)).map(|it| it.source_name())
    }

    /// The mappings of the entry at this position.
    pub fn mappings_of(&self, entry: usize) -> impl ExactSizeIterator<Item = Mapping<'_>> + Clone {
        let rest = &self.resolved[self.resolved.partition_point(|it| it.entry < entry)..];
        let own = &rest[..rest.partition_point(|it| it.entry == entry)];
        own.iter().map(|resolved| Mapping::new(self, resolved))
    }

    /// Whether the definitions list every table that the wildcard at this position selects.
    pub fn lists_tables_of(&self, entry: usize) -> bool {
        let is_expanded = self.mappings_of(entry).next().is_none_or(|first| first.is_expanded());
        (is_expanded && self.partly_known.binary_search(&entry).is_err())
            || self.definitions.source.lists_schema(&self.entries[entry].source)
    }
}

/// The entries and excludes whose tables a placeholder hides.
fn hidden_claims(process: &Process) -> Vec<&Pattern> {
    let entries = process.entries.iter().map(|entry| &entry.source);
    let excludes = process.excludes().iter().map(|exclude| &exclude.pattern);
    entries.chain(excludes).filter(|pattern| pattern.has_unknown()).collect()
}

struct Resolver<'a> {
    process: &'a Process,
    definitions: &'a Definitions,
    bindings: &'a SchemaBindings,
    hidden: Vec<&'a Pattern>,
}

enum Resolution {
    One(Resolved),
    /// `None` stands for a table that an exclude or an earlier entry takes.
    Expanded {
        entry: usize,
        tables: Vec<Option<Resolved>>,
        is_listed: bool,
    },
}

impl Resolver<'_> {
    fn resolve(&self, position: usize, entry: &MapEntry) -> Resolution {
        let expanded = entry.source.has_wildcard().then(|| self.expand(position, entry));
        expanded.flatten().unwrap_or_else(|| {
            Resolution::One(Resolved {
                entry: position,
                expanded: None,
                source: self.find(Side::Source, &entry.source),
                target: self.find_target(entry, &entry.source),
                is_certain: true,
            })
        })
    }

    /// `None` if no table of the wildcard is known.
    fn expand(&self, position: usize, entry: &MapEntry) -> Option<Resolution> {
        let sources = &*self.definitions.source;
        let mut tables: Vec<_> =
            self.matching(Side::Source, &entry.source).map(|id| (Side::Source, id)).collect();
        let is_listed = (!tables.is_empty() && sources.lists_schema(&entry.source))
            || self.add_from_target(entry, &mut tables);
        if tables.is_empty() {
            return None;
        }
        // Unknown text may hold an exclude, or an earlier statement for any of these tables.
        let is_certain = self.process.gaps.is_empty()
            && !self.hidden.iter().any(|hidden| hidden.may_overlap(&entry.source));
        let tables = parallel::map(&tables, SHARE, |&(side, id)| {
            let table = self.definitions.side(side).get(id);
            let mut name = narrowed(&entry.source, table);
            if side == Side::Target {
                name.container.clone_from(&entry.source.container);
            }
            self.process.fate_for(position, &name, table.database).is_live().then(|| Resolved {
                entry: position,
                source: (side == Side::Source).then_some(id),
                target: self.find_target(entry, &name),
                expanded: Some(Box::new(name)),
                is_certain,
            })
        });
        Some(Resolution::Expanded { entry: position, tables, is_listed })
    }

    /// Where a target takes its source's name, the target's tables show the source's. Gives
    /// whether they are all listed.
    fn add_from_target(&self, entry: &MapEntry, tables: &mut Vec<(Side, TableId)>) -> bool {
        let keeps_name = |target: &&Pattern| {
            let is_fixed = entry.source.schema.as_ref().is_none_or(Name::is_exact);
            target.table.is_star()
                && (is_fixed || target.schema.as_ref().is_some_and(Name::is_star))
        };
        let Some(target) = entry.target.as_ref().filter(keeps_name) else { return false };
        let (target, targets) = (target.receiving(&entry.source), &*self.definitions.target);
        let names =
            tables.iter().map(|&(_, id)| narrowed(&entry.source, self.definitions.source.get(id)));
        let found: FxHashSet<_> = names.filter_map(|name| self.find_target(entry, &name)).collect();
        let others = self.matching(Side::Target, &target).filter(|id| !found.contains(id));
        tables.extend(others.map(|id| (Side::Target, id)));
        targets.lists_schema(&target)
    }

    fn matching(&self, side: Side, pattern: &Pattern) -> impl Iterator<Item = TableId> {
        let set = self.definitions.side(side);
        set.matching(pattern).filter(move |&id| {
            let table = set.get(id);
            table.name.schema.is_some()
                || self.bindings.serves(table, side, pattern.schema.as_ref())
        })
    }

    /// The definition of one table. A name that fits several, as in two containers, has none.
    fn find(&self, side: Side, name: &Pattern) -> Option<TableId> {
        let set = self.definitions.side(side);
        if set.is_empty()
            || !name.table.is_exact()
            || name.schema.as_ref().is_some_and(|it| !it.is_exact())
        {
            return None;
        }
        let parts = |id| {
            let Table { name, format, .. } = set.get(id);
            (std::cmp::Reverse(*format), name.schema.is_some(), name.container.is_some())
        };
        let mut matching = self.matching(side, name);
        let (mut best, mut is_tied) = (matching.next()?, false);
        for id in matching {
            is_tied = parts(id) == parts(best) || (is_tied && parts(id) < parts(best));
            best = if parts(id) > parts(best) { id } else { best };
        }
        (!is_tied).then_some(best)
    }

    fn find_target(&self, entry: &MapEntry, source: &Pattern) -> Option<TableId> {
        let target = entry.target.as_ref().filter(|_| !self.definitions.target.is_empty())?;
        if target.has_wildcard() {
            self.find(Side::Target, &target.receiving(source))
        } else {
            self.find(Side::Target, target)
        }
    }
}

/// A wildcard with its open parts filled in from a table that it selects.
pub(crate) fn narrowed(wildcard: &Pattern, table: &Table) -> Pattern {
    let stored = |text: &Text| Name::stored(text, table.database);
    let fill = |own: &Option<Name>, found: &Option<Text>| match (own, found) {
        (Some(own), Some(found)) if !own.is_exact() => Some(stored(found)),
        _ => own.clone(),
    };
    Pattern {
        container: fill(&wildcard.container, &table.name.container),
        schema: fill(&wildcard.schema, &table.name.schema),
        table: stored(&table.name.table),
    }
}
