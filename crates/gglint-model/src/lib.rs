//! What parameter files mean. The model decides each fact once, and rules, hovers and reports only
//! put it into words.
//!
//! Each folder imports only from the folders before it in this list: `patterns`, `process`,
//! `summary`, `upstream`, `mapping`, `flow`, `route`, `diff`.

mod canonical_text;
pub mod diff;
pub mod flow;
mod mapping;
pub mod parallel;
mod patterns;
mod process;
mod route;
mod settings;
mod summary;
mod upstream;
pub mod wording;

pub use mapping::*;
pub use patterns::*;
pub use process::*;
pub use route::*;
pub use settings::{Globals, Settings};
pub use summary::*;
pub use upstream::*;
