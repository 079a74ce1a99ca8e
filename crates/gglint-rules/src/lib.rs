//! The rules. They read the model, and nothing in the model reads them back.
//!
//! Each rule has a file of its own, and its group's `RULES` lists it in the manual's order.

mod check;
mod collisions;
mod covered;
pub mod edits;
pub mod example;
mod finding;
mod flows;
mod keys;
mod language;
mod outweigh;
pub mod registry;
mod rule;
mod safety;
pub mod suppressions;
mod syntax;
mod tables;
#[cfg(test)]
pub mod testing;
mod wildcards;

pub use check::{check, check_flows};
pub use covered::Covered;
pub use finding::{Edits, Finding, Findings, Fix, Related, Severity, Site};
pub use outweigh::{Outweigher, drop_outweighed};
pub use rule::{Check, Rule};
pub use tables::Suspects;
pub use wildcards::{Wildcard, wildcard_exceptions};
