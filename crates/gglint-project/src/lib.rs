//! Configuration, discovery, loading and caching: the one way into the linter.
//!
//! The command line and the server both make a [`Workspace`] and ask it for a [`Report`], so they
//! cannot disagree. All access to the disk goes through the [`System`] that they pass in.
//!
//! The modules are listed in layers, and each one imports only from those above it.

// The machine.
pub mod paths;

pub mod system;

mod error;

// What a run reads, and what it could not read.
mod coverage;
mod disk;
pub mod snapshot;

mod definitions;

// What the user asks for.
pub mod baseline;
pub mod config;

mod options;

pub mod extract;

// One process.
mod load;
mod repairs;
mod suppress;

mod pairing;
mod unit;

// One run.
mod report;

mod workspace;

// What each command needs beyond a run.
pub mod fixes;
pub mod init;
pub mod table_keys;
pub mod versions;

pub use config::RuleSet;
pub use coverage::{Coverage, Gap, Reason, SuggestedFlow};
pub use definitions::PendingDefinitions;
pub use error::Error;
pub use load::reason_to_skip;
pub use options::WorkspaceOptions;
pub use report::{Accepted, Location, Report, Routes, RunSummary};
pub use suppress::Acceptance;
pub use system::System;
pub use workspace::Workspace;
