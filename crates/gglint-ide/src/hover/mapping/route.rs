//! The part of a MAP's hover that sums up its route.

use gglint_model::wording::{either, joined, list};
use gglint_model::{Cause, EntryId, Handler, Mapping, Operation, Outcome, Response, Route};
use gglint_source::Span;

use crate::FileView;
use crate::markup::Markup;

pub fn summary(view: FileView, position: EntryId, text: &mut Markup) {
    let model = view.model;
    let only = model.mappings_of(position).next().filter(|first| !first.is_expanded());
    let whole = || Mapping::undefined(model, position, &model.entries[position].source);
    let mapping = only.unwrap_or_else(whole);
    if !mapping.carries_changes() || model.is_fragment {
        return;
    }
    let route = mapping.route();
    if !route.holds_for_every_table() {
        text.say("Its tables come by different routes: ").code("gglint explain --routes");
        text.text(" lists them.");
        return;
    }
    let writers = route.supply.steps.iter().map(|step| step.process.name.as_str().to_uppercase());
    let way = joined(writers.chain(["this Replicat".to_owned()]), " → ");
    text.say(match (route.lacks_feeder(), route.last_step()) {
        (true, 0) => "No feeder is known, so its route starts here:".to_owned(),
        (true, _) => format!("Its route is an unknown feeder → {way}:"),
        (false, 0) => "Its route:".to_owned(),
        (false, _) => format!("Its route is {way}:"),
    });
    for (outcome, operations) in grouped(|operation| Some(outcome(view, &route, operation))) {
        text.item().text(format!("{operations}: {outcome}"));
    }
    // Whether a repeated insert fails depends on each table's key.
    if mapping.source.is_exact() {
        conflicts(view, &route, text);
    }
}

/// Each text once, with the operations that give it.
fn grouped(text_of: impl Fn(Operation) -> Option<String>) -> Vec<(String, String)> {
    let mut groups: Vec<(String, Vec<_>)> = Vec::new();
    for operation in Operation::ALL {
        let Some(text) = text_of(operation) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == text) {
            Some((_, operations)) => operations.push(operation.plural()),
            None => groups.push((text, vec![operation.plural()])),
        }
    }
    groups.into_iter().map(|(text, operations)| (text, list(operations))).collect()
}

fn outcome(view: FileView, route: &Route, operation: Operation) -> String {
    let arrival = route.arrival(operation);
    let cause = |cause: &Cause| {
        let writer = route.supply.steps.get(cause.step).filter(|_| route.supply.may_arrive());
        let place = match (cause.reason.span(), writer) {
            (Some(span), _) => format!(" at {}", place(view, span)),
            (None, Some(step)) => format!(" in {}", step.process.name.to_uppercase()),
            (None, None) => String::new(),
        };
        route.describe(cause.reason) + &place
    };
    match (arrival.outcome, &arrival.causes[..]) {
        (Outcome::Applied, []) => arrival.outcome.id().to_owned(),
        (outcome, causes) => {
            format!("{} ({})", outcome.id(), joined(causes.iter().map(cause), "; "))
        }
    }
}

/// HANDLECOLLISIONS has a paragraph of its own, so it is not told again.
fn conflicts(view: FileView, route: &Route, text: &mut Markup) {
    let mut responses: Vec<_> =
        Operation::ALL.into_iter().filter_map(|it| route.response(it)).collect();
    responses.retain(|it| it.handler != Handler::HandleCollisions);
    let describe = |response: &Response| match response.span {
        Some(span) => format!("{} ({})", response.describe(), view.place(span)),
        None => response.describe(),
    };
    responses.dedup_by_key(|it| it.conflict);
    for same in responses.chunk_by(|a, b| describe(a) == describe(b)) {
        let cases = match same {
            [_, _, _] => "a row is missing or already there".to_owned(),
            _ => either(same.iter().map(|it| it.conflict.case())),
        };
        text.item().text(format!("if {cases}: {}", describe(&same[0])));
    }
}

/// Names a place, which may be in a file of another process.
fn place(view: FileView, span: Span) -> String {
    match view.report.sources.get(span.file) {
        Some(file) if view.model.parsed.files.get(span.file).is_none() => {
            format!("{}:{}", file.name(), file.line_number(span))
        }
        _ => view.place(span),
    }
}
