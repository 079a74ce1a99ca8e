//! The hover on a TABLE or MAP, which says what is in force for that statement.

mod route;

use gglint_catalog::ProcessKind;
use gglint_model::wording::list;
use gglint_model::{EntryId, Fate, InForce, MapEntry, Switch};

use super::key;
use super::scope::extent;
use crate::markup::Markup;
use crate::{FileView, entry_title};

pub fn entry(view: FileView, position: EntryId) -> Markup {
    let (model, mut text) = (view.model, Markup::default());
    let entry = &model.entries[position];
    let only = model.mappings_of(position).next().filter(|first| !first.is_expanded());
    match only.and_then(|it| Some((it.source_name(), it.target_name()?))) {
        Some((source, target)) if entry.source.is_exact() => {
            text.strong(format!("{source} → {target}"))
        }
        _ => text.strong(entry_title(model, entry)),
    };
    let place_of = |other: EntryId| view.place_of(model.entries[other].statement);
    match entry.fate {
        Fate::Applies => {}
        Fate::Repeats(first) => {
            text.say(format!(
                "It repeats the statement at {}, and a pass-through pump writes both.",
                place_of(first)
            ));
        }
        Fate::Shadowed(first) => {
            let place = place_of(first);
            text.say(format!(
                "It has no effect: the statement at {place} maps the same tables first."
            ));
            return text;
        }
        Fate::Excluded(exclude) => {
            let statement = model.excludes()[exclude].statement;
            let (name, place) = (model.statement(statement).name(), view.place_of(statement));
            text.say(format!("It has no effect: the {name} at {place} removes all its tables."));
            return text;
        }
    }
    if model.is(ProcessKind::Replicat) {
        collisions(view, entry, &mut text);
    }
    match only {
        Some(mapping) => key::table(view, &mapping, &mut text),
        None => key::wildcard(view, position, &mut text),
    }
    settings(view, position, &mut text);
    if model.is(ProcessKind::Replicat) {
        route::summary(view, position, &mut text);
    }
    text
}

fn collisions(view: FileView, entry: &MapEntry, text: &mut Markup) {
    let state = view.model.in_force(entry, Switch::HandleCollisions);
    text.say("HANDLECOLLISIONS is ").strong(if state.on { "on" } else { "off" });
    state.only.inspect(|threads| _ = text.text(format!(" in {threads}")));
    text.text(match (state.scope, state.set_at) {
        (Some(scope), _) if state.on => format!(", {}.", extent(view, &view.model.scopes[scope])),
        (Some(_), Some(span)) => format!(", set at {}.", view.place(span)),
        (None, Some(_)) => ", by this statement's own option.".to_owned(),
        (_, None) if view.model.is_fragment => {
            ", unless a file that includes this one turns it on.".to_owned()
        }
        (_, None) => ", which is the default.".to_owned(),
    });
    if !state.is_certain {
        text.text(" Some text above could not be read, and may change that.");
    }
}

/// Adds the other switches that differ from their default, the REPERROR rules and the trail.
fn settings(view: FileView, position: EntryId, text: &mut Markup) {
    let (model, entry) = (view.model, &view.model.entries[position]);
    let is_notable = |(switch, state): &(Switch, InForce)| {
        *switch != Switch::HandleCollisions && state.on != switch.is_on_by_default()
    };
    let switches = model.switches_set(entry).filter(is_notable);
    let switches =
        switches.filter_map(|(switch, it)| Some((switch.keyword(it.on).to_owned(), it.set_at?)));
    let rules = model
        .error_rules_for(position)
        .map(|it| (format!("REPERROR ({}, {})", it.error, it.response), it.span));
    let all: Vec<_> =
        switches.chain(rules).map(|(what, at)| format!("{what} ({})", view.place(at))).collect();
    if !all.is_empty() {
        text.say(format!("Also in force: {}.", list(all)));
    }
    if let Some(trail) = entry.trail.map(|at| &model.trails[at]) {
        let (statement, name) = (model.statement(trail.statement), trail.name.as_deref());
        let outlet = [statement.name()].into_iter().chain(name).collect::<Vec<_>>().join(" ");
        text.say(format!("Its changes go to {outlet} ({}).", view.place(statement.span)));
    }
}
