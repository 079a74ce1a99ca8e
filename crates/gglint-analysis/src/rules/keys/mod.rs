//! How rows are found.

mod keyless;

super::group! {
    keyless_table,
    keyless_lob_table,
    keycols_invalid,
    target_key_not_sent,
    shadowed_mapping,
}
