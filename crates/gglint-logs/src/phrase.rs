//! Reads the fixed words and the names of a message, which a terminal may have wrapped anywhere.

use gglint_names::{Text, is_one_of};

const MAX_NAME_BYTES: usize = 400;
/// The words that follow a name in known messages. At the start of a line they are not its rest.
const FOLLOWERS: [&str; 20] = [
    "TO",
    "DOES",
    "IS",
    "IN",
    "HAS",
    "WITH",
    "WHICH",
    "SPECIFIED",
    "OCI",
    "ORA",
    "SQL",
    "ODBC",
    "DATABASE",
    "ERROR",
    "SOURCE",
    "INSERT",
    "UPDATE",
    "DELETE",
    "DETAIL",
    "MAXIMUM",
];

/// The text that is still to be read. Its line breaks are kept.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a>(pub &'a str);

impl Cursor<'_> {
    /// The text after these words, whatever the letter case and the blanks.
    pub fn words(self, words: &str) -> Option<Self> {
        let (bytes, mut at) = (self.0.as_bytes(), 0);
        for wanted in words.bytes().filter(|&byte| byte != b' ') {
            while bytes.get(at)?.is_ascii_whitespace() {
                at += 1;
            }
            if !bytes[at].eq_ignore_ascii_case(&wanted) {
                return None;
            }
            at += 1;
        }
        self.0.get(at..).map(Self)
    }

    /// The text after these words, if they start within the next `reach` bytes.
    pub fn past(self, words: &str, reach: usize) -> Option<Self> {
        let first = *words.as_bytes().first()?;
        let near = &self.0.as_bytes()[..self.0.len().min(reach)];
        memchr::memchr_iter(first, near).find_map(|at| Self(self.0.get(at..)?).words(words))
    }

    /// A number without its sign.
    pub fn number(self) -> Option<(u32, Self)> {
        let text = self.0.trim_start().trim_start_matches('-');
        let end = text.find(|it: char| !it.is_ascii_digit() && it != '\n').unwrap_or(text.len());
        Some((text[..end].replace('\n', "").parse().ok()?, Self(&text[end..])))
    }

    /// A name of one or more parts, with its double quotes and without single ones.
    pub fn name(self) -> Option<(Text, Self)> {
        let text = self.0.trim_start().trim_start_matches(['\'', '\n']);
        let (mut name, mut in_quotes, mut end) = (String::new(), false, text.len());
        for (at, character) in text.char_indices() {
            in_quotes ^= character == '"';
            match character {
                _ if name.len() > MAX_NAME_BYTES => return None,
                '\n' if in_quotes || continues(&name, &text[at + 1..]) => {}
                '"' | '.' => name.push(character),
                _ if in_quotes || is_name_character(character) => name.push(character),
                _ => {
                    end = at;
                    break;
                }
            }
        }
        let name = name.trim_end_matches('.');
        let rest = Self(text[end..].trim_start_matches('\''));
        (!name.is_empty() && !in_quotes).then(|| (name.into(), rest))
    }

    /// Two names with `to` between them. Later releases say which side each table is on.
    pub fn source_and_target(self) -> Option<(Text, Text)> {
        let (source, rest) = self.after_label("source table").name()?;
        Some((source, rest.words("to")?.after_label("target table").name()?.0))
    }

    fn after_label(self, label: &str) -> Self {
        self.words(label).filter(|rest| rest.0.starts_with(char::is_whitespace)).unwrap_or(self)
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '#')
}

/// Whether the next line starts with the rest of a name.
fn continues(name: &str, next: &str) -> bool {
    let (word, after) = next.split_at(next.find(|it| !is_name_character(it)).unwrap_or(next.len()));
    let is_follower = !after.starts_with('.') && is_one_of(word, &FOLLOWERS);
    // After the full stop of a sentence, only a last part with its own full stop can follow.
    let may_be_whole = name.strip_suffix('.').is_some_and(|name| name.contains('.'));
    let changes_case = word.contains(char::is_lowercase) && !name.contains(char::is_lowercase);
    let is_number = name.ends_with('.') && word.starts_with(|it: char| it.is_ascii_digit());
    !is_follower
        && !is_number
        && !after.starts_with(" =")
        && !(may_be_whole && (changes_case || after.trim().is_empty()))
}
