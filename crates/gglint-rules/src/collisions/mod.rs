//! HANDLECOLLISIONS, and what it covers.

mod scope;

pub mod enabled;
pub mod keyless;
pub mod no_effect;
pub mod unbounded;

pub(super) static RULES: &[&crate::Rule] =
    &[&unbounded::RULE, &enabled::RULE, &no_effect::RULE, &keyless::RULE];
