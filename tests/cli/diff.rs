mod properties;
mod statements;

use std::collections::BTreeSet;

use crate::common::{Project, Run};

const TABLES: &str = "=== schema.sql
CREATE TABLE hr.a (id NUMBER PRIMARY KEY);
CREATE TABLE hr.b (id NUMBER PRIMARY KEY);
";

fn replicat(name: &str, body: &str) -> String {
    format!("=== {name}.prm\nREPLICAT {name}\nUSERIDALIAS dr\n{body}\n")
}

/// Files that do not start with `===` are the body of one Replicat.
fn versions(old: &str, new: &str) -> Project {
    let within = |folder: &str, files: &str| {
        let files = if files.starts_with("===") { files.to_owned() } else { replicat("r", files) };
        files.replace("=== ", &format!("=== {folder}/"))
    };
    Project::new(&(within("old", old) + &within("new", new)))
}

/// Each change as `kind table`, then its new value if it has one.
pub fn changes_in(run: &Run) -> Vec<String> {
    let describe = |it: &serde_json::Value| {
        let parts = [&it["kind"], &it["table"], &it["new"]["value"]];
        parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(" ")
    };
    run.json()["changes"].as_array().unwrap().iter().map(describe).collect()
}

fn changes(old: &str, new: &str) -> Vec<String> {
    changes_in(&versions(old, new).run("diff old new --output-format json"))
}

#[track_caller]
fn same(old: &str, new: &str) {
    versions(old, new).run("diff old new").expect(0, "No change to any mapping.");
    versions(old, new).run("diff new old").expect(0, "No change to any mapping.");
}

#[test]
fn one_moved_line_is_counted_in_tables() {
    let maps: String = (0..41).map(|n| format!("MAP hr.t{n}, TARGET dr.t{n};\n")).collect();
    let first = "HANDLECOLLISIONS\nMAP hr.a, TARGET dr.a;";
    let project = versions(
        &format!("{first}\nNOHANDLECOLLISIONS\n{maps}"),
        &format!("{first}\n{maps}NOHANDLECOLLISIONS"),
    );
    let run = project.run("diff old new");
    run.expect(1, "41 more tables now have collision handling").expect(1, "set at new/r.prm:3");
    project
        .run("diff new/r.prm old/r.prm")
        .expect(1, "41 tables no longer have collision handling");
}

#[test]
fn other_ways_to_write_the_same_are_no_change() {
    let plain = "MAP hr.a, TARGET dr.a, KEYCOLS (x, y), FILTER (x > 1), COLMAP (a = 1, b = 2);\n\
                 MAP hr.b, TARGET dr.b;";
    same(
        plain,
        "map HR.\"B\" target DR.*;\r\n-- note\r\n\
         map Hr.a target dr.A colmap(B=2 A=1)\r\n filter((X>1)) keycols(Y,X);",
    );
    same(
        "MAP hr.a, TARGET dr.a;",
        "MACRO #m PARAMS (#t) BEGIN\nMAP hr.#t, TARGET dr.#t;\nEND;\n#m(a)",
    );
    same(plain, &format!("INCLUDE maps.inc\n=== maps.inc\n{plain}"));
    same(&replicat("r", plain), &replicat("renamed", plain));
    same(&replicat("r", plain), &replicat("r", plain).replace("=== r.prm", "=== sub/x.prm"));
    same("MAP pdb.hr.a, TARGET dr.a;", "GETDELETES\nSOURCECATALOG pdb\nMAP hr.a, TARGET dr.a;");
    same("HANDLECOLLISIONS\nMAP hr.a, TARGET dr.a;", "MAP hr.a, TARGET dr.a, HANDLECOLLISIONS;");
    same("MAP hr.*, TARGET dr.*;", "MAP hr.a, TARGET dr.a;\nMAP hr.*, TARGET dr.*;");
    same("MAP hr.*, TARGET dr.*;", "MAP hr.*, TARGET dr.*;\nMAP hr.a, TARGET dr.a, KEYCOLS (x);");
    same("MAP hr.*, TARGET dr.*;", &format!("MAP hr.*, TARGET dr.*;\n{TABLES}"));
}

