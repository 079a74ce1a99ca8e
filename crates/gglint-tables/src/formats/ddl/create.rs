//! CREATE TABLE and CREATE INDEX.

use gglint_names::Database;

use super::cursor::Cursor;
use super::lexer::Kind;
use super::{Certainty, Reader, UNREADABLE};
use crate::change::Change;
use crate::column::flag;
use crate::step::Action;
use crate::{Column, Index, IndexKind, Place};

/// What stands between CREATE and the kind of object.
#[derive(Default)]
pub(super) struct Modifiers {
    unique: bool,
    replace: bool,
    /// True if no log holds the table's rows.
    unlogged: bool,
    /// True if the object belongs to one session or to every schema.
    pub outside_schemas: bool,
}

/// Moves to the kind of object, which is within a few words even after `DEFINER = user@host`.
pub(super) fn modifiers(cursor: &mut Cursor<'_, '_>) -> Modifiers {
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
            // Db2's UNIQUE WHERE NOT NULL INDEX, and whatever else may come to stand there.
            word if modifiers.unique && !matches!(word, "INDEX" | "") => {}
            _ => return modifiers,
        }
        cursor.step();
    }
}

impl<'a> Reader<'_, 'a> {
    /// Returns whether the statement could be read, or `None` if even the table's name could not.
    pub(super) fn create_table(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        modifiers: &Modifiers,
        is_whole: bool,
    ) -> Option<bool> {
        let keep_existing = cursor.eat_condition();
        let mut table = self.new_table(&mut cursor)?;
        let place = table.place.clone();
        let is_message = !matches!(cursor.peek(), "(" | "AS" | "");
        if is_message && self.script.certainty != Certainty::Runs {
            return Some(true);
        }
        let mut at_fault = place.clone();
        let body = if is_whole { self.table_body(cursor, &mut at_fault) } else { Err(UNREADABLE) };
        let was_read = body != Err(UNREADABLE);
        match body {
            Ok(false) if !modifiers.unlogged => {
                table.columns = self.columns.drain(..).collect();
                match table.check_limits() {
                    Ok(()) => self.changes.iter().for_each(|change| table.apply(change, &place)),
                    Err(cause) => table.make_unknown(&place, &cause),
                }
            }
            Err(cause) if !modifiers.unlogged => table.make_unknown(&at_fault, cause),
            _ => table.make_other_object("it is a temporary or an external table"),
        }
        if cursor.eat_all(&["PARTITION", "OF"]) {
            table.rare_facts_mut().partition_of = self.full_name(&mut cursor).map(Box::new);
        }
        if modifiers.replace {
            self.step(table.name.clone(), Action::Drop, place);
        }
        // Sharing at the end of the file would come too late to lower the peak of memory.
        self.sharing.share(&mut table.columns);
        self.script.create(table, keep_existing);
        Some(was_read)
    }

    /// Reads the columns and constraints. Returns whether the table is external, or why it is
    /// unknown. If one column or constraint is to blame, `at_fault` becomes its place.
    fn table_body(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        at_fault: &mut Place,
    ) -> Result<bool, &'static str> {
        const BORROWED: &str = crate::Problem::BORROWED;
        if cursor.eat_all(&["SHARING", "="]) {
            cursor.take_until(|rest| rest.peek() == "(");
        }
        let Some(elements) = cursor.group() else {
            let is_borrowed = ["AS", "OF", "LIKE", "SELECT"].iter().any(|word| cursor.has(word));
            return Err(if is_borrowed { BORROWED } else { UNREADABLE });
        };
        let mut parents = None;
        let mut is_partitioned = false;
        let mut repertoire = None;
        while !cursor.is_empty() {
            repertoire = repertoire.or_else(|| self.repertoire_at(cursor));
            match (cursor.step(), cursor.peek()) {
                ("AS", "SELECT" | "WITH") => return Err(BORROWED),
                ("AS", "(") if matches!(cursor.at(1), "SELECT" | "WITH") => return Err(BORROWED),
                ("SELECT", _) if self.script.database == Database::MySql => return Err(BORROWED),
                ("ORGANIZATION", "EXTERNAL") => return Ok(true),
                ("PARTITION", "BY") => is_partitioned = true,
                // A key after the columns, as Teradata writes it.
                ("UNIQUE", _) | ("PRIMARY", "KEY") => return Err(UNREADABLE),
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
            if self.element(element).is_none() {
                if !element.is_empty() {
                    *at_fault = self.place_of(element.peek(), element.peek());
                }
                return Err(UNREADABLE);
            }
        }
        self.merge_inherited(inherited);
        if let Some(repertoire) = repertoire {
            self.inherit_repertoire(repertoire);
        }
        self.changes.extend(is_partitioned.then_some(Change::Partition));
        if self.columns.is_empty() { Err("it has no columns") } else { Ok(false) }
    }

    /// PostgreSQL's INHERITS passes on columns, but not keys.
    fn inherit(&mut self, parent: &mut Cursor<'_, 'a>) -> Option<()> {
        let name = self.full_name(parent)?;
        let store = &mut self.script.store;
        let parent = store.find(&name).first().and_then(|&slot| store.get(slot))?;
        let copies = parent.columns().iter().map(|column| parent.columns.copy_of(column));
        self.columns.extend(copies.map(|it| Column { flags: it.flags & !flag::IDENTITY, ..it }));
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

    pub(super) fn create_index(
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
        while matches!(cursor.kind(), Some(Kind::Word | Kind::Quoted)) {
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
}
