//! The model of a process, and the rules and explanations over it.

mod check;
mod covered;
pub mod diff;
pub mod edits;
pub mod example;
mod finding;
pub mod flow;
pub mod model;
mod outweigh;
pub mod parallel;
pub mod rules;
mod settings;
#[cfg(test)]
pub mod testing;
mod wildcards;
pub mod wording;

pub use check::{check, check_flows};
pub use covered::Covered;
pub use finding::{Edits, Finding, Findings, Fix, Related, Severity, Site};
pub use outweigh::{Outweigher, drop_outweighed};
pub use rules::tables::Suspects;
pub use rules::{Check, Rule};
pub use settings::{Globals, Settings};
pub use wildcards::{Wildcard, wildcard_exceptions};
