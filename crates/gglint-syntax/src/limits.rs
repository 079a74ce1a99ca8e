//! Limits that lie far above what people write. Past a limit, the reader stops with a
//! `LimitExceeded` error.

/// How deep parentheses may nest in a statement, and how deep a template's blocks may nest.
pub const MAX_NESTING: usize = 64;

/// How deep includes, macro calls and their arguments may nest, counted together.
pub const MAX_EXPANSION_DEPTH: usize = 64;

/// How much text macro calls and includes may add to one root file.
pub const MAX_EXPANDED_BYTES: usize = 32 << 20;

/// How many tokens macro calls and includes may add to one root file.
pub const MAX_EXPANDED_TOKENS: usize = 4_000_000;

/// How many parameters one macro may have.
pub const MAX_MACRO_PARAMETERS: usize = 500;

/// How many tokens one statement may have.
pub const MAX_STATEMENT_TOKENS: usize = 1_000_000;

/// How many statements one root file may have, with all that it includes.
pub const MAX_STATEMENTS: usize = 1_000_000;

/// How many syntax errors are reported for one root file.
pub const MAX_ERRORS: usize = 1_000;
