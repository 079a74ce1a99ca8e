//! Chooses a table's key as GoldenGate does when there is no KEYCOLS.

use std::{fmt, slice};

use gglint_names::Database;

use crate::index::Positions;
use crate::{Column, Format, Index, IndexKind, LeftOut, Place, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    #[default]
    Source,
    Target,
}

impl Side {
    pub fn id(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Target => "target",
        }
    }
}

/// The settings that affect the choice of a key. The default is the behaviour of release 19.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyRules {
    pub side: Side,
    /// ALLOWNULLABLEKEYS, the default before release 19.
    pub allow_nullable: bool,
    /// ALLOWNONVALIDATEDKEYS
    pub allow_non_validated: bool,
    /// ALLOWINVISIBLEINDEXKEYS
    pub allow_invisible_index: bool,
    /// An integrated Replicat, which cannot use ALLOWNULLABLEKEYS.
    pub integrated: bool,
}

impl KeyRules {
    /// A process's rules on one side. Integrated apply affects only the target.
    #[inline]
    pub fn on(self, side: Side) -> Self {
        Self { side, integrated: self.integrated && side == Side::Target, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyKind {
    Primary,
    /// A unique key. A key that only a report or a DEFGEN file shows counts as one, although it may
    /// be the primary key.
    Unique,
    AllColumns,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Key<'a> {
    pub kind: KeyKind,
    /// The constraint or index chosen.
    pub index: Option<&'a Index>,
    pub table: &'a Table,
    rules: KeyRules,
    /// The positions of the key's columns. `None` if `index` lists them, or else if the key is every
    /// column that can be part of one.
    positions: Option<Positions>,
}

/// The columns of a key. Most callers ask only for a key's kind, so these are found on demand.
#[derive(Clone)]
enum KeyColumns<'k, 'a> {
    Listed(slice::Iter<'k, u16>, &'a [Column]),
    Viable(slice::Iter<'a, Column>),
}

impl<'a> Iterator for KeyColumns<'_, 'a> {
    type Item = &'a Column;

    #[inline]
    fn next(&mut self) -> Option<&'a Column> {
        match self {
            Self::Listed(positions, columns) => Some(&columns[usize::from(*positions.next()?)]),
            Self::Viable(columns) => columns.find(|column| column.can_be_key()),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = match self {
            Self::Listed(positions, _) => positions.len(),
            Self::Viable(columns) => columns.clone().filter(|column| column.can_be_key()).count(),
        };
        (count, Some(count))
    }
}

impl ExactSizeIterator for KeyColumns<'_, '_> {}

/// Why GoldenGate does not use a primary or unique key.
#[derive(Clone, Copy, Debug)]
pub enum PassedOver<'a> {
    Disabled,
    NotValidated,
    InvisibleIndex,
    FunctionBased,
    Partial,
    /// Every column allows NULL.
    Nullable,
    InvisibleColumn(&'a Column),
    Column(&'a Column, LeftOut),
}

pub fn choose_key<'a>(table: &'a Table, rules: &KeyRules) -> Key<'a> {
    let key = |kind, index, positions| Key { kind, index, table, rules: *rules, positions };
    if !table.has_constraints() {
        let (kind, positions) = observed_key(table, rules.side);
        return key(kind, None, positions);
    }
    match best(table, rules, |_| true) {
        Some(index) if index.kind == IndexKind::PrimaryKey => {
            key(KeyKind::Primary, Some(index), None)
        }
        Some(index) => key(KeyKind::Unique, Some(index), None),
        None => key(KeyKind::AllColumns, None, None),
    }
}

/// A usable primary or unique key on exactly these columns, in any order and letter case.
pub fn unique_key_on<'a, 'n>(
    table: &'a Table,
    names: impl Iterator<Item = &'n str> + Clone,
    rules: &KeyRules,
) -> Option<&'a Index> {
    let count = names.clone().count();
    let is_named = |column: &Column| {
        names.clone().any(|name| gglint_names::same_ignoring_case(name, &column.name))
    };
    best(table, rules, |index| {
        index.columns.len() == count && table.columns_at(&index.columns).all(is_named)
    })
}

fn best<'a>(
    table: &'a Table,
    rules: &KeyRules,
    wanted: impl Fn(&Index) -> bool,
) -> Option<&'a Index> {
    let usable = table.indexes().iter().filter(|index| {
        index.is_unique() && wanted(index) && passed_over(table, index, rules).is_none()
    });
    let promoted = promoted_index(table);
    usable.min_by_key(|&index| {
        let is_promoted = promoted.is_some_and(|promoted| std::ptr::eq(promoted, index));
        // GoldenGate prefers keys without nullable columns only on Oracle Database.
        let comes_later =
            table.database == Database::Oracle && table.columns_at(&index.columns).any(is_nullable);
        // Oracle names an unnamed constraint SYS_C and a number.
        let name = index.name.as_deref().unwrap_or("SYS_C");
        (index.kind != IndexKind::PrimaryKey, !is_promoted, comes_later, name)
    })
}

