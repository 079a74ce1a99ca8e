//! `gglint keycols`: where its edits go, and when it refuses.

mod properties;

use crate::common::Project;

const DDL: &str = "
=== gglint.toml
defs = { source = 'source.sql', target = 'target.sql' }
=== source.sql
CREATE TABLE a.t (id NUMBER NOT NULL, n NUMBER, body CLOB);
CREATE TABLE a.u (k NUMBER PRIMARY KEY, n NUMBER);
=== target.sql
CREATE TABLE b.t (id NUMBER NOT NULL, n NUMBER, body CLOB);
CREATE TABLE b.u (k NUMBER PRIMARY KEY, n NUMBER);
CREATE TABLE b.renamed (code NUMBER NOT NULL, n NUMBER, body CLOB);
";
const EXTRACT: &str = "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\n";
const PUMP: &str = "EXTRACT p\nPASSTHRU\nRMTHOST h, MGRPORT 7809\nRMTTRAIL bb\n";
const REPLICAT: &str = "REPLICAT r\nUSERIDALIAS t\n";
const WRITE: &str = "keycols a.t id --write";

fn project(tables: &str, maps: &str) -> Project {
    Project::new(&format!("=== e.prm\n{EXTRACT}{tables}\n=== r.prm\n{REPLICAT}{maps}{DDL}"))
}

#[track_caller]
fn assert_body(project: &Project, file: &str, head: &str, expected: &str) {
    assert_eq!(project.read(file).strip_prefix(head).unwrap().trim_end(), expected);
}

#[test]
fn each_shape_of_statement_keeps_all_but_its_key() {
    const COPY: &str = "MACRO #m PARAMS (#t) BEGIN\nMAP a.#t, TARGET b.#t";
    for (definitions, before, after) in [
        ("", "MAP a.t, TARGET b.t; -- why", "MAP a.t, TARGET b.t, KEYCOLS (ID); -- why"),
        (
            "",
            "MAP a.t, TARGET b.t, keycols(n), NOTRIMSPACES;",
            "MAP a.t, TARGET b.t, KEYCOLS (ID), NOTRIMSPACES;",
        ),
        ("", "MAP a.t, TARGET b.t -- why\n;", "MAP a.t, TARGET b.t, KEYCOLS (ID) -- why\n;"),
        (
            "",
            "  MAP a.*, TARGET b.*,\n    KEYCOLS (n), -- why\n    WHERE (n > 1);",
            "  MAP a.T, TARGET b.T,\n    KEYCOLS (ID), -- why\n    WHERE (n > 1);\n  MAP a.*, TARGET b.*,\n    KEYCOLS (n), -- why\n    WHERE (n > 1);",
        ),
        (
            "MACRO #o BEGIN\nWHERE (n > 1)\nEND;\n",
            "MAP a.*, TARGET b.*, #o ();",
            "MAP a.T, TARGET b.T, #o (), KEYCOLS (ID);\nMAP a.*, TARGET b.*, #o ();",
        ),
        (
            "MACRO #o BEGIN\nKEYCOLS (n), NOTRIMSPACES\nEND;\n",
            "MAP a.t, TARGET b.t, #o ();\nMAP a.u, TARGET b.u, #o ();",
            "MAP a.t, TARGET b.t, KEYCOLS (ID), NOTRIMSPACES;\nMAP a.u, TARGET b.u, #o ();",
        ),
        (
            &format!("{COPY};\nEND;\n"),
            "#m (t)\n#m (u)",
            "MAP a.t, TARGET b.t, KEYCOLS (ID);\n#m (u)",
        ),
        (&format!("{COPY}\nEND;\n"), "#m (t);\n#m (u);", "#m (t), KEYCOLS (ID);\n#m (u);"),
        (
            &format!("{COPY}\nEND;\n"),
            "#m (*), NOTRIMSPACES;",
            "MAP a.T, TARGET b.T, NOTRIMSPACES, KEYCOLS (ID);\n#m (*), NOTRIMSPACES;",
        ),
        (
            "MACRO #m PARAMS (#s) BEGIN\nIGNOREDELETES\nMAP #s.*, TARGET b.*;\nGETDELETES\nEND;\n",
            "#m (a)",
            "IGNOREDELETES\nMAP a.T, TARGET b.T, KEYCOLS (ID);\nMAP a.*, TARGET b.*;\nGETDELETES",
        ),
        (
            "",
            "MACRO #all BEGIN\nMAP a.u, TARGET b.u;\nMAP a.t, TARGET b.t;\nEND;\n#all ()",
            "MACRO #all BEGIN\nMAP a.u, TARGET b.u;\nMAP a.t, TARGET b.t, KEYCOLS (ID);\nEND;\n#all ()",
        ),
        (
            "ALLOWDUPTARGETMAP\n",
            "MAP a.*, TARGET b.*;\nMAP a.*, TARGET h.*, INSERTALLRECORDS;",
            "MAPEXCLUDE a.T\nMAP a.T, TARGET b.T, KEYCOLS (ID);\nMAP a.*, TARGET b.*;\n\
             MAP a.T, TARGET h.T, INSERTALLRECORDS;\nMAP a.*, TARGET h.*, INSERTALLRECORDS;",
        ),
        (
            "",
            "-- gglint: ignore[keyless-table]\n-- gglint: ignore[switch-leaks] until 2999-01-01\nMAP a.*, TARGET b.*;",
            "-- gglint: ignore[switch-leaks] until 2999-01-01\nMAP a.T, TARGET b.T, KEYCOLS (ID);\n\
             -- gglint: ignore[keyless-table]\n-- gglint: ignore[switch-leaks] until 2999-01-01\nMAP a.*, TARGET b.*;",
        ),
    ] {
        let project = project("TABLE a.*;", &format!("{definitions}{before}"));
        project.run(WRITE).expect(0, "Changed 2 files");
        assert_body(&project, "r.prm", &format!("{REPLICAT}{definitions}"), after);
        project.run(WRITE).expect(0, "already has it");
    }
}

