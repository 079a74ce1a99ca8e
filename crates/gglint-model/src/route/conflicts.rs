//! What a Replicat does when the target's row is missing or already there.

use gglint_names::{Database, Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ClauseKind};
use gglint_tables::Side;

use super::{Outcome, Route};
use crate::process::{Operation, Role, Switch};

/// A change that does not fit the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    InsertRowExists,
    UpdateRowMissing,
    DeleteRowMissing,
}

impl Conflict {
    /// The conflict that an operation can meet. A truncate meets none.
    fn of(operation: Operation) -> Option<Self> {
        [Self::InsertRowExists, Self::UpdateRowMissing, Self::DeleteRowMissing]
            .get(operation as usize)
            .copied()
    }

    /// Its name in RESOLVECONFLICT.
    fn keyword(self) -> &'static str {
        ["INSERTROWEXISTS", "UPDATEROWMISSING", "DELETEROWMISSING"][self as usize]
    }

    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        if self == Self::InsertRowExists { "row-exists" } else { "row-missing" }
    }

    /// The numbers by which REPERROR may name it. Replicat reports a missing row as 1403 for Oracle
    /// and as 100 for other databases.
    fn errors(self, database: Database) -> &'static [&'static str] {
        match (self == Self::InsertRowExists, database) {
            (true, Database::Oracle) => &["1"],
            (true, _) => &["23505", "1062", "2627", "2601", "803"],
            (false, Database::Oracle) => &["1403"],
            (false, _) => &["100", "1403"],
        }
    }
}

/// What settles a conflict, and the line that says so.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    pub conflict: Conflict,
    pub handler: Handler,
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Handler {
    Abend,
    /// RESOLVECONFLICT, with the default method if it could be read.
    ResolveConflict(Option<Text>),
    HandleCollisions,
    InsertMissingUpdates,
    OverrideDups,
    /// REPERROR, with its response.
    RepError(Text),
    /// The target enforces no unique key, so a repeated insert raises no error.
    Duplicates,
    /// Unknown text may set any of the others.
    Unknown,
}

impl Handler {
    /// The spelling in JSON.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Abend => "abend",
            Self::ResolveConflict(_) => "resolveconflict",
            Self::HandleCollisions => "handlecollisions",
            Self::InsertMissingUpdates => "insertmissingupdates",
            Self::OverrideDups => "overridedups",
            Self::RepError(_) => "reperror",
            Self::Duplicates => "duplicates",
            Self::Unknown => "unknown",
        }
    }
}

impl Route<'_> {
    /// What the Replicat does when a source operation does not fit the target. `None` if the
    /// operation never gets there.
    pub fn response(&self, operation: Operation) -> Option<Response> {
        let (model, arrival) = (self.mapping.model, self.arrival(operation));
        let is_applied = model.role() == Some(Role::Apply) && !model.has_java_target();
        if !is_applied || arrival.outcome == Outcome::Dropped {
            return None;
        }
        let conflict = Conflict::of(arrival.converted_to().unwrap_or(operation))?;
        let (handler, span) = self.handler(conflict);
        Some(Response { conflict, handler, span })
    }

    /// Oracle's documentation puts conflict resolution before HANDLECOLLISIONS, INSERTMISSINGUPDATES
    /// and REPERROR. That REPERROR gets only the errors that the switches leave is an inference.
    fn handler(&self, conflict: Conflict) -> (Handler, Option<Span>) {
        let (mapping, model) = (&self.mapping, self.mapping.model);
        let is_unenforced = (mapping.own_target())
            .is_some_and(|target| target.has_enforced_unique_key() == Some(false));
        if conflict == Conflict::InsertRowExists && is_unenforced {
            return (Handler::Duplicates, None);
        }
        if let Some((method, span)) = self.resolution(conflict) {
            return (Handler::ResolveConflict(method), Some(span));
        }
        if model.hides_options(mapping.entry) {
            return (Handler::Unknown, Some(mapping.span()));
        }
        let collisions = (Switch::HandleCollisions, Handler::HandleCollisions);
        let switches = match conflict {
            Conflict::InsertRowExists => {
                vec![collisions, (Switch::OverrideDups, Handler::OverrideDups)]
            }
            // INSERTMISSINGUPDATES is used with HANDLECOLLISIONS to keep the updates that it drops.
            Conflict::UpdateRowMissing => {
                vec![(Switch::InsertMissingUpdates, Handler::InsertMissingUpdates), collisions]
            }
            Conflict::DeleteRowMissing => vec![collisions],
        };
        for (switch, handler) in switches {
            if let Some(span) = model.doubt_about(mapping.entry, switch) {
                return (Handler::Unknown, Some(span));
            } else if mapping.is_on(switch) {
                return (handler, mapping.in_force(switch).set_at);
            }
        }
        let target = mapping.definition(Side::Target).map(|table| table.database);
        let database = model.settings.database.or(target).unwrap_or_default();
        let mut errors = conflict.errors(database).iter().chain(&["DEFAULT"]);
        match errors.find_map(|error| model.error_rule_for(mapping.position, error)) {
            Some(rule) if rule.response == "ABEND" => (Handler::Abend, Some(rule.span)),
            Some(rule) => (Handler::RepError(rule.response), Some(rule.span)),
            None if model.is_fragment => (Handler::Unknown, None),
            None => (Handler::Abend, None),
        }
    }

    /// The RESOLVECONFLICT that names a conflict, with the method of its DEFAULT resolution.
    fn resolution(&self, conflict: Conflict) -> Option<(Option<Text>, Span)> {
        self.mapping.model.rare_options(self.mapping.entry).find_map(|clause| {
            let ("RESOLVECONFLICT", ClauseKind::Other(args)) =
                (clause.keyword.text.as_str(), &clause.kind)
            else {
                return None;
            };
            let args = Arg::inside(args);
            let named = args.iter().position(|arg| arg.is(conflict.keyword()))?;
            let mut resolutions = args[named + 1..].iter().map_while(Arg::group);
            let default = resolutions.find(|it| it.first().is_some_and(|name| name.is("DEFAULT")));
            let method = default.and_then(|it| it.get(1)?.text()).map(upper);
            Some((method, clause.keyword.span))
        })
    }
}
