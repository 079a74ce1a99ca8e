//! What the walk tells the rules about the names that the catalogue has.

use gglint_catalog::{Entry, Match};
use gglint_model::{Model, StatementId};
use gglint_source::Span;
use gglint_syntax::{Clause, Statement};

use super::ParameterIndex;

/// A parameter, an option or a function, and where its name is written.
#[derive(Clone, Copy)]
pub struct Use {
    pub entry: &'static Entry,
    pub span: Span,
}

/// A known parameter other than TABLE and MAP, before its arguments are matched.
pub struct Parameter<'a> {
    pub index: &'a ParameterIndex<'a>,
    pub at: StatementId,
    pub used: Use,
    /// The earlier statement that already sets it, if it may be given only once.
    pub repeats: Option<&'a Statement>,
}

/// A known option of a TABLE or MAP, before its arguments are matched.
pub struct MapOption<'a> {
    pub model: &'a Model,
    pub used: Use,
    /// The same option earlier in the statement, unless a template may render only one of the two.
    pub earlier: Option<Use>,
}

/// The arguments of a parameter, or of an option of a TABLE or MAP, matched against its grammar.
pub struct Arguments<'a, 'm> {
    pub index: &'a ParameterIndex<'a>,
    pub at: StatementId,
    /// The parameter or option that takes the arguments.
    pub head: Use,
    /// The option of the TABLE or MAP, or `None` if `head` is a parameter.
    pub clause: Option<&'a Clause>,
    pub matched: &'a Match<'m>,
    /// `head`, and then the first use of each option among the arguments.
    pub uses: &'a [Use],
    /// False if a placeholder or a lost `&` may hide more arguments.
    pub is_whole: bool,
}

impl<'a> Arguments<'a, '_> {
    pub fn statement(&self) -> &'a Statement {
        self.index.model.statement(self.at)
    }

    /// Whether the arguments fit the grammar, so that a rule can go on to judge their values.
    pub fn are_valid(&self) -> bool {
        self.matched.faults.is_empty() && (self.is_whole || self.clause.is_none())
    }
}

/// Names that are certain to be in force together: a parameter or an option with its own options,
/// or the options of a TABLE or MAP.
pub struct Together<'a> {
    pub index: &'a ParameterIndex<'a>,
    pub at: StatementId,
    pub uses: &'a [Use],
}
