//! What each type of Oracle, PostgreSQL, MySQL, SQL Server and Db2 holds, as one table.

use gglint_names::Database::{self, Db2, MySql, Oracle, PostgreSql, SqlServer};

use crate::capacity::{
    ANY_LENGTH, Capacity, Exact, Float, Repertoire, SECOND, Strings, Time, Unit, Zone,
};

/// A type as a definition spells it, in upper case.
pub(crate) struct Spelling<'a> {
    pub whole: &'a str,
    /// The first word, apart from NATIONAL.
    pub name: &'a str,
    /// The two numbers in brackets.
    pub size: Option<u32>,
    pub scale: Option<i16>,
    /// The declared length of a character or binary type.
    pub length: Option<u32>,
}

/// What a name means, before the sizes in brackets are applied.
#[derive(Clone, Copy)]
enum Meaning {
    /// A binary integer of this many bits.
    Integer(u32),
    UnsignedInteger(u32),
    /// A binary integer of this many bits, with the point this many digits from the right.
    Money(u32, u32),
    /// A decimal, with the precision that it has if it declares none.
    Decimal(Option<i32>),
    /// Floating point that keeps this many digits.
    Floating(i32),
    /// `FLOAT(bits)`, with the bits that it has if it declares none.
    FloatOfBits(u32),
    /// A decimal that is sized in bits, with the bits that it has if it declares none.
    OracleFloat(u32),
    Flag,
    Date,
    /// A time of day, with the digits after the second that it has if it declares none.
    TimeOfDay(u32),
    /// A date and a time of day, with such digits and with its first and last year.
    Timestamp(u32, (u16, u16)),
    /// The same with a fixed step between values, in picoseconds.
    Stepped(u64, (u16, u16)),
    /// A string of the declared length.
    Sized(Unit),
    /// A string whose name implies its limit in bytes.
    UpTo(u32, Unit),
    /// A Unicode string of the declared number of characters.
    National(Repertoire),
    NotCompared,
}

/// A row for every database that no earlier row names.
const STANDARD: &[Database] = &[];
const ALL_YEARS: (u16, u16) = (1, 9999);

