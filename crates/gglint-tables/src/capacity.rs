//! The values that a column type can hold, in terms that do not depend on the database.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Capacity {
    Exact(Exact),
    Float(Float),
    /// A boolean, which other databases store as 0 or 1.
    Flag,
    Time(Time),
    /// Text or binary data.
    String(Strings),
    /// A type that is not compared, such as an interval or a UUID.
    #[default]
    Unknown,
}

/// The number of digits, or the length, of a type that sets no limit.
pub(crate) const ANY_DIGITS: i32 = i32::MAX;
pub(crate) const ANY_LENGTH: u32 = u32::MAX;

/// An integer or a decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exact {
    /// Digits before the point. `None` if the file does not tell.
    pub whole_digits: Option<i32>,
    /// The largest whole part of a binary type, whose range ends within its last digit.
    pub largest: Option<u64>,
    /// Digits after the point.
    pub scale: i32,
    pub is_unsigned: bool,
    /// True if the range comes with the type's name and says nothing of the data, as for Oracle's
    /// INTEGER with its 38 digits.
    pub is_nominal: bool,
}

impl Exact {
    /// A plain NUMBER.
    pub const ANY: Self = Self {
        whole_digits: Some(ANY_DIGITS),
        largest: None,
        scale: ANY_DIGITS,
        is_unsigned: false,
        is_nominal: true,
    };

    pub fn decimal(precision: i32, scale: i32) -> Self {
        let whole_digits = Some(precision.saturating_sub(scale));
        Self { whole_digits, scale, is_nominal: false, ..Self::ANY }
    }

    pub fn up_to(largest: u64, scale: i32) -> Self {
        let digits = largest.checked_ilog10().unwrap_or(0) as i32 + 1;
        Self { largest: Some(largest), ..Self::decimal(digits + scale, scale) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Float {
    /// The significant digits that always survive.
    pub digits: i32,
    /// True for Oracle's FLOAT, which is a NUMBER under another name.
    pub is_nominal: bool,
}

/// One second, in the picoseconds that [`Time::step`] counts.
pub(crate) const SECOND: u64 = 1_000_000_000_000;

/// A date, a time of day, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Time {
    /// The first and the last year, or `None` if there is no date.
    pub years: Option<(u16, u16)>,
    pub has_time_of_day: bool,
    /// The picoseconds from one value to the next. `None` if the file does not tell.
    pub step: Option<u64>,
    pub zone: Zone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Zone {
    Without,
    /// Values are stored in the database's own zone, as WITH LOCAL TIME ZONE does.
    Local,
    With,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Strings {
    pub length: u32,
    pub unit: Unit,
    pub repertoire: Repertoire,
    /// True if the length comes with the type's name, as for a CLOB or MySQL's TEXT.
    pub is_nominal: bool,
}

/// What a length counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unit {
    Characters,
    Bytes,
    /// Bytes that are not text.
    Binary,
    /// Bytes of GoldenGate's buffer, which has up to four for each declared character.
    Buffer,
}

/// The characters that a column can store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Repertoire {
    /// The column takes the character set of its table or database.
    Inherited,
    /// A character set older than Unicode, such as latin1.
    CodePage,
    /// Unicode without emoji and other supplementary characters, as in MySQL's utf8mb3.
    BasicUnicode,
    Unicode,
    Unknown,
}

/// Describes a type whose name is not known, because it comes from a DEFGEN file.
impl fmt::Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(number) => write!(f, "a number of scale {}", number.scale),
            Self::Time(time) if time.step.is_some() => f.write_str("DATE"),
            Self::Time(_) => f.write_str("TIMESTAMP"),
            Self::String(text) => write!(f, "text of {} bytes", text.length),
            Self::Float(_) | Self::Flag | Self::Unknown => f.write_str("unknown type"),
        }
    }
}
