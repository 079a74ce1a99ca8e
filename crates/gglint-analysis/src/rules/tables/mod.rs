//! Mappings, checked against their tables' definitions.

super::group! {}
