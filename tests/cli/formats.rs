//! The output formats.

use serde_json::{Value, json};

use crate::check::{MAP, OPEN_SCOPE, SCHEMA, replicat};
use crate::common::{Project, Run};

pub const FORMATS: [&str; 7] = ["full", "concise", "json", "sarif", "github", "gitlab", "junit"];

fn output(project: &Project, format: &str) -> Run {
    project.run(&format!("check --output-format {format}"))
}

/// A scope with related places, and two keyless tables under one wildcard.
fn faulty() -> Project {
    let project = Project::new(&(replicat("r1", "MAP shop.*, TARGET dr.*;") + SCHEMA));
    project.write("r2.prm", replicat("r2", "HANDLECOLLISIONS\nMAP hr.jobs, TARGET dr.jobs;"));
    project.write("r3.prm", replicat("r3", "MAP hr.staff, TARGET dr.staff;"));
    project
}

pub fn validate(schema: &str, document: &Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:test:schema", serde_json::from_str(schema).unwrap()).unwrap();
    let schema = compiler.compile("urn:test:schema", &mut schemas).unwrap();
    schemas.validate(document, schema).map_err(|error| format!("{error:#}"))
}

/// The schema is the OASIS SARIF Technical Committee's, unchanged.
fn sarif(project: &Project) -> Value {
    let log = output(project, "sarif").json();
    validate(include_str!("sarif-schema-2.1.0.json"), &log).unwrap();
    log["runs"][0].clone()
}

#[test]
fn full_output_shows_the_text_the_related_places_and_what_went_unchecked() {
    let run = output(&faulty(), "full");
    for text in [
        "warning[keyless-table]: SHOP.A has no key",
        "(OGG-06439)\n --> r1.prm:3:5\n",
        "3 | MAP shop.*, TARGET dr.*;\n  |     ^^^^^^\n",
        "= note: schema.sql:1: ",
        "= note: Also found for 1 more table: SHOP.B\n",
        "4 | MAP hr.jobs, TARGET dr.jobs;\n  |     ------- covered\n",
        "= help: ",
        "Checked 3 files with 5 mappings: 3 warnings.\n1 finding has a safe fix (--fix).\n",
        "Table definitions came from schema.sql.\n2 mappings have no table definition",
    ] {
        run.expect(1, text);
    }
    assert!(!run.stdout.contains("CREATE TABLE"));
}

#[test]
fn text_output_names_twenty_tables_of_a_group() {
    let project = Project::new(&replicat("r1", "MAP shop.*, TARGET dr.*;"));
    let tables = (10..40).map(|n| format!("CREATE TABLE shop.t{n} (x NUMBER);\n"));
    project.write("schema.sql", tables.collect::<String>());
    for format in ["full", "concise", "github"] {
        let run = output(&project, format);
        run.expect(1, "SHOP.T29 and 10 more");
        assert_eq!(run.stdout.matches("keyless-table").count(), 1);
    }
    assert_eq!(project.findings("").len(), 30);
}

#[test]
fn a_long_line_is_clipped_and_keeps_its_column() {
    let maps: String = (0..5000).map(|n| format!("MAP é.t{n}, TARGET b.t{n}; ")).collect();
    let project = Project::new(&replicat("r1", &format!("{maps}MAP é.t0, TARGET b.t0; {MAP}")));
    let run = output(&project, "full");
    run.expect(1, &format!("r1.prm:3:{}\n", maps.chars().count() + 5));
    assert!(run.stdout.len() < 2000, "{}", run.stdout);
}

#[test]
fn json_has_the_documented_fields() {
    let run = output(&faulty(), "json");
    let json = run.json();
    let (finding, summary) = (&json["findings"][1], &json["summary"]);
    assert_eq!((&json["version"], run.stderr.as_str()), (&json!(1), ""));
    assert_eq!(
        ["rule", "severity", "file", "table", "ogg_code"].map(|key| &finding[key]),
        ["keyless-table", "warning", "r1.prm", "SHOP.B", "OGG-06439"]
    );
    assert_eq!(finding["start"], json!({"line": 3, "column": 5}));
    assert_eq!(finding["end"], json!({"line": 3, "column": 11}));
    assert_eq!(finding["related"][0]["file"], "schema.sql");
    assert_eq!(json["findings"][2]["covers"], json!(["HR.JOBS"]));
    assert_eq!(
        ["files", "mappings", "mappings_without_definition"].map(|key| &summary[key]),
        [3, 5, 2]
    );
    assert!(summary["unchecked"][0].as_str().unwrap().contains("no table definition"));
}

#[test]
fn sarif_is_valid() {
    let run = sarif(&faulty());
    assert_eq!(run["results"].as_array().unwrap().len(), 3);
    assert_eq!(run["results"][2]["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
    assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), 2);
    assert_eq!(sarif(&Project::new(&replicat("r1", MAP)))["results"], json!([]));
}

#[test]
fn junit_has_a_case_for_each_finding_and_each_clean_file() {
    let project = faulty();
    for (args, failures) in [("junit", 3), ("junit --fail-on error", 0)] {
        let run = output(&project, args);
        let document = roxmltree::Document::parse(&run.stdout).unwrap();
        let count = |tag| document.descendants().filter(|it| it.has_tag_name(tag)).count();
        assert_eq!((count("testsuite"), count("testcase"), count("failure")), (3, 4, failures));
        assert_eq!(document.root_element().attribute("failures"), Some(&*failures.to_string()));
    }
}

