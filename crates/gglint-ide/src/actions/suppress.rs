//! Writes, renews and removes suppression comments.

use gglint_model::wording::{MAX_NAMED, joined, list_at_most};
use gglint_names::{Case, Database, Pattern, TableName};
use gglint_project::config::Day;
use gglint_project::fixes::WrittenComment;
use gglint_rules::edits::outside_macros;
use gglint_rules::{Edits, Finding, Rule, edits};
use gglint_source::Span;
use gglint_syntax::{has_code, has_comment};

use super::{Action, scope};
use crate::FileView;

/// The most tables that a dated comment lists.
const MAX_DATED_TABLES: usize = 100;

/// What a comment is to accept.
struct Terms<'a> {
    rule: &'static Rule,
    /// Empty for any table.
    tables: &'a [Pattern],
    until: Option<Day>,
}

/// Offers to accept a finding: for its tables, and for any table. Collision handling belongs to a
/// reload, so it is accepted only for its tables, and only for some days.
pub(super) fn accept<'a>(view: FileView, group: &'a [Finding]) -> Vec<Action<'a>> {
    let (rule, span) = (group[0].rule, group[0].span);
    if rule.name.starts_with("suppression-") {
        return Vec::new();
    }
    let comments = WrittenComment::covering(view.report, span);
    let is_own = |other: &&Rule| {
        *other == rule || (scope::reports_scopes(other) && scope::reports_scopes(rule))
    };
    let own = comments.iter().find(|it| it.says.rules.iter().any(is_own));
    let system = view.workspace.system();
    let is_temporary = rule.name.starts_with("handlecollisions-") && group[0].tables().count() > 0
        || scope::reports_scopes(rule);
    let until = match own.and_then(|it| it.says.until) {
        Some(day) if !day.is_past(system) => Some(day),
        old => (is_temporary || old.is_some()).then(|| Day::a_week_ahead(system)),
    };
    let offer = |tables: &[Pattern]| {
        let what = match tables {
            [] => "here".to_owned(),
            _ => format!("for {}", list_at_most(tables, 3)),
        };
        let title = match until {
            Some(day) if scope::reports_scopes(rule) => {
                format!("Accept HANDLECOLLISIONS {what} until {}", day.0)
            }
            Some(day) => format!("Suppress {} {what} until {}", rule.name, day.0),
            None => format!("Suppress {} {what}", rule.name),
        };
        let terms = Terms { rule, tables, until };
        let edits = match own {
            Some(comment) => amend(comment, &terms)?,
            None => vec![join(&comments, &terms).or_else(|| new_comment(view, span, &terms))?],
        };
        Some(Action::new(title, edits, Some(group)))
    };
    let tables = tables_to_name(group, is_temporary);
    let is_one_table = group.len() == 1 && group[0].covers.is_empty();
    let offers_any = tables.is_none() || !(is_temporary || is_one_table || own.is_some());
    let named = tables.and_then(|tables| offer(&tables));
    named.into_iter().chain(offers_any.then(|| offer(&[])).flatten()).collect()
}

/// The names that a comment must list to accept the findings, if it can list them.
fn tables_to_name(group: &[Finding], is_temporary: bool) -> Option<Vec<Pattern>> {
    let most = if is_temporary { MAX_DATED_TABLES } else { MAX_NAMED };
    let wildcards = group.iter().flat_map(|it| it.wildcards.iter());
    let open = wildcards.filter(|it| !it.is_listed).map(|it| &it.name);
    let names = group.iter().flat_map(Finding::tables).chain(open).take(most + 1);
    let pattern = |name: &TableName| match name.to_string() {
        text if name.schema.is_none() || text.contains(['{', '"']) => None,
        text if text.contains(['*', '?']) => Pattern::parse(&text).filter(|_| is_temporary),
        _ => Some(Pattern::stored(name, Database::Oracle)),
    };
    let mut tables: Vec<_> = names.map(pattern).collect::<Option<_>>()?;
    let can_name = (1..=most).contains(&tables.len()) && group.iter().all(|it| it.gaps == 0);
    tables.dedup();
    can_name.then_some(tables)
}

