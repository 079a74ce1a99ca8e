//! The routes of a run, across all its environments.

use std::ptr;

use gglint_model::flow::Flows;
use gglint_model::{ListedRoute, Model, ProcessSummary, RouteFinder, StopReason, TableRoutes};
use gglint_names::Pattern;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;
use crate::pairing::{Pairings, summaries};
use crate::unit::Unit;

/// Finds the routes that touch a process which was reported on. They also lead through neighbours.
pub struct Routes<'f, 'a> {
    report: &'a Report,
    environments: Vec<Environment<'f, 'a>>,
    /// What is known about each process, by the address of its model and of its summary.
    members: FxHashMap<*const (), Member<'a>>,
}

struct Environment<'f, 'a> {
    name: Option<&'a str>,
    finder: RouteFinder<'f, 'a>,
}

#[derive(Clone, Copy)]
struct Member<'a> {
    unit: &'a Unit,
    environment: Option<&'a str>,
    is_reported: bool,
    /// Whether it belongs to no environment, but is paired with a process that does.
    has_partner_in_environment: bool,
}

impl Report {
    /// Set [`crate::WorkspaceOptions::keep_models`], or most routes will be missing.
    pub fn with_routes<R>(&self, read: impl FnOnce(&Routes) -> R) -> R {
        let summaries = summaries(&self.units);
        let mut pairings = Pairings::new(&self.units, &summaries);
        pairings.add_defined_tables(&self.units);
        read(&Routes::of(self, &pairings))
    }
}

fn address<T>(value: &T) -> *const () {
    ptr::from_ref(value).cast()
}

impl<'f, 'a> Routes<'f, 'a> {
    fn of(report: &'a Report, pairings: &'f Pairings<'a>) -> Self {
        let names: FxHashSet<_> = report.units.iter().map(|it| it.environment()).collect();
        let all_flows = pairings.environments();
        let all_flows: Vec<(Option<&'a str>, &Flows<'a>)> = all_flows
            .map(|(name, flows)| {
                (names.iter().copied().flatten().find(|it| Some(*it) == name), flows)
            })
            .collect();
        let environment_of: FxHashMap<_, _> =
            report.units.iter().map(|it| (address(&*it.summary), it.environment())).collect();
        let mut partnered = FxHashSet::default();
        for (_, flows) in all_flows.iter().filter(|(name, _)| name.is_some()) {
            for edge in flows.edges() {
                let ends =
                    [edge.from, edge.to].map(|at| address::<ProcessSummary>(flows.processes[at]));
                if ends.iter().any(|end| environment_of[end].is_some()) {
                    partnered.extend(ends);
                }
            }
        }
        let mut members = FxHashMap::default();
        for (at, unit) in report.units.iter().enumerate() {
            let Some(model) = unit.model() else { continue };
            let member = Member {
                unit,
                environment: unit.environment(),
                is_reported: at < report.reported,
                has_partner_in_environment: partnered.contains(&address(&*unit.summary)),
            };
            let others = unit.elsewhere.iter().filter_map(|(_, unit)| unit.model());
            members.extend(others.chain([model]).map(|model| (address::<Model>(model), member)));
            members.insert(address(&*unit.summary), member);
        }
        let environments = all_flows.into_iter().map(|(name, flows)| {
            let processes = flows.processes.iter();
            let models = processes.map(|it| {
                let member = members.get(&address::<ProcessSummary>(it))?;
                Some(&**member.unit.in_environment(name).model()?)
            });
            Environment { name, finder: RouteFinder::new(flows, models) }
        });
        Self { report, environments: environments.collect(), members }
    }

    /// The processes that were reported on.
    pub fn models(&self) -> impl Iterator<Item = &'a Model> + Clone + use<'a> {
        self.report.models().map(|model| &**model)
    }

    /// Every route with its environment, found as the iterator advances.
    pub fn all(&self) -> impl Iterator<Item = (Option<&'a str>, ListedRoute<'a>)> + Clone {
        self.environments.iter().flat_map(move |Environment { name, finder }| {
            finder.all().filter(move |it| self.belongs(it, *name)).map(move |it| (*name, it))
        })
    }

    /// What each environment does with one table, given by its source or its target name.
    pub fn of_table(&self, table: &Pattern) -> Vec<(Option<&'a str>, TableRoutes<'a>)> {
        let each = self.environments.iter().map(|Environment { name, finder }| {
            let mut found = finder.of_table(table);
            found.routes.retain(|route| self.belongs(route, *name));
            found.statements.retain(|leg| {
                let member = self.members[&address(leg.model)];
                member.is_reported && member.environment == *name
            });
            (*name, found)
        });
        each.collect()
    }

    /// A process without an environment is paired in every environment. A route that has only such
    /// processes is listed once, unless a template may start it or take it further. It is then
    /// listed for each environment in which none does.
    fn belongs(&self, listed: &ListedRoute, environment: Option<&str>) -> bool {
        let stop = listed.stop.as_ref().map(|stop| &stop.reason);
        let stoppers = match stop {
            Some(StopReason::Excluded { process, .. }) => std::slice::from_ref(process),
            Some(StopReason::NotTaken(readers)) => readers,
            _ => &[],
        };
        let legs = listed.legs.iter().map(|leg| address(leg.model));
        let all = legs.chain(stoppers.iter().map(|&it| address(it)));
        let mut members = all.filter_map(|key| self.members.get(&key));
        let is_partnered =
            |at: usize| self.members[&address(listed.legs[at].model)].has_partner_in_environment;
        let is_piece = || {
            (stop.is_some() && is_partnered(listed.legs.len() - 1))
                || (is_partnered(0) && !listed.legs[0].mapping().is_captured())
        };
        members.clone().any(|it| it.is_reported)
            && match environment {
                None => !is_piece(),
                Some(_) => members.any(|it| it.environment == environment) || is_piece(),
            }
    }
}
