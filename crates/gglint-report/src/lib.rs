//! Puts results into words: one module for each command's output.
//!
//! Everything is written to an [`Output`], which wraps any `Write`. This crate knows nothing of
//! arguments, terminals or exit statuses.

pub mod check;
pub mod defs;
pub mod diff;
mod escape;
pub mod explain;
pub mod format;
pub mod init;
mod json;
pub mod keycols;
mod listing;
mod output;
pub mod pull;
pub mod risk;
pub mod rules;
mod text_diff;
pub mod why;

pub use escape::sanitised;
pub use listing::no_files;
pub use output::{Colour, Output, RED};
