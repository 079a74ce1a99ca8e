//! What a parameter file means.
//!
//! A [`Process`] is one pass over the statements: switches, trails, excludes, and which TABLE or
//! MAP wins. A [`Model`] adds table definitions, and gives each table its own [`Mapping`]. Rules,
//! hovers, `explain` and `diff` read these and never walk the switches again.

mod columns;
mod ddl;
mod definitions;
mod earlier;
mod error_rule;
mod exclude;
mod identity;
mod ids;
mod index;
mod key;
mod key_risk;
mod mapping;
mod overlap;
mod process;
#[cfg(test)]
mod properties;
mod quiet;
mod read;
mod resolve;
mod schemas;
mod scope;
mod search;
mod shadow;
mod switch;
mod threads;
mod unknown;
mod whole;

pub use columns::{Feed, Feeds};
pub use ddl::Ddl;
pub use definitions::Definitions;
pub use earlier::Earlier;
pub use error_rule::ErrorRule;
pub use exclude::Exclude;
pub use identity::Login;
pub use ids::{EntryId, ExcludeId, ScopeId, StatementId, TrailId};
pub use index::PatternIndex;
pub(crate) use index::schema_key;
pub use key::{KeyChoice, MappingKey};
pub use key_risk::KeyRisk;
pub use mapping::Mapping;
pub(crate) use overlap::OverlapIndex;
pub use process::{Fate, MapEntry, Process, Trail};
pub use quiet::Look;
pub use schemas::{SchemaBindings, SchemaUse};
pub use scope::{InForce, Scope};
pub(crate) use search::narrowed;
pub use switch::Switch;
pub use threads::Threads;
pub use unknown::{Hidden, Unknown, UnknownCause};
pub use whole::Model;