/// The names, the databases, and what the names mean there. The first row that fits counts.
#[rustfmt::skip]
const TYPES: &[(&[&str], &[Database], Meaning)] = {
    use Meaning::*;
    use Unit::{Binary, Bytes, Characters};
    &[
        (&["INTEGER", "INT", "SMALLINT"],             &[Oracle],     Decimal(Some(38))),
        (&["TINYINT"],                                &[SqlServer],  UnsignedInteger(8)),
        (&["SERIAL"],                                 &[MySql],      UnsignedInteger(64)),
        (&["TINYINT", "BYTEINT"],                     STANDARD,      Integer(8)),
        (&["SMALLINT", "INT2", "SMALLSERIAL"],        STANDARD,      Integer(16)),
        (&["MEDIUMINT"],                              STANDARD,      Integer(24)),
        (&["INTEGER", "INT", "INT4"],                 STANDARD,      Integer(32)),
        (&["SERIAL", "SERIAL4"],                      STANDARD,      Integer(32)),
        (&["BIGINT", "INT8", "BIGSERIAL", "SERIAL8"], STANDARD,      Integer(64)),
        (&["BOOLEAN", "BOOL"],                        &[MySql],      Integer(8)),
        (&["BOOLEAN", "BOOL"],                        STANDARD,      Flag),
        (&["BIT"],                                    &[SqlServer],  Flag),

        (&["NUMERIC", "DECIMAL", "DEC"],              &[Oracle],     Decimal(Some(38))),
        (&["NUMERIC", "DECIMAL", "DEC"],              &[MySql],      Decimal(Some(10))),
        (&["NUMERIC", "DECIMAL", "DEC"],              &[SqlServer],  Decimal(Some(18))),
        (&["NUMERIC", "DECIMAL", "DEC"],              &[Db2],        Decimal(Some(5))),
        (&["NUMERIC", "DECIMAL", "DEC", "NUMBER"],    STANDARD,      Decimal(None)),
        (&["MONEY"],                                  &[PostgreSql], Money(64, 2)),
        (&["MONEY"],                                  STANDARD,      Money(64, 4)),
        (&["SMALLMONEY"],                             STANDARD,      Money(32, 4)),

        (&["FLOAT", "DOUBLE"],                        &[Oracle],     OracleFloat(126)),
        (&["REAL"],                                   &[Oracle],     OracleFloat(63)),
        (&["FLOAT"],                                  &[MySql],      FloatOfBits(24)),
        (&["REAL"],                                   &[MySql],      Floating(15)),
        (&["FLOAT"],                                  STANDARD,      FloatOfBits(53)),
        (&["REAL", "FLOAT4", "BINARY_FLOAT"],         STANDARD,      Floating(6)),
        (&["DOUBLE", "FLOAT8", "BINARY_DOUBLE"],      STANDARD,      Floating(15)),
        (&["DECFLOAT"],                               STANDARD,      Floating(34)),

        (&["DATE"],                                   &[Oracle],     Stepped(SECOND, ALL_YEARS)),
        (&["DATE"],                                   STANDARD,      Date),
        (&["TIME"],                                   &[MySql, Db2], TimeOfDay(0)),
        (&["TIME"],                                   &[SqlServer],  TimeOfDay(7)),
        (&["TIME", "TIMETZ"],                         STANDARD,      TimeOfDay(6)),
        (&["TIMESTAMP"],                              &[MySql],      Timestamp(0, (1970, 2038))),
        (&["TIMESTAMP"],                              &[SqlServer],  NotCompared),
        (&["TIMESTAMP", "TIMESTAMPTZ"],               STANDARD,      Timestamp(6, ALL_YEARS)),
        (&["DATETIME"],                               &[SqlServer],  Stepped(SECOND / 300, (1753, 9999))),
        (&["DATETIME"],                               &[MySql],      Timestamp(0, ALL_YEARS)),
        (&["DATETIME2", "DATETIMEOFFSET"],            STANDARD,      Timestamp(7, ALL_YEARS)),
        (&["SMALLDATETIME"],                          STANDARD,      Stepped(60 * SECOND, (1900, 2079))),

        (&["CHAR", "CHARACTER", "VARCHAR"],           &[Oracle, SqlServer, Db2], Sized(Bytes)),
        (&["CHAR", "CHARACTER", "VARCHAR", "BPCHAR"], STANDARD,      Sized(Characters)),
        (&["VARCHAR2"],                               STANDARD,      Sized(Bytes)),
        (&["NCHAR", "NVARCHAR"],                      &[MySql],      National(Repertoire::BasicUnicode)),
        (&["NCHAR", "NVARCHAR", "NVARCHAR2"],         STANDARD,      National(Repertoire::Unicode)),
        (&["NCLOB", "NTEXT"],                         STANDARD,      National(Repertoire::Unicode)),
        (&["GRAPHIC", "VARGRAPHIC", "DBCLOB"],        STANDARD,      National(Repertoire::Unknown)),
        (&["TINYTEXT"],                               STANDARD,      UpTo(255, Bytes)),
        (&["TEXT"],                                   &[MySql],      UpTo(65_535, Bytes)),
        (&["MEDIUMTEXT"],                             STANDARD,      UpTo(16_777_215, Bytes)),
        (&["TEXT", "CITEXT", "LONGTEXT", "CLOB"],     STANDARD,      UpTo(ANY_LENGTH, Bytes)),
        (&["LONG", "XMLTYPE", "XML", "JSON", "JSONB"], STANDARD,     UpTo(ANY_LENGTH, Bytes)),

        (&["RAW", "BINARY", "VARBINARY"],             STANDARD,      Sized(Binary)),
        (&["BYTE", "VARBYTE"],                        STANDARD,      Sized(Binary)),
        (&["TINYBLOB"],                               STANDARD,      UpTo(255, Binary)),
        (&["BLOB"],                                   &[MySql],      UpTo(65_535, Binary)),
        (&["MEDIUMBLOB"],                             STANDARD,      UpTo(16_777_215, Binary)),
        (&["BLOB", "LONGBLOB", "BYTEA"],              STANDARD,      UpTo(ANY_LENGTH, Binary)),
        (&["IMAGE", "BFILE"],                         STANDARD,      UpTo(ANY_LENGTH, Binary)),
    ]
};

