//! Whether a route's inserts, updates, deletes and truncates arrive, and which lines decide that.

use std::ptr;

use gglint_source::Span;

use super::{Route, Stop, StopReason};
use crate::process::{Action, Ddl, Effect, Operation, Role, Switch};
use crate::summary::{Activity, EntrySummary, TableKey, Truncates};
use crate::upstream::Origin;

/// What becomes of one operation on a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Applied,
    /// It is applied as another operation.
    Converted,
    /// It is applied for some rows only.
    Filtered,
    Unknown,
    Dropped,
}

impl Outcome {
    /// The spelling in JSON and in text.
    pub fn id(self) -> &'static str {
        ["applied", "converted", "filtered", "unknown", "dropped"][self as usize]
    }
}

/// An outcome with its causes, in the order of the data. A dropped operation has only the first
/// cause that drops it.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub outcome: Outcome,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cause {
    /// The position of the process on the route. The mapping's own process is the last.
    pub step: usize,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Line(Effect),
    /// No GETTRUNCATES stands above the statement.
    NoGetTruncates,
    /// The truncate travels as DDL, because of the DDL parameter at this place.
    CarriedAsDdl(Span),
    /// The DDL parameter at this place may select the truncate.
    MayBeDdl(Span),
    /// An initial load only inserts.
    InitialLoad,
    /// No switch lets a truncate through, but a feeder that is not known may send it as DDL.
    OnlyAsDdl,
    /// The first process has a feeder that is not seen to write the table, though it may.
    MayNotBeInTrail,
    /// A writer before the first step leaves the table out of its trail.
    NotInTrail,
    /// The definitions list the target's schema without the table.
    NoTargetTable,
    /// The table gets no further than this step. [`Route::stop`] says why.
    Stops {
        is_certain: bool,
    },
}

impl Reason {
    fn outcome(self) -> Outcome {
        match self {
            Self::Line(effect) => match effect.action {
                Action::Drops => Outcome::Dropped,
                Action::Filters => Outcome::Filtered,
                Action::Converts(_) => Outcome::Converted,
                Action::Hides | Action::MayBeIgnored => Outcome::Unknown,
            },
            Self::CarriedAsDdl(_) => Outcome::Applied,
            Self::MayBeDdl(_)
            | Self::OnlyAsDdl
            | Self::MayNotBeInTrail
            | Self::Stops { is_certain: false } => Outcome::Unknown,
            Self::NoGetTruncates
            | Self::InitialLoad
            | Self::NotInTrail
            | Self::NoTargetTable
            | Self::Stops { is_certain: true } => Outcome::Dropped,
        }
    }

    /// Whether the outcome only follows from a switch that no line sets.
    pub fn is_default(self) -> bool {
        matches!(self, Self::NoGetTruncates | Self::OnlyAsDdl)
    }

    fn is_hidden_text(self) -> bool {
        matches!(self, Self::Line(Effect { action: Action::Hides, .. }))
    }

    /// The line to blame, if there is one. It lies in a file of the cause's process.
    pub fn span(self) -> Option<Span> {
        match self {
            Self::Line(Effect { span, .. }) | Self::CarriedAsDdl(span) | Self::MayBeDdl(span) => {
                Some(span)
            }
            _ => None,
        }
    }
}

impl Arrival {
    fn of(mut causes: Vec<Cause>) -> Self {
        // Unknown text in a process may undo what its switches say.
        let is_hidden =
            |step| causes.iter().any(|it| it.step == step && it.reason.is_hidden_text());
        let is_switch = |reason| matches!(reason, Reason::Line(_) | Reason::NoGetTruncates);
        let drops = |cause: &Cause| cause.reason.outcome() == Outcome::Dropped;
        let is_certain = |cause: &&Cause| !(is_switch(cause.reason) && is_hidden(cause.step));
        if let Some(&cause) = causes.iter().filter(is_certain).find(|cause| drops(cause)) {
            return Self { outcome: Outcome::Dropped, causes: vec![cause] };
        }
        causes.retain(|cause| !drops(cause));
        let outcome = causes.iter().map(|cause| cause.reason.outcome()).max();
        Self { outcome: outcome.unwrap_or(Outcome::Applied), causes }
    }

