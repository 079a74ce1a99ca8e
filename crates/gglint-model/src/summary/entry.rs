//! The facts about one TABLE, MAP or SEQUENCE statement that other processes' rules need.

use std::borrow::Cow;

use gglint_names::{Name, Pattern, Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, Clause, ClauseKind, Expr, ExprKind};

use super::column_use::{BY_NAME, ColumnUse};
use super::{TableKey, token_read_by};
use crate::process::{CsnFilter, Effect, MapEntry, Process, Role, Switch, Threads, TrailId};

#[derive(Debug)]
pub struct EntrySummary {
    pub source: TableKey,
    target: Option<TableKey>,
    /// The source's name in the statement.
    pub span: Span,
    /// The trail that the statement writes. `None` means that it could be any of the process's.
    pub trail: Option<TrailId>,
    /// False for a sequence, an exceptions map or an event marker, which no rule reports.
    pub is_ordinary: bool,
    pub truncates: Truncates,
    /// Whether inserts, updates and deletes all pass, and none is converted to another operation.
    pub mirrors: bool,
    /// Whether GETUPDATEBEFORES or GETBEFORECOLS asks for before images.
    pub gets_befores: bool,
    /// Whether anything but [`EntryOptions::slice`] may leave rows out.
    pub is_filtered: bool,
    columns: Option<Box<ColumnUse>>,
    options: Option<Box<EntryOptions>>,
}

/// What a statement does with truncates, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truncates {
    /// The GETTRUNCATES at this place is in force.
    Taken(Span),
    /// They are ignored, because no switch stands above it.
    Unset,
    /// They are ignored, because the IGNORETRUNCATES at this place ends a GETTRUNCATES.
    Ended(Span),
    /// They are ignored under an IGNORETRUNCATES that ends nothing, and so only states a choice.
    Declined,
}

impl Truncates {
    fn of(process: &Process, entry: &MapEntry) -> Self {
        let set = Some(Switch::GetTruncates).filter(|&switch| process.is_set(entry, switch));
        let Some(scope) = set.and_then(|switch| process.in_force(entry, switch).scope) else {
            return Self::Unset;
        };
        let scope = &process.scopes[scope];
        let switch = process.statement(scope.statement).span;
        match (scope.on, process.ends_opposite(scope)) {
            (true, _) => Self::Taken(switch),
            (false, true) => Self::Ended(switch),
            (false, false) => Self::Declined,
        }
    }
}

/// The options that most statements lack, boxed to keep a summary small. Column names are in upper
/// case and sorted.
#[derive(Debug, Default)]
pub struct EntryOptions {
    /// TARGET as written, if the source is a wildcard.
    pub target: Option<Box<Pattern>>,
    /// The SOURCECATALOG statement that gave the container.
    pub source_catalog: Option<Span>,
    pub keycols: Option<(Span, Vec<Text>)>,
    /// Whether any option calls @TOKEN.
    pub(super) reads_tokens: bool,
    pub slice: Option<Box<Slice>>,
    /// The threads of a coordinated Replicat, and the columns that spread rows over them.
    pub threads: Option<Box<(Threads, Vec<Text>)>>,
    pub is_coordinated: bool,
    /// A COMPARECOLS that compares more than the key of an update.
    pub comparecols: Option<Span>,
    pub csn_filter: Option<CsnFilter>,
    /// What a writer's statement does to each operation. A Replicat's summary leaves it out.
    pub effects: Vec<Effect>,
}

/// A filter that is `@RANGE (number, total, columns)` and nothing else.
#[derive(Debug, PartialEq)]
pub struct Slice {
    pub span: Span,
    pub number: u32,
    pub total: u32,
    pub columns: Vec<Text>,
}

static NO_OPTIONS: EntryOptions = EntryOptions {
    target: None,
    source_catalog: None,
    keycols: None,
    reads_tokens: false,
    slice: None,
    threads: None,
    is_coordinated: false,
    comparecols: None,
    csn_filter: None,
    effects: Vec::new(),
};