#[test]
fn a_split_keeps_the_container_of_sourcecatalog() {
    let project = project("SOURCECATALOG p\nTABLE a.*;", "MAP p.a.*, TARGET b.*;");
    project.run(WRITE).expect(0, "ADD TRANDATA P.A.T, COLS (ID)").expect(0, "in container P");
    assert_body(
        &project,
        "e.prm",
        EXTRACT,
        "SOURCECATALOG p\nTABLE a.T, KEYCOLS (ID);\nTABLE a.*;",
    );
}

#[test]
fn renames_of_the_table_and_its_columns_are_followed_from_either_end() {
    for command in [WRITE, "keycols b.renamed code --write"] {
        let project = project(
            "TABLE a.t, TARGET m.x, COLMAP (USEDEFAULTS, mid = id);",
            "MAP m.x, TARGET b.renamed, COLMAP (USEDEFAULTS, code = mid);",
        );
        project.run(command).expect(0, r#"ON "B"."RENAMED" ("CODE");"#);
        assert!(project.read("e.prm").contains("mid = id), KEYCOLS (ID);"));
        assert!(project.read("r.prm").contains("code = mid), KEYCOLS (CODE);"));
    }
}

#[test]
fn an_include_that_a_pass_through_pump_reads_is_left_alone() {
    let project = project("INCLUDE tables.inc", "MAP a.*, TARGET b.*;");
    project.add(&format!("=== p.prm\n{PUMP}INCLUDE tables.inc\n=== tables.inc\nTABLE a.*;"));
    project.run(WRITE).expect(0, "passes records through");
    assert_body(&project, "e.prm", EXTRACT, "TABLE a.T, KEYCOLS (ID);\nINCLUDE tables.inc");
    assert_body(&project, "tables.inc", "", "TABLE a.*;");
}

#[test]
fn an_include_that_two_replicats_share_is_edited_once() {
    let project = project("TABLE a.*;", "INCLUDE maps.inc");
    project.add("=== s.prm\nREPLICAT s\nUSERIDALIAS other\nINCLUDE maps.inc\n=== maps.inc\nMAP a.t, TARGET b.t;");
    project.run(WRITE).expect(0, "START REPLICAT S");
    assert_body(&project, "maps.inc", "", "MAP a.t, TARGET b.t, KEYCOLS (ID);");
}

#[test]
fn a_statement_that_cannot_be_edited_holds_back_every_file() {
    for (files, reason) in [
        (
            format!(
                "=== e.prm\n{EXTRACT}INCLUDE t.inc\n=== p.prm\n{PUMP}INCLUDE t.inc\n=== t.inc\nTABLE a.t;"
            ),
            "p reads the same text",
        ),
        (
            format!("=== r.prm\n{REPLICAT}INCLUDE lost.inc\nMAP a.t, TARGET b.t;"),
            "r.prm:3 stands for text",
        ),
        (
            "=== s.prm.j2\nREPLICAT s\nUSERIDALIAS s\nMAP a.t, TARGET {{ s }}.t;".to_owned(),
            "template",
        ),
        (
            format!(
                "=== e.prm\n{EXTRACT}IGNOREDELETES\nINCLUDE t.inc\n=== p.prm\n{PUMP}INCLUDE t.inc\n=== t.inc\nGETDELETES\nTABLE a.*;"
            ),
            "p reads the same text",
        ),
    ] {
        let project = project("TABLE a.*;", "MAP a.*, TARGET b.*;");
        project.add(&files);
        let before = ["e.prm", "r.prm"].map(|it| project.read(it));
        project.run(WRITE).expect(2, reason).expect(2, "no file was changed");
        assert_eq!(["e.prm", "r.prm"].map(|it| project.read(it)), before);
    }
}

#[test]
fn a_column_that_cannot_be_in_the_key_is_refused() {
    let map = "MAP a.t, TARGET b.t";
    for (table, map, command, message) in [
        ("", map, "a.t idd", "A.T has no column idd; did you mean ID?"),
        ("", map, "a.t body", "BODY of A.T is a large object"),
        ("", map, "a.t id,ID", "ID is given twice"),
        ("", map, "a.nothing id", "no TABLE or MAP replicates a.nothing"),
        ("", map, "a.* id", "without a wildcard"),
        (", COLSEXCEPT (n)", map, "a.t n", "COLSEXCEPT at e.prm:4 removes N"),
        ("", "MAP a.t, TARGET b.renamed", "a.t id", "B.RENAMED has no column ID"),
        (
            "",
            "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, id = @COMPUTE (id + 1))",
            "a.t id",
            "does not copy ID unchanged",
        ),
    ] {
        let project = project(&format!("TABLE a.t{table};"), &format!("{map};"));
        project.run(&format!("keycols {command} --write")).expect(2, message);
        assert!(!project.read("e.prm").contains("KEYCOLS"));
    }
}

#[test]
fn the_encoding_and_line_ends_stay_and_no_password_is_shown() {
    let text = |extra: &str| {
        let text = format!(
            "\u{FEFF}REPLICAT r\r\nUSERID gg, PASSWORD tiger\r\n-- é\r\n{extra}MAP a.*, TARGET b.*;\r\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let project = project("TABLE a.*;", "");
    project.write("r.prm", text(""));
    assert!(!project.run(WRITE).expect(0, "PASSWORD").stdout.contains("tiger"));
    let expected = text("MAP a.T, TARGET b.T, KEYCOLS (ID);\r\n");
    assert_eq!(std::fs::read(project.path("r.prm")).unwrap(), expected);
}

#[test]
fn a_payload_takes_only_an_edit_that_maps_back() {
    let payload = |map: &str| {
        format!(
            r#"{{"config":["REPLICAT r","USERID x, PASSWORD tiger","{map}"],"source":{{"name":"aa"}}}}"#
        )
    };
    let project = Project::new(&format!("=== e.prm\n{EXTRACT}TABLE a.t;{DDL}"));
    project.write("r.json", payload("MAP a.*, TARGET b.*;"));
    project.run(WRITE).expect(2, "does not map back");
    assert!(!project.read("e.prm").contains("KEYCOLS"));
    project.write("r.json", payload("MAP a.t, TARGET b.t;"));
    assert!(!project.run(WRITE).expect(0, "Changed 2 files").stdout.contains("tiger"));
    assert_eq!(project.read("r.json"), payload("MAP a.t, TARGET b.t, KEYCOLS (ID);"));
}

#[test]
fn each_side_s_query_is_in_its_own_dialect() {
    let project = project("TABLE a.t;", "MAP a.t, TARGET b.t;");
    project.write("source.sql", r#"CREATE TABLE a.t ("Order" NUMBER NOT NULL, "COMMENT" NUMBER);"#);
    project.write("target.sql", "CREATE TABLE `b`.`t` (`order` INT, `comment` INT) ENGINE=InnoDB;");
    project
        .run("keycols a.t order comment --write")
        .expect(0, r#"SELECT "Order", "COMMENT", COUNT(*) FROM "A"."T" GROUP BY"#)
        .expect(0, "SELECT `order`, `comment`, COUNT(*) FROM `b`.`t` GROUP BY");
    assert_body(&project, "e.prm", EXTRACT, r#"TABLE a.t, KEYCOLS ("Order", "COMMENT");"#);
}

#[test]
fn without_definitions_the_edits_are_made_and_the_doubt_is_named() {
    let project = Project::new(&format!(
        "=== e.prm\n{EXTRACT}TABLE a.*;\n=== r.prm\n{REPLICAT}MAP a.*, TARGET b.*;"
    ));
    project.run(WRITE).expect(0, "The columns of A.T are not known");
    assert_body(
        &project,
        "r.prm",
        REPLICAT,
        "MAP a.t, TARGET b.t, KEYCOLS (id);\nMAP a.*, TARGET b.*;",
    );
}

#[test]
fn slices_that_hash_the_key_all_change_and_get_a_warning() {
    let slice = |number| format!("MAP a.*, TARGET b.*, FILTER (@RANGE ({number}, 2));");
    let project = project("TABLE a.*;", &slice(1));
    project.add(&format!("=== s.prm\nREPLICAT s\nUSERIDALIAS t\n{}", slice(2)));
    project.run(WRITE).expect(0, "Changed 3 files").expect(0, "rows will move between its slices");
}

#[test]
fn a_wildcard_whose_trail_lacks_the_table_is_not_on_its_routes() {
    let project = Project::new(&format!(
        "=== e.prm\n{EXTRACT}TABLE x.a.t;\n=== r.prm\n{REPLICAT}MAP x.a.t, TARGET b.t;\n\
         === f.prm\nEXTRACT f\nUSERIDALIAS s\nEXTTRAIL cc\nTABLE y.z.*;\n\
         === q.prm\nREPLICAT q\nUSERIDALIAS u\nMAP y.*.*, TARGET *.*;\n\
         === gglint.toml\n[[flows]]\nfrom = 'e.prm'\nto = 'r.prm'\n\
         [[flows]]\nfrom = 'f.prm'\nto = 'q.prm'\n"
    ));
    let before = project.read("q.prm");
    let run = project.run(WRITE);
    assert!(!run.stdout.contains("q.prm") && !run.stdout.contains("Replicat Q"), "{}", run.stdout);
    run.expect(0, "Changed 2 files");
    assert_eq!(project.read("q.prm"), before);
}
