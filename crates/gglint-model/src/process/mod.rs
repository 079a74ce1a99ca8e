//! What one parameter file means, without any table definition.
//!
//! A [`Process`] comes from one pass over the statements: switches, trails, excludes, and which
//! TABLE or MAP wins.

mod csn_filter;
mod ddl;
mod effect;
mod entry_setting;
mod error_rule;
mod exclude;
mod identity;
mod ids;
mod obstacle;
mod read;
mod role;
mod scope;
mod shadow;
mod switch;
mod text;
mod threads;
mod unknown;

use gglint_catalog::{Mode, Modes, ProcessKind};
use gglint_names::{Database, Pattern, Text};
use gglint_source::{Span, TiVec};
use gglint_syntax::{Arg, Clause, ClauseKind, MapStatement, Parsed, Statement};
use gglint_tables::Side;
use rustc_hash::FxHashMap;

pub use self::csn_filter::CsnFilter;
pub use self::ddl::Ddl;
pub use self::effect::{Action, Effect, Operation};
pub use self::entry_setting::{Aspect, EntrySetting, entry_settings};
pub(crate) use self::entry_setting::{RuleLists, entry_settings_with};
pub use self::error_rule::ErrorRule;
pub use self::exclude::Exclude;
use self::exclude::Excludes;
pub use self::identity::Login;
pub use self::ids::{EntryId, ExcludeId, ScopeId, StatementId, TrailId};
pub(crate) use self::obstacle::obstacle;
pub use self::obstacle::{Obstacle, obstacles};
pub use self::role::Role;
pub use self::scope::{InForce, Scope};
use self::scope::{SwitchSetting, SwitchState};
use self::shadow::ShadowIndex;
pub use self::switch::Switch;
pub use self::text::SourceText;
pub use self::threads::Threads;
pub use self::unknown::{Hidden, Unknown, UnknownCause};
use crate::Settings;

/// One root file, with its includes and macros expanded.
#[derive(Debug)]
pub struct Process {
    pub parsed: Parsed,
    pub settings: Settings,
    /// For a fragment, the kind is guessed from whether the file holds MAP or TABLE.
    pub kind: Option<ProcessKind>,
    /// True if nothing says which process reads the file. It is then treated as an include.
    pub is_fragment: bool,
    /// The modes that configuration, a command file or the file's own parameters give.
    pub modes: Modes,
    /// The subset of `modes` that was only inferred. A guessed mode can justify a warning at most.
    pub guessed_modes: Modes,
    pub login: Option<Login>,
    /// `BATCHSQL BATCHERRORMODE`, which abends without HANDLECOLLISIONS (OGG-01502).
    pub batch_error_mode: Option<Span>,
    pub trails: TiVec<TrailId, Trail>,
    /// Every range of statements over which a root switch is on or off, in order.
    pub scopes: TiVec<ScopeId, Scope>,
    pub entries: TiVec<EntryId, MapEntry>,
    pub error_rules: Vec<ErrorRule>,
    /// The COLMATCH statements, including COLMATCH RESET.
    pub(crate) column_rules: Vec<StatementId>,
    /// Unknown text that may hide any statements, such as an include that was not found.
    pub gaps: Vec<StatementId>,
    /// The statements that are not fully known, including the gaps.
    unknown: Vec<StatementId>,
    parameters: Vec<StatementId>,
    /// `parameters` sorted by [`name_order`], for binary search.
    by_name: Vec<StatementId>,
    /// The first parameter that shows each mode.
    mode_evidence: Vec<(Mode, Span)>,
    /// For each error, the positions of its rules in `error_rules`. Their ranges do not overlap.
    rules_by_error: FxHashMap<Text, Vec<usize>>,
    excludes: Excludes,
    switch_settings: Vec<SwitchSetting>,
    /// The states of the switches. Entries with no switch between them share a state.
    states: Vec<SwitchState>,
    shadow_index: ShadowIndex,
    /// The positions of the entries that have [`Self::rare_options`].
    with_rare_options: Vec<EntryId>,
}

