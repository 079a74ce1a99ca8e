//! The words for changes to statements and to whole processes.

use gglint_model::diff::{Edit, ProcessChange, StatementChange, StatementVersion, Weight};
use gglint_model::wording::{agree, count, list_at_most};
use gglint_rules::edits::outside_macros;

use super::Diff;
use super::wording::Quote;
use crate::listing::FileLine;

/// The most statements that one note quotes. For the rest, the note only names their parameters.
const MAX_SPELT_OUT: usize = 5;

impl Diff<'_> {
    pub(super) fn line_of(&self, statement: &StatementVersion) -> FileLine {
        self.locator.of(statement.model, outside_macros(&statement.model.parsed, statement.span))
    }

    pub(super) fn processes_headline(&self) -> String {
        match self.comparison.processes.len() {
            1 => "1 process comes, goes or moves".to_owned(),
            number => format!("{number} processes come, go or move"),
        }
    }

    pub(super) fn process_change(&self, change: &ProcessChange, quote: Quote) -> String {
        let name = change.old.or(change.new).map(|it| self.process(it, quote)).unwrap_or_default();
        match (change.old, change.new) {
            (Some(_), Some(new)) => {
                let file = quote(&self.locator.file(&new.parsed.root.path));
                format!("{name} moves to {file}, which may be another environment")
            }
            _ => format!("{name} is {}", change.edit.id()),
        }
    }

    pub(super) fn statement_notes(&self, quote: Quote) -> impl Iterator<Item = String> {
        let leads = [
            (Weight::Harmless, "Harmless to data"),
            (Weight::Accounted, "With no effect on any table"),
        ];
        let relocated = &self.comparison.relocated;
        let relocation = (!relocated.is_empty()).then(|| {
            let files = relocated.iter().map(|it| quote(&self.locator.file(&it.parsed.root.path)));
            let files = list_at_most(files, MAX_SPELT_OUT);
            format!("A whole folder moved, and is taken for the same environment: {files}.")
        });
        let statements = leads.into_iter().filter_map(move |(weight, lead)| {
            let mut changes = self.comparison.statements_of(weight);
            let spell_out = |change: &StatementChange| {
                let (latest, edit) = (change.latest(), change.edit.id());
                let at = quote(&self.line_of(latest).to_string());
                format!("{} ({edit}, {at})", quote(&latest.text))
            };
            let mut items: Vec<_> = changes.by_ref().take(MAX_SPELT_OUT).map(spell_out).collect();
            let mut rest: Vec<_> = changes.map(|it| it.latest().keyword()).collect();
            if let number @ 1.. = rest.len() {
                rest.sort_unstable();
                rest.dedup();
                let names = list_at_most(rest.into_iter().map(quote), usize::MAX);
                items.push(format!("{} of {names}", count(number, "more statement")));
            }
            (!items.is_empty()).then(|| format!("{lead}: {}.", items.join("; ")))
        });
        statements.chain(relocation)
    }
}

pub(super) fn headline(number: usize) -> String {
    format!("{} {}", count(number, "statement"), agree(number, "differs", "differ"))
}

/// The detail that follows a changed statement, such as its old text.
pub(super) fn detail(change: &StatementChange, quote: Quote) -> String {
    let (Some(old), Some(new)) = (&change.old, &change.new) else { return String::new() };
    match (old.text == new.text, change.has_other_secret) {
        _ if change.edit == Edit::Moved => {
            "past a table or a statement that it bears on".to_owned()
        }
        (true, true) => "its password or other masked text differs".to_owned(),
        (true, false) if old.keyword() == "{%" => "a template tag differs".to_owned(),
        (true, false) => {
            "its letter case, quotes or order of columns differ, which can matter here".to_owned()
        }
        (false, true) => format!("was {}, and its masked text differs too", quote(&old.text)),
        (false, false) => format!("was {}", quote(&old.text)),
    }
}
