//! Seeded files, each in a folder of its own, so that one run of `diff` judges them all.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::common::Project;

/// What `diff` says of a file.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Told {
    Nothing,
    NotCompared,
    Note,
    Change,
}

/// A file's name, its first line, and statements for it. In these, `%` stands for a number. A `?`
/// marks those that may be harmless or may happen to affect no table.
const FILES: [(&str, &str, &[&str]); 4] = [
    (
        "r.prm",
        "REPLICAT r",
        &[
            "USERIDALIAS t DOMAIN d%",
            "USERID gg@db%, PASSWORD x",
            "USERID gg, PASSWORD p%",
            "DDL INCLUDE OBJNAME hr.t%",
            "DDLERROR % IGNORE",
            "ALLOWNOOPUPDATES",
            "NOALLOWNOOPUPDATES",
            "SQLEXEC 'call p(%)'",
            "SETENV (TZ = 'z%')",
            "SOURCEDEFS ./dirdef/s%.def",
            "UNHEARD_OF %",
            "?MAP hr.t%, TARGET dr.t;",
            "?MAP hr.*, TARGET dr%.*;",
            "?MAP hr.t1, TARGET dr.t, KEYCOLS (c%);",
            "?MAP hr.t2, TARGET dr.t, WHERE (qc_pass = '%');",
            "?MAP hr.t1, TARGET dr.e%, EXCEPTIONSONLY;",
            "?HANDLECOLLISIONS",
            "?NOHANDLECOLLISIONS",
            "?GETDELETES",
            "?IGNOREDELETES",
            "?MAPEXCLUDE hr.t%",
            "?REPERROR (%, DISCARD)",
            "?REPERROR RESET",
            "?COLMATCH PREFIX p%",
            "?SOURCECATALOG p%",
            "?REPORTCOUNT EVERY % MINUTES",
            "?MACRO #m% BEGIN\nGETINSERTS\nEND;",
        ],
    ),
    (
        "e.prm",
        "EXTRACT e",
        &[
            "USERIDALIAS s%",
            "RMTHOST h, MGRPORT 78%",
            "RMTTRAIL ./dirdat/r%, FORMAT RELEASE 12.1",
            "SEQUENCE hr.s%;",
            "TRANLOGOPTIONS EXCLUDEUSER u%",
            "IGNOREAPPLOPS",
            "PASSTHRU",
            "NOCOMPRESSDELETES FETCHMISSINGCOLUMNS",
            "?EXTTRAIL ./dirdat/a%",
            "?TABLE hr.t%;",
            "?TABLE h%.*;",
            "?TABLE hr.t1, COLSEXCEPT (c%);",
            "?TABLEEXCLUDE hr.t%",
            "?GETTRUNCATES",
            "?EOFDELAY %",
        ],
    ),
    (
        "mgr.prm",
        "PORT 7809",
        &[
            "PURGEOLDEXTRACTS ./dirdat/*, USECHECKPOINTS, MINKEEPDAYS %",
            "ACCESSRULE, IPADDR 10.0.0.%, ALLOW",
            "?AUTOSTART EXTRACT e%",
            "?LAGINFOMINUTES %",
        ],
    ),
    (
        "GLOBALS",
        "GGSCHEMA gg",
        &["CHECKPOINTTABLE gg.c%", "ALLOWNONVALIDATEDKEYS", "EXCLUDEWILDCARDOBJECTSONLY"],
    ),
];

struct Line {
    template: &'static str,
    number: u8,
}

impl Line {
    fn text(&self) -> String {
        self.template.trim_start_matches('?').replace('%', &self.number.to_string())
    }
}

fn generate(random: &mut Rng) -> (&'static str, Vec<Line>) {
    let (name, first, pool) = FILES[random.choice([0, 0, 0, 1, 1, 2, 3]).unwrap()];
    let mut lines = vec![Line { template: first, number: 0 }];
    for _ in 0..random.usize(2..9) {
        let template = *random.choice(pool).unwrap();
        let is_macro = |template: &str| template.contains("MACRO");
        if !is_macro(template) || !lines.iter().any(|it| is_macro(it.template)) {
            lines.push(Line { template, number: random.u8(1..4) });
        }
    }
    (name, lines)
}

