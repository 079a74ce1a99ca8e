//! Removes the findings that a suppression comment or an `[[accept]]` entry accepts.

mod comment;
mod limits;
mod reach;

use gglint_model::wording::list;
use gglint_names::{Case, Pattern, TableName};
use gglint_rules::{Finding, StaleSuppression, check_suppression};
use gglint_source::{FileId, SourceFile, Span};
use gglint_syntax::{Parsed, has_code};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::comment::Comment;
pub(crate) use self::comment::reason_of_comment;
pub(crate) use self::reach::have_same_reach;
use crate::System;
use crate::config::{Accept, Config, Day, TableList};
use crate::repairs::{is_fault, reports_faults};

/// The pairs of a comment and a rule that matched some finding.
pub(crate) type UsedComments = FxHashSet<(Span, &'static str)>;

/// What accepts a finding. Where several share out its tables, this is one of them.
#[derive(Clone, Debug)]
pub enum Acceptance {
    Comment {
        span: Span,
        until: Option<Day>,
    },
    /// An `[[accept]]` entry.
    Config {
        reason: String,
        until: Option<Day>,
    },
    Baseline,
}

/// The suppression comments of one root file and its includes.
#[derive(Debug, Default)]
pub(crate) struct Suppressions {
    comments: Vec<Directive>,
    /// The comments that cover each line. A line of `None` stands for the whole file.
    by_line: FxHashMap<(FileId, Option<u32>), Covering>,
}

#[derive(Debug)]
struct Directive {
    span: Span,
    /// The variants of a host share this span, so a comment is in use if any variant needs it.
    in_host: Span,
    comment: Result<Comment, String>,
}

/// The comments that cover one line, as indexes into [`Suppressions::comments`].
#[derive(Debug, Default)]
struct Covering {
    all: Vec<usize>,
    for_any_table: Vec<usize>,
    for_some: TableList,
}

impl Suppressions {
    pub fn of(parsed: &Parsed) -> Self {
        let mut all = Self::default();
        if parsed.directives.is_empty() {
            return all;
        }
        let statements = written_statements(parsed);
        for &span in &parsed.directives {
            let file = &parsed.files[span.file];
            let comment = comment::unwrapped(file, span).parse::<Comment>();
            if let Ok(comment) = &comment {
                let lines: Vec<_> = if comment.is_for_file {
                    vec![None]
                } else {
                    covered_lines(file, span, &statements).map(Some).collect()
                };
                for line in lines {
                    let covering = all.by_line.entry((span.file, line)).or_default();
                    covering.all.push(all.comments.len());
                    if comment.tables.is_empty() {
                        covering.for_any_table.push(all.comments.len());
                    }
                    comment
                        .tables
                        .iter()
                        .for_each(|it| covering.for_some.push(it, all.comments.len()));
                }
            }
            let span = span.written();
            all.comments.push(Directive { span, in_host: file.span_in_host(span), comment });
        }
        all
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.comments.iter().map(|directive| directive.in_host.file)
    }

    /// The comments that stand on or above the statement at this line, each with its span.
    pub fn on_line(&self, file: FileId, line: u32) -> impl Iterator<Item = (Span, &Comment)> {
        let covering = self.by_line.get(&(file, Some(line))).into_iter().flat_map(|it| &it.all);
        let directives = covering.map(|&at| &self.comments[at]);
        directives.filter_map(|it| Some((it.span, it.comment.as_ref().ok()?)))
    }

    /// Gives the findings that remain, and those that were accepted.
    pub fn apply(
        &self,
        findings: impl Iterator<Item = Finding>,
        parsed: &Parsed,
        config: &Config,
        used: &mut UsedComments,
        system: &System,
    ) -> (Vec<Finding>, Vec<(Finding, Acceptance)>) {
        // Findings are large, so the list is made at its full size at once.
        let mut kept = Vec::with_capacity(findings.size_hint().1.unwrap_or_default());
        let mut accepted = Vec::new();
        for mut finding in findings {
            let rule = finding.rule;
            let holds = |accept: &&Accept| {
                accept.rule.0.iter().any(|set| set.0.has(rule))
                    && accept.until.as_ref().is_none_or(|day| !day.0.is_past(system))
            };
            let entry_for = |table: &TableName| config.accepts_of(table).find(holds);
            let entry_for = (!config.file.accept.is_empty()).then_some(entry_for);
            match self.acceptance(&mut finding, parsed, entry_for, used, system) {
                Some(acceptance) => accepted.push((finding, acceptance)),
                None => kept.push(finding),
            }
        }
        (kept, accepted)
    }

    fn acceptance<'a>(
        &self,
        finding: &mut Finding,
        parsed: &Parsed,
        entry_for: Option<impl Fn(&TableName) -> Option<&'a Accept>>,
        used: &mut UsedComments,
        system: &System,
    ) -> Option<Acceptance> {
        let (rule, covering) = (finding.rule, self.covering(finding.span, parsed));
        if covering.is_empty() && entry_for.is_none() {
            return None;
        }
        if is_fault(finding) {
            self.excuse(&covering, used);
        }
        // An expired comment counts as used, or it would be reported as both expired and unused.
        let mut holds = |at: usize| {
            let Directive { span, in_host, comment } = &self.comments[at];
            let comment = comment.as_ref().ok().filter(|it| it.rules.contains(&rule))?;
            used.insert((*in_host, rule.name));
            let until = comment.until;
            until.is_none_or(|until| !until.is_past(system)).then_some((*span, until))
        };
        let for_any_table = covering.iter().flat_map(|it| &it.for_any_table);
        let for_any_table = for_any_table.filter_map(|&at| holds(at)).max_by_key(|it| it.0);
        let (mut rest, mut partial, mut entry) = (Vec::new(), None, None);
        // A wildcard may select tables that the definitions lack, so the wildcard itself must be
        // accepted too.
        let open = finding.wildcards.iter().filter(|it| !it.is_listed).map(|it| &it.name);
        // Unknown text in a scope may map any table.
        let any_table = (finding.gaps > 0).then(|| Pattern::parse("*.*")).flatten();
        let any_table = any_table.map(|it| it.folded(Case::FoldsToUpper));
        for table in finding.tables().chain(open).chain(&any_table) {
            let comments = covering.iter().flat_map(|it| it.for_some.owners(table));
            match comments.filter_map(&mut holds).max_by_key(|it| it.0) {
                Some(comment) => partial = Some(comment),
                None if let Some(found) = entry_for.as_ref().and_then(|find| find(table)) => {
                    entry = Some(found)
                }
                None => rest.push(table),
            }
        }
        let is_accepted =
            for_any_table.is_some() || (rest.is_empty() && finding.tables().next().is_some());
        if let Some((span, _)) = partial.filter(|_| !is_accepted) {
            let message = format!("this comment does not accept {}", list(rest));
            finding.related(span, message);
        }
        if !is_accepted {
            return None;
        }
        let by_comment =
            for_any_table.or(partial).map(|(span, until)| Acceptance::Comment { span, until });
        by_comment.or_else(|| {
            let Accept { reason, until, .. } = entry?;
            Some(Acceptance::Config {
                reason: reason.clone(),
                until: until.as_ref().map(|it| it.0),
            })
        })
    }

    /// Counts the comments over text that was not understood as used, because their findings may
    /// come back once the text is mended.
    fn excuse(&self, covering: &[&Covering], used: &mut UsedComments) {
        for &at in covering.iter().flat_map(|it| &it.all) {
            let Directive { in_host, comment, .. } = &self.comments[at];
            let rules = comment.iter().flat_map(|it| &it.rules).filter(|it| !reports_faults(it));
            used.extend(rules.map(|rule| (*in_host, rule.name)));
        }
    }

    /// The comments on the span's statement, or on a macro call or include that led to it.
    fn covering(&self, span: Span, parsed: &Parsed) -> Vec<&Covering> {
        if self.comments.is_empty() {
            return Vec::new();
        }
        let places = parsed.places(span);
        let keys = places.flat_map(|at| {
            [(at.file, None), (at.file, Some(parsed.files[at.file].line_of(at.start)))]
        });
        keys.filter_map(|key| self.by_line.get(&key)).collect()
    }

    /// Reports the comments that are invalid, expired or unused. While definitions are loading, no
    /// comment can be known to be unused.
    pub fn stale(
        &self,
        used: &UsedComments,
        is_waiting: bool,
        system: &System,
    ) -> impl Iterator<Item = Finding> {
        self.comments.iter().flat_map(move |Directive { span, in_host, comment }| match comment {
            Err(reason) => check_suppression(*span, &StaleSuppression::Invalid(reason)),
            Ok(Comment { until: Some(until), .. }) if until.is_past(system) => {
                check_suppression(*span, &StaleSuppression::Expired(&until.0))
            }
            Ok(comment) => {
                let idle: Vec<_> = comment
                    .rules
                    .iter()
                    .map(|rule| rule.name)
                    .filter(|&name| !used.contains(&(*in_host, name)))
                    .collect();
                if idle.is_empty() || is_waiting {
                    return Vec::new();
                }
                check_suppression(*span, &StaleSuppression::Unused(&idle))
            }
        })
    }
}

