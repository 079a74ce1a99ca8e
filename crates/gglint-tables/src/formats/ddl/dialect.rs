//! Tells which database a script is for.

use gglint_names::Database::{self, Db2, MySql, Oracle, PostgreSql, SqlServer};

use super::lexer::{Kind, Tokens};

/// Returns the dialect, and whether it is certain. Syntax that only one database accepts outranks
/// `configured`, because one folder often holds the DDL of both the source and the target.
pub(super) fn detect(upper: &str, configured: Option<Database>) -> (Database, bool) {
    let configured = configured.filter(|&database| database != Database::BigData);
    if let Some(database) = named_in_banner(upper) {
        return (database, true);
    }
    let mut guess = None;
    let mut tokens = Tokens::new(upper, Oracle);
    let (mut previous, mut follows_name) = ("", false);
    while let Some(token) = tokens.next() {
        let certain = match (previous, token.text) {
            (_, "REM" | "PROMPT" | "HOST" | "!" | "#") if tokens.began_line() => {
                tokens.skip_line();
                None
            }
            (_, "GO") if tokens.ended_batch() => Some(SqlServer),
            (_, "DELIMITER") if tokens.began_line() && previous != "," => Some(MySql),
            (_, word) if token.kind == Kind::Quoted && word.starts_with('`') => Some(MySql),
            (previous, word) => certain(previous, word, follows_name),
        };
        match certain {
            // Db2 also accepts Oracle's types.
            Some(Oracle) if configured == Some(Db2) => return (Db2, true),
            Some(database) => return (database, true),
            None if token.kind == Kind::Unclosed => break,
            None => {}
        }
        guess = match (previous, token.text) {
            (_, "DATETIME" | "TINYINT" | "ENUM") if follows_name && guess != Some(SqlServer) => {
                Some(MySql)
            }
            (_, "TEXT" | "UUID") if follows_name => {
                guess.filter(|&guess| guess != Db2).or(Some(PostgreSql))
            }
            ("DBO", ".") => Some(SqlServer),
            ("NULL", "GENERATED") => guess.or(Some(Db2)),
            _ => guess,
        };
        // A name that opens a column definition, so that its type comes next.
        follows_name = matches!(previous, "(" | "," | "ADD" | "COLUMN" | "MODIFY")
            && matches!(token.kind, Kind::Word | Kind::Quoted)
            && token.text != "COLUMN";
        previous = token.text;
    }
    (configured.or(guess).unwrap_or_default(), configured.is_some())
}

pub(super) fn named_in_banner(upper: &str) -> Option<Database> {
    upper.lines().take(4).find_map(|line| match line.strip_prefix("-- ")? {
        line if line.starts_with("POSTGRESQL DATABASE") => Some(PostgreSql),
        line if line.starts_with("MYSQL DUMP") || line.starts_with("MARIADB DUMP") => Some(MySql),
        line if line.contains("DB2LOOK") => Some(Db2),
        _ => None,
    })
}

fn certain(previous: &str, word: &str, is_type: bool) -> Option<Database> {
    Some(match (previous, word) {
        (_, "VARCHAR2" | "NVARCHAR2" | "NOVALIDATE") | ("SUPPLEMENTAL", "LOG") => Oracle,
        (":", "NEW" | "OLD") => Oracle,
        (_, "NUMBER" | "XMLTYPE") if is_type => Oracle,
        (_, "AUTO_INCREMENT" | "LONGTEXT" | "MEDIUMTEXT" | "LONGBLOB" | "MEDIUMINT") => MySql,
        (")", "ENGINE") | ("UNIQUE", "KEY") | ("INT" | "BIGINT", "UNSIGNED") => MySql,
        (_, "NONCLUSTERED" | "UNIQUEIDENTIFIER" | "DATETIME2" | "ANSI_NULLS") => SqlServer,
        ("KEY", "CLUSTERED") | ("TABLE" | "USE", "[") => SqlServer,
        ("INT" | "BIGINT", "IDENTITY") => SqlServer,
        (_, "JSONB" | "BYTEA" | "TIMESTAMPTZ" | "BIGSERIAL" | "PG_CATALOG" | "SEARCH_PATH") => {
            PostgreSql
        }
        (":", ":") | ("TABLE", "ONLY") | ("WITHOUT", "TIME") | ("DO" | "AS", "$$") => PostgreSql,
        ("CREATE", "EXTENSION") | ("REPLICA", "IDENTITY") | (")", "INHERITS") => PostgreSql,
        (_, "SERIAL") if is_type => PostgreSql,
        (_, "VARGRAPHIC" | "DBCLOB" | "DECFLOAT") => Db2,
        ("DATA", "CAPTURE") | ("FOR", "BIT") | ("ORGANIZE", "BY") => Db2,
        _ => return None,
    })
}
