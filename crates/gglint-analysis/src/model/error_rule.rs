//! REPERROR, at the root and inside a MAP.

use std::ops::Range;

use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ClauseKind};

use super::{MapEntry, Process};

#[derive(Clone, Debug)]
pub struct ErrorRule {
    pub span: Span,
    /// A number without its sign, or a word such as DEFAULT in upper case.
    pub error: Text,
    /// ABEND, DISCARD, IGNORE and so on, in upper case.
    pub response: Text,
    pub response_span: Span,
    /// What follows the response, such as `MAXRETRIES 5`.
    pub options: Vec<Arg>,
    /// The positions of the entries that it stands over.
    pub entries: Range<usize>,
}

impl ErrorRule {
    /// The parentheses are optional at the root.
    pub(super) fn read(span: Span, args: &[Arg], entries: Range<usize>) -> Option<Self> {
        let [error, response, options @ ..] = Arg::inside(args) else {
            return None;
        };
        Some(Self {
            span,
            error: upper(error.text()?.trim_start_matches(['-', '0'])),
            response: upper(response.text()?),
            response_span: response.span,
            options: options.to_vec(),
            entries,
        })
    }
}

impl Process {
    /// The REPERROR options inside the entry at this position.
    pub fn own_error_rules(&self, position: usize) -> impl Iterator<Item = ErrorRule> + Clone {
        let entry: &MapEntry = &self.entries[position];
        self.rare_options(entry).filter_map(move |clause| match &clause.kind {
            ClauseKind::Other(args) if clause.keyword.text == "REPERROR" => {
                ErrorRule::read(clause.span, args, position..position + 1)
            }
            _ => None,
        })
    }

    /// Those at the root, then those inside the entries that apply.
    pub fn all_error_rules(&self) -> impl Iterator<Item = ErrorRule> {
        let live = self.with_rare_options().filter(|(_, entry)| entry.is_live());
        self.error_rules.iter().cloned().chain(live.flat_map(|(at, _)| self.own_error_rules(at)))
    }

    /// The rules in force for the entry at this position. Its own replace the root's.
    pub fn error_rules_for(&self, position: usize) -> impl Iterator<Item = ErrorRule> {
        let own = self.own_error_rules(position);
        let replaced = own.clone();
        let root = self.error_rules.iter().filter(move |rule| {
            rule.entries.contains(&position) && replaced.clone().all(|own| own.error != rule.error)
        });
        own.chain(root.cloned())
    }
}
