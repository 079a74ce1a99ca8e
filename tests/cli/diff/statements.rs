//! `diff` on what is no mapping: every other statement, and whole processes.

use crate::common::Project;
use crate::diff::{replicat, same, versions};

const MAP: &str = "MAP hr.a, TARGET dr.a;";
const OTHER: &str = "MAP hr.b, TARGET dr.b;";

fn extract(body: &str) -> String {
    format!("=== e.prm\nEXTRACT e\nUSERIDALIAS s\n{body}\n")
}

/// Each entry of a JSON list as `kind text`, or `kind file` for a process.
fn listed(project: &Project, field: &str) -> Vec<String> {
    let json = project.run("diff old new --output-format json").json();
    let describe = |it: &serde_json::Value| {
        let side = if it["new"].is_null() { &it["old"] } else { &it["new"] };
        let text = side["value"].as_str().or(side["file"].as_str()).unwrap();
        format!("{} {text}", it["kind"].as_str().unwrap())
    };
    json[field].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn differs(old: &str, new: &str, expected: &str) {
    let project = versions(old, new);
    assert_eq!(listed(&project, "statements"), [expected]);
    project.run("diff old new").expect(1, "1 statement differs");
    project.run("diff new old").expect(1, "1 statement differs");
}

#[test]
fn any_statement_is_a_change() {
    for line in ["DDL INCLUDE MAPPED", "CHECKPARAMS", "NO_SUCH_PARAMETER 3", "TABLE HR.B"] {
        differs(MAP, &format!("{line};\n{MAP}"), &format!("added {line}"));
    }
    let table = "EXTTRAIL aa\nTABLE hr.a;";
    for line in ["SEQUENCE HR.*", "TRANLOGOPTIONS EXCLUDEUSER APP", "IGNOREAPPLOPS"] {
        differs(
            &extract(&format!("{table}\n{line};")),
            &extract(table),
            &format!("removed {line}"),
        );
    }
    for (file, old, new) in [
        ("GLOBALS", "GGSCHEMA A", "GGSCHEMA B"),
        (
            "mgr.prm",
            "PURGEOLDEXTRACTS d/a* USECHECKPOINTS",
            "PURGEOLDEXTRACTS d/a* NOUSECHECKPOINTS",
        ),
        ("r.prm", "REPLICAT r\nUSERIDALIAS T DOMAIN A", "REPLICAT r\nUSERIDALIAS T DOMAIN B"),
        ("r.prm", "REPLICAT r\nSETENV (ORACLE_SID = a)", "REPLICAT r\nSETENV (ORACLE_SID = A)"),
        ("r.prm", "REPLICAT r\nSOURCEDEFS hr.def", "REPLICAT r\nSOURCEDEFS HR.def"),
        ("d.prm", "DEFSFILE x\nTABLE HR.A KEYCOLS (A);", "DEFSFILE x\nTABLE HR.A, KEYCOLS (B);"),
    ] {
        let changed = format!("changed {}", new.lines().last().unwrap().trim_end_matches(';'));
        differs(&format!("=== {file}\n{old}\n"), &format!("=== {file}\n{new}\n"), &changed);
    }
    let included = |line: &str| format!("INCLUDE a.inc\n{MAP}\n=== a.inc\n{line}");
    versions(&included("ALLOWNOOPUPDATES"), &included("NOALLOWNOOPUPDATES"))
        .run("diff old new")
        .expect(1, "new/a.inc:1  changed  NOALLOWNOOPUPDATES  was ALLOWNOOPUPDATES");
}

#[test]
fn what_the_model_reads_in_part_is_compared_whole() {
    let (replicat, extract) = ("=== r.prm\nREPLICAT r", "=== e.prm\nEXTRACT e");
    for (start, old, new) in [
        (replicat, "MAP hr.a, TARGET hr.a;", "MAP hr.a;"),
        (replicat, "MAP a.b, TARGET c.b, KEYCOLS (\"x\");", "MAP a.b, TARGET c.b, KEYCOLS (x);"),
        (replicat, "HANDLECOLLISIONS", "HANDLECOLLISIONS _ALLOWPKMISSINGROWCOLLISIONS"),
        (replicat, "MAPEXCLUDE hr.z", "MAPEXCLUDE hr.z NORENAME"),
        (replicat, "HANDLECOLLISIONS\nMPA hr.b;", "MPA hr.b;"),
        (extract, "EXTTRAIL aa\nTABLE hr.a;", "EXTTRAIL aa, FORMAT RELEASE 12.1\nTABLE hr.a;"),
        (extract, "EXTTRAIL aa\nTABLE hr.a;", "EXTTRAIL aa\nTABLE hr.a;\nEXTTRAIL bb"),
        (extract, "SOURCECATALOG p\nSEQUENCE hr.*;", "SOURCECATALOG q\nSEQUENCE hr.*;"),
    ] {
        let project = versions(&format!("{start}\n{old}\n"), &format!("{start}\n{new}\n"));
        assert_eq!(listed(&project, "statements").len(), 1, "{old} {new}");
    }
    let with = |setting: &str, rest: &str| {
        format!("MAP a.b, TARGET {rest};\n=== gglint.toml\n{setting}\n")
    };
    for (setting, old, new) in [
        ("database = 'mysql'", "c.Item", "c.item"),
        ("database = 'postgresql'", "c.b, COLMAP (\"X\" = 1)", "c.b, COLMAP (x = 1)"),
        ("release = '11.2'", "c.b, WHERE (a = \"Y\")", "c.b, WHERE (a = Y)"),
    ] {
        versions(&with(setting, old), &with(setting, new))
            .run("diff old new")
            .expect(1, "can matter here");
    }
}

#[test]
fn a_position_counts_where_order_matters() {
    let swapped = |before: &str, a: &str, b: &str, after: &str| {
        [[a, b], [b, a]].map(|[first, second]| format!("{before}\n{first}\n{second}\n{after}\n"))
    };
    let (extract, manager) = ("=== e.prm\nEXTRACT e", "=== mgr.prm\nPORT 7809");
    let one_trail = format!("{extract}\nEXTTRAIL aa\nTABLE hr.a;");
    for (before, a, b, after) in [
        ("", "ALLOWNOOPUPDATES", MAP, OTHER),
        ("", "NO_SUCH_PARAMETER", MAP, ""),
        ("", "SQLEXEC 'a'", "SQLEXEC 'b'", MAP),
        ("", MAP, "MAP hr.a, TARGET dr.errors, EXCEPTIONSONLY;", ""),
        (extract, "SETENV (NLS_LANG = 'x')", "USERIDALIAS s", ""),
        (extract, "ENCRYPTTRAIL AES256", "EXTTRAIL aa", "TABLE hr.a;"),
        (&one_trail, "SEQUENCE hr.*;", "EXTTRAIL bb", "TABLE hr.b;"),
        (manager, "ACCESSRULE, PROG *, DENY", "ACCESSRULE, PROG REPLICAT, ALLOW", ""),
    ] {
        let [old, new] = swapped(before, a, b, after);
        versions(&old, &new).run("diff old new").expect(1, "past a table or a statement");
    }
    for (before, a, b, after) in [
        ("ALLOWNOOPUPDATES", MAP, OTHER, ""),
        ("", "ASSUMETARGETDEFS", "ALLOWNOOPUPDATES", MAP),
        ("", "DDL INCLUDE MAPPED", MAP, ""),
        (extract, "USERIDALIAS s", "EXTTRAIL aa", "TABLE hr.a;"),
        (extract, "SEQUENCE hr.*;", "TABLE hr.a;", ""),
        (manager, "AUTOSTART ER *", "PURGEOLDEXTRACTS d/*", ""),
    ] {
        let [old, new] = swapped(before, a, b, after);
        same(&old, &new);
    }
    let all = "ALLOWNOOPUPDATES\nMAP hr.*, TARGET dr.*;";
    differs(all, &format!("{MAP}\n{all}"), "moved ALLOWNOOPUPDATES");
}

#[test]
fn the_order_of_options_counts_only_in_clauses() {
    same(&extract("RMTHOST h, MGRPORT 1, COMPRESS"), &extract("rmthost H compress mgrport 1"));
    let ddl = |a: &str, b: &str| format!("DDL INCLUDE {a} EXCLUDE {b}\n{MAP}");
    differs(&ddl("ALL", "MAPPED"), &ddl("MAPPED", "ALL"), "changed DDL INCLUDE MAPPED EXCLUDE ALL");
    let calls = |a: &str, b: &str| {
        format!("MAP hr.a, TARGET dr.a, SQLEXEC (SPNAME {a}), SQLEXEC (SPNAME {b});")
    };
    versions(&calls("p", "q"), &calls("q", "p")).run("diff old new").expect(1, "different options");
}

#[test]
fn what_is_no_change_is_still_named() {
    let project = versions(MAP, &format!("REPORTCOUNT EVERY 5 MINUTES\n{MAP}\nIGNOREDELETES"));
    project
        .run("diff old new")
        .expect(0, "Harmless to data: REPORTCOUNT EVERY 5 MINUTES (added, new/r.prm:3).")
        .expect(0, "With no effect on any table: IGNOREDELETES (added, new/r.prm:5).");
    assert_eq!(listed(&project, "noted").len(), 2);
    let many = "REPORT AT 01:00\n".repeat(6) + "EOFDELAY 2\n" + MAP;
    versions(MAP, &many).run("diff old new").expect(0, "2 more statements of EOFDELAY and REPORT.");
}

#[test]
fn a_wildcard_with_no_listed_table_still_has_its_settings_compared() {
    let tables = "MAP hr.x*, TARGET dr.*;\n=== hr.sql\nCREATE TABLE hr.a (id NUMBER);\n";
    versions(tables, &format!("IGNOREDELETES\n{tables}")).run("diff old new").expect(1, "HR.X*");
}

#[test]
fn a_changed_secret_is_told_and_not_shown() {
    for line in [
        "USERID ggs, PASSWORD hunter1",
        "USERID ggs/hunter1@db",
        "SQLEXEC 'alter user x identified by hunter1'",
        "MAP a.b, TARGET c.b, SQLEXEC (ID q, QUERY 'alter user x identified by hunter1');",
    ] {
        let old = format!("=== r.prm\nREPLICAT r\n{line}\n");
        same(&old, &old.replace("REPLICAT", "replicat"));
        let project = versions(&old, &old.replace("hunter1", "hunter2"));
        for (format, words) in [
            ("text", "masked text differs"),
            ("markdown", "masked text differs"),
            ("json", "\"secret_changed\":true"),
        ] {
            let run = project.run(&format!("diff old new --output-format {format}"));
            assert!(!run.expect(1, words).stdout.contains("hunter"), "{}", run.stdout);
        }
    }
}

#[test]
fn text_that_hides_a_difference_is_never_unchanged() {
    let conditional = format!("{{% if x %}}\nDDL INCLUDE ALL\n{{% endif %}}\n{MAP}");
    versions(&conditional, &conditional).run("diff old new").expect(1, "template");
    let set = |value: &str| format!("{{% set n = '{value}' %}}\nSOURCEDEFS {{{{ n }}}}\n{MAP}");
    let run = versions(&set("hunter1"), &set("hunter2")).run("diff old new");
    assert!(!run.expect(1, "a template tag differs").stdout.contains("hunter"));
    versions(MAP, &format!("// note\n{MAP}")).run("diff old new").expect(1, "syntax error");

    let project = versions("", "");
    for (version, byte) in [("old", 0xE9), ("new", 0xE8)] {
        let start = b"REPLICAT r\nMAP hr.a, TARGET dr.a, WHERE (n = '";
        project.write(format!("{version}/r.prm"), [&start[..], &[byte], b"');\n"].concat());
    }
    project.run("diff old new").expect(1, "2 statements could not be compared");
}

#[test]
fn a_process_comes_goes_or_changes_environment() {
    let (r, idle) = (replicat("r", MAP), replicat("idle", ""));
    assert_eq!(listed(&versions(&r, &(r.clone() + &idle)), "processes"), ["added new/idle.prm"]);
    let manager = r.clone() + "=== mgr.prm\nPORT 7809\n";
    versions(&manager, &r).run("diff old new").expect(1, "Manager in old/mgr.prm is removed");

    let below = |folder: &str, files: &str| files.replace("=== ", &format!("=== {folder}/"));
    versions(&below("test", &r), &below("prod", &r))
        .run("diff old new")
        .expect(1, "Replicat R in old/test/r.prm moves to new/prod/r.prm");
    let parked = versions(&(r.clone() + &idle), &(below("off", &r) + &idle));
    assert_eq!(listed(&parked, "processes"), ["moved new/off/r.prm"]);
    versions(&r, &below("dirprm", &r)).run("diff old new").expect(0, "the same environment");
}

#[test]
fn a_column_that_the_definitions_lose_is_a_change() {
    let with = |columns: &str| {
        format!("{MAP}\n=== dr.sql\nCREATE TABLE dr.a (id NUMBER PRIMARY KEY, {columns});\n")
    };
    versions(&with("a DATE, b CHAR(9)"), &with("b CHAR(3)"))
        .run("diff old new")
        .expect(1, "was DR.A.A DATE and DR.A.B CHAR(9), now DR.A.B CHAR(3)");
    same(&with("a DATE, b CHAR(9)"), &with("b char(9), a date"));
}

#[test]
fn an_alias_or_a_host_that_the_tables_show_is_not_counted_again() {
    let login = |alias| format!("=== r.prm\nREPLICAT r\nUSERIDALIAS {alias}\n{MAP}\n{OTHER}\n");
    let host = |host| extract(&format!("RMTHOST {host}\nRMTTRAIL aa\nTABLE hr.a;\nTABLE hr.b;"));
    for (old, new, total) in [
        (login("a"), login("b"), "2 changes."),
        (login("a"), login("b DOMAIN d"), "3 changes."),
        (login("a"), login("a DOMAIN d"), "1 change."),
        (host("a, MGRPORT 1"), host("b, MGRPORT 1"), "2 changes."),
        (host("a, MGRPORT 1"), host("b, MGRPORT 2"), "3 changes."),
        (host("a, USER u, PASSWORD x"), host("b, USER u, PASSWORD y"), "3 changes."),
    ] {
        versions(&old, &new).run("diff old new").expect(1, total);
    }
}

#[test]
fn a_file_that_a_parameter_names_is_compared_or_named() {
    for (parameter, file) in [
        ("CHARMAP map.txt", "map.txt"),
        ("TARGETDB LIBFILE libggjava.so SET property=dirprm/k.props", "k.props"),
        ("SETENV (GGS_USEREXIT_CONF = \"dirprm/k.properties\")", "k.properties"),
    ] {
        let process = replicat("r", &format!("{parameter}\n{MAP}"));
        let with = |text| format!("{process}=== {file}\n{text}\n");
        let run = |old: &str, new: &str| versions(old, new).run("diff old new");
        let same = run(&with("a"), &with("a"));
        assert!(!same.expect(0, "No change").stdout.contains(file));
        run(&with("a"), &with("b")).expect(1, &format!("What differs in new/{file} was not"));
        run(&with("a"), &process).expect(0, "not in both versions").expect(0, file);
    }
}

#[test]
fn the_order_of_keycols_counts_where_range_hashes_them() {
    let map = |key, hashed| {
        format!("MAP hr.a, TARGET dr.a, KEYCOLS ({key}), FILTER (@RANGE (1, 2{hashed}));")
    };
    versions(&map("a, b", ""), &map("b, a", "")).run("diff old new").expect(1, "order of columns");
    same(&map("a, b", ""), &map("A, B", ""));
    same(&map("a, b", ", a"), &map("b, a", ", a"));
}
