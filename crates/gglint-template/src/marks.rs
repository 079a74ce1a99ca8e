//! Marks carry placeholders and secrets inside strings, so that they survive a macro or a variable
//! that captures text. They are Unicode noncharacters, which exist for such internal use.

use minijinja::Value;

/// Stands on both sides of the number of a placeholder.
pub(crate) const PLACEHOLDER: char = '\u{FDD0}';
pub(crate) const SECRET_START: char = '\u{FDD1}';
pub(crate) const SECRET_END: char = '\u{FDD2}';
/// The host template is about to include another.
pub(crate) const INCLUDE: char = '\u{FDD3}';

pub(crate) const ALL: [char; 4] = [PLACEHOLDER, SECRET_START, SECRET_END, INCLUDE];

pub(crate) fn placeholder(number: usize) -> String {
    format!("{PLACEHOLDER}{number}{PLACEHOLDER}")
}

/// The number of the first placeholder in the text.
pub(crate) fn first_placeholder(text: &str) -> Option<usize> {
    text.split(PLACEHOLDER).nth(1)?.parse().ok()
}

pub(crate) fn secret(text: &str) -> Value {
    match text.is_empty() {
        true => text.into(),
        false => format!("{SECRET_START}{text}{SECRET_END}").into(),
    }
}

/// The secrets that the text holds.
pub(crate) fn secrets(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(SECRET_START).skip(1);
    parts.filter_map(|rest| rest.split(SECRET_END).next()).filter(|secret| !secret.is_empty())
}

pub(crate) fn without_secret_marks(text: &str) -> String {
    text.replace([SECRET_START, SECRET_END], "")
}
