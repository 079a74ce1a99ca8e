//! Cuts text into lexemes. The lexer knows nothing about the statement around a lexeme.

mod comments;
mod refine;

use std::ops::Range;

use gglint_names::same_ignoring_ascii_case;
use logos::Logos;

pub(crate) use self::comments::{comment_body, directive_in};
pub(crate) use self::refine::{has_open_tag, tag_len};
use crate::text::line_len;

/// A kind without a pattern comes from [`Kind::of_punctuation`] or from [`Lexer::refine`].
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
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
    /// A template's value that is not known yet, or a quoted text that holds such a value.
    #[regex(r"[$#%]\{[^{}\r\n]*\}|\$[A-Za-z0-9_]+|\$\([A-Za-z0-9_.]+\)")]
    #[regex(
        r"<[A-Za-z\u{C0}-\u{D7FF}][^<>\r\n,;()='\x22]*>|<%[^<>\r\n]*%>|\{[A-Za-z][A-Za-z0-9_]*\}"
    )]
    #[regex(r"%%?(?&variable)%%?|@@?(?&variable)@@?|##(?&variable)##|#(?&variable)#")]
    #[regex(r"__(?&variable)__", priority = 20)]
    Placeholder,
    /// Jinja's `{% … %}` or `{# … #}`.
    #[regex(r"\{[{%#]")]
    Tag,
    Comma,
    Semicolon,
    Open,
    Close,
    Dot,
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

impl Kind {
    /// The signs that are a whole lexeme whatever follows them. They are about half of all lexemes,
    /// and starting the state machine for one byte would cost several times as much.
    #[inline(always)]
    fn of_punctuation(byte: u8) -> Option<Self> {
        Some(match byte {
            b',' => Self::Comma,
            b';' => Self::Semicolon,
            b'(' => Self::Open,
            b')' => Self::Close,
            b'.' => Self::Dot,
            b'=' => Self::Equal,
            _ => return None,
        })
    }

    /// Whether the lexeme is white space. The lexer skips plain blanks without a lexeme.
    pub fn is_space(self) -> bool {
        matches!(self, Self::Newline | Self::OddSpace)
    }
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

/// The lexer is only a position: clone it to peek, and set `at` to skip text or read it again.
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

    /// Whether the next byte is this sign, with no blank before it.
    #[inline]
    pub fn is_at(&self, sign: u8) -> bool {
        self.text.as_bytes().get(self.at) == Some(&sign)
    }

    /// Whether `lexeme` is this keyword, in any letter case.
    #[inline(always)]
    pub fn is(&self, lexeme: Lexeme, keyword: &str) -> bool {
        same_ignoring_ascii_case(&self.text.as_bytes()[lexeme.range()], keyword)
    }

    /// The next lexeme that is not a line end, a comment or `&`.
    pub fn next_significant(&mut self) -> Option<Lexeme> {
        use Kind::{Ampersand, Comment, Newline, OddSpace};
        self.find(|lexeme| !matches!(lexeme.kind, Newline | Comment | Ampersand | OddSpace))
    }

    pub fn peek_significant(&self) -> Option<Lexeme> {
        self.clone().next_significant()
    }

    /// Takes the next significant lexeme if `wanted` accepts it.
    pub fn eat(&mut self, wanted: impl FnOnce(&Self, Lexeme) -> bool) -> Option<Lexeme> {
        let lexeme = self.peek_significant().filter(|&lexeme| wanted(self, lexeme))?;
        self.at = lexeme.end;
        Some(lexeme)
    }

    /// The character that a MACROCHAR declares, when the lexer stands just after that keyword.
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
}

impl Iterator for Lexer<'_> {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        self.next_inline()
    }
}

impl Lexer<'_> {
    /// The same as `next`, but inlined into the reader's main loop, which sees every lexeme.
    #[inline(always)]
    pub fn next_inline(&mut self) -> Option<Lexeme> {
        let (bytes, mut start) = (self.text.as_bytes(), self.at);
        while matches!(bytes.get(start)?, b' ' | b'\t' | 0x0B | 0x0C | 0x1A) {
            start += 1;
        }
        if let Some(kind) = Kind::of_punctuation(bytes[start]) {
            self.at = start + 1;
            return Some(Lexeme { kind, start, end: self.at });
        }
        let mut logos = Kind::lexer(&bytes[start..]);
        let kind = logos.next()?.unwrap_or(Kind::Other);
        let end = start + logos.span().end;
        let is_final = match kind {
            Kind::Word => {
                let may_be_comment = end - start == "COMMENT".len() && bytes[start] | 0x20 == b'c';
                !may_be_comment && bytes[end - 1] != b'$'
            }
            Kind::Newline => true,
            Kind::Function | Kind::Operator => bytes[start] != self.macro_char,
            _ => false,
        };
        let (kind, end) = if is_final { (kind, end) } else { self.refine(kind, start, end) };
        self.at = end;
        Some(Lexeme { kind, start, end })
    }
}
