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
    /// The statement ends with its line.
    Line,
    /// The statement runs to a `;`.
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
    /// The statement's `;`. The reader finishes the statement only at the next token, which may
    /// show that the `;` was a typo.
    pub terminator: Option<Token>,
    pub branch: BranchId,
    /// How many parentheses are open.
    pub depth: usize,
    /// A look ahead has found the `;` or `)` that the statement still needs.
    pub will_close: bool,
    /// An error has left the tokens in doubt, so the statement gets no further error.
    pub is_broken: bool,
    pub has_curly_quotes: bool,
    /// The statement holds template tags, so its tokens may never be rendered together.
    pub has_tags: bool,
    pub awaits_password: bool,
    /// The last macro call that has ended, and how many tokens the statement had at that point.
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
