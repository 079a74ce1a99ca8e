//! Handles names that lost a character because the file is not UTF-8. No parameter file can match
//! such a name, so whatever depends on it becomes unknown. Comments and data may be in any
//! encoding.

use std::sync::Arc;

use gglint_names::TableName;

use crate::change::Change;
use crate::file::Content;
use crate::step::Action;
use crate::{Column, Problem};

pub(crate) const NOT_UTF8: &str = "this is not valid UTF-8; save the file as UTF-8";
const NAME: &str = "its name is not valid UTF-8; save the file as UTF-8";
const COLUMN: &str = "the name of a column is not valid UTF-8; save the file as UTF-8";

pub(crate) fn is_undecoded(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

pub(crate) fn is_undecoded_name(name: &TableName) -> bool {
    name.container.iter().chain(&name.schema).chain([&name.table]).any(|part| is_undecoded(part))
}

impl Content {
    pub(crate) fn mark_undecoded_as_unknown(&mut self) {
        let is_undecoded_column = |column: &Column| is_undecoded(&column.name);
        for table in &mut self.tables {
            let place = match table.columns.iter().find(|column| is_undecoded_column(column)) {
                _ if is_undecoded_name(&table.name) => Some((table.place.clone(), NAME)),
                column => column.map(|column| (table.place_of(column), COLUMN)),
            };
            if let Some((place, cause)) = place {
                Arc::make_mut(table).make_unknown(&place, cause);
            }
        }
        for step in &mut self.steps {
            let is_lost = is_undecoded_name(&step.name);
            if is_lost {
                self.problems.push(Problem::new(&step.place, NOT_UTF8));
            }
            let Action::Alter(changes) = &mut step.action else { continue };
            if is_lost && changes.iter().any(Change::adds_unique_key) {
                self.key_for_unknown_table.get_or_insert_with(|| step.place.clone());
            }
            for change in changes {
                let is_lost = match change {
                    Change::AddColumn(column) => is_undecoded_column(column),
                    Change::RenameColumn(_, name) | Change::DropColumn(name) => is_undecoded(name),
                    _ => false,
                };
                if is_lost {
                    *change = Change::Unknown(COLUMN);
                }
            }
        }
        for command in &self.logging {
            if command.tables.as_ref().is_some_and(|tables| is_undecoded(&tables.to_string())) {
                self.problems.push(Problem::new(&command.place, NOT_UTF8));
            }
        }
    }
}
