//! A table's column, with its type and flags.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Database, Text};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::capacity::Repertoire;
use crate::{DataType, TypeKind};

/// A schema can hold millions of columns, so each is packed into 16 bytes.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) typed_name: Arc<TypedName>,
    pub(crate) line: u32,
    pub(crate) offset: u16,
    pub(crate) flags: u16,
}

/// A column's name and type. Tables repeat these, so the columns of one file share them.
#[derive(Clone, Debug)]
pub struct TypedName {
    /// The name as the database stores it.
    pub name: Text,
    pub(crate) declared: Arc<Declared>,
}

impl Deref for Column {
    type Target = TypedName;

    #[inline]
    fn deref(&self) -> &TypedName {
        &self.typed_name
    }
}

impl TypedName {
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        key(&self.name, &self.declared)
    }
}

/// A hash of a column's name and type.
#[inline]
fn key(name: &str, declared: &Declared) -> u64 {
    FxBuildHasher.hash_one((name, declared.type_hash))
}

/// The names and types that a file has used so far.
#[derive(Default)]
pub(crate) struct TypedNames(HashTable<Arc<TypedName>>);

impl TypedNames {
    #[inline]
    pub fn get(&mut self, name: Text, declared: &Arc<Declared>) -> Arc<TypedName> {
        // A file has one `Declared` for each type, so its address stands for the type.
        let is_same = |it: &Arc<TypedName>| Arc::ptr_eq(&it.declared, declared) && it.name == name;
        let entry = self.0.entry(key(&name, declared), is_same, |it| it.key());
        let new = || Arc::new(TypedName { name, declared: declared.clone() });
        entry.or_insert_with(new).get().clone()
    }
}

/// The file and the type, which all columns of that type in that file share to save memory.
#[derive(Debug)]
pub(crate) struct Declared {
    /// It says nothing about a column with [`flag::RELATIVE`], which other files may share.
    pub file: Arc<PathBuf>,
    pub data_type: DataType,
    /// The hash of the type, so that hashing a table costs little for each column.
    pub type_hash: u64,
}

/// Caches the types of one file, so that each spelling is parsed once.
pub(crate) struct Types {
    file: Arc<PathBuf>,
    database: Database,
    /// False if the database is only a guess.
    is_certain: bool,
    known: FxHashMap<Text, Arc<Declared>>,
    /// The text types that have a character set of their own or of their table.
    with_repertoire: FxHashMap<(Text, Repertoire), Arc<Declared>>,
    /// The types that an export calls extended, or not, against their text.
    resized: FxHashMap<Text, Arc<Declared>>,
    pub names: TypedNames,
}

impl Types {
    pub fn new(file: &Arc<PathBuf>, database: Database, is_certain: bool) -> Self {
        let (known, with_repertoire, resized, names) = Default::default();
        Self { file: file.clone(), database, is_certain, known, with_repertoire, resized, names }
    }

    /// An empty text gives the unknown type.
    #[inline]
    pub fn get(&mut self, written: &str) -> Arc<Declared> {
        if let Some(declared) = self.known.get(written) {
            return declared.clone();
        }
        let mut data_type = DataType::parse(written, self.database, self.is_certain);
        let is_name = !written.is_empty() && !written.contains('(');
        // In Oracle, a type that is not built in must be an object type.
        let has_object_types = self.is_certain && self.database == Database::Oracle;
        if has_object_types && data_type.kind == TypeKind::Unknown && is_name {
            data_type.kind = TypeKind::UserDefined;
        }
        let declared = Declared::new(&self.file, data_type);
        self.known.insert(written.into(), declared.clone());
        declared
    }

    /// A column's name with the type that is written so.
    #[inline]
    pub fn typed_name(&mut self, name: Text, written: &str) -> Arc<TypedName> {
        if let Some(declared) = self.known.get(written) {
            return self.names.get(name, declared);
        }
        let declared = self.get(written);
        self.names.get(name, &declared)
    }

    /// Gives a character set to a text column that has none yet.
    pub fn inherit_repertoire(&mut self, column: &mut Column, repertoire: Repertoire) {
        let data_type = column.data_type();
        if data_type.repertoire() == Some(Repertoire::Inherited) {
            let declared = self.with_repertoire.entry((data_type.text.clone(), repertoire));
            let declare = || Declared::new(&self.file, data_type.with_repertoire(repertoire));
            let declared = declared.or_insert_with(declare);
            column.typed_name = self.names.get(column.name.clone(), declared);
        }
    }

    /// Like [`Self::get`], for an export that says whether the type is extended. The type's text
    /// only suggests that, because it may count characters rather than bytes.
    pub fn get_sized(&mut self, written: &str, is_extended: bool) -> Arc<Declared> {
        let declared = self.get(written);
        let kind = match declared.data_type.kind {
            TypeKind::Character if is_extended => TypeKind::Extended,
            TypeKind::Extended if !is_extended => TypeKind::Character,
            _ => return declared,
        };
        let declare = || Declared::new(&self.file, DataType { kind, ..declared.data_type.clone() });
        self.resized.entry(written.into()).or_insert_with(declare).clone()
    }
}

