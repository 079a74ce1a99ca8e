use serde_json::json;

use crate::common::Project;

const SHOP: &str = "
=== eshop.prm
EXTRACT eshop
USERID ggs, PASSWORD hunter2
EXTTRAIL ./dirdat/ea
GETTRUNCATES
TABLEEXCLUDE shop.tmp_*
TABLE shop.*;
TABLE crm.*;
=== rshop.prm
REPLICAT rshop
USERIDALIAS dr
REPERROR (1403, DISCARD)
MAP shop.item, TARGET dr.item, KEYCOLS (code), where (id>100);
INCLUDE reload.inc
MAP shop.*, TARGET dr.*;
MAP shop.review, TARGET dr.review, KEYCOLS (stars);
MAP crm.*, TARGET dr.crm_*;
MAPEXCLUDE crm.secret
=== reload.inc
HANDLECOLLISIONS
=== schema.sql
CREATE TABLE shop.item (id NUMBER CONSTRAINT item_pk PRIMARY KEY, code NUMBER);
CREATE TABLE shop.review (stars NUMBER, lang CHAR(2), body CLOB);
CREATE TABLE shop.tmp_1 (id NUMBER PRIMARY KEY);
CREATE TABLE hr.jobs (id NUMBER);
CREATE TABLE dr.item (id NUMBER, code NUMBER);
CREATE TABLE dr.spare (id NUMBER);
";

