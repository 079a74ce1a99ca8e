//! The limits on one file or table. Below them, time and memory grow linearly with the input.

/// Bytes in one line or one SQL statement. A file with a longer one is refused.
pub const MAX_STATEMENT_BYTES: usize = 64 << 20;

/// Words and symbols in one CREATE or ALTER statement. A longer one makes its table unknown.
pub const MAX_STATEMENT_TOKENS: usize = 2_000_000;

/// Columns in one table, as in Oracle and MySQL. A table with more is unknown.
pub const MAX_COLUMNS: usize = 4096;

/// Indexes, foreign keys or log groups on one table, and columns in one index. A table with more is
/// unknown.
pub const MAX_CONSTRAINTS: usize = 1024;
