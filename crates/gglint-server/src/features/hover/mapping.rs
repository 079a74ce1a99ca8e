//! A TABLE or MAP: what is in force for it, and how its rows are found.

use gglint_analysis::model::{Fate, InForce, KeyChoice, MapEntry, Mapping, Switch};
use gglint_analysis::wording::{MAX_NAMED, agree, count, joined, list};
use gglint_catalog::ProcessKind;
use gglint_names::Name;
use gglint_tables::Side;

use super::scope::extent;
use crate::features::markup::Markup;
use crate::features::risk::{Risk, deciding_side};
use crate::features::{View, entry_title};

pub fn entry(view: View, position: usize) -> Markup {
    let (model, mut text) = (view.model, Markup::default());
    let entry = &model.entries[position];
    let only = model.mappings_of(position).next().filter(|first| !first.is_expanded());
    match only.and_then(|it| Some((it.source_name(), it.target_name()?))) {
        Some((source, target)) if entry.source.is_exact() => {
            text.strong(format!("{source} → {target}"))
        }
        _ => text.strong(entry_title(model, entry)),
    };
    let place_of = |other: usize| view.place_of(model.entries[other].statement);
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
        Some(mapping) => key(view, &mapping, &mut text),
        None => tables(view, position, &mut text),
    }
    settings(view, position, &mut text);
    text
}

