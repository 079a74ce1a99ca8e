//! Names, numbers and long text, as the page shows them.

/// An impact's name for a reader, from its id.
pub(super) fn label(id: &str) -> String {
    let mut label = id.replace('-', " ");
    label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    label
}

/// A number with its thousands apart, as in `12,345`.
pub(super) fn figure(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", figure(number / 1000), number % 1000),
    }
}

/// `1 table`, `2,000 tables`.
pub(super) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", figure(number), if number == 1 { "" } else { "s" })
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A message in pieces, of which every second stood between backticks and is code.
pub(super) fn pieces(text: &str) -> Vec<String> {
    match text.matches('`').count() % 2 {
        0 => text.split('`').map(str::to_owned).collect(),
        _ => vec![text.to_owned()],
    }
}
