//! Findings that a comment or `[[accept]]` accepts.

mod comment;

use gglint_analysis::rules::suppressions::{expired, invalid, unused};
use gglint_analysis::wording::list;
use gglint_analysis::{Finding, Rule};
use gglint_names::{Database, Pattern, TableName};
use gglint_source::{FileId, SourceFile, Span};
use gglint_syntax::Parsed;
use rustc_hash::{FxHashMap, FxHashSet};

use self::comment::Comment;
pub use self::comment::Day;
use crate::config::Accept;

/// Each comment and rule that met a finding.
pub(crate) type Used = FxHashSet<(Span, &'static str)>;

/// The suppression comments of one root file and its includes.
#[derive(Debug, Default)]
pub(crate) struct Suppressions {
    comments: Vec<(Span, Result<Comment, String>)>,
    /// The comments that cover each line, or with `None` the whole file.
    by_line: FxHashMap<(FileId, Option<u32>), Vec<usize>>,
}

impl Suppressions {
    pub fn of(parsed: &Parsed) -> Self {
        let mut all = Self::default();
        if parsed.directives.is_empty() {
            return all;
        }
        let calls = parsed.expansions.iter().map(|expansion| expansion.site);
        let mut statements: Vec<_> =
            parsed.statements.iter().map(|it| it.span).chain(calls).map(Span::written).collect();
        statements.sort_unstable();
        for &span in &parsed.directives {
            let file = &parsed.files[span.file];
            let comment = file.slice(span).parse::<Comment>();
            let lines: Vec<_> = match &comment {
                Ok(comment) if comment.is_for_file => vec![None],
                Ok(_) => covered_lines(file, span, &statements).map(Some).collect(),
                Err(_) => Vec::new(),
            };
            for line in lines {
                all.by_line.entry((span.file, line)).or_default().push(all.comments.len());
            }
            all.comments.push((span.written(), comment));
        }
        all
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.comments.iter().map(|(span, _)| span.file)
    }

    /// The findings that stand, and the number that were accepted.
    pub fn apply(
        &self,
        findings: impl Iterator<Item = Finding>,
        parsed: &Parsed,
        accepts: &[Accept],
        used: &mut Used,
    ) -> (Vec<Finding>, usize) {
        let is_current =
            |accept: &&Accept| accept.until.as_ref().is_none_or(|until| !until.0.is_past());
        let accepts: Vec<_> = accepts.iter().filter(is_current).collect();
        let (mut kept, mut accepted) = (Vec::new(), 0);
        for mut finding in findings {
            if self.accepts(&mut finding, parsed, &accepts, used) {
                accepted += 1;
            } else {
                kept.push(finding);
            }
        }
        (kept, accepted)
    }

    fn accepts(
        &self,
        finding: &mut Finding,
        parsed: &Parsed,
        accepts: &[&Accept],
        used: &mut Used,
    ) -> bool {
        let for_rule =
            accepts.iter().filter(|accept| accept.rule.0.iter().any(|set| set.0.has(finding.rule)));
        let mut tables: Vec<&Pattern> =
            for_rule.flat_map(|accept| &accept.tables.0).map(|it| &it.0.0).collect();
        let (mut accepts_any_table, mut partial) = (false, None);
        for (span, comment) in self.covering(finding.span, finding.rule, parsed) {
            let names_one = |table: &TableName| comment.tables.iter().any(|it| selects(it, table));
            if !comment.tables.is_empty() && !finding.tables().any(names_one) {
                continue;
            }
            used.insert((span, finding.rule.name));
            if comment.until.is_none_or(|until| !until.is_past()) {
                accepts_any_table |= comment.tables.is_empty();
                tables.extend(&comment.tables);
                partial = Some(span);
            }
        }
        if accepts_any_table || tables.is_empty() {
            return accepts_any_table;
        }
        let rest: Vec<_> =
            finding.tables().filter(|table| !tables.iter().any(|it| selects(it, table))).collect();
        let is_accepted = rest.is_empty() && finding.tables().next().is_some();
        if let Some(span) = partial.filter(|_| !is_accepted) {
            let message = format!("this comment does not accept {}", list(rest));
            finding.related(span, message);
        }
        is_accepted
    }

    /// The comments for a rule on the span's statement, or on a macro call or include that led to
    /// it.
    fn covering(&self, span: Span, rule: &Rule, parsed: &Parsed) -> Vec<(Span, &Comment)> {
        if self.comments.is_empty() {
            return Vec::new();
        }
        let places = parsed.places(span);
        let keys = places.flat_map(|at| {
            [(at.file, None), (at.file, Some(parsed.files[at.file].line_of(at.start)))]
        });
        let found =
            keys.filter_map(|key| self.by_line.get(&key)).flatten().map(|&at| &self.comments[at]);
        let found = found.filter_map(|(span, comment)| Some((*span, comment.as_ref().ok()?)));
        found.filter(|(_, comment)| comment.rules.contains(&rule)).collect()
    }

    /// Findings about the comments themselves. While definitions load, none can be called unused.
    pub fn stale(&self, used: &Used, is_waiting: bool) -> impl Iterator<Item = Finding> {
        self.comments.iter().filter_map(move |(span, comment)| match comment {
            Err(reason) => Some(invalid::finding(*span, reason)),
            Ok(Comment { until: Some(until), .. }) if until.is_past() => {
                Some(expired::finding(*span, until.0))
            }
            Ok(comment) => {
                let idle: Vec<_> = comment
                    .rules
                    .iter()
                    .map(|rule| rule.name)
                    .filter(|&name| !used.contains(&(*span, name)))
                    .collect();
                (!idle.is_empty() && !is_waiting).then(|| unused::finding(*span, &idle))
            }
        })
    }
}

/// In any letter case unless quoted, since the comment's author knows no database's folding.
fn selects(pattern: &Pattern, table: &TableName) -> bool {
    let is_quoted = pattern.parts().any(|part| part.quoted);
    pattern.matches(table, if is_quoted { Database::Oracle } else { Database::MySql })
}

/// The lines of the statement that a comment stands on, or else of the next one.
fn covered_lines(
    file: &SourceFile,
    comment: Span,
    statements: &[Span],
) -> std::ops::RangeInclusive<u32> {
    let is_comment = |line: u32| {
        let text = file.text[file.line_range(line)].trim_start();
        let first_word = text.split_whitespace().next();
        first_word.is_none_or(|word| word.starts_with("--") || word.eq_ignore_ascii_case("COMMENT"))
    };
    let own = file.line_of(comment.start);
    let line = (own..file.line_count())
        .take(MAX_LINES_ABOVE)
        .find(|&line| !is_comment(line))
        .unwrap_or(own);
    let range = file.span(file.line_range(line));
    let before = &statements
        [..statements.partition_point(|it| (it.file, it.start) <= (range.file, range.end))];
    // Macro calls lie inside statements, so a few that end earlier may come between.
    let near = before
        .iter()
        .rev()
        .take(MAX_LINES_ABOVE)
        .filter(|it| it.file == range.file && it.end >= range.start);
    let (start, end) = near
        .fold((range.start, range.end), |(start, end), it| (start.min(it.start), end.max(it.end)));
    file.line_of(start)..=file.line_of(end)
}

/// How far a comment may stand above its statement, with only comments and blank lines between.
const MAX_LINES_ABOVE: usize = 50;
