//! Seeded property tests: the model against a naive reference, on generated files.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use gglint_source::Span;

use super::Model;
use super::testing::{Includes, root, source_tables};
use crate::process::{Process, Switch};

const SWITCHES: [(Switch, &str, &str, bool); 3] = [
    (Switch::HandleCollisions, "HANDLECOLLISIONS", "NOHANDLECOLLISIONS", false),
    (Switch::GetDeletes, "GETDELETES", "IGNOREDELETES", true),
    (Switch::InsertUpdates, "INSERTUPDATES", "NOINSERTUPDATES", false),
];
const TABLES: [&str; 6] = ["AA", "AB", "AC", "BA", "BB", "CA"];
const PATTERNS: [&str; 5] = ["*", "A*", "*A", "B?", "?B"];

#[derive(Clone, Copy)]
enum Line {
    Switch(usize, bool),
    Map { tables: &'static str, schema: &'static str, own: Option<bool> },
    Exclude(&'static str),
}

impl Line {
    fn random(rng: &mut Rng) -> Self {
        let tables =
            *if rng.u8(..4) == 0 { rng.choice(&PATTERNS) } else { rng.choice(&TABLES) }.unwrap();
        match rng.u8(..20) {
            0 => Self::Exclude(tables),
            1..8 => Self::Switch(rng.usize(..SWITCHES.len()), rng.bool()),
            _ => Self::Map {
                tables,
                schema: rng.choice(["T", "U"]).unwrap(),
                own: (rng.u8(..5) == 0).then(|| rng.bool()),
            },
        }
    }

    fn text(self) -> String {
        let keyword = |switch: usize, on| if on { SWITCHES[switch].1 } else { SWITCHES[switch].2 };
        match self {
            Self::Switch(switch, on) => keyword(switch, on).to_owned(),
            Self::Exclude(tables) => format!("MAPEXCLUDE S.{tables}"),
            Self::Map { tables, schema, own } => {
                let own = own.map(|on| format!(", {}", keyword(0, on))).unwrap_or_default();
                format!("MAP S.{tables}, TARGET {schema}.*{own};")
            }
        }
    }
}

/// For each source and target, whether each switch is on, and the line that set it.
type Outcome = BTreeMap<(String, String), Vec<(bool, Option<usize>)>>;

fn matches(pattern: &[u8], name: &[u8]) -> bool {
    match (pattern, name) {
        ([b'*', rest @ ..], _) => (0..=name.len()).any(|skip| matches(rest, &name[skip..])),
        ([own, rest @ ..], [first, name @ ..]) => {
            (own == first || *own == b'?') && matches(rest, name)
        }
        _ => pattern.is_empty() && name.is_empty(),
    }
}

/// Reads the file from the top again for every table.
fn reference(lines: &[Line]) -> Outcome {
    let mut outcome = Outcome::new();
    for (at, line) in lines.iter().enumerate() {
        let Line::Map { tables, schema, own } = *line else { continue };
        for table in TABLES.iter().filter(|table| matches(tables.as_bytes(), table.as_bytes())) {
            let removes = |line: &Line| match line {
                Line::Exclude(cut) => {
                    matches(cut.as_bytes(), table.as_bytes()) && !(cut == table && tables == *table)
                }
                _ => false,
            };
            let states = SWITCHES.iter().enumerate().map(|(switch, (.., default))| {
                let root = (0..at).rev().find_map(|above| match lines[above] {
                    Line::Switch(set, on) if set == switch => Some((on, Some(above))),
                    _ => None,
                });
                own.filter(|_| switch == 0)
                    .map(|on| (on, Some(at)))
                    .or(root)
                    .unwrap_or((*default, None))
            });
            if !lines.iter().any(removes) {
                outcome
                    .entry((format!("S.{table}"), format!("{schema}.{table}")))
                    .or_insert(states.collect());
            }
        }
    }
    outcome
}

fn modelled(text: &str, includes: Vec<String>) -> Outcome {
    let parsed = gglint_syntax::parse(root(text), &mut Includes(includes));
    assert_eq!(parsed.errors, [], "{text}");
    let process = Arc::new(Process::read(parsed, Default::default()));
    let model =
        Model::new(process, source_tables(&TABLES), Default::default(), Default::default(), None);

    let mut outcome = Outcome::new();
    for mapping in model.mappings() {
        let states = SWITCHES.map(|(switch, ..)| mapping.in_force(switch)).map(|state| {
            // Each generated line is one statement, after the REPLICAT.
            let line = |span: Span| {
                model
                    .parsed
                    .statements
                    .iter()
                    .position(|it| it.span.origin == span.origin && it.span.contains(span))
            };
            (state.on, state.set_at.map(|span| line(span).unwrap() - 1))
        });
        let names = (mapping.source_name().to_string(), mapping.target_name().unwrap().to_string());
        assert!(outcome.insert(names, states.to_vec()).is_none(), "mapped twice in\n{text}");
    }
    outcome
}

fn generated(rng: &mut Rng) -> Vec<Line> {
    (0..rng.usize(1..16)).map(|_| Line::random(rng)).collect()
}

#[test]
fn scopes_and_mappings_agree_with_a_naive_reference() {
    for seed in 0..600 {
        let lines = generated(&mut Rng::with_seed(seed));
        let text = lines.iter().map(|line| line.text() + "\n").collect::<String>();
        assert_eq!(modelled(&text, Vec::new()), reference(&lines), "seed {seed}:\n{text}");
    }
}

#[test]
fn moving_statements_into_includes_and_macros_changes_nothing() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let lines = generated(rng);
        let mut parts: Vec<_> = lines.iter().map(|line| line.text()).collect();
        let (mut macros, mut includes) = (String::new(), Vec::new());
        // Later moves may take earlier ones with them, so that they nest.
        for number in 0..rng.usize(1..5) {
            let start = rng.usize(..parts.len());
            let moved = parts
                .drain(start..rng.usize(start..parts.len()) + 1)
                .collect::<Vec<_>>()
                .join("\n");
            let stand_in = if rng.bool() {
                includes.push(moved);
                format!("INCLUDE {}.inc", includes.len() - 1)
            } else {
                macros += &format!("MACRO #m{number}\nBEGIN\n{moved}\nEND;\n");
                format!("#m{number} ()")
            };
            parts.insert(start, stand_in);
        }
        let text = macros + &parts.join("\n");
        assert_eq!(
            modelled(&text, includes.clone()),
            reference(&lines),
            "seed {seed}:\n{text}\n{includes:?}"
        );
    }
}
