//! The clauses that give a MySQL or SQL Server column its character set.

use gglint_names::Database;

use super::Reader;
use super::cursor::Cursor;
use crate::capacity::Repertoire;
use crate::type_table::repertoire_named;

impl<'a> Reader<'_, 'a> {
    /// The characters of the CHARACTER SET, CHARSET or COLLATE clause that starts here, if one does.
    pub(super) fn repertoire_at(&self, mut cursor: Cursor<'_, 'a>) -> Option<Repertoire> {
        let has_clauses = matches!(self.script.database, Database::MySql | Database::SqlServer);
        let starts = has_clauses
            && (cursor.eat_all(&["CHARACTER", "SET"])
                || cursor.eat("CHARSET")
                || cursor.eat("COLLATE"));
        starts.then(|| {
            cursor.eat("=");
            repertoire_named(cursor.peek().trim_matches(['\'', '"', '`']))
        })
    }

    /// Gives the table's character set to the columns that name none of their own.
    pub(super) fn inherit_repertoire(&mut self, repertoire: Repertoire) {
        for column in &mut self.columns {
            self.script.types.inherit_repertoire(column, repertoire);
        }
    }
}
