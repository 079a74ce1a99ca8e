//! The one pass over the statements, in the order that the process reads them.

use gglint_catalog::{Modes, ProcessKind};
use gglint_names::{Name, Pattern, Text};
use gglint_source::TiVec;
use gglint_syntax::{Arg, Body, Parsed};
use rustc_hash::FxHashMap;

use super::scope::{SwitchSetting, SwitchState};
use super::{
    EntryId, ErrorRule, Exclude, Fate, MapEntry, Process, Scope, StatementId, Switch, Threads,
    Trail, TrailId, identity,
};
use super::{is_rare, name_order};
use crate::Settings;

/// What is in force at the statement that is being read.
#[derive(Default)]
struct ReadState {
    state: SwitchState,
    /// Whether `state` is the last of [`Process::states`].
    is_state_stored: bool,
    /// The container, and the statement that names it.
    source_catalog: Option<(Name, StatementId)>,
    target_catalog: Option<(Name, StatementId)>,
    host: Option<StatementId>,
    trail: Option<TrailId>,
    trails: FxHashMap<(Option<StatementId>, Text), TrailId>,
    open_error_rules: FxHashMap<Text, usize>,
}

impl Process {
    pub fn read(parsed: Parsed, settings: Settings) -> Self {
        let positions = |wanted: fn(&Body, &str) -> bool| {
            let statements = parsed.statements.iter_enumerated();
            statements.filter(|(_, it)| wanted(&it.body, it.name())).map(|(at, _)| at).collect()
        };
        let parameters: Vec<_> = positions(|body, _| matches!(body, Body::Parameter(_)));
        let mut by_name = parameters.clone();
        by_name.sort_by_key(|&at: &StatementId| name_order(parsed.statements[at].name()));
        let mut process = Self {
            gaps: positions(|body, name| matches!(body, Body::Unknown) && name.is_empty()),
            entries: TiVec::with_capacity(parsed.statements.len() - parameters.len()),
            parameters,
            by_name,
            parsed,
            settings,
            unknown: Vec::new(),
            mode_evidence: Vec::new(),
            rules_by_error: FxHashMap::default(),
            kind: None,
            is_fragment: false,
            modes: Modes::NONE,
            guessed_modes: Modes::NONE,
            login: None,
            batch_error_mode: None,
            trails: TiVec::new(),
            scopes: TiVec::new(),
            error_rules: Vec::new(),
            column_rules: Vec::new(),
            excludes: Default::default(),
            switch_settings: Vec::new(),
            states: Vec::new(),
            shadow_index: Default::default(),
            with_rare_options: Vec::new(),
        };
        process.unknown = process.find_unknown();
        identity::identify(&mut process);
        process.batch_error_mode = process.option("BATCHSQL", "BATCHERRORMODE").map(|it| it.span);

        let mut position = ReadState::default();
        for at in process.parsed.statements.keys() {
            match process.statement(at).body {
                Body::Mapping(_) => process.read_entry(at, &mut position),
                Body::Parameter(_) => process.read_parameter(at, &mut position),
                Body::Unknown => {}
            }
        }
        let scopes = process.scopes.iter_mut().map(|scope| &mut scope.entries);
        for entries in scopes.chain(process.error_rules.iter_mut().map(|rule| &mut rule.entries)) {
            entries.end = entries.end.min(process.entries.next_key());
        }
        process.decide_fates();
        process
    }

    fn read_entry(&mut self, at: StatementId, position: &mut ReadState) {
        let Some(map) = self.parsed.statements[at].mapping() else { return };
        if !std::mem::replace(&mut position.is_state_stored, true) {
            self.states.push(position.state);
        }
        let has_rare_options = map.clauses.iter().any(is_rare);
        self.with_rare_options.extend(has_rare_options.then_some(self.entries.next_key()));
        let entry = self.entries.raw.push_mut(MapEntry {
            statement: at,
            source: map.source.pattern.clone(),
            target: map.target.as_ref().map(|name| name.pattern.clone()),
            source_catalog: None,
            trail: position.trail,
            fate: Fate::Applies,
            has_rare_options,
            state: self.states.len() as u32 - 1,
        });
        entry.source_catalog = qualify(&mut entry.source, &position.source_catalog);
        entry.target.as_mut().and_then(|target| qualify(target, &position.target_catalog));
    }

