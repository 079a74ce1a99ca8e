//! What the catalogue says about a parameter, an option or a function.

use gglint_catalog::{Entry, ProcessKind};
use gglint_model::wording::list;

use crate::markup::Markup;

pub fn entry(entry: &'static Entry) -> Markup {
    let mut text = Markup::default();
    text.block(&entry.syntax()).say(entry.explanation());
    if let Some(example) = entry.example() {
        text.say("For example: ").code(format!("{} {example}", entry.name()));
    }
    let mut notes = Vec::new();
    notes.extend(entry.parent().map(|parent| match parent.name() {
        "MAP" => "An option of TABLE or MAP.".to_owned(),
        _ => format!("An option of {parent}."),
    }));
    if entry.processes().count() < ProcessKind::ALL.len() {
        notes.push(format!("Valid for {}.", list(entry.processes())));
    }
    notes.extend(entry.since().map(|release| format!("Since release {release}.")));
    notes.extend(entry.deprecated().map(|release| format!("Deprecated in {release}.")));
    notes.extend(entry.removed().map(|release| format!("Removed in {release}.")));
    notes.extend(entry.replacement().map(|other| format!("Use {other}.")));
    if !notes.is_empty() {
        text.say(notes.join(" "));
    }
    link(&mut text, entry);
    text
}

pub fn link(text: &mut Markup, entry: &Entry) {
    text.paragraph().link("Oracle's documentation", entry.link());
}
