//! The lines that keep from the target an operation that the failed change relies on.

use gglint_catalog::Relative;
use gglint_model::{Leg, Operation, Outcome, Reason, Role};
use gglint_names::{Pattern, same_ignoring_case};
use gglint_rules::edits::outside_macros;
use gglint_tables::{Side, Table};

use super::causes::Cause;
use super::explained::Context;
use super::incident::Incident;
use super::place::Place;
use crate::listing::{Locator, title};

pub(super) fn losses(incident: &Incident, place: &Place, context: &Context) -> Vec<Cause> {
    let (mut causes, locator) = (Vec::new(), context.locator);
    for entry in incident.entries() {
        let is_lost = |it: &Operation| entry.lost_operation == Some(it.id());
        let Some(operation) = Operation::ALL.into_iter().find(is_lost) else { continue };
        let Some(relative) = entry.lost_of else {
            causes.extend(lines(place.own(), ("the table's", operation), place, locator));
            continue;
        };
        let kin = if relative == Relative::Parent { "parent" } else { "child" };
        for table in relatives(place.own(), relative, incident.facts.constraint.as_deref()) {
            let name = Pattern::stored(&table.name, table.database);
            match Leg::find(place.own().model, None, Some(&name)) {
                Some(leg) if leg.mapping().supply().may_arrive() => {
                    let whose = format!("the {kin} {}'s", leg.mapping().source_name());
                    causes.extend(lines(&leg, (&whose, operation), place, locator));
                }
                leg if !may_be_applied(table, &name, place, context) => {
                    causes.push(not_replicated((kin, table), operation, leg, place, locator));
                }
                _ => {}
            }
        }
    }
    causes
}

/// Whether any Replicat may change this very table. A table of the same name that another file
/// defines is in another database.
fn may_be_applied(table: &Table, name: &Pattern, place: &Place, context: &Context) -> bool {
    let environment = place.own().model.parsed.root.environment();
    context.routes.models().filter(|model| model.role() == Some(Role::Apply)).any(|model| {
        let targets = &model.definitions.target;
        let mut namesakes = targets.matching(name).map(|id| targets.get(id)).peekable();
        let is_same_database =
            namesakes.peek().is_none() || namesakes.any(|it| it.place == table.place);
        let arrives = |leg: Leg| leg.mapping().supply().may_arrive();
        is_same_database
            && model.parsed.root.environment().zip(environment).is_none_or(|(a, b)| a == b)
            && !model.is_initial_load()
            && (!model.shows_all_tables()
                || Leg::find(model, None, Some(name)).is_some_and(arrives))
    })
}

/// `leg` is the failed process's MAP for the table, if it has one that gets no changes.
fn not_replicated(
    (kin, table): (&str, &Table),
    operation: Operation,
    leg: Option<Leg>,
    place: &Place,
    locator: &Locator,
) -> Cause {
    let (reason, at) = match &leg {
        Some(leg) => (leg.mapping().route().describe(Reason::NotInTrail), leg),
        None => ("no Replicat in this project maps it".to_owned(), place.own()),
    };
    let (name, plural) = (&table.name, operation.plural());
    let message = format!("None of the {kin} {name}'s {plural} reach the target, because {reason}");
    let help = "Capture and map that table too, in the same Replicat, and load it again.";
    let at = locator.of(at.model, outside_macros(&at.model.parsed, at.mapping().span()));
    Cause { help: Some(help.to_owned()), ..Cause::without_rule(message, Some(at)) }
}

/// The parents or the children of the leg's target. If the definitions know the constraint that the
/// log names, only that one is followed.
fn relatives<'a>(leg: &Leg<'a>, relative: Relative, constraint: Option<&str>) -> Vec<&'a Table> {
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
    links.into_iter().map(|(_, id)| targets.get(id)).collect()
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
