//! CREATE, DROP, RENAME, and every ALTER but the actions of ALTER TABLE.

use std::sync::Arc;

use gglint_names::{Database, TableName};

use super::cursor::Cursor;
use super::lexer::{Kind, Tokens};
use super::{Certainty, Reader, UNREADABLE};
use crate::change::{Change, State, Target};
use crate::column::flag;
use crate::draft::{Action, Step};
use crate::logging::LoggingCommand;
use crate::{Column, Format, Index, IndexKind, Place, Table};

/// What stands between CREATE and the kind of object.
#[derive(Default)]
struct Modifiers {
    unique: bool,
    replace: bool,
    /// No log holds its rows.
    unlogged: bool,
    /// Only one session, or every schema, has it.
    outside_schemas: bool,
}

impl<'a> Reader<'_, 'a> {
    /// False if it was about a table and could not be read.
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
            } else if self.script.stream.depth > 0 {
                self.script.stream.has_unnamed_alter = true;
            } else if statement.mentions_key() {
                self.script.doubt_keys(place);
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
                let table = self.new_table(&mut cursor)?.into_other_object(cause);
                self.script.create(table, true);
            }
            ("CREATE" | "ALTER", "PROCEDURE" | "PROC" | "FUNCTION" | "TRIGGER" | "PACKAGE") => {
                self.script.stream.in_routine = !cursor.has("COMPILE") && !cursor.has("OWNER");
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

    fn new_table(&mut self, cursor: &mut Cursor<'_, 'a>) -> Option<Table> {
        let (name, place) = self.placed_name(cursor)?;
        Some(Table::new(name, self.script.database, Format::Ddl, place))
    }

    /// As the two below: `None` if even the table's name cannot be read.
    fn create_table(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        modifiers: &Modifiers,
        is_whole: bool,
    ) -> Option<bool> {
        let yields = cursor.eat_condition();
        let mut table = self.new_table(&mut cursor)?;
        let place = table.place.clone();
        let is_message = !matches!(cursor.peek(), "(" | "AS" | "");
        if is_message && self.script.certainty != Certainty::Runs {
            return Some(true);
        }
        let body = if is_whole { self.table_body(cursor) } else { Err(UNREADABLE) };
        let was_read = body != Err(UNREADABLE);
        match body {
            Ok(false) if !modifiers.unlogged => {
                table.columns = Arc::new(self.columns.drain(..).collect());
                match table.check_limits() {
                    Ok(()) => self.changes.iter().for_each(|change| table.apply(change, &place)),
                    Err(cause) => table.make_unknown(&place, &cause),
                }
            }
            Err(cause) if !modifiers.unlogged => table.make_unknown(&place, cause),
            _ => table = table.into_other_object("it is a temporary or an external table"),
        }
        if modifiers.replace {
            self.step(table.name.clone(), Action::Drop, place);
        }
        self.script.create(table, yields);
        Some(was_read)
    }

    /// Tells whether the table is external, or why it is unknown.
    fn table_body(&mut self, mut cursor: Cursor<'_, 'a>) -> Result<bool, &'static str> {
        const BORROWED: &str = "it takes its columns from a query, a type or another table";
        if cursor.eat_all(&["SHARING", "="]) {
            cursor.take_until(|rest| rest.peek() == "(");
        }
        let Some(elements) = cursor.group() else {
            let is_borrowed = ["AS", "OF", "LIKE", "SELECT"].iter().any(|word| cursor.has(word));
            return Err(if is_borrowed { BORROWED } else { UNREADABLE });
        };
        let mut parents = None;
        let mut is_partitioned = false;
        while !cursor.is_empty() {
            match (cursor.step(), cursor.peek()) {
                ("AS", "SELECT" | "WITH") => return Err(BORROWED),
                ("AS", "(") if matches!(cursor.at(1), "SELECT" | "WITH") => return Err(BORROWED),
                ("SELECT", _) if self.script.database == Database::MySql => return Err(BORROWED),
                ("ORGANIZATION", "EXTERNAL") => return Ok(true),
                ("PARTITION", "BY") => is_partitioned = true,
                ("INHERITS", "(") => parents = cursor.group(),
                _ => {}
            }
        }
        for mut parent in parents.into_iter().flat_map(Cursor::items) {
            self.inherit(&mut parent).ok_or(BORROWED)?;
        }
        let inherited = self.columns.len();
        for element in elements.items() {
            if element.peek() == "LIKE" {
                return Err(BORROWED);
            }
            self.element(element).ok_or(UNREADABLE)?;
        }
        self.merge_inherited(inherited);
        self.changes.extend(is_partitioned.then_some(Change::Partition));
        if self.columns.is_empty() { Err("it has no columns") } else { Ok(false) }
    }

    /// PostgreSQL's INHERITS passes on columns, but not keys.
    fn inherit(&mut self, parent: &mut Cursor<'_, 'a>) -> Option<()> {
        let name = self.full_name(parent)?;
        let draft = &mut self.script.draft;
        let parent = draft.find(&name).first().and_then(|&slot| draft.get(slot))?;
        let inherited =
            |column: &Column| Column { flags: column.flags & !flag::IDENTITY, ..column.clone() };
        self.columns.extend(parent.columns().iter().map(inherited));
        (parent.is_known() && self.columns.len() <= crate::MAX_COLUMNS).then_some(())
    }

    /// A column that is declared again keeps its inherited position.
    fn merge_inherited(&mut self, inherited: usize) {
        if inherited > 0 {
            for column in self.columns.split_off(inherited) {
                match self.columns[..inherited].iter_mut().find(|old| old.name == column.name) {
                    Some(old) => old.flags |= column.flags,
                    None => self.columns.push(column),
                }
            }
        }
    }

    fn create_index(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        modifiers: &Modifiers,
        is_whole: bool,
    ) -> Option<bool> {
        cursor.eat("CONCURRENTLY");
        cursor.eat_condition();
        let start = cursor;
        let name = if cursor.peek() == "ON" { None } else { self.full_name(&mut cursor) };
        let place = self.place_between(start, cursor)?;
        while cursor.step() != "ON" {
            cursor.kind()?;
        }
        if cursor.peek() == "CLUSTER" && cursor.at(1) != "(" {
            return Some(true);
        }
        cursor.eat("ONLY");
        let table = self.full_name(&mut cursor)?;
        let kind = if modifiers.unique { IndexKind::UniqueIndex } else { IndexKind::NonUnique };
        let mut index = Index::new(name.map(|name| name.table), kind, place.clone());
        // A table alias, or USING btree.
        while cursor.kind() == Some(Kind::Word) {
            cursor.step();
        }
        let names = self.index_columns(&mut cursor, &mut index).filter(|_| is_whole);
        let was_read = names.is_some();
        let change = match names {
            // A bitmap join index is on the columns of other tables.
            Some(_) if cursor.has("FROM") && !modifiers.unique => return Some(true),
            Some(names) => {
                index.partial = cursor.has("WHERE");
                index.visible = !cursor.has("INVISIBLE");
                index.enabled = !cursor.has("UNUSABLE");
                Change::AddIndex(index, names)
            }
            None if modifiers.unique => Change::Unknown(UNREADABLE),
            None => return Some(false),
        };
        self.step(table, Action::Alter(vec![change]), place);
        Some(was_read)
    }

    fn alter_table(&mut self, mut cursor: Cursor<'_, 'a>, is_whole: bool) -> Option<bool> {
        cursor.eat_condition();
        cursor.eat("ONLY");
        let (name, place) = self.placed_name(&mut cursor)?;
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

    /// `None` for what does not bear on keys.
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

/// Moves to the kind of object, which is within a few words even after `DEFINER = user@host`.
fn modifiers(cursor: &mut Cursor<'_, '_>) -> Modifiers {
    let mut modifiers = Modifiers::default();
    let mut is_global = false;
    loop {
        match cursor.peek() {
            "UNIQUE" => modifiers.unique = true,
            "REPLACE" => modifiers.replace = true,
            "GLOBAL" => is_global = true,
            "TEMPORARY" | "TEMP" if !is_global => modifiers.outside_schemas = true,
            "PUBLIC" | "VOLATILE" => modifiers.outside_schemas = true,
            "TEMPORARY" | "TEMP" | "FOREIGN" | "EXTERNAL" | "UNLOGGED" => modifiers.unlogged = true,
            "ALGORITHM" | "DEFINER" | "SQL" => {
                let objects = ["VIEW", "PROCEDURE", "FUNCTION", "TRIGGER", "EVENT"];
                cursor.take_until(|rest| objects.contains(&rest.peek()));
                continue;
            }
            "OR" | "ALTER" | "NO" | "FORCE" | "NOFORCE" | "EDITIONABLE" | "NONEDITIONABLE"
            | "EDITIONING" | "BITMAP" | "CLUSTERED" | "NONCLUSTERED" | "FULLTEXT" | "SPATIAL"
            | "LOCAL" | "PRIVATE" | "SHARDED" | "DUPLICATED" | "IMMUTABLE" | "BLOCKCHAIN"
            | "MULTISET" | "SET" | "JSON" | "COLLECTION" | "RELATIONAL" | "DUALITY"
            | "RECURSIVE" => {}
            _ => return modifiers,
        }
        cursor.step();
    }
}
