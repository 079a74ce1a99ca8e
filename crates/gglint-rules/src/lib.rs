//! The rules. They read the model, and nothing in the model reads them back.
//!
//! Each rule has a file of its own, and one line in its group's `mod.rs`.

/// Declares a group's rules as modules, and lists them as `RULES` in the manual's order.
macro_rules! rules {
    ($($rule:ident),* $(,)?) => {
        $(pub mod $rule;)*
        pub(crate) static RULES: &[&$crate::Rule] = &[$(&$rule::RULE),*];
    };
}

mod catalogue;
mod check;
mod collisions;
mod covered;
pub mod edits;
pub mod example;
mod files;
mod finding;
mod flows;
mod impact;
mod key_repair;
pub mod keycols_edit;
mod keys;
mod language;
mod outweigh;
pub mod registry;
mod rule;
mod safety;
mod suppressions;
mod syntax;
mod tables;
#[cfg(test)]
pub mod testing;
mod unlogged;
mod wildcards;

pub use check::{check, check_flows, check_suppression};
pub use covered::Covered;
pub use finding::{Edits, Finding, Findings, Fix, Related, Severity, Site};
pub use impact::Impact;
pub use outweigh::{Outweigher, drop_outweighed};
pub use rule::{Check, Rule, RuleName, StaleSuppression};
pub use wildcards::{Wildcard, wildcard_exceptions};
