//! Cuts text into lexemes, with no knowledge of the statement that they stand in.

use std::ops::Range;

use gglint_names::is_one_of;
use logos::Logos;

use crate::text::{ends_with_caseless, is_word_byte, line_len, word_len};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x0B\x0C\x1A]+")]
#[logos(
    subpattern letter = r"[A-Za-z0-9_\u{A1}-\u{1FFF}\u{3003}-\u{FEFE}\u{FF21}-\u{FFFD}\u{10000}-\u{10FFFF}]"
)]
#[logos(subpattern variable = r"[A-Z][A-Z0-9_]*[A-Z0-9]")]
pub(crate) enum Kind {
    #[regex(r"[\r\n][ \t\r\n]*")]
    Newline,
    #[token("--")]
    Comment,
    /// A name, a keyword or a whole number.
    #[regex(r"(?&letter)((?&letter)|[#$])*")]
    Word,
    #[regex(r"@[A-Za-z0-9_]+")]
    Function,
    /// `'text'`
    #[token("'")]
    String,
    /// `"text"`
    #[token("\"")]
    Quoted,
    /// Text with a curly quote at either end.
    #[regex("[‘’“”]")]
    Curly,
    /// A quote with no partner on its line.
    Unclosed,
    /// The macro character, with the name after it if there is one.
    Macro,
    /// An unknown value, or a quoted text that holds one.
    #[regex(r"[$#%]\{[^{}\r\n]*\}|\$[A-Za-z0-9_]+|\$\([A-Za-z0-9_.]+\)")]
    #[regex(
        r"<[A-Za-z\u{C0}-\u{D7FF}][^<>\r\n,;()='\x22]*>|<%[^<>\r\n]*%>|\{[A-Za-z][A-Za-z0-9_]*\}"
    )]
    #[regex(r"%%?(?&variable)%%?|@@?(?&variable)@@?|##(?&variable)##")]
    #[regex(r"__(?&variable)__", priority = 20)]
    Placeholder,
    /// Jinja's `{% … %}` or `{# … #}`.
    #[regex(r"\{[{%#]")]
    Tag,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(".")]
    Dot,
    #[token("=")]
    Equal,
    #[regex(r"[-+*\\<>]|<>|!=|<=|>=")]
    Operator,
    #[token("/")]
    Slash,
    #[token("?")]
    Question,
    #[token("&")]
    Ampersand,
    /// A no-break, wide or invisible space.
    #[regex(r"[\u{A0}\u{2000}-\u{200D}\u{202F}\u{2060}\u{3000}\u{FEFF}]+")]
    OddSpace,
    /// Punctuation as an East Asian keyboard types it.
    #[regex("[，；（）＝]")]
    FullWidth,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Lexeme {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A copy looks ahead, and a change of `at` skips text or reads it again.
#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
    pub macro_char: u8,
}

