use std::fmt;

use gglint_names::Text;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataType {
    pub kind: TypeKind,
    /// For display, such as `VARCHAR2(30 CHAR)`. Empty if the format does not tell.
    pub text: Text,
    /// Of a character or binary type, if it is bounded.
    pub length: Option<u32>,
    /// Whether `length` counts characters or bytes. `None` where a database setting decides.
    pub length_in_characters: Option<bool>,
    /// Decimal digits of a number, if it is bounded.
    pub precision: Option<u16>,
    /// Digits after the point, of a number or of a timestamp's seconds.
    pub scale: Option<i16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.text.is_empty() { "unknown type" } else { &self.text })
    }
}
