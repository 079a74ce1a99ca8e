//! Table names, wildcards and each database's letter case.

mod case;
mod caseless;
mod database;
mod name;
mod pattern;
mod suggest;
mod table_name;
mod trigram_index;

pub use case::Case;
pub use caseless::{
    Caseless, ascii_caseless_hash, caseless_hash, is_one_of, same_ignoring_ascii_case,
    same_ignoring_case, upper,
};
pub use database::Database;
pub use name::{Name, NameKind};
pub use pattern::Pattern;
pub use suggest::{Spelling, closest, closest_among, is_one_slip_from};
pub use table_name::TableName;
pub use trigram_index::TrigramIndex;

/// A string that needs no allocation up to 24 bytes, which fits most names.
pub type Text = compact_str::CompactString;
