//! What the catalogue can state about an entry. The build script shares this file.

/// What a fact rests on, weakest first. Only a documented fact may back an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Evidence {
    /// From memory.
    Recalled,
    /// Seen in a real file, a log or a third party's article.
    Field,
    /// Seen on one of Oracle's pages.
    Documented,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The entry exists.
    Name,
    /// No process takes the entry except those listed.
    Processes,
    Arguments,
    /// The entry has no options except those listed.
    Options,
    /// The limits of the entry's numbers.
    Range,
    /// The entry may not repeat.
    Once,
    Follows,
    Needs,
    Excludes,
    Modes,
    Databases,
    Since,
    Deprecated,
    Removed,
}

impl Fact {
    /// Each fact with its key in the data files.
    pub const KEYS: [(Self, &str); 14] = [
        (Self::Name, "name"),
        (Self::Processes, "for"),
        (Self::Arguments, "args"),
        (Self::Options, "options"),
        (Self::Range, "range"),
        (Self::Once, "once"),
        (Self::Follows, "follows"),
        (Self::Needs, "needs"),
        (Self::Excludes, "excludes"),
        (Self::Modes, "modes"),
        (Self::Databases, "databases"),
        (Self::Since, "since"),
        (Self::Deprecated, "deprecated"),
        (Self::Removed, "removed"),
    ];
}

/// What a second statement of a parameter means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// The parameter sets one value for the whole file, so a second statement replaces the first or
    /// is refused.
    Once,
    /// The parameter applies to the statements below it, until it is repeated or its opposite
    /// appears.
    Switch,
    /// Statements add up.
    Freely,
}

/// The type of a value in a grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    /// A word or quoted text.
    Text,
    /// Text in single or double quotes.
    String,
    /// Anything, even `=` or a list in parentheses.
    Any,
    Integer,
    /// A number that may have a fraction.
    Number,
    /// A whole number, or two that ascend: `7810-7820`.
    Interval,
    /// `hh:mi`, with optional seconds.
    Time,
    /// `yyyy-mm-dd`, with an optional time joined to it.
    Date,
    /// Hexadecimal digits.
    Hex,
    /// A table or another database object, with optional wildcards.
    Table,
    Column,
    File,
}

impl ValueKind {
    /// Each type with its name in the data files.
    pub const KEYS: [(Self, &str); 12] = [
        (Self::Text, "text"),
        (Self::String, "string"),
        (Self::Any, "any"),
        (Self::Integer, "int"),
        (Self::Number, "number"),
        (Self::Interval, "interval"),
        (Self::Time, "time"),
        (Self::Date, "date"),
        (Self::Hex, "hex"),
        (Self::Table, "table"),
        (Self::Column, "column"),
        (Self::File, "file"),
    ];
}