    fn read_parameter(&mut self, at: StatementId, position: &mut ReadState) {
        let statement = self.statement(at);
        let catalog = || Some((statement.args().first()?.pattern()?.table, at));
        match statement.name() {
            "SOURCECATALOG" => position.source_catalog = catalog(),
            "TARGETCATALOG" => position.target_catalog = catalog(),
            "RMTHOST" => position.host = Some(at),
            "COLMATCH" => self.column_rules.push(at),
            "REPERROR" => self.read_error_rule(at, position),
            "EXTTRAIL" | "EXTFILE" | "RMTTRAIL" | "RMTFILE" | "RMTTASK" => {
                self.read_trail(at, position)
            }
            name => {
                if let Some((switch, on)) = Switch::named(name) {
                    self.read_switch(at, switch, on, &mut position.state);
                    position.is_state_stored = false;
                } else if let Some(mut pattern) = Exclude::pattern_of(statement) {
                    qualify(&mut pattern, &position.source_catalog);
                    self.excludes.push(Exclude { statement: at, pattern, trail: position.trail });
                }
            }
        }
    }

    fn read_switch(
        &mut self,
        at: StatementId,
        switch: Switch,
        says_on: bool,
        state: &mut SwitchState,
    ) {
        let statement = self.statement(at);
        let previous = state[switch as usize];
        let before = previous.map(|id| &self.switch_settings[id as usize]);
        let limit = self.thread_limit(statement.args()).unwrap_or(Threads::ALL);
        let threads = before
            .map_or_else(|| self.default_threads(switch), |it| it.threads)
            .with(limit, says_on);
        let on = threads != Threads::NONE;
        let open = before.map(|setting| setting.scope);
        // `{% if %}ON{% else %}OFF{% endif %}` closes nothing: the switch may still be on below.
        let is_other_arm = before.is_some_and(|setting| {
            self.parsed.exclusive(self.statement(setting.statement).branch, statement.branch)
        });
        let here = self.entries.next_key();
        let scope = match open {
            Some(open) if self.scopes[open].on == on => {
                self.scopes[open].repeats.push(at);
                open
            }
            _ if is_other_arm && on == switch.is_on_by_default() => return,
            _ => {
                if let Some(open) = open {
                    self.scopes[open].closed_by = Some(at);
                    self.scopes[open].entries.end = here;
                }
                let repeats = Vec::new();
                self.scopes.push_and_get_key(Scope {
                    switch,
                    on,
                    statement: at,
                    repeats,
                    closed_by: None,
                    entries: here..EntryId::END,
                })
            }
        };
        state[switch as usize] = Some(self.switch_settings.len() as u32);
        self.switch_settings.push(SwitchSetting { statement: at, scope, threads, previous });
    }

    fn read_error_rule(&mut self, at: StatementId, position: &mut ReadState) {
        let (statement, here) = (&self.parsed.statements[at], self.entries.next_key());
        let rules = &mut self.error_rules;
        if statement.option("RESET").is_some() {
            position.open_error_rules.drain().for_each(|(_, open)| rules[open].close(at, here));
        } else if let Some(rule) =
            ErrorRule::read(statement.span, statement.args(), here..EntryId::END)
        {
            if let Some(replaced) =
                position.open_error_rules.insert(rule.error.clone(), rules.len())
            {
                rules[replaced].close(at, here);
            }
            self.rules_by_error.entry(rule.error.clone()).or_default().push(rules.len());
            rules.push(ErrorRule { statements: Some(at..StatementId::END), ..rule });
        }
    }

    fn read_trail(&mut self, at: StatementId, position: &mut ReadState) {
        // In a Replicat these parameters name the input, not an output.
        if self.is(ProcessKind::Replicat) {
            return;
        }
        let statement = self.statement(at);
        let is_remote = statement.name().starts_with("RMT");
        let host = position.host.filter(|_| is_remote);
        let name = statement.args().first().and_then(Arg::text).map(Text::new);
        let name = name.filter(|_| statement.name() != "RMTTASK");
        let next = self.trails.next_key();
        let trail =
            name.clone().map_or(next, |name| *position.trails.entry((host, name)).or_insert(next));
        if trail == next {
            self.trails.push(Trail { statement: at, name, is_remote, host });
        }
        position.trail = Some(trail);
    }
}

/// Adds the default container to a two-part name, and returns the statement that supplied it.
fn qualify(pattern: &mut Pattern, catalog: &Option<(Name, StatementId)>) -> Option<StatementId> {
    let (container, at) =
        catalog.as_ref().filter(|_| pattern.container.is_none() && pattern.schema.is_some())?;
    pattern.container = Some(container.clone());
    Some(*at)
}
