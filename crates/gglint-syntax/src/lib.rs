//! Lexer, macro and include expansion, and parser for parameter files.
//!
//! `lexer` cuts text into lexemes. `reader` makes one pass over them that expands macros and
//! includes and finds where each statement ends. `grammar` turns a statement's tokens into its
//! tree, and `diagnose` words the error if it cannot.

mod ast;
mod call;
mod diagnose;
mod error;
mod expansion;
mod grammar;
mod lexer;
mod limits;
mod options;
mod parsed;
mod raw;
mod reader;
mod recognise;
mod relocate;
mod secrets;
mod text;
mod token;

pub use ast::*;
pub use error::{Repair, SyntaxError, SyntaxErrorKind};
pub use expansion::expansion_text;
pub use limits::*;
pub use parsed::*;
pub use raw::{RawKind, RawToken, has_comment, raw_tokens};
pub use reader::{Seams, parse, parse_edited};
pub use recognise::looks_like_parameters;
pub use secrets::{CommentedLogin, MASK, Masked, Secret, commented_logins, is_stand_in, masked};