/// A TABLE or MAP statement, with what is in force at its position.
#[derive(Debug)]
pub struct MapEntry {
    pub statement: StatementId,
    /// A two-part name has been given the container of SOURCECATALOG.
    pub source: Pattern,
    pub target: Option<Pattern>,
    /// The SOURCECATALOG statement that gave the container.
    pub source_catalog: Option<StatementId>,
    pub trail: Option<TrailId>,
    pub fate: Fate,
    /// A position in [`Process::states`].
    state: u32,
    has_rare_options: bool,
}

/// Whether an entry takes effect and, if not, what stops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Applies,
    /// The earlier entry at this position maps the same tables to the same targets, and wins.
    Shadowed(EntryId),
    /// Like `Shadowed`, but in a pass-through pump, which writes the records for both entries.
    Repeats(EntryId),
    /// The exclude at this position removes all of the entry's tables.
    Excluded(ExcludeId),
}

/// The output that EXTTRAIL, RMTTRAIL, EXTFILE, RMTFILE or RMTTASK names.
#[derive(Clone, Debug)]
pub struct Trail {
    pub statement: StatementId,
    /// The name as written. `None` for a task, or if a placeholder hides the name.
    pub name: Option<Text>,
    pub(crate) is_remote: bool,
    /// The RMTHOST statement in force, for a remote trail.
    pub host: Option<StatementId>,
}

impl Fate {
    pub fn is_live(self) -> bool {
        matches!(self, Self::Applies | Self::Repeats(_))
    }
}

impl MapEntry {
    /// Whether the process acts on this entry.
    pub fn is_live(&self) -> bool {
        self.fate.is_live()
    }
}

impl Process {
    #[inline]
    pub fn statement(&self, position: StatementId) -> &Statement {
        &self.parsed.statements[position]
    }

    #[inline]
    pub fn map(&self, entry: &MapEntry) -> &MapStatement {
        self.statement(entry.statement).mapping().expect("an entry is made from a TABLE or MAP")
    }

