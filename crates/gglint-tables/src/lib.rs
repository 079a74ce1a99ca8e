//! Table definitions: a reader for each format, and key selection.
//!
//! [`read`] turns one file into an immutable [`DefinitionFile`], [`TableSet::build`] combines
//! files into the tables of one database, and [`choose_key`] picks a table's key as GoldenGate
//! does. [`loss`] tells what a value can lose between two column types. Nothing here touches the
//! disk.
//!
//! The files in this folder hold the types. `formats` reads files into them, and `set` combines the
//! files. Neither of those two folders imports the other.

mod apply;
mod capacity;
mod change;
mod column;
mod column_list;
mod data_type;
mod drift;
mod file;
mod formats;
mod group;
mod index;
mod input;
mod invalid_utf8;
mod key;
mod limits;
mod logging;
mod loss;
mod migration;
mod place;
mod prefix;
mod set;
mod short_list;
mod step;
mod table;
mod table_store;
mod type_table;

pub use column::{Column, LeftOut, TypedName};
pub use column_list::ColumnLists;
pub use data_type::{DataType, TypeKind};
pub use drift::Drift;
pub use file::{DefinitionFile, Format};
pub use formats::{
    database_named, dictionary_query, is_candidate, is_key_or_banner, read, read_sharing,
};
pub use group::{AddedTrail, DistributionPath, Group, GroupMode, TrailAddress};
pub use index::{ForeignKey, Index, IndexKind};
pub use key::{Key, KeyKind, KeyRules, PassedOver, Side, choose_key, unique_key_on};
pub use limits::{MAX_COLUMNS, MAX_CONSTRAINTS, MAX_STATEMENT_BYTES, MAX_STATEMENT_TOKENS};
pub use logging::Logging;
pub use loss::{Loss, LossKind, loss};
pub use place::{Place, Problem};
pub use prefix::Prefix;
pub use set::{TableId, TableSet, Trandata};
pub use table::{KeyInUse, NotUnique, ReplicaIdentity, SupportMode, Table};