/// If a table has no primary key, MySQL promotes its oldest unique index on whole NOT NULL columns.
fn promoted_index(table: &Table) -> Option<&Index> {
    if table.database != Database::MySql || table.primary_key().is_some() {
        return None;
    }
    table.indexes().iter().find(|index| {
        let mut columns = table.columns_at(&index.columns);
        index.is_sound_key()
            && !index.has_prefix
            && columns.all(|it| it.is_nullable() == Some(false) && it.can_be_key())
    })
}

fn is_nullable(column: &Column) -> bool {
    column.is_nullable() == Some(true)
}

fn passed_over<'a>(table: &'a Table, index: &'a Index, rules: &KeyRules) -> Option<PassedOver<'a>> {
    let is_oracle = table.database == Database::Oracle;
    let is_primary = index.kind == IndexKind::PrimaryKey;
    let flaws = [
        (!index.enabled, PassedOver::Disabled),
        (!index.validated && !rules.allow_non_validated, PassedOver::NotValidated),
        (is_oracle && !index.visible && !rules.allow_invisible_index, PassedOver::InvisibleIndex),
        (index.function_based, PassedOver::FunctionBased),
        (index.partial, PassedOver::Partial),
    ];
    if let Some((_, why)) = flaws.into_iter().find(|&(applies, _)| applies) {
        return Some(why);
    }
    let mut columns = table.columns_at(&index.columns);
    let flaw = columns.clone().find_map(|column| match column.left_out() {
        _ if is_oracle && column.is_invisible() => Some(PassedOver::InvisibleColumn(column)),
        // The manual bars only extended columns from a primary key, and large types only on Oracle.
        Some(why) if is_primary && why != LeftOut::Extended => None,
        Some(why) if !is_oracle && why.is_unbounded() => None,
        why => why.map(|why| PassedOver::Column(column, why)),
    });
    // Sources disagree on a key in which only some columns allow NULL, so it counts as usable.
    let allows_nullable = !is_oracle || is_primary || (rules.allow_nullable && !rules.integrated);
    flaw.or_else(|| (!allows_nullable && columns.all(is_nullable)).then_some(PassedOver::Nullable))
}

/// The key of a table whose constraints are not known.
fn observed_key(table: &Table, side: Side) -> (KeyKind, Option<Positions>) {
    if table.is_known() && table.format == Format::NotUnique {
        return (KeyKind::AllColumns, None);
    }
    let Some(key) = table.observed(side).filter(|_| table.is_known()) else {
        return (KeyKind::Unknown, Some(Positions::new()));
    };
    let positions = key.columns.iter().filter_map(|name| table.position(name)).collect();
    (if key.all_columns { KeyKind::AllColumns } else { KeyKind::Unique }, Some(positions))
}

impl Table {
    /// The key that a report or a DEFGEN file shows. If it shows none for this side, the other
    /// side's key is used, because this definition serves both sides.
    fn observed(&self, side: Side) -> Option<&crate::KeyInUse> {
        [side, Side::Source, Side::Target].into_iter().find_map(|side| self.key_in_use(side))
    }
}

