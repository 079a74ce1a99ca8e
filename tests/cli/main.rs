//! The real binary, end to end.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod check;
mod defs;
mod diff;
mod diff_base;
mod dress;
mod explain;
mod project;
