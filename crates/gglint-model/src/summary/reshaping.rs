//! What one statement does to the columns and tokens of the rows that it writes.

use gglint_catalog::ProcessKind;
use gglint_names::{Name, Text, upper};
use gglint_source::Span;
use gglint_syntax::{Assignment, Clause, ClauseKind, Expr, ExprKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::EntrySummary;
use crate::process::Process;

/// The effect of COLS, COLSEXCEPT, COLMAP and TOKENS. All names are in upper case.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Reshaping {
    selection: Option<Selection>,
    colmap: Option<ColumnMap>,
    pub(crate) tokens: Vec<(Text, Span)>,
    /// Whether a placeholder or a definitions template may change which columns there are.
    pub(crate) is_unknown: bool,
}

/// COLS or COLSEXCEPT.
#[derive(Debug, PartialEq)]
struct Selection {
    span: Span,
    names: FxHashSet<Text>,
    is_except: bool,
}

#[derive(Debug, PartialEq)]
struct ColumnMap {
    span: Span,
    uses_defaults: bool,
    assigned: Vec<Assigned>,
    positions: FxHashMap<Text, usize>,
}

/// One entry of a COLMAP.
#[derive(Debug, PartialEq)]
pub(crate) struct Assigned {
    pub target: Text,
    pub span: Span,
    pub reads: Vec<Text>,
    /// Whether the value is one column as it is.
    pub is_copy: bool,
}

/// The option that keeps a column out of what a statement writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal {
    pub keyword: &'static str,
    pub span: Span,
}

/// Where a column that a statement writes comes from.
pub(crate) enum Input<'a> {
    /// It is the column of this name, if the statement reads one.
    Column(&'a str),
    Computed,
    Removed(Removal),
}

impl Reshaping {
    /// `None` if the options leave rows as they are. `is_hidden` says that there may be more.
    pub(crate) fn of(clauses: &[Clause], is_hidden: bool) -> Option<Self> {
        if clauses.is_empty() && !is_hidden {
            return None;
        }
        let mut reshaping = Self { is_unknown: is_hidden, ..Self::default() };
        clauses.iter().for_each(|clause| reshaping.read(clause));
        (reshaping.changes_columns() || !reshaping.tokens.is_empty()).then_some(reshaping)
    }

    fn read(&mut self, clause: &Clause) {
        let span = clause.keyword.span;
        let has_unknown =
            |entries: &[Assignment]| entries.iter().any(|it| !it.target.name.is_exact());
        match (clause.keyword.text.as_str(), &clause.kind) {
            (keyword @ ("COLS" | "COLSEXCEPT"), ClauseKind::Columns(columns)) => {
                let is_pattern = |text: &str| text.contains(['*', '?']);
                self.is_unknown |= self.selection.is_some()
                    || columns.iter().any(|it| !it.name.is_exact() || is_pattern(&it.name.text));
                let names = columns.iter().map(|it| upper(&it.name.text)).collect();
                self.selection = Some(Selection { span, names, is_except: keyword != "COLS" });
            }
            (_, ClauseKind::ColMap { use_defaults, entries }) => {
                self.is_unknown |= self.colmap.is_some() || has_unknown(entries);
                let assigned: Vec<_> = entries.iter().map(Assigned::of).collect();
                let positions = assigned.iter().map(|it| it.target.clone()).zip(0..).collect();
                let uses_defaults = use_defaults.is_some();
                self.colmap = Some(ColumnMap { span, uses_defaults, assigned, positions });
            }
            (_, ClauseKind::Tokens(entries)) => {
                self.is_unknown |= has_unknown(entries);
                let names = entries.iter().map(|it| (upper(&it.target.name.text), it.target.span));
                self.tokens.extend(names);
            }
            ("DEF" | "TARGETDEF", _) => self.is_unknown = true,
            _ => {}
        }
    }

    pub(crate) fn changes_columns(&self) -> bool {
        self.is_unknown || self.selection.is_some() || self.colmap.is_some()
    }

    pub(crate) fn assignments(&self) -> &[Assigned] {
        self.colmap.as_ref().map_or(&[], |colmap| &colmap.assigned)
    }

    /// The COLS or COLSEXCEPT that drops a column, which happens before COLMAP sees it.
    pub(crate) fn deselection(&self, column: &str) -> Option<Removal> {
        let Selection { span, names, is_except } = self.selection.as_ref()?;
        let keyword = if *is_except { "COLSEXCEPT" } else { "COLS" };
        (names.contains(column) == *is_except).then_some(Removal { keyword, span: *span })
    }

    /// The COLMAP text that keeps a column from going on under its own name by default.
    pub(crate) fn displacement(&self, column: &str) -> Option<Span> {
        let colmap = self.colmap.as_ref()?;
        let assignment = self.assignment_to(column).map(|it| it.span);
        assignment.or((!colmap.uses_defaults).then_some(colmap.span))
    }

