//! What the editor shows, a file to each feature. Nothing here knows an LSP type.
//!
//! Users' text comes from the tree, never from a file's own text, which holds passwords.

pub mod actions;
mod analysis;
pub mod completion;
mod cursor;
pub mod diagnostics;
pub mod hints;
pub mod hover;
pub mod markup;
pub mod navigation;
pub mod outline;
mod risk;
pub mod signature;
pub mod tokens;
mod typing;
mod view;

pub use analysis::Analysis;
pub use view::View;
use view::{entry_title, meet};