#[test]
fn a_wildcard_equals_its_known_tables_but_for_those_to_come() {
    let [wide, named] =
        ["MAP hr.*, TARGET dr.*;", "MAP hr.a, TARGET dr.a;\nMAP hr.b, TARGET dr.b;"]
            .map(|maps| format!("{maps}\n{TABLES}"));
    same(&wide, &named);
    same(&wide, &format!("MAP hr.undefined, TARGET dr.undefined;\n{named}"));
    versions(&wide, &named).run("diff old new").expect(0, "matches HR.* will no longer be applied");
    assert_eq!(
        changes(&wide, &(wide.clone() + "CREATE TABLE hr.c (id NUMBER);\n")),
        ["started HR.C"]
    );
    let keyless = wide.replacen(" PRIMARY KEY", "", 1);
    assert_eq!(changes(&wide, &keyless), ["key HR.A all columns (ID)"]);
}

#[test]
fn only_changed_wildcards_count_towards_the_limit_on_overlaps() {
    let maps = |target: &str| -> String {
        (0..400).map(|n| format!("MAP hr.*_{n}_*, TARGET {target}.*;\n")).collect()
    };
    same(&maps("dr"), &maps("dr"));
    let added = maps("dr") + "MAP hr.*_new_*, TARGET dr.*;";
    let run = versions(&maps("dr"), &added).run("diff old new --output-format json");
    assert_eq!(changes_in(&run), ["started HR.*_NEW_*"]);
    assert_eq!(run.json()["not_compared"], serde_json::json!([]));
    let run = versions(&maps("dr"), &maps("other")).run("diff old new --output-format json");
    assert_eq!(run.json()["not_compared"][0]["reason"], "wildcards");
}

#[test]
fn reperror_is_the_same_wherever_it_is_written() {
    let map = |options: &str| format!("MAP hr.a, TARGET dr.a{options};");
    let rules = "REPERROR (1, DISCARD)\nREPERROR (2, IGNORE)\n";
    same(
        &format!("{rules}{}", map(", REPERROR (1, IGNORE)")),
        &map(", REPERROR (2, IGNORE), REPERROR (1, IGNORE)"),
    );
    let reset = format!("{rules}REPERROR RESET\nREPERROR (2, IGNORE)\n{}", map(""));
    assert_eq!(
        changes(&format!("{rules}{}", map("")), &reset),
        ["reperror HR.A REPERROR (2, IGNORE)"]
    );
}

#[test]
fn wildcards_compare_without_definitions() {
    let all = "MAP pdb.hr.*, TARGET dr.*;";
    let with = |line: &str| changes(all, &format!("{line}\n{all}"));
    assert_eq!(with("MAPEXCLUDE pdb.hr.a"), ["stopped PDB.HR.A"]);
    assert_eq!(with("MAPEXCLUDE hr.a"), ["stopped PDB.HR.A"]);
    assert_eq!(with("MAPEXCLUDE *.tmp_*"), ["stopped PDB.HR.TMP_*"]);
    assert_eq!(with("MAPEXCLUDE oe.a"), [""; 0]);
    assert_eq!(with("MAP pdb.hr.a, TARGET dr.a, KEYCOLS (x);"), ["key PDB.HR.A KEYCOLS (X)"]);
    assert_eq!(with("MAP pdb.hr.a, TARGET dr.other;"), ["started PDB.HR.A"]);
    assert_eq!(
        changes("MAP hr.a*, TARGET dr.*;", "MAPEXCLUDE hr.*z\nMAP hr.a*, TARGET dr.*;"),
        ["stopped HR.A*Z"]
    );
    assert_eq!(changes("MAP hr.a*, TARGET dr.*;", "MAP hr.*, TARGET dr.*;"), ["started HR.*"]);
}

