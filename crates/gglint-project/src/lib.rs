//! Configuration, discovery, loading and caching: the one way into the linter.
//!
//! The command line and the server both make a [`Workspace`] and ask it for a [`Report`], so they
//! cannot disagree. No crate below this one touches the disk.

pub mod baseline;
pub mod config;
mod counts;
mod coverage;
mod definitions;
mod disk;
mod error;
pub mod fixes;
mod folder;
mod ignored;
mod includes;
pub mod init;
mod loader;
mod options;
pub mod paths;
mod policy;
mod recognise;
mod report;
pub mod save;
mod selection;
mod summary;
mod suppress;
pub mod table_keys;
mod unit;
pub mod versions;
mod walk;
mod workspace;

pub use coverage::{Coverage, Gap, Reason};
pub use definitions::PendingDefinitions;
pub use error::Error;
pub use options::{Options, RuleSet};
pub use recognise::reason_to_skip;
pub use report::{Location, Report};
pub use summary::Summary;
pub use workspace::Workspace;
