//! What must hold for every entry.

use std::collections::{HashSet, VecDeque};

use gglint_catalog::{self as catalog, Entry, Evidence, Expected, Fact, ValueKind};

use crate::Outcome;

/// For what the parser reads by a grammar of its own.
const WRITTEN: &str = "
    TABLE hr.a, WHERE (b = @ABSENT OR b = @NULL);
    FILE hr.a;
    MAP hr.a, TARGET hr.a, FILTER (ON UPDATE, IGNORE DELETE, RAISEERROR 9999, b > 1);
    HANDLECOLLISIONS _ALLOWPKMISSINGROWCOLLISIONS";

fn is_function(entry: &Entry) -> bool {
    entry.name().starts_with('@')
}

/// A statement in which a parameter, a function or an option of MAP has these arguments.
fn statement(entry: &Entry, arguments: &str) -> String {
    match entry.name() {
        name if is_function(entry) => {
            format!("MAP a.b, TARGET a.b, COLMAP (c = {name} {arguments});")
        }
        "TARGET" => format!("MAP a.b, TARGET {arguments};"),
        name if entry.parent().is_some() => format!("MAP a.b, TARGET a.b, {name} {arguments};"),
        name if entry.syntax().ends_with(';') => format!("{name} {arguments};"),
        name => format!("{name} {arguments}"),
    }
}

fn sample(expected: &Expected) -> String {
    match *expected {
        Expected::Keyword { text, is_quoted: true, .. } => format!("'{text}'"),
        Expected::Keyword { text, .. } => text.into(),
        Expected::Value { range: Some((low, _)), .. } => low.to_string(),
        Expected::Value { kind, .. } => match kind {
            ValueKind::Integer | ValueKind::Number | ValueKind::Hex => "10",
            ValueKind::Interval => "1-4",
            ValueKind::Time => "23:30",
            ValueKind::Date => "2026-12-31",
            ValueKind::String => "'some text'",
            ValueKind::Table => "hr.jobs",
            ValueKind::File => "./dirdat/aa",
            ValueKind::Text | ValueKind::Any | ValueKind::Column => "word",
        }
        .into(),
        Expected::Equals => "=".into(),
        Expected::Group => "(".into(),
    }
}

/// The start of an example, generated from a grammar.
#[derive(Clone)]
struct Words(&'static Entry, Vec<String>);

impl Words {
    fn open_lists(&self) -> usize {
        let count = |bracket: &str| self.1.iter().filter(|word| *word == bracket).count();
        count("(") - count(")")
    }

    fn choices(&self) -> Vec<String> {
        let close = (self.open_lists() > 0).then(|| ")".to_owned());
        close
            .into_iter()
            .chain(self.0.next(self.1.iter().map(String::as_str)).iter().map(sample))
            .collect()
    }

    fn with(&self, word: &String) -> Self {
        Self(self.0, self.1.iter().chain([word]).cloned().collect())
    }

    /// The entries in the shortest accepted statement that starts with these words.
    fn finish(&self) -> Vec<&'static Entry> {
        let mut queue = VecDeque::from([self.clone()]);
        for _ in 0..200 {
            let Some(words) = queue.pop_front() else { break };
            if words.open_lists() == 0 {
                let separator = if is_function(self.0) { ", " } else { " " };
                let arguments = words.1.join(separator).replace("(, ", "(").replace(", )", ")");
                let outcome = Outcome::of(&statement(self.0, &arguments));
                if outcome.faults.is_empty() {
                    return [outcome.entries, vec![self.0]].concat();
                }
            }
            queue.extend(words.choices().iter().take(3).map(|word| words.with(word)));
        }
        Vec::new()
    }
}

#[test]
fn an_example_of_every_entry_is_accepted() {
    let mut accepted = Vec::new();
    let roots = catalog::parameters().chain(catalog::functions()).chain(catalog::mapping_options());
    let examples =
        roots.clone().filter_map(|entry| Some((entry, statement(entry, entry.example()?))));
    for (entry, text) in examples.chain([(catalog::parameter("MAP").unwrap(), WRITTEN.into())]) {
        let outcome = Outcome::of(&text);
        assert_eq!(outcome.faults, [""; 0], "{text}");
        accepted.extend(outcome.entries.into_iter().chain([entry]));
    }
    for root in roots.filter(|root| !["TABLE", "FILE", "MAP"].contains(&root.name())) {
        let (mut queue, mut seen) = (VecDeque::from([Words(root, Vec::new())]), HashSet::new());
        while let Some(words) = queue.pop_front() {
            let name = words.1.last().map_or(root.name(), |word| word.trim_matches('\''));
            if catalog::entries().any(|entry| entry.name() == name && !accepted.contains(&entry)) {
                accepted.extend(words.finish());
            }
            // Options that lead back to one long list need only one visit to it.
            let choices = words.choices();
            let after = if choices.len() > 20 { "" } else { name };
            if seen.insert((after.to_owned(), choices.clone(), words.open_lists())) {
                queue.extend(choices.iter().map(|word| words.with(word)));
            }
        }
    }
    let refused: Vec<_> = catalog::entries().filter(|entry| !accepted.contains(entry)).collect();
    assert!(refused.is_empty(), "{refused:?}");
}

#[test]
fn every_entry_is_explained_in_a_sentence_or_two() {
    for entry in catalog::entries() {
        let text = entry.explanation();
        assert!(text.ends_with('.') && text.matches(". ").count() < 2, "{entry}: {text}");
        assert!(entry.link().starts_with("https://docs.oracle.com/"), "{entry}");
        assert!(entry.syntax().is_ascii() && !entry.syntax().contains(':'), "{}", entry.syntax());
    }
}

#[test]
fn the_facts_of_an_entry_agree() {
    for entry in catalog::entries() {
        assert!(entry.opposite().is_none_or(|other| other.opposite() == Some(entry)), "{entry}");
        let releases = [entry.since(), entry.deprecated(), entry.removed()];
        assert!(releases.iter().flatten().is_sorted(), "{entry}");
        assert!(
            !entry
                .follows()
                .chain(entry.needs())
                .chain(entry.excludes())
                .any(|other| other == entry)
        );
        for (fact, _) in Fact::KEYS {
            assert!(entry.evidence(fact) <= entry.evidence(Fact::Name), "{entry}: {fact:?}");
        }
    }
}

#[test]
fn the_documentation_counts_the_evidence() {
    let page = include_str!("../../../../docs/catalogue.md");
    let options = catalog::entries().filter(|entry| entry.parent().is_some());
    for (kind, entries) in [
        ("Parameters", catalog::parameters().collect::<Vec<_>>()),
        ("Options", options.collect()),
        ("Functions", catalog::functions().collect()),
    ] {
        let counts = [Fact::Name, Fact::Arguments].map(|fact| {
            [Evidence::Documented, Evidence::Field, Evidence::Recalled]
                .map(|level| {
                    entries.iter().filter(|entry| entry.evidence(fact) == level).count().to_string()
                })
                .join(" / ")
        });
        let row = format!("| {kind} | {} | {} |", entries.len(), counts.join(" | "));
        assert!(page.contains(&row), "docs/catalogue.md should have the row\n{row}");
    }
}
