//! Finds the DDL in a script, among client commands, data and procedural code.
//!
//! Blocks are not matched. CREATE, ALTER and DROP start a statement wherever they appear, so the
//! reader recovers from a missing terminator or an unknown command.

use gglint_names::{Database, Text};

use super::cursor::Cursor;
use super::lexer::{Kind, Token, Tokens};
use super::{Certainty, Reader};
use crate::MAX_STATEMENT_TOKENS;
use crate::invalid_utf8::{NOT_UTF8, is_undecoded};

#[derive(Debug, Default)]
pub(super) struct ScanState {
    /// How many strings enclose the current text.
    pub depth: u8,
    /// True inside the rows that follow COPY … FROM stdin.
    pub in_rows: bool,
    /// True inside a statement whose strings are data.
    pub in_data: bool,
    pub in_routine: bool,
    /// True if a string in this block starts an ALTER TABLE without a table name.
    pub has_unnamed_alter: bool,
    /// What MySQL's DELIMITER set, unless it is `;`.
    pub delimiter: Option<Text>,
}

/// How a statement's tokens came to an end.
enum End<'a> {
    Before(Token<'a>),
    OfText,
}

impl<'a> Reader<'_, 'a> {
    /// Reads the chunk, and returns the number of bytes used. The rest is an unfinished statement
    /// or string.
    pub(super) fn chunk(&mut self, is_last: bool) -> usize {
        let used = self.scan(self.upper, is_last).map_or(self.upper.len(), |at| self.offset(at));
        self.locate(used);
        self.script.position.offset = 0;
        used
    }

    /// Reads the statements in `upper`. Returns the token to resume from if the last one is
    /// unfinished.
    pub(super) fn scan(&mut self, upper: &'a str, is_last: bool) -> Option<&'a str> {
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
                self.report_undecoded_keyword(&statement);
                continue;
            }
            self.report_undecoded_keyword(&[token]);
            match token.kind {
                Kind::Unclosed if is_last => return self.unclosed(token, tokens.rest()),
                Kind::Unclosed => return Some(token.text),
                Kind::String => self.string(token),
                Kind::Semicolon => self.script.scan_state.in_data = false,
                Kind::Word | Kind::Symbol => self.command(token, &mut tokens),
                _ => {}
            }
            if let Some(delimiter) = self.script.scan_state.delimiter.as_deref()
                && (token.text.ends_with(delimiter)
                    || self.upper[self.offset(token.text)..].starts_with(delimiter))
            {
                self.script.scan_state.in_routine = false;
            }
            next = tokens.next();
        }
        None
    }

    /// A no-break space of another encoding joins two words, and so hides a table or a key.
    fn report_undecoded_keyword(&mut self, tokens: &[Token<'a>]) {
        if !self.has_undecoded || self.script.scan_state.in_data {
            return;
        }
        let is_keyword = |word| {
            matches!(
                word,
                "CREATE" | "ALTER" | "TABLE" | "INDEX" | "UNIQUE" | "PRIMARY" | "KEY" | "NULL"
            )
        };
        let joined = tokens.iter().find(|token| {
            token.kind == Kind::Word
                && is_undecoded(token.text)
                && token.text.split(char::REPLACEMENT_CHARACTER).any(is_keyword)
        });
        if let Some(token) = joined {
            let place = self.place_of(token.text, token.text);
            self.script.problem(&place, NOT_UTF8);
            self.script.record_key_for_unknown_table(place);
        }
    }

    /// Collects a statement's tokens and matches its parentheses. The flag says whether they all
    /// match.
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
        if script.scan_state.depth == 0 {
            // In other databases a routine can hold DDL only inside a string.
            script.scan_state.in_routine &=
                script.database == Database::SqlServer || script.scan_state.delimiter.is_some();
            (script.scan_state.in_data, script.scan_state.has_unnamed_alter) = (false, false);
            if script.scan_state.in_routine {
                script.certainty = Certainty::Stored;
            }
        }
        let was_read = self.statement(statement, is_whole);
        self.script.certainty = outer;
        if !was_read || self.script.scan_state.in_routine {
            let strings = statement.0.iter().filter(|token| token.kind == Kind::String);
            strings.for_each(|&token| self.string(token));
        }
        // In PostgreSQL the routine's whole body was one string, so the routine has ended.
        self.script.scan_state.in_routine &= self.script.database != Database::PostgreSql;
    }
}
