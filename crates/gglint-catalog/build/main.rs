//! Checks the files in `data` and compiles them to static tables. The tables refer to each other
//! by offset, not by pointer, so that the loader has nothing to relocate at start-up.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/fact.rs"]
mod fact;
mod grammar;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/process.rs"]
mod process;
mod read;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/release.rs"]
mod release;

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;
use std::{env, fs};

use fact::{Fact, Repeat};
use gglint_names::{Database, ascii_caseless_hash};
use grammar::{Automaton, Step, Token};
use process::{Mode, ProcessKind};
use read::{Data, RawEntry};
use release::Release;

type Result<T> = std::result::Result<T, String>;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=data");
    let mut paths =
        fs::read_dir("data")?.map(|file| Ok(file?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    let mut data = Data::default();
    for path in paths {
        data.read(&path.to_string_lossy(), &fs::read_to_string(&path)?)?;
    }
    let tables =
        Tables { data: &data, text: Interner::default(), ids: Interner::default() }.code()?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), tables)?)
}

/// Interns slices, so that each distinct slice is stored once.
#[derive(Default)]
struct Interner<T> {
    items: Vec<T>,
    starts: HashMap<Vec<T>, usize>,
}

impl<T: Clone + Eq + std::hash::Hash> Interner<T> {
    fn add(&mut self, run: &[T]) -> String {
        let start = *self.starts.entry(run.to_vec()).or_insert_with(|| {
            self.items.extend_from_slice(run);
            self.items.len() - run.len()
        });
        format!("({start}, {})", run.len())
    }
}

struct Tables<'a> {
    data: &'a Data,
    text: Interner<u8>,
    ids: Interner<usize>,
}

