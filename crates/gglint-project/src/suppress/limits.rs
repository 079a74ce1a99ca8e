//! The `for` and `until` of a suppression comment.
//!
//! If a limit were mistaken for part of the reason, the comment would hold for every table, or for
//! ever. So anything that looks like a limit is either parsed as a limit or refused.

use std::str::FromStr;

use gglint_model::wording::joined;
use gglint_names::{Pattern, is_one_of};

use crate::config::{Day, Tables};

/// Other words that people write for a limit. They count only before a day or a table.
const LIKE_UNTIL: &[&str] = &[
    "till",
    "til",
    "untill",
    "untl",
    "unitl",
    "thru",
    "through",
    "expires",
    "expire",
    "expiry",
    "expiration",
];
const LIKE_FOR: &[&str] = &["only", "table", "tables"];

/// When a wrapped line starts with `for` or `until` and one of these words, the line is prose and
/// not a limit.
const PROSE: &[&str] = &[
    "a", "an", "the", "this", "that", "these", "those", "our", "their", "its", "each", "every",
    "all", "any", "some", "now", "example", "details", "more", "we", "it", "they", "then",
    "further",
];

const RELATIVE_DAYS: &[&str] = &[
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
    "tonight",
    "tomorrow",
];

const MONTHS: &[&str] = &[
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Debug, Default)]
pub(super) struct Limits {
    /// The list is empty if the comment accepts any table.
    pub tables: Vec<Pattern>,
    pub until: Option<Day>,
    /// The text that is no limit.
    pub reason: String,
}

/// Parses the text after the list of rules. A line feed marks each place where the comment was
/// wrapped.
impl FromStr for Limits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut limits, mut rest, mut is_in_reason) = (Self::default(), text, false);
        while let Some(start) = rest.find(char::is_alphanumeric) {
            let is_on_first_line =
                !is_in_reason && !text[..text.len() - rest.len() + start].contains('\n');
            let (keyword, after) = split_keyword(&rest[start..]);
            let value = after
                .trim_start_matches(|it: char| it.is_whitespace() || ":=：>([<'`-".contains(it));
            let has_sign = after[..after.len() - value.len()].contains([':', '=', '：']);
            // In this position the keyword must be meant as a limit, so a value that cannot be
            // parsed is an error.
            let is_certain = is_one_of(keyword, &["for", "until"])
                && (has_sign
                    || (!is_in_reason && (is_on_first_line || !is_one_of(word(value).0, PROSE))));
            let is_for = is_one_of(keyword, &["for"])
                || (is_one_of(keyword, LIKE_FOR) && (has_sign || !is_in_reason));
            let is_until = is_one_of(keyword, &["until"]) || is_one_of(keyword, LIKE_UNTIL);
            let tables = || without_word(value, &["table", "tables"]);
            let day = || without_word(value, &["on", "after"]);
            let (before, had) = (rest, (limits.tables.len(), limits.until.is_some()));
            rest = if is_for
                && limits.tables.is_empty()
                && (is_certain || is_table(word(tables()).0))
            {
                limits.read_tables(tables())?
            } else if is_until && limits.until.is_none() && (is_certain || starts_as_day(day())) {
                let (day, after) = word(day());
                limits.until = Some(day.trim_matches('"').parse()?);
                after
            } else {
                is_in_reason = true;
                after
            };
            if had == (limits.tables.len(), limits.until.is_some()) {
                limits.reason += &before[..before.len() - rest.len()];
            } else {
                limits.reason += " ";
            }
        }
        limits.reason += rest.trim_start_matches([')', ']']);
        let reason =
            limits.reason.trim_start_matches(|it: char| it.is_whitespace() || ":,;-.".contains(it));
        limits.reason = joined(reason.split_whitespace(), " ");
        Ok(limits)
    }
}

impl Limits {
    /// Reads table names for as long as they come, and gives the text after them.
    fn read_tables<'a>(&mut self, mut text: &'a str) -> Result<&'a str, String> {
        loop {
            let (name, after) = word(without_word(text, &["and"]));
            // `until=2027.02.01` has dots, but is not a table name.
            let is_limit = split_keyword(name).1.starts_with([':', '=']);
            match name.parse::<Tables>().ok().filter(|_| !is_limit) {
                Some(table) => self.tables.push(table.0),
                None if self.tables.is_empty() => {
                    return Err(
                        "`for` takes tables, written as schema.table; begin a reason with \
                                another word"
                            .to_owned(),
                    );
                }
                None => return Ok(text),
            }
            // Only a comma or `and` carries the list on to the next line, which may be about
            // another table.
            text = after.trim_start_matches([' ', '\t']);
            let next = text.trim_start_matches(|it: char| it.is_whitespace() || it == ',');
            if text.starts_with('\n') && without_word(next, &["and"]) == next {
                return Ok(text);
            }
            text = next;
        }
    }
}

