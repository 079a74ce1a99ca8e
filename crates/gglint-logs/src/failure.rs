//! What is kept of a failure.

use std::fmt;

use gglint_catalog::{CodeKind, code_entry};
use gglint_names::Text;
use jiff::civil::DateTime;

/// The most codes that one failure keeps.
const MAX_CODES: usize = 16;
/// Messages that are further apart belong to different failures.
const NEAR_SECONDS: i64 = 300;

/// One failure of one process, with all its repeats in one file.
#[derive(Clone, Debug)]
pub struct Failure {
    pub facts: Facts,
    pub outcome: Outcome,
    pub count: u64,
    pub first: Option<Time>,
    pub last: Option<Time>,
    /// The line of its latest repeat.
    pub line: u64,
    /// The line of its first repeat.
    pub first_line: u64,
}

impl Failure {
    pub(crate) fn once(facts: Facts, outcome: Outcome, time: Option<Time>, line: u64) -> Self {
        Self { facts, outcome, count: 1, first: time, last: time, line, first_line: line }
    }
}

/// What tells one failure from another. Names are as the log spells them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    /// The group or one of its threads, in upper case. `None` if only the file's name tells.
    pub process: Option<Text>,
    pub codes: Vec<Text>,
    pub source: Option<Text>,
    pub target: Option<Text>,
    pub column: Option<Text>,
    pub constraint: Option<Text>,
    /// A discard file says this without a code.
    pub lacks_key_columns: bool,
}

/// What became of the process, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// A change failed, and no error followed.
    Warned,
    Discarded,
    /// The log has an error, but does not say that the process ended.
    Failed,
    Abended,
}

impl Outcome {
    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        ["warned", "discarded", "failed", "abended"][self as usize]
    }
}

/// Whether a code only says that something failed, and leaves the reason to another.
pub fn is_general(code: &str) -> bool {
    code_entry(code).is_some_and(|entry| entry.kind == CodeKind::General)
}

impl Facts {
    pub fn has(&self, code: &str) -> bool {
        self.codes.iter().any(|own| own == code)
    }

    pub fn names_table(&self) -> bool {
        self.source.is_some() || self.target.is_some()
    }

    pub(crate) fn add_code(&mut self, code: &str) {
        if !self.has(code) && self.codes.len() < MAX_CODES {
            self.codes.push(code.into());
        }
    }

    /// Adds what another account of the same failure knows.
    pub fn absorb(&mut self, other: &Self) {
        other.codes.iter().for_each(|code| self.add_code(code));
        for (own, more) in [
            (&mut self.process, &other.process),
            (&mut self.source, &other.source),
            (&mut self.target, &other.target),
            (&mut self.column, &other.column),
            (&mut self.constraint, &other.constraint),
        ] {
            if own.is_none() {
                own.clone_from(more);
            }
        }
        self.lacks_key_columns |= other.lacks_key_columns;
    }

    /// Whether the two name different tables. One may leave out the container.
    pub fn names_other_table(&self, other: &Self) -> bool {
        let differ = |a: &Option<Text>, b: &Option<Text>| {
            a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| {
                let mut parts = a.rsplit('.').zip(b.rsplit('.'));
                parts.any(|(a, b)| !a.trim_matches('"').eq_ignore_ascii_case(b.trim_matches('"')))
            })
        };
        differ(&self.source, &other.source) || differ(&self.target, &other.target)
    }
}

/// A time on the clock of the host that wrote the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(DateTime);

impl Time {
    /// The first time in the text, with a space or a `T` after its date.
    pub(crate) fn find(text: &str) -> Option<Self> {
        let mut dashes = text.match_indices('-').take(4);
        dashes.find_map(|(at, _)| text.get(at.checked_sub(4)?..at + 15)?.parse().ok().map(Self))
    }

    /// Whether two messages are close enough to tell of one failure. An unknown time may be.
    pub fn are_near(a: Option<Self>, b: Option<Self>) -> bool {
        a.zip(b).is_none_or(|(a, b)| a.0.duration_since(b.0).as_secs().abs() <= NEAR_SECONDS)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0.date(), self.0.time())
    }
}
