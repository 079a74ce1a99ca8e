//! REPERROR, at the root and inside a MAP.

use std::ops::Range;

use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ClauseKind};

use super::{EntryId, MapEntry, Process, StatementId};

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
    /// The positions of the entries that the rule applies to.
    pub entries: Range<EntryId>,
    /// The statements that the rule holds for. `None` for a rule inside a MAP.
    pub statements: Option<Range<StatementId>>,
}

impl ErrorRule {
    /// Ends a root rule at the statement that resets or replaces it.
    pub(super) fn close(&mut self, at: StatementId, next_entry: EntryId) {
        self.entries.end = next_entry;
        self.statements.iter_mut().for_each(|statements| statements.end = at);
    }

    /// The parentheses are optional at the root.
    pub(super) fn read(span: Span, args: &[Arg], entries: Range<EntryId>) -> Option<Self> {
        let [error, response, options @ ..] = Arg::inside(args) else {
            return None;
        };
        Some(Self {
            span,
            error: upper(error.text()?.trim_start_matches(['-', '0'])),
            response: upper(response.text()?),
            response_span: response.span,
            statements: None,
            options: options.to_vec(),
            entries,
        })
    }
}

impl Process {
    /// The REPERROR options inside the entry at this position.
    pub fn own_error_rules(&self, position: EntryId) -> impl Iterator<Item = ErrorRule> + Clone {
        let entry: &MapEntry = &self.entries[position];
        self.rare_options(entry).filter_map(move |clause| match &clause.kind {
            ClauseKind::Other(args) if clause.keyword.text == "REPERROR" => {
                ErrorRule::read(clause.span, args, position..position.next())
            }
            _ => None,
        })
    }

    /// The root REPERROR statements, then the REPERROR options of the live entries.
    pub fn all_error_rules(&self) -> impl Iterator<Item = ErrorRule> {
        let live = self.with_rare_options().filter(|(_, entry)| entry.is_live());
        self.error_rules.iter().cloned().chain(live.flat_map(|(at, _)| self.own_error_rules(at)))
    }

    /// The rules in force for the entry at this position. Its own options override root rules for
    /// the same error.
    pub fn error_rules_for(&self, position: EntryId) -> impl Iterator<Item = ErrorRule> {
        let own = self.own_error_rules(position);
        let mut root: Vec<_> = (self.rules_by_error.keys())
            .filter(|&error| own.clone().all(|own| own.error != *error))
            .filter_map(|error| self.root_rule(position, error))
            .collect();
        root.sort_unstable();
        own.chain(root.into_iter().map(|at| self.error_rules[at].clone()))
    }

    /// The rule in force for this entry and this error.
    pub fn error_rule_for(&self, position: EntryId, error: &str) -> Option<ErrorRule> {
        let own = self.own_error_rules(position).find(|rule| rule.error == error);
        own.or_else(|| Some(self.error_rules[self.root_rule(position, error)?].clone()))
    }

    /// The position among the root rules of the one that reaches this entry, for this error.
    pub(crate) fn root_rule(&self, position: EntryId, error: &str) -> Option<usize> {
        let (rules, reach) =
            (self.rules_by_error.get(error)?, |at: usize| &self.error_rules[at].entries);
        let above = &rules[..rules.partition_point(|&at| reach(at).start <= position)];
        above.last().copied().filter(|&at| reach(at).contains(&position))
    }
}
