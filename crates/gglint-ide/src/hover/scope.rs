//! The hover on a switch, which says what the switch covers and what it does.

use gglint_catalog as catalog;
use gglint_model::wording::{agree, count, list_at_most};
use gglint_model::{EntryId, Scope, ScopeId, Switch};

use super::reference;
use crate::markup::Markup;
use crate::{FileView, entry_title};

/// The most mappings that are listed. A longer list would push the effect of the switch out of
/// sight.
const MAX_LISTED: usize = 8;

pub fn root(view: FileView, position: ScopeId) -> Markup {
    let (model, mut text) = (view.model, Markup::default());
    let scope @ &Scope { switch, on, .. } = &model.scopes[position];
    text.strong(switch.keyword(on)).text(format!(", {}.", extent(view, scope)));
    if scope.closed_by.is_none() && model.gap_in(scope).is_none() && on != switch.is_on_by_default()
    {
        text.text(
            " It holds to the end of the file, so it will also cover any mapping added there.",
        );
    }
    let closed = |it: &&Scope| it.switch == switch && it.closed_by == Some(scope.statement);
    if let Some(earlier) = model.scopes.iter().find(closed) {
        let (keyword, place) = (switch.keyword(earlier.on), view.place_of(earlier.statement));
        text.text(format!(" It ends the {keyword} set at {place}."));
    }

    // A mapping that repeats the switch as its own option still counts as covered.
    let live = EntryId::each(&scope.entries).filter(|&at| model.entries[at].is_live());
    let (covered, opting_out): (Vec<_>, Vec<_>) =
        live.partition(|&at| model.is_on(&model.entries[at], switch) == on);
    let covered: Vec<_> = model.without_exceptions_maps(&covered).collect();
    match covered.len() {
        0 => _ = text.say("It covers no mapping."),
        number => entries(
            view,
            text.say(format!("It covers {}:", count(number, "mapping"))),
            &covered,
            switch,
        ),
    }
    if let number @ 1.. = opting_out.len() {
        text.say(format!("{} {} out:", count(number, "mapping"), agree(number, "opts", "opt")));
        entries(view, &mut text, &opting_out, switch);
    }
    effect(&mut text, switch, on);
    text
}

pub fn option(view: FileView, entry: EntryId, switch: Switch) -> Markup {
    let (model, mut text) = (view.model, Markup::default());
    let own = &model.entries[entry];
    let on = model.own_option(own, switch).is_some_and(|(_, on)| on);
    text.strong(switch.keyword(on)).text(format!(" for {} alone.", entry_title(model, own)));
    let overridden =
        |it: &&Scope| it.switch == switch && it.on != on && it.entries.contains(&entry);
    if let Some(scope) = model.scopes.iter().find(overridden) {
        let (keyword, place) = (switch.keyword(scope.on), view.place_of(scope.statement));
        text.text(format!(" It overrides the {keyword} set at {place}."));
    }
    effect(&mut text, switch, on);
    text
}

/// Where a scope starts and ends, such as `set at line 3 and never closed`.
pub fn extent(view: FileView, scope: &Scope) -> String {
    let opposite = scope.switch.keyword(!scope.on);
    let end = match (scope.closed_by, view.model.gap_in(scope)) {
        (Some(end), _) => format!("closed by {opposite} at {}", view.place_of(end)),
        (None, Some(gap)) => {
            format!(
                "never closed, unless by the text at {} that could not be read",
                view.place_of(gap)
            )
        }
        (None, None) if scope.on == scope.switch.is_on_by_default() => {
            "in force to the end".to_owned()
        }
        (None, None) => "never closed".to_owned(),
    };
    format!("set at {} and {end}", view.place_of(scope.statement))
}

fn entries(view: FileView, text: &mut Markup, positions: &[EntryId], switch: Switch) {
    let model = view.model;
    for &position in positions.iter().take(MAX_LISTED) {
        let entry = &model.entries[position];
        text.item().text(format!(
            "{} ({})",
            entry_title(model, entry),
            view.place_of(entry.statement)
        ));
        if let Some(threads) = model.in_force(entry, switch).only {
            text.text(format!(", in {threads}"));
        }
        let tables = model.mappings_of(position);
        if tables.clone().next().is_some_and(|first| first.is_expanded()) {
            let names = tables.clone().take(3).map(|it| it.source_name().table);
            let more = (tables.len() > 3).then(|| format!("{} more", tables.len() - 3).into());
            text.text(format!(": {}", list_at_most(names.chain(more), 4)));
        }
    }
    if positions.len() > MAX_LISTED {
        let last = view.place_of(model.entries[positions[positions.len() - 1]].statement);
        text.item().text(format!("and {} more, the last at {last}", positions.len() - MAX_LISTED));
    }
}

fn effect(text: &mut Markup, switch: Switch, on: bool) {
    let known = catalog::parameter(switch.keyword(on));
    if switch == Switch::HandleCollisions && on {
        text.say("Where a change collides with the target, Replicat reports no error:");
        text.item().text("An ").strong("insert").text(" whose key exists ").strong("overwrites");
        text.text(
            " the target's row. With no unique key on the target, the row is inserted a second \
             time.",
        );
        text.item().text("An ").strong("update").text(
            " of the key whose row is missing becomes an insert, which needs every column logged. \
             If the new key exists, that row is overwritten and the old one is deleted.",
        );
        text.item().text("For any other ").strong("update").text(
            " whose row is missing, sources disagree: most field reports say that it is dropped, \
             while Oracle says that it is not discarded but not what becomes of it.",
        );
        text.item().text("A ").strong("delete").text(" whose row is missing is ignored.");
    } else if let Some(known) = known {
        text.say(known.explanation());
    }
    known.inspect(|known| reference::link(text, known));
}
