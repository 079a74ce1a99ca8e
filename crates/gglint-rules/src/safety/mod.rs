//! Legal settings in one file that lose data or leak a secret.

mod exceptions;
mod switches;

rules![
    reperror_drops_changes,
    ddlerror_drops_changes,
    exceptions_map_missing,
    exceptions_map_unused,
    exceptions_map_misplaced,
    exceptions_map_without_inserts,
    operation_mapped_twice,
    csn_filter_drops_changes,
    switch_leaks,
    switch_no_effect,
    exclude_cancels_mapping,
    exclude_no_effect,
    gettruncates_with_ddl,
    ddl_beyond_maps,
    batcherrormode_without_collisions,
    missing_key_updates_skipped,
    purge_ignores_checkpoints,
    purge_matches_nothing,
    clear_text_password,
    accessrule_open,
];
