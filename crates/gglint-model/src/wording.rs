//! Counts and lists, as messages write them.

use std::fmt::{Display, Write};

/// The most names that one message lists.
pub const MAX_NAMED: usize = 20;

/// `1 table`, `2 tables`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `A`, `A and B`, `A, B and C`, or the first twenty `and 5 more`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    list_at_most(items, MAX_NAMED)
}

pub fn list_at_most(items: impl IntoIterator<Item = impl Display>, limit: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(limit).map(|item| item.to_string()).collect();
    // Counting would be quadratic when many findings each name a few items of one long list.
    let rest = match items.size_hint() {
        (least, Some(most)) if least == most => most,
        _ => items.count(),
    };
    if rest > 0 {
        named.push(format!("{rest} more"));
    }
    prose(named, "and")
}

/// `A`, `A or B`, `A, B or C`.
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    prose(items.into_iter().map(|item| item.to_string()).collect(), "or")
}

fn prose(items: Vec<String>, conjunction: &str) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Every item, with `separator` between them.
pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut text = String::new();
    for (at, item) in items.into_iter().enumerate() {
        text += if at == 0 { "" } else { separator };
        // Writing to a string cannot fail.
        _ = write!(text, "{item}");
    }
    text
}

/// A name as one word of a POSIX shell's command.
pub fn shell_word(name: &str) -> String {
    match name.chars().all(|it| it.is_alphanumeric() || "._".contains(it)) {
        true => name.to_owned(),
        false => format!("'{}'", name.replace('\'', r"'\''")),
    }
}

/// The form of a word that agrees with `number`.
pub fn agree<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(list(["A"]), "A");
        assert_eq!(list(["A", "B", "C"]), "A, B and C");
        assert_eq!(list_at_most(1..=5, 2), "1, 2 and 3 more");
    }
}
