//! Column types, reduced to what keys and column maps depend on.

use std::fmt;

use gglint_names::{Database, Text};

use crate::capacity::{Capacity, Repertoire, Strings, Unit};
use crate::type_table::{Spelling, capacity};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DataType {
    pub kind: TypeKind,
    /// For display, such as `VARCHAR2(30 CHAR)`. Empty if the format does not tell.
    pub text: Text,
    /// The length of a character or binary type, if it is bounded.
    pub length: Option<u32>,

    /// Decimal digits of a number, if it is bounded.
    pub precision: Option<u16>,
    /// Digits after the point, of a number or of a timestamp's seconds.
    pub scale: Option<i16>,

    pub(crate) capacity: Capacity,
    pub(crate) database: Database,
    /// True if what the type holds depends on a dialect that was only guessed.
    pub is_guessed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Character,
    /// An exact number.
    Number,
    Float,
    /// A date, a time, a timestamp or an interval.
    Temporal,
    Binary,
    /// Any other type that a key can hold: BOOLEAN, UUID, ROWID, ENUM.
    Scalar,
    /// CLOB, BLOB, LONG, XMLTYPE, JSON, VARCHAR(MAX) and the like.
    Lob,
    /// Oracle's VARCHAR2, NVARCHAR2 or RAW above the classic size, which is stored as a LOB.
    Extended,
    /// An Oracle object, collection or spatial type.
    UserDefined,
    /// SQL Server's `rowversion`, also spelt `timestamp`.
    RowVersion,
    #[default]
    Unknown,
}

