//! Reads the text between DDL statements: client commands, data, and changes of schema.

use gglint_names::Database;

use super::Reader;
use super::cursor::Cursor;
use super::lexer::{Token, Tokens};

impl<'a> Reader<'_, 'a> {
    /// Acts on a word outside DDL.
    #[inline]
    pub(super) fn command(&mut self, token: Token<'a>, tokens: &mut Tokens<'a>) {
        let scan_state = &mut self.script.scan_state;
        match token.text {
            "," => {}
            "INSERT" | "UPDATE" | "COMMENT" | "MERGE" | "REPLACE" | "PRINT" | "RAISE" => {
                scan_state.in_data = true;
            }
            // An unindented query only prints statements. A query in a block, which may run them,
            // is indented.
            "SELECT" => scan_state.in_data |= tokens.indentation() == Some(0),
            "EXEC" | "EXECUTE" | "IMMEDIATE" => scan_state.in_data = false,
            "/" | "GO" if tokens.ended_batch() => {
                (scan_state.in_data, scan_state.in_routine, scan_state.has_unnamed_alter) =
                    (false, false, false);
            }
            _ if scan_state.depth > 0 => {}
            // The rest of a statement whose start is misspelt or lost.
            "PRIMARY"
                if !scan_state.in_routine
                    && self.script.database != Database::SqlServer
                    && Tokens::new(tokens.rest(), self.script.database)
                        .map(|next| next.text)
                        .take(2)
                        .eq(["KEY", "("]) =>
            {
                let place = self.place_of(token.text, token.text);
                self.script.record_key_for_unknown_table(place);
            }
            "SP_RENAME" => self.sp_rename(tokens),
            "USE" | "SET" => self.set_schema(token.text, tokens),
            "REM" | "REMARK" | "PROMPT" | "PRO" | "PAUSE" | "ACCEPT" | "HOST" | "SHOW"
            | "DEFINE" | "SPOOL" | "TTITLE" | "COLUMN" | "COL" | "!" | "#"
                if tokens.began_line() =>
            {
                tokens.skip_line();
            }
            "@" | "\\" | "START" | "SOURCE" | "CONNECT" | "CONN" | "DELIMITER" | "COPY"
                if tokens.began_line() =>
            {
                self.client_command(token.text, tokens);
            }
            _ => {}
        }
    }

    fn client_command(&mut self, command: &str, tokens: &mut Tokens<'a>) {
        let line = tokens.rest_of_line();
        let first = line.split_whitespace().next().unwrap_or_default();
        let script = &mut *self.script;
        match command {
            "DELIMITER" => {
                script.scan_state.delimiter =
                    Some(first.into()).filter(|_| !matches!(first, ";" | ""));
                script.scan_state.in_routine = false;
            }
            "COPY" | "\\" if line.contains("FROM STDIN") => script.scan_state.in_rows = true,
            "CONNECT" | "CONN" if !matches!(first, "BY" | "TO" | "RESET" | "RESET;") => {
                // A password follows the user's name, and is never looked at.
                let user = first.split(['/', '@', ';']).next().unwrap_or_default();
                let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '#');
                let is_owner = !matches!(user, "" | "SYS" | "SYSTEM") && user.chars().all(is_plain);
                (script.schema, script.container) = (is_owner.then(|| user.into()), None);
            }
            // Another script, which may not be among the definitions.
            "@" if script.database == Database::Oracle => script.content.may_hide_tables = true,
            "START" | "SOURCE" if first.contains(".SQL") => script.content.may_hide_tables = true,
            "\\" => script.content.may_hide_tables |= first.starts_with('I'),
            _ => return,
        }
        tokens.skip_line();
        self.skip_rows(tokens);
    }

    pub(super) fn skip_rows(&mut self, tokens: &mut Tokens<'a>) {
        if self.script.scan_state.in_rows {
            let rest = tokens.rest().as_bytes();
            let mut marks = memchr::memmem::find_iter(rest, b"\\.");
            let end = marks.find(|&at| at == 0 || rest[at - 1] == b'\n');
            self.script.scan_state.in_rows = end.is_none();
            tokens.skip_bytes(end.map_or(rest.len(), |at| at + 2));
        }
    }

    /// `USE name`, `SET search_path = name` or `SET CURRENT SCHEMA name`.
    fn set_schema(&mut self, command: &str, tokens: &Tokens<'a>) {
        let database = self.script.database;
        let is_setting = || matches!(tokens.peek(), "SEARCH_PATH" | "SCHEMA" | "CURRENT");
        if command == "SET" && !is_setting() {
            return;
        }
        let next: Vec<_> = Tokens::new(tokens.rest(), database).take(5).collect();
        let mut cursor = Cursor(&next);
        let applies = match command {
            "USE" if database == Database::MySql => tokens.began_line() || cursor.at(1) == ";",
            "USE" => database != Database::SqlServer && cursor.at(1) == ";",
            _ => {
                cursor.eat("CURRENT");
                matches!(cursor.step(), "SEARCH_PATH" | "SCHEMA")
                    && (cursor.eat("=") || cursor.eat("TO") || database == Database::Db2)
            }
        };
        if applies {
            // With several schemas on the path, a name can mean any of them.
            let name = self.name(&mut cursor);
            self.script.schema = name.filter(|_| !cursor.eat(",") || cursor.eat("PG_CATALOG"));
        }
    }
}
