//! What the report keeps of a route. Most tables share one summary, so a large estate stays small.

use std::hash::{Hash, Hasher};

use gglint_model::flow::ProcessId;
use gglint_model::wording::{joined, list};
use gglint_model::{Arrival, ListedRoute, Operation, Outcome, Route};
use gglint_names::{TableName, Text};
use gglint_project::Report;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::listing::Locator;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct RouteSummary {
    pub processes: SmallVec<[ProcessId; 4]>,
    pub environment: Option<Text>,
    /// `None` if the route stops on the way. The table's own name is empty unless it is renamed.
    pub target: Option<TableName>,
    /// One for each of [`Operation::ALL`].
    pub outcomes: [Outcome; 4],
    pub is_feeder_known: bool,
    /// The lines that keep changes from arriving as they are.
    pub causes: String,
}

/// The outcomes are left out, because they follow from the causes.
impl Hash for RouteSummary {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.processes, &self.target, &self.causes).hash(state);
    }
}

/// How many of a route's inserts, updates and deletes arrive. The best sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Delivery {
    All,
    Some,
    Unknown,
    None,
}

impl Delivery {
    pub fn id(self) -> &'static str {
        ["all", "some", "unknown", "none"][self as usize]
    }
}

impl RouteSummary {
    pub fn of(
        listed: &ListedRoute,
        source: &TableName,
        processes: SmallVec<[ProcessId; 4]>,
        environment: Option<Text>,
        (report, locator): (&Report, &Locator),
    ) -> Self {
        let route = listed.route();
        let arrivals = Operation::ALL.map(|operation| route.arrival(operation));
        let mut target = route.target();
        if let Some(same) = target.as_mut().filter(|it| it.table == source.table) {
            same.table = Text::default();
        }
        Self {
            processes,
            environment,
            target,
            outcomes: arrivals.each_ref().map(|it| it.outcome),
            is_feeder_known: !route.lacks_feeder(),
            causes: causes(&route, &arrivals[..3], report, locator),
        }
    }

    pub fn target_of(&self, source: &TableName) -> Option<TableName> {
        let mut target = self.target.clone()?;
        if target.table.is_empty() {
            target.table = source.table.clone();
        }
        Some(target)
    }

    /// Truncates do not count, because most estates leave them out on purpose.
    pub fn delivery(&self) -> Delivery {
        let are = |outcome| self.outcomes[..3].iter().filter(|&&it| it == outcome).count();
        match (are(Outcome::Applied), are(Outcome::Dropped), are(Outcome::Unknown)) {
            (3, ..) if self.is_feeder_known => Delivery::All,
            (_, 3, _) => Delivery::None,
            (..3, _, 0) => Delivery::Some,
            _ => Delivery::Unknown,
        }
    }

    /// What becomes of the changes, such as `inserts and updates applied; deletes dropped`.
    pub fn operations(&self) -> String {
        let on_rows = || Operation::ALL.into_iter().zip(self.outcomes).take(3);
        let mut outcomes = self.outcomes[..3].to_vec();
        outcomes.sort_unstable();
        outcomes.dedup();
        let clauses = outcomes.into_iter().map(|outcome| {
            let operations = on_rows().filter(|it| it.1 == outcome).map(|it| it.0.plural());
            format!("{} {}", list(operations), outcome.id())
        });
        let doubt = (!self.is_feeder_known).then(|| "no known feeder".to_owned());
        joined(clauses.chain(doubt), "; ")
    }
}

fn causes(route: &Route, arrivals: &[Arrival], report: &Report, locator: &Locator) -> String {
    let mut causes = SmallVec::<[_; 3]>::new();
    for &cause in arrivals.iter().flat_map(|arrival| &arrival.causes) {
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let told = causes.into_iter().map(|cause| {
        let span = route.place_of(cause);
        let at = locator.in_file(&report.sources[span.file], span);
        format!("{} at {at}", route.describe(cause.reason))
    });
    // One FILTER is a cause for each operation.
    joined(told.collect::<IndexSet<_>>(), "; ")
}
