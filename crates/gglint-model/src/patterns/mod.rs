//! Indexes that find the wildcards which match a name without trying them all.

mod by_qualifier;
mod by_schema;
mod index;
mod overlap;

pub use by_qualifier::ByQualifier;
pub(crate) use by_schema::BySchema;
pub use by_schema::PatternOverlaps;
pub use index::PatternIndex;
pub(crate) use index::container_key;
pub use index::schema_key;
pub(crate) use overlap::OverlapIndex;