impl EntrySummary {
    /// `last` is the previous statement's summary, whose schema names are shared to save memory.
    pub(crate) fn of(process: &Process, entry: &MapEntry, last: Option<&Self>) -> Self {
        let (map, is_on) = (process.map(entry), |switch| process.is_on(entry, switch));
        let source = TableKey::new(&entry.source, last.map(|last| &last.source));
        let target = entry.target.as_ref().map(|target| match target.has_wildcard() {
            true => TableKey::new(&target.receiving(&entry.source), last.map(Self::output)),
            false => TableKey::new(target, last.map(Self::output)),
        });
        let has = |option| process.rare_option(entry, option).is_some();
        let mut item = Self {
            target,
            trail: entry.trail.or((process.trails.len() == 1).then_some(TrailId::FIRST)),
            is_ordinary: !process.is_exceptions_map(entry) && !has("EVENTACTIONS"),
            mirrors: true,
            gets_befores: has("GETBEFORECOLS"),
            ..Self::bare(source, map.source.span)
        };
        if let Some(target) = entry.target.as_ref().filter(|_| !entry.source.is_exact()) {
            item.edit_options().target = Some(Box::new(target.clone()));
        }
        if let Some(at) = entry.source_catalog {
            item.edit_options().source_catalog = Some(process.statement(at).span);
        }
        map.clauses.iter().for_each(|clause| item.read(clause));
        if let Some(filter) = item.options.as_mut().and_then(|it| it.csn_filter.as_mut()) {
            filter.allows_duplicates = is_on(Switch::AllowDupTargetMap);
        }
        if process.role() != Some(Role::Apply)
            && let effects = process.effects(entry)
            && !effects.is_empty()
        {
            item.edit_options().effects = effects;
        }
        if !process.scopes.is_empty() {
            item.truncates = Truncates::of(process, entry);
            item.gets_befores |= is_on(Switch::GetUpdateBefores);
            item.mirrors =
                [Switch::GetInserts, Switch::GetUpdates, Switch::GetDeletes].into_iter().all(is_on)
                    && ![Switch::InsertUpdates, Switch::InsertDeletes, Switch::UpdateDeletes]
                        .into_iter()
                        .any(is_on);
        }
        item.mirrors &= !is_on(Switch::InsertAllRecords);
        item
    }

    /// A summary that holds only a name, as a SEQUENCE needs.
    pub(crate) fn bare(source: TableKey, span: Span) -> Self {
        Self {
            source,
            target: None,
            span,
            trail: None,
            is_ordinary: false,
            truncates: Truncates::Unset,
            mirrors: false,
            gets_befores: false,
            is_filtered: false,
            columns: None,
            options: None,
        }
    }

    /// The name in the trail that an Extract writes, or in the database that a Replicat changes.
    #[inline]
    pub fn output(&self) -> &TableKey {
        self.target.as_ref().unwrap_or(&self.source)
    }

    pub fn is_renamed(&self) -> bool {
        self.target.is_some()
    }

    /// Whether the statement passes each table on under the container that it came with.
    pub(crate) fn keeps_any_container(&self) -> bool {
        self.target.is_none() && self.source.container().is_some_and(|it| !it.is_exact())
    }

    /// The output name of one of the statement's source tables.
    pub fn output_for(&self, source: &TableKey) -> TableKey {
        match (&self.options().target, &self.target) {
            (Some(target), like) => {
                TableKey::new(&target.receiving(&source.pattern()), like.as_ref())
            }
            (None, Some(target)) => target.clone(),
            (None, None) => source.clone(),
        }
    }

    /// The statement's source, narrowed to the tables that can have this output name.
    #[inline]
    pub fn source_for<'a>(&'a self, output: &'a TableKey) -> Cow<'a, TableKey> {
        if self.source.is_exact() {
            return Cow::Borrowed(&self.source);
        }
        if self.target.is_none()
            && output.is_exact()
            && self.source.container() == output.container()
        {
            return Cow::Borrowed(output);
        }
        Cow::Owned(self.narrowed_to(output))
    }

    fn narrowed_to(&self, output: &TableKey) -> TableKey {
        let target = self.options().target.as_ref();
        let keeps_table = target.is_none_or(|it| it.table.is_star())
            && self.source.table.covers(&output.table, gglint_names::Case::FoldsToUpper);
        let source = self.source.with_table_of(if keeps_table { output } else { &self.source });
        if source.schema_key().is_some() {
            return source;
        }
        let is_star = |part: &Option<Name>| part.as_ref().is_some_and(Name::is_star);
        let mut source = source.pattern();
        if is_star(&source.schema) && target.is_none_or(|it| is_star(&it.schema)) {
            source.schema = output.pattern().schema.or(source.schema);
        }
        TableKey::new(&source, None)
    }