#[test]
fn each_aspect_is_told() {
    let old = "MAP hr.a, TARGET dr.a;";
    for (new, change) in [
        ("MAP hr.a, TARGET dr.b;", "target HR.A DR.B"),
        ("MAP hr.a, TARGET dr.a, WHERE (x<>'y');", "filter HR.A WHERE (X <> 'y')"),
        (
            "MAP hr.a, TARGET dr.a, COLMAP (USEDEFAULTS, a=@upper(b));",
            "columns HR.A COLMAP (USEDEFAULTS, A = @UPPER (B))",
        ),
        ("COLMATCH PREFIX p_\nMAP hr.a, TARGET dr.a;", "columns HR.A COLMATCH PREFIX P_"),
        ("REPERROR (-1, IGNORE)\nMAP hr.a, TARGET dr.a;", "reperror HR.A REPERROR (1, IGNORE)"),
        ("IGNOREDELETES\nMAP hr.a, TARGET dr.a;", "switch HR.A IGNOREDELETES"),
        ("MAP hr.a, TARGET dr.a, EVENTACTIONS (IGNORE);", "options HR.A EVENTACTIONS (IGNORE)"),
        (
            "=== r.prm\nREPLICAT r\nUSERIDALIAS b\nMAP hr.a, TARGET dr.a;",
            "login HR.A USERIDALIAS B",
        ),
    ] {
        assert_eq!(changes(old, new), [change]);
    }
    let extract = |trail: &str, tables: &str| {
        format!("=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL {trail}\n{tables}\n")
    };
    let project =
        versions(&extract("aa", "TABLE hr.a;\nTABLE hr.b;"), &extract("bb", "TABLE hr.a;"));
    project
        .run("diff old new")
        .expect(1, "1 table stops being captured")
        .expect(1, "now EXTTRAIL bb");
}

#[test]
fn a_table_moves_only_within_a_folder() {
    let (a, b, all) =
        ("MAP hr.a, TARGET dr.a;", "MAP hr.b, TARGET dr.b;", "MAP hr.*, TARGET dr.*;");
    let both = replicat("r", &format!("{a}\n{b}"));
    let split = replicat("r", a) + &replicat("s", b);
    versions(&both, &split)
        .run("diff old new")
        .expect(1, "1 table moves to another Replicat")
        .expect(1, "from Replicat R");
    let taken_over = replicat("r", a) + &replicat("s", all);
    assert_eq!(changes(&both, &taken_over), ["moved HR.B", "started HR.*"]);
    assert_eq!(changes(&taken_over, &both), ["stopped HR.*", "moved HR.B"]);
    let cut = replicat("r", &format!("MAPEXCLUDE hr.b\n{all}"))
        + &replicat("s", &format!("IGNOREDELETES\n{b}"));
    assert_eq!(changes(all, &cut), ["switch HR.B IGNOREDELETES", "moved HR.B"]);
    assert_eq!(
        changes(&both, &split.replace("=== s", "=== test/s")),
        ["stopped HR.B", "started HR.B"]
    );
}

#[test]
fn what_cannot_be_compared_is_never_unchanged() {
    for (body, reason) in [
        ("INCLUDE gone.inc", "could not be read"),
        ("MAP {{ s }}.a, TARGET dr.a;", "template"),
        ("MAP hr.a, TARGET dr.a, FILTER (x > ${N});", "template"),
        ("{% if x %}\nHANDLECOLLISIONS\n{% endif %}\nMAP hr.a, TARGET dr.a;", "template"),
        ("MAP hr.a, TARGET dr.a, KEYCOLS (;", "syntax error"),
    ] {
        let run = versions(body, body).run("diff old new");
        run.expect(1, "2 statements could not be compared").expect(1, reason);
        assert!(!run.stdout.contains("No change"), "{}", run.stdout);
    }
    versions("MAP hr.a, TARGET dr.a;", "INCLUDE gone.inc")
        .run("diff old new")
        .expect(1, "(unconfirmed)");
}

#[test]
fn each_side_has_its_own_configuration() {
    let files = "MAP hr.a, TARGET hr.a;\n=== schema.sql\nCREATE TABLE hr.a (id NUMBER UNIQUE);\n";
    let old = format!("{files}=== gglint.toml\nrelease = '12.3'\n");
    assert_eq!(changes(&old, files), ["key HR.A all columns (ID)"]);
}

#[test]
fn no_format_shows_a_password() {
    let old = "=== r.prm\nREPLICAT r\nUSERID ggs, PASSWORD hunter1\nMAP hr.a, TARGET dr.a;\n";
    let new = "=== r.prm\nREPLICAT r\nUSERID ggs/hunter2@db\n\
               MAP hr.a, TARGET dr.a, FILTER (x > 1 -- PASSWORD hunter3\n),\n\
               SQLEXEC (ID q, QUERY 'alter user x identified by hunter4', NOPARAMS);\n";
    for format in ["text", "markdown", "json"] {
        let run = versions(old, new).run(&format!("diff old new --output-format {format}"));
        assert!(!run.expect(1, "SQLEXEC").stdout.contains("hunter"), "{}", run.stdout);
    }
}