/// The tables that a comment with a list does not name yet.
fn unnamed<'a>(comment: &WrittenComment, tables: &'a [Pattern]) -> Vec<&'a Pattern> {
    let is_named = |table: &Pattern| {
        let table = table.folded(Case::FoldsToUpper);
        comment.says.tables.iter().any(|own| own.matches(&table, Case::FoldsToUpper))
    };
    tables.iter().filter(|table| !is_named(table)).collect()
}

/// Widens the comment that is already there, so that no second one is stacked on it.
fn amend(comment: &WrittenComment, terms: &Terms) -> Option<Edits> {
    let (says, mut all) = (comment.says, Edits::new());
    if !says.rules.contains(&terms.rule) {
        let others = says.rules.iter().copied().filter(|it| !scope::reports_scopes(it));
        all.push(comment.set_rules(&others.chain([terms.rule]).collect::<Vec<_>>())?);
    }
    if let Some(day) = terms.until.filter(|day| says.until.is_none_or(|old| old.0 != day.0)) {
        all.push(comment.set_until(day)?);
    }
    if !says.tables.is_empty() {
        let missing = unnamed(comment, terms.tables);
        if terms.tables.is_empty() {
            return None;
        } else if !missing.is_empty() {
            all.push(comment.add_tables(&joined(missing, ", "))?);
        }
    }
    (!all.is_empty()).then_some(all)
}

/// Adds the rule to another rule's comment, if that has just the same limits.
fn join(comments: &[WrittenComment], terms: &Terms) -> Option<(Span, String)> {
    let folded = |table: &Pattern| table.folded(Case::FoldsToUpper);
    let comment = comments.iter().find(|it| {
        it.says.until.map(|day| day.0) == terms.until.map(|day| day.0)
            && it.says.tables.iter().map(folded).eq(terms.tables.iter().map(folded))
    })?;
    comment.set_rules(&[&comment.says.rules[..], &[terms.rule]].concat())
}

/// Puts a comment where it covers a span. Nothing can cover text that is itself a comment.
fn new_comment(view: FileView, span: Span, terms: &Terms) -> Option<(Span, String)> {
    let mut comment = format!("-- gglint: ignore[{}]", terms.rule.name);
    if !terms.tables.is_empty() {
        comment += &format!(" for {}", joined(terms.tables, ", "));
    }
    comment.extend(terms.until.map(|day| format!(" until {}", day.0)));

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

/// Offers to finish the work that an expired comment was written for, or to give it more time.
pub(super) fn for_stale_comment<'a>(view: FileView, group: &'a [Finding]) -> Vec<Action<'a>> {
    let span = group[0].span.written();
    let find =
        |at: Span| WrittenComment::covering(view.report, at).into_iter().find(|it| it.span == span);
    let is_expired = group[0].rule.name == "suppression-expired";
    let Some(comment) = is_expired.then(|| find(span)).flatten() else { return Vec::new() };
    let deletion = edits::delete(&view.model.parsed, comment.extent());
    let mut reported = view.report.findings.iter().filter(|it| it.span.file == span.file);
    let switch = reported.find(|it| scope::reports_scopes(it.rule) && find(it.span).is_some());
    let is_for_scope = comment.says.rules.iter().any(|rule| scope::reports_scopes(rule));
    let removal = match switch.filter(|_| is_for_scope).and_then(|it| scope::remove(view, it)) {
        Some(edits) => {
            ("Remove HANDLECOLLISIONS and this comment", [edits, vec![deletion]].concat())
        }
        None => ("Remove this comment", vec![deletion]),
    };
    let day = Day::a_week_ahead(view.workspace.system());
    let extension = comment
        .set_until(day)
        .map(|edit| Action::new(format!("Extend until {}", day.0), vec![edit], Some(group)));
    [Action::new(removal.0, removal.1, Some(group))].into_iter().chain(extension).collect()
}
