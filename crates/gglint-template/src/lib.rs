//! Renders Jinja templates as Ansible does, and says where each piece of the result came from.
//!
//! Ansible stops at a value that it lacks, but a linter must go on. So `rewrite` turns a template
//! into one that hands every operation to `runtime`, where a value may be unknown. An unknown value
//! is rendered as a placeholder, and a branch or loop that depends on one keeps its tags.
//!
//! Nothing here runs a lookup or reads a file. The caller supplies every text.

mod header;
mod library;
mod marks;
mod output;
mod render;
mod rewrite;
mod runtime;
mod unknown;
mod variables;

use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;

pub use self::output::{Content, Piece, Rendered};
pub use self::render::render;
pub use self::unknown::{Cause, Unknown};
pub use self::variables::{Variables, VariablesFile};

/// How much work one template may take, in minijinja's fuel. A unit is one step or 64 bytes.
const MAX_STEPS: u64 = 10_000_000;
/// How deep blocks, expressions, values and variables may nest.
const MAX_DEPTH: usize = 48;

/// Why a template or a file of variables cannot be used. The message never holds a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub path: Arc<Path>,
    /// The line number counts from 1.
    pub line: Option<u32>,
    pub message: String,
}

impl Refusal {
    fn new(file: &SourceFile, offset: Option<usize>, message: impl Into<String>) -> Self {
        let line = offset.map(|offset| file.line_of(offset as u32) + 1);
        Self { path: file.path.clone(), line, message: message.into() }
    }
}

/// Whether rendering could change the text.
pub fn has_tags(text: &str) -> bool {
    ["{{", "{%", "{#"].iter().any(|tag| text.contains(tag)) || text.starts_with(header::START)
}
