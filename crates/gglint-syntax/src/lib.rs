//! Lexer, macro and include expansion, and parser for parameter files.
//!
//! `lexer` cuts text into lexemes. `reader` makes one pass over them that expands macros and
//! includes and finds where each statement ends. `grammar` turns a statement's tokens into its
//! tree, and `diagnose` writes the error message when that fails. `layout` describes one file as it
//! is written, and `secrets` keeps passwords out of everything that is shown.

mod ast;
mod diagnose;
mod error;
mod expansion_text;
mod grammar;
mod layout;
mod lexer;
mod limits;
mod macro_syntax;
mod option_shape;
mod parsed;
mod reader;
mod recognise;
mod secrets;
mod text;
mod token;

pub use ast::*;
pub use error::{Repair, SyntaxError, SyntaxErrorKind};
pub use expansion_text::expansion_text;
pub use layout::{
    Comment, Layout, LayoutItem, LayoutKind, RawKind, RawToken, comment_line, has_code,
    has_comment, raw_tokens,
};
pub use limits::*;
pub use macro_syntax::macro_words;
pub use parsed::*;
pub use reader::{Checkpoints, parse, parse_edited};
pub use recognise::looks_like_parameters;
pub use secrets::{CommentedLogin, MASK, Masked, Secret, commented_logins, is_stand_in, masked};
