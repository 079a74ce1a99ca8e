//! One name or wildcard, and how it compares with others.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use wildmatch::{WildMatch, WildMatchPattern};

use crate::{Case, Database, Text, same_ignoring_case, upper};

/// A column name, or one part of a table name, as a parameter file writes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// Without quotes or escapes, in the case that was typed.
    pub text: Text,
    pub quoted: bool,
    pub kind: NameKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Exact,
    /// Holds `*` or `?`.
    Wildcard,
    /// Holds a template placeholder, so no match with it is certain.
    Unknown,
}

impl Name {
    #[inline]
    pub fn exact(text: &str, quoted: bool) -> Self {
        Self { text: Text::new(text), quoted, kind: NameKind::Exact }
    }

    /// A part of a table name, where `*` and `?` are wildcards unless a backslash comes first.
    #[inline]
    pub fn part(text: &str, quoted: bool) -> Self {
        let is_special = |byte: &u8| matches!(byte, b'*' | b'?');
        let bytes = text.as_bytes();
        if !bytes.iter().any(is_special) {
            return Self::exact(text, quoted);
        }
        if !bytes.contains(&b'\\') {
            return Self { text: Text::new(text), quoted, kind: NameKind::Wildcard };
        }
        let plain = text.replace("\\*", "*").replace("\\?", "?");
        let escaped = text.len() - plain.len();
        let all_escaped = escaped == bytes.iter().copied().filter(is_special).count();
        let kind = if all_escaped { NameKind::Exact } else { NameKind::Wildcard };
        Self { text: plain.into(), quoted, kind }
    }

    #[inline]
    pub fn unknown(text: &str) -> Self {
        Self { text: Text::new(text), quoted: false, kind: NameKind::Unknown }
    }

    /// How a parameter file would write a name that `database` stores.
    pub fn stored(text: &str, database: Database) -> Self {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '#');
        // Nearly all names are of these characters alone, and need not be folded to be tested.
        let is_usual = |letters: RangeInclusive<u8>| {
            let fits = |byte: u8| letters.contains(&byte) | byte.is_ascii_digit() | (byte == b'_');
            text.bytes().all(fits)
        };
        let is_bare = match Case::from(database) {
            Case::FoldsToUpper if is_usual(b'A'..=b'Z') => true,
            Case::FoldsToLower if is_usual(b'a'..=b'z') => true,
            case => case.fold(text, false) == text && text.chars().all(is_plain),
        };
        Self::exact(text, !is_bare)
    }

    #[inline]
    pub fn is_exact(&self) -> bool {
        self.kind == NameKind::Exact
    }

    /// A hash of the text that ignores letter case.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        crate::caseless::caseless_hash(&self.text)
    }

    /// Whether the name is `*` alone.
    #[inline]
    pub fn is_star(&self) -> bool {
        self.kind == NameKind::Wildcard && self.text == "*"
    }

    #[inline]
    pub fn folded(&self, case: impl Into<Case>) -> Text {
        match self.kind {
            NameKind::Unknown => self.text.clone(),
            _ => case.into().fold(&self.text, self.quoted),
        }
    }

    /// The text before the first wildcard.
    pub fn fixed_prefix(&self) -> &str {
        self.fixed_parts().next().unwrap_or_default()
    }

    /// The texts before, between and after the wildcards. Some may be empty.
    pub fn fixed_parts(&self) -> impl Iterator<Item = &str> {
        let text = if self.kind == NameKind::Unknown { "" } else { &self.text };
        text.split(|it| self.kind == NameKind::Wildcard && matches!(it, '*' | '?'))
    }

    /// Whether this selects a name as a database stores it. An unquoted wildcard matches any case.
    #[inline]
    pub fn matches(&self, stored: &str, case: impl Into<Case>) -> bool {
        let case = case.into();
        match self.kind {
            NameKind::Unknown => false,
            NameKind::Exact if case == Case::Insensitive => same_ignoring_case(&self.text, stored),
            NameKind::Exact => {
                same_ignoring_case(&self.text, stored) && self.has_case_of(stored, case)
            }
            NameKind::Wildcard if self.quoted && case != Case::Insensitive => {
                wildcard_matches(&self.text, stored)
            }
            NameKind::Wildcard => self.is_star() || wildcard_matches_any_case(&self.text, stored),
        }
    }

    /// Compares the case of two names that are otherwise equal. The usual case needs no folding.
    #[inline]
    fn has_case_of(&self, stored: &str, case: Case) -> bool {
        let is_folded = case == Case::FoldsToUpper && stored.bytes().all(|byte| byte < b'a');
        (is_folded && !self.quoted) || self.folded(case) == stored
    }

    /// Whether this is certain to select every name that `other` selects.
    pub fn covers(&self, other: &Name, case: impl Into<Case>) -> bool {
        let case = case.into();
        match (self.kind, other.kind) {
            _ if self.is_star() => true,
            (NameKind::Exact, NameKind::Exact) if !self.quoted && !other.quoted => {
                same_ignoring_case(&self.text, &other.text)
            }
            // An unquoted wildcard matches any case, so the other name needs no folding.
            (NameKind::Wildcard, NameKind::Exact) if !self.quoted => {
                self.matches(&other.text, case)
            }
            (_, NameKind::Exact) => self.matches(&other.folded(case), case),
            (NameKind::Wildcard, NameKind::Wildcard) if !self.quoted || other.quoted => {
                let fold = |text| Case::FoldsToUpper.fold(text, self.quoted);
                let (wide, narrow) = (fold(&self.text), fold(&other.text));
                // A `?` is one character and cannot cover the other's `*`, so `?` is literal here.
                if narrow.contains('*') {
                    WildMatchPattern::<'*', '\0'>::new(&wide).matches(&narrow)
                } else {
                    wildcard_matches(&wide, &narrow)
                }
            }
            _ => false,
        }
    }

    /// False only if it is certain that no name is selected by both.
    #[inline]
    pub fn may_overlap(&self, other: &Name) -> bool {
        match (self.kind, other.kind) {
            (NameKind::Unknown, _) | (_, NameKind::Unknown) => true,
            (NameKind::Exact, NameKind::Exact) => same_ignoring_case(&self.text, &other.text),
            (NameKind::Exact, _) => other.matches(&self.text, Case::Insensitive),
            (_, NameKind::Exact) => self.matches(&other.text, Case::Insensitive),
            _ => {
                let (a, b) = (upper(&self.text), upper(&other.text));
                ends_agree(a.chars(), b.chars()) && ends_agree(a.chars().rev(), b.chars().rev())
            }
        }
    }

    /// The target name for a source name: a target's `*` stands for the whole source name.
    pub fn receiving(&self, source: &Name) -> Name {
        self.given(source).into_owned()
    }

    /// The same as [`Self::receiving`], without a copy where the result is one of the two names.
    #[inline]
    pub(crate) fn given<'a>(&'a self, source: &'a Name) -> Cow<'a, Name> {
        match self.kind {
            NameKind::Wildcard if self.is_star() && !self.quoted => Cow::Borrowed(source),
            NameKind::Wildcard => Cow::Owned(self.with_star_replaced(source)),
            _ => Cow::Borrowed(self),
        }
    }

    fn with_star_replaced(&self, source: &Name) -> Name {
        let quoted = self.quoted || source.quoted;
        let spelt =
            |name: &Name| if quoted { name.folded(Case::FoldsToUpper) } else { name.text.clone() };
        Name { text: spelt(self).replace('*', &spelt(source)).into(), quoted, kind: source.kind }
    }
}

