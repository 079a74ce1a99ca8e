//! Suppression comments that no longer do their job. The project reports them, once it has
//! applied the comments to every other finding.

pub mod expired;
pub mod invalid;
pub mod unused;

pub(super) static RULES: &[&crate::Rule] = &[&invalid::RULE, &expired::RULE, &unused::RULE];
