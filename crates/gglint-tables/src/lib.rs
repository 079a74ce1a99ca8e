//! Table definitions: a reader for each format, and key selection.
//!
//! [`read`] turns one file into an immutable [`DefinitionFile`], [`TableSet::build`] combines
//! files into the tables of one database, and [`choose_key`] picks a table's key as GoldenGate
//! does. Nothing here touches the disk.

mod apply;
mod build;
mod change;
mod column;
mod commands;
mod data_type;
mod ddl;
mod defgen;
mod draft;
mod export;
mod file;
mod index;
mod input;
mod key;
mod limits;
mod logging;
mod merge;
mod migration;
mod not_unique;
mod place;
mod prefix;
mod report;
mod rows;
mod set;
mod source;
mod table;
mod undecoded;

pub use column::{Column, LeftOut};
pub use commands::{Group, GroupMode};
pub use data_type::{DataType, TypeKind};
pub use export::dictionary_query;
pub use file::{DefinitionFile, Format, is_candidate, read};
pub use index::{ForeignKey, Index, IndexKind};
pub use key::{Key, KeyKind, KeyRules, PassedOver, Side, choose_key, unique_key_on};
pub use limits::{MAX_COLUMNS, MAX_CONSTRAINTS, MAX_STATEMENT_BYTES, MAX_STATEMENT_TOKENS};
pub use logging::Logging;
pub use place::{Place, Problem};
pub use prefix::Prefix;
pub use set::{TableId, TableSet};
pub use table::{KeyInUse, NotUnique, ReplicaIdentity, SupportMode, Table};
