//! Reads names, and works out their lines and columns.

use gglint_names::{Database, TableName, Text};

use super::Reader;
use super::cursor::Cursor;
use super::lexer::Kind;
use crate::Place;
use crate::change::Names;

/// The line and column of the last name that was located. It only moves forward, so each byte is
/// counted once.
#[derive(Debug, Default)]
pub(super) struct Position {
    pub offset: usize,
    line: u32,
    column: u32,
}

impl<'a> Reader<'_, 'a> {
    /// Where a slice of the upper-case text starts.
    #[inline]
    pub(super) fn offset(&self, slice: &str) -> usize {
        slice.as_ptr() as usize - self.upper.as_ptr() as usize
    }

    /// The text from the start of one token to the end of another, in the file's letter case.
    #[inline]
    pub(super) fn written(&self, first: &str, last: &str) -> &'a str {
        &self.text[self.offset(first)..self.offset(last) + last.len()]
    }

    /// The line and the column of an offset.
    #[inline]
    pub(super) fn locate(&mut self, offset: usize) -> (u32, u32) {
        let at = &mut self.script.position;
        let mut passed = self.text.as_bytes().get(at.offset..offset).unwrap_or_default();
        at.offset += passed.len();
        if let Some(last) = memchr::memrchr(b'\n', passed) {
            let earlier = passed[..last].iter().filter(|&&byte| byte == b'\n').count();
            (at.line, at.column) = (at.line.saturating_add(earlier as u32 + 1), 0);
            passed = &passed[last + 1..];
        }
        let characters = passed.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        at.column = at.column.saturating_add(characters as u32);
        (at.line.saturating_add(1), at.column.saturating_add(1))
    }

    pub(super) fn place_of(&mut self, first: &str, last: &str) -> Place {
        let (line, column) = self.locate(self.offset(first));
        let length = self.written(first, last).chars().take_while(|&c| c != '\n').count() as u32;
        Place { file: self.script.path.clone(), line, column, length }
    }

    /// The place of what was read between two states of a cursor, or else of the next token.
    pub(super) fn place_between(
        &mut self,
        from: Cursor<'_, 'a>,
        to: Cursor<'_, 'a>,
    ) -> Option<Place> {
        let last = from.0.get(from.0.len().saturating_sub(to.0.len() + 1))?;
        Some(self.place_of(from.peek(), last.text))
    }

    #[inline]
    pub(super) fn name(&self, cursor: &mut Cursor<'_, 'a>) -> Option<Text> {
        let (upper, database) = (cursor.peek(), self.script.database);
        let name = match cursor.kind()? {
            Kind::Word if database == Database::Oracle && upper.is_ascii() => upper.into(),
            Kind::Word => database.fold(self.written(upper, upper), false),
            Kind::Number if database == Database::MySql => self.written(upper, upper).into(),
            Kind::Quoted if upper.len() > 2 => {
                let inside = &self.written(upper, upper)[1..upper.len() - 1];
                let mark = &upper[upper.len() - 1..];
                if inside.as_bytes().contains(&mark.as_bytes()[0]) {
                    inside.replace(&mark.repeat(2), mark).into()
                } else if database == Database::Db2 {
                    // db2look pads schema names to eight characters.
                    inside.trim_end().into()
                } else {
                    inside.into()
                }
            }
            _ => return None,
        };
        cursor.step();
        // Part of a name is a script variable.
        let is_partial = cursor.kind() == Some(Kind::Placeholder)
            && self.offset(cursor.peek()) == self.offset(upper) + upper.len();
        (!is_partial).then_some(name)
    }

    /// A table's or an index's name, completed from the session. A schema that is a script
    /// variable counts as left out.
    pub(super) fn full_name(&self, cursor: &mut Cursor<'_, 'a>) -> Option<TableName> {
        let (mut container, mut schema) = (None, None);
        let mut is_qualified = false;
        loop {
            let part = match cursor.kind()? {
                Kind::Placeholder => {
                    cursor.step();
                    None
                }
                // SQL Server's database..table
                _ if is_qualified && cursor.peek() == "." => None,
                _ => Some(self.name(cursor)?),
            };
            if !cursor.eat(".") {
                let session = &self.script;
                return Some(TableName {
                    container: container.or_else(|| session.container.clone()),
                    schema: if is_qualified { schema } else { session.schema.clone() },
                    table: part?,
                });
            }
            (container, schema, is_qualified) = (schema, part, true);
        }
    }

    /// Column names in parentheses. What follows each, such as NO LOG, is passed over.
    pub(super) fn name_list(&self, cursor: &mut Cursor<'_, 'a>) -> Option<Names> {
        cursor.group()?.items().map(|mut item| self.name(&mut item)).collect()
    }
}
