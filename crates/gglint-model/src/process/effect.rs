//! What one TABLE or MAP does with inserts, updates, deletes and truncates. Extracts, pumps and
//! Replicats are all judged here, so that every step of a route gets the same verdict.

use gglint_source::Span;
use gglint_syntax::{Arg, Clause, ClauseKind};

use super::{MapEntry, Process, Role, Switch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    Insert,
    Update,
    Delete,
    Truncate,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Insert, Self::Update, Self::Delete, Self::Truncate];
    /// The operations on single rows.
    pub const ON_ROWS: [Self; 3] = [Self::Insert, Self::Update, Self::Delete];

    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        ["insert", "update", "delete", "truncate"][self as usize]
    }

    pub fn plural(self) -> &'static str {
        ["inserts", "updates", "deletes", "truncates"][self as usize]
    }

    /// The switch that lets the operation through, such as GETINSERTS.
    pub fn switch(self) -> Switch {
        [Switch::GetInserts, Switch::GetUpdates, Switch::GetDeletes, Switch::GetTruncates]
            [self as usize]
    }

    /// Whether a FILTER with these `ON` and `IGNORE` options tests the operation.
    pub fn is_tested_by(self, filter_options: &[Arg]) -> bool {
        let starts_list = |arg: &Arg| arg.is("ON") || arg.is("IGNORE");
        let lists = filter_options.chunk_by(|_, next| !starts_list(next));
        let after = |keyword| lists.clone().filter(move |list| list[0].is(keyword));
        let names_it = |list: &[Arg]| list.iter().any(|arg| arg.is(self.keyword()));
        self != Self::Truncate
            && !after("IGNORE").any(names_it)
            && (after("ON").next().is_none() || after("ON").any(names_it))
    }

    pub fn keyword(self) -> &'static str {
        ["INSERT", "UPDATE", "DELETE", "TRUNCATE"][self as usize]
    }
}

/// A line that keeps an operation from passing through a statement unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub operation: Operation,
    pub action: Action,
    /// The parameter or the option, such as IGNOREDELETES or FILTER.
    pub keyword: &'static str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Drops,
    /// Only some rows pass.
    Filters,
    /// The change is applied as this other operation.
    Converts(Operation),
    /// Unknown text or a template's condition may change what happens.
    Hides,
    /// The line stands under PASSTHRU, where the manual does not say whether it is obeyed.
    MayBeIgnored,
}

/// The switches that make a Replicat apply one operation as another. The first that is on wins.
const CONVERSIONS: [(Switch, Operation, Operation); 6] = [
    (Switch::InsertAllRecords, Operation::Update, Operation::Insert),
    (Switch::InsertAllRecords, Operation::Delete, Operation::Insert),
    (Switch::InsertUpdates, Operation::Update, Operation::Insert),
    (Switch::InsertDeletes, Operation::Delete, Operation::Insert),
    (Switch::UpdateDeletes, Operation::Delete, Operation::Update),
    (Switch::UpdateInserts, Operation::Insert, Operation::Update),
];

impl Process {
    /// All that the entry does to its changes. For most entries the list is empty. A truncate that
    /// no switch mentions has no effect here, because its fate depends on the rest of the route.
    pub fn effects(&self, entry: &MapEntry) -> Vec<Effect> {
        let mut effects = self.switch_effects(entry);
        for clause in &self.map(entry).clauses {
            add_clause_effects(clause, &mut effects);
        }
        if !effects.is_empty() && self.is_on(entry, Switch::PassThru) {
            effects.iter_mut().for_each(|effect| effect.action = Action::MayBeIgnored);
        }
        if self.is_fragment || self.hides_options(entry) || self.has_hidden_switches() {
            let hidden = Operation::ALL.into_iter().filter_map(|operation| {
                let span = self.text_that_hides(entry, operation)?;
                Some(Effect { operation, action: Action::Hides, keyword: "", span })
            });
            effects.extend(hidden);
        }
        effects
    }