/// Each trial is the files of the old version and of the new, as names and texts.
fn judge(trials: &[[Vec<(&str, String)>; 2]]) -> Vec<Told> {
    let project = Project::new("");
    for (number, versions) in trials.iter().enumerate() {
        for (version, files) in ["old", "new"].iter().zip(versions) {
            for (name, text) in files {
                project.write(format!("{version}/{number}/{name}"), text);
            }
        }
    }
    let json = project.run("diff old new --output-format json").json();
    let mut told = BTreeMap::new();
    for (field, verdict) in [
        ("noted", Told::Note),
        ("changes", Told::Change),
        ("statements", Told::Change),
        ("processes", Told::Change),
        ("not_compared", Told::NotCompared),
    ] {
        let entries = json[field].as_array().unwrap().iter();
        let sides = entries.flat_map(|it| [it, &it["old"], &it["new"]]);
        for file in sides.filter_map(|side| side["file"].as_str()) {
            let number: usize = file.split('/').nth(1).unwrap().parse().unwrap();
            told.insert(number, verdict);
        }
    }
    (0..trials.len()).map(|number| told.get(&number).copied().unwrap_or(Told::Nothing)).collect()
}

fn text_of(lines: &[String]) -> String {
    lines.join("\n") + "\n"
}

#[test]
fn deleting_or_changing_any_statement_is_a_change_or_a_note() {
    let mut random = Rng::with_seed(11);
    let (mut trials, mut least) = (Vec::new(), Vec::new());
    for _ in 0..100 {
        let (name, lines) = generate(&mut random);
        let old: Vec<_> = lines.iter().map(Line::text).collect();
        for (at, line) in lines.iter().enumerate() {
            let (mut deleted, mut changed) = (old.clone(), old.clone());
            deleted.remove(at);
            changed[at] = Line { number: line.number + 1, ..*line }.text();
            for new in [deleted, changed].into_iter().filter(|new| *new != old) {
                trials.push([&old, &new].map(|lines| vec![(name, text_of(lines))]));
                least.push(if line.template.starts_with('?') { Told::Note } else { Told::Change });
            }
        }
    }
    assert!(trials.len() > 500);
    for ((told, least), trial) in judge(&trials).into_iter().zip(least).zip(&trials) {
        assert!(told >= least, "{told:?} for {trial:#?}");
    }
}

#[test]
fn each_parameter_of_the_catalogue_is_told() {
    // These are no statements of their own.
    let others = ["COMMENT", "INCLUDE", "OBEY", "MACRO", "MACROCHAR"];
    let names = gglint_catalog::parameters().map(|it| it.name()).filter(|it| !others.contains(it));
    let start = "REPLICAT r\nMAP hr.a, TARGET dr.a;\n";
    let trial = |name| [format!("{start}{name}\n"), start.to_owned()].map(|it| vec![("r.prm", it)]);
    let trials: Vec<_> = names.map(trial).collect();
    assert!(trials.len() > 300);
    for (told, trial) in judge(&trials).into_iter().zip(&trials) {
        assert_ne!(told, Told::Nothing, "{trial:#?}");
    }
}

#[test]
fn layout_includes_and_macros_are_neither() {
    let mut random = Rng::with_seed(12);
    let mut trials = Vec::new();
    for _ in 0..200 {
        let (name, lines) = generate(&mut random);
        let old: Vec<_> = lines.iter().map(Line::text).collect();
        let (mut new, mut files) = (vec![old[0].clone()], Vec::new());
        for (at, line) in old.iter().enumerate().skip(1) {
            let (keyword, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
            let is_free = matches!(name, "r.prm" | "e.prm") && keyword != "MACRO";
            new.push(match random.usize(..4) {
                0 if is_free && files.is_empty() => {
                    files.push(("part.inc", format!("{line}\n")));
                    "INCLUDE part.inc".to_owned()
                }
                1 if is_free => format!("MACRO #x{at}\nBEGIN\n{line}\nEND;\n#x{at}()"),
                2 => format!("\r\n-- note\r\n\t{line}  -- note\r"),
                _ => format!("{}  {rest}", keyword.to_lowercase()),
            });
        }
        files.push((name, text_of(&new)));
        trials.push([vec![(name, text_of(&old))], files]);
    }
    for (told, trial) in judge(&trials).into_iter().zip(&trials) {
        assert_eq!(told, Told::Nothing, "{trial:#?}");
    }
}