    /// The text that keeps a column from going on under its own name.
    pub(crate) fn stop_of(&self, column: &str) -> Option<Span> {
        self.deselection(column).map(|it| it.span).or_else(|| self.displacement(column))
    }

    fn assignment_to(&self, column: &str) -> Option<&Assigned> {
        let colmap = self.colmap.as_ref()?;
        Some(&colmap.assigned[*colmap.positions.get(column)?])
    }

    pub(crate) fn input_for<'a>(&'a self, column: &'a str) -> Input<'a> {
        let input = match (self.assignment_to(column), self.displacement(column)) {
            (Some(assigned), _) if assigned.is_copy => &assigned.reads[0],
            (Some(_), _) => return Input::Computed,
            (None, Some(span)) => return Input::Removed(Removal { keyword: "COLMAP", span }),
            (None, None) => column,
        };
        self.deselection(input).map_or(Input::Column(input), Input::Removed)
    }
}

impl Assigned {
    fn of(Assignment { target, value }: &Assignment) -> Self {
        Self {
            target: upper(&target.name.text),
            span: target.span,
            reads: words_in(value),
            is_copy: matches!(&value.kind, ExprKind::Name(name) if name.is_exact()),
        }
    }
}

/// Every word of an expression that could name a column, in upper case.
pub(crate) fn words_in(value: &Expr) -> Vec<Text> {
    let mut words = Vec::new();
    value.walk(&mut |inner| match &inner.kind {
        ExprKind::Name(name) => words.push(upper(&name.text)),
        ExprKind::Path(parts) => words.extend(parts.iter().map(|part| upper(&part.text))),
        _ => {}
    });
    words.sort_unstable();
    words.dedup();
    words
}

/// The name of the token that an expression reads, if it is a call of @TOKEN with a known name.
#[inline]
pub fn token_read_by(expr: &Expr) -> Option<&str> {
    let ExprKind::Call { function, args } = &expr.kind else { return None };
    match &args.as_ref().filter(|_| function.text == "@TOKEN")?.first()?.kind {
        ExprKind::String(text) => Some(text),
        ExprKind::Name(name) if name.is_exact() => Some(&name.text),
        _ => None,
    }
}

/// All that one writer does to names, columns and tokens.
#[derive(Debug, Default)]
pub(crate) struct Reshapings {
    /// By the span of each statement's source.
    statements: FxHashMap<Span, Reshaping>,
    /// The keys of the output tables that are renamed or whose columns change. Most tables are not,
    /// and this shows that without a search.
    tables: FxHashSet<u64>,
    /// Whether a wildcard renames its tables or changes their columns.
    has_wildcard: bool,
    tokens: FxHashSet<Text>,
    has_unknown: bool,
}

impl Reshapings {
    pub fn of(process: &Process) -> Self {
        let mut all = Self::default();
        if !process.is(ProcessKind::Extract) {
            return all;
        }
        let has_colmatch = process.named("COLMATCH").next().is_some();
        for entry in process.entries.iter().filter(|entry| entry.is_live()) {
            let map = process.map(entry);
            let mut reshaping = Reshaping::of(&map.clauses, process.hides_options(entry));
            // COLMATCH can rename any column of a table that has a TARGET.
            if has_colmatch && entry.target.is_some() {
                reshaping.get_or_insert_default().is_unknown = true;
            }
            if entry.target.is_some() || reshaping.as_ref().is_some_and(Reshaping::changes_columns)
            {
                let target =
                    entry.target.as_ref().map(|it| it.table.receiving(&entry.source.table));
                match target.as_ref().unwrap_or(&entry.source.table) {
                    table if table.is_exact() => _ = all.tables.insert(table.key()),
                    _ => all.has_wildcard = true,
                }
            }
            if let Some(reshaping) = reshaping {
                all.has_unknown |= reshaping.is_unknown;
                all.tokens.extend(reshaping.tokens.iter().map(|(name, _)| name.clone()));
                all.statements.insert(map.source.span, reshaping);
            }
        }
        all
    }

    pub fn get(&self, entry: &EntrySummary) -> Option<&Reshaping> {
        self.statements.get(&entry.span)
    }

    /// False if it is certain that no output table of this name is renamed or has changed columns.
    #[inline]
    pub fn may_touch(&self, table: &Name) -> bool {
        let is_listed = || !table.is_exact() || self.tables.contains(&table.key());
        self.has_wildcard || (!self.tables.is_empty() && is_listed())
    }

    /// Whether any statement, for whichever table, may set the token with this upper-case name.
    pub fn may_set_token(&self, name: &str) -> bool {
        self.has_unknown || self.tokens.contains(name)
    }
}
