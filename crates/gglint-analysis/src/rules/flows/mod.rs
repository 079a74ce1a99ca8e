//! Faults that show only between processes.

super::group! {}
