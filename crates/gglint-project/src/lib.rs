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
mod loader;
mod options;
pub mod paths;
mod policy;
mod recognise;
mod report;
mod selection;
mod summary;
mod suppress;
mod unit;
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
