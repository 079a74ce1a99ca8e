//! Reads the data files, whose format `docs/catalogue.md` describes.

use std::collections::HashMap;

use crate::Result;
use crate::fact::{Evidence, Fact};

const OTHER_KEYS: [&str; 11] = [
    "alias", "harmless", "opposite", "switch", "never", "use", "link", "example", "doc", "seen",
    "text",
];

type Facts = HashMap<String, String>;

/// An entry as the data file writes it, before its names are resolved.
pub struct RawEntry {
    pub name: String,
    /// Whether users write the name in quotes, as with the keys of `@GETENV`.
    pub is_quoted: bool,
    pub syntax: String,
    pub parent: Option<usize>,
    /// The entry that holds this entry's options: itself, or the first of a pair `A/NOA`.
    pub scope: usize,
    pub options: Vec<usize>,
    /// The file and line, for error messages.
    pub place: String,
    facts: Facts,
}

impl RawEntry {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.facts.get(key).map(String::as_str)
    }

    /// The words of a fact, without its OGG code.
    pub fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).unwrap_or_default().split_whitespace().filter(|word| !is_code(word))
    }

    pub fn code(&self, key: &str) -> Option<&str> {
        self.get(key)?.split_whitespace().find(|word| is_code(word))
    }

    pub fn evidence(&self, key: &str) -> Evidence {
        [("doc", Evidence::Documented), ("seen", Evidence::Field)]
            .into_iter()
            .find(|(level, _)| self.words(level).any(|word| word == key))
            .map_or(Evidence::Recalled, |(_, evidence)| evidence)
    }
}

fn is_code(word: &str) -> bool {
    word.starts_with("OGG-")
}

fn is_fact(key: &str) -> bool {
    Fact::KEYS.iter().any(|&(_, known)| known == key)
}

#[derive(Default)]
pub struct Data {
    pub entries: Vec<RawEntry>,
    /// The `<name> = text` lines: shared parts of grammars.
    pub fragments: HashMap<String, String>,
    /// The `name: address` lines: links, with `{}` in place of the page.
    pub sites: HashMap<String, String>,
}

impl Data {
    pub fn read(&mut self, file: &str, text: &str) -> Result<()> {
        // For each depth of indentation: the facts of the last `*` line, and the entries of the
        // last entry line.
        let mut levels: Vec<(Facts, Vec<usize>)> = Vec::new();
        for (number, line) in text.lines().enumerate() {
            let place = format!("{file}:{}", number + 1);
            self.line(line, &place, &mut levels).map_err(|error| format!("{place}: {error}"))?;
        }
        Ok(())
    }

    fn line(
        &mut self,
        line: &str,
        place: &str,
        levels: &mut Vec<(Facts, Vec<usize>)>,
    ) -> Result<()> {
        let text = line.trim();
        if text.is_empty() || text.starts_with('#') {
            return Ok(());
        }
        let depth = (line.len() - line.trim_start().len()) / 2;
        levels.resize_with(depth + 1, Default::default);
        let (head, rest) = text.split_once(' ').unwrap_or((text, ""));
        if head == "*" {
            levels[depth].0 = facts(rest)?;
        } else if head == "=" {
            for &id in &levels[depth].1 {
                self.entries[id].facts.extend(facts(rest)?);
            }
        } else if let Some(site) = head.strip_suffix(':') {
            self.sites.insert(site.into(), rest.into());
        } else if head.starts_with('<') {
            let grammar = rest.strip_prefix("= ").ok_or("expected `<name> = grammar`")?;
            self.fragments.insert(head.trim_matches(['<', '>']).into(), grammar.into());
        } else {
            let parent = match depth.checked_sub(1) {
                Some(above) => Some(*levels[above].1.first().ok_or("indented too far")?),
                None => None,
            };
            levels[depth].1 = self.add(head, rest, parent, &levels[depth].0, place)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        names: &str,
        rest: &str,
        parent: Option<usize>,
        defaults: &Facts,
        place: &str,
    ) -> Result<Vec<usize>> {
        let (syntax, explanation) = rest.split_once("-- ").unwrap_or((rest, ""));
        let mut facts = Facts::new();
        for key in ["for", "link"] {
            let inherited = parent.and_then(|parent| self.entries[parent].get(key));
            facts.extend(inherited.map(|value| (key.to_owned(), value.to_owned())));
        }
        facts.extend(defaults.clone());
        facts.insert("text".into(), explanation.into());
        let scope = self.entries.len();
        for word in names.split('/') {
            let name = word.trim_matches('\'');
            if self.child(parent, name).is_some() {
                return Err(format!("{name} is listed twice"));
            }
            let mut facts = facts.clone();
            let opposite = names.split('/').find(|&other| other != word);
            facts.extend(opposite.map(|other| ("opposite".into(), other.into())));
            let id = self.entries.len();
            if let Some(parent) = parent {
                self.entries[parent].options.push(id);
            }
            self.entries.push(RawEntry {
                name: name.into(),
                is_quoted: name != word,
                syntax: syntax.trim().into(),
                parent,
                scope,
                options: Vec::new(),
                place: place.into(),
                facts,
            });
        }
        Ok((scope..self.entries.len()).collect())
    }

    /// An option of `parent`, or a parameter or function if there is no parent.
    pub fn child(&self, parent: Option<usize>, name: &str) -> Option<usize> {
        self.entries.iter().position(|raw| raw.parent == parent && raw.name == name)
    }

    /// The option that a word in the grammar of `entry` stands for, unless it is a plain keyword.
    pub fn option(&self, entry: usize, word: &str) -> Result<Option<usize>> {
        if word.contains('.') {
            return self.at(word).map(Some);
        }
        Ok(self.child(Some(self.entries[entry].scope), word))
    }

    /// The entry at a path such as `.USERID` or `DDL.INCLUDE`.
    pub fn at(&self, path: &str) -> Result<usize> {
        let mut names = path.trim_start_matches('.').split('.');
        names
            .try_fold(None, |parent, name| self.child(parent, name).map(Some))
            .flatten()
            .ok_or_else(|| format!("no entry is named {path}"))
    }
}

fn facts(text: &str) -> Result<Facts> {
    let mut facts = Facts::new();
    // An example runs to the end of its line, since it may hold semicolons.
    let parts = if text.starts_with("example ") { 1 } else { usize::MAX };
    for fact in text.splitn(parts, "; ").filter(|fact| !fact.is_empty()) {
        let (key, value) = fact.split_once(' ').unwrap_or((fact, ""));
        let is_level = key == "doc" || key == "seen";
        if !(is_fact(key) || OTHER_KEYS.contains(&key))
            || is_level && !(value == "none" || value.split_whitespace().all(is_fact))
        {
            return Err(format!("unknown fact in `{fact}`"));
        }
        facts.insert(key.into(), value.into());
    }
    Ok(facts)
}