impl DataType {
    /// Reads a type as DDL or a dictionary writes it. A name that none of the databases has is
    /// left unknown.
    pub(crate) fn parse(written: &str, database: Database, is_certain: bool) -> Self {
        let upper = written.to_ascii_uppercase();
        let (head, rest) = upper.split_once('(').unwrap_or((&upper, ""));
        let (arguments, tail) = rest.rsplit_once(')').unwrap_or((rest, ""));
        let head = head.rsplit('.').next().unwrap_or(head);
        let words = head.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut words = words.filter(|word| !matches!(*word, "" | "NATIONAL"));
        let (name, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let mut sizes = arguments.split(',').map(|size| size.split_whitespace().next());
        let (first, scale) = (sizes.next().flatten(), sizes.next().flatten());
        let scale: Option<i16> = scale.and_then(|scale| scale.parse().ok());
        let size: Option<u32> = first.and_then(|size| size.parse().ok());
        let is_oracle = database == Database::Oracle;
        let is_array =
            database == Database::PostgreSql && (upper.ends_with(']') || upper.ends_with(" ARRAY"));
        // The classic limit is 4,000 bytes, and a national character takes two.
        let is_national = matches!(name, "NVARCHAR2" | "NCHAR") || head.starts_with("NATIONAL");
        let classic = if is_national { 2000 } else { 4000 };
        let kind = match kind_of(name, database) {
            _ if is_array => TypeKind::Unknown,
            _ if second == "LARGE" || first == Some("MAX") => TypeKind::Lob,
            TypeKind::Character if tail.contains("BIT") => TypeKind::Binary,
            TypeKind::Character if is_oracle && size > Some(classic) => TypeKind::Extended,
            TypeKind::Binary if is_oracle && size > Some(2000) => TypeKind::Extended,
            kind => kind,
        };
        // The values of an ENUM are data, and can be long.
        let shown = if arguments.contains('\'') {
            written.split('(').next().unwrap_or(written)
        } else {
            written
        };
        let text = shown.split_whitespace().collect::<Vec<_>>().join(" ").into();
        let mut data_type = Self { kind, text, database, ..Self::default() };
        let digits = size.and_then(|size| u16::try_from(size).ok());
        match kind {
            TypeKind::Character | TypeKind::Binary | TypeKind::Extended => {
                let is_one = matches!(name, "CHAR" | "CHARACTER" | "NCHAR") && second.is_empty();
                data_type.length = size.or((is_one && first.is_none()).then_some(1));
            }
            // The size of an integer type is only a display width.
            TypeKind::Number if name.contains("INT") || name.contains("SERIAL") => {
                data_type.scale = Some(0);
            }
            TypeKind::Number => {
                data_type.precision = digits;
                data_type.scale = scale.or(digits.map(|_| 0));
            }
            TypeKind::Temporal if name != "INTERVAL" => {
                data_type.scale = digits.and_then(|digits| i16::try_from(digits).ok());
            }
            _ => {}
        }
        if !is_array {
            let spelling = Spelling { whole: &upper, name, size, scale, length: data_type.length };
            data_type.set_capacity(&spelling, is_certain);
        }
        data_type
    }

    fn set_capacity(&mut self, spelling: &Spelling<'_>, is_certain: bool) {
        self.capacity = capacity(spelling, Some(self.database));
        if is_certain {
            return;
        }
        // Oracle is only the default, and its INTEGER and DATE would hide what others lose.
        let standard = capacity(spelling, None);
        if self.database == Database::Oracle
            && !matches!(standard, Capacity::String(_) | Capacity::Unknown)
        {
            self.capacity = standard;
        }
        // All databases agree on a size in brackets, apart from the bits of a FLOAT.
        let is_sized_time = self.kind == TypeKind::Temporal && self.scale.is_some();
        let is_sized = self.length.is_some() || self.precision.is_some() || is_sized_time;
        let differs = |other: &Database| capacity(spelling, Some(*other)) != self.capacity;
        self.is_guessed = !is_sized && Database::ALL.iter().any(differs);
    }

    /// The characters of a text type, and `None` for any other.
    pub(crate) fn repertoire(&self) -> Option<Repertoire> {
        match self.capacity {
            Capacity::String(text) if text.unit != Unit::Binary => Some(text.repertoire),
            _ => None,
        }
    }

    pub(crate) fn with_repertoire(&self, repertoire: Repertoire) -> Self {
        let Capacity::String(text) = self.capacity else { return self.clone() };
        Self { capacity: Capacity::String(Strings { repertoire, ..text }), ..self.clone() }
    }

    /// The type's name, or what it holds where a DEFGEN file gives no name.
    pub fn described(&self) -> String {
        if self.text.is_empty() { self.capacity.to_string() } else { self.text.to_string() }
    }
}

fn kind_of(name: &str, database: Database) -> TypeKind {
    match name {
        // GoldenGate allows these types in a key, up to 8,191 bytes.
        "BYTEA" => TypeKind::Binary,
        "TEXT" | "CITEXT" if database == Database::PostgreSql => TypeKind::Character,
        "TIMESTAMP" if database == Database::SqlServer => TypeKind::RowVersion,
        "ROWVERSION" => TypeKind::RowVersion,
        "VARCHAR2" | "NVARCHAR2" | "VARCHAR" | "NVARCHAR" | "CHAR" | "NCHAR" | "CHARACTER"
        | "BPCHAR" | "TINYTEXT" | "GRAPHIC" | "VARGRAPHIC" | "SYSNAME" => TypeKind::Character,
        "NUMBER" | "NUMERIC" | "DECIMAL" | "DEC" | "INTEGER" | "INT" | "SMALLINT" | "BIGINT"
        | "TINYINT" | "MEDIUMINT" | "BYTEINT" | "INT2" | "INT4" | "INT8" | "SERIAL"
        | "BIGSERIAL" | "SMALLSERIAL" | "SERIAL4" | "SERIAL8" | "MONEY" | "SMALLMONEY" => {
            TypeKind::Number
        }
        "FLOAT" | "REAL" | "DOUBLE" | "BINARY_FLOAT" | "BINARY_DOUBLE" | "FLOAT4" | "FLOAT8"
        | "DECFLOAT" => TypeKind::Float,
        "DATE" | "TIME" | "TIMESTAMP" | "INTERVAL" | "TIMESTAMPTZ" | "TIMETZ" | "DATETIME"
        | "DATETIME2" | "SMALLDATETIME" | "DATETIMEOFFSET" | "YEAR" => TypeKind::Temporal,
        "RAW" | "BINARY" | "VARBINARY" | "TINYBLOB" | "BYTE" | "VARBYTE" => TypeKind::Binary,
        "BOOLEAN" | "BOOL" | "BIT" | "UUID" | "UNIQUEIDENTIFIER" | "ROWID" | "UROWID" | "ENUM"
        | "SET" | "INET" | "CIDR" | "MACADDR" => TypeKind::Scalar,
        "CLOB" | "NCLOB" | "BLOB" | "BFILE" | "LONG" | "XMLTYPE" | "XML" | "JSON" | "JSONB"
        | "TEXT" | "NTEXT" | "IMAGE" | "MEDIUMTEXT" | "LONGTEXT" | "MEDIUMBLOB" | "LONGBLOB"
        | "DBCLOB" => TypeKind::Lob,
        "VECTOR" if database == Database::Oracle => TypeKind::Lob,
        "SDO_GEOMETRY" | "ANYDATA" => TypeKind::UserDefined,
        _ => TypeKind::Unknown,
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.text.is_empty() { "unknown type" } else { &self.text })
    }
}
