//! Column definitions.

use gglint_names::Database;

use super::Reader;
use super::constraint::Owner;
use super::cursor::Cursor;
use super::lexer::Kind;
use crate::Column;
use crate::change::{Change, ColumnEdit};
use crate::column::flag;

/// Whether a word starts something that a column definition can say after the type.
pub(super) fn starts_attribute(word: &str) -> bool {
    matches!(
        word,
        "NOT"
            | "NULL"
            | "DEFAULT"
            | "CONSTRAINT"
            | "PRIMARY"
            | "UNIQUE"
            | "REFERENCES"
            | "CHECK"
            | "FOREIGN"
            | "GENERATED"
            | "AS"
            | "VISIBLE"
            | "INVISIBLE"
            | "COLLATE"
            | "ENCRYPT"
            | "DECRYPT"
    )
}

fn is_state(word: &str) -> bool {
    matches!(
        word,
        "ENABLE"
            | "DISABLE"
            | "VALIDATE"
            | "NOVALIDATE"
            | "RELY"
            | "NORELY"
            | "DEFERRABLE"
            | "INITIALLY"
            | "IMMEDIATE"
            | "DEFERRED"
    )
}

impl<'a> Reader<'_, 'a> {
    /// One entry of a table's body: a column or a constraint.
    pub(super) fn element(&mut self, cursor: Cursor<'_, 'a>) -> Option<()> {
        if self.is_constraint(cursor) {
            return self.table_constraint(cursor);
        }
        let (column, _) = self.column(cursor, true)?;
        self.columns.push(column);
        Some(())
    }

    /// A column as MODIFY or ALTER COLUMN writes it, which changes only what it mentions.
    pub(super) fn modified_column(&mut self, cursor: Cursor<'_, 'a>) -> Option<()> {
        let before = self.changes.len();
        let (column, mut clear) = self.column(cursor, false)?;
        match self.script.database {
            Database::MySql => clear = !(flag::QUOTED | flag::RELATIVE),
            Database::SqlServer => clear |= flag::NOT_NULL,
            _ => {}
        }
        let has_type = !column.data_type().text.is_empty();
        let declared = has_type.then_some((column.declared.clone(), column.line, column.offset));
        let set = column.flags & !flag::QUOTED;
        let edit = ColumnEdit { name: column.name.clone(), declared, set, clear };
        self.changes.insert(before, Change::EditColumn(edit));
        Some(())
    }

    /// Reads a column definition. Returns the column, and the flags that the definition turns off.
    fn column(&mut self, mut cursor: Cursor<'_, 'a>, is_new: bool) -> Option<(Column, u16)> {
        let quoted = if cursor.kind()? == Kind::Quoted { flag::QUOTED } else { 0 };
        let (line, offset) = self.locate(self.offset(cursor.peek()));
        let name = self.name(&mut cursor)?;
        if is_new && cursor.is_empty() {
            return None;
        }
        let type_name = cursor.peek();
        let written = self.type_text(&mut cursor)?;
        let offset = offset.try_into().unwrap_or(u16::MAX);
        let typed_name = self.script.types.typed_name(name, written);
        let mut column = Column { typed_name, line, offset, flags: quoted };
        if type_name.contains("SERIAL") && column.data_type().scale == Some(0) {
            column.flags |= flag::IDENTITY | flag::NOT_NULL;
        }
        let cleared = self.attributes(cursor, &mut column)?;
        Some((column, cleared))
    }

    /// Reads a type. The text is empty if the type is left out, as for a virtual column, or is a
    /// script variable.
    pub(super) fn type_text(&self, cursor: &mut Cursor<'_, 'a>) -> Option<&'a str> {
        let start = *cursor;
        match cursor.kind() {
            // PRIMARY or FOREIGN, misspelt.
            _ if cursor.peek() == "KEY" => return None,
            Some(Kind::Word) if !starts_attribute(cursor.peek()) && cursor.peek() != "DROP" => {}
            Some(Kind::Quoted) => {}
            Some(Kind::Word) | None => return Some(""),
            Some(Kind::Placeholder) => {
                cursor.step();
                cursor.group();
                return Some("");
            }
            Some(_) => return None,
        }
        let first = cursor.step();
        let mut previous = first;
        loop {
            let continues = match cursor.peek() {
                "" | "NOT" => false,
                "(" | "[" | "." | "PRECISION" | "VARYING" | "UNSIGNED" | "SIGNED" | "ZEROFILL"
                | "ARRAY" | "LARGE" | "OBJECT" => true,
                _ if matches!(previous, "." | "REF" | "NATIONAL") => true,
                "RAW" | "VARCHAR" | "VARBINARY" | "VARGRAPHIC" => previous == "LONG",
                "WITH" | "WITHOUT" => matches!(cursor.at(1), "TIME" | "LOCAL"),
                "LOCAL" | "TIME" | "ZONE" => first.starts_with("TIME"),
                "YEAR" | "MONTH" | "DAY" | "HOUR" | "MINUTE" | "SECOND" | "TO" => {
                    first == "INTERVAL"
                }
                "FOR" => cursor.at(2) == "DATA",
                "BIT" | "SBCS" | "MIXED" | "DATA" => cursor.at(1) == "DATA" || previous != first,
                _ => false,
            };
            if !continues {
                return Some(self.written(first, start.at(start.0.len() - cursor.0.len() - 1)));
            }
            previous = cursor.step();
        }
    }

    /// Reads what follows the type, and returns the flags that are turned off. A word that is out
    /// of place may be a misspelt key or a missing comma, so it is not passed over.
    pub(super) fn attributes(
        &mut self,
        mut cursor: Cursor<'_, 'a>,
        column: &mut Column,
    ) -> Option<u16> {
        let database = self.script.database;
        let mut cleared = 0;
        let mut set = |column: &mut Column, flags: u16, is_on: bool| {
            column.flags = if is_on { column.flags | flags } else { column.flags & !flags };
            cleared |= if is_on { 0 } else { flags };
        };
        // True inside a clause whose words can be ignored, such as an expression.
        let mut is_loose = false;
        while !cursor.is_empty() {
            let start = cursor;
            match cursor.step() {
                "NOT" if cursor.eat("NULL") => {
                    let mut is_enabled = true;
                    while is_state(cursor.peek()) {
                        is_enabled &= cursor.step() != "DISABLE";
                    }
                    set(column, flag::NOT_NULL, is_enabled);
                }
                "NULL" => set(column, flag::NOT_NULL, false),
                "DEFAULT" => {
                    if cursor.eat_all(&["ON", "NULL"]) {
                        set(column, flag::NOT_NULL, true);
                    }
                    set(column, flag::DEFAULT, !cursor.eat("NULL"));
                    is_loose = true;
                }
                "CONSTRAINT" if matches!(cursor.at(1), "NOT" | "NULL" | "DEFAULT") => {
                    cursor.step();
                }
                "CONSTRAINT" | "PRIMARY" | "UNIQUE" | "REFERENCES" | "CHECK" | "FOREIGN" => {
                    cursor = start;
                    self.constraint(&mut cursor, Owner::Column(&column.name))?;
                }
                "KEY" if database == Database::MySql => {
                    cursor = start;
                    self.constraint(&mut cursor, Owner::Column(&column.name))?;
                }
                "GENERATED" => {
                    let _ = cursor.eat("ALWAYS") || cursor.eat_all(&["BY", "DEFAULT"]);
                    cursor.eat_all(&["ON", "NULL"]);
                    is_loose = true;
                }
                "IDENTITY" | "AUTO_INCREMENT" => {
                    set(column, flag::IDENTITY | flag::NOT_NULL, true);
                    is_loose = true;
                }
                "AS" if cursor.peek() == "IDENTITY" => {}
                "AS" => {
                    let is_stored = database == Database::Db2 || cursor.peek() == "ROW";
                    set(column, if is_stored { flag::STORED } else { flag::VIRTUAL }, true);
                    is_loose = true;
                }
                "STORED" | "PERSISTED" | "PERSISTENT" | "MATERIALIZED" => {
                    set(column, flag::VIRTUAL, false);
                    set(column, flag::STORED, true);
                }
                "INVISIBLE" | "HIDDEN" => set(column, flag::INVISIBLE, true),
                "VISIBLE" => set(column, flag::INVISIBLE, false),
                "DROP" if cursor.eat("IDENTITY") => set(column, flag::IDENTITY, false),
                "AFTER" => drop(cursor.step()),
                // NULL in a CASE expression says nothing about the column.
                "IS" => drop((cursor.eat("NOT"), cursor.eat("NULL"))),
                "THEN" | "ELSE" => drop(cursor.eat("NULL")),
                "COLLATE" | "CHARACTER" | "CHARSET" => {
                    if let Some(repertoire) = self.repertoire_at(start) {
                        self.script.types.inherit_repertoire(column, repertoire);
                    }
                    is_loose = true;
                }
                "COMMENT" | "ON" | "ENCRYPT" | "DECRYPT" | "ENCRYPTED" | "MASKED" | "SORT"
                | "WITH" | "SCOPE" | "DOMAIN" | "ANNOTATIONS" | "RESERVABLE" | "BINARY"
                | "ROWGUIDCOL" | "SPARSE" | "FILESTREAM" | "INDEX" | "STORAGE" | "COMPRESSION"
                | "COMPRESSED" | "COMPRESS" | "COLUMN_FORMAT" | "SRID" | "FIRST" | "LOGGED"
                | "COMPACT" | "INLINE" | "IMPLICITLY" | "CCSID" | "FORMAT" | "CASESPECIFIC"
                | "TITLE" | "USING" | "NO" | "EXCEPTIONS" | "VIRTUAL" | "ALLOCATE" | "LOB"
                | "ENABLE" | "WITHOUT" | "NOT" => is_loose = true,
                _ if is_loose => {}
                _ => return None,
            }
        }
        Some(cleared)
    }
}