fn mappings(project: &Project, args: &str) -> Vec<String> {
    let json = project.run(&format!("explain --output-format json {args}")).json();
    let describe =
        |it: &serde_json::Value| format!("{} {}", it["process"], it["source"]).replace('"', "");
    json["mappings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn the_table_gives_each_reason_and_marks_what_never_applies() {
    let run = Project::new(SHOP).run("explain");
    let text = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in [
        "line 6 SHOP.ITEM ID primary key ITEM_PK (schema.sql:1)",
        "line 4 SHOP.ITEM DR.ITEM off CODE KEYCOLS (line 4)",
        "line 6 SHOP.REVIEW DR.REVIEW ON (reload.inc:1) source: all columns but BODY",
        "line 7 SHOP.REVIEW DR.REVIEW never applies: line 6 maps it first",
        "line 8 CRM.* DR.CRM_* ON (reload.inc:1) unknown no definition",
        "have no table definition",
    ] {
        assert!(text.contains(row), "{row} is not in\n{}", run.stdout);
    }
    assert_eq!(run.status, 0);
}

#[test]
fn json_has_the_documented_fields() {
    let json = Project::new(SHOP).run("explain --output-format json --table shop.review").json();
    let [captured, applied] = [&json["mappings"][0], &json["mappings"][1]];
    assert_eq!((&json["version"], &captured["target"]), (&json!(1), &json!(null)));
    assert_eq!(captured["handlecollisions"], json!({"enabled": false, "set_at": null}));
    assert_eq!(captured["target_key"]["kind"], "unknown");
    assert_eq!(captured["target_key"]["columns"], json!([]));
    assert_eq!((&applied["file"], &applied["line"]), (&json!("rshop.prm"), &json!(6)));
    assert_eq!(applied["handlecollisions"]["set_at"], json!({"file": "reload.inc", "line": 1}));
    assert_eq!(applied["source_key"]["kind"], "all-columns");
    assert_eq!(applied["source_key"]["columns"], json!(["STARS", "LANG"]));
    assert_eq!(applied["source_key"]["left_out"], json!(["BODY"]));
    assert_eq!(json["never_applied"][0]["by"], json!({"file": "rshop.prm", "line": 6}));
}

#[test]
fn a_table_is_found_by_any_of_its_names() {
    let project = Project::new(SHOP);
    for name in ["item", "Shop.Item", "pdb.shop.item", "dr.item", "\"item\""] {
        assert_eq!(
            mappings(&project, &format!("--table {name}")),
            ["ESHOP SHOP.ITEM", "RSHOP SHOP.ITEM"],
            "{name}"
        );
    }
    for name in ["crm.lead", "dr.crm_lead", "lead"] {
        assert_eq!(
            mappings(&project, &format!("--table {name}")),
            ["ESHOP CRM.LEAD", "RSHOP CRM.LEAD"],
            "{name}"
        );
    }
    assert_eq!(mappings(&project, "--table crm.*"), ["ESHOP CRM.*", "RSHOP CRM.*"]);
}

#[test]
fn a_table_is_followed_through_a_rename_in_the_extract() {
    let project = Project::new(
        "=== a.prm\nREPLICAT a\nMAP mid.y, TARGET dr.z;\nMAP mid.q, TARGET dr.q;\n\
         === e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE hr.x, TARGET mid.y;\n",
    );
    for name in ["hr.x", "mid.y", "dr.z", "z"] {
        assert_eq!(mappings(&project, &format!("--table {name}")), ["E HR.X", "A MID.Y"], "{name}");
    }
}

#[test]
fn a_followed_table_shows_every_setting_and_what_takes_it() {
    let project = Project::new(SHOP);
    let run = project.run("explain --table shop.item");
    run.expect(0, "GETTRUNCATES (line 4)").expect(0, "WHERE (ID > 100) (line 4)");
    run.expect(0, "REPERROR (1403, DISCARD) (line 3)").expect(0, "line 4 maps it first");
    assert!(!run.stdout.contains("hunter2"));
    project.run("explain --table shop.review").expect(0, "ON (reload.inc:1), never closed");
    let excluded = project.run("explain --table crm.secret");
    excluded.expect(0, "excluded at line 9").expect(0, "applied by nothing");
    project.run("explain --table shop.nope").expect(0, "the definitions list no such table");
    project.run("explain --table a..b").expect(2, "SCHEMA.TABLE");
}

#[test]
fn uncaptured_tables_leave_out_the_targets() {
    let project = Project::new(SHOP);
    let run = project.run("explain --uncaptured --output-format csv");
    let rows = "table,defined_at,excluded_at\nHR.JOBS,schema.sql:4,\n\
                SHOP.TMP_1,schema.sql:3,eshop.prm:5\n";
    assert_eq!(run.stdout, rows);
    project.run("explain --uncaptured rshop.prm").expect(2, "no Extract");
    project.write("schema.sql", "");
    project.run("explain --uncaptured").expect(2, "no table definitions");
}

#[test]
fn csv_lists_keyless_tables_as_text() {
    let project = Project::new(
        "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE \"=cmd\".*;\n=== schema.sql\n\
         CREATE TABLE \"=cmd\".a (\"@x\" NUMBER, \"b;+1\" CLOB);\n\
         CREATE TABLE \"=cmd\".b (id NUMBER PRIMARY KEY);\n",
    );
    let run = project.run("explain --keyless --output-format csv");
    let rows: Vec<_> = run.stdout.lines().collect();
    assert_eq!(rows.len(), 2, "{rows:?}");
    assert!(rows[1].starts_with("'=cmd.A,,all-columns,'@x,b;'+1,"), "{rows:?}");
}

#[test]
fn mermaid_draws_the_flows_and_keeps_names_as_text() {
    let project = Project::new(&SHOP.replace("./dirdat/ea", "'./<b>\"]/ea'"));
    let run = project.run("explain --output-format mermaid");
    run.expect(0, "p1[\"Replicat RSHOP<br>");
    run.expect(0, "p0 -.->|\"./#60;b#62;#34;#93;/ea\"| p1");
}

#[test]
fn unknown_text_is_said() {
    let project = Project::new("REPLICAT r\nINCLUDE gone.inc\nMAP a.b, TARGET c.d;\n");
    project.run("explain").expect(0, "off?").expect(0, "r.prm:2 stands for text");
    Project::new("=== notes.txt\n").run("explain").expect(2, "no parameter file");
}
