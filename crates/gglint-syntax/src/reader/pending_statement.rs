//! The statement that is being read.

use gglint_names::is_one_of;
use gglint_source::Span;

use crate::BranchId;
use crate::lexer::Kind;
use crate::token::Token;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// No statement is open.
    #[default]
    None,
    /// It ends with its line.
    Line,
    /// It runs to a `;`.
    Terminated,
    /// TABLE or MAP, which run to a `;` too.
    Mapping,
    /// Options without their TABLE or MAP. They are read to their end and dropped.
    Stray,
}

impl Form {
    pub fn of(word: &str) -> Self {
        if is_one_of(word, &["MAP", "TABLE"]) {
            Self::Mapping
        } else if is_one_of(word, &["SEQUENCE", "FILE", "QUERY"]) {
            Self::Terminated
        } else {
            Self::Line
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PendingStatement {
    pub form: Form,
    pub tokens: Vec<Token>,
    /// The `;`. The statement is finished only at the next token, which may show it to be a slip.
    pub terminator: Option<Token>,
    pub branch: BranchId,
    /// Open parentheses.
    pub depth: usize,
    /// A look ahead found the `;` or `)` that it waits for.
    pub will_close: bool,
    /// It has had an error that leaves its tokens in doubt, so it gets no other.
    pub is_broken: bool,
    pub has_curly_quotes: bool,
    /// Template tags stand inside it, so these tokens may never be rendered together.
    pub has_tags: bool,
    pub awaits_password: bool,
    /// The last macro call that has ended, and how many tokens there were then.
    pub last_call: Option<(Span, usize)>,
}

impl PendingStatement {
    pub fn is_open(&self) -> bool {
        self.form != Form::None && self.terminator.is_none()
    }

    pub fn last_is(&self, kind: Kind) -> bool {
        self.tokens.last().is_some_and(|last| last.kind == kind)
    }
}
