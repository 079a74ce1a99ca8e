//! Whether Replicat can find the row of each update and delete, and which mapping applies.

mod keyless;

rules![
    keyless_table,
    keyless_lob_table,
    keycols_invalid,
    keycols_part_of_key,
    target_key_not_sent,
    shadowed_mapping,
];
