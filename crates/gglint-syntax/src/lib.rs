//! Lexer, macro and include expansion, and parser for parameter files.

mod ast;
mod error;
mod parsed;

pub use ast::*;
pub use error::{Repair, SyntaxError, SyntaxErrorKind};
pub use parsed::*;