/// Splits `text` after its leading letters, digits, underscores and dots.
fn split_keyword(text: &str) -> (&str, &str) {
    let end = text.find(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
    text.split_at(end.unwrap_or(text.len()))
}

fn without_word<'a>(text: &'a str, words: &[&str]) -> &'a str {
    match split_keyword(text) {
        (first, rest) if is_one_of(first, words) && rest.starts_with(char::is_whitespace) => {
            rest.trim_start()
        }
        _ => text,
    }
}

/// Splits off the first word. Spaces and commas inside double quotes do not end the word.
fn word(text: &str) -> (&str, &str) {
    // The scan is limited, because an unclosed quote would otherwise make every word scan to the
    // end of the text.
    let near = &text[..text.floor_char_boundary(1000)];
    let mut in_quotes = false;
    let end = near.find(|character: char| {
        in_quotes ^= character == '"';
        !in_quotes && (",;()[]".contains(character) || character.is_whitespace())
    });
    let (word, rest) = text.split_at(end.unwrap_or(near.len()));
    (word.trim_end_matches([':', '.', '\'', '`', '>']), rest)
}

/// Whether a word is a table name. A version such as `v2.1` is not.
fn is_table(name: &str) -> bool {
    name.parse::<Tables>().is_ok() && !name.split('.').any(|it| it.starts_with(char::is_numeric))
}

/// Whether the text starts with a date, even in a spelling that cannot be parsed, such as
/// `01/02/2027`, `20270201`, `1 Feb` or `March`. A release such as `19c` or `12.2` is not a date.
fn starts_as_day(text: &str) -> bool {
    let (first, rest) = word(text);
    let first = first.trim_matches('"');
    let is_month = |word: &str| {
        let word = word.split(['-', '/', '.']).next().unwrap_or_default().to_ascii_lowercase();
        word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word))
    };
    let mut parts = first.split(['-', '/', '.']);
    let has_year = |part: &str| part.len() >= 4 && part.bytes().all(|it| it.is_ascii_digit());
    is_month(first)
        || is_one_of(first, RELATIVE_DAYS)
        || (first.starts_with(|it: char| it.is_ascii_digit())
            && (parts.clone().count() == 3
                || parts.any(|part| has_year(part) || is_month(part))
                || is_month(word(without_word(rest.trim_start(), &["of"])).0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let Limits { tables, until, .. } = text.parse()?;
        let tables = tables.iter().map(ToString::to_string);
        Ok(tables.chain(until.map(|day| day.0.to_string())).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn limits_are_read_as_people_type_them() {
        for text in [
            " for: a.b, c.d until: 2027-02-01",
            "for=a.b,c.d until=2027.02.01",
            ": for = a.b and c.d; until = \"2027-02-01\"",
            " reload (for: a.b, c.d) [until:2027-02-01]",
            " reload,until 2027-02-01,for tables a.b c.d",
            " tables: a.b, c.d expires on 2027-02-01",
            " for (a.b, c.d) till '2027-02-01'",
            "\nfor a.b, c.d\nuntil 2027-02-01",
            " for\na.b,\nc.d until\n2027-02-01",
            " for a.b\nand c.d\ne.f is not reloaded\nuntil: 2027-02-01",
            " the 5\" disk is\nneeded for a.b, c.d until 2027-02-01.",
        ] {
            assert_eq!(read(text).as_deref(), Ok("a.b c.d 2027-02-01"), "{text}");
        }
    }

    #[test]
    fn a_limit_that_cannot_be_read_is_refused() {
        for text in [
            " for: jobs",
            " reload for=jobs",
            " reload until: Friday",
            " reload until 1 Feb 2027",
            " reload until 20270201",
            " reload until March",
            " reload\nuntil Friday",
            " until",
            "\nuntil Friday",
            "\nfor jobs",
            " reload\nuntil 01/02/2027",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_reason_is_no_limit() {
        for text in [
            " needed for v2.1 until 19c is in",
            " kept for now, until 12.2 is gone",
            "\nfor the reload, until we are done",
            " the table a.b is reloaded through a link",
            " format: x, fortnight",
        ] {
            assert_eq!(read(text).as_deref(), Ok(""), "{text}");
        }
    }
}
