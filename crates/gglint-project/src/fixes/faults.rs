//! Decides whether a fault is near a fix. Text that was not understood may have been meant as
//! anything, such as a mistyped MAP, so a fix that such text could affect is never proved safe.

use gglint_model::{Hidden, Process};
use gglint_rules::Finding;
use gglint_source::Span;

use crate::repairs::{edits_of, is_fault, may_be_safe};
use crate::unit::Unit;

/// The faults of one process, whichever rules are selected or suppressed.
pub(super) struct Faults {
    /// The whole process was read and understood.
    is_clear: bool,
    /// The sorted spans of the faults that have no unambiguous repair.
    unresolved: Vec<Span>,
    /// The sorted spans of the statements.
    statements: Vec<Span>,
}

impl Faults {
    pub fn of(unit: &Unit, process: &Process) -> Self {
        let statements = process.parsed.statements.iter();
        let unknown: Vec<_> = process.unknowns().filter(|it| it.hides > Hidden::Value).collect();
        let gaps = unknown.iter().filter(|it| it.hides == Hidden::Statements);
        let faults = unit.findings.iter().filter(|it| is_fault(it));
        let unresolved = faults.clone().filter(|it| !may_be_safe(it)).map(|it| it.span);
        let in_host = |span| process.parsed.files.in_host(span);
        Self {
            is_clear: !process.is_fragment && unknown.is_empty() && faults.count() == 0,
            unresolved: sorted(unresolved.chain(gaps.map(|it| it.statement.span)).map(in_host)),
            statements: sorted(statements.map(|it| in_host(it.span))),
        }
    }

    /// Whether unknown text is near enough to a fix to put it in doubt. A repair depends only on
    /// its own statement and the next. Any other fix depends on the parameters in force, and so on
    /// every statement.
    pub fn are_near(&self, finding: &Finding) -> bool {
        match is_fault(finding) {
            true => edits_of(finding).iter().any(|(span, _)| self.are_beside(*span)),
            false => !self.is_clear,
        }
    }

    fn are_beside(&self, edit: Span) -> bool {
        let place = |span: &Span| (span.file, span.start);
        let next = self.statements.partition_point(|it| place(it) <= place(&edit));
        let in_file = |at: usize| self.statements.get(at).filter(|it| it.file == edit.file);
        let start = next.checked_sub(1).and_then(in_file).map_or(0, |it| it.start);
        let end = in_file(next).map_or(u32::MAX, |it| it.end.max(edit.end));
        let first = self.unresolved.partition_point(|it| place(it) < (edit.file, start));
        self.unresolved.get(first).is_some_and(|it| place(it) <= (edit.file, end))
    }
}

fn sorted(spans: impl Iterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<_> = spans.collect();
    spans.sort_unstable();
    spans
}
