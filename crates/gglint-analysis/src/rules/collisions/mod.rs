//! HANDLECOLLISIONS, and what it covers.

super::group! {}
