//! The lines that keep from the target an operation that the failed change relies on.

use gglint_catalog::Relative;
use gglint_model::{Leg, Operation, Outcome, Reason};
use gglint_names::{Pattern, same_ignoring_case};
use gglint_tables::Side;

use super::causes::Cause;
use super::incident::Incident;
use super::place::Place;
use crate::listing::{Locator, title};

pub(super) fn losses(incident: &Incident, place: &Place, locator: &Locator) -> Vec<Cause> {
    let mut causes = Vec::new();
    for entry in incident.entries() {
        let is_lost = |it: &Operation| entry.lost_operation == Some(it.id());
        let Some(operation) = Operation::ALL.into_iter().find(is_lost) else { continue };
        let Some(relative) = entry.lost_of else {
            causes.extend(lines(place.own(), ("the table's", operation), place, locator));
            continue;
        };
        let kin = if relative == Relative::Parent { "parent" } else { "child" };
        for leg in relatives(place.own(), relative, incident.facts.constraint.as_deref()) {
            let whose = format!("the {kin} {}'s", leg.mapping().source_name());
            causes.extend(lines(&leg, (&whose, operation), place, locator));
        }
    }
    causes
}

/// The same process's statements for the parents or the children of the leg's target. If the
/// definitions know the constraint that the log names, only that one is followed.
fn relatives<'a>(leg: &Leg<'a>, relative: Relative, constraint: Option<&str>) -> Vec<Leg<'a>> {
    let Some(own) = leg.mapping().table_id(Side::Target) else { return Vec::new() };
    let targets = &leg.model.definitions.target;
    let children: Vec<_> = match relative {
        Relative::Parent => vec![(own, targets.get(own))],
        Relative::Child => targets.iter().collect(),
    };
    let mut links = Vec::new();
    for (child, table) in children {
        for key in table.foreign_keys().iter().filter(|key| key.enabled) {
            match (relative, targets.parent(table, key)) {
                (Relative::Parent, Some(parent)) => links.push((key, parent)),
                (Relative::Child, Some(parent)) if parent == own && !key.cascades => {
                    links.push((key, child));
                }
                _ => {}
            }
        }
    }
    let logged = constraint.and_then(|name| name.rsplit('.').next());
    let is_logged = |name: Option<&str>| {
        name.zip(logged).is_some_and(|(a, b)| same_ignoring_case(a, b.trim_matches('"')))
    };
    if links.iter().any(|(key, _)| is_logged(key.name.as_deref())) {
        links.retain(|(key, _)| is_logged(key.name.as_deref()));
    }
    links.dedup_by_key(|(_, id)| *id);
    let tables = links.into_iter().map(|(_, id)| targets.get(id));
    let names = tables.map(|table| Pattern::stored(&table.name, table.database));
    names.filter_map(|name| Leg::find(leg.model, None, Some(&name))).collect()
}

/// The lines on the leg's route that drop, filter or convert an operation. The leg is in the
/// process that failed, so its route passes the same processes as `place`.
fn lines(
    leg: &Leg,
    (whose, operation): (&str, Operation),
    place: &Place,
    locator: &Locator,
) -> Vec<Cause> {
    let route = leg.mapping().route();
    let arrival = route.arrival(operation);
    let share = match arrival.outcome {
        Outcome::Filtered => "Only some",
        Outcome::Dropped | Outcome::Converted => "None",
        Outcome::Applied | Outcome::Unknown => return Vec::new(),
    };
    let plural = operation.plural();
    let causes = arrival.causes.iter().filter_map(|cause| {
        let Reason::Line(effect) = cause.reason else { return None };
        let mut models = place.legs.iter().rev().map(|leg| leg.model);
        let model = models.nth(route.supply.steps.len().saturating_sub(cause.step));
        let process = model.map(|it| format!(" in {}", title(it))).unwrap_or_default();
        let message = format!(
            "{share} of {whose} {plural} reach the target as {plural}, because of {}{process}, so \
             the two sides can hold different rows",
            effect.keyword
        );
        let model = model.filter(|it| it.parsed.files.get(effect.span.file).is_some());
        Some(Cause::without_rule(message, model.map(|it| locator.of(it, effect.span))))
    });
    causes.collect()
}
