//! How rows are found.

mod keyless;
mod repair;

pub mod keycols_invalid;
pub mod keyless_lob_table;
pub mod keyless_table;
pub mod shadowed_mapping;
pub mod target_key_not_sent;

pub(super) use repair::repair_advice;

pub(super) static RULES: &[&crate::Rule] = &[
    &keyless_table::RULE,
    &keyless_lob_table::RULE,
    &keycols_invalid::RULE,
    &target_key_not_sent::RULE,
    &shadowed_mapping::RULE,
];
