//! Helpers for this group's tests, and the tests that span several of its rules.

/// A clean Replicat file with `lines` from line 3.
pub fn replicat(lines: &str) -> String {
    crate::testing::replicat(&format!("{lines}\nMAP shop.item, TARGET shop_dr.item;"))
}

/// A clean Extract file with `lines` from line 4.
pub fn extract(lines: &str) -> String {
    crate::testing::extract(&format!("{lines}\nTABLE shop.item;"))
}

pub fn on(release: &str, project: &str) -> String {
    format!("{project}=== gglint.toml\nrelease = \"{release}\"\n")
}

/// The names of the rules of this group that report, in the order of their findings.
pub fn rules_in(project: &str) -> Vec<&'static str> {
    let names = crate::testing::all(project).into_iter().map(|found| found.rule);
    let is_own = |name: &&str| super::RULES.iter().any(|rule| rule.name == *name);
    names.filter(|name| is_own(name) || *name == "syntax-error").collect()
}

#[test]
fn a_statement_with_two_faults_reports_both() {
    for (line, rules) in [
        ("DISCARDFILE a, APEND, MEGABYTES 5000", ["unknown-option", "invalid-argument"]),
        (
            "DISCARDFILE a, MAXBYTES x, APPEND, PURGE",
            ["invalid-argument", "conflicting-parameters"],
        ),
        ("DDL\nDDL INCLUDE MAPED", ["repeated-parameter", "unknown-option"]),
        ("REPORTCOUNTS EVERY 30", ["unknown-parameter", "invalid-argument"]),
        ("MAP a.b, TARGET c.d, KEYCOL (x), COLMAP (y = );", ["unknown-option", "syntax-error"]),
    ] {
        assert_eq!(rules_in(&replicat(line)), rules, "{line}");
    }
}

#[test]
fn a_stray_parenthesis_is_one_finding() {
    let line = "MAP a.b, TARGET c.d, COLMAP (x = @IF (y, 1)), other = 2);";
    assert_eq!(rules_in(&replicat(line)), ["syntax-error"]);
}

#[test]
fn a_nonstop_source_has_four_parts() {
    assert_eq!(rules_in(&replicat("MAP \\EAST.$DATA1.SHOP.ITEM, TARGET c.d;")), [""; 0]);
    assert_eq!(rules_in(&replicat("MAP east.data1.shop.item, TARGET c.d;")), ["syntax-error"]);
}

fn map(option: &str) -> String {
    replicat(&format!("MAP a.b, TARGET c.d, {option};"))
}

#[test]
fn each_fault_differs_from_a_clean_twin_in_one_value() {
    let conflict = "RESOLVECONFLICT (UPDATEROWEXISTS, (#, USEDELTA), (DEFAULT, OVERWRITE))";
    for (file, bad, good) in [
        (replicat("BEGIN 2026-03-01 10:00\nEND 2026-03-01 #"), "9:00", "11:00"),
        (replicat("REPERROR (PROCEDURE, #)"), "EXCEPTION", "DISCARD"),
        (
            extract("UPDATERECORDFORMAT FULL\nTABLE a.b;\nEXTTRAIL ab, FORMAT RELEASE #"),
            "11.2",
            "19.1",
        ),
        (format!("#CHARSET UTF-8\n{}", replicat("")), "\u{feff}", ""),
        (
            "=== mgr.prm\nPORT 7809\nPURGEOLDEXTRACTS a*, MINKEEPFILES 9#".into(),
            ", MINKEEPDAYS 1",
            "",
        ),
        (map("FILTER (@RANGE (#, 2))"), "3", "2"),
        (map("COLMAP (x = @DATE ('YYYY #', 'JTS', y))"), "HH24", "HH"),
        (map("COLMAP (x = #)"), "@STRUP (@DBFUNCTION ('USER'))", "@DBFUNCTION ('USER')"),
        (map("SQLEXEC (SPNAME look#)"), "", ", NOPARAMS"),
        (map("SQLEXEC (SPNAME a.look#, NOPARAMS)"), "", ", ID look"),
        (map(conflict), "sums", "sums, COLS (x)"),
        (map("THREADRANGE (1-3), HANDLECOLLISIONS THREADS (#)"), "4", "3"),
    ] {
        assert_eq!(rules_in(&file.replace('#', bad)).len(), 1, "{file}");
        assert_eq!(rules_in(&file.replace('#', good)), [""; 0], "{file}");
    }
}