impl Declared {
    pub fn new(file: &Arc<PathBuf>, data_type: DataType) -> Arc<Self> {
        let type_hash = FxBuildHasher.hash_one(&data_type);
        Arc::new(Self { file: file.clone(), data_type, type_hash })
    }
}

pub(crate) mod flag {
    pub const NOT_NULL: u16 = 1;
    pub const NULLABILITY_UNKNOWN: u16 = 1 << 1;
    /// NOT NULL only because of the primary key. Oracle removes it when the key is dropped.
    pub const IN_PRIMARY_KEY: u16 = 1 << 2;
    pub const DEFAULT: u16 = 1 << 3;
    pub const IDENTITY: u16 = 1 << 4;
    pub const VIRTUAL: u16 = 1 << 5;
    /// Computed like a virtual column, but stored.
    pub const STORED: u16 = 1 << 6;
    pub const INVISIBLE: u16 = 1 << 7;
    pub const QUOTED: u16 = 1 << 8;
    /// The column is in the file of its list, and its line counts from the list's first line.
    pub const RELATIVE: u16 = 1 << 9;
    /// The column has a line to itself, and its offset holds its number in the table.
    pub const NUMBERED: u16 = 1 << 10;
}

/// Why a column cannot be part of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    Lob,
    Extended,
    UserDefined,
    Virtual,
    RowVersion,
}

impl Column {
    /// Creates a column for a format that puts each column on its own line.
    pub(crate) fn on_line(typed_name: Arc<TypedName>, line: u32, flags: u16) -> Self {
        Self { typed_name, line, offset: 1, flags }
    }

    pub(crate) fn rename(&mut self, name: Text) {
        if name != self.name {
            Arc::make_mut(&mut self.typed_name).name = name;
        }
    }

    pub(crate) fn retype(&mut self, declared: Arc<Declared>) {
        Arc::make_mut(&mut self.typed_name).declared = declared;
    }

    #[inline]
    pub(crate) fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn data_type(&self) -> &DataType {
        &self.declared.data_type
    }

    /// `None` if the format does not tell, as DEFGEN files and reports do not.
    #[inline]
    pub fn is_nullable(&self) -> Option<bool> {
        (!self.has(flag::NULLABILITY_UNKNOWN))
            .then(|| !self.has(flag::NOT_NULL | flag::IN_PRIMARY_KEY))
    }

    pub fn has_default(&self) -> bool {
        self.has(flag::DEFAULT)
    }

    /// Also true for SERIAL and AUTO_INCREMENT.
    pub fn is_identity(&self) -> bool {
        self.has(flag::IDENTITY)
    }

    /// Computed and not stored.
    pub(crate) fn is_virtual(&self) -> bool {
        self.has(flag::VIRTUAL)
    }

    /// Computed by the database, stored or not, so nothing can be written to it.
    pub fn is_computed(&self) -> bool {
        self.has(flag::VIRTUAL | flag::STORED) || self.data_type().kind == TypeKind::RowVersion
    }

    pub fn is_invisible(&self) -> bool {
        self.has(flag::INVISIBLE)
    }

    /// Whether it is certain that an insert must supply a value.
    pub fn is_mandatory(&self) -> bool {
        self.is_nullable() == Some(false)
            && !self.has(flag::DEFAULT | flag::IDENTITY)
            && !self.is_computed()
    }

    /// Why the column cannot be part of a key. `None` if it can, or if its type is unknown.
    #[inline]
    pub fn left_out(&self) -> Option<LeftOut> {
        match self.data_type().kind {
            _ if self.is_virtual() => Some(LeftOut::Virtual),
            TypeKind::Lob => Some(LeftOut::Lob),
            TypeKind::Extended => Some(LeftOut::Extended),
            TypeKind::UserDefined => Some(LeftOut::UserDefined),
            TypeKind::RowVersion => Some(LeftOut::RowVersion),
            _ => None,
        }
    }

    #[inline]
    pub fn can_be_key(&self) -> bool {
        self.left_out().is_none()
    }
}

impl LeftOut {
    /// Whether the column stores data that is not derived from other columns, so that two rows can
    /// differ in this column alone.
    pub fn is_unbounded(self) -> bool {
        matches!(self, Self::Lob | Self::Extended | Self::UserDefined)
    }
}

/// Completes "the column is …".
impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lob => "a large object",
            Self::Extended => "of extended size",
            Self::UserDefined => "of a user-defined type",
            Self::Virtual => "virtual",
            Self::RowVersion => "a row version",
        })
    }
}
