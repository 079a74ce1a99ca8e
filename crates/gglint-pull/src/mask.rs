//! Takes the secrets out of text before it is saved.
//!
//! `gglint-syntax` decides where the secrets are. Stars in their place would read as "no password
//! here", and would break quotes and macro calls. So a secret becomes [`WITHHELD`] in the same form,
//! and the saved file gets the findings that the deployed one would get, on the same lines.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use gglint_names::{Text, upper};
use gglint_source::{FileId, SourceFile, Span};
use gglint_syntax::{
    CommentedLogin, MASK, Masked, Parsed, RawKind, RawToken, Secret, commented_logins, is_stand_in,
    raw_tokens,
};

const WITHHELD: &str = Secret::WITHHELD;

/// What the parses of a deployment's processes show about its secrets.
#[derive(Default)]
pub(crate) struct Secrets {
    /// The secrets that only the expansion of macros shows.
    spans: HashMap<FileId, HashSet<Span>>,
    /// The TABLE and MAP statements without errors, in which a bare word is a column.
    mappings: HashMap<FileId, HashSet<Range<usize>>>,
    /// The names of macros and their parameters, which only stand for a secret.
    macro_names: HashSet<Text>,
    /// The values that were masked, because a report may repeat them without a keyword.
    values: HashSet<String>,
    /// Finds all the values in one pass over a report. It is `None` if there are too many.
    finder: OnceCell<Option<AhoCorasick>>,
}

impl Secrets {
    pub fn learn(&mut self, parsed: &Parsed) {
        for &span in &parsed.secrets {
            self.spans.entry(span.file).or_default().insert(span);
        }
        let mappings = parsed.statements.iter().filter(|it| it.mapping().is_some());
        for span in mappings.filter(|it| !it.is_broken).map(|it| it.span) {
            self.mappings.entry(span.file).or_default().insert(span.range());
        }
        let names = parsed.macros.iter().flat_map(|it| it.parameters.iter().chain([&it.name]));
        self.macro_names.extend(names.map(|name| upper(name)));
    }

    pub fn mask_parameters(&mut self, file: &SourceFile) -> String {
        let text = &*file.text;
        let is_parameter = |word: &str| gglint_catalog::parameter(&upper(word)).is_some();
        let spans: Vec<_> = self.spans.get(&file.id).into_iter().flatten().copied().collect();
        let masked = Masked::sparing(file, &spans, is_parameter);
        let (tokens, logins): (Vec<_>, _) = (raw_tokens(file).collect(), commented_logins(file));
        let mut mappings: Vec<_> =
            self.mappings.get(&file.id).into_iter().flatten().cloned().collect();
        mappings.sort_by_key(|range| (range.start, range.end));
        let mut edits = Vec::new();
        for range in masked.hidden() {
            let tokens = &tokens[tokens.partition_point(|it| it.span.range().end <= range.start)..];
            let Some(first) = tokens.first() else { continue };
            let before = text[..range.start].trim_end();
            let mapping = mappings[..mappings.partition_point(|it| it.start <= range.start)].last();
            let is_expression = mapping.is_some_and(|it| it.contains(&range.start))
                || (first.kind == RawKind::Function
                    && text[first.span.range().end..].starts_with('('));
            if first.kind == RawKind::Comment && first.span.range().start < range.start {
                edits.extend(in_comment(text, range, first, &logins));
            } else if is_quoted(first) && first.span.range().start < range.start {
                edits.push((range.clone(), self.in_string(text, range, first)));
            } else if is_expression && before.ends_with('=') {
                edits.extend(literals(text, tokens, range));
            } else {
                edits.push((range.clone(), self.words(&text[range], before.ends_with('('))));
            }
        }
        edits.sort_by_key(|(range, _)| range.start);
        edited(text, edits)
    }

    /// Masks part of a string, such as SQL, and keeps the quote that ends the string.
    fn in_string(&mut self, text: &str, range: Range<usize>, string: &RawToken) -> String {
        let quote = string.span.range().end - 1;
        if !range.contains(&quote) || !matches!(text.as_bytes()[quote], b'\'' | b'"') {
            return self.value(&text[range]);
        }
        self.value(&text[range.start..quote])
            + &text[quote..=quote]
            + closers(&text[quote + 1..range.end])
    }

    /// Masks each word by itself, so that a statement or a macro call keeps its number of values.
    fn words(&mut self, text: &str, is_call: bool) -> String {
        let mut closer = None;
        let words = text.split_inclusive(|next: char| {
            closer = match (closer, next) {
                (None, '\'' | '"') => Some(next),
                (None, '{') => Some('}'),
                (closer, _) => closer.filter(|it| *it != next),
            };
            closer.is_none() && (next.is_whitespace() || (is_call && next == ','))
        });
        let mask = |word: &str| {
            let value = word.trim_end_matches(|it: char| it.is_whitespace() || it == ',');
            let end = if value.len() < word.len() && word[value.len()..].contains(',') {
                ","
            } else {
                ""
            };
            let blank = if word.ends_with(char::is_whitespace) { " " } else { "" };
            self.word(value) + end + blank
        };
        words.map(mask).collect()
    }

