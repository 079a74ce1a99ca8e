//! The real binary, end to end.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod check;
mod dress;
mod project;
