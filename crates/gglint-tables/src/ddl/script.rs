//! Finds the DDL in a script, among client commands, data and procedural code.
//!
//! Blocks are not matched up. CREATE, ALTER and DROP start a statement wherever they stand, so a
//! missing terminator or an unknown command costs nothing.

use gglint_names::{Database, Text};

use super::cursor::Cursor;
use super::lexer::{Kind, Token, Tokens};
use super::{Certainty, Reader};
use crate::MAX_STATEMENT_TOKENS;

/// Strings within strings are searched this deep.
const MAX_DEPTH: u8 = 3;

#[derive(Debug, Default)]
pub(super) struct Stream {
    /// How many strings enclose the text in hand.
    pub depth: u8,
    /// In the rows that follow COPY … FROM stdin.
    in_rows: bool,
    /// In a statement whose strings are data.
    in_data: bool,
    pub in_routine: bool,
    /// In this block, a string began to alter a table that it does not name.
    pub has_unnamed_alter: bool,
    /// What MySQL's DELIMITER set, unless it is `;`.
    delimiter: Option<Text>,
}

/// How a statement's tokens came to an end.
enum End<'a> {
    Before(Token<'a>),
    OfText,
}

impl<'a> Reader<'_, 'a> {
    /// Gives the number of bytes used. The rest is a statement or a string that goes on.
    pub(super) fn chunk(&mut self, is_last: bool) -> usize {
        let used = self.scan(self.upper, is_last).map_or(self.upper.len(), |at| self.offset(at));
        self.locate(used);
        self.script.position.offset = 0;
        used
    }

    /// Gives the token from which to scan again when there is more text.
    fn scan(&mut self, upper: &'a str, is_last: bool) -> Option<&'a str> {
        let mut tokens = Tokens::new(upper, self.script.database);
        let mut statement = Vec::new();
        self.skip_rows(&mut tokens);
        let mut next = tokens.next();
        while let Some(token) = next {
            if matches!(token.text, "CREATE" | "ALTER" | "DROP" | "RENAME") {
                let (end, is_whole) = self.collect(token, &mut tokens, &mut statement);
                next = match end {
                    End::Before(next) if next.kind != Kind::Unclosed || is_last => Some(next),
                    End::OfText if is_last => None,
                    _ => return Some(token.text),
                };
                self.run(Cursor(&statement), is_whole);
                continue;
            }
            match token.kind {
                Kind::Unclosed if is_last => return self.unclosed(token, tokens.rest()),
                Kind::Unclosed => return Some(token.text),
                Kind::String => self.string(token),
                Kind::Semicolon => self.script.stream.in_data = false,
                Kind::Word | Kind::Symbol => self.command(token, &mut tokens),
                _ => {}
            }
            if let Some(delimiter) = self.script.stream.delimiter.as_deref()
                && (token.text.ends_with(delimiter)
                    || self.upper[self.offset(token.text)..].starts_with(delimiter))
            {
                self.script.stream.in_routine = false;
            }
            next = tokens.next();
        }
        None
    }

    /// Gathers a statement and matches its parentheses. Also tells whether they all match.
    fn collect(
        &self,
        first: Token<'a>,
        tokens: &mut Tokens<'a>,
        statement: &mut Vec<Token<'a>>,
    ) -> (End<'a>, bool) {
        statement.clear();
        statement.push(first);
        let mut open = smallvec::SmallVec::<[u32; 8]>::new();
        let mut is_whole = true;
        while let Some(token) = tokens.next() {
            let count = statement.len();
            let ends = match token.kind {
                Kind::Semicolon | Kind::Unclosed => true,
                Kind::Word | Kind::Symbol => {
                    self.ends_statement(token, statement[count - 1], tokens, open.is_empty())
                }
                _ => false,
            };
            if ends {
                let is_whole = is_whole && open.is_empty() && token.kind != Kind::Unclosed;
                return (End::Before(token), is_whole);
            } else if count == MAX_STATEMENT_TOKENS {
                is_whole = false;
                continue;
            } else if token.kind == Kind::Open {
                open.push(count as u32);
            } else if token.kind == Kind::Close {
                match open.pop() {
                    Some(at) => statement[at as usize].span = count as u32 - at,
                    None => is_whole = false,
                }
            }
            statement.push(token);
        }
        (End::OfText, is_whole && open.is_empty())
    }

    #[inline]
    fn ends_statement(
        &self,
        token: Token<'a>,
        previous: Token<'a>,
        tokens: &Tokens<'a>,
        is_outermost: bool,
    ) -> bool {
        let database = self.script.database;
        match token.text {
            // USING INDEX (CREATE INDEX …)
            "CREATE" => previous.kind != Kind::Open,
            // In MySQL these are also actions of ALTER TABLE, and in Oracle DROP INDEX is.
            "ALTER" | "DROP" if tokens.peek() == "INDEX" => {
                database != Database::MySql
                    && tokens.began_line()
                    && Tokens::new(tokens.rest(), database)
                        .nth(1)
                        .is_some_and(|name| name.kind != Kind::Semicolon)
            }
            "ALTER" => matches!(tokens.peek(), "TABLE" | "SESSION"),
            "DROP" => {
                database != Database::PostgreSql && tokens.began_line() && tokens.peek() == "TABLE"
            }
            "/" | "GO" => tokens.ended_batch(),
            "INSERT" | "GRANT" => is_outermost && tokens.began_line(),
            "COMMENT" => is_outermost && tokens.peek() == "ON",
            "PROMPT" | "REM" => is_outermost && previous.kind == Kind::Close && tokens.began_line(),
            "BEGIN" | "END" | "ELSE" | "IF" | "EXEC" | "EXECUTE" | "PRINT" | "UPDATE" | "USE" => {
                database == Database::SqlServer && is_outermost && tokens.began_line()
            }
            _ => false,
        }
    }

    fn run(&mut self, statement: Cursor<'_, 'a>, is_whole: bool) {
        let script = &mut *self.script;
        let outer = script.certainty;
        if script.stream.depth == 0 {
            // Elsewhere a routine holds no bare DDL, or only in a string.
            script.stream.in_routine &=
                script.database == Database::SqlServer || script.stream.delimiter.is_some();
            (script.stream.in_data, script.stream.has_unnamed_alter) = (false, false);
            if script.stream.in_routine {
                script.certainty = Certainty::Stored;
            }
        }
        let was_read = self.statement(statement, is_whole);
        self.script.certainty = outer;
        if !was_read || self.script.stream.in_routine {
            let strings = statement.0.iter().filter(|token| token.kind == Kind::String);
            strings.for_each(|&token| self.string(token));
        }
        // There the whole body was one string.
        self.script.stream.in_routine &= self.script.database != Database::PostgreSql;
    }

    /// Looks for dynamic SQL in a string.
    fn string(&mut self, token: Token<'a>) {
        let text = token.text;
        // Data is passed over, unless a stray quote has turned statements into a string. Then
        // what should have been a string touches it.
        let (before, after) =
            (&self.upper[..self.offset(text)], &self.upper[self.offset(text) + text.len()..]);
        let touches_word =
            before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if text.len() < 12 || (self.script.stream.in_data && !touches_word) {
            return;
        }
        let inside = match text.strip_prefix('$').and_then(|rest| rest.find('$')) {
            Some(tag) => &text[tag + 2..text.len() - tag - 2],
            None => text.split_once('\'').map_or(text, |(_, rest)| &rest[..rest.len() - 1]),
        };
        let is_q_string = text.trim_start_matches('N').starts_with('Q');
        let trimmed = inside.get(1..inside.len().saturating_sub(1)).filter(|_| is_q_string);
        self.scan_dynamic(trimmed.unwrap_or(inside));
        let has = |word| inside.contains(word);
        if self.script.stream.has_unnamed_alter
            && !self.script.stream.in_routine
            && (has("PRIMARY KEY") || has("UNIQUE"))
            && !(has("DROP") || has("DISABLE"))
        {
            let place = self.place_of(text, text);
            self.script.doubt_keys(place);
        }
    }

    fn scan_dynamic(&mut self, upper: &'a str) {
        let script = &mut *self.script;
        if script.stream.depth < MAX_DEPTH {
            let outer = (script.certainty, script.stream.in_data, script.stream.in_routine);
            script.certainty = if outer.2 { Certainty::Stored } else { Certainty::Dynamic };
            script.stream.in_data = false;
            script.stream.depth += 1;
            self.scan(upper, true);
            let script = &mut *self.script;
            script.stream.depth -= 1;
            (script.certainty, script.stream.in_data, script.stream.in_routine) = outer;
        }
    }

    /// No statement after an unclosed quote can be trusted, so the tables they touch are unknown.
    fn unclosed(&mut self, mark: Token<'a>, rest: &'a str) -> Option<&'a str> {
        if self.script.stream.depth == 0 {
            let place = self.place_of(mark.text, mark.text);
            self.script.problem(&place, "this quote or comment is never closed");
            self.script.stream.in_routine = false;
            self.script.distrust = "this statement follows a quote or comment that is never closed";
            self.scan_dynamic(rest);
        }
        None
    }

    /// Acts on a word outside DDL.
    #[inline]
    fn command(&mut self, token: Token<'a>, tokens: &mut Tokens<'a>) {
        let stream = &mut self.script.stream;
        match token.text {
            "," => {}
            "INSERT" | "UPDATE" | "COMMENT" | "MERGE" | "REPLACE" | "PRINT" | "RAISE" => {
                stream.in_data = true;
            }
            // A query that only prints statements. In a block it would be indented.
            "SELECT" => stream.in_data |= tokens.indentation() == Some(0),
            "EXEC" | "EXECUTE" | "IMMEDIATE" => stream.in_data = false,
            "/" | "GO" if tokens.ended_batch() => {
                (stream.in_data, stream.in_routine, stream.has_unnamed_alter) =
                    (false, false, false);
            }
            _ if stream.depth > 0 => {}
            // The rest of a statement whose start is misspelt or lost.
            "PRIMARY"
                if !stream.in_routine
                    && self.script.database != Database::SqlServer
                    && Tokens::new(tokens.rest(), self.script.database)
                        .map(|next| next.text)
                        .take(2)
                        .eq(["KEY", "("]) =>
            {
                let place = self.place_of(token.text, token.text);
                self.script.doubt_keys(place);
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
                script.stream.delimiter = Some(first.into()).filter(|_| !matches!(first, ";" | ""));
                script.stream.in_routine = false;
            }
            "COPY" | "\\" if line.contains("FROM STDIN") => script.stream.in_rows = true,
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

    fn skip_rows(&mut self, tokens: &mut Tokens<'a>) {
        if self.script.stream.in_rows {
            let rest = tokens.rest().as_bytes();
            let mut marks = memchr::memmem::find_iter(rest, b"\\.");
            let end = marks.find(|&at| at == 0 || rest[at - 1] == b'\n');
            self.script.stream.in_rows = end.is_none();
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