    /// The effects that come from switches, taking the known text for all that there is.
    pub(crate) fn switch_effects(&self, entry: &MapEntry) -> Vec<Effect> {
        let mut effects = Vec::new();
        if self.scopes.is_empty() && self.rare_options(entry).next().is_none() {
            return effects;
        }
        let mut add = |switch: Switch, on, operation, action| {
            let is_set = self.is_on(entry, switch) == on;
            let span = is_set.then(|| self.in_force(entry, switch).set_at)??;
            effects.push(Effect { operation, action, keyword: switch.keyword(on), span });
            Some(())
        };
        for operation in Operation::ALL {
            add(operation.switch(), false, operation, Action::Drops);
        }
        // With before images, an update still leaves a record.
        if !self.is_on(entry, Switch::GetUpdateBefores) {
            add(Switch::GetUpdateAfters, false, Operation::Update, Action::Drops);
        } else {
            add(Switch::GetUpdateAfters, false, Operation::Update, Action::Filters);
        }
        if self.role() == Some(Role::Apply) {
            for operation in Operation::ON_ROWS {
                let mut switches = CONVERSIONS.into_iter().filter(|it| it.1 == operation);
                switches
                    .find_map(|(switch, _, to)| add(switch, true, operation, Action::Converts(to)));
            }
        }
        effects
    }

    /// The unknown text or the conditional statement that leaves a switch's state open.
    pub(crate) fn doubt_about(&self, entry: &MapEntry, switch: Switch) -> Option<Span> {
        if !self.has_hidden_switches() || self.own_option(entry, switch).is_some() {
            return None;
        }
        let setting = self.root_setting(entry, switch).map(|setting| setting.statement);
        let branch = |at| self.statement(at).branch;
        let conditional =
            setting.filter(|&at| !self.parsed.always_with(branch(at), branch(entry.statement)));
        // Unknown text can be the file's very first statement.
        let first_gap = || self.gaps.first().copied().filter(|&gap| gap < entry.statement);
        let gap = setting.map_or_else(first_gap, |at| self.gap_between(at, entry.statement));
        Some(self.statement(conditional.or(gap)?).span)
    }

    fn has_hidden_switches(&self) -> bool {
        !self.gaps.is_empty() || !self.parsed.branches.is_empty()
    }

    /// The unknown text that leaves open what the entry does with an operation.
    fn text_that_hides(&self, entry: &MapEntry, operation: Operation) -> Option<Span> {
        let statement = self.statement(entry.statement);
        let is_conditional = statement.branch != gglint_syntax::BranchId::ALWAYS;
        // The file that includes a fragment may set any switch.
        if self.is_fragment || self.hides_options(entry) || is_conditional {
            return Some(statement.span);
        }
        let conversions = CONVERSIONS.into_iter().filter(|it| it.1 == operation).map(|it| it.0);
        let conversions = conversions.filter(|_| self.role() == Some(Role::Apply));
        let mut switches = [operation.switch()].into_iter().chain(conversions);
        switches.find_map(|switch| self.doubt_about(entry, switch))
    }
}

fn add_clause_effects(clause: &Clause, effects: &mut Vec<Effect>) {
    let has = |args, word| Arg::inside(args).iter().any(|arg: &Arg| arg.is(word));
    let (keyword, action, options) = match (clause.keyword.text.as_str(), &clause.kind) {
        (_, ClauseKind::Filter { options, .. }) => ("FILTER", Action::Filters, &options[..]),
        ("WHERE", _) => ("WHERE", Action::Filters, &[][..]),
        ("PARTITIONOBJID", _) => ("PARTITIONOBJID", Action::Filters, &[][..]),
        ("SQLPREDICATE", _) => ("SQLPREDICATE", Action::Filters, &[][..]),
        ("EVENTACTIONS", ClauseKind::Other(args))
            if has(args, "IGNORE") || has(args, "DISCARD") =>
        {
            ("EVENTACTIONS", Action::Drops, &[][..])
        }
        _ => return,
    };
    let operations = Operation::ON_ROWS.into_iter().filter(|it| it.is_tested_by(options));
    let span = clause.keyword.span;
    effects.extend(operations.map(|operation| Effect { operation, action, keyword, span }));
}
