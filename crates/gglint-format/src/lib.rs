//! The formatter. It gives edits that change only white space, optional commas and the letter case
//! of keywords. It writes nothing: `gglint_project::fixes` proves the edits and saves them.
//!
//! `file` goes through a file's items. `piece` cuts one statement into pieces, `roles` marks them
//! from the syntax tree, `spacing` and `breaks` decide what stands between them, and `statement`
//! turns that into edits. `same_words` checks the result without trusting any of those.

mod breaks;
mod file;
mod piece;
mod roles;
mod same_words;
mod spacing;
mod statement;

use gglint_source::Span;

pub use self::file::format;
pub use self::same_words::has_same_words;

pub const DEFAULT_LINE_WIDTH: usize = 100;

/// The new text of a span. That text never holds a name, a value or a comment.
pub type Edit = (Span, String);

#[derive(Debug, Default)]
pub struct Formatting {
    /// The edits are in order, and do not overlap.
    pub edits: Vec<Edit>,
    /// The statements that the edits change.
    pub statements: Vec<Span>,
    /// How many statements the formatter does not touch, such as those with an error.
    pub left_alone: usize,
}

impl Formatting {
    /// The file's text after the edits.
    pub fn apply(&self, text: &str) -> String {
        let (mut result, mut done) = (String::with_capacity(text.len()), 0);
        for (span, new) in &self.edits {
            result.extend([&text[done..span.start as usize], new]);
            done = span.end as usize;
        }
        result + &text[done..]
    }
}
