//! `gglint: ignore[rule, …] for table, … until day reason`

use std::str::FromStr;

use gglint_model::wording::joined;
use gglint_names::Pattern;
use gglint_rules::Rule;
use gglint_source::{SourceFile, Span};
use gglint_syntax::comment_line;

use super::limits::Limits;
use crate::config::Day;

#[derive(Debug)]
pub struct Comment {
    pub is_for_file: bool,
    pub rules: Vec<&'static Rule>,
    /// Empty if it accepts any table.
    pub tables: Vec<Pattern>,
    pub until: Option<Day>,
}

/// The text after `gglint:`, with that of the comment lines right below it, on to which it may have
/// been wrapped. A line feed separates them.
pub(super) fn unwrapped(file: &SourceFile, directive: Span) -> String {
    let below = (file.line_of(directive.start) + 1..file.line_count())
        .map_while(|line| comment_line(file, line).filter(|it| !it.is_directive).map(|it| it.body));
    joined([file.slice(directive).trim_end()].into_iter().chain(below), "\n")
}

/// The reason that a valid comment gives.
pub(crate) fn reason_of_comment(file: &SourceFile, directive: Span) -> String {
    let text = unwrapped(file, directive);
    let limits = text.split_once(']').and_then(|(_, rest)| rest.parse::<Limits>().ok());
    limits.map(|it| it.reason).unwrap_or_default()
}

impl FromStr for Comment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shape = || {
            "write it as `gglint: ignore[rule-name]` or `gglint: ignore-file[rule-name]`".to_owned()
        };
        let (verb, rest) = text.split_once('[').ok_or_else(shape)?;
        let (rules, rest) = rest.split_once(']').ok_or_else(shape)?;
        let is_for_file = match verb.trim().to_ascii_lowercase().as_str() {
            "ignore" => false,
            "ignore-file" => true,
            _ => return Err(shape()),
        };
        let rules = rules
            .split([',', ' ', '\t', '\n'])
            .filter(|name| !name.is_empty())
            .map(gglint_rules::registry::find);
        let rules: Vec<_> = rules.collect::<Result<_, _>>()?;
        if rules.is_empty() {
            return Err(shape());
        }
        let Limits { tables, until, .. } = rest.parse()?;
        Ok(Self { is_for_file, rules, tables, until })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_and_the_day_come_in_either_order() {
        for text in [
            "ignore[suppression-unused] needed for v2.1, for a.b, c.d until 2027-02-01",
            "ignore[suppression-unused] for a.b, c.\"x y\" until 2027-02-01 reload",
            "ignore[suppression-unused] for a.b, c.d reload until 19c is in (until 2027-02-01).",
            "IGNORE [suppression-unused] UNTIL 2027-02-01, FOR a.b and c.\"x y\": reload",
        ] {
            let comment: Comment = text.parse().unwrap();
            assert_eq!((comment.tables.len(), comment.until.is_some()), (2, true), "{text}");
        }
    }
}
