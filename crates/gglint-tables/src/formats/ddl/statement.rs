//! Dispatches each statement by its kind, and reads the kinds that have no module of their own.

use gglint_names::{Database, TableName};

use super::create::{Modifiers, modifiers};
use super::cursor::Cursor;
use super::lexer::{Kind, Tokens};
use super::{Certainty, Reader, UNREADABLE};
use crate::change::{Change, State, Target};
use crate::logging::LoggingCommand;
use crate::step::{Action, Step};
use crate::{Format, Place, Table};

impl<'a> Reader<'_, 'a> {
    /// Reads a statement. Returns false if it concerns a table and could not be read.
    pub(super) fn statement(&mut self, statement: Cursor<'_, 'a>, is_whole: bool) -> bool {
        self.columns.clear();
        self.changes.clear();
        let mut cursor = statement;
        let verb = cursor.step();
        let modifiers =
            if verb == "CREATE" { modifiers(&mut cursor) } else { Modifiers::default() };
        if verb == "RENAME" {
            self.rename(cursor);
            return true;
        }
        cursor.eat("MATERIALIZED");
        let object = cursor.step();
        // GRANT CREATE TABLE TO …, AUDIT ALTER TABLE BY …, and SQL Server's #temporary tables.
        let is_privilege = matches!(cursor.peek(), "TO" | "FROM" | "BY" | "," | "WHENEVER" | "#")
            || (cursor.is_empty() && self.script.certainty == Certainty::Runs);
        if is_privilege || modifiers.outside_schemas {
            return true;
        }
        let read = match (verb, object) {
            ("CREATE", "TABLE") => self.create_table(cursor, &modifiers, is_whole),
            ("CREATE", "INDEX") => self.create_index(cursor, &modifiers, is_whole),
            ("ALTER", "TABLE") => self.alter_table(cursor, is_whole),
            _ => {
                self.other_statement(verb, object, cursor);
                Some(true)
            }
        };
        read.unwrap_or_else(|| {
            let place = self.place_of(verb, object);
            if (verb, object) == ("CREATE", "TABLE") {
                self.script.problem(&place, "the name in this CREATE TABLE cannot be read");
            } else if self.script.scan_state.depth > 0 {
                self.script.scan_state.has_unnamed_alter = true;
            } else if statement.mentions_key() {
                self.script.record_key_for_unknown_table(place);
            }
            false
        })
    }

    fn other_statement(
        &mut self,
        verb: &str,
        object: &str,
        mut cursor: Cursor<'_, 'a>,
    ) -> Option<()> {
        match (verb, object) {
            ("CREATE", "VIEW" | "SYNONYM" | "ALIAS") if cursor.peek() != "LOG" => {
                cursor.eat_condition();
                let cause = if object == "VIEW" { "it is a view" } else { "it is a synonym" };
                let mut table = self.new_table(&mut cursor)?;
                table.make_other_object(cause);
                self.script.create(table, true);
            }
            ("CREATE" | "ALTER", "PROCEDURE" | "PROC" | "FUNCTION" | "TRIGGER" | "PACKAGE") => {
                self.script.scan_state.in_routine = !cursor.has("COMPILE") && !cursor.has("OWNER");
            }
            ("DROP", "TABLE" | "VIEW") if cursor.peek() != "LOG" => {
                cursor.eat_condition();
                let is_kept = cursor.has("PRESERVE");
                for mut item in cursor.items().filter(|_| !is_kept) {
                    let (name, place) = self.placed_name(&mut item)?;
                    self.step(name, Action::Drop, place);
                }
            }
            ("DROP", "INDEX") => {
                cursor.eat("CONCURRENTLY");
                cursor.eat_condition();
                for item in cursor.items() {
                    self.index_statement(item, |target, _, _| {
                        Some(Change::DropKey { target, with_index: false })
                    })?;
                }
            }
            ("ALTER", "INDEX") => {
                cursor.eat_condition();
                self.index_statement(cursor, |target, rest, reader| {
                    reader.alter_index(target, rest)
                })?;
            }
            ("ALTER", "SESSION") => self.alter_session(cursor),
            ("ALTER", "DATABASE" | "PLUGGABLE") if cursor.has("ADD") => {
                cursor.take_until(|rest| rest.peek() == "SUPPLEMENTAL");
                let place = self.place_of(verb, object);
                let groups = self.log_groups(&mut cursor)?;
                let command = LoggingCommand { tables: None, groups, place };
                self.script.content.logging.push(command);
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn step(&mut self, name: TableName, action: Action, place: Place) {
        self.script.step(Step { name, database: self.script.database, action, place });
    }

    pub(super) fn placed_name(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
    ) -> Option<(TableName, Place)> {
        let start = *cursor;
        let name = self.full_name(cursor)?;
        Some((name, self.place_between(start, *cursor)?))
    }

    pub(super) fn new_table(&mut self, cursor: &mut Cursor<'_, 'a>) -> Option<Table> {
        let (name, place) = self.placed_name(cursor)?;
        Some(Table::new(name, self.script.database, Format::Ddl, place))
    }

    fn alter_table(&mut self, mut cursor: Cursor<'_, 'a>, is_whole: bool) -> Option<bool> {
        cursor.eat_condition();
        cursor.eat("ONLY");
        let (name, place) = self.placed_name(&mut cursor)?;
        if cursor.eat_all(&["ATTACH", "PARTITION"]) && self.script.database != Database::Db2 {
            let partition = self.full_name(&mut cursor)?;
            self.step(partition, Action::Alter(vec![Change::AttachTo(name)]), place);
            return Some(true);
        }
        let mut rename = None;
        let was_read = is_whole && self.actions(cursor, &mut rename).is_some();
        let changes: Vec<_> = match was_read {
            true => self.changes.drain(..).collect(),
            // A stored procedure that builds a statement from pieces.
            false if self.script.certainty == Certainty::Stored => return Some(false),
            false => vec![Change::Unknown(UNREADABLE)],
        };
        if let Some(rename) = rename {
            self.step(name.clone(), Action::Alter(changes), place.clone());
            self.step(name, rename, place);
        } else if !changes.is_empty() {
            self.step(name, Action::Alter(changes), place);
        }
        Some(was_read)
    }

    /// Reads `index [ON table] …`, and makes the change that `change` finds in the rest.
    fn index_statement(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        change: impl Fn(Target, Cursor<'_, 'a>, &Self) -> Option<Change>,
    ) -> Option<()> {
        let (index, place) = self.placed_name(&mut cursor)?;
        let table = if cursor.eat("ON") { Some(self.full_name(&mut cursor)?) } else { None };
        let change = change(Target::Index(index.table.clone()), cursor, self)?;
        match table {
            Some(table) => self.step(table, Action::Alter(vec![change]), place),
            None => self.step(index, Action::AlterIndex(Box::new(change)), place),
        }
        Some(())
    }

    /// Reads an action of ALTER INDEX. Returns `None` if it does not affect keys.
    pub(super) fn alter_index(&self, target: Target, mut cursor: Cursor<'_, 'a>) -> Option<Change> {
        let mut state = State::default();
        match cursor.step() {
            "RENAME" if cursor.eat("TO") => {
                return Some(Change::RenameKey(target, self.name(&mut cursor)?));
            }
            "UNUSABLE" | "DISABLE" => state.enabled = Some(false),
            "REBUILD" | "ENABLE" => state.enabled = Some(true),
            word @ ("VISIBLE" | "INVISIBLE") => state.visible = Some(word == "VISIBLE"),
            _ => return None,
        }
        Some(Change::SetState(target, state))
    }

    fn alter_session(&mut self, mut cursor: Cursor<'_, 'a>) {
        while !cursor.is_empty() && self.script.certainty != Certainty::Stored {
            match (cursor.step(), cursor.eat("=")) {
                ("CURRENT_SCHEMA", true) => self.script.schema = self.name(&mut cursor),
                ("CONTAINER", true) => self.script.container = self.name(&mut cursor),
                _ => {}
            }
        }
    }

    /// Oracle's `RENAME a TO b`, and `RENAME TABLE a TO b, …` elsewhere.
    fn rename(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        cursor.eat("TABLE");
        for mut item in cursor.items() {
            let (name, place) = self.placed_name(&mut item)?;
            item.expect("TO")?;
            let action = self.new_name(item)?;
            self.step(name, action, place);
        }
        Some(())
    }

    pub(super) fn new_name(&self, mut cursor: Cursor<'_, 'a>) -> Option<Action> {
        let is_qualified = cursor.at(1) == ".";
        let TableName { schema, table, .. } = self.full_name(&mut cursor)?;
        Some(Action::Rename { schema: schema.filter(|_| is_qualified), table: Some(table) })
    }

    /// SQL Server's `sp_rename 'schema.table.column', …`, where any part may be the table.
    pub(super) fn sp_rename(&mut self, tokens: &Tokens<'a>) {
        let mut arguments = Tokens::new(tokens.rest(), Database::SqlServer).take(4);
        let Some(string) = arguments.find(|token| token.kind == Kind::String) else { return };
        let place = self.place_of(string.text, string.text);
        let inside = string.text.trim_start_matches('N').trim_matches('\'');
        let parts: Vec<_> = Tokens::new(inside, Database::SqlServer).take(5).collect();
        self.script.content.may_hide_tables = true;
        for count in [parts.len(), parts.len().saturating_sub(2)] {
            if let Some(name) = self.full_name(&mut Cursor(&parts[..count])) {
                let change = Change::Unknown("gglint does not follow sp_rename");
                self.step(name, Action::Alter(vec![change]), place.clone());
            }
        }
    }
}
