//! The value behind a mask in the syntax tree.

use std::fmt;
use std::sync::Arc;

use gglint_names::Text;

use super::MASK;
use crate::token::{Secrecy, Texts, Token};
use crate::{Arg, Assignment, Clause, ClauseKind, Expr};

/// Masked text, which can be compared and cannot be printed: `Debug` and `Display` give [`MASK`].
///
/// The type has no `Hash` and no `Ord`, because a hash or a sort order in some output would let a
/// reader test guesses.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(Arc<Vec<Text>>);

impl Secret {
    /// What a snapshot holds in place of a secret. It has the form of a password, and stars do not.
    pub const WITHHELD: &str = "MASKED_BY_GGLINT_1";

    /// Whether this only stands for a secret that was masked before the file was saved.
    pub fn is_withheld(&self) -> bool {
        self.0.iter().any(|text| text.contains(Self::WITHHELD))
    }

    /// The text of the masked tokens among `tokens`. `None` if all the tokens are public.
    #[inline(always)]
    pub(crate) fn among(tokens: &[Token], texts: &Texts) -> Option<Self> {
        let has_any = tokens.iter().any(|token| token.secrecy != Secrecy::Public);
        has_any.then(|| Self::of_masked(tokens, texts))
    }

    #[cold]
    fn of_masked(tokens: &[Token], texts: &Texts) -> Self {
        let masked = tokens.iter().filter(|token| token.secrecy != Secrecy::Public);
        Self(Arc::new(masked.map(|token| Text::new(texts.raw(token))).collect()))
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl Clause {
    /// The secrets behind the option's masks. Two options that print alike are the same only if
    /// their secrets are equal too. The order of assignments and of inner options does not change
    /// the list.
    pub fn secrets(&self) -> Vec<Secret> {
        match &self.kind {
            ClauseKind::Columns(_) | ClauseKind::Unknown => Vec::new(),
            ClauseKind::ColMap { entries, .. } | ClauseKind::Tokens(entries) => {
                in_assignments(entries)
            }
            ClauseKind::Filter { options, condition } => {
                [in_args(options), in_expression(condition)].concat()
            }
            ClauseKind::Where(condition) => in_expression(condition),
            ClauseKind::SqlExec { options, params } => {
                [in_args(options), in_assignments(params.as_deref().unwrap_or_default())].concat()
            }
            ClauseKind::MapException { clauses, .. } => {
                let mut clauses: Vec<_> = clauses.iter().collect();
                clauses.sort_by_key(|clause| &clause.keyword.text);
                clauses.into_iter().flat_map(Self::secrets).collect()
            }
            ClauseKind::Other(args) => in_args(args),
        }
    }
}

fn in_args(args: &[Arg]) -> Vec<Secret> {
    args.iter().filter_map(|arg| arg.secret.clone()).collect()
}

fn in_expression(expression: &Expr) -> Vec<Secret> {
    let mut found = Vec::new();
    expression.walk(&mut |inner| found.extend(inner.secret.clone()));
    found
}

fn in_assignments(entries: &[Assignment]) -> Vec<Secret> {
    let mut found: Vec<_> = entries
        .iter()
        .flat_map(|entry| in_expression(&entry.value).into_iter().map(|it| (&entry.target, it)))
        .collect();
    found.sort_by_cached_key(|(target, _)| gglint_names::upper(&target.name.text));
    found.into_iter().map(|(_, secret)| secret).collect()
}