pub(crate) const DEFAULT_MACRO_CHAR: u8 = b'#';
pub(crate) const BLANKS: [char; 2] = [' ', '\t'];

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, range: Range<usize>, macro_char: u8) -> Self {
        Self { text: &text[..range.end], at: range.start, macro_char }
    }

    pub fn whole(text: &'a str) -> Self {
        Self::new(text, 0..text.len(), DEFAULT_MACRO_CHAR)
    }

    #[inline]
    pub fn slice(&self, lexeme: Lexeme) -> &'a str {
        &self.text[lexeme.range()]
    }

    #[inline]
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Whether `lexeme` is this keyword, in any letter case.
    #[inline]
    pub fn is(&self, lexeme: Lexeme, keyword: &str) -> bool {
        self.text.as_bytes()[lexeme.range()].eq_ignore_ascii_case(keyword.as_bytes())
    }

    /// The next lexeme that is not a line end, a comment or `&`.
    pub fn next_solid(&mut self) -> Option<Lexeme> {
        use Kind::{Ampersand, Comment, Newline, OddSpace};
        self.find(|lexeme| !matches!(lexeme.kind, Newline | Comment | Ampersand | OddSpace))
    }

    pub fn peek_solid(&self) -> Option<Lexeme> {
        self.clone().next_solid()
    }

    /// Takes the next solid lexeme if it is wanted.
    pub fn eat(&mut self, wanted: impl FnOnce(&Self, Lexeme) -> bool) -> Option<Lexeme> {
        let lexeme = self.peek_solid().filter(|&lexeme| wanted(self, lexeme))?;
        self.at = lexeme.end;
        Some(lexeme)
    }

    /// The character after MACROCHAR.
    pub fn declared_macro_char(&self) -> Option<u8> {
        let value = self.rest().trim_start_matches([' ', '\t', '\'', '"']);
        value.bytes().next().filter(u8::is_ascii_graphic)
    }

    /// Whether nothing but a comment is left on the line.
    pub fn is_at_line_end(&self) -> bool {
        self.clone().next().is_none_or(|next| matches!(next.kind, Kind::Newline | Kind::Comment))
    }

    /// Skips text that cannot be understood, but not a `;` or `&` at the end of the line.
    pub fn skip_line(&mut self) {
        self.at +=
            self.text[self.at..self.line_end()].trim_end().trim_end_matches([';', '&']).len();
    }

    pub fn line_end(&self) -> usize {
        self.at + line_len(self.rest())
    }

    /// The lexemes whose end a regular expression cannot find in linear time, or whose kind
    /// depends on the text around them.
    #[inline(never)]
    fn refine(&self, kind: Kind, start: usize, end: usize) -> (Kind, usize) {
        let (before, rest) = self.text.split_at(start);
        let one_character = |kind: Kind| (kind, rest.ceil_char_boundary(1));
        let (kind, len) = match kind {
            Kind::Placeholder if is_false_placeholder(before, &rest[..end - start]) => {
                one_character(if rest.starts_with('<') { Kind::Operator } else { Kind::Other })
            }
            Kind::Placeholder if rest.starts_with('#') => (kind, end - start),
            _ if rest.as_bytes()[0] == self.macro_char && !rest.starts_with("${") => {
                (Kind::Macro, 1 + macro_name_len(&rest[1..]))
            }
            Kind::Word if is_comment_keyword(before, rest) => (Kind::Comment, line_len(rest)),
            Kind::Word if self.text.as_bytes()[end - 1..].starts_with(b"${") => {
                (kind, end - 1 - start)
            }
            Kind::Comment => (kind, line_len(rest)),
            Kind::String | Kind::Quoted | Kind::Curly => {
                quoted_text(kind, rest).unwrap_or_else(|| one_character(Kind::Unclosed))
            }
            Kind::Tag => match tag_len(rest) {
                Some(len) if rest.starts_with("{{") => (Kind::Placeholder, len),
                Some(len) => (kind, len),
                None => one_character(Kind::Other),
            },
            Kind::Question => substitution_len(before, rest)
                .map_or_else(|| one_character(kind), |len| (Kind::Placeholder, len)),
            Kind::Other => one_character(kind),
            _ => (kind, end - start),
        };
        (kind, start + len)
    }
}

impl Iterator for Lexer<'_> {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        self.next_inline()
    }
}

impl Lexer<'_> {
    /// For the one loop that reads every lexeme.
    #[inline(always)]
    pub fn next_inline(&mut self) -> Option<Lexeme> {
        let mut logos = Kind::lexer(self.rest());
        let kind = logos.next()?.unwrap_or(Kind::Other);
        let (start, end) = (self.at + logos.span().start, self.at + logos.span().end);
        let bytes = self.text.as_bytes();
        let is_final = match kind {
            Kind::Word => {
                let may_be_comment = end - start == "COMMENT".len() && bytes[start] | 0x20 == b'c';
                !may_be_comment && bytes[end - 1] != b'$'
            }
            Kind::Newline | Kind::Comma | Kind::Open | Kind::Close | Kind::Equal => true,
            Kind::Dot | Kind::Semicolon => true,
            Kind::Function | Kind::Operator => bytes[start] != self.macro_char,
            _ => false,
        };
        let (kind, end) = if is_final { (kind, end) } else { self.refine(kind, start, end) };
        self.at = end;
        Some(Lexeme { kind, start, end })
    }
}

/// As in `user/pass@WORD@db` and `a<b AND c>d`.
fn is_false_placeholder(before: &str, text: &str) -> bool {
    match text.as_bytes() {
        [b'@', ..] => before.ends_with(char::is_alphanumeric),
        [b'<', next, ..] if *next != b'%' => {
            text.contains("--")
                || text.split_whitespace().any(|word| is_one_of(word, &["AND", "OR"]))
        }
        _ => false,
    }
}

/// Oracle allows `-` and `$` inside a macro's name.
fn macro_name_len(text: &str) -> usize {
    let mut len = word_len(text);
    while len > 0
        && let [b'-' | b'$', next, ..] = text.as_bytes()[len..]
        && is_word_byte(next)
    {
        len += 1 + word_len(&text[len + 1..]);
    }
    let ends_in_dollar = len > 0 && text[len..].starts_with('$') && !text[len..].starts_with("${");
    len + usize::from(ends_in_dollar)
}

