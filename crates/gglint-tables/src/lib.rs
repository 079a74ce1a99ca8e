//! Table definitions: a reader for each format, and key selection.
//!
//! [`read`] turns one file into an immutable [`DefinitionFile`], [`TableSet::build`] combines
//! files into the tables of one database, and [`choose_key`] picks a table's key as GoldenGate
//! does. Nothing here touches the disk.

mod column;
mod data_type;
mod file;
mod key;
mod logging;
mod place;
mod prefix;
mod set;
mod table;

pub use column::{Column, LeftOut};
pub use data_type::{DataType, TypeKind};
pub use file::{DefinitionFile, Format, Group, GroupMode, GroupProcess, is_candidate, read};
pub use key::{Key, KeyKind, KeyRules, PassedOver, Side, choose_key, unique_key_on};
pub use logging::Logging;
pub use place::{Place, Problem};
pub use prefix::Prefix;
pub use set::{TableId, TableSet};
pub use table::{ForeignKey, Index, IndexKind, KeyInUse, NotUnique, SupportMode, Table};

/// The read-only query whose result [`read`] takes as a dictionary export.
pub fn dictionary_query(_database: gglint_names::Database) -> Option<&'static str> {
    None
}
