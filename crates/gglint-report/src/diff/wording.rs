//! The sentences that the text and Markdown formats share. Each format passes a `quote` function,
//! which escapes users' text.

use gglint_model::diff::{Change, Effect, EntryVersion, Uncompared};
use gglint_model::wording::{count, list_at_most};
use gglint_model::{Aspect, Model};
use gglint_rules::edits::outside_macros;

use super::Diff;
use crate::listing::{FileLine, group, title};

pub(super) type Quote = fn(&str) -> String;

impl Diff<'_> {
    pub(super) fn line(&self, end: EntryVersion) -> FileLine {
        self.locator.of(end.model, outside_macros(&end.model.parsed, end.span()))
    }

    pub(super) fn process(&self, model: &Model, quote: Quote) -> String {
        format!(
            "{} in {}",
            quote(&title(model)),
            quote(&self.locator.file(&model.parsed.root.path))
        )
    }

    /// What the headline does not say about a change.
    pub(super) fn detail(&self, change: &Change, quote: Quote) -> String {
        let value = |text: &str| if text.is_empty() { "none".to_owned() } else { quote(text) };
        let detail = match (&change.effect, change.old, change.new) {
            (Effect::Moved, Some(old), _) => format!("from {}", quote(&title(old.model))),
            (&Effect::Changed { aspect: Aspect::Switch(switch), .. }, Some(old), Some(new)) => {
                let set_at = |EntryVersion { model, position }, when: &str| {
                    let span = model.in_force(&model.entries[position], switch).set_at?;
                    Some(format!("{when} at {}", quote(&self.locator.of(model, span).to_string())))
                };
                set_at(new, "set").or_else(|| set_at(old, "was set")).unwrap_or_default()
            }
            (Effect::Changed { aspect: Aspect::Target, old, .. }, ..) => {
                format!("was {}", value(old))
            }
            (Effect::Changed { old, new, .. } | Effect::Redefined { old, new }, ..) => {
                format!("was {}, now {}", value(old), value(new))
            }
            (effect, ..) if !change.replicats.is_empty() => {
                let when = if *effect == Effect::Stopped { "no longer" } else { "now" };
                let replicats = list_at_most(change.replicats.iter().map(|it| quote(it)), 5);
                format!("so it is {when} applied by {replicats}")
            }
            _ => String::new(),
        };
        if change.is_certain { detail } else { format!("{detail} (unconfirmed)").trim().to_owned() }
    }

    pub(super) fn obstacle(&self, it: &Uncompared, quote: Quote) -> String {
        let at = quote(&self.locator.of(it.model, it.span).to_string());
        format!("{at} ({}) {}", if it.is_new { "new" } else { "old" }, it.obstacle.describe())
    }

    /// The heading over what could not be compared, if there is any.
    pub(super) fn uncompared(&self) -> Option<String> {
        let number = self.comparison.uncompared.len();
        (number > 0).then(|| format!("{} could not be compared", count(number, "statement")))
    }

    pub(super) fn verdict(&self) -> String {
        match (self.comparison.count(), self.comparison.uncompared.len()) {
            (0, 0) if !self.versions.unread_changes.is_empty() => {
                "Nothing found, but a file that was not read differs.".to_owned()
            }
            (0, 0) if self.versions.lacks_parameters() => {
                "Nothing found, but what was not fetched may hide a change.".to_owned()
            }
            (0, 0) if !self.masked_passwords.is_empty() => {
                "No change to any mapping. No other statement that bears on the data differs, \
                 apart from masked passwords, which may."
                    .to_owned()
            }
            (0, 0) => {
                "No change to any mapping. No other statement that bears on the data differs."
                    .to_owned()
            }
            (changes, 0) => format!("{}.", count(changes, "change")),
            (changes, _) => format!(
                "{} found, but what could not be compared may hide or undo some. Render templates, \
                 supply includes and mend errors, then compare again.",
                if changes == 0 { "Nothing".to_owned() } else { count(changes, "change") }
            ),
        }
    }

    /// Notes for the reader that do not count as changes.
    pub(super) fn notes(&self, quote: Quote) -> Vec<String> {
        let mut notes = Vec::new();
        for &[old, new] in &self.comparison.kept {
            if group(old) != group(new) {
                let (old, new) = (self.process(old, quote), self.process(new, quote));
                notes.push(format!("{old} is now {new}."));
            }
        }
        let alike = |a: &Change, b: &Change| (a.role, &a.effect) == (b.role, &b.effect);
        for changes in self.comparison.to_come.chunk_by(alike) {
            let names = list_at_most(changes.iter().map(|it| quote(&it.table.to_string())), 5);
            let done = changes[0].role.participle();
            let when = if changes[0].effect == Effect::Stopped { "no longer" } else { "now" };
            notes
                .push(format!("A table created later that matches {names} will {when} be {done}."));
        }
        notes.extend(self.statement_notes(quote));
        if let number @ 1.. = self.comparison.keys_not_compared {
            let mappings = count(number, "mapping");
            notes.push(format!(
                "The key of {mappings} was not compared: only one version defines it."
            ));
        }
        if !self.versions.unread_changes.is_empty() {
            let files =
                self.versions.unread_changes.iter().map(|path| quote(&self.locator.file(path)));
            notes.push(format!("What differs in {} was not compared.", list_at_most(files, 5)));
        }
        if !self.masked_passwords.is_empty() {
            let place =
                |&(model, span): &(&Model, _)| quote(&self.locator.of(model, span).to_string());
            let places = list_at_most(self.masked_passwords.iter().map(place), 5);
            notes.push(format!("Passwords are masked in the snapshot, so not compared: {places}."));
        }
        if self.versions.has_snapshot() {
            notes.push(
                "Modes, distribution paths and the trails that Replicats read were not compared."
                    .to_owned(),
            );
        }
        if !self.versions.named_not_found.is_empty() {
            let names = list_at_most(self.versions.named_not_found.iter().map(|it| quote(it)), 5);
            notes.push(format!(
                "Named by a parameter, but not in both versions, so not compared: {names}."
            ));
        }
        let mut unread = self.versions.unrelated_failures();
        unread.dedup_by(|a, b| a.path == b.path);
        if !unread.is_empty() {
            let files =
                list_at_most(unread.iter().map(|it| quote(&self.locator.file(&it.path))), 5);
            notes.push(format!(
                "Could not be read, so not compared: {files}. `gglint check` says why."
            ));
        }
        if !self.versions.shared_files.is_empty() {
            let files = self.versions.shared_files.iter().map(|path| self.locator.file(path));
            let files = list_at_most(files, 5);
            notes.push(quote(&format!(
                "Git ignores {files}, so what is on disk served both versions."
            )));
        }
        notes.extend(self.coverage.notes(self.versions.system()).iter().map(|note| quote(note)));
        notes
    }
}

/// `SOURCE -> TARGET`, or the source alone.
pub(super) fn subject(change: &Change) -> String {
    match &change.target {
        Some(target) => format!("{} -> {target}", change.table),
        None => change.table.to_string(),
    }
}
