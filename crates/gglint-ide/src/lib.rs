//! The editor features, one module for each. This crate knows no LSP type.
//!
//! Features take users' text from the syntax tree, where passwords are masked, and never from the
//! file itself.

pub mod actions;
mod analysis;
pub mod completion;
mod cursor;
pub mod diagnostics;
pub mod formatting;
pub mod hints;
pub mod hover;
mod macros;
pub mod markup;
pub mod navigation;
pub mod outline;
pub mod related;
pub mod rename;
mod risk;
mod role;
pub mod signature;
pub mod tokens;
mod typing;
mod view;

pub use analysis::Analysis;
pub use role::Role;
pub use view::FileView;
use view::{entry_title, overlaps};
