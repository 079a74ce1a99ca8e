//! How rows are found.

super::group! {}
