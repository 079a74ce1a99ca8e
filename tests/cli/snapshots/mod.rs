//! Snapshots of what the commands print. Each module keeps its own in the folder of its name, and
//! docs/architecture.md gives the command that refreshes them.

mod check;
mod diff;
mod explain;
mod keycols;
mod report;
mod rules;
mod why;

use serde_json::Value;

use crate::common::Project;

/// An Extract, a pump and a Replicat, with an include, a macro and definitions of both sides.
const SHOP: &str = "
=== gglint.toml
release = '19'
defs = { source = 'source.sql', target = 'target.sql' }
=== eshop.prm
EXTRACT eshop
USERID ggadmin@prod, PASSWORD tiger
EXTTRAIL ./dirdat/es
TABLEEXCLUDE shop.tmp_*
TABLE shop.*;
=== pshop.prm
EXTRACT pshop
PASSTHRU
RMTHOST standby.example.com, MGRPORT 7809
RMTTRAIL ./dirdat/rs
TABLE shop.*;
=== common.mac
MACRO #copy PARAMS (#name) BEGIN
MAP shop.#name, TARGET dr.#name
END;
=== rshop.prm
INCLUDE common.mac
REPLICAT rshop
USERIDALIAS standby
REPERROR (DEFAULT, ABEND)
MAP shop.item, TARGET dr.item, FILTER (price > 0), COLMAP (USEDEFAULTS, label = title);
HANDLECOLLISIONS
#copy (review);
MAP shop.visit, TARGET dr.visit, KEYCOLS (door), NOHANDLECOLLISIONS;
MAP shop.*, TARGET dr.*;
MAP shop.payment, TARGET dr.payment, KEYCOLS (receipt);
MAP hr.jobs, TARGET dr.jobs;
MAP fin.*, TARGET fin_dr.*;
=== source.sql
CREATE TABLE shop.item (id NUMBER CONSTRAINT item_pk PRIMARY KEY, title CHAR(9), price NUMBER);
CREATE TABLE shop.payment (receipt NUMBER NOT NULL, amount NUMBER);
CREATE UNIQUE INDEX shop.payment_ux ON shop.payment (receipt);
CREATE TABLE shop.review (stars NUMBER, lang CHAR(2), body CLOB);
CREATE TABLE shop.visit (door NUMBER, remark CHAR(9));
CREATE TABLE shop.tmp_import (line CHAR(80));
CREATE TABLE stock.bin (id NUMBER CONSTRAINT bin_pk PRIMARY KEY);
=== target.sql
CREATE TABLE dr.item (id NUMBER CONSTRAINT item_pk PRIMARY KEY, label CHAR(9), price NUMBER);
CREATE TABLE dr.payment (receipt NUMBER CONSTRAINT payment_pk PRIMARY KEY, amount NUMBER);
CREATE TABLE dr.review (stars NUMBER, lang CHAR(2), body CLOB);
CREATE TABLE dr.visit (door NUMBER, remark CHAR(9));
CREATE INDEX dr.visit_ix ON dr.visit (door);
";

/// Runs `gglint ARGS`, and gives the command, both of its outputs and its exit status.
fn transcript(project: &Project, args: &str) -> String {
    let run = project.run(args);
    let stdout = serde_json::from_str(&run.stdout).map_or(run.stdout, readable_json);
    let stderr: String = run.stderr.lines().map(|line| format!("[stderr] {line}\n")).collect();
    format!("$ gglint {args}\n{stdout}{stderr}[exit status {}]\n", run.status)
}

/// Indents a document, and hides the version of gglint that a SARIF log names.
fn readable_json(mut document: Value) -> String {
    if let Some(version) = document.pointer_mut("/runs/0/tool/driver/version") {
        assert_eq!(version, env!("CARGO_PKG_VERSION"));
        *version = "[version]".into();
    }
    format!("{document:#}\n")
}

/// Compares the text with `FOLDER/NAME.snap` beside this file.
fn assert_snapshot(folder: &str, name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}

/// Makes a test of each `name: "ARGS"`, whose snapshot is the transcript of that command.
macro_rules! commands {
    ($folder:literal, $project:expr, { $($name:ident: $args:literal,)* }) => {$(
        #[test]
        fn $name() {
            let text = super::transcript(&$project, $args);
            super::assert_snapshot($folder, stringify!($name), &text);
        }
    )*};
}
use commands;