/// The smallest step between two times that a database can store.
pub(crate) fn finest_step(database: Database) -> u64 {
    step_of(match database {
        Db2 => 12,
        Oracle => 9,
        SqlServer => 7,
        _ => 6,
    })
}

/// Whether a database has a type that keeps a time zone. Of the Db2 family, only z/OS does.
pub(crate) fn has_time_zones(database: Database) -> bool {
    !matches!(database, MySql | Db2)
}

fn step_of(fraction_digits: u32) -> u64 {
    SECOND / 10u64.pow(fraction_digits.min(12))
}

/// What a type holds. A database of `None` gives the standard meaning.
pub(crate) fn capacity(spelling: &Spelling<'_>, database: Option<Database>) -> Capacity {
    let name = if spelling.whole.starts_with("NATIONAL") { "NCHAR" } else { spelling.name };
    let row = TYPES.iter().find(|(names, databases, _)| {
        let applies = databases.is_empty() || database.is_some_and(|it| databases.contains(&it));
        applies && names.contains(&name)
    });
    row.map_or(Capacity::Unknown, |(.., meaning)| spelling.apply(*meaning))
}

/// The characters of a MySQL character set, or of a MySQL or SQL Server collation.
pub(crate) fn repertoire_named(name: &str) -> Repertoire {
    const CODE_PAGES: [&str; 14] = [
        "ASCII", "LATIN", "CP", "KOI8", "GREEK", "HEBREW", "TIS620", "MAC", "BIG5", "GBK",
        "GB2312", "SJIS", "UJIS", "EUC",
    ];
    let is_code_page = |set: &str| CODE_PAGES.iter().any(|start| set.starts_with(start));
    match name.split('_').next().unwrap_or(name) {
        _ if name.ends_with("_UTF8") => Repertoire::Unicode,
        "UTF8MB4" | "UTF16" | "UTF16LE" | "UTF32" | "GB18030" => Repertoire::Unicode,
        "UTF8" | "UTF8MB3" | "UCS2" => Repertoire::BasicUnicode,
        set if is_code_page(set) => Repertoire::CodePage,
        // Any other SQL Server collation names its sensitivity to case and accents.
        _ if name.contains("_CI_A") || name.contains("_CS_A") => Repertoire::CodePage,
        _ => Repertoire::Unknown,
    }
}

