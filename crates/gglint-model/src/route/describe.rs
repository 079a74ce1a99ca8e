//! The words for a route's causes and conflicts, which `explain` and hovers share.

use super::{Conflict, Handler, Reason, Response, Route, StopReason};
use crate::process::Action;
use crate::upstream::Origin;
use crate::wording::list_at_most;

impl Route<'_> {
    /// Why an operation has its outcome, without the place.
    pub fn describe(&self, reason: Reason) -> String {
        match reason {
            Reason::Line(effect) => match effect.action {
                Action::Drops | Action::Filters => effect.keyword.to_owned(),
                Action::Converts(to) => format!("to {} by {}", to.plural(), effect.keyword),
                Action::Hides => "text that is not known".to_owned(),
                Action::MayBeIgnored => format!("{} under PASSTHRU", effect.keyword),
            },
            Reason::NoGetTruncates => "no GETTRUNCATES".to_owned(),
            Reason::CarriedAsDdl(_) => "as DDL".to_owned(),
            Reason::MayBeDdl(_) => "perhaps as DDL".to_owned(),
            Reason::InitialLoad => "an initial load only inserts".to_owned(),
            Reason::OnlyAsDdl => "no GETTRUNCATES, so only if it comes as DDL".to_owned(),
            Reason::MayNotBeInTrail => "the feeder is not seen to write the table".to_owned(),
            Reason::NotInTrail => match &self.supply.origin {
                Origin::Missing { in_other_containers, .. } if !in_other_containers.is_empty() => {
                    format!("the trail has the table as {}", in_other_containers[0].1)
                }
                Origin::Missing { writer, .. } => {
                    format!("{} does not write the table", writer.name.to_uppercase())
                }
                _ => "the table is not in the trail".to_owned(),
            },
            Reason::NoTargetTable => "the target has no such table".to_owned(),
            Reason::Stops { .. } => self.describe_stop(),
        }
    }

    fn describe_stop(&self) -> String {
        match self.stop.as_ref().map(|stop| &stop.reason) {
            Some(StopReason::Excluded { process, .. }) => {
                format!("{} excludes the table", process.name.to_uppercase())
            }
            Some(StopReason::NotTaken(readers)) => {
                let names = readers.iter().map(|reader| reader.name.to_uppercase());
                format!("no statement for the table in {}", list_at_most(names, 3))
            }
            Some(StopReason::NoReader) | None => "no known reader of the trail".to_owned(),
        }
    }
}

impl Conflict {
    pub fn describe(self) -> &'static str {
        if self == Self::InsertRowExists { "row exists" } else { "row missing" }
    }

    /// The conflict as a clause that names its operation.
    pub fn case(self) -> &'static str {
        ["an insert's row exists", "an update's row is missing", "a delete's row is missing"]
            [self as usize]
    }
}

impl Response {
    /// What happens to the change, without the place.
    pub fn describe(&self) -> String {
        let words = match (&self.handler, self.conflict) {
            (Handler::Abend, _) => "Replicat abends",
            (Handler::ResolveConflict(Some(method)), _) => {
                return format!("RESOLVECONFLICT settles it with {method}");
            }
            (Handler::ResolveConflict(None), _) => "RESOLVECONFLICT settles it",
            (Handler::HandleCollisions, Conflict::InsertRowExists) => {
                "HANDLECOLLISIONS overwrites it"
            }
            (Handler::HandleCollisions, Conflict::UpdateRowMissing) => {
                "HANDLECOLLISIONS may drop the update"
            }
            (Handler::HandleCollisions, Conflict::DeleteRowMissing) => {
                "HANDLECOLLISIONS ignores the delete"
            }
            (Handler::InsertMissingUpdates, _) => "INSERTMISSINGUPDATES inserts it",
            (Handler::OverrideDups, _) => "OVERRIDEDUPS overwrites it",
            (Handler::RepError(response), _) => return format!("REPERROR says {response}"),
            (Handler::Duplicates, _) => "a duplicate is added, as no unique key is enforced",
            (Handler::Unknown, _) => "it depends on text that is not known",
        };
        words.to_owned()
    }
}