impl Tables<'_> {
    fn code(mut self) -> Result<String> {
        let data = self.data;
        let mut automaton = Automaton::new(data);
        let mut entries = Vec::new();
        let mut codes = Vec::new();
        for (id, raw) in data.entries.iter().enumerate() {
            let entry =
                automaton.add(id).and_then(|start| self.entry(id, &automaton.choices(start)));
            entries.push(entry.map_err(|error| format!("{}: {error}", raw.place))?);
            for (fact, key) in Fact::KEYS {
                let code = raw.code(key).map(|code| self.text(code));
                codes.extend(code.map(|code| format!("({id}, Fact::{fact:?}, {code})")));
            }
        }
        let steps: Vec<_> =
            automaton.steps.iter().map(|step| self.step(step, &automaton)).collect();
        let ids: Vec<_> = self.ids.items.iter().map(usize::to_string).collect();
        Ok([
            table("ENTRIES", "Entry", &entries),
            table("CODES", "(u16, Fact, Text)", &codes),
            table("STEPS", "Step", &steps),
            table("IDS", "u16", &ids),
            format!("static TEXT: &str = {:?};", String::from_utf8_lossy(&self.text.items)),
            self.index("parameter", None, false),
            self.index("function", None, true),
            self.index("mapping_option", Some(data.at("MAP")?), false),
        ]
        .join("\n"))
    }

    fn text(&mut self, text: &str) -> String {
        format!("Text{}", self.text.add(text.as_bytes()))
    }

    fn ids(&mut self, ids: &[usize]) -> String {
        format!("Ids{}", self.ids.add(ids))
    }

    fn entry(&mut self, id: usize, start: &[usize]) -> Result<String> {
        let data = self.data;
        let raw = &data.entries[id];
        // A name in a fact refers to an option of the entry, a sibling option, or a parameter.
        let related = |key| {
            let find = |name| {
                [Some(raw.scope), raw.parent]
                    .into_iter()
                    .find_map(|parent| data.child(parent, name))
                    .map_or_else(|| data.at(name), Ok)
            };
            raw.words(key).map(find).collect::<Result<Vec<_>>>()
        };
        let release = |key| {
            Ok::<_, String>(match raw.words(key).next() {
                Some(text) => format!("Some(Release::{:?})", text.parse::<Release>()?),
                None => "None".into(),
            })
        };
        let repeat = match (raw.get("once"), raw.get("switch")) {
            (_, Some(_)) => Repeat::Switch,
            (Some(_), _) => Repeat::Once,
            _ => Repeat::Freely,
        };
        let evidence = Fact::KEYS.map(|(_, key)| format!("Evidence::{:?}", raw.evidence(key)));
        let fields = [
            ("name", self.text(&raw.name)),
            ("syntax", self.text(&grammar::display(data, id))),
            ("explanation", self.text(raw.get("text").unwrap_or_default())),
            ("link", self.text(&self.link(raw)?)),
            ("replacement", self.text(raw.get("use").unwrap_or_default())),
            ("example", self.text(raw.get("example").unwrap_or_default())),
            ("parent", format!("{:?}", raw.parent)),
            ("opposite", format!("{:?}", related("opposite")?.first())),
            ("options", self.ids(&data.entries[raw.scope].options)),
            ("follows", self.ids(&related("follows")?)),
            ("needs", self.ids(&related("needs")?)),
            ("excludes", self.ids(&related("excludes")?)),
            ("start", self.ids(start)),
            ("processes", bits(raw, "for", |kind: ProcessKind| kind as u8)?),
            ("modes", bits(raw, "modes", |mode: Mode| mode as u8)?),
            ("barred_modes", bits(raw, "never", |mode: Mode| mode as u8)?),
            ("databases", bits(raw, "databases", |database: Database| database as u8)?),
            ("since", release("since")?),
            ("deprecated", release("deprecated")?),
            ("removed", release("removed")?),
            ("repeat", format!("Repeat::{repeat:?}")),
            ("is_harmless", raw.get("harmless").is_some().to_string()),
            ("evidence", format!("[{}]", evidence.join(", "))),
        ];
        Ok(format!(
            "Entry {{ {} }}",
            fields.map(|(name, value)| format!("{name}: {value}")).join(", ")
        ))
    }

    /// Expands a `link` fact: `site:page`, or just `site` for the page that is named after the
    /// parameter and its opposite.
    fn link(&self, raw: &RawEntry) -> Result<String> {
        let Some(link) = raw.get("link") else { return Ok(String::new()) };
        let entries = &self.data.entries;
        let mut root = raw;
        while let Some(parent) = root.parent {
            root = &entries[parent];
        }
        let names = entries.iter().filter(|other| other.scope == root.scope);
        let page = names.map(|other| other.name.trim_start_matches('@')).collect::<Vec<_>>();
        let page = page.join("-").to_lowercase();
        let (site, page) = link.split_once(':').unwrap_or((link, &page));
        let address = self.data.sites.get(site).ok_or_else(|| format!("unknown site {site}"))?;
        Ok(address.replace("{}", page))
    }

    fn step(&mut self, step: &Step, automaton: &Automaton) -> String {
        let token = match &step.token {
            Token::End => "End".into(),
            Token::Equals => "Equals".into(),
            Token::Group(inner) => format!("Group({})", self.ids(&automaton.choices(*inner))),
            Token::Keyword { text, is_quoted, option } => {
                let text = self.text(text);
                format!("Keyword {{ text: {text}, is_quoted: {is_quoted}, option: {option:?} }}")
            }
            Token::Value { label, kind, range } => {
                let label = self.text(label);
                format!("Value {{ label: {label}, kind: ValueKind::{kind:?}, range: {range:?} }}")
            }
        };
        let next = self.ids(&automaton.choices(step.next));
        let Step { owner, is_offered, .. } = step;
        format!(
            "Step {{ token: Token::{token}, owner: {owner}, is_offered: {is_offered}, next: {next} \
             }}"
        )
    }

    /// Generates a function that maps the names and aliases under `parent` to their entries. It
    /// matches on a hash, because a match on strings would try the names one after another.
    fn index(&self, function: &str, parent: Option<usize>, is_function: bool) -> String {
        let entries = self.data.entries.iter().enumerate();
        let own = entries
            .filter(|(_, it)| (it.parent, it.name.starts_with('@')) == (parent, is_function));
        let arms = own.flat_map(|(id, raw)| {
            let names = [raw.name.as_str()].into_iter().chain(raw.words("alias"));
            names.map(move |name| {
                let hash = ascii_caseless_hash(name.as_bytes());
                format!("{hash} if name == {name:?} => {id},\n")
            })
        });
        let arms: String = arms.collect();
        format!(
            "pub fn {function}(name: &str) -> Option<u16> {{\n\
             Some(match gglint_names::ascii_caseless_hash(name.as_bytes()) {{\n\
             {arms}_ => return None,\n}})\n}}"
        )
    }
}

fn table(name: &str, item: &str, rows: &[String]) -> String {
    format!("pub static {name}: [{item}; {}] = [\n{}\n];", rows.len(), rows.join(",\n"))
}

fn bits<T: FromStr<Err = String>>(raw: &RawEntry, key: &str, index: fn(T) -> u8) -> Result<String> {
    let bits = raw.words(key).map(|word| Ok(1 << index(word.parse()?))).sum::<Result<u8>>()?;
    Ok(bits.to_string())
}