fn collisions(view: View, entry: &MapEntry, text: &mut Markup) {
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

fn key(view: View, mapping: &Mapping, text: &mut Markup) {
    let (model, side) = (view.model, deciding_side(mapping));
    if model.forwards(mapping.entry) && !model.is(ProcessKind::Replicat) {
        text.say("A pump forwards the records, so it needs no key.");
        return;
    }
    let key = mapping.key(side);
    text.paragraph();
    match key.choice() {
        KeyChoice::Unknown => return unknown(view, mapping, text),
        KeyChoice::AllColumns if mapping.has_unknown_option() => {
            text.text("No key and, unless an option that could not be read gives it, no KEYCOLS")
        }
        KeyChoice::AllColumns => text.text("No key and no KEYCOLS"),
        KeyChoice::KeyCols => text.text("KEYCOLS sets the key"),
        _ => text.text(format!("The key comes from {}", with_article(&key.reason()))),
    };
    let finds_rows = model.is(ProcessKind::Replicat) && mapping.needs_key();
    match (key.where_clause(), key.choice()) {
        (Some(clause), _) if finds_rows => {
            text.text(", so Replicat finds a row with ").code(clause)
        }
        (None, KeyChoice::AllColumns) => text.text(", so all columns act as the key"),
        (None, _) => text,
        (Some(_), _) => text.text(format!(", so a row is known by {}", list(key.columns()))),
    };
    text.text(".");
    let unbounded = key.left_out().filter(|it| it.left_out().is_some_and(|why| why.is_unbounded()));
    let unbounded: Vec<_> =
        unbounded.map(|it| format!("{} ({})", it.name, it.data_type())).collect();
    if Risk::of(mapping) == Risk::WrongRow {
        let columns =
            if unbounded.is_empty() { "A LOB or the like".to_owned() } else { list(&unbounded) };
        text.text(format!(
            " {columns} {} not compared: of two rows that differ only there, an update or a delete can hit the wrong one.",
            agree(unbounded.len().max(1), "is", "are"),
        ));
    }
    let natural = key.natural.iter().filter(|_| key.choice() == KeyChoice::AllColumns);
    for (index, why) in natural.flat_map(|it| it.passed_over()).take(3) {
        text.text(format!(" GoldenGate passes over the {index}, which {why}."));
    }
    if mapping.only_inserts() {
        text.text(" Only inserts are applied here, so no row has to be found.");
    }
    if side != model.own_side() {
        text.text(" That is going by the source, since nothing shows the target's key.");
    } else if mapping.is_target_assumed() && key.keycols.is_none() {
        text.text(
            " One definition serves both sides, so the target is assumed to match the source.",
        );
    }
    let is_unenforced =
        mapping.table(Side::Target).is_some_and(|it| it.has_enforced_unique_key() == Some(false));
    if is_unenforced && mapping.is_on(Switch::HandleCollisions) {
        text.say("The target enforces no unique key, so a repeated insert does not collide: it adds a duplicate row.");
    }
}

fn with_article(reason: &str) -> String {
    if reason.starts_with("the ") { reason.to_owned() } else { format!("the {reason}") }
}

fn unknown(view: View, mapping: &Mapping, text: &mut Markup) {
    text.text("The key is ").strong("not known").text(": ");
    text.text(match mapping.definition(deciding_side(mapping)) {
        Some(_) => format!("{}.", mapping.key(deciding_side(mapping)).reason()),
        None if view.report.summary.is_waiting => "the table definitions are still being read.".to_owned(),
        None => "no table definition was found. Put DDL or a dictionary export in a schema folder beside this file, or name it under defs in gglint.toml.".to_owned(),
    });
}

/// The tables of a wildcard, the risky ones first.
fn tables(view: View, position: usize, text: &mut Markup) {
    let mut all: Vec<_> = view.model.mappings_of(position).map(|it| (Risk::of(&it), it)).collect();
    all.sort_by_key(|(risk, _)| *risk);
    if all.is_empty() {
        text.say(
            "Every known table that it selects is excluded or mapped by an earlier statement.",
        );
        return;
    }
    text.say(format!("It maps {}", count(all.len(), "table")));
    if view.model.partly_known.contains(&position) {
        text.text(" that the definitions list, and perhaps others");
    }
    match all.partition_point(|(risk, _)| *risk <= Risk::NoKey) {
        0 => text.text(":"),
        keyless => text.text(", ").strong(format!("{keyless} without a key")).text(":"),
    };
    for (risk, mapping) in all.iter().take(MAX_NAMED) {
        let key = mapping.key(deciding_side(mapping));
        text.item().text(mapping.source_name());
        match (risk, key.choice()) {
            (Risk::WrongRow | Risk::NoKey, _) => text.text(": ").strong(risk.label()),
            (Risk::Unknown, _) => text.text(format!(": {}", risk.label())),
            (_, KeyChoice::AllColumns | KeyChoice::Unknown) => text.text(": needs no key"),
            _ => {
                text.text(format!(": key ({})", joined(key.columns().iter().take(MAX_NAMED), ", ")))
            }
        };
    }
    if all.len() > MAX_NAMED {
        text.item().text(format!("and {} more", all.len() - MAX_NAMED));
    }
}

/// The other switches that differ from their default, the REPERROR rules and the trail.
fn settings(view: View, position: usize, text: &mut Markup) {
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
        let name = trail.name.as_deref().unwrap_or("the output");
        text.say(format!("Written to {name} ({}).", view.place_of(trail.statement)));
    }
}

pub fn column(view: View, entry: usize, side: Side, name: &Name) -> Option<Markup> {
    let (mapping, column) = view.column(entry, side, name)?;
    let mut text = Markup::default();
    text.strong(&column.name).text(format!(" {}", column.data_type()));
    let traits = [
        (column.is_nullable() == Some(false), " NOT NULL"),
        (column.has_default(), ", with a default"),
        (column.is_identity(), ", identity"),
        (column.is_computed(), ", computed"),
        (column.is_invisible(), ", invisible"),
    ];
    traits.iter().filter(|(holds, _)| *holds).for_each(|(_, words)| _ = text.text(words));
    let side_name = if side == Side::Source { "source" } else { "target" };
    text.say(format!("A column of the {side_name} table {}.", mapping.name_on(side)));
    let key = mapping.key(side);
    if let Some(why) = column.left_out() {
        text.text(format!(" It is {why}, so it cannot be part of a key."));
    } else if key.columns().contains(&column.name) {
        text.text(match key.choice() {
            KeyChoice::AllColumns => {
                " The table has no key, so it is compared with all the others.".to_owned()
            }
            _ => format!(" It is part of the key ({}).", key.reason()),
        });
    }
    Some(text)
}
