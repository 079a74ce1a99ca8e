//! The actions of ALTER TABLE.

use gglint_names::Database;

use super::Reader;
use super::cursor::Cursor;
use crate::ReplicaIdentity;
use crate::change::{Change, ColumnEdit, State, Target};
use crate::column::flag;
use crate::step::Action;

impl<'a> Reader<'_, 'a> {
    pub(super) fn actions(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        rename: &mut Option<Action>,
    ) -> Option<()> {
        cursor.kind()?;
        let database = self.script.database;
        let mut listed = ("", "");
        while !cursor.is_empty() {
            let verb = cursor.peek();
            let mut action = cursor.take_until(|rest| ends_action(verb, rest, database));
            cursor.eat(",");
            // One verb can serve a list, as in SQL Server's ADD a INT, b INT and DROP COLUMN a, b.
            let is_listed = !matches!(verb, "ADD" | "DROP" | "ALTER")
                && (database == Database::SqlServer || verb == "SUPPLEMENTAL");
            match listed {
                ("ADD", _) if is_listed => self.add(action)?,
                ("DROP", "CONSTRAINT") if is_listed && action.0.len() == 1 => {
                    let target = Target::Constraint(self.name(&mut action)?);
                    self.changes.push(Change::DropKey { target, with_index: false });
                }
                ("DROP", _) if is_listed => self.drop(action)?,
                _ => {
                    listed = (verb, action.at(1));
                    self.action(action, rename)?;
                }
            }
        }
        Some(())
    }

    fn action(&mut self, mut cursor: Cursor<'_, 'a>, rename: &mut Option<Action>) -> Option<()> {
        let start = cursor;
        match (cursor.step(), cursor.peek()) {
            ("PARTITION", "BY") => self.changes.push(Change::Partition),
            ("MODIFY", "PARTITION") if cursor.at(1) == "BY" => self.changes.push(Change::Partition),
            (_, "PARTITION" | "SUBPARTITION" | "PARTITIONS" | "SUBPARTITIONS" | "VALUES") => {}
            ("ADD", _) => self.add(cursor)?,
            ("DROP", _) => self.drop(cursor)?,
            ("MODIFY", _) => self.modify(cursor)?,
            ("ALTER", _) => self.alter(cursor)?,
            ("RENAME", _) => self.rename_part(cursor, rename)?,
            ("CHANGE", _) => {
                cursor.eat("COLUMN");
                let old = self.name(&mut cursor)?;
                self.changes.push(Change::RenameColumn(old, self.name(&mut { cursor })?));
                self.modified_column(cursor)?;
            }
            ("CONVERT", "TO") => {
                cursor.step();
                self.changes.extend(self.repertoire_at(cursor).map(Change::ConvertText));
            }
            ("REPLICA", "IDENTITY") => {
                let identity = ReplicaIdentity::named(cursor.at(1))?;
                self.changes.push(Change::SetReplicaIdentity(identity));
            }
            ("SET", "UNUSED") => {
                cursor.step();
                self.drop_columns(cursor)?;
            }
            ("SET", "SCHEMA") => {
                cursor.step();
                *rename =
                    Some(Action::Rename { schema: Some(self.name(&mut cursor)?), table: None });
            }
            ("ENABLE" | "DISABLE", _) => {
                cursor = start;
                let mut words = cursor.take_until(|rest| !rest.peek().ends_with("VALIDATE"));
                let state = self.state(&mut words, true);
                if let Some(target) = self.target(&mut cursor) {
                    self.changes.push(Change::SetState(target, state));
                }
            }
            ("WITH", "CHECK" | "NOCHECK") if cursor.at(2) == "CONSTRAINT" => {
                cursor.step();
                self.action(cursor, rename)?;
            }
            (verb @ ("CHECK" | "NOCHECK"), "CONSTRAINT") => {
                cursor.step();
                let target = match cursor.peek() {
                    "ALL" => Target::AllForeignKeys,
                    _ => Target::Constraint(self.name(&mut cursor)?),
                };
                let state = State { enabled: Some(verb == "CHECK"), ..State::default() };
                self.changes.push(Change::SetState(target, state));
            }
            // Storage, ownership and the like, unless it may be a misspelt key.
            _ if start.mentions_key() => return None,
            _ => {}
        }
        Some(())
    }

    fn add(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        let is_other = matches!(
            (cursor.peek(), cursor.at(1)),
            ("OVERFLOW" | "CLUSTERING" | "ILM", _) | ("SYSTEM", "VERSIONING") | ("RESTRICT", "ON")
        );
        if is_other {
            return Some(());
        }
        let before = self.changes.len();
        cursor.eat("COLUMN");
        cursor.eat_condition();
        cursor.kind()?;
        for element in cursor.group().unwrap_or(cursor).items() {
            self.element(element)?;
        }
        self.changes.splice(before..before, self.columns.drain(..).map(Change::AddColumn));
        Some(())
    }

    fn drop(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        if let Some(target) = self.target(&mut cursor) {
            let with_index = cursor.has("DROP");
            self.changes.push(Change::DropKey { target, with_index });
            return Some(());
        }
        match (cursor.peek(), cursor.at(1)) {
            ("SUPPLEMENTAL", "LOG") => {
                let groups = self.log_groups(&mut cursor)?;
                self.changes.extend(groups.into_iter().map(Change::StopLogging));
            }
            ("UNUSED" | "COLUMNS" | "CHECK" | "CLUSTERING", _) => {}
            ("PERIOD", "FOR") | ("SYSTEM", "VERSIONING") | ("RESTRICT", "ON") => {}
            ("CONSTRAINT" | "PRIMARY" | "UNIQUE", _) => return None,
            _ => self.drop_columns(cursor)?,
        }
        Some(())
    }

    fn drop_columns(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        cursor.eat("COLUMN");
        cursor.eat_condition();
        for mut item in cursor.group().unwrap_or(cursor).items() {
            self.changes.push(Change::DropColumn(self.name(&mut item)?));
        }
        Some(())
    }

    fn modify(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        if let Some(target) = self.target(&mut cursor) {
            self.changes.push(Change::SetState(target, self.state(&mut cursor, true)));
            return Some(());
        }
        let is_storage = matches!(
            (cursor.peek(), cursor.at(1)),
            ("LOB", "(") | ("DEFAULT", _) | ("NESTED", "TABLE") | ("VARRAY" | "CLUSTERING", _)
        );
        if !is_storage {
            cursor.eat("COLUMN");
            for item in cursor.group().unwrap_or(cursor).items() {
                self.modified_column(item)?;
            }
        }
        Some(())
    }

    /// `ALTER COLUMN`, `ALTER CONSTRAINT` or `ALTER INDEX`.
    fn alter(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        match self.target(&mut cursor) {
            Some(target @ Target::Index(_)) => {
                self.changes.extend(self.alter_index(target, cursor))
            }
            Some(target) => {
                self.changes.push(Change::SetState(target, self.state(&mut cursor, true)));
            }
            None if cursor.peek() == "CHECK" => {}
            None => {
                cursor.eat("COLUMN");
                self.alter_column(cursor)?;
            }
        }
        Some(())
    }

    fn alter_column(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        let start = cursor;
        let name = self.name(&mut cursor)?;
        let mut edit = ColumnEdit { name, declared: None, set: 0, clear: 0 };
        if cursor.eat_all(&["SET", "DATA", "TYPE"]) || cursor.eat("TYPE") {
            let (line, offset) = self.locate(self.offset(start.peek()));
            let written = self.type_text(&mut cursor)?;
            let offset = offset.try_into().unwrap_or(u16::MAX);
            edit.declared = Some((self.script.types.get(written), line, offset));
        } else {
            match (cursor.peek(), cursor.at(1)) {
                ("SET", "NOT") => edit.set = flag::NOT_NULL,
                ("DROP", "NOT") => edit.clear = flag::NOT_NULL,
                ("SET", "DEFAULT") if cursor.at(2) == "NULL" => edit.clear = flag::DEFAULT,
                ("SET", "DEFAULT" | "WITH") => edit.set = flag::DEFAULT,
                ("DROP", "DEFAULT") => edit.clear = flag::DEFAULT,
                ("ADD" | "SET", "GENERATED") => edit.set = flag::IDENTITY,
                ("DROP", "IDENTITY") => edit.clear = flag::IDENTITY,
                ("DROP", "EXPRESSION") => edit.clear = flag::STORED,
                ("SET", "INVISIBLE") => edit.set = flag::INVISIBLE,
                ("SET", "VISIBLE") => edit.clear = flag::INVISIBLE,
                ("SET" | "DROP" | "ADD" | "RESET" | "RESTART" | "OPTIONS", _) => return Some(()),
                _ => return self.modified_column(start),
            }
        }
        self.changes.push(Change::EditColumn(edit));
        Some(())
    }

    fn rename_part(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        rename: &mut Option<Action>,
    ) -> Option<()> {
        if let Some(target) = self.target(&mut cursor) {
            cursor.expect("TO")?;
            self.changes.push(Change::RenameKey(target, self.name(&mut cursor)?));
        } else if cursor.eat("TO") || cursor.eat("AS") || !cursor.has("TO") {
            *rename = Some(self.new_name(cursor)?);
        } else {
            cursor.eat("COLUMN");
            let old = self.name(&mut cursor)?;
            cursor.expect("TO")?;
            self.changes.push(Change::RenameColumn(old, self.name(&mut cursor)?));
        }
        Some(())
    }

    /// The key that an action names next, if it names one.
    fn target(&self, cursor: &mut Cursor<'_, 'a>) -> Option<Target> {
        let mut rest = *cursor;
        let has_indexes = self.script.database.ignores_case()
            || (self.script.content.is_guess && rest.0.len() == 2 && rest.at(1) != "CASCADE");
        let target = match rest.step() {
            "PRIMARY" if rest.eat("KEY") => Target::Primary,
            "UNIQUE" if rest.peek() == "(" => Target::Unique(self.name_list(&mut rest)?),
            word @ ("CONSTRAINT" | "UNIQUE" | "FOREIGN") => {
                (word != "FOREIGN" || rest.eat("KEY")).then_some(())?;
                rest.eat_condition();
                Target::Constraint(self.name(&mut rest)?)
            }
            word @ ("INDEX" | "KEY") if has_indexes || word == "INDEX" => {
                rest.eat_condition();
                Target::Index(self.name(&mut rest)?)
            }
            _ => return None,
        };
        *cursor = rest;
        Some(target)
    }
}

/// Oracle and Db2 put no comma between actions.
fn ends_action(verb: &str, rest: &Cursor<'_, '_>, database: Database) -> bool {
    match (rest.peek(), rest.at(1)) {
        (",", _) => true,
        _ if database == Database::PostgreSql => false,
        ("ADD", _) if database == Database::SqlServer => verb == "WITH",
        _ if database.ignores_case() => false,
        ("ADD", "GENERATED") | (_, "" | "TO") => false,
        ("ADD" | "MODIFY" | "ALTER", _) => true,
        ("DROP", next) => matches!(next, "(" | "COLUMN" | "CONSTRAINT" | "PRIMARY" | "UNIQUE"),
        ("ENABLE" | "DISABLE", _) => !matches!(verb, "ADD" | "MODIFY" | "ALTER"),
        _ => false,
    }
}
