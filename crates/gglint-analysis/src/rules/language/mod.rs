//! Parameters, options and functions, checked against the catalogue.

super::group! {}