impl Spelling<'_> {
    fn apply(&self, meaning: Meaning) -> Capacity {
        let step = |digits| Some(step_of(self.size.unwrap_or(digits)));
        let length = self.length.unwrap_or(ANY_LENGTH);
        match meaning {
            Meaning::Integer(bits) => self.integer(bits, self.is_unsigned()),
            Meaning::UnsignedInteger(bits) => self.integer(bits, true),
            Meaning::Money(bits, scale) => {
                let largest = (u64::MAX >> (65 - bits)) / 10u64.pow(scale);
                Capacity::Exact(Exact::up_to(largest, scale as i32))
            }
            Meaning::Decimal(default_precision) => self.decimal(default_precision),
            // Only DECFLOAT takes a size alone, and that is in digits.
            Meaning::Floating(34) if self.size == Some(16) => self.floating(16),
            Meaning::Floating(digits) => self.floating(digits),
            Meaning::FloatOfBits(default_bits) => {
                let bits = self.size.filter(|_| self.scale.is_none()).unwrap_or(default_bits);
                self.floating(if bits <= 24 { 6 } else { 15 })
            }
            Meaning::OracleFloat(bits) => {
                let bits = f64::from(self.size.unwrap_or(bits));
                let digits = (bits * std::f64::consts::LOG10_2).ceil() as i32;
                Capacity::Float(Float { digits, is_nominal: true })
            }
            Meaning::Flag => Capacity::Flag,
            Meaning::Date => self.time(Some(ALL_YEARS), None),
            Meaning::TimeOfDay(digits) => self.time(None, step(digits)),
            Meaning::Timestamp(digits, years) => self.time(Some(years), step(digits)),
            Meaning::Stepped(step, years) => self.time(Some(years), Some(step)),
            Meaning::Sized(unit) => self.string(length, unit, Repertoire::Inherited),
            Meaning::UpTo(length, unit) => self.string(length, unit, Repertoire::Inherited),
            Meaning::National(repertoire) => self.string(length, Unit::Characters, repertoire),
            Meaning::NotCompared => Capacity::Unknown,
        }
    }

    fn is_unsigned(&self) -> bool {
        self.whole.contains("UNSIGNED") || self.whole.contains("ZEROFILL")
    }

    fn integer(&self, bits: u32, is_unsigned: bool) -> Capacity {
        let largest = u64::MAX >> (64 - bits + u32::from(!is_unsigned));
        // MySQL's BOOLEAN is a TINYINT(1), so neither spelling shows that larger values are stored.
        let is_nominal = bits == 8 && (self.size == Some(1) || self.name.starts_with("BOOL"));
        Capacity::Exact(Exact { is_unsigned, is_nominal, ..Exact::up_to(largest, 0) })
    }

    fn decimal(&self, default_precision: Option<i32>) -> Capacity {
        let declared = self.size.and_then(|size| i32::try_from(size).ok());
        // Oracle's NUMBER(*,2) has a scale and all 38 digits.
        let implied = default_precision.or(self.scale.map(|_| 38));
        let Some(precision) = declared.or(implied) else { return Capacity::Exact(Exact::ANY) };
        let number = Exact::decimal(precision, self.scale.map_or(0, i32::from));
        let is_nominal = declared.is_none();
        Capacity::Exact(Exact { is_unsigned: self.is_unsigned(), is_nominal, ..number })
    }

    fn floating(&self, digits: i32) -> Capacity {
        // MySQL's DOUBLE(10,2) rounds and overflows as a DECIMAL(10,2) does.
        if self.scale.is_some() && self.size.is_some_and(|size| i64::from(size) <= digits.into()) {
            return self.decimal(None);
        }
        Capacity::Float(Float { digits, is_nominal: false })
    }

    fn time(&self, years: Option<(u16, u16)>, step: Option<u64>) -> Capacity {
        let has_word = |word| self.whole.split([' ', '\t', '\r', '\n', ')']).any(|it| it == word);
        let is_zoned = self.name.ends_with("TZ") || self.name == "DATETIMEOFFSET";
        let zone = match (has_word("LOCAL"), is_zoned || has_word("WITH")) {
            (true, _) => Zone::Local,
            (false, true) => Zone::With,
            (false, false) => Zone::Without,
        };
        Capacity::Time(Time { years, has_time_of_day: step.is_some(), step, zone })
    }

    fn string(&self, length: u32, default_unit: Unit, repertoire: Repertoire) -> Capacity {
        let after_name = self.whole.split_once('(').map_or("", |(_, rest)| rest);
        let says = |words: [&str; 2]| words.iter().any(|word| after_name.contains(word));
        let unit = match default_unit {
            _ if after_name.contains("BIT") => Unit::Binary,
            _ if says(["CHAR", "CODEUNITS"]) => Unit::Characters,
            Unit::Characters if says(["BYTE", "OCTETS"]) => Unit::Bytes,
            unit => unit,
        };
        Capacity::String(Strings { length, unit, repertoire, is_nominal: self.length.is_none() })
    }
}
