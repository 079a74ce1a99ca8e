use serde_json::json;

use crate::common::Project;

const DDL: &str = "=== db/hr.sql
CREATE TABLE hr.jobs (id NUMBER,
  CONSTRAINT jobs_pk PRIMARY KEY (id));
CREATE TABLE hr.notes (code NUMBER CONSTRAINT notes_uk UNIQUE, body CLOB);
CREATE TABLE hr.copy AS SELECT * FROM other.thing;
";

fn keys(project: &Project, args: &str) -> Vec<String> {
    let json = project.run(&format!("defs show --output-format json {args}")).json();
    let describe = |it: &serde_json::Value| {
        format!("{} {} {}", it["table"], it["side"], it["key"]["kind"]).replace('"', "")
    };
    json["tables"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn definitions_need_no_parameter_file() {
    let project = Project::new(DDL);
    let all = ["HR.COPY both unknown", "HR.JOBS both primary", "HR.NOTES both all-columns"];
    for args in ["--defs db/hr.sql", "db/hr.sql", "db"] {
        assert_eq!(keys(&project, args), all, "{args}");
    }
    let run = project.run("defs show db/hr.sql");
    run.expect(0, "db/hr.sql:2  primary key JOBS_PK").expect(0, "all columns but BODY");
    run.expect(0, "NOTES_UK has no NOT NULL column").expect(0, "db/hr.sql:4: HR.COPY is unknown");
}

#[test]
fn the_release_and_globals_choose_the_key() {
    let project = Project::new(DDL);
    assert_eq!(keys(&project, "db --table NoTes --release 12.3"), ["HR.NOTES both unique"]);
    project.add("=== db/GLOBALS\nALLOWNULLABLEKEYS\n");
    assert_eq!(keys(&project, "db --table hr.n*"), ["HR.NOTES both unique"]);
    assert_eq!(keys(&project, "db/hr.sql --table hr.n*"), ["HR.NOTES both unique"]);
}

#[test]
fn sides_that_differ_each_get_a_row() {
    let project = Project::new(DDL);
    project.add(
        "=== dr/hr.sql\nCREATE TABLE hr.jobs (id NUMBER);\n\
         === gglint.toml\n[defs]\nsource = 'db'\ntarget = 'dr'\n\
         === dirprm/r.prm\nREPLICAT r\nMAP hr.*, TARGET hr.*;\n",
    );
    assert_eq!(
        keys(&project, "--table jobs"),
        ["HR.JOBS source primary", "HR.JOBS target all-columns"]
    );
    let csv = project.run("defs show --table jobs --output-format csv");
    csv.expect(0, "\nHR.JOBS,source,primary,ID,,primary key JOBS_PK,db/hr.sql,2\n");
    let json = project.run("defs show --output-format json").json();
    assert_eq!(json["files"], json!(["db/hr.sql", "dr/hr.sql"]));
    assert_eq!(json["problems"][0]["line"], 4);
}

#[test]
fn no_definitions_is_an_error() {
    let project = Project::new("REPLICAT r\nMAP a.b, TARGET c.d;\n=== notes.txt\nhello\n");
    project.run("defs show").expect(2, "no table definitions");
    project.run("defs show notes.txt").expect(2, "notes.txt: holds no table definitions");
    project.run("defs show gone.sql").expect(2, "gone.sql");
}

#[test]
fn the_query_follows_the_database() {
    let project = Project::new("");
    for (database, view) in
        [("oracle", "dba_"), ("postgres", "pg_"), ("mysql", "information_schema")]
    {
        let run = project.run(&format!("defs query --database {database}"));
        assert!(run.status == 0 && run.stdout.to_lowercase().contains(view), "{run:#?}");
    }
    project.run("defs query --database db2").expect(2, "no query for Db2");
}

#[test]
fn definitions_are_found_in_the_home_of_a_microservices_deployment() {
    let project = Project::new(
        "=== etc/conf/ogg/E.prm\nEXTRACT E\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t;\n\
         === schema/a.sql\nCREATE TABLE a.t (n NUMBER);\n",
    );
    assert_eq!(project.findings(""), ["etc/conf/ogg/E.prm:4 keyless-table A.T"]);
}
