//! What the parser reports.

super::group! {}