    /// The entry's options, except those that list columns or hold an expression. Most entries have
    /// none, and a cached flag then avoids reading the syntax tree.
    #[inline]
    pub fn rare_options(
        &self,
        entry: &MapEntry,
    ) -> impl DoubleEndedIterator<Item = &Clause> + Clone + use<'_> {
        let clauses = if entry.has_rare_options { &self.map(entry).clauses[..] } else { &[] };
        clauses.iter().filter(|clause| is_rare(clause))
    }

    #[inline]
    pub fn rare_option(&self, entry: &MapEntry, keyword: &str) -> Option<&Clause> {
        self.rare_options(entry).find(|clause| clause.keyword.text == keyword)
    }

    /// The entries that have [`Self::rare_options`], with their positions.
    pub fn with_rare_options(&self) -> impl Iterator<Item = (EntryId, &MapEntry)> + Clone {
        self.with_rare_options.iter().map(|&position| (position, &self.entries[position]))
    }

    /// The entry's position in `entries`.
    pub fn position_of(&self, entry: &MapEntry) -> EntryId {
        self.entries.partition_point(|other| other.statement < entry.statement)
    }

    /// Every statement but TABLE, MAP and unknown text, with its position.
    pub fn parameters(&self) -> impl DoubleEndedIterator<Item = (StatementId, &Statement)> + Clone {
        self.parameters.iter().map(|&position| (position, self.statement(position)))
    }

    /// The statements of the parameter with this upper-case name.
    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Statement> + Clone {
        self.positions_named(name).iter().map(|&position| self.statement(position))
    }

    fn positions_named(&self, name: &str) -> &[StatementId] {
        // The cache in `mapping/reuse.rs` ignores edits to words that the catalogue lacks.
        debug_assert!(gglint_catalog::parameter(name).is_some(), "{name} is no parameter");
        let key_at = |&position: &StatementId| name_order(self.statement(position).name());
        let rest =
            &self.by_name[self.by_name.partition_point(|at| key_at(at) < name_order(name))..];
        &rest[..rest.partition_point(|&at| self.statement(at).name() == name)]
    }

    /// The first use of a parameter's option, such as `BATCHSQL BATCHERRORMODE`.
    pub fn option(&self, parameter: &str, option: &str) -> Option<&Arg> {
        self.named(parameter).find_map(|statement| statement.option(option))
    }

    pub fn is(&self, kind: ProcessKind) -> bool {
        self.kind == Some(kind)
    }

    /// The name after EXTRACT or REPLICAT.
    pub fn group(&self) -> Option<&Arg> {
        let firsts = ["EXTRACT", "REPLICAT"].map(|name| self.positions_named(name).first());
        self.statement(*firsts.into_iter().flatten().min()?).args().first()
    }

    /// The parameter in the file that shows this mode, if one does.
    pub fn mode_shown_at(&self, mode: Mode) -> Option<Span> {
        self.mode_evidence.iter().find(|(shown, _)| *shown == mode).map(|&(_, span)| span)
    }

    /// The side that the process logs in to, and that KEYCOLS applies to.
    #[inline]
    pub fn own_side(&self) -> Side {
        if self.is(ProcessKind::Replicat) { Side::Target } else { Side::Source }
    }

    /// The database whose letter case applies to a name on this side that has no definition.
    #[inline]
    pub fn database(&self, side: Side) -> Database {
        self.settings.database.filter(|_| side == self.own_side()).unwrap_or_default()
    }

    /// Whether the file or the configuration shows a Big Data or other Java adapter target.
    pub fn has_java_target(&self) -> bool {
        self.settings.database == Some(Database::BigData)
            || self.option("TARGETDB", "LIBFILE").is_some()
    }

    /// Whether auto capture is on, so that the Extract also takes tables that no TABLE names.
    pub fn has_auto_capture(&self) -> bool {
        let lists = self.named("TRANLOGOPTIONS").flat_map(|statement| {
            let nested = statement.value_of("INTEGRATEDPARAMS").and_then(Arg::group);
            [statement.args()].into_iter().chain(nested)
        });
        let mut is_on = false;
        for list in lists {
            for (at, arg) in list.iter().enumerate() {
                let next = list.get(at + 1).and_then(Arg::text);
                let is_denied = next.is_some_and(|it| gglint_names::is_one_of(it, &["N", "NO"]));
                if arg.is("ENABLE_AUTO_CAPTURE") || arg.is("DISABLE_AUTO_CAPTURE") {
                    is_on = arg.is("ENABLE_AUTO_CAPTURE") != is_denied;
                }
            }
        }
        is_on
    }

    /// The COLMATCH statements in force for the entry, the latest first.
    pub(crate) fn column_rules_for(&self, entry: &MapEntry) -> impl Iterator<Item = &Statement> {
        let above = self.column_rules.partition_point(|&at| at < entry.statement);
        let rules = self.column_rules[..above].iter().rev().map(|&at| self.statement(at));
        rules.take_while(|rule| !rule.args().first().is_some_and(|arg| arg.is("RESET")))
    }

    /// The first unknown text that stands between two statements.
    pub fn gap_between(&self, after: StatementId, before: StatementId) -> Option<StatementId> {
        let next = self.gaps.get(self.gaps.partition_point(|&gap| gap <= after));
        next.copied().filter(|&gap| gap < before)
    }
}

/// The order of [`Process::by_name`]. Lengths come first, because they settle most comparisons.
#[inline]
fn name_order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

fn is_rare(clause: &Clause) -> bool {
    matches!(
        clause.kind,
        ClauseKind::Other(_) | ClauseKind::MapException { .. } | ClauseKind::Unknown
    )
}
