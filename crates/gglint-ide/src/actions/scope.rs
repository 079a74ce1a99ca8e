//! Narrows, closes or removes a HANDLECOLLISIONS scope.

use gglint_model::wording::MAX_NAMED;
use gglint_model::{EntryId, Scope, ScopeId, Switch};
use gglint_project::fixes::WrittenComment;
use gglint_rules::{Edits, Finding, Rule, edits};
use gglint_source::Span;
use gglint_syntax::{comment_line, has_code};

use super::Action;
use crate::FileView;

/// Whether the rule reports collision handling itself. Closing a scope turns a finding of one of
/// these rules into a finding of the other.
pub(super) fn reports_scopes(rule: &Rule) -> bool {
    matches!(rule.name, "handlecollisions-enabled" | "handlecollisions-unbounded")
}

/// Offers to move the finding's scope so that it holds just one of its MAPs.
pub(super) fn limit<'a>(view: FileView, group: &'a [Finding]) -> Vec<Action<'a>> {
    let Some(position) = reported_scope(view, &group[0]) else { return Vec::new() };
    let (model, scope) = (view.model, &view.model.scopes[position]);
    let covered: Vec<_> = model.governed_by(position).collect();
    let covered: Vec<_> = model.without_exceptions_maps(&covered).collect();
    if covered.len() == 1 && scope.closed_by.is_some() {
        return Vec::new();
    }
    let actions = covered.into_iter().filter_map(|entry| {
        let source = &model.entries[entry].source;
        let name = source.folded(model.database(gglint_tables::Side::Source));
        let title = format!("Limit HANDLECOLLISIONS to {name}");
        Some(Action::new(title, limited_to(view, scope, entry)?, Some(group)))
    });
    actions.take(MAX_NAMED).collect()
}

fn limited_to(view: FileView, scope: &Scope, entry: EntryId) -> Option<Edits> {
    let (model, file, parsed) = (view.model, view.file, &view.model.parsed);
    let written = |entry: EntryId| {
        edits::outside_macros(parsed, model.statement(model.entries[entry].statement).span)
    };
    let (opening, site) = (model.statement(scope.statement), written(entry));
    let statement = model.statement(model.entries[entry].statement);
    let line_start = |line| file.line_range(line).start;
    let line = file.line_of(site.start);
    let before = EntryId::each(&(scope.entries.start..entry)).next_back();
    let neighbours = [before, Some(entry.next()).filter(|next| scope.entries.contains(next))];
    let is_separable = site.file == file.id
        && statement.branch == opening.branch
        && !has_code(file, line_start(line)..site.start as usize)
        // One macro call may give several MAPs.
        && neighbours.into_iter().flatten().all(|other| written(other) != site);
    if !is_separable {
        return None;
    }
    let mut all = removal(view, scope)?;
    // The comment that accepts the scope moves with the switch.
    let comments = WrittenComment::covering(view.report, opening.span).into_iter();
    let comments = comments.filter(|it| it.says.rules.iter().any(|rule| reports_scopes(rule)));
    let comments: Vec<_> = comments.map(|it| it.extent()).collect();
    all.extend(comments.iter().map(|&comment| edits::delete(parsed, comment)));
    let indent = &file.text[line_start(line)..site.start as usize];
    let lines = comments.iter().map(|&comment| file.slice(comment)).chain(["HANDLECOLLISIONS"]);
    let text = lines.map(|it| [indent, it, file.line_end()].concat()).collect();
    // The comments just above the MAP belong to it, so the switch goes above them.
    let above = (0..line).rev().take_while(|&line| comment_line(file, line).is_some());
    let top = line_start(above.last().unwrap_or(line));
    all.push((file.span(top..top), text));
    all.push(edits::close_scope(model, scope, statement, statement.span)?);
    Some(all)
}

/// The edits that end the collision handling that a finding reports.
pub(super) fn remove(view: FileView, finding: &Finding) -> Option<Edits> {
    match reported_scope(view, finding) {
        Some(scope) => removal(view, &view.model.scopes[scope]),
        // The switch is an option of one MAP.
        None => Some(view.report.fixable(finding)?.edits.clone()),
    }
}

/// Deletes a scope's switches. Gives `None` unless that is sure to affect only this scope's MAPs.
fn removal(view: FileView, scope: &Scope) -> Option<Edits> {
    let (model, parsed) = (view.model, &view.model.parsed);
    if model.batch_error_mode.is_some() || model.may_hide_entries(model.statements_in(scope)) {
        return None;
    }
    let opening = model.statement(scope.statement);
    let switches = [scope.statement].into_iter().chain(scope.repeats.iter().copied());
    let deletions = switches.chain(scope.closed_by).map(|at| model.statement(at)).map(|switch| {
        let is_plain = switch.span.file == parsed.root.id
            && !edits::is_in_macro(parsed, switch.span)
            && switch.branch == opening.branch
            && switch.args().is_empty();
        is_plain.then(|| edits::delete(parsed, switch.span))
    });
    deletions.collect()
}

fn reported_scope(view: FileView, finding: &Finding) -> Option<ScopeId> {
    let is_reported = |scope: &Scope| {
        view.model.statement(scope.statement).keyword.span.written() == finding.span.written()
    };
    reports_scopes(finding.rule).then(|| view.model.scopes.position(is_reported))?
}

/// Offers to end the scope below the last MAP in a range.
pub(super) fn close(view: FileView<'_>, range: Span) -> Option<Action<'_>> {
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
