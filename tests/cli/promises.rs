//! Small projects in which "safe", "no change" or a list of risks is easy to get wrong.

use crate::common::Project;

const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\n";
const MAP: &str = "MAP a.b, TARGET c.b;\n";

#[test]
fn a_safe_fix_does_not_guess_where_a_map_ends() {
    for body in [
        "HANDLECOLLISIONS\nMAP a.b, TARGET c.b,\n",
        "MAP a.b, TARGET c.b\n    REPERROR (1403, DISCARD)\nMAP a.c, TARGET c.c;\n",
    ] {
        let project = Project::new(&format!("{HEAD}{body}"));
        let before = project.read("r.prm");
        project.run("check --fix").expect(1, "Checked 1 file");
        assert_eq!(project.read("r.prm"), before);
    }
}

#[test]
fn a_safe_fix_keeps_the_quotes_that_an_older_includer_needs() {
    let map =
        "MAP a.b, TARGET c.b, COLMAP (USEDEFAULTS, y = @GETENV (\"GGHEADER\", \"OPTYPE\"));\n";
    let project = Project::new(&format!(
        "{HEAD}INCLUDE m.inc\n=== m.inc\n{map}\
         === old.prm\nREPLICAT old\nUSERID x, PASSWORD ?p\nASSUMETARGETDEFS\nINCLUDE m.inc\n\
         === gglint.toml\nrelease = '19'\n[[files]]\nmatch = ['old.prm']\nrelease = '11.2'\n"
    ));
    for args in ["check --fix", "check --fix r.prm"] {
        project.run(args).expect(1, "m.inc:1");
        assert_eq!(project.read("m.inc"), map);
    }
}

#[test]
fn a_login_to_another_database_is_a_change() {
    for login in ["USERID gg@%, PASSWORD ?p", "TARGETDB %, USERIDALIAS t"] {
        let project = Project::new("");
        for name in ["test", "prod"] {
            let login = login.replace('%', name);
            project.write(format!("{name}/r.prm"), format!("REPLICAT r\n{login}\n{MAP}"));
        }
        project.run("diff test prod").expect(1, "1 change.");
    }
}

#[test]
fn explain_lists_as_keyless_what_check_reports() {
    let project = Project::new(&format!(
        "{HEAD}MAP a.note, TARGET c.note, KEYCOLS (x);\nMAP a.log, TARGET c.log, INSERTALLRECORDS;\n\
         === c.sql\nCREATE TABLE c.note (x NUMBER, body CLOB);\nCREATE INDEX c.i ON c.note (x);\n\
         CREATE TABLE c.log (x NUMBER);\n"
    ));
    let listed = project.run("explain --keyless --output-format json").json();
    let targets: Vec<_> =
        listed["mappings"].as_array().unwrap().iter().map(|it| &it["target"]).collect();
    assert_eq!(targets, ["C.NOTE"]);
    let findings = project.findings("--select key*");
    assert!(matches!(&findings[..], [only] if only.starts_with("r.prm:3 ")), "{findings:?}");
}