#[test]
fn markdown_keeps_names_as_text_and_fits_a_comment() {
    let hostile = versions("", "MAP hr.\"`<img>@all\u{1b}\", TARGET dr.a;")
        .run("diff old new --output-format markdown");
    hostile.expect(1, "- `HR.'<img>@all\u{FFFD} -> DR.A` in `Replicat R`");
    let long = "x".repeat(400);
    let maps: String = (1..500)
        .map(|n| format!("MAP hr.{long}{n}, TARGET dr.*, HANDLECOLLISIONS THREADS ({n});\n"))
        .collect();
    let run =
        versions("MAP hr.*, TARGET dr.*;", &maps).run("diff old new --output-format markdown");
    assert!(run.expect(1, "The rest does not fit").stdout.len() < 65_536);
}

#[test]
fn bad_arguments_are_errors() {
    let project = versions("", "");
    project.run("diff old").expect(2, "OLD and NEW");
    project.run("diff old gone").expect(2, "gone");
    project.run("diff old new/r.prm").expect(2, "not one of each");
}

/// `explain` with every table defined tells which tables really change.
#[test]
fn random_wildcards_compare_as_their_tables_do() {
    let tables = ["a", "ab", "az", "abz", "b", "bz", "z", "q"];
    let ddl: String = ["s", "t"]
        .iter()
        .flat_map(|schema| {
            tables.map(|table| format!("CREATE TABLE {schema}.{table} (id NUMBER);\n"))
        })
        .collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut line = || {
        let schema = random.choice(["s", "s", "t", "*"]).unwrap();
        let table = random.choice(["*", "*", "a*", "ab*", "*z", "*b*", "a", "abz"]).unwrap();
        match random.usize(..6) {
            0 => format!("MAPEXCLUDE {schema}.{table}"),
            1 => random.choice(["HANDLECOLLISIONS", "NOHANDLECOLLISIONS"]).unwrap().to_owned(),
            _ => format!("MAP {schema}.{table}, TARGET *.*;"),
        }
    };
    for round in 0..60 {
        let old: Vec<_> = (0..6).map(|_| line()).collect();
        let mut new = old.clone();
        new[round % 6] = line();
        let project = versions(&old.join("\n"), &new.join("\n"));
        project.write("all.sql", &ddl);
        let [before, after] = ["old", "new"].map(|version| {
            let json = project
                .run(&format!("explain {version} --source-defs all.sql --output-format json"))
                .json();
            let state = |it: &serde_json::Value| {
                (
                    it["source"].as_str().unwrap().to_owned(),
                    it["handlecollisions"]["enabled"] == true,
                )
            };
            json["mappings"].as_array().unwrap().iter().map(state).collect::<BTreeSet<_>>()
        });
        let changed: BTreeSet<_> =
            before.symmetric_difference(&after).map(|it| it.0.clone()).collect();
        let reported = |args: &str| {
            let all =
                changes_in(&project.run(&format!("diff old new --output-format json {args}")));
            all.iter().map(|it| it.split(' ').nth(1).unwrap().to_owned()).collect::<BTreeSet<_>>()
        };
        let mut known = reported("--source-defs all.sql");
        known.retain(|name| !name.contains('*'));
        assert_eq!(known, changed, "{old:#?} {new:#?}");
        let blind: Vec<_> = reported("").iter().map(|it| glob::Pattern::new(it).unwrap()).collect();
        assert!(
            changed.iter().all(|table| blind.iter().any(|it| it.matches(table))),
            "{old:#?} {new:#?}"
        );
    }
}

#[test]
fn a_renamed_host_takes_its_folder_and_its_manager_along() {
    let estate = |environment: &str| {
        format!(
            "=== {environment}/{environment}-a/e.prm\nEXTRACT e\nUSERIDALIAS s\n\
             RMTHOST {environment}-b.example.com, MGRPORT 7809\nRMTTRAIL aa\nTABLE a.t;\n\
             === {environment}/{environment}-a/mgr.prm\nPORT 7809\n\
             === {environment}/{environment}-b/r.prm\nREPLICAT r\nUSERIDALIAS t\nMAP a.t, TARGET b.t;\n\
             === {environment}/{environment}-b/mgr.prm\nPORT 7810\n"
        )
    };
    let project = Project::new(&(estate("test") + &estate("prod")));
    assert!(!project.run("diff test prod").expect(1, "moves to").stdout.contains("PORT 78"));
    project.run("diff test prod --rename test-a=prod-a --rename test-b=prod-b").expect(0, "");
}
