//! One tolerant reader for the DDL of every database.
//!
//! `script` finds the statements, `session` reads the commands between them, and `dynamic` reads
//! SQL inside strings. `statement`, `create`, `alter`, `column` and `constraint` parse the
//! statements. A parsing function returns `None` for text that it cannot read, which makes the
//! table unknown.

mod alter;
mod character_set;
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
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Database, Text};

use crate::change::Change;
use crate::column::Types;
use crate::column_list::Sharing;
use crate::file::Content;
use crate::input::Input;
use crate::migration::{migration, undo_section};
use crate::step::{Action, Step};
use crate::table_store::TableStore;
use crate::{Column, Format, Place, Problem, Table};

/// Whether a statement is sure to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Certainty {
    #[default]
    Runs,
    /// The statement is inside a string, as after EXECUTE IMMEDIATE.
    Dynamic,
    /// The statement is inside a stored procedure, which may never be called.
    Stored,
}

/// The state that is kept from one chunk of the file to the next.
struct Script {
    path: Arc<PathBuf>,
    database: Database,
    /// True if a database's dump tool wrote the file, so that each name has its stored letter case.
    is_dump: bool,
    schema: Option<Text>,
    container: Option<Text>,
    types: Types,
    store: TableStore,
    content: Content,
    scan_state: script::ScanState,
    position: names::Position,
    certainty: Certainty,
    /// Why a statement that is not sure to run makes its table unknown.
    uncertain_cause: &'static str,
}

/// Reads one chunk.
struct Reader<'s, 'a> {
    script: &'s mut Script,
    sharing: &'s Sharing<'s>,
    text: &'a str,
    /// The same text in upper case, which every token is a slice of.
    upper: &'a str,
    has_undecoded: bool,
    /// The columns and changes of the current statement.
    columns: Vec<Column>,
    changes: Vec<Change>,
}

pub(crate) fn read(
    path: &Arc<PathBuf>,
    input: &mut Input<'_>,
    configured: Option<Database>,
    sharing: &Sharing,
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
        store: TableStore::default(),
        content: Content { is_guess: !is_certain, ..Content::new(Format::Ddl, database) },
        scan_state: script::ScanState::default(),
        position: names::Position::default(),
        certainty: Certainty::Runs,
        uncertain_cause: "this statement is run by procedural code, which gglint does not follow",
    };
    let is_migration = migration(path).is_some();
    loop {
        let undo = if is_migration { undo_section(&upper) } else { None };
        upper.truncate(undo.unwrap_or(upper.len()));
        let is_last = input.is_last || undo.is_some();
        let (columns, changes) = (Vec::new(), Vec::new());
        let mut reader = Reader {
            script: &mut script,
            sharing,
            text: &input.text,
            upper: &upper,
            has_undecoded: input.has_undecoded,
            columns,
            changes,
        };
        let used = reader.chunk(is_last);
        if is_last {
            script.content.tables.extend(script.store.into_tables());
            return Ok(script.content);
        }
        input.advance(used)?;
        upper.clone_from(&input.text);
        upper.make_ascii_uppercase();
    }
}

const UNREADABLE: &str = "this statement cannot be read";

impl Script {
    /// Adds a table. With `keep_existing`, as for IF NOT EXISTS, an earlier table of the same name
    /// wins.
    fn create(&mut self, mut table: Table, mut keep_existing: bool) {
        match self.certainty {
            Certainty::Runs => {}
            Certainty::Stored => return,
            Certainty::Dynamic => {
                table.make_unknown(&table.place.clone(), self.uncertain_cause);
                keep_existing = true;
            }
        }
        for slot in self.store.in_schema(&table.name) {
            if self.store.get(slot).is_some_and(|earlier| earlier.name == table.name) {
                if keep_existing {
                    return;
                }
                // Later statements refer to the new table. The set will compare the two
                // definitions.
                self.content.tables.extend(self.store.take(slot));
            }
        }
        self.store.insert(Arc::new(table));
    }

    /// Applies a step to this file's tables, or keeps it for the tables of other files.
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
                    Action::Alter(vec![Change::Unknown(self.uncertain_cause)])
                }
                Action::AlterIndex(change) if matters(change) => {
                    Action::AlterIndex(Box::new(Change::Unknown(self.uncertain_cause)))
                }
                Action::Rename { .. } if !is_stored => {
                    self.content.may_hide_tables = true;
                    Action::Alter(vec![Change::Unknown(self.uncertain_cause)])
                }
                _ => return,
            };
        }
        let mut slots = self.store.targets(&step);
        if self.is_dump && matches!(step.action, Action::Drop) {
            slots.retain(|&mut slot| self.store.get(slot).is_some_and(|it| it.name == step.name));
        }
        self.store.apply_to(&slots, &step);
        if slots.is_empty() {
            self.content.steps.push(step);
        }
    }

    /// Records a statement that may add a key to a table that could not be identified.
    fn record_key_for_unknown_table(&mut self, place: Place) {
        if self.certainty != Certainty::Stored {
            self.content.key_for_unknown_table.get_or_insert(place);
        }
    }

    fn problem(&mut self, place: &Place, message: &str) {
        self.content.may_hide_tables |= self.certainty != Certainty::Stored;
        if self.certainty == Certainty::Runs {
            self.content.problems.push(Problem::new(place, message));
        }
    }
}