    /// The operation that the target sees in place of the source's, if a switch converts it.
    pub fn converted_to(&self) -> Option<Operation> {
        self.causes.iter().find_map(|cause| match cause.reason {
            Reason::Line(Effect { action: Action::Converts(operation), .. }) => Some(operation),
            _ => None,
        })
    }
}

impl Route<'_> {
    /// What becomes of an operation between the source and the end of the route.
    pub fn arrival(&self, operation: Operation) -> Arrival {
        let mut causes = Vec::new();
        let mut add = |step, reason| causes.push(Cause { step, reason });
        match self.supply.origin {
            Origin::Missing { .. } => add(0, Reason::NotInTrail),
            Origin::Unknown if self.has_earlier_feeder() => add(0, Reason::MayNotBeInTrail),
            _ => {}
        }
        let is_excluded = |stop: &&Stop| matches!(stop.reason, StopReason::Excluded { model, .. } if ptr::eq(model, self.mapping.model));
        // An Extract's own exclude comes before anything that its statement would do.
        if let Some(&Stop { is_certain, .. }) = self.stop.as_ref().filter(is_excluded) {
            add(0, Reason::Stops { is_certain });
            return Arrival::of(causes);
        }
        if operation != Operation::Insert && self.is_load() {
            add(0, Reason::InitialLoad);
        }
        match operation {
            Operation::Truncate => causes.extend(self.truncate_causes()),
            _ => causes.extend(self.lines_for(operation)),
        }
        if self.mapping.missing_target().is_some() {
            causes.push(Cause { step: self.last_step(), reason: Reason::NoTargetTable });
        }
        if let Some(stop) = &self.stop {
            let reason = Reason::Stops { is_certain: stop.is_certain };
            causes.push(Cause { step: self.last_step(), reason });
        }
        Arrival::of(causes)
    }

    /// The text to blame for a cause. It may be in a process that the table does not get through.
    pub fn place_of(&self, cause: Cause) -> Span {
        match (cause.reason, &self.supply.origin, self.stop.as_ref().map(|stop| &stop.reason)) {
            (Reason::Stops { .. }, _, Some(&StopReason::Excluded { span, .. })) => span,
            // The statement belongs in the reader, so that is the file to open.
            (Reason::Stops { .. }, _, Some(StopReason::NotTaken(readers)))
                if !readers.is_empty() =>
            {
                readers[0].span
            }
            (Reason::NotInTrail, Origin::Missing { writer, in_other_containers, .. }, _) => {
                in_other_containers.first().map_or(writer.span, |(entry, _)| entry.span)
            }
            (reason, ..) => reason.span().unwrap_or_else(|| {
                self.supply.steps.get(cause.step).map_or(self.mapping.span(), |it| it.entry.span)
            }),
        }
    }

    /// Whether the first process reads the source database.
    pub fn starts_at_capture(&self) -> bool {
        match self.supply.steps.is_empty() {
            true => self.mapping.is_captured() && self.mapping.upstream().hops.is_empty(),
            false => matches!(self.supply.origin, Origin::Captured),
        }
    }

    /// Whether the route starts at a reader whose feeder is not known. Its outcomes then hold only
    /// for the changes that are in that reader's trail.
    pub fn lacks_feeder(&self) -> bool {
        !self.starts_at_capture() && !self.has_earlier_feeder()
    }

    /// Whether the writers treat all the tables of a wildcard alike, so that its route speaks for
    /// each table that arrives.
    pub fn holds_for_every_table(&self) -> bool {
        let name = TableKey::new(self.mapping.source, None);
        name.is_exact()
            || self.mapping.upstream().hops.iter().all(|hop| {
                let entries = hop.writers_of(&name);
                let is_alike = |pair: &[&EntrySummary]| {
                    let [first, second] =
                        [pair[0], pair[1]].map(|it| (&it.options().effects, it.truncates));
                    first == second
                };
                entries.windows(2).all(is_alike) && !entries.iter().any(|it| it.is_renamed())
            })
    }

    fn has_earlier_feeder(&self) -> bool {
        self.mapping.upstream().hops.len() > self.supply.steps.len()
    }

    /// The position of the mapping's own process on the route.
    pub fn last_step(&self) -> usize {
        self.supply.steps.len()
    }

    fn is_load(&self) -> bool {
        self.mapping.model.is_initial_load()
            || self.supply.steps.iter().any(|step| step.process.is_load)
    }

    /// The lines of every process that act on an operation.
    fn lines_for(&self, operation: Operation) -> impl Iterator<Item = Cause> {
        let steps = self.supply.steps.iter().enumerate();
        let upstream = steps
            .flat_map(|(step, it)| it.entry.options().effects.iter().map(move |&it| (step, it)));
        let own = self.mapping.model.effects(self.mapping.entry).into_iter();
        upstream
            .chain(own.map(|effect| (self.last_step(), effect)))
            .filter(move |(_, effect)| effect.operation == operation)
            .map(|(step, effect)| Cause { step, reason: Reason::Line(effect) })
    }

    /// A truncate arrives as DDL, or else as a record of its own. The record needs GETTRUNCATES in
    /// the Extract and in the Replicat, while a pump passes it on unless it is told not to.
    fn truncate_causes(&self) -> Vec<Cause> {
        let as_ddl = self.truncate_as_ddl();
        let mut causes: Vec<_> = self.lines_for(Operation::Truncate).collect();
        if let Some(cause @ Cause { reason: Reason::CarriedAsDdl(_), .. }) = as_ddl {
            causes.retain(|it| it.reason.is_hidden_text());
            causes.insert(0, cause);
            return causes;
        }
        let is_unset_here = self.mapping.in_force(Switch::GetTruncates).set_at.is_none();
        let is_unset_at_start = (self.supply.steps.first())
            .map_or(is_unset_here, |first| first.entry.truncates == Truncates::Unset);
        let is_replicat = self.mapping.model.role() == Some(Role::Apply);
        let ends = [
            (0, self.starts_at_capture() && is_unset_at_start),
            (self.last_step(), is_replicat && is_unset_here),
        ];
        for (step, is_unset) in ends {
            if is_unset {
                causes.push(Cause { step, reason: Reason::NoGetTruncates });
            }
        }
        causes.sort_by_key(|cause| cause.step);
        // Where the truncate may come as DDL, a switch that drops its record proves nothing.
        let is_dropped = |cause: &Cause| cause.reason.outcome() == Outcome::Dropped;
        let hides_ddl = causes.iter().any(|it| it.step == 0 && it.reason.is_hidden_text());
        let may_be_ddl = as_ddl.is_some() || !self.starts_at_capture() || hides_ddl;
        if may_be_ddl && self.replicat_takes_ddl() != Some(false) && causes.iter().any(is_dropped) {
            causes.retain(|cause| !is_dropped(cause));
            causes.push(
                as_ddl.unwrap_or(Cause { step: self.last_step(), reason: Reason::OnlyAsDdl }),
            );
        }
        causes
    }

    /// How the DDL parameters treat a truncate. `None` if none is known to carry it.
    fn truncate_as_ddl(&self) -> Option<Cause> {
        let (ddl, table) = match self.supply.steps.first() {
            Some(first) if first.process.has(Activity::Captures) => {
                (Ddl { statement: first.process.facts.ddl.as_deref()? }, first.source.pattern())
            }
            None if self.mapping.is_captured() => {
                (self.mapping.ddl()?, self.mapping.source.clone())
            }
            _ => return None,
        };
        let span = ddl.statement.span;
        let (step, reason) = match (ddl.carries("TRUNCATE", &table), self.replicat_takes_ddl()) {
            (Some(false), _) | (_, Some(false)) => return None,
            (Some(true), Some(true)) => (0, Reason::CarriedAsDdl(span)),
            (None, _) => (0, Reason::MayBeDdl(span)),
            (_, None) => (self.last_step(), Reason::MayBeDdl(self.mapping.ddl()?.statement.span)),
        };
        Some(Cause { step, reason })
    }

    /// A Replicat applies the DDL in its trail unless a DDL parameter of its own narrows that.
    fn replicat_takes_ddl(&self) -> Option<bool> {
        match self.mapping.ddl().zip(self.mapping.target()) {
            Some((ddl, target)) if !self.mapping.is_captured() => ddl.carries("TRUNCATE", &target),
            _ => Some(true),
        }
    }
}
