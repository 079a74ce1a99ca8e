//! Offers what can follow the text before the cursor, in this kind of process.

mod names;
mod paths;
mod snippets;

use gglint_catalog::{self as catalog, Entry, Expected, ProcessKind, ValueKind};
use gglint_names::{is_one_of, upper};
use gglint_rules::registry;
use gglint_source::Span;
use gglint_tables::Side;

use super::typing::{Typing, macro_char};
use super::{FileView, signature};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Keyword,
    Function,
    Macro,
    Schema,
    Table,
    Column,
    Rule,
    File,
    Folder,
    Snippet,
}

pub struct Candidate {
    pub text: String,
    pub kind: Kind,
    pub detail: Option<String>,
    /// The explanation from the catalogue or the rule, as plain text.
    pub explanation: Option<&'static str>,
    /// What a snippet inserts in place of its text, in the protocol's snippet syntax.
    pub snippet: Option<String>,
    /// The user has typed just this word already.
    pub is_typed: bool,
}

pub struct Completion {
    /// The text that a candidate replaces.
    pub span: Span,
    pub candidates: Vec<Candidate>,
    /// More typing may bring other candidates.
    pub is_partial: bool,
}

impl Candidate {
    fn new(text: impl ToString, kind: Kind) -> Self {
        Self {
            text: text.to_string(),
            kind,
            detail: None,
            explanation: None,
            snippet: None,
            is_typed: false,
        }
    }

    fn known(entry: &Entry) -> Self {
        let kind = if entry.name().starts_with('@') { Kind::Function } else { Kind::Keyword };
        Self {
            detail: Some(entry.syntax()),
            explanation: Some(entry.explanation()),
            ..Self::new(entry.name(), kind)
        }
    }
}

struct Completer<'a> {
    view: FileView<'a>,
    typing: &'a Typing<'a>,
    found: Completion,
}

pub fn at(view: FileView, offset: u32) -> Completion {
    let typing = Typing::at(view, offset);
    let found = Completion { span: typing.prefix_span, candidates: Vec::new(), is_partial: false };
    let mut completer = Completer { view, typing: &typing, found };
    completer.complete();
    completer.take_tail();
    completer.prefer_typed();
    completer.found
}

