//! Text in, text out: see `support` for the notation.

mod editor;
mod edits;
mod includes;
mod layout;
mod limits;
mod macros;
mod mappings;
mod mistakes;
mod parameters;
mod passwords;
mod properties;
mod support;
mod templates;