#[test]
fn github_gets_annotations_alone() {
    let run = output(&faulty(), "github");
    run.expect(
        1,
        "::warning title=keyless-table,file=r1.prm,line=3,endLine=3,col=5,endColumn=11::r1.prm:3: \
         SHOP.A",
    );
    assert!(run.stdout.lines().all(|line| line.starts_with("::warning ")));
    assert!(run.stderr.contains("no table definition"));
}

#[test]
fn gitlab_fingerprints_are_unique_and_survive_moved_lines() {
    let body = format!(
        "{OPEN_SCOPE}\nNOHANDLECOLLISIONS\nHANDLECOLLISIONS\nMAP a.b, TARGET c.d;\n\
         NOHANDLECOLLISIONS"
    );
    let fingerprints = |body: &str| {
        let issues = output(&Project::new(&replicat("r1", body)), "gitlab").json();
        assert_eq!(issues[0]["location"]["path"], "r1.prm");
        issues.as_array().unwrap().iter().map(|it| it["fingerprint"].clone()).collect::<Vec<_>>()
    };
    let before = fingerprints(&body);
    assert_ne!(before[0], before[1]);
    assert_eq!(before, fingerprints(&format!("\n\n  {}", body.to_lowercase())));
}

#[test]
fn colour_follows_the_terminal_and_the_environment() {
    let project = faulty();
    let has_colour = |format: &str, variables: &[&str]| {
        let mut command = project.command(&format!("check --output-format {format}"));
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\x1b')
    };
    for format in FORMATS {
        assert!(!has_colour(format, &[]) && !has_colour(format, &["CLICOLOR_FORCE", "NO_COLOR"]));
        assert_eq!(has_colour(format, &["CLICOLOR_FORCE"]), ["full", "concise"].contains(&format));
    }
}

#[test]
#[cfg(unix)]
fn names_and_paths_stay_text() {
    let name = "\x1b[31m\u{9b}\u{202e}##[error]##vso[task.x]<b>&[a](b)%0A\x07";
    let project = Project::new("");
    let body = format!(
        "HANDLECOLLISIONS -- {name}\nMAP shop.\"{name}\", TARGET dr.a;\n::stop-commands::x"
    );
    project.write(format!("::error::{name},line=9\n::error::/r1.prm"), replicat("r1", &body));
    let mut runs = FORMATS.map(|format| output(&project, format)).into_iter().collect::<Vec<_>>();
    runs.extend([project.run("check --diff"), project.run(&format!("check {name}"))]);
    for run in &runs {
        let text = format!("{}{}", run.stdout, run.stderr);
        assert!(
            !text.contains(|it: char| it != '\n' && it.is_control() || it == '\u{202e}'),
            "{text}"
        );
        assert!(!text.contains("##[") && !text.contains("##vso["), "{text}");
        let mut commands = text.lines().filter(|line| line.trim_start().starts_with("::"));
        assert!(commands.all(|line| line.contains(" title=") && !line.contains("%0A")), "{text}");
    }
    assert!(runs[2].json()["findings"][0]["file"].as_str().unwrap().contains(name));
    assert!(!sarif(&project)["results"].to_string().contains("](b)"));
    let junit = roxmltree::Document::parse(&runs[6].stdout).unwrap();
    assert!(!junit.descendants().any(|node| node.has_tag_name("b")));
}

#[test]
fn no_output_shows_a_password() {
    let project = Project::new(
        "REPLICAT r1
MACRO #connect PARAMS (#word) BEGIN USERID gg, PASSWORD #word END;
#connect (sesame1)
HANDLECOLLISIONS -- was USERID gg, PASSWORD sesame2
-- dblogin userid gg, password sesame3
MAP shop.item, TARGET dr.item;
USERID gg/sesame4@db
SETENV ORAPWD sesame5
SETENV (VAULT_TOKEN 'sesame6'
",
    );
    let mut runs: Vec<_> = FORMATS.iter().map(|format| output(&project, format)).collect();
    runs.extend(
        ["check --diff --unsafe-fixes", "check --write-baseline"].map(|it| project.run(it)),
    );
    runs[0].expect(1, "*******");
    let all = format!("{runs:#?}{}", project.read("gglint-baseline.jsonl"));
    assert!(!all.to_lowercase().contains("sesame"), "{all}");
}

#[test]
fn a_mask_shows_no_length_and_the_carets_line_up() {
    let shown = |password: &str| {
        let project = Project::new(&format!(
            "REPLICAT r1\nUSERID gg, PASSWORD {password}, THREADS (x) // why\nMAP a.b, TARGET c.b;\n"
        ));
        ["check", "check --diff --unsafe-fixes"].map(|command| project.run(command).stdout)
    };
    let [excerpts, diff] = shown("é");
    assert!(diff.contains("+USERID gg, PASSWORD ********, THREADS"), "{diff}");
    let mut lines = excerpts.lines().zip(excerpts.lines().skip(1));
    assert!(
        lines.any(|(line, below)| line.contains("//") && line.find("//") == below.find("^^")),
        "{excerpts}"
    );
    assert_eq!(shown("a_much_longer_one"), [excerpts, diff]);
}