/// Where each statement, macro call and include is written, in order.
fn written_statements(parsed: &Parsed) -> Vec<Span> {
    let calls = parsed.expansions.iter().map(|expansion| expansion.site);
    let mut statements: Vec<_> =
        parsed.statements.iter().map(|it| it.span).chain(calls).map(Span::written).collect();
    statements.sort_unstable();
    statements
}

/// The lines that a comment covers. A comment on a statement covers that statement. A comment on
/// its own line covers the lines from itself to the end of the next statement, because a comment in
/// between can have a finding too.
fn covered_lines(
    file: &SourceFile,
    comment: Span,
    statements: &[Span],
) -> std::ops::RangeInclusive<u32> {
    let own = file.line_of(comment.start);
    let line = (own..file.line_count())
        .take(MAX_LINES_ABOVE)
        .find(|&line| has_code(file, file.line_range(line)))
        .unwrap_or(own);
    let range = file.span(file.line_range(line));
    let before = &statements
        [..statements.partition_point(|it| (it.file, it.start) <= (range.file, range.end))];
    // The list also holds macro calls, which lie inside statements, so the search cannot stop at
    // the first span that ends too early.
    let near = before
        .iter()
        .rev()
        .take(MAX_LINES_ABOVE)
        .filter(|it| it.file == range.file && it.end >= range.start);
    let (start, end) = near
        .fold((range.start, range.end), |(start, end), it| (start.min(it.start), end.max(it.end)));
    file.line_of(start).min(own)..=file.line_of(end)
}

/// How far a comment may stand above its statement, with only comments and blank lines between.
const MAX_LINES_ABOVE: usize = 50;