/// COMMENT starts a comment anywhere, unless it is plainly a name or a kind of DDL.
fn is_comment_keyword(before: &str, rest: &str) -> bool {
    let Some((word, after)) = rest.split_at_checked("COMMENT".len()) else { return false };
    let is_ruled = [":", "--", "==", "**"].iter().any(|rule| after.starts_with(rule));
    if !word.eq_ignore_ascii_case("COMMENT")
        || (after.starts_with(|next: char| !next.is_whitespace()) && !is_ruled)
        || before.ends_with(|last: char| !last.is_whitespace() && last != ';')
    {
        return false;
    }
    let (before, after) = (before.trim_end_matches(BLANKS), after.trim_start_matches(BLANKS));
    let is_name = before.ends_with(['=', '('])
        || after.starts_with([',', ')'])
        || after.starts_with("<>")
        || (after.starts_with('=') && !after.starts_with("=="));
    !is_name && !["OPTYPE", "OBJTYPE"].iter().any(|option| ends_with_caseless(before, option))
}

/// The length of the Jinja tag that `text` starts with. It must close before the next one opens.
pub(crate) fn tag_len(text: &str) -> Option<usize> {
    let [b'{', marker @ (b'{' | b'%' | b'#'), body @ ..] = text.as_bytes() else { return None };
    let closer = if *marker == b'{' { [b'}'; 2] } else { [*marker, b'}'] };
    let at = body.windows(2).position(|pair| pair == closer || pair == [b'{', *marker])?;
    (body[at] == closer[0]).then_some(at + 4)
}

/// Whether a Jinja tag opens in `text`, and only what follows `text` could close it.
pub(crate) fn has_open_tag(text: &str) -> bool {
    memchr::memchr_iter(b'{', text.as_bytes())
        .any(|at| text[at + 1..].starts_with(['{', '%', '#']) && tag_len(&text[at..]).is_none())
}

/// The length of GoldenGate's `?NAME`, unless this `?` is a wildcard.
fn substitution_len(before: &str, rest: &str) -> Option<usize> {
    let (name, after) = rest[1..].split_at(word_len(&rest[1..]));
    let is_wildcard = match before.bytes().next_back() {
        _ if name.is_empty() || after.starts_with(['*', '?']) => true,
        // `hr.?mp` is a wildcard, and `hr.?TABLE` reads as a variable.
        Some(b'.') => {
            let owner = before[..before.len() - 1]
                .trim_end_matches(|last: char| last.is_ascii_alphanumeric() || last == '_');
            !owner.ends_with('?') && (name.len() < 4 || name.contains(char::is_lowercase))
        }
        Some(last) => is_word_byte(last) || !last.is_ascii() || b"*?$#\\".contains(&last),
        None => false,
    };
    (!is_wildcard).then_some(1 + name.len())
}

/// The kind and length of the quoted text that `text` starts with, if it closes on its line.
fn quoted_text(kind: Kind, text: &str) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    let (mut at, mut result) = (1, kind);
    loop {
        match bytes[at..] {
            _ if kind == Kind::Curly => break,
            [] | [b'\r' | b'\n', ..] => break,
            [a, b, ..] if a == bytes[0] && b == a => at += 1,
            [a, ..] if a == bytes[0] => return Some((result, at + 1)),
            [b'{', ..] => {
                if let Some(len) = tag_len(&text[at..]) {
                    (at, result) = (at + len - 1, Kind::Placeholder);
                }
            }
            [b'$', next, ..] => {
                let is_apart = !is_word_byte(bytes[at - 1]) && bytes[at - 1] != b'$';
                if next == b'{' || (is_apart && next.is_ascii_alphabetic()) {
                    result = Kind::Placeholder;
                }
            }
            _ => {}
        }
        at += 1;
    }
    let is_single = text.starts_with(['\'', '‘', '’']);
    let partners = if is_single { ['\'', '‘', '’'] } else { ['"', '“', '”'] };
    let mut inside = text.char_indices().skip(1).take_while(|(_, c)| !matches!(c, '\r' | '\n'));
    let (at, last) = inside.find(|(_, character)| partners.contains(character))?;
    (kind == Kind::Curly || !last.is_ascii()).then_some((Kind::Curly, at + last.len_utf8()))
}
