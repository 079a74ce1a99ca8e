//! One route with its places named. JSON prints these fields as they are, so none may change.

use std::fmt;

use gglint_model::wording::{joined, list};
use gglint_model::{Cause, ColumnFate, Operation, Reason, Route};
use gglint_source::Span;
use serde::{Serialize, Serializer};

use super::RouteIn;
use crate::explain::Explanation;
use crate::listing::{FileLine, group};

#[derive(Serialize)]
pub struct RouteFields<'a> {
    pub source: String,
    pub target: Option<String>,
    pub processes: Vec<String>,
    pub operations: ByOperation<&'static str>,
    pub causes: ByOperation<Vec<CauseFields>>,
    pub conflicts: ByOperation<Option<ConflictFields>>,
    pub feeder_known: bool,
    pub environment: Option<&'a str>,
    /// The last statement of the route.
    #[serde(flatten)]
    pub at: FileLine,
    /// The inner `None` stands for columns that are not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Option<Vec<ColumnFields>>>,
}

/// One value for each of [`Operation::ALL`].
pub struct ByOperation<T>(pub [T; 4]);

impl<T: Serialize> Serialize for ByOperation<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Operation::ALL.map(Operation::id).into_iter().zip(&self.0))
    }
}

#[derive(PartialEq, Serialize)]
pub struct CauseFields {
    pub text: String,
    /// The statement itself, where the cause is that a line is missing.
    #[serde(flatten)]
    pub at: FileLine,
    #[serde(skip)]
    reason: Reason,
}

#[derive(Serialize)]
pub struct ConflictFields {
    pub when: &'static str,
    pub handler: &'static str,
    pub text: String,
    pub set_at: Option<FileLine>,
}

#[derive(Serialize)]
pub struct ColumnFields {
    pub source: Option<String>,
    pub target: Option<String>,
    pub fate: &'static str,
    pub loss: Option<&'static str>,
    #[serde(flatten)]
    pub at: FileLine,
}

impl fmt::Display for CauseFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.text, self.at)
    }
}

impl<'a> RouteFields<'a> {
    pub fn of(all: &Explanation, (environment, listed): &RouteIn<'a>, with_columns: bool) -> Self {
        let (route, model) = (listed.route(), listed.last_leg().model);
        let arrivals = Operation::ALL.map(|operation| route.arrival(operation));
        let causes = arrivals.each_ref().map(|arrival| {
            arrival.causes.iter().map(|&it| CauseFields::of(all, &route, it)).collect()
        });
        let conflicts = Operation::ALL.map(|operation| {
            let response = route.response(operation)?;
            Some(ConflictFields {
                when: response.conflict.id(),
                handler: response.handler.id(),
                text: format!("{}: {}", response.conflict.describe(), response.describe()),
                set_at: response.span.map(|span| all.locator.of(model, span)),
            })
        });
        let names = listed
            .legs
            .iter()
            .map(|leg| group(leg.model).unwrap_or_else(|| leg.model.parsed.root.name().to_owned()));
        Self {
            source: listed.source_name().to_string(),
            target: route.target().map(|name| name.to_string()),
            processes: names.collect(),
            operations: ByOperation(arrivals.each_ref().map(|it| it.outcome.id())),
            causes: ByOperation(causes),
            conflicts: ByOperation(conflicts),
            feeder_known: !route.lacks_feeder(),
            environment: *environment,
            at: all.locator.of(model, route.mapping.span()),
            columns: with_columns.then(|| ColumnFields::all_of(all, &route)),
        }
    }

    /// Every cause once, with the operations that it acts on. Most routes drop truncates only by
    /// default, which a list for people leaves out.
    pub fn why(&self, with_defaults: bool) -> String {
        let mut causes: Vec<(&CauseFields, Vec<_>)> = Vec::new();
        for (operation, own) in Operation::ALL.into_iter().zip(&self.causes.0) {
            for cause in own.iter().filter(|it| with_defaults || !it.reason.is_default()) {
                match causes
                    .iter_mut()
                    .find(|(it, _)| (&it.text, &it.at) == (&cause.text, &cause.at))
                {
                    Some((_, operations)) => operations.push(operation.plural()),
                    None => causes.push((cause, vec![operation.plural()])),
                }
            }
        }
        let told = causes.iter().map(|(cause, operations)| match cause.reason {
            Reason::Stops { .. } | Reason::NotInTrail | Reason::MayNotBeInTrail => {
                cause.to_string()
            }
            _ => format!("{}: {cause}", list(operations)),
        });
        let start = (!self.feeder_known).then(|| "no known feeder".to_owned());
        joined(start.into_iter().chain(told), "; ")
    }
}

impl CauseFields {
    fn of(all: &Explanation, route: &Route, cause: Cause) -> Self {
        let at = locate(all, route.place_of(cause));
        Self { text: route.describe(cause.reason), at, reason: cause.reason }
    }
}

/// A route's spans lie in the files of several processes.
fn locate(all: &Explanation, span: Span) -> FileLine {
    all.locator.in_file(&all.report.sources[span.file], span)
}

impl ColumnFields {
    fn all_of(all: &Explanation, route: &Route) -> Option<Vec<Self>> {
        route.target()?;
        let columns = route.mapping.column_routes()?.into_iter().map(|column| Self {
            source: column.source.map(Into::into),
            target: column.target.map(Into::into),
            fate: column.fate.id(),
            loss: match column.fate {
                ColumnFate::Narrowed(loss) => Some(loss.kind.outcome()),
                _ => None,
            },
            at: locate(all, column.span),
        });
        Some(columns.collect())
    }
}
