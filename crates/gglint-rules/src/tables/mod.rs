//! Statements that do not fit the definitions of their tables. Definitions can be out of date, so
//! none of these is an error.

mod references;
mod unlogged;
mod whole_rows;

pub mod filter_column_not_logged;
pub mod gettruncates_partitioned;
pub mod handlecollisions_partial_row;
pub mod history_target_keyed;
pub mod insertmissingupdates_partial_row;
pub mod key_column_dropped;
pub mod keycols_not_indexed;
pub mod keycols_not_logged;
pub mod range_not_on_key;
pub mod target_column_narrower;
pub mod target_column_unmapped;
pub mod target_table_missing;
pub mod transient_key_not_deferrable;
pub mod unknown_column;
pub mod unsupported_table;

pub(super) use unlogged::Suspect;
pub use unlogged::{Suspects, Unlogged};

pub(super) static RULES: &[&crate::Rule] = &[
    &keycols_not_logged::RULE,
    &handlecollisions_partial_row::RULE,
    &insertmissingupdates_partial_row::RULE,
    &filter_column_not_logged::RULE,
    &key_column_dropped::RULE,
    &keycols_not_indexed::RULE,
    &transient_key_not_deferrable::RULE,
    &range_not_on_key::RULE,
    &unknown_column::RULE,
    &target_column_unmapped::RULE,
    &target_column_narrower::RULE,
    &target_table_missing::RULE,
    &history_target_keyed::RULE,
    &unsupported_table::RULE,
    &gettruncates_partitioned::RULE,
];
