//! Which files a run reads: walks, includes, neighbours and definitions.

use crate::common::Project;

const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\n";
const EXTRACT: &str = "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t;\n";
const KEYLESS: &str = "CREATE TABLE a.t (x NUMBER);\n";
const KEYED: &str = "CREATE TABLE a.t (x NUMBER PRIMARY KEY);\n";
const NOTHING: [&str; 0] = [];

#[test]
fn an_include_is_found_from_its_folder_its_parent_the_home_or_a_server_path() {
    for written in [
        "on.inc",
        "./dirprm/on.inc",
        "/u01/ogg/dirprm/on.inc",
        r"D:\ogg\dirprm\on.inc",
        "../dirprm/on.inc",
    ] {
        let project = Project::new(&format!(
            "=== dirprm/r.prm\n{HEAD}INCLUDE {written}\nMAP a.t, TARGET b.t;\n=== dirprm/on.inc\n\
             HANDLECOLLISIONS"
        ));
        assert_eq!(
            project.findings(""),
            ["dirprm/on.inc:1 handlecollisions-unbounded"],
            "{written}"
        );
    }
}

#[test]
fn a_named_include_is_checked_through_its_includers_and_reports_only_on_itself() {
    let project = Project::new(&format!(
        "=== gglint.toml\n=== site/a/r.prm\n{HEAD}CHECKPARAMS\nINCLUDE ../../common/on.inc\n\
         MAP a.t, TARGET b.t;\nNOHANDLECOLLISIONS\n=== common/on.inc\nHANDLECOLLISIONS"
    ));
    assert_eq!(project.findings("common/on.inc"), ["common/on.inc:1 handlecollisions-enabled"]);
}

#[test]
fn an_included_prm_file_is_not_also_a_process_of_its_own() {
    let project = Project::new(&format!("{HEAD}OBEY maps.prm\n=== maps.prm\nMAP a.t, TARGET b.t;"));
    assert_eq!(project.findings(""), NOTHING);
    assert_eq!(project.findings("maps.prm"), NOTHING);
}

#[test]
fn a_finding_in_a_shared_include_is_reported_once() {
    let replicat = |name| {
        format!(
            "=== {name}.prm\nREPLICAT {name}\nUSERIDALIAS {name}\nINCLUDE all.inc\n\
             MAP a.t, TARGET b.t;\n"
        )
    };
    let project = Project::new(&format!(
        "{}{}=== all.inc\nREPERROR (DEFAULT, ABEND)\nBATCHSQLL",
        replicat("r"),
        replicat("s")
    ));
    assert_eq!(project.findings(""), ["all.inc:2 unknown-parameter"]);
}

#[test]
fn files_that_include_each_other_are_still_checked() {
    let project = Project::new(&format!("{HEAD}INCLUDE s.prm\n=== s.prm\nINCLUDE r.prm\n"));
    project.run("check").expect(1, "invalid-include");
}

#[test]
fn a_walk_honours_gitignore_and_passes_over_other_programs_files() {
    let project = Project::new(&format!(
        "=== .gitignore\nrendered/\n=== rendered/R.PRM\n{HEAD}CHECKPARAMS\nMAP a.t, TARGET b.t;\n\
         === sim.prm\nset Degree = 2\nsubsection Mesh\nend"
    ));
    assert_eq!(project.run("check").status, 2);
    assert_eq!(project.findings("--no-ignore").len(), 1);
    assert_eq!(project.findings("rendered/R.PRM").len(), 1);
}

#[test]
fn definitions_are_found_where_an_installation_keeps_them() {
    for place in
        ["dirprm/t.sql", "dirprm/schema/x/t.sql", "dirsql/t.sql", "schema/T.SQL", "ddl/t.sql"]
    {
        let project = Project::new(&format!("=== dirprm/e.prm\n{EXTRACT}=== {place}\n{KEYLESS}"));
        assert_eq!(project.findings(""), ["dirprm/e.prm:4 keyless-table A.T"], "{place}");
    }
    let project =
        Project::new(&format!("=== dirprm/e.prm\n{EXTRACT}=== elsewhere/t.sql\n{KEYLESS}"));
    project.run("check").expect(0, "1 mapping has no table definition");
}

#[test]
fn an_option_outranks_a_login_which_outranks_a_file_pattern_and_the_default() {
    let project =
        Project::new(&format!("{EXTRACT}=== d/keyed.sql\n{KEYED}=== d/keyless.sql\n{KEYLESS}"));
    let mut config = String::new();
    for (more, count) in [
        ("[defs]\nsource = 'd/keyless.sql'\n", 1),
        ("[[files]]\nmatch = 'e*.prm'\ndefs.source = ['d/keyed.sql']\n", 0),
        ("[logins.S]\ndefs = ['d/keyl*.sql']\n", 1),
    ] {
        config += more;
        project.write("gglint.toml", &config);
        assert_eq!(project.findings("").len(), count, "{config}");
    }
    assert_eq!(project.findings("--source-defs d/keyed.sql"), NOTHING);
}

#[test]
fn a_prefix_places_ddl_that_names_no_schema() {
    let project = Project::new(
        "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.*;\nTABLE b.*;\n=== t.sql\n\
         CREATE TABLE t (x NUMBER);",
    );
    project.run("check").expect(0, "--defs A=t.sql");
    assert_eq!(project.findings("--defs b=t.sql"), ["e.prm:5 keyless-table B.T"]);
}

#[test]
fn definitions_that_cannot_be_used_are_named() {
    let project = Project::new(&format!("{EXTRACT}=== d/notes.txt\nnothing here"));
    project.run("check --defs d/*.sql").expect(2, "matches no file");
    project.run("check --defs d/notes.txt").expect(0, "d/notes.txt: holds no table definitions");
}
