//! A table's definition.

use std::fmt;

use gglint_names::{Database, Name, TableName, Text};

use crate::column_list::ColumnList;
use crate::short_list::ShortList;
use crate::{
    Column, ForeignKey, Format, Index, IndexKind, Logging, Place, Problem, Side, TypeKind,
};

/// What the definitions tell about one table. Each fact is known or unknown.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: TableName,
    pub database: Database,
    /// The format that gave the columns and the keys.
    pub format: Format,
    pub place: Place,
    pub(crate) columns: ColumnList,
    pub(crate) indexes: ShortList<Index>,
    pub(crate) foreign_keys: ShortList<ForeignKey>,
    pub(crate) partitioned: bool,
    pub(crate) has_all_columns: bool,
    pub(crate) support_mode: Option<SupportMode>,
    pub(crate) rare_facts: Option<Box<RareFacts>>,
}

/// The facts that most tables lack. They are boxed to keep a [`Table`] small. An export gives
/// each table its logging or its replica identity, so the other large ones are boxed again.
#[derive(Clone, Debug, Default)]
pub(crate) struct RareFacts {
    pub unknown_because: Option<Box<Problem>>,
    /// True for a view, a synonym or a similar object.
    pub is_other_object: bool,
    /// The parent of a PostgreSQL partition. A partition is a table, and inherits the parent's
    /// keys.
    pub partition_of: Option<Box<TableName>>,
    pub logging: Option<Logging>,
    pub replica_identity: Option<(ReplicaIdentity, Place)>,
    pub not_unique: Option<Box<NotUnique>>,
    /// Indexed by [`Side`].
    pub keys_in_use: [Option<Box<KeyInUse>>; 2],
}

/// From DBA_GOLDENGATE_SUPPORT_MODE.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SupportMode {
    Full,
    IdKey,
    PlSql,
    Internal,
    None,
}

/// Which old values PostgreSQL logs with an update or a delete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplicaIdentity {
    Default,
    Full,
    Nothing,
    UsingIndex,
}

impl ReplicaIdentity {
    /// Looks up an identity by its first word in upper case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word {
            "DEFAULT" => Some(Self::Default),
            "FULL" => Some(Self::Full),
            "NOTHING" => Some(Self::Nothing),
            "USING" => Some(Self::UsingIndex),
            _ => None,
        }
    }

    /// Whether Extract can capture from a table with this identity.
    pub fn is_supported(self) -> bool {
        matches!(self, Self::Default | Self::Full)
    }
}

/// A row of DBA_GOLDENGATE_NOT_UNIQUE: the table has no key.
#[derive(Clone, Debug)]
pub struct NotUnique {
    /// BAD_COLUMN, if it was selected.
    pub has_unbounded_column: Option<bool>,
    pub place: Place,
}

/// The key that a report or a DEFGEN file shows. It may have come from KEYCOLS.
#[derive(Clone, Debug)]
pub struct KeyInUse {
    /// The key's columns. Empty if the report holds only the warning that there is no key.
    pub columns: Vec<Text>,
    /// GoldenGate found no key, and uses every column that it can.
    pub all_columns: bool,
    /// The digits of the message's date and time.
    pub(crate) time: u64,
    pub place: Place,
}

impl Table {
    pub(crate) fn new(name: TableName, database: Database, format: Format, place: Place) -> Self {
        Self {
            name,
            database,
            format,
            place,
            columns: ColumnList::default(),
            indexes: ShortList::default(),
            foreign_keys: ShortList::default(),
            partitioned: false,
            has_all_columns: matches!(format, Format::Export | Format::Ddl | Format::Defgen),
            support_mode: None,
            rare_facts: None,
        }
    }

    pub(crate) fn rare_facts_mut(&mut self) -> &mut RareFacts {
        self.rare_facts.get_or_insert_default()
    }

    /// Discards all that is known about the table. Only the first `cause` is kept. It completes the
    /// message "TABLE is unknown: …".
    pub(crate) fn make_unknown(&mut self, place: &Place, cause: &str) {
        if self.is_known() {
            let message = format!("{} is unknown: {cause}", self.name);
            self.rare_facts_mut().unknown_because = Some(Box::new(Problem::new(place, message)));
            self.rare_facts_mut().logging = None;
            self.columns = ColumnList::default();
            self.indexes.clear();
            self.foreign_keys.clear();
            self.has_all_columns = false;
        }
    }

    pub(crate) fn make_other_object(&mut self, cause: &str) {
        self.make_unknown(&self.place.clone(), cause);
        self.rare_facts_mut().is_other_object = true;
    }

    /// False for a view, a synonym, and a temporary or external table. These exist and are
    /// unknown, and no wildcard selects them.
    #[inline]
    pub fn is_table(&self) -> bool {
        self.rare_facts.as_ref().is_none_or(|rare_facts| !rare_facts.is_other_object)
    }

