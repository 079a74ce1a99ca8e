//! One tolerant reader for the DDL of every database.
//!
//! `script` finds the statements, `session` reads what stands between them and `dynamic` what stands
//! in strings. `statement`, `create`, `alter`, `column` and `constraint` read the statements. A
//! function that returns `None` has met something that it cannot read, which makes the table unknown.

mod alter;
mod column;
mod constraint;
mod create;
mod cursor;
mod dialect;
mod dynamic;
mod lexer;
mod names;
mod script;
mod session;
mod statement;

use std::io;
use std::path::Path;
use std::sync::Arc;

use gglint_names::{Database, Text};

use crate::change::Change;
use crate::column::Types;
use crate::draft::{Action, Draft, Step};
use crate::file::Content;
use crate::input::Input;
use crate::migration::{migration, undo_section};
use crate::{Column, Format, Place, Problem, Table};

/// Whether a statement is sure to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Certainty {
    #[default]
    Runs,
    /// It stands in a string, as after EXECUTE IMMEDIATE.
    Dynamic,
    /// It stands in a stored procedure, which may never be called.
    Stored,
}

/// What lasts from one chunk of the file to the next.
struct Script {
    path: Arc<Path>,
    database: Database,
    /// A server wrote it, so each name has the letter case in which it is stored.
    is_dump: bool,
    schema: Option<Text>,
    container: Option<Text>,
    types: Types,
    draft: Draft,
    content: Content,
    stream: script::Stream,
    position: names::Position,
    certainty: Certainty,
    /// Why a statement that is not sure to run makes its table unknown.
    distrust: &'static str,
}

/// Reads one chunk.
struct Reader<'s, 'a> {
    script: &'s mut Script,
    text: &'a str,
    /// The same text in upper case, which every token is a slice of.
    upper: &'a str,
    has_undecoded: bool,
    /// What the statement in hand defines.
    columns: Vec<Column>,
    changes: Vec<Change>,
}

pub(crate) fn read(
    path: &Arc<Path>,
    input: &mut Input<'_>,
    configured: Option<Database>,
) -> io::Result<Content> {
    let mut upper = input.text.to_ascii_uppercase();
    let (database, is_certain) = dialect::detect(&upper, configured);
    let mut script = Script {
        path: path.clone(),
        database,
        is_dump: dialect::named_in_banner(&upper).is_some(),
        schema: None,
        container: None,
        types: Types::new(path, database, is_certain),
        draft: Draft::default(),
        content: Content { is_guess: !is_certain, ..Content::new(Format::Ddl, database) },
        stream: script::Stream::default(),
        position: names::Position::default(),
        certainty: Certainty::Runs,
        distrust: "this statement is run by procedural code, which gglint does not follow",
    };
    let is_migration = migration(path).is_some();
    loop {
        let undo = if is_migration { undo_section(&upper) } else { None };
        upper.truncate(undo.unwrap_or(upper.len()));
        let is_last = input.is_last || undo.is_some();
        let (columns, changes) = (Vec::new(), Vec::new());
        let mut reader = Reader {
            script: &mut script,
            text: &input.text,
            upper: &upper,
            has_undecoded: input.has_undecoded,
            columns,
            changes,
        };
        let used = reader.chunk(is_last);
        if is_last {
            script.content.tables.extend(script.draft.into_tables());
            return Ok(script.content);
        }
        input.advance(used)?;
        upper.clone_from(&input.text);
        upper.make_ascii_uppercase();
    }
}

const UNREADABLE: &str = "this statement cannot be read";

impl Script {
    /// `yields` is true if it gives way to a table of the same name, as with IF NOT EXISTS.
    fn create(&mut self, mut table: Table, mut yields: bool) {
        match self.certainty {
            Certainty::Runs => {}
            Certainty::Stored => return,
            Certainty::Dynamic => {
                table.make_unknown(&table.place.clone(), self.distrust);
                yields = true;
            }
        }
        for slot in self.draft.in_schema(&table.name) {
            if self.draft.get(slot).is_some_and(|earlier| earlier.name == table.name) {
                if yields {
                    return;
                }
                // Later statements mean the new table, and the set compares the two.
                self.content.tables.extend(self.draft.take(slot));
            }
        }
        self.draft.insert(Arc::new(table));
    }

    /// Applies a step to this file's tables, or keeps it for those of other files.
    fn step(&mut self, mut step: Step) {
        if self.certainty != Certainty::Runs {
            let is_stored = self.certainty == Certainty::Stored;
            let matters = |change: &Change| match change {
                Change::AddIndex(..) | Change::Promote(..) => change.adds_unique_key(),
                Change::AddForeignKey(..) | Change::Partition | Change::RenameKey(..) => false,
                Change::SetReplicaIdentity(identity) => !is_stored && !identity.is_supported(),
                _ => !is_stored,
            };
            step.action = match &step.action {
                Action::Alter(changes) if changes.iter().any(matters) => {
                    Action::Alter(vec![Change::Unknown(self.distrust)])
                }
                Action::AlterIndex(change) if matters(change) => {
                    Action::AlterIndex(Box::new(Change::Unknown(self.distrust)))
                }
                Action::Rename { .. } if !is_stored => {
                    self.content.may_hide_tables = true;
                    Action::Alter(vec![Change::Unknown(self.distrust)])
                }
                _ => return,
            };
        }
        let mut slots = self.draft.targets(&step);
        if self.is_dump && matches!(step.action, Action::Drop) {
            slots.retain(|&mut slot| self.draft.get(slot).is_some_and(|it| it.name == step.name));
        }
        self.draft.apply_to(&slots, &step);
        if slots.is_empty() {
            self.content.steps.push(step);
        }
    }

    /// A statement may give a key to a table that it does not name.
    fn doubt_keys(&mut self, place: Place) {
        if self.certainty != Certainty::Stored {
            self.content.unnamed_key.get_or_insert(place);
        }
    }

    fn problem(&mut self, place: &Place, message: &str) {
        self.content.may_hide_tables |= self.certainty != Certainty::Stored;
        if self.certainty == Certainty::Runs {
            self.content.problems.push(Problem::new(place, message));
        }
    }
}