    fn word(&mut self, word: &str) -> String {
        let quote = word.chars().next().filter(|it| matches!(it, '\'' | '"'));
        match quote.and_then(|quote| Some((quote, word[1..].rsplit_once(quote)?))) {
            Some((quote, (inside, rest))) => {
                format!("{quote}{}{quote}{}", self.value(inside), closers(rest))
            }
            None => self.value(word),
        }
    }

    /// What stands for one value. A placeholder stays a placeholder, but loses its name.
    fn value(&mut self, value: &str) -> String {
        let is_macro = |name: &str| self.macro_names.contains(&upper(name.trim_end_matches("()")));
        if matches!(value, "" | "&") || value.split('@').all(is_macro) {
            return value.to_owned();
        }
        let (open, close) = match value.as_bytes() {
            _ if value.bytes().all(|it| it == b'*') => return MASK.to_owned(),
            [b'{', b'{', .., b'}', b'}'] | [b'$', b'{', .., b'}'] => ("${", "}"),
            [b'?', ..] => ("?", ""),
            _ if is_stand_in(value) => ("<", ">"),
            _ => ("", ""),
        };
        let password = value.rsplit_once('@').map_or(value, |(password, _)| password);
        if is_macro(password) {
            return format!("{password}@{WITHHELD}");
        }
        self.values.extend([value, password].map(str::to_owned));
        format!("{open}{WITHHELD}{close}")
    }

    /// Call this after the parameter files are masked, so that their secrets are known.
    pub fn mask_report(&self, file: &SourceFile) -> String {
        let text = &*file.text;
        let mut hidden: Vec<_> = Masked::new(file, &[]).hidden().collect();
        let values = self.values.iter().filter(|it| !it.is_empty());
        let Some(finder) = self.finder.get_or_init(|| AhoCorasick::new(values).ok()) else {
            return MASK.to_owned();
        };
        let is_word_byte =
            |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let found = finder.find_overlapping_iter(text).map(|it| it.range());
        hidden.extend(
            found.filter(|it| !is_word_byte(it.start.wrapping_sub(1)) && !is_word_byte(it.end)),
        );
        // A key may have columns such as USERID and PASSWORD, and those names are no secret.
        let lines = (0..file.line_count()).map(|line| &text[file.line_range(line)]);
        let is_spared: Vec<_> = lines.map(gglint_tables::is_key_or_banner).collect();
        hidden.retain(|it| is_spared.get(file.line_of(it.start as u32) as usize) != Some(&true));
        hidden.sort_by_key(|it| it.start);
        edited(text, hidden.into_iter().map(|range| (range, MASK.to_owned())).collect())
    }
}

fn is_quoted(token: &RawToken) -> bool {
    matches!(token.kind, RawKind::String | RawKind::QuotedName)
}

/// The text, if it only closes what was opened before a secret.
fn closers(text: &str) -> &str {
    if text.chars().all(|it| "),;".contains(it)) { text } else { "" }
}

/// Masks the literals of a value, to the end of its last function call. Its columns and functions
/// are no secret.
fn literals(text: &str, tokens: &[RawToken], range: Range<usize>) -> Vec<(Range<usize>, String)> {
    let mut depth = 0;
    let inside = tokens.iter().take_while(|token| {
        let (is_open, token) = (depth > 0, token.span.range());
        depth += i32::from(&text[token.clone()] == "(") - i32::from(&text[token.clone()] == ")");
        token.start < range.end || (is_open && &text[token] != ";")
    });
    let literals = inside.filter(|it| is_quoted(it) || it.kind == RawKind::Number);
    let mask = |token: &RawToken| {
        let line_ends: String = text[token.span.range()].matches(['\r', '\n']).collect();
        (token.span.range(), format!("'{WITHHELD}'{line_ends}"))
    };
    literals.map(mask).collect()
}

/// Masks part of a comment, so that a commented-out login still reads as one, and prose does not.
fn in_comment(
    text: &str,
    mut range: Range<usize>,
    comment: &RawToken,
    logins: &[CommentedLogin],
) -> Option<(Range<usize>, String)> {
    // A suppression's list of rules may have the word "password" in it.
    let before = &text[comment.span.range().start..range.start];
    if before.contains("gglint:") && before.contains('[') && !before.contains(']') {
        let rules = text[range.clone()].split_once(']').map(|(rules, _)| rules);
        if let Some(rules) = rules.filter(|it| crate::answer::is_plain(it, "-*, ") || it.is_empty())
        {
            range.start += rules.len() + 1;
            return (!range.is_empty()).then(|| (range, format!(" {MASK}")));
        }
    }
    let login = logins[..logins.partition_point(|it| it.span.range().end <= range.start)].last();
    let is_next = |login: &&CommentedLogin| {
        !text[login.span.range().end..range.start].contains(char::is_alphanumeric)
    };
    let mask = match login.filter(is_next) {
        Some(_) if before.ends_with('/') => format!("{WITHHELD}@{WITHHELD}"),
        Some(login) if login.has_default_key => format!("{WITHHELD}, ENCRYPTKEY DEFAULT"),
        Some(_) => WITHHELD.to_owned(),
        None => MASK.to_owned(),
    };
    Some((range, mask))
}

/// Applies edits that are sorted by their start. An edit that overlaps the last one extends it.
pub(crate) fn edited(text: &str, edits: Vec<(Range<usize>, String)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            result.extend([&text[done..range.start], &replacement]);
        }
        done = done.max(range.end);
    }
    result + &text[done..]
}
