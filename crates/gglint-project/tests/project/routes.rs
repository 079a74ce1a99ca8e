//! A seeded property test: routes against a naive reference, on generated estates. Each estate has
//! several environments that reuse every group and trail name, and each environment has two hosts.

use std::path::Path;

use fastrand::Rng;
use gglint_model::{ListedRoute, Operation};
use gglint_names::Pattern;
use gglint_project::{System, Workspace, WorkspaceOptions};

const TABLES: [&str; 5] = ["AA", "AB", "AC", "BA", "BB"];
const WILDCARDS: [&str; 4] = ["*", "*", "A*", "B*"];
const OPERATIONS: [&str; 4] = ["INSERTS", "UPDATES", "DELETES", "TRUNCATES"];

#[derive(Clone, Copy)]
enum Line {
    Gets(usize, bool),
    InsertsDeletes(bool),
    Exclude(&'static str),
    Statement { tables: &'static str, target: Option<&'static str>, is_filtered: bool },
}

struct Process {
    name: String,
    is_replicat: bool,
    lines: Vec<Line>,
    readers: Vec<Process>,
}

fn selects(tables: &str, table: &str) -> bool {
    tables.strip_suffix('*').map_or(tables == table, |prefix| table.starts_with(prefix))
}

impl Process {
    /// An Extract at depth 0, a pump at depth 1 and a Replicat at depth 2.
    fn random(rng: &mut Rng, name: &str, depth: usize) -> Self {
        let is_replicat = depth == 2;
        let statement = |rng: &mut Rng| Line::Statement {
            tables: if rng.bool() { rng.choice(WILDCARDS) } else { rng.choice(TABLES) }.unwrap(),
            target: is_replicat.then(|| rng.choice(["T", "U"]).unwrap()),
            is_filtered: rng.u8(..6) == 0,
        };
        let line = |rng: &mut Rng| match rng.u8(..10) {
            0 => Line::Exclude(rng.choice(TABLES).unwrap()),
            1 if is_replicat => Line::InsertsDeletes(rng.bool()),
            1 | 2 => Line::Gets(3, true),
            3 | 4 => Line::Gets(rng.usize(..4), rng.bool()),
            _ => statement(rng),
        };
        let mut lines: Vec<_> = (0..rng.usize(..6)).map(|_| line(rng)).collect();
        lines.push(statement(rng));
        let readers = (0..[rng.usize(1..3), rng.usize(1..4), 0][depth]).map(|number| {
            let name = format!("{}{}{number}", ["P", "R"][depth], &name[1..]);
            Self::random(rng, &name, depth + 1)
        });
        Self { name: name.to_owned(), is_replicat, readers: readers.collect(), lines }
    }

    /// Adds the parameter files and the commands of this process and its readers.
    fn write(&self, environment: &str, reads: Option<&str>, files: &mut Vec<(String, String)>) {
        let (name, trail) = (&self.name, self.trail());
        let (host, mut text, command) = match (self.is_replicat, reads) {
            (true, Some(reads)) => (
                "standby",
                format!("REPLICAT {name}\nUSERIDALIAS target\n"),
                format!("ADD REPLICAT {name}, EXTTRAIL {reads}\n"),
            ),
            (false, Some(reads)) => (
                "primary",
                format!("EXTRACT {name}\nRMTHOST standby, MGRPORT 7809\nRMTTRAIL {trail}\n"),
                format!("ADD EXTRACT {name}, EXTTRAILSOURCE {reads}\n"),
            ),
            (_, None) => (
                "primary",
                format!("EXTRACT {name}\nUSERIDALIAS source\nEXTTRAIL {trail}\n"),
                format!("ADD EXTRACT {name}, INTEGRATED TRANLOG, BEGIN NOW\n"),
            ),
        };
        let keyword = if self.is_replicat { "MAP" } else { "TABLE" };
        for &line in &self.lines {
            text += &match line {
                Line::Gets(at, on) => {
                    format!("{}{}\n", if on { "GET" } else { "IGNORE" }, OPERATIONS[at])
                }
                Line::InsertsDeletes(on) => {
                    format!("{}INSERTDELETES\n", if on { "" } else { "NO" })
                }
                Line::Exclude(table) => format!("{keyword}EXCLUDE S.{table}\n"),
                Line::Statement { tables, target, is_filtered } => {
                    let target = target.map(|it| format!(", TARGET {it}.*")).unwrap_or_default();
                    let filter = if is_filtered { ", WHERE (ID > 1)" } else { "" };
                    format!("{keyword} S.{tables}{target}{filter};\n")
                }
            };
        }
        files.push((format!("{environment}/{host}/dirprm/{name}.prm"), text));
        files.push((format!("{environment}/{host}/diroby/{name}.oby"), command));
        self.readers.iter().for_each(|reader| reader.write(environment, Some(&trail), files));
    }

    fn trail(&self) -> String {
        format!("./dirdat/{}{}", &self.name[..1], &self.name[self.name.len() - 1..]).to_lowercase()
    }

    fn excludes(&self, table: &str) -> bool {
        self.lines.iter().any(|line| matches!(line, Line::Exclude(cut) if *cut == table))
    }

