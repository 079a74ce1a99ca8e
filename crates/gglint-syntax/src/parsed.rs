//! The result of parsing one root file, and the [`Host`] that the parser needs.

use std::sync::Arc;

use gglint_names::Text;
use gglint_source::{FileId, OriginId, SourceFile, SourceMap, Span, TiVec, id_type};

use crate::{Checkpoints, Statement, SyntaxError};

/// What the parser needs from outside. Files on disk, unsaved buffers and tests all come in through
/// this trait.
pub trait Host {
    /// Returns the file that `INCLUDE path` or `OBEY path` in `from` names. An error is worded to
    /// follow the path in a message, as in "was not found".
    fn include(&mut self, from: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String>;

    /// Whether this upper-case word names a parameter. The reader uses the answer to find the end
    /// of a statement that lacks its `;`.
    fn is_parameter(&self, name: &str) -> bool;
}

id_type! {
    /// A position in [`Parsed::statements`].
    pub StatementId
}

#[derive(Debug)]
pub struct Parsed {
    pub root: Arc<SourceFile>,
    /// The root file and all that it includes.
    pub files: SourceMap,
    /// The statements in the order that the process reads them. MACRO, MACROCHAR, COMMENT and the
    /// includes that were read are left out.
    pub statements: TiVec<StatementId, Statement>,
    pub errors: Vec<SyntaxError>,
    pub macros: Vec<MacroDefinition>,
    /// Every macro call and include that was expanded: `OriginId(n)` is `expansions[n - 1]`.
    pub expansions: Vec<Expansion>,
    /// Every branch of a template: `BranchId(n)` is `branches[n - 1]`.
    pub branches: Vec<Branch>,
    /// The text after `gglint:` in each comment that starts with that word. A file that is included
    /// twice adds its comments once.
    pub directives: Vec<Span>,
    /// Where each password is written, including those that only show once macros are expanded.
    pub secrets: Vec<Span>,
    /// Whether the text holds any placeholder or template tag.
    pub is_template: bool,
    /// What the next parse needs to reuse this parse. Only [`crate::parse_edited`] sets the field,
    /// and not if it met a limit.
    pub checkpoints: Option<Checkpoints>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MacroDefinition {
    /// The name as typed, with the macro character.
    pub name: Text,
    pub name_span: Span,
    pub parameters: Vec<Text>,
    /// Where PARAMS declares each of the parameters.
    pub parameter_spans: Vec<Span>,
    /// The whole definition, from MACRO to `END;`.
    pub span: Span,
    pub body: Span,
    /// False if the definition has an error, or if a template defines the macro in several ways.
    pub(crate) is_known: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    /// The whole macro call, or the INCLUDE or OBEY statement. Its origin is the outer expansion.
    pub site: Span,
    pub kind: ExpansionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    /// An index into [`Parsed::macros`].
    Macro(usize),
    Include(FileId),
}

/// An arm of a Jinja `if`, or the body of a `for`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BranchId(pub u32);

impl BranchId {
    /// The id of text outside every branch, which is always rendered.
    pub const ALWAYS: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    pub parent: BranchId,
    /// The first arm of the same `if`. Arms with the same first arm are never rendered together.
    pub first_arm: BranchId,
}

impl Parsed {
    pub fn expansion(&self, origin: OriginId) -> Option<&Expansion> {
        self.expansions.get(origin.0.checked_sub(1)? as usize)
    }

    /// The macro calls and includes that led to `span`, innermost first.
    pub fn trace(&self, span: Span) -> impl Iterator<Item = &Expansion> {
        std::iter::successors(self.expansion(span.origin), |inner| {
            self.expansion(inner.site.origin)
        })
    }

    /// `span`, then each macro call and include that led to it.
    pub fn places(&self, span: Span) -> impl Iterator<Item = Span> {
        std::iter::once(span).chain(self.trace(span).map(|step| step.site))
    }

    /// `branch` and the branches around it, innermost first.
    fn enclosing(&self, branch: BranchId) -> impl Iterator<Item = (BranchId, &Branch)> {
        let get = |id: BranchId| Some((id, self.branches.get(id.0.checked_sub(1)? as usize)?));
        std::iter::successors(get(branch), move |(_, inner)| get(inner.parent))
    }

    /// Whether text in branch `a` is certain to be rendered whenever text in `b` is.
    #[inline]
    pub fn always_with(&self, a: BranchId, b: BranchId) -> bool {
        a == BranchId::ALWAYS || self.enclosing(b).any(|(id, _)| id == a)
    }

    /// Whether text in the two branches is never rendered together.
    pub fn exclusive(&self, a: BranchId, b: BranchId) -> bool {
        self.enclosing(a).any(|(a, arm)| {
            self.enclosing(b).any(|(b, other)| a != b && arm.first_arm == other.first_arm)
        })
    }
}
