//! Code actions.

mod keycols;
mod scope;
mod suppress;

use std::ops::Range;

use gglint_model::wording::MAX_NAMED;
use gglint_project::fixes::{Prover, Standard};
use gglint_rules::{Edits, Finding};
use gglint_source::Span;

use super::{FileView, overlaps};

/// The most diagnostics that get actions, so that selecting a whole file does not bring thousands.
const MAX_DIAGNOSTICS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum ActionKind {
    QuickFix,
    FixAll,
}

pub struct Action<'a> {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Edits,
    /// The edits are proved not to change which rows are replicated, or how.
    pub is_safe: bool,
    /// The findings of the diagnostic that this action resolves.
    pub answers: Option<&'a [Finding]>,
    /// The part of the only edit's new text that the user must type over.
    pub blank: Option<Range<usize>>,
}

impl<'a> Action<'a> {
    fn new(title: impl Into<String>, edits: Edits, answers: Option<&'a [Finding]>) -> Self {
        Self {
            title: title.into(),
            kind: ActionKind::QuickFix,
            edits,
            is_safe: false,
            answers,
            blank: None,
        }
    }
}

/// The actions of the wanted kinds for a range.
pub fn of_kinds(
    view: FileView<'_>,
    range: Span,
    is_wanted: impl Fn(ActionKind) -> bool,
) -> Vec<Action<'_>> {
    let prover = || Prover::new(view.workspace, view.report);
    let mut all = match is_wanted(ActionKind::QuickFix) {
        true => within(view, range, &prover()),
        false if is_wanted(ActionKind::FixAll) => Vec::from_iter(fix_all(view, &prover())),
        false => Vec::new(),
    };
    all.retain(|action| is_wanted(action.kind));
    all
}

/// The actions for the lines that a range touches: fixes first, and suppressions last.
///
/// Editors ask for actions at each move of the cursor, and proving a fix means parsing the file
/// again. So this offers "fix all" only if the range itself has a safe fix.
fn within<'a>(view: FileView<'a>, range: Span, prover: &Prover<'a>) -> Vec<Action<'a>> {
    let line = |offset| view.file.line_range(view.file.line_of(offset));
    let range =
        view.file.span(line(range.start).start..line(range.end).end.max(range.end as usize));
    let groups = view.report.groups().filter(|group| overlaps(group[0].span, range));
    let groups: Vec<_> = groups.take(MAX_DIAGNOSTICS).collect();
    let keys = keycols::Offers::of(view, &groups);
    let mut all: Vec<_> = groups.iter().flat_map(|it| fixes(view, it, prover, &keys)).collect();
    let has_safe_fix = all.iter().any(|action| action.is_safe);
    all.extend(keys.actions);
    all.extend(groups.iter().flat_map(|group| scope::limit(view, group)));
    all.extend(scope::close(view, range));
    all.extend(groups.iter().flat_map(|group| suppress::for_stale_comment(view, group)));
    all.extend(groups.iter().flat_map(|group| suppress::accept(view, group)));
    all.extend(has_safe_fix.then(|| fix_all(view, prover)).flatten());
    all.dedup_by(|later, first| later.kind == first.kind && later.edits == first.edits);
    all
}

fn fixes<'a>(
    view: FileView<'a>,
    group: &'a [Finding],
    prover: &Prover<'a>,
    keys: &keycols::Offers,
) -> Vec<Action<'a>> {
    let offered = group
        .iter()
        .filter(|it| !keys.replace_fix_of(it))
        .filter_map(|it| Some((it, view.report.fixable(it)?)));
    let actions = offered.take(MAX_NAMED).filter_map(|(finding, fix)| {
        let is_safe = prover.passes(finding, Standard::Safe);
        (is_safe || prover.passes(finding, Standard::Parses))
            .then(|| Action { is_safe, ..Action::new(&fix.title, fix.edits.clone(), Some(group)) })
    });
    actions.collect()
}

/// The safe fixes of this file that can be applied together.
fn fix_all<'a>(view: FileView<'a>, prover: &Prover<'a>) -> Option<Action<'a>> {
    let own = view.report.findings.iter().filter(|finding| {
        finding.fix.iter().flat_map(|fix| &fix.edits).any(|(span, _)| span.file == view.file.id)
    });
    let edits = prover.next_round(own, Standard::Safe).edits().cloned().collect();
    let action = Action::new("Apply all safe gglint fixes", edits, None);
    (!action.edits.is_empty()).then_some(Action {
        kind: ActionKind::FixAll,
        is_safe: true,
        ..action
    })
}
