//! Indexes that find the wildcards which match a name without trying them all.

mod index;
mod overlap;

pub use index::PatternIndex;
pub use index::schema_key;
pub use overlap::OverlapIndex;
