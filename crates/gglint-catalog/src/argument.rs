//! The arguments that the matcher reads, and the arguments that a grammar expects.

use std::fmt;

use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, Expr, ExprKind};

use crate::tables::{self, Step, Token};
use crate::{Entry, ValueKind};

/// An argument of a parameter, or of a function.
pub trait Argument: Sized {
    fn span(&self) -> Span;
    fn shape(&self) -> Shape<'_, Self>;
}

pub enum Shape<'a, A> {
    Word(&'a str),
    Quoted(&'a str),
    Equals,
    Group(&'a [A]),
    /// One value that is known only at run time.
    Computed,
    /// Any number of arguments.
    Placeholder,
}

impl Argument for Arg {
    fn span(&self) -> Span {
        self.span
    }

    #[inline]
    fn shape(&self) -> Shape<'_, Self> {
        match &self.kind {
            ArgKind::Word(text) => Shape::Word(text),
            ArgKind::String(text) | ArgKind::Quoted(text) => Shape::Quoted(text),
            ArgKind::Equals => Shape::Equals,
            ArgKind::Group(args) => Shape::Group(args),
            ArgKind::Unknown(_) => Shape::Placeholder,
        }
    }
}

impl Argument for Expr {
    fn span(&self) -> Span {
        self.span
    }

    #[inline]
    fn shape(&self) -> Shape<'_, Self> {
        match &self.kind {
            ExprKind::Number(text) | ExprKind::String(text) => Shape::Word(text),
            ExprKind::Name(name) if name.is_exact() => Shape::Word(&name.text),
            ExprKind::Unknown => Shape::Placeholder,
            _ => Shape::Computed,
        }
    }
}

/// An argument that may come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Keyword {
        text: &'static str,
        /// Whether the keyword is written in quotes, as the keys of `@GETENV` are.
        is_quoted: bool,
        /// A plain word such as `MINUTES` has no entry.
        option: Option<&'static Entry>,
    },
    Value {
        label: &'static str,
        kind: ValueKind,
        range: Option<(i64, i64)>,
    },
    Equals,
    /// A list in parentheses.
    Group,
}

impl Expected {
    /// The distinct arguments that these steps accept. Spellings that are not suggested are left
    /// out, unless there are no others.
    pub(crate) fn of(steps: impl Iterator<Item = &'static Step> + Clone) -> Vec<Self> {
        let has_usual = steps.clone().any(|step| step.is_offered);
        let mut all = Vec::new();
        for step in steps.filter(|step| step.is_offered || !has_usual) {
            let expected = match step.token {
                Token::End => continue,
                Token::Keyword { text, is_quoted, option } => {
                    Self::Keyword { text: text.get(), is_quoted, option: option.map(tables::entry) }
                }
                Token::Value { label, kind, range } => {
                    Self::Value { label: label.get(), kind, range }
                }
                Token::Equals => Self::Equals,
                Token::Group(_) => Self::Group,
            };
            if !all.contains(&expected) {
                all.push(expected);
            }
        }
        all
    }

    pub fn keyword(&self) -> Option<&'static str> {
        match self {
            Self::Keyword { text, .. } => Some(text),
            _ => None,
        }
    }
}

/// The text fits after the word "needs" in a message.
impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Keyword { text, is_quoted: true, .. } => write!(f, "'{text}'"),
            Self::Keyword { text, .. } => f.write_str(text),
            Self::Value { range: Some((low, high)), .. } => {
                write!(f, "a number from {low} to {high}")
            }
            Self::Value { label, kind, .. } => f.write_str(match kind {
                ValueKind::Integer => "a whole number",
                ValueKind::Number => "a number",
                ValueKind::Interval => "a number or an ascending range",
                ValueKind::Time => "a time as hh:mi",
                ValueKind::Date => "a date as yyyy-mm-dd",
                ValueKind::Hex => "a hexadecimal value",
                ValueKind::String => return write!(f, "the {} in quotes", label.replace('-', " ")),
                _ => return write!(f, "the {}", label.replace('-', " ")),
            }),
            Self::Equals => f.write_str("`=`"),
            Self::Group => f.write_str("a list in parentheses"),
        }
    }
}

impl ValueKind {
    pub(crate) fn fits<A>(self, shape: &Shape<'_, A>) -> bool {
        let text = match *shape {
            Shape::Word(_) if self == Self::String => return false,
            Shape::Word(text) | Shape::Quoted(text) => text,
            Shape::Equals | Shape::Group(_) => return self == Self::Any,
            Shape::Computed | Shape::Placeholder => return true,
        };
        match self {
            Self::Text | Self::String | Self::Any | Self::Table | Self::Column | Self::File => true,
            Self::Integer => integer(text).is_some(),
            Self::Number => !text.ends_with(char::is_alphabetic) && text.parse::<f64>().is_ok(),
            Self::Interval => {
                let (low, high) = text.split_once('-').unwrap_or((text, text));
                matches!((integer(low), integer(high)), (Some(low), Some(high)) if low <= high)
            }
            Self::Time => {
                let clock = text.split_once('.').map_or(text, |(clock, _)| clock);
                has_fields(clock, ':', &[24, 59]) || has_fields(clock, ':', &[24, 59, 59])
            }
            Self::Date => {
                has_fields(text.split([':', ' ', 'T']).next().unwrap_or(text), '-', &[9999, 12, 31])
            }
            Self::Hex => text.bytes().all(|byte| byte.is_ascii_hexdigit()),
        }
    }
}

/// Parses into a wide type, so that a huge number is reported as out of range, not as the wrong
/// type.
pub(crate) fn integer(text: &str) -> Option<i128> {
    text.parse().ok()
}

fn has_fields(text: &str, separator: char, limits: &[u16]) -> bool {
    let mut fields = text.split(separator).map(str::parse::<u16>);
    limits.iter().all(|&limit| matches!(fields.next(), Some(Ok(field)) if field <= limit))
        && fields.next().is_none()
}
