//! The text changes that fixes and code actions are made of.

use gglint_model::{Process, Scope, SourceText, Switch};
use gglint_source::{SourceFile, Span};
use gglint_syntax::{Clause, MapStatement, Parsed, Statement, has_code};

/// The text that stands for a span outside any macro body: the span itself, or the macro call
/// that produced it.
pub fn outside_macros(parsed: &Parsed, span: Span) -> Span {
    SourceText::from(parsed).outside_macros(span)
}

/// Whether the span's text is in a macro body, where a change reaches every call.
pub fn is_in_macro(parsed: &Parsed, span: Span) -> bool {
    SourceText::from(parsed).is_in_macro(span)
}

/// Removes a statement, and its lines if nothing else stands on them.
pub fn delete(parsed: &Parsed, span: Span) -> (Span, String) {
    let file = &parsed.files[span.file];
    let (first, last) = (file.line_of(span.start), file.line_of(span.end));
    let (start, end) = (file.line_range(first).start, file.line_range(last).end);
    let is_alone =
        is_blank(file, start..span.start as usize) && is_blank(file, span.end as usize..end);
    let range = if is_alone { start..file.line_range(last + 1).start } else { span.range() };
    (file.span(range), String::new())
}

/// Adds a line below a statement, with the statement's indentation.
fn line_after(parsed: &Parsed, span: Span, text: &str) -> (Span, String) {
    let span = outside_macros(parsed, span);
    let file = &parsed.files[span.file];
    let end = file.line_range(file.line_of(span.end)).end;
    let rest = file.text[(span.end as usize).min(end)..end].trim_start_matches([' ', '\t', ';']);
    let (line_end, indent) = (file.line_end(), indent(file, span));
    let at = end - rest.len();
    if !has_code(file, at..end) {
        (file.span(end..end), format!("{line_end}{indent}{text}"))
    } else {
        // Another statement follows on the line.
        (file.span(at..at), format!("{line_end}{indent}{text}{line_end}{indent}"))
    }
}

/// Ends a scope below the statement `last`. `site` is that statement, or an include that holds it.
/// Returns `None` if the edit would break the process.
pub fn close_scope(
    process: &Process,
    scope: &Scope,
    last: &Statement,
    site: Span,
) -> Option<(Span, String)> {
    // BATCHERRORMODE abends without collision handling.
    let is_needed = scope.switch == Switch::HandleCollisions && process.batch_error_mode.is_some();
    // Below a statement that lacks its `;`, the switch would become an option of that statement.
    let has_ended = !last.is_broken && last.mapping().is_none_or(|map| map.terminator.is_some());
    let opposite = scope.switch.keyword(!scope.on);
    (has_ended && !is_needed).then(|| line_after(&process.parsed, site, opposite))
}

pub(crate) fn indent(file: &SourceFile, span: Span) -> &str {
    let line = &file.text[file.line_range(file.line_of(span.start))];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn is_blank(file: &SourceFile, range: std::ops::Range<usize>) -> bool {
    file.text.get(range).is_some_and(|text| text.trim().is_empty())
}

/// Removes an option of a TABLE or MAP, with the comma before it.
pub fn remove_option(map: &MapStatement, option: &Clause) -> Option<(Span, String)> {
    let earlier = map.clauses.iter().take_while(|clause| !std::ptr::eq(*clause, option)).last();
    let before =
        earlier.map_or(map.target.as_ref().unwrap_or(&map.source).span, |clause| clause.span);
    let span = before.at_end().to(option.span);
    (span.end == option.span.end).then(|| (span.written(), String::new()))
}

#[cfg(test)]
mod tests {
    use crate::registry;
    use crate::testing::fixed;

    #[test]
    fn a_new_line_goes_below_either_kind_of_trailing_comment() {
        let rule = registry::all().find(|it| it.name == "handlecollisions-unbounded").unwrap();
        for marker in ["--", "COMMENT"] {
            let text = format!(
                "REPLICAT r\nUSERIDALIAS t\nHANDLECOLLISIONS\nMAP a.b, TARGET c.b; {marker} why\n"
            );
            assert_eq!(fixed(rule, &text), format!("{text}NOHANDLECOLLISIONS\n"));
        }
    }
}