fn wildcard_matches(pattern: &str, text: &str) -> bool {
    match around_only_star(pattern) {
        Some((head, tail)) => text.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
        None => WildMatch::new(pattern).matches(text),
    }
}

fn wildcard_matches_any_case(pattern: &str, text: &str) -> bool {
    match around_only_star(pattern).filter(|_| pattern.is_ascii() && text.is_ascii()) {
        Some((head, tail)) => {
            text.len() >= head.len() + tail.len()
                && text[..head.len()].eq_ignore_ascii_case(head)
                && text[text.len() - tail.len()..].eq_ignore_ascii_case(tail)
        }
        None => wildcard_matches(&upper(pattern), &upper(text)),
    }
}

/// The texts before and after a pattern's `*`, if that is its only wildcard. Nearly all patterns are
/// like that, and need no matcher to be built.
fn around_only_star(pattern: &str) -> Option<(&str, &str)> {
    let mut wildcards = pattern.bytes().enumerate().filter(|(_, it)| matches!(it, b'*' | b'?'));
    match (wildcards.next(), wildcards.next()) {
        (Some((at, b'*')), None) => Some((&pattern[..at], &pattern[at + 1..])),
        _ => None,
    }
}

/// Whether two patterns allow the same characters up to the first `*` of either.
fn ends_agree(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> bool {
    a.zip(b).take_while(|&(a, b)| a != '*' && b != '*').all(|(a, b)| a == b || a == '?' || b == '?')
}

/// As a parameter file writes it.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.quoted {
            write!(f, "\"{}\"", self.text.replace('"', "\"\""))
        } else {
            f.write_str(&self.text)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        Name::part(text.trim_matches('"'), text.starts_with('"'))
    }

    #[test]
    fn case_follows_the_database() {
        assert!(name("item").matches("ITEM", Database::Oracle));
        assert!(!name("item").matches("item", Database::Oracle));
        assert!(name("\"item\"").matches("item", Database::Oracle));
        assert!(name("ITEM").matches("item", Database::PostgreSql));
        assert!(name("\"ITEM\"").matches("Item", Database::SqlServer));
    }

    #[test]
    fn a_backslash_makes_a_wildcard_literal() {
        assert!(name("a\\*").matches("A*", Database::Oracle));
        assert!(!name("a\\*").matches("AB", Database::Oracle));
    }

    #[test]
    fn covering_is_certain() {
        for (wide, narrow) in [("*", "a*"), ("st*", "STOCK*"), ("a?", "ab"), ("*_x", "a*_x")] {
            assert!(name(wide).covers(&name(narrow), Database::Oracle), "{wide} {narrow}");
            assert!(!name(narrow).covers(&name(wide), Database::Oracle), "{narrow} {wide}");
        }
        assert!(!name("a?").covers(&name("a*"), Database::Oracle));
        assert!(!name("ab*ba").covers(&name("aba"), Database::Oracle));
        assert!(!Name::unknown("${X}").covers(&Name::unknown("${X}"), Database::Oracle));
    }

    #[test]
    fn overlap_is_denied_only_when_certain() {
        assert!(name("a*").may_overlap(&name("*z")));
        assert!(name("\"Item\"").may_overlap(&name("item")));
        assert!(!name("a*").may_overlap(&name("b*")));
        assert!(!name("*_x").may_overlap(&name("*_y")));
    }

    #[test]
    fn a_target_star_receives_the_whole_source_name() {
        assert_eq!(name("x_*").receiving(&name("x_1")), name("x_x_1"));
        assert_eq!(name("h_*").receiving(&name("\"Item\"")), name("\"H_Item\""));
        assert_eq!(name("fixed").receiving(&name("item")), name("fixed"));
    }
}
