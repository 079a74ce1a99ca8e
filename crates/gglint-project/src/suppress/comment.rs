//! `gglint: ignore[rule, …] for table, … until day reason`

use std::str::FromStr;

use gglint_analysis::Rule;
use gglint_names::Pattern;
use jiff::civil::Date;

use crate::config::Tables;

#[derive(Debug)]
pub(super) struct Comment {
    pub is_for_file: bool,
    pub rules: Vec<&'static Rule>,
    /// Empty if it accepts any table.
    pub tables: Vec<Pattern>,
    pub until: Option<Day>,
}

/// The last day on which a suppression holds.
#[derive(Clone, Copy, Debug)]
pub struct Day(pub Date);

impl Day {
    pub fn is_past(self) -> bool {
        self.0 < jiff::ZonedDateTime::now().date()
    }
}

/// Takes the spellings that cannot be misread.
impl FromStr for Day {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORMATS: [&str; 4] = ["%Y-%m-%d", "%d-%b-%y", "%d-%b-%Y", "%d-%B-%Y"];
        let spelling = text.replace(['/', '.'], "-");
        let dates = FORMATS.iter().filter_map(|format| Date::strptime(format, &spelling).ok());
        dates.filter(|date| date.year() >= 1000).map(Self).next().ok_or_else(|| {
            "the day after `until` cannot be read without guessing; write it as 2027-02-01"
                .to_owned()
        })
    }
}

/// The rest of `text` after a keyword and white space.
fn after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = text.split_at_checked(keyword.len())?;
    let is_whole = rest.chars().next().is_none_or(char::is_whitespace);
    (is_whole && word.eq_ignore_ascii_case(keyword)).then(|| rest.trim_start())
}

/// The first word, where quotes may hold spaces and commas, and the rest.
fn word(text: &str) -> (&str, &str) {
    let mut in_quotes = false;
    let end = text.find(|character: char| {
        in_quotes ^= character == '"';
        !in_quotes && (character == ',' || character.is_whitespace())
    });
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word.trim_end_matches([':', ';', '.']), rest.trim_start())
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
            .split([',', ' '])
            .filter(|name| !name.is_empty())
            .map(gglint_analysis::rules::find);
        let mut comment = Self {
            is_for_file,
            rules: rules.collect::<Result<_, _>>()?,
            tables: Vec::new(),
            until: None,
        };
        if comment.rules.is_empty() {
            return Err(shape());
        }
        let mut rest = rest.trim();
        loop {
            if let Some(list) = after(rest, "for").filter(|_| comment.tables.is_empty()) {
                rest = comment.read_tables(list)?;
            } else if let Some(day) = after(rest, "until").filter(|_| comment.until.is_none()) {
                let (day, reason) = word(day);
                (comment.until, rest) = (Some(day.parse()?), reason.trim_start_matches([',', ' ']));
            } else {
                comment.until =
                    comment.until.map(Ok).or_else(|| day_in_reason(rest)).transpose()?;
                if let Some(list) = tables_in_reason(rest).filter(|_| comment.tables.is_empty()) {
                    comment.read_tables(list)?;
                }
                return Ok(comment);
            }
        }
    }
}

/// "Reload until 2027-02-01" must not hold for ever.
fn day_in_reason(reason: &str) -> Option<Result<Day, String>> {
    let words = reason.split([' ', '\t', '(', ')']).filter(|it| !it.is_empty());
    let (_, day) =
        words.clone().zip(words.skip(1).map(|it| word(it).0)).find(|(keyword, day)| {
            keyword.eq_ignore_ascii_case("until")
                && day.starts_with(|it: char| it.is_ascii_digit())
                && day.split(['-', '/', '.']).count() == 3
        })?;
    Some(day.parse())
}

/// "Reload for hr.jobs" must not accept every table.
fn tables_in_reason(reason: &str) -> Option<&str> {
    let is_table = |name: &str| {
        name.parse::<Tables>().is_ok()
            && !name.split('.').any(|it| it.starts_with(char::is_numeric))
    };
    let words = reason.match_indices([' ', '\t', '(']).map(|(at, _)| &reason[at + 1..]);
    words.filter_map(|rest| after(rest, "for")).find(|list| is_table(word(list).0))
}

impl Comment {
    /// Reads table names for as long as they come, and gives the text after them.
    fn read_tables<'a>(&mut self, mut text: &'a str) -> Result<&'a str, String> {
        loop {
            let (name, rest) = word(after(text, "and").unwrap_or(text));
            match name.parse::<Tables>() {
                Ok(table) => self.tables.push(table.0),
                Err(_) if self.tables.is_empty() => {
                    return Err(
                        "`for` takes tables, written as schema.table; begin a reason with another \
                         word"
                            .to_owned(),
                    );
                }
                Err(_) => return Ok(text),
            }
            text = rest.trim_start_matches([',', ' ']);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_read_unless_ambiguous() {
        for text in ["2027-02-01", "2027/2/1", "2027.02.01", "01-FEB-2027", "1-feb-27"] {
            assert_eq!(text.parse::<Day>().unwrap().0.to_string(), "2027-02-01", "{text}");
        }
        for text in ["01/02/2027", "27-02-01", "2027-02-30", "tomorrow"] {
            assert!(text.parse::<Day>().is_err(), "{text}");
        }
    }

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
