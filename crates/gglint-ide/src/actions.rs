//! Code actions.

use gglint_model::wording::{MAX_NAMED, joined, list_at_most};
use gglint_model::{Scope, Switch};
use gglint_names::{Database, Pattern};
use gglint_project::fixes::{Prover, Standard};
use gglint_rules::edits::outside_macros;
use gglint_rules::{Edits, Finding, edits};
use gglint_source::Span;
use gglint_syntax::{has_code, has_comment};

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
}

impl<'a> Action<'a> {
    fn new(title: impl Into<String>, edits: Edits, answers: Option<&'a [Finding]>) -> Self {
        Self { title: title.into(), kind: ActionKind::QuickFix, edits, is_safe: false, answers }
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
    let mut all: Vec<_> = groups.iter().flat_map(|group| fixes(view, group, prover)).collect();
    let has_safe_fix = all.iter().any(|action| action.is_safe);
    all.extend(groups.iter().flat_map(|group| empty_keycols(view, group)));
    all.extend(close_scope(view, range));
    all.extend(groups.iter().flat_map(|group| suppressions(view, group)));
    all.extend(has_safe_fix.then(|| fix_all(view, prover)).flatten());
    all.dedup_by(|later, first| later.kind == first.kind && later.edits == first.edits);
    all
}

fn fixes<'a>(view: FileView<'a>, group: &'a [Finding], prover: &Prover<'a>) -> Vec<Action<'a>> {
    let offered = group.iter().filter_map(|it| Some((it, view.report.fixable(it)?)));
    let actions = offered.take(MAX_NAMED).filter_map(|(finding, fix)| {
        let is_safe = prover.passes(finding, Standard::Safe);
        (is_safe || prover.passes(finding, Standard::Parses))
            .then(|| Action { is_safe, ..Action::new(&fix.title, fix.edits.clone(), Some(group)) })
    });
    actions.collect()
}

/// Offers an empty KEYCOLS for the user to fill in, because gglint does not guess a key when
/// neither side has one.
fn empty_keycols<'a>(view: FileView, group: &'a [Finding]) -> Vec<Action<'a>> {
    let unfixed =
        group.iter().filter(|it| it.rule.name.starts_with("keyless-") && it.fix.is_none());
    let tables: Vec<_> = unfixed.filter_map(|it| it.table.as_ref()).take(MAX_NAMED).collect();
    if tables.is_empty() {
        return Vec::new();
    }
    let mappings = view.readers().flat_map(|view| {
        view.entries_within(group[0].span).flat_map(|(entry, _)| view.model.mappings_of(entry))
    });
    let keyless = mappings
        .filter(|it| it.map().clause("KEYCOLS").is_none() && tables.contains(&&it.source_name()));
    let actions = keyless.take(tables.len()).filter_map(|mapping| {
        let title = format!("Add KEYCOLS () for {}, to fill in", mapping.source_name());
        Some(Action::new(title, vec![edits::add_keycols(&mapping, "")?], Some(group)))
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

fn close_scope(view: FileView<'_>, range: Span) -> Option<Action<'_>> {
    let (model, (position, _)) = (view.model, view.entries_within(range).last()?);
    let (entry, switch) = (&model.entries[position], Switch::HandleCollisions);
    let covers =
        |scope: &&Scope| scope.switch == switch && scope.on && scope.entries.contains(&position);
    let scope = model.scopes.iter().find(covers)?;
    let statement = model.statement(entry.statement);
    let is_closed_here = scope.closed_by.is_some() && position.next() == scope.entries.end;
    if is_closed_here {
        return None;
    }
    let mut edits = vec![edits::close_scope(model, scope, statement, statement.span)?];
    // The old closing switch is deleted, unless the switch is turned on again below this MAP.
    let old_end = scope.closed_by.map(|position| model.statement(position).span).filter(|end| {
        let is_plain = end.file == view.file.id && !edits::is_in_macro(&model.parsed, *end);
        is_plain && scope.repeats.iter().all(|&repeat| repeat < entry.statement)
    });
    edits.extend(old_end.map(|span| edits::delete(&model.parsed, span)));
    Some(Action::new("Close the HANDLECOLLISIONS scope after this MAP", edits, None))
}

/// Offers up to two suppression comments: one that names the tables of the findings, and one that
/// covers any table.
fn suppressions<'a>(view: FileView, group: &'a [Finding]) -> Vec<Action<'a>> {
    let rule = group[0].rule.name;
    let accept = |title: String, rest: &str| {
        let edit = comment_for(view, group[0].span, &format!("-- gglint: ignore[{rule}]{rest}"))?;
        Some(Action::new(title, vec![edit], Some(group)))
    };
    if rule.starts_with("suppression-") {
        return Vec::new();
    }
    let mut tables: Vec<_> = group.iter().flat_map(Finding::tables).take(MAX_NAMED + 1).collect();
    let can_name = (1..=MAX_NAMED).contains(&tables.len())
        && group.iter().flat_map(|it| it.wildcards.iter()).all(|it| it.is_listed)
        && tables
            .iter()
            .all(|it| it.schema.is_some() && !it.to_string().contains(['*', '?', '{', '"']));
    tables.dedup();
    let named = can_name.then(|| {
        let names = joined(tables.iter().map(|it| Pattern::stored(it, Database::Oracle)), ", ");
        accept(
            format!("Suppress {rule} for {}", list_at_most(&tables, 3)),
            &format!(" for {names}"),
        )
    });
    let is_one_table = can_name && group.len() == 1 && group[0].covers.is_empty();
    let any = (!is_one_table).then(|| accept(format!("Suppress {rule} here"), ""));
    [named, any].into_iter().flatten().flatten().collect()
}

/// Puts a comment where it covers a span. Nothing can cover text that is itself a comment.
fn comment_for(view: FileView, span: Span, comment: &str) -> Option<(Span, String)> {
    let (file, parsed) = (view.file, &view.model.parsed);
    let written = parsed.statements.iter().map(|statement| outside_macros(parsed, statement.span));
    let start =
        written.filter(|it| it.contains(span)).map(|it| it.start).min().unwrap_or(span.start);
    let line = file.line_range(file.line_of(start));
    let text = file.text[line.clone()].trim_start();
    let begins_with =
        |word: &str| text.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case(word));
    if !has_code(file, line.clone()) {
        return None;
    }
    // CHARSET counts only on the first line.
    if line.start == 0 && begins_with("CHARSET") {
        return (!has_comment(file, file.span(line.clone())))
            .then(|| (file.span(line.end..line.end), format!(" {comment}")));
    }
    let indent = &file.text[line.start..line.end - text.len()];
    Some((file.span(line.start..line.start), format!("{indent}{comment}{}", file.line_end())))
}
