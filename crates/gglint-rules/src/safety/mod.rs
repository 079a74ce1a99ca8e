//! Legal settings in one file that lose data or leak a secret.

mod exceptions;
mod switches;

pub mod accessrule_open;
pub mod batcherrormode_without_collisions;
pub mod clear_text_password;
pub mod ddlerror_drops_changes;
pub mod exceptions_map_misplaced;
pub mod exceptions_map_missing;
pub mod exceptions_map_unused;
pub mod exceptions_map_without_inserts;
pub mod exclude_cancels_mapping;
pub mod exclude_no_effect;
pub mod gettruncates_with_ddl;
pub mod missing_key_updates_skipped;
pub mod purge_ignores_checkpoints;
pub mod purge_matches_nothing;
pub mod reperror_drops_changes;
pub mod switch_leaks;
pub mod switch_no_effect;

pub(super) static RULES: &[&crate::Rule] = &[
    &reperror_drops_changes::RULE,
    &ddlerror_drops_changes::RULE,
    &exceptions_map_missing::RULE,
    &exceptions_map_unused::RULE,
    &exceptions_map_misplaced::RULE,
    &exceptions_map_without_inserts::RULE,
    &switch_leaks::RULE,
    &switch_no_effect::RULE,
    &exclude_cancels_mapping::RULE,
    &exclude_no_effect::RULE,
    &gettruncates_with_ddl::RULE,
    &batcherrormode_without_collisions::RULE,
    &missing_key_updates_skipped::RULE,
    &purge_ignores_checkpoints::RULE,
    &purge_matches_nothing::RULE,
    &clear_text_password::RULE,
    &accessrule_open::RULE,
];
