//! Where each root switch is on or off, and what is in force for an entry.

use std::ops::Range;

use gglint_catalog::Mode;
use gglint_source::Span;
use gglint_syntax::{Clause, ClauseKind};

use super::{EntryId, MapEntry, Process, ScopeId, StatementId, Switch, Threads};

/// The range of statements from a root switch to its opposite.
#[derive(Clone, Debug)]
pub struct Scope {
    pub switch: Switch,
    pub on: bool,
    pub statement: StatementId,
    /// Later statements that repeat the switch, or that change only the threads that it applies to.
    pub repeats: Vec<StatementId>,
    pub closed_by: Option<StatementId>,
    /// The positions of the entries inside the scope. Some may override the switch, or never apply.
    pub entries: Range<EntryId>,
}

/// One root statement of a switch.
#[derive(Clone, Debug)]
pub(super) struct SwitchSetting {
    pub statement: StatementId,
    pub scope: ScopeId,
    /// The threads that the switch is on for after this statement.
    pub threads: Threads,
    pub previous: Option<u32>,
}

/// For each switch, the position of its latest setting in `Process::switch_settings`.
pub(super) type SwitchState = [Option<u32>; Switch::ALL.len()];

/// The state of one switch for one TABLE or MAP.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InForce {
    pub on: bool,
    /// The keyword that set the switch. `None` for the default.
    pub set_at: Option<Span>,
    /// The root scope that decides. `None` for the default and for the statement's own option.
    pub scope: Option<ScopeId>,
    /// The threads that the switch is on for, if that is only some of the statement's threads.
    pub only: Option<Threads>,
    /// False if unknown text between the switch and the statement may have changed the state, or if
    /// a template may leave the switch out.
    pub is_certain: bool,
}

impl InForce {
    /// Whether an option inside the TABLE or MAP set the switch.
    pub fn is_own_option(&self) -> bool {
        self.set_at.is_some() && self.scope.is_none()
    }
}

impl Process {
    #[inline]
    pub fn is_on(&self, entry: &MapEntry, switch: Switch) -> bool {
        match self.is_set(entry, switch) {
            true => self.in_force(entry, switch).on,
            false => self.default_of(switch),
        }
    }

    /// Whether a statement above the entry, or an option inside it, names the switch.
    #[inline]
    pub(crate) fn is_set(&self, entry: &MapEntry, switch: Switch) -> bool {
        self.states[entry.state as usize][switch as usize].is_some()
            || self.own_option(entry, switch).is_some()
    }

    pub fn in_force(&self, entry: &MapEntry, switch: Switch) -> InForce {
        let root = self.root_setting(entry, switch);
        let own = self.own_option(entry, switch);
        let mut threads = root.map_or_else(|| self.default_threads(switch), |root| root.threads);
        if let Some((clause, on)) = own {
            let limit = match &clause.kind {
                ClauseKind::Other(args) => self.thread_limit(args),
                _ => None,
            };
            threads = threads.with(limit.unwrap_or(Threads::ALL), on);
        }
        let runs_in = match threads {
            Threads::ALL | Threads::NONE => Threads::ALL,
            _ => Threads::of(self.map(entry)).unwrap_or(Threads::ALL),
        };
        let threads = threads.within(runs_in);
        let on = threads != Threads::NONE;
        // An option that turns off only some threads leaves the root switch in charge of the rest.
        let own = own.filter(|&(_, turns_on)| turns_on == on);
        let since = root.map_or(StatementId::FIRST, |root| root.statement);
        InForce {
            on,
            set_at: own
                .map(|(clause, _)| clause.keyword.span)
                .or_else(|| root.map(|root| self.statement(root.statement).keyword.span)),
            scope: root.filter(|_| own.is_none()).map(|root| root.scope),
            only: (on && threads != runs_in).then_some(threads),
            is_certain: own.is_some()
                || (self.gap_between(since, entry.statement).is_none()
                    && root.is_none_or(|root| self.is_rendered_with(root, entry))),
        }
    }

    /// Whether a template renders the setting, or the start of its scope, whenever it renders the
    /// entry.
    fn is_rendered_with(&self, setting: &SwitchSetting, entry: &MapEntry) -> bool {
        let branch = |statement| self.statement(statement).branch;
        self.parsed.branches.is_empty()
            || [setting.statement, self.scopes[setting.scope].statement]
                .into_iter()
                .any(|own| self.parsed.always_with(branch(own), branch(entry.statement)))
    }

    /// Whether a template's condition decides if the scope reaches any of the entries.
    pub fn is_conditional(&self, scope: &Scope, entries: &[EntryId]) -> bool {
        let is_reached = |&position: &EntryId| {
            let entry = &self.entries[position];
            self.root_setting(entry, scope.switch)
                .is_some_and(|it| self.is_rendered_with(it, entry))
        };
        self.statement(scope.statement).branch != gglint_syntax::BranchId::ALWAYS
            && !entries.is_empty()
            && !entries.iter().any(is_reached)
    }

