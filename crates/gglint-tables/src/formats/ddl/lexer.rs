//! Splits SQL into tokens. The text is already in upper case, so keywords compare as plain strings.

use gglint_names::Database;
use logos::{Filter, Lexer, Logos};
use memchr::{memchr, memchr2, memmem};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(extras = Database)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
// MySQL runs the text inside /*!50100 ... */, so only the delimiters are skipped.
#[logos(skip r"/\*M?![0-9]*|\*/")]
pub(super) enum Kind {
    #[regex(r"[A-Z_\u{a1}-\u{fefe}\u{ff00}-\u{10ffff}][A-Z0-9_$#\u{a1}-\u{10ffff}]*")]
    Word,
    #[regex("[0-9][A-Z0-9_]*")]
    Number,
    /// A name in quotes, backticks or brackets.
    Quoted,
    String,
    /// A script variable, such as `&owner.`, `${schema}` or `$(Database)`.
    #[regex(r"&&?[A-Z0-9_]+\.?|\$\{[A-Z0-9_.:-]+\}|\$\([A-Z0-9_]+\)|\{\{ *[A-Z0-9_.]+ *\}\}")]
    Placeholder,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(";")]
    Semicolon,
    /// The mark that opens a string or a comment which does not end in this text.
    #[token("/*", block_comment)]
    Unclosed,
    #[token("--", line_comment)]
    #[token("#", hash)]
    #[regex("N?'", |lexer| string(lexer, false))]
    #[token("E'", |lexer| string(lexer, lexer.extras == Database::PostgreSql))]
    #[regex("N?Q'", q_string)]
    #[regex(r"\$([A-Z_][A-Z0-9_]*)?\$", dollar_string)]
    #[token("\"", |lexer| quoted(lexer, b'"'))]
    #[token("`", |lexer| quoted(lexer, b'`'))]
    #[token("[", bracket)]
    #[token("]", |_| Kind::Close)]
    #[regex(r"[,.=*/@:\\+-]")]
    Symbol,
}

type Sql<'a> = Lexer<'a, Kind>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// For an opening parenthesis, how many tokens later it closes.
    pub span: u32,
}

pub(super) struct Tokens<'a>(Sql<'a>);

impl<'a> Tokens<'a> {
    pub fn new(upper: &'a str, database: Database) -> Self {
        Self(Kind::lexer_with_extras(upper, database))
    }

    pub fn rest(&self) -> &'a str {
        self.0.remainder()
    }

    pub fn rest_of_line(&self) -> &'a str {
        let rest = self.rest();
        &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())]
    }

    pub fn skip_bytes(&mut self, count: usize) {
        self.0.bump(count);
    }

    pub fn skip_line(&mut self) {
        self.skip_bytes(self.rest_of_line().len());
    }

    pub fn peek(&self) -> &'a str {
        Self(self.0.clone()).next().map_or("", |token| token.text)
    }

    /// The number of blanks before the last token, if nothing else comes before it on its line.
    pub fn indentation(&self) -> Option<usize> {
        let before = self.0.source().as_bytes()[..self.0.span().start].iter().rev();
        let blanks = before.clone().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        before.copied().nth(blanks).is_none_or(|byte| byte == b'\n').then_some(blanks)
    }

    pub fn began_line(&self) -> bool {
        self.indentation().is_some()
    }

    /// Whether the last token is SQL*Plus's `/` or SQL Server's `GO`, on a line of its own.
    pub fn ended_batch(&self) -> bool {
        matches!(self.0.slice(), "/" | "GO") && self.began_line() && {
            let rest = self.rest_of_line().trim();
            rest.is_empty() || rest.starts_with("--") || rest == ";"
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let kind = self.0.next()?.unwrap_or(Kind::Symbol);
        Some(Token { kind, text: self.0.slice(), span: 0 })
    }
}

fn line_comment(lexer: &mut Sql<'_>) -> Filter<Kind> {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr(b'\n', rest).unwrap_or(rest.len()));
    Filter::Skip
}

fn hash(lexer: &mut Sql<'_>) -> Filter<Kind> {
    if lexer.extras == Database::MySql { line_comment(lexer) } else { Filter::Emit(Kind::Symbol) }
}

fn block_comment(lexer: &mut Sql<'_>) -> Filter<Kind> {
    let nests = matches!(lexer.extras, Database::PostgreSql | Database::SqlServer);
    let rest = lexer.remainder().as_bytes();
    let (mut depth, mut at) = (1, 0);
    while let Some(found) = memchr2(b'*', b'/', &rest[at..]) {
        at += found;
        match rest.get(at..at + 2) {
            Some(b"*/") if depth == 1 => {
                lexer.bump(at + 2);
                return Filter::Skip;
            }
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(b"/*") if nests => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Filter::Emit(Kind::Unclosed)
}

/// The length up to and including a closing mark that is not doubled or escaped.
fn closing(rest: &[u8], mark: u8, other: u8) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr2(mark, other, rest.get(at..)?)?;
        match rest[at] {
            b'\n' => return None,
            byte if byte == mark && rest.get(at + 1) != Some(&mark) => return Some(at + 1),
            _ => at += 2,
        }
    }
}

fn finish(lexer: &mut Sql<'_>, length: Option<usize>, kind: Kind, otherwise: Kind) -> Kind {
    let Some(length) = length else { return otherwise };
    lexer.bump(length);
    kind
}

fn string(lexer: &mut Sql<'_>, has_escapes: bool) -> Kind {
    let escape = if has_escapes || lexer.extras == Database::MySql { b'\\' } else { b'\'' };
    let length = closing(lexer.remainder().as_bytes(), b'\'', escape);
    finish(lexer, length, Kind::String, Kind::Unclosed)
}

fn string_until(lexer: &mut Sql<'_>, skipped: usize, mark: &str) -> Kind {
    let found = memmem::find(&lexer.remainder().as_bytes()[skipped..], mark.as_bytes());
    finish(lexer, found.map(|at| skipped + at + mark.len()), Kind::String, Kind::Unclosed)
}

/// Oracle's `q'[it's]'`.
fn q_string(lexer: &mut Sql<'_>) -> Kind {
    let Some(open) = lexer.remainder().chars().next() else { return Kind::Unclosed };
    let close = "[{(<".find(open).and_then(|at| "]})>".chars().nth(at)).unwrap_or(open);
    string_until(lexer, open.len_utf8(), &format!("{close}'"))
}

fn dollar_string(lexer: &mut Sql<'_>) -> Kind {
    match lexer.extras {
        Database::PostgreSql => string_until(lexer, 0, lexer.slice()),
        _ => Kind::Symbol,
    }
}

fn quoted(lexer: &mut Sql<'_>, mark: u8) -> Kind {
    let rest = lexer.remainder().as_bytes();
    if mark == b'"' && lexer.extras == Database::MySql {
        // In MySQL, text in double quotes is usually a string.
        return finish(lexer, closing(rest, mark, b'\\'), Kind::Quoted, Kind::Unclosed);
    }
    // No name is this long. The limit keeps a line full of stray quotes from taking quadratic time.
    let length = closing(&rest[..rest.len().min(512)], mark, b'\n');
    finish(lexer, length, Kind::Quoted, Kind::Symbol)
}

fn bracket(lexer: &mut Sql<'_>) -> Kind {
    if lexer.extras == Database::SqlServer { quoted(lexer, b']') } else { Kind::Open }
}
