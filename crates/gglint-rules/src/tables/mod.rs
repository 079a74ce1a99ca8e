//! Statements that do not fit the definitions of their tables. Definitions can be out of date, so
//! none of these rules reports an error.

mod inference;
mod references;
mod whole_rows;

rules![
    keycols_not_logged,
    handlecollisions_partial_row,
    insertmissingupdates_partial_row,
    filter_column_not_logged,
    key_column_dropped,
    keycols_not_indexed,
    transient_key_not_deferrable,
    range_not_on_key,
    unknown_column,
    column_removed_upstream,
    token_never_set,
    default_overwrites_column,
    source_column_unmapped,
    target_column_unmapped,
    target_column_narrower,
    target_table_missing,
    misspelt_name,
    history_target_keyed,
    unsupported_table,
    gettruncates_partitioned,
    trandata_missing,
    sourcedefs_stale,
    sourcedefs_ignored,
    sourcedefs_with_ddl,
];
