//! `gglint diff` between a repository and a snapshot.

use crate::common::Project;
use crate::secrets::{forms, repo_and_snapshot};
use crate::snapshot::REPORT;
use crate::stand_in::Fault;
use crate::{EORD, RORD, east, pull, west};

fn changes(project: &Project, args: &str) -> u64 {
    let json = project.run(&format!("diff --output-format json {args}")).json();
    json["summary"]["total"].as_u64().unwrap()
}

#[test]
fn another_layout_is_no_drift() {
    let (project, east, west) = (Project::new(""), east(), west());
    east.file("GLOBALS", "GGSCHEMA east\n");
    west.file("GLOBALS", "GGSCHEMA west\n");
    east.extract("EORD", "so", &format!("{EORD}INCLUDE ./dirprm/common.inc\n"));
    east.file("common.inc", "TABLE shop.more;\n");
    east.report("extracts", "EORD", REPORT);
    project.write("repo/source/etc/conf/ogg/eord.prm", format!("{EORD}TABLE shop.more;\n"));
    project.write("repo/source/GLOBALS", "GGSCHEMA east\n");
    project.write(
        "repo/source/etc/conf/ogg/shop.sql",
        "CREATE TABLE shop.item (id NUMBER PRIMARY KEY, label VARCHAR2(9));
         CREATE TABLE shop.visit (userid NUMBER, password VARCHAR2(9), seen DATE);",
    );
    project.write("repo/target/rord.prm", RORD);
    project.write("repo/target/GLOBALS", "GGSCHEMA west\n");
    pull(&project, &east, "live/east").expect(0, "Pulled");
    pull(&project, &west, "live/west").expect(0, "Pulled");
    for versions in ["repo/source live/east", "live/west repo/target", "repo live"] {
        project.run(&format!("diff {versions}")).expect(0, "No change");
    }

    west.replicat(
        "RORD",
        "ro",
        &RORD.replace("MAP shop.visit", "HANDLECOLLISIONS\nMAP shop.visit"),
    );
    pull(&project, &west, "live/west").expect(0, "Pulled");
    project.run("diff repo live").expect(1, "1 more table now has collision handling");
    assert_eq!(changes(&project, "repo live"), 1);

    east.report("extracts", "EORD", &REPORT.replace("ITEM: ID", "ITEM: LABEL"));
    pull(&project, &east, "live/east").expect(0, "Pulled");
    project.run("diff repo/source live/east").expect(1, "1 table has a different key");
}

#[test]
fn a_repository_that_names_no_database_is_read_as_the_snapshot_is() {
    let (project, west) = (Project::new(RORD), west());
    let summary = serde_json::json!({"build": {"version": "21.3.0.0.0", "dbms": "PostgreSQL"}});
    west.admin.set("config/summary", summary);
    project.write("repo/rord.prm", RORD);
    pull(&project, &west, "live").expect(0, "Pulled");
    project.run("diff repo live").expect(0, "No change");
}

#[test]
fn a_masked_secret_is_neither_a_change_nor_passed_over() {
    for (text, _) in forms().into_iter().filter(|(text, _)| !text.contains("a\n--")) {
        let project = repo_and_snapshot(&text);
        for versions in ["repo snapshot", "snapshot repo"] {
            let run = project.run(&format!("diff {versions}"));
            assert_eq!(changes(&project, versions), 0, "{text}{}", run.stdout);
            assert!(run.stdout.contains("masked in the snapshot"), "{text}{}", run.stdout);
            assert!(!run.stdout.contains("Xyzzy"), "{}", run.stdout);
        }
    }
}

#[test]
fn drift_beside_a_masked_secret_shows() {
    let file = |login| format!("REPLICAT rord\n{login}\nMAP hr.jobs, TARGET dr.jobs;\n");
    let project = repo_and_snapshot(&file("USERID gg@db, PASSWORD Xyzzy9"));
    project.run("diff repo snapshot").expect(0, "apart from masked passwords");
    project.run("diff snapshot snapshot").expect(0, "apart from masked passwords");
    for other in [
        file("USERID gg@other, PASSWORD Xyzzy9"),
        file("USERID gg@db, PASSWORD Xyzzy9, SYSDBA"),
        file("") + "USERID gg@db, PASSWORD Xyzzy9\n",
    ] {
        project.write("repo/dirprm/RORD.prm", other);
        project.run("diff repo snapshot").expect(1, "1 change");
    }
    // These masks hide a database and a column's value, which do bear on the data.
    for hidden in ["USERID gg/Xyzzy9@db", "MAP a.b, TARGET c.d, COLMAP (user_pass = 'Xyzzy9');"] {
        repo_and_snapshot(&file(hidden))
            .run("diff repo snapshot")
            .expect(1, "could not be compared");
    }
}

#[test]
fn what_was_not_fetched_is_neither_removed_nor_unchanged() {
    for paths in [&["replicats/RORD", "config/files/RORD.prm"][..], &["config/files/GLOBALS"]] {
        let (project, west) = (Project::new(""), west());
        project.write("repo/rord.prm", RORD);
        project.write("repo/GLOBALS", "GGSCHEMA west\n");
        west.file("GLOBALS", "GGSCHEMA west\n");
        paths.iter().for_each(|path| west.admin.fail(path, 9, Fault::status(500)));
        pull(&project, &west, "live").expect(1, "Not fetched");
        project.run("diff repo live").expect(1, "Nothing found, but").expect(1, "Not fetched");
        assert_eq!(changes(&project, "repo live"), 0);
    }
}

#[test]
fn what_an_unfetched_library_holds_is_not_gone() {
    let (project, west) = (Project::new(""), west());
    let text = format!("{RORD}INCLUDE lib.mac\n#jobs()\n");
    let library = "DDL INCLUDE MAPPED\nMACRO #jobs BEGIN\nMAP hr.jobs, TARGET dr.jobs;\nEND;\n\
                   MACRO #unused BEGIN\nBATCHSQL\nEND;\n";
    project.write("repo/lib.mac", library);
    project.write("repo/rord.prm", &text);
    west.replicat("RORD", "ro", &text);
    pull(&project, &west, "live").expect(1, "Not fetched");
    project.run("diff repo live").expect(1, "could not be compared");
    assert_eq!([changes(&project, "repo live"), changes(&project, "live repo")], [0, 0]);
    project.write("repo/rord.prm", text + "MAP shop.more, TARGET mart.more;\n");
    assert_eq!(changes(&project, "repo live"), 1);
}