    /// The columns in order. Some or all may be missing unless [`Self::has_all_columns`].
    #[inline]
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    #[inline]
    pub fn columns_at<'a>(
        &'a self,
        positions: &'a [u16],
    ) -> impl ExactSizeIterator<Item = &'a Column> + Clone {
        positions.iter().map(|&position| &self.columns[usize::from(position)])
    }

    /// Whether both tables have columns of the same names and types, in the same order. It compares
    /// cached hashes, because an editor asks at each keystroke.
    pub fn has_columns_of(&self, other: &Self) -> bool {
        self.columns.hash_of_names_and_types() == other.columns.hash_of_names_and_types()
    }

    /// Where one of this table's columns is defined.
    pub fn place_of(&self, column: &Column) -> Place {
        self.columns.place_of(column)
    }

    pub fn column(&self, name: &Name) -> Option<&Column> {
        if !name.is_exact() {
            return None;
        }
        let stored = name.folded(self.database);
        self.columns.find(&stored, |column| self.same_name(&column.name, &stored))
    }

    /// The first column that has this name in any letter case, as GoldenGate maps columns by name.
    #[inline]
    pub fn namesake(&self, name: &str) -> Option<&Column> {
        self.columns.find(name, |column| gglint_names::same_ignoring_case(&column.name, name))
    }

    /// Looks up a name as this table's database stores it, while the table is still being defined.
    pub(crate) fn position(&self, stored: &str) -> Option<u16> {
        let found = self.columns.iter().position(|column| self.same_name(&column.name, stored));
        found.map(|position| position as u16)
    }

    #[inline]
    pub(crate) fn same_name(&self, a: &str, b: &str) -> bool {
        if self.database.ignores_case() { gglint_names::same_ignoring_case(a, b) } else { a == b }
    }

    /// Whether every column is listed, so that an unlisted column does not exist.
    #[inline]
    pub fn has_all_columns(&self) -> bool {
        self.has_all_columns
    }

    /// Whether types, nullability, defaults, keys, indexes and foreign keys are all known.
    #[inline]
    pub fn has_constraints(&self) -> bool {
        matches!(self.format, Format::Export | Format::Ddl) && self.is_known()
    }

    /// The primary key, the unique constraints and the indexes. DDL gives them in the order of
    /// their creation, and an export puts first the one that MySQL took for a primary key.
    #[inline]
    pub fn indexes(&self) -> &[Index] {
        &self.indexes
    }

    pub fn primary_key(&self) -> Option<&Index> {
        self.indexes.iter().find(|index| index.kind == IndexKind::PrimaryKey)
    }

    /// Whether inserting a row a second time can fail. A key that GoldenGate passes over counts,
    /// as long as the database enforces it.
    pub fn has_enforced_unique_key(&self) -> Option<bool> {
        self.has_constraints()
            .then(|| self.indexes.iter().any(|index| index.is_unique() && index.enabled))
    }

    pub(crate) fn has_sound_key(&self) -> bool {
        self.indexes.iter().any(Index::is_sound_key)
    }

    pub fn foreign_keys(&self) -> &[ForeignKey] {
        &self.foreign_keys
    }

    pub fn is_partitioned(&self) -> Option<bool> {
        self.has_constraints().then_some(self.partitioned)
    }

    /// Whether some column stores its own data but cannot be part of a key, such as a LOB.
    pub(crate) fn has_unbounded_column(&self) -> Option<bool> {
        let mut left_out = self.columns.iter().filter_map(Column::left_out);
        if left_out.any(|why| why.is_unbounded()) {
            return Some(true);
        }
        let is_typed = |column: &Column| column.data_type().kind != TypeKind::Unknown;
        if self.has_all_columns() && self.columns.iter().all(is_typed) {
            return Some(false);
        }
        self.not_unique()?.has_unbounded_column
    }

    /// `None` if nothing tells which columns are logged.
    pub fn logging(&self) -> Option<&Logging> {
        self.rare_facts.as_ref()?.logging.as_ref()
    }

    pub fn support_mode(&self) -> Option<SupportMode> {
        self.support_mode
    }

    /// The replica identity and where it was set, if it is one that Extract does not support.
    pub fn unsupported_replica_identity(&self) -> Option<&(ReplicaIdentity, Place)> {
        self.rare_facts.as_ref()?.replica_identity.as_ref().filter(|(it, _)| !it.is_supported())
    }

    pub(crate) fn partition_of(&self) -> Option<&TableName> {
        self.rare_facts.as_ref()?.partition_of.as_deref()
    }

    pub(crate) fn not_unique(&self) -> Option<&NotUnique> {
        self.rare_facts.as_ref()?.not_unique.as_deref()
    }

    /// The key in a DEFGEN file, which counts as the source's, or else the newest in a report.
    pub fn key_in_use(&self, side: Side) -> Option<&KeyInUse> {
        self.rare_facts.as_ref()?.keys_in_use[side as usize].as_deref()
    }

    /// Why nothing is known about the table except that it exists. The table then has no columns
    /// and no keys, and is neither keyed nor keyless.
    #[inline]
    pub(crate) fn unknown_because(&self) -> Option<&Problem> {
        self.rare_facts.as_ref()?.unknown_because.as_deref()
    }

    #[inline]
    pub fn is_known(&self) -> bool {
        self.unknown_because().is_none()
    }
}

impl fmt::Display for ReplicaIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Default => "DEFAULT",
            Self::Full => "FULL",
            Self::Nothing => "NOTHING",
            Self::UsingIndex => "USING INDEX",
        })
    }
}

impl fmt::Display for SupportMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "FULL",
            Self::IdKey => "ID KEY",
            Self::PlSql => "PLSQL",
            Self::Internal => "INTERNAL",
            Self::None => "NONE",
        })
    }
}