    /// The switches that a statement or an option sets for the entry, even to their default.
    pub fn switches_set(&self, entry: &MapEntry) -> impl Iterator<Item = (Switch, InForce)> {
        let named = Switch::ALL.iter().filter(|&&switch| self.is_set(entry, switch));
        let all = named.map(|&switch| (switch, self.in_force(entry, switch)));
        all.filter(|(_, state)| state.set_at.is_some())
    }

    /// The scope that a root switch statement opens or repeats.
    pub fn scope_at(&self, statement: StatementId) -> Option<ScopeId> {
        let found =
            self.switch_settings.binary_search_by_key(&statement, |setting| setting.statement);
        Some(self.switch_settings[found.ok()?].scope)
    }

    /// The positions of the entries that apply and that take their setting from this scope.
    pub fn governed_by(&self, scope: ScopeId) -> impl Iterator<Item = EntryId> + Clone {
        let Scope { switch, on, ref entries, .. } = self.scopes[scope];
        EntryId::each(entries).filter(move |&position| {
            let entry = &self.entries[position];
            let state = self.in_force(entry, switch);
            entry.is_live() && state.scope == Some(scope) && state.on == on
        })
    }

    /// Whether the entry only takes the changes that its table's ordinary MAP failed to apply.
    pub fn is_exceptions_map(&self, entry: &MapEntry) -> bool {
        self.rare_option(entry, "EXCEPTIONSONLY").is_some()
    }

    /// Drops the exceptions maps from a scope's entries, because they repeat a table. If the scope
    /// holds nothing else, they are kept.
    pub fn without_exceptions_maps(&self, entries: &[EntryId]) -> impl Iterator<Item = EntryId> {
        let is_ordinary = |&position: &EntryId| !self.is_exceptions_map(&self.entries[position]);
        let has_ordinary = entries.iter().any(is_ordinary);
        entries.iter().copied().filter(move |position| !has_ordinary || is_ordinary(position))
    }

    /// Whether the scope's first statement closes an earlier scope of the same switch.
    pub(crate) fn ends_opposite(&self, scope: &Scope) -> bool {
        let settings = &self.switch_settings;
        let opening = settings.binary_search_by_key(&scope.statement, |setting| setting.statement);
        opening.is_ok_and(|at| settings[at].previous.is_some())
    }

    /// The option inside the entry that sets the switch, and whether it turns it on.
    #[inline]
    pub fn own_option(&self, entry: &MapEntry, switch: Switch) -> Option<(&Clause, bool)> {
        let may_have = entry.has_rare_options && switch.is_map_option();
        may_have.then(|| self.last_option_for(entry, switch)).flatten()
    }

    #[inline(never)]
    fn last_option_for(&self, entry: &MapEntry, switch: Switch) -> Option<(&Clause, bool)> {
        self.rare_options(entry).rev().find_map(|clause| {
            let on = clause.keyword.text == switch.keyword(true);
            (on || clause.keyword.text == switch.keyword(false)).then_some((clause, on))
        })
    }

    /// The statements from the switch up to its opposite, or to the end.
    pub fn statements_in(&self, scope: &Scope) -> Range<StatementId> {
        scope.statement..scope.closed_by.unwrap_or(self.parsed.statements.next_key())
    }

    /// The first unknown text inside the scope, which may close the scope early.
    pub fn gap_in(&self, scope: &Scope) -> Option<StatementId> {
        self.gap_between(scope.statement, scope.closed_by.unwrap_or(StatementId::END))
    }

    pub(super) fn root_setting(&self, entry: &MapEntry, switch: Switch) -> Option<&SwitchSetting> {
        let get = |id: Option<u32>| Some(&self.switch_settings[id? as usize]);
        let branch = self.statement(entry.statement).branch;
        let latest = get(self.states[entry.state as usize][switch as usize]);
        std::iter::successors(latest, |setting| get(setting.previous)).find(|setting| {
            !self.parsed.exclusive(self.statement(setting.statement).branch, branch)
        })
    }

    #[inline]
    fn default_of(&self, switch: Switch) -> bool {
        // ALLOWDUPTARGETMAP is the only switch that GLOBALS can set.
        switch.is_on_by_default()
            || (switch == Switch::AllowDupTargetMap
                && self.settings.globals.flag("ALLOWDUPTARGETMAP") == Some(true))
    }

    pub(super) fn default_threads(&self, switch: Switch) -> Threads {
        if self.default_of(switch) { Threads::ALL } else { Threads::NONE }
    }

    /// The thread clause of a switch. Any Replicat but a coordinated one ignores it (OGG-06013).
    pub(super) fn thread_limit(&self, args: &[gglint_syntax::Arg]) -> Option<Threads> {
        let is_other_mode = self.modes.has(Mode::Integrated) || self.modes.has(Mode::Parallel);
        Threads::after_keyword(args).filter(|_| !is_other_mode)
    }
}
