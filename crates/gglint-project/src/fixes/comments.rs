//! Changes the suppression comments that a user has written, and keeps the reason that they give.

use std::ops::Range;

use gglint_rules::Rule;
use gglint_source::{SourceFile, Span};
use gglint_syntax::comment_line;

use crate::Report;
use crate::config::{Day, Tables};
use crate::repairs::Edit;
use crate::suppress::Comment;

/// A valid `gglint: ignore[…]` comment.
#[derive(Clone, Copy)]
pub struct WrittenComment<'a> {
    file: &'a SourceFile,
    /// The text after `gglint:`.
    pub span: Span,
    pub says: &'a Comment,
}

impl<'a> WrittenComment<'a> {
    /// The comments that cover the line on which a span starts.
    pub fn covering(report: &'a Report, span: Span) -> Vec<Self> {
        let file = &report.sources[span.file];
        let line = file.line_of(span.start);
        let each_reader = report.units.iter().map(|unit| unit.suppressions.on_line(file.id, line));
        let mut each_reader = each_reader
            .map(|all| all.map(|(span, says)| Self { file, span, says }).collect::<Vec<_>>());
        each_reader.find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// Sets the last day, whether or not the comment has one.
    pub fn set_until(&self, day: Day) -> Option<Edit> {
        let Some(old) = self.says.until else {
            return Some((self.rule_list()?.1, format!(" until {}", day.0)));
        };
        let word = self.word(|word| word.parse::<Day>().is_ok_and(|it| it.0 == old.0))?;
        Some((word, day.0.to_string()))
    }

    /// Adds names to a list of tables that the comment already has.
    pub fn add_tables(&self, names: &str) -> Option<Edit> {
        let first = self.says.tables.first()?;
        let word = self.word(|word| word.parse::<Tables>().is_ok_and(|it| it.0 == *first))?;
        Some((word.at_start(), format!("{names}, ")))
    }

    pub fn set_rules(&self, rules: &[&Rule]) -> Option<Edit> {
        let names: Vec<_> = rules.iter().map(|rule| rule.name).collect();
        Some((self.rule_list()?.0, names.join(", ")))
    }

    /// The whole comment, from its `--` or COMMENT to the end of its line.
    pub fn extent(&self) -> Span {
        let line = self.file.line_range(self.file.line_of(self.span.start));
        let before = self.file.text[line.start..self.span.start as usize].to_ascii_uppercase();
        let marker = before.rfind("--").max(before.rfind("COMMENT")).unwrap_or(before.len());
        self.file.span(line.start + before[..marker].trim_end_matches('-').len()..line.end)
    }

    /// The comment as lines of its own, with those on to which it may have been wrapped.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> + use<'a> {
        let text = &self.file.text[self.extent().start as usize..self.range().end];
        text.split(['\r', '\n']).map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned)
    }

    /// The comment's text, with the comment lines below it on to which it may have been wrapped.
    fn range(&self) -> Range<usize> {
        let own = self.file.line_of(self.span.start);
        let below = (own + 1..self.file.line_count())
            .take_while(|&line| comment_line(self.file, line).is_some_and(|it| !it.is_directive));
        self.span.start as usize..self.file.line_range(below.last().unwrap_or(own)).end
    }

    /// The text between the square brackets, and the place just after them.
    fn rule_list(&self) -> Option<(Span, Span)> {
        let (start, text) = (self.span.start as usize, self.file.slice(self.span));
        let (open, close) = (start + text.find('[')?, start + text.find(']')?);
        Some((self.file.span(open + 1..close), self.file.span(close + 1..close + 1)))
    }

    /// The first word that `is_wanted` accepts, without the punctuation around it.
    fn word(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Span> {
        let Range { mut start, end } = self.range();
        let is_break = |it: char| it.is_whitespace() || ",;:=()[]<>'`".contains(it);
        self.file.text[start..end].split_inclusive(is_break).find_map(|piece| {
            let at = start;
            start += piece.len();
            let word = piece.trim_end_matches(|it| is_break(it) || it == '.');
            let unquoted = word.trim_matches('"');
            (is_wanted(word) || is_wanted(unquoted)).then(|| self.file.span(at..at + word.len()))
        })
    }
}