    /// The first statement for each target, with what it does to each operation.
    fn takers(&self, table: &str, is_pump: bool) -> Vec<(Option<&'static str>, [&'static str; 4])> {
        let (mut gets, mut converts, mut found) = ([true, true, true, is_pump], false, Vec::new());
        for &line in &self.lines {
            match line {
                Line::Gets(at, on) => gets[at] = on,
                Line::InsertsDeletes(on) => converts = on,
                Line::Exclude(_) => {}
                Line::Statement { tables, target, is_filtered } => {
                    let is_first = found.iter().all(|(known, _)| *known != target);
                    let is_taken =
                        tables == table || (selects(tables, table) && !self.excludes(table));
                    let outcome = |at: usize| match at {
                        _ if !gets[at] => "dropped",
                        0..3 if is_filtered => "filtered",
                        2 if converts => "converted",
                        _ => "applied",
                    };
                    found.extend(
                        (is_first && is_taken).then(|| (target, [0, 1, 2, 3].map(outcome))),
                    );
                }
            }
        }
        found
    }

    /// Adds the routes on which the table reaches a target through this process.
    fn arrivals(
        &self,
        table: &str,
        way: &[&str],
        so_far: [&'static str; 4],
        all: &mut Vec<String>,
    ) {
        let rank = |it: &&str| {
            ["applied", "converted", "filtered", "dropped"].iter().position(|own| own == it)
        };
        let longer = [way, &[&self.name]].concat();
        for (target, own) in self.takers(table, way.len() == 1) {
            let outcomes = [0, 1, 2, 3].map(|at| std::cmp::max_by_key(so_far[at], own[at], rank));
            all.extend(
                target.map(|schema| format!("S.{table} {longer:?} {schema}.{table} {outcomes:?}")),
            );
            self.readers.iter().for_each(|reader| reader.arrivals(table, &longer, outcomes, all));
        }
    }
}

/// A route that reaches a target, as the reference writes it. Any other must drop everything.
fn arrival(listed: &ListedRoute) -> Option<String> {
    let route = listed.route();
    let outcomes = Operation::ALL.map(|operation| route.arrival(operation).outcome.id());
    let way: Vec<_> =
        listed.legs.iter().map(|leg| leg.model.group().unwrap().text().unwrap()).collect();
    let line = |target| format!("{} {way:?} {target} {outcomes:?}", listed.source_name());
    assert!(route.target().is_some() || outcomes == ["dropped"; 4], "{}", line("none".to_owned()));
    assert!(!outcomes.contains(&"unknown"), "{}", line("?".to_owned()));
    route.target().map(|target| line(target.to_string()))
}

fn is_in(listed: &ListedRoute, environment: &str) -> bool {
    let mut paths = listed.legs.iter().map(|leg| &leg.model.parsed.root.path);
    paths.all(|path| path.iter().any(|part| part == environment))
}

fn sorted(mut lines: Vec<String>) -> Vec<String> {
    lines.sort();
    lines
}

#[test]
fn routes_agree_with_a_naive_reference() {
    let mut compared = 0;
    for seed in 0..200 {
        let (rng, mut files) = (&mut Rng::with_seed(seed), Vec::new());
        let environments = ["prod", "test"].map(|name| (name, Process::random(rng, "E0", 0)));
        let has_definitions = seed % 2 == 0;
        for (name, extract) in &environments {
            extract.write(name, None, &mut files);
            let ddl =
                TABLES.map(|table| format!("CREATE TABLE s.{table} (id NUMBER PRIMARY KEY);\n"));
            files.extend(
                has_definitions.then(|| (format!("{name}/primary/dirsql/s.sql"), ddl.concat())),
            );
        }
        let system = System::in_memory(files.iter().map(|(name, text)| (name, text)));
        let options =
            WorkspaceOptions { keep_models: true, skip_rules: true, ..Default::default() };
        let report = Workspace::new(&system, options).check(&[Path::new(".").to_owned()]).unwrap();
        report.with_routes(|routes| {
            for (name, extract) in &environments {
                let shown =
                    files.iter().filter(|it| it.0.starts_with(name) && it.0.ends_with(".prm"));
                let context = format!(
                    "seed {seed}:\n{}",
                    shown.map(|it| it.1.as_str()).collect::<Vec<_>>().join("\n")
                );
                let mut whole = Vec::new();
                for table in TABLES {
                    let mut expected = Vec::new();
                    extract.arrivals(table, &[], ["applied"; 4], &mut expected);
                    let found = routes.of_table(&Pattern::parse(&format!("s.{table}")).unwrap());
                    let own: Vec<_> = found
                        .iter()
                        .flat_map(|it| &it.1.routes)
                        .filter(|it| is_in(it, name))
                        .collect();
                    assert_eq!(
                        sorted(own.iter().filter_map(|it| arrival(it)).collect()),
                        sorted(expected.clone()),
                        "{context}"
                    );
                    let is_captured = !extract.takers(table, false).is_empty();
                    assert!(!is_captured || !own.is_empty(), "{table} has no route in {context}");
                    whole.extend(expected);
                }
                compared += whole.len();
                // Without definitions the list holds wildcards, so only its named tables are compared.
                let all = routes.all().map(|it| it.1).filter(|it| is_in(it, name));
                let all = sorted(all.filter_map(|it| arrival(&it)).collect());
                let is_named = |line: &&String| !line.contains('*');
                assert!(
                    all.iter().filter(is_named).all(|it| whole.contains(it)),
                    "{all:#?} in {context}"
                );
                assert!(!has_definitions || all == sorted(whole), "{all:#?} in {context}");
            }
        });
    }
    assert!(compared > 1000, "only {compared} routes reached a target");
}
