//! Seeded estates of two hosts, in which one table gets a key.

use fastrand::Rng;

use crate::common::Project;

const ESTATES: u64 = 30;
const TABLES: [&str; 3] = ["t0", "t1", "t2"];

/// The statements of one process for all the tables, in one of the ways in which people write them.
/// `statement` gives the text for a table or a wildcard, without the `;`.
fn body(
    rng: &mut Rng,
    statement: impl Fn(&str) -> String,
    options: &[&str],
    switches: &[&str],
) -> String {
    let options = rng.choice(options).unwrap();
    let mut text = format!(
        "MACRO #rows BEGIN\nWHERE (n > 0)\nEND;\nMACRO #one PARAMS (#t) BEGIN\n{}{options};\nEND;\n\
         MACRO #open PARAMS (#t) BEGIN\n{}\nEND;\n",
        statement("#t"),
        statement("#t")
    );
    let named = TABLES.into_iter().filter(|_| rng.bool()).collect::<Vec<_>>();
    for name in named.into_iter().chain(["*"]) {
        text += &format!("{}\n", rng.choice(switches).unwrap());
        text += &match rng.u8(..4) {
            0 => format!("#one ({name})\n"),
            1 => format!("#open ({name}){options};\n"),
            _ => format!("{}{options}; -- the rest\n", statement(name)),
        };
    }
    text
}

/// Writes a process, with its statements in its own file or in an include.
fn add_process(project: &Project, rng: &mut Rng, path: &str, head: &str, body: &str) {
    let line_end = rng.choice(["\n", "\r\n"]).unwrap();
    let write = |path: String, text: String| project.write(path, text.replace('\n', line_end));
    if rng.bool() {
        write(format!("{path}.inc"), body.to_owned());
        write(format!("{path}.prm"), format!("{head}\nINCLUDE {}.inc\n", &path[path.len() - 2..]));
    } else {
        write(format!("{path}.prm"), format!("{head}\n{body}"));
    }
}

fn estate(project: &Project, folder: &str, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let renames_key = rng.bool();
    let ddl = |schema: &str, key: &str| {
        TABLES
            .map(|it| format!("CREATE TABLE {schema}.{it} ({key} NUMBER, n NUMBER, body CLOB);\n"))
            .concat()
    };
    let target_key = if renames_key { "code" } else { "id" };
    project.write(format!("{folder}/gglint.toml"), "defs = { source = 's.sql', target = 't.sql' }");
    project.write(format!("{folder}/s.sql"), ddl("a", "id"));
    project.write(format!("{folder}/t.sql"), ddl("b1", target_key) + &ddl("b2", target_key));

    let options = ["", ", #rows ()", ", KEYCOLS (id, n)", ",\n  TOKENS (who = 'e')"];
    let tables =
        body(rng, |it| format!("TABLE a.{it}"), &options, &["", "GETTRUNCATES", "IGNORETRUNCATES"]);
    add_process(
        project,
        rng,
        &format!("{folder}/one/ex"),
        "EXTRACT ex\nUSERIDALIAS s\nEXTTRAIL aa",
        &tables,
    );
    let pump = "EXTRACT px\nPASSTHRU\nRMTHOST two, MGRPORT 7809\nRMTTRAIL bb";
    add_process(project, rng, &format!("{folder}/one/px"), pump, "TABLE a.*;\n");
    let mut commands = String::new();
    for number in 1..=rng.u8(1..=2) {
        let colmap = if renames_key { ", COLMAP (USEDEFAULTS, code = id)" } else { "" };
        let map = |it: &str| format!("MAP a.{it}, TARGET b{number}.{it}{colmap}");
        let switches = [
            "",
            "HANDLECOLLISIONS",
            "NOHANDLECOLLISIONS",
            "REPERROR (1, DISCARD)",
            "IGNOREDELETES",
        ];
        let maps = body(rng, map, &["", ", #rows ()", ", NOTRIMSPACES"], &switches);
        let duplicates = rng.choice(["", "", "\nALLOWDUPTARGETMAP"]).unwrap();
        let head = format!("REPLICAT r{number}\nUSERIDALIAS t{duplicates}");
        add_process(project, rng, &format!("{folder}/two/r{number}"), &head, &maps);
        commands += &format!("ADD REPLICAT r{number}, EXTTRAIL bb\n");
    }
    project.write(format!("{folder}/two/setup.oby"), commands);
}

#[test]
fn after_a_write_the_table_has_a_key_and_nothing_else_has_changed() {
    for seed in 0..ESTATES {
        let project = Project::new("");
        ["old", "new"].into_iter().for_each(|folder| estate(&project, folder, seed));
        let keyless = |folder: &str, is_own: bool| {
            let findings = project.findings(folder).into_iter();
            findings.filter(|it| it.contains(" keyless-") && it.ends_with("A.T1") == is_own).count()
        };
        let mut command = project.command("keycols a.t1 id --write");
        let run = crate::common::Run::of(command.current_dir(project.path("new")));
        assert_eq!(run.status, 0, "seed {seed}: {run:#?}");
        assert!(keyless("old", true) > 0 && keyless("new", true) == 0, "seed {seed}: {run:#?}");
        assert_eq!(keyless("old", false), keyless("new", false), "seed {seed}");
        assert_eq!(project.read("old/one/px.prm"), project.read("new/one/px.prm"));

        let diff = project.run("diff old new --output-format json").json();
        let changes = diff["changes"].as_array().unwrap();
        let is_the_key = |it: &serde_json::Value| it["kind"] == "key" && it["table"] == "A.T1";
        assert!(changes.len() >= 2 && changes.iter().all(is_the_key), "seed {seed}: {diff:#}");
        assert_eq!(diff["statements"], serde_json::json!([]), "seed {seed}");
    }
}