    #[inline]
    pub fn options(&self) -> &EntryOptions {
        self.options.as_deref().unwrap_or(&NO_OPTIONS)
    }

    fn edit_options(&mut self) -> &mut EntryOptions {
        self.options.get_or_insert_default()
    }

    pub fn columns(&self) -> &ColumnUse {
        self.columns.as_deref().unwrap_or(&BY_NAME)
    }

    #[inline]
    pub fn is_on_trail(&self, trail: Option<TrailId>) -> bool {
        self.trail.zip(trail).is_none_or(|(own, other)| own == other)
    }

    pub fn takes_every_row(&self) -> bool {
        !self.is_filtered && self.options().slice.is_none()
    }

    fn read(&mut self, clause: &Clause) {
        let (mut columns, mut reads_tokens) = (None, false);
        match (clause.keyword.text.as_str(), &clause.kind) {
            (_, ClauseKind::ColMap { entries, use_defaults }) => {
                let own = columns.insert(self.columns.get_or_insert_default());
                own.set_assignments(entries, use_defaults.is_some());
            }
            ("KEYCOLS", ClauseKind::Columns(columns)) => {
                let names = columns.iter().map(|column| column.name.text.as_str());
                self.edit_options().keycols = Some((clause.span, column_set(names)));
            }
            (_, ClauseKind::Filter { options, condition }) => {
                self.read_filter(options.is_empty().then_some(condition));
            }
            ("WHERE" | "PARTITIONOBJID" | "SQLEXEC", _) => self.is_filtered = true,
            ("THREAD" | "THREADRANGE", ClauseKind::Other(args)) => {
                let words = Arg::inside(args).iter();
                let columns = words.filter_map(Arg::text).filter(|word| {
                    !word.starts_with(|first: char| first.is_ascii_digit() || first == '-')
                });
                self.edit_options().threads =
                    Threads::listed(args).map(|ids| Box::new((ids, column_set(columns))));
            }
            ("COORDINATED", _) => self.edit_options().is_coordinated = true,
            ("COMPARECOLS", ClauseKind::Other(args)) => {
                let words = Arg::inside(args);
                let on_update = words.windows(2).any(|it| it[0].is("UPDATE") && !it[1].is("KEY"));
                self.edit_options().comparecols = on_update.then_some(clause.span);
            }
            _ => {}
        }
        clause.walk(&mut |expr| match (&expr.kind, &mut columns) {
            (ExprKind::Name(name), Some(columns)) => columns.add_read(name),
            _ => reads_tokens |= token_read_by(expr).is_some(),
        });
        if reads_tokens {
            self.edit_options().reads_tokens = true;
        }
    }

    /// `condition` is `None` if the FILTER has options, such as `ON UPDATE`.
    fn read_filter(&mut self, condition: Option<&Expr>) {
        match condition.and_then(Slice::of).filter(|_| self.options().slice.is_none()) {
            Some(slice) => self.edit_options().slice = Some(Box::new(slice)),
            None => {
                self.is_filtered = true;
                if let Some(filter) = condition.and_then(CsnFilter::of) {
                    self.edit_options().csn_filter = Some(filter);
                }
            }
        }
    }
}

impl Slice {
    fn of(condition: &Expr) -> Option<Self> {
        let args = match &condition.kind {
            ExprKind::Parenthesized(inner) => return Self::of(inner),
            ExprKind::Call { function, args } if function.text == "@RANGE" => args.as_ref()?,
            _ => return None,
        };
        let number = |at: usize| match &args.get(at)?.kind {
            ExprKind::Number(text) => text.parse().ok(),
            _ => None,
        };
        let (number, total) = (number(0)?, number(1)?);
        let columns = args[2..].iter().map(|arg| match &arg.kind {
            ExprKind::Name(name) => Some(name.text.as_str()),
            _ => None,
        });
        let columns = column_set(columns.collect::<Option<Vec<_>>>()?);
        (1..=total).contains(&number).then_some(Self {
            span: condition.span,
            number,
            total,
            columns,
        })
    }
}

/// Column names in the form in which they are compared.
pub fn column_set<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Text> {
    let mut set: Vec<_> = names.into_iter().map(upper).collect();
    set.sort_unstable();
    set.dedup();
    set
}