impl Completer<'_> {
    fn complete(&mut self) {
        let Typing { words, prefix, comment, .. } = self.typing;
        let macro_char = macro_char(self.view);
        match (comment, words.first()) {
            (Some(comment), _) => self.rules(comment),
            _ if self.last_part().starts_with(macro_char) => self.macros(),
            _ if prefix.starts_with('@') => self.offer(catalog::functions()),
            (_, None) => {
                self.offer(catalog::parameters());
                self.snippets();
            }
            (_, Some(first)) if words.len() == 1 && is_one_of(first, &["INCLUDE", "OBEY"]) => {
                self.paths();
            }
            (_, Some(first)) if is_one_of(first, &["MAP", "TABLE"]) => self.mapping(),
            (_, Some(first)) => match catalog::parameter(&upper(first)) {
                Some(parameter) => _ = self.arguments(parameter, &words[1..]),
                // A macro's body may hold only an option.
                None => self.inside_option(),
            },
        }
    }

    /// Makes a candidate replace the rest of the word that the cursor is in.
    fn take_tail(&mut self) {
        let (Typing { prefix, prefix_span, comment, .. }, found) = (self.typing, &mut self.found);
        let is_path =
            found.candidates.iter().any(|it| matches!(it.kind, Kind::File | Kind::Folder));
        let signs = match comment {
            _ if is_path => "_-.$",
            Some(_) => "-",
            None if prefix.is_empty() => return,
            None => "_$",
        };
        let rest = &self.view.file.text[prefix_span.end as usize..];
        let after = rest.trim_start_matches(|it: char| it.is_alphanumeric() || signs.contains(it));
        // The editor has often typed the closing quote already.
        let typed = &self.view.file.text[found.span.range()];
        let is_closed =
            ['\'', '"'].iter().any(|&it| typed.starts_with(it) && after.starts_with(it));
        found.span.end += (rest.len() - after.len()) as u32 + u32::from(is_closed);
    }

    /// Puts a word that is already complete first, as it was typed, so that accepting it changes
    /// nothing. Otherwise Enter after `MAP` could insert MAPEXCLUDE or a snippet.
    fn prefer_typed(&mut self) {
        let typed = self.view.file.slice(self.found.span);
        let is_typed =
            |it: &&mut Candidate| it.snippet.is_none() && it.text.eq_ignore_ascii_case(typed);
        if let Some(candidate) = self.found.candidates.iter_mut().find(is_typed) {
            (candidate.text, candidate.is_typed) = (typed.to_owned(), true);
        }
    }

    /// The typed text after its last dot.
    fn last_part(&self) -> &str {
        self.typing.prefix.rsplit('.').next().unwrap_or_default()
    }

    fn replace_last(&mut self, length: usize) {
        self.found.span.start = self.found.span.end - length as u32;
    }

    /// Whether an entry of the catalogue is valid for this process, its release and its database.
    fn takes(&self, entry: &Entry) -> bool {
        let model = self.view.model;
        let (release, kind) = (model.settings.release, model.kind.filter(|_| !model.is_fragment));
        let is_current = match release {
            Some(own) => {
                entry.since().is_none_or(|it| it <= own)
                    && entry.removed().is_none_or(|it| own < it)
            }
            None => entry.removed().is_none(),
        };
        is_current
            && kind.is_none_or(|kind| entry.valid_for(kind))
            && model.settings.database.is_none_or(|database| entry.valid_on(database))
            && !entry.name().starts_with('_')
    }

    fn offer(&mut self, entries: impl Iterator<Item = &'static Entry>) {
        let taken: Vec<_> =
            entries.filter(|entry| self.takes(entry)).map(Candidate::known).collect();
        self.found.candidates.extend(taken);
    }

    fn rules(&mut self, comment: &str) {
        let listed = comment.split_once("gglint:").and_then(|(_, rest)| rest.split_once('['));
        let Some((_, listed)) = listed.filter(|(_, listed)| !listed.contains(']')) else { return };
        self.replace_last(listed.rsplit([',', ' ']).next().map_or(0, str::len));
        self.found.candidates.extend(registry::all().map(|rule| Candidate {
            explanation: Some(rule.summary),
            ..Candidate::new(rule.name, Kind::Rule)
        }));
    }

    fn macros(&mut self) {
        self.replace_last(self.last_part().len());
        for definition in &self.view.model.parsed.macros {
            let candidates = &mut self.found.candidates;
            if definition.body.touches(self.view.file.id, self.found.span.end) {
                candidates
                    .extend(definition.parameters.iter().map(|it| Candidate::new(it, Kind::Macro)));
            } else {
                let detail = Some(signature::of_macro(definition).label);
                candidates
                    .push(Candidate { detail, ..Candidate::new(&definition.name, Kind::Macro) });
            }
        }
    }

    /// Offers the keywords and tables that an entry's grammar allows next, and returns the kinds of
    /// value that the grammar allows there.
    fn arguments(&mut self, entry: &Entry, words: &[&str]) -> Vec<ValueKind> {
        let mut values = Vec::new();
        for expected in entry.next(words.iter().copied()) {
            match expected {
                Expected::Keyword { option: Some(option), .. } if !self.takes(option) => {}
                Expected::Keyword { text, is_quoted, option } => {
                    let quote = if is_quoted { "'" } else { "" };
                    let candidate = option
                        .map_or_else(|| Candidate::new(text, Kind::Keyword), Candidate::known);
                    self.found
                        .candidates
                        .push(Candidate { text: format!("{quote}{text}{quote}"), ..candidate });
                }
                Expected::Value { kind, .. } => values.push(kind),
                Expected::Equals | Expected::Group => {}
            }
        }
        if values.contains(&ValueKind::Table) && self.found.candidates.is_empty() {
            self.tables(if entry.name().ends_with("EXCLUDE") {
                Side::Source
            } else {
                self.view.model.own_side()
            });
        }
        values
    }

    fn mapping(&mut self) {
        let words = &self.typing.words;
        let has_target = words.iter().any(|word| is_one_of(word, &["TARGET"]));
        if words.len() == 1 {
            self.tables(Side::Source);
        } else if words.last().is_some_and(|last| is_one_of(last, &["TARGET"])) {
            self.tables(Side::Target);
        } else if !self.typing.open_parentheses().is_empty() {
            self.inside_option();
        } else if !has_target
            && is_one_of(words[0], &["MAP"])
            && !self.view.model.is(ProcessKind::Extract)
        {
            self.found.candidates.push(Candidate::new("TARGET", Kind::Keyword));
        } else {
            self.offer(catalog::mapping_options().filter(|option| option.name() != "TARGET"));
            self.found
                .candidates
                .extend((!has_target).then(|| Candidate::new("TARGET", Kind::Keyword)));
        }
    }

    fn inside_option(&mut self) {
        let (typing, open) = (self.typing, self.typing.open_parentheses());
        let owner = |open| upper(typing.owner(open));
        let option =
            open.iter().rev().find_map(|it| Some((it, catalog::mapping_option(&owner(it))?)));
        let (Some((outer, option)), Some(inner)) = (option, open.last()) else { return };
        let (previous, is_top) = (typing.words[typing.words.len() - 1], inner.at == outer.at);
        if let Some(function) = catalog::function(&owner(inner)) {
            // Where only keywords fit, as in `@GETENV (`, columns would bury them.
            if self.arguments(function, &argument_heads(&typing.words[inner.at..])).is_empty() {
                return;
            }
            return self.expression();
        }
        match option.name() {
            "KEYCOLS" => self.columns(self.view.model.own_side()),
            "COLMAP" if is_top && previous == "(" => {
                self.found.candidates.push(Candidate::new("USEDEFAULTS", Kind::Keyword));
                self.columns(Side::Target);
            }
            "COLMAP" if is_top && previous == "," => self.columns(Side::Target),
            "TOKENS" if is_top && matches!(previous, "(" | ",") => {}
            "COLMAP" | "TOKENS" | "WHERE" => self.expression(),
            name => {
                let values = self.arguments(option, &typing.words[outer.at..]);
                if name == "FILTER" {
                    self.expression();
                } else if values.contains(&ValueKind::Column) {
                    self.columns(if name.contains("COLS") && name != "COMPARECOLS" {
                        Side::Source
                    } else {
                        Side::Target
                    });
                }
            }
        }
    }

    fn expression(&mut self) {
        if !self.typing.prefix.starts_with('\'') {
            self.columns(Side::Source);
            self.offer(catalog::functions());
        }
    }
}

/// A call's `(` and the first word of each finished argument, because a function's grammar takes a
/// whole expression as one word.
fn argument_heads<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let (mut depth, mut is_first) = (0, true);
    let firsts = words[1..].iter().filter_map(|&word| {
        let starts_argument = std::mem::replace(&mut is_first, depth == 0 && word == ",");
        depth += i32::from(word == "(") - i32::from(word == ")");
        starts_argument.then_some(if word == "(" { "x" } else { word })
    });
    ["("].into_iter().chain(firsts).collect()
}