impl<'a> Key<'a> {
    /// The key's columns. Empty if the key is unknown, if the table is only known to be keyless, or
    /// if no column can be part of a key.
    #[inline]
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &'a Column> + Clone {
        let columns = self.table.columns();
        match self.index.map(|index| &index.columns).or(self.positions.as_ref()) {
            Some(positions) => KeyColumns::Listed(positions.iter(), columns),
            None => KeyColumns::Viable(columns.iter()),
        }
    }

    /// Whether the table may have a key after all. In a DEFGEN file, a primary key over every
    /// column looks the same as no key.
    pub fn is_in_doubt(&self) -> bool {
        self.kind == KeyKind::AllColumns && self.table.format == Format::Defgen
    }

    /// The columns that an all-column key cannot hold, as far as they are known.
    pub fn left_out(&self) -> impl Iterator<Item = (&'a Column, LeftOut)> + use<'a> {
        let columns = if self.kind == KeyKind::AllColumns { self.table.columns() } else { &[] };
        columns.iter().filter_map(|column| Some((column, column.left_out()?)))
    }

    /// Whether two rows can differ only in columns that the key leaves out, such as a LOB.
    pub fn leaves_out_unbounded(&self) -> Option<bool> {
        match self.kind {
            KeyKind::AllColumns => self.table.has_unbounded_column(),
            KeyKind::Unknown => None,
            KeyKind::Primary | KeyKind::Unique => Some(false),
        }
    }

    /// The primary and unique keys that GoldenGate cannot use.
    pub fn passed_over(&self) -> impl Iterator<Item = (&'a Index, PassedOver<'a>)> + use<'a> {
        let (table, rules) = (self.table, self.rules);
        let keys = table.indexes().iter().filter(|index| index.is_unique());
        keys.filter_map(move |index| Some((index, passed_over(table, index, &rules)?)))
    }

    /// The key of this target that Replicat prefers, because it is on the columns of the source's
    /// key. Oracle documents that only for its own database.
    pub fn matching_source<'n>(
        &self,
        source_key: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<&'a Index> {
        let is_oracle = self.table.database == Database::Oracle;
        unique_key_on(self.table, source_key, &self.rules).filter(|_| is_oracle)
    }

    /// Whether the key is a unique index that MySQL promotes to the primary key.
    pub fn is_promoted(&self) -> bool {
        let promoted = self.index.zip(promoted_index(self.table));
        promoted.is_some_and(|(chosen, promoted)| std::ptr::eq(chosen, promoted))
    }

    /// A key that is passed over only for its state: disabled, not validated or invisible.
    pub fn repairable(&self) -> Option<&'a Index> {
        let is_repairable = |index: &&Index| {
            let repaired =
                Index { enabled: true, validated: true, visible: true, ..(*index).clone() };
            passed_over(self.table, &repaired, &self.rules).is_none()
        };
        self.passed_over().map(|(index, _)| index).filter(is_repairable).min_by_key(|it| it.kind)
    }

    /// The place of the constraint, or else of the line that the choice is based on.
    pub fn place(&self) -> &'a Place {
        let table = self.table;
        match (self.index, table.unknown_because(), table.observed(self.rules.side)) {
            (Some(index), ..) => &index.place,
            (_, Some(problem), _) => &problem.place,
            (.., Some(key)) if table.format >= Format::Defgen => &key.place,
            _ => &table.place,
        }
    }

    /// Why this is the key, in one line without a capital or a full stop.
    pub fn reason(&self) -> String {
        if let Some(problem) = self.table.unknown_because() {
            return problem.message.clone();
        }
        let chosen = match (self.kind, self.table.format) {
            (KeyKind::Unknown, _) => "its definition does not show the key",
            (KeyKind::AllColumns, Format::Defgen) => {
                "the DEFGEN file marks every column as a key column, as it does when there is no \
                 key"
            }
            (KeyKind::AllColumns, Format::Report) => "the report says that it has no unique key",
            (KeyKind::AllColumns, Format::NotUnique) => "listed in DBA_GOLDENGATE_NOT_UNIQUE",
            (KeyKind::AllColumns, _) if self.passed_over().next().is_some() => "no usable key",
            (KeyKind::AllColumns, _) => "no primary key or unique index",
            (_, Format::Defgen) => "the key in the DEFGEN file",
            _ => "the key that the report shows in use",
        };
        let mut reason = self.index.map_or_else(|| chosen.to_owned(), Index::to_string);
        if self.is_promoted() {
            reason += ", which MySQL takes for the primary key";
        }
        if self.kind != KeyKind::Primary {
            for (index, why) in self.passed_over() {
                reason +=
                    &format!("; {}{index} {why}", if index.name.is_some() { "" } else { "a " });
            }
        }
        reason
    }
}

/// Completes "the unique key …".
impl fmt::Display for PassedOver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disabled => f.write_str("is disabled"),
            Self::NotValidated => f.write_str("is not validated"),
            Self::InvisibleIndex => f.write_str("is invisible"),
            Self::FunctionBased => f.write_str("is on an expression"),
            Self::Partial => f.write_str("covers only some rows"),
            Self::Nullable => f.write_str("has no NOT NULL column"),
            Self::InvisibleColumn(column) => write!(f, "holds {}, which is invisible", column.name),
            Self::Column(column, why) => write!(f, "holds {}, which is {why}", column.name),
        }
    }
}
