//! GoldenGate's parameters, options, functions and releases, as data.

mod process;
mod release;

pub use process::{Mode, Modes, ProcessKind};
pub use release::Release;
