//! Text that is mistyped or was not read proves nothing, and hides no other fault.

use crate::common::Project;

const REPLICAT: &str = "REPLICAT r\nUSERIDALIAS t\n";
const MAP: &str = "MAP a.a, TARGET c.a;";

fn rules(text: &str) -> Vec<String> {
    let findings = Project::new(text).findings("");
    findings.iter().map(|finding| finding.split(' ').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn nothing_is_said_to_cover_nothing_over_mistyped_text() {
    let extract = "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.a;\n";
    for (rule, file) in [
        (
            "handlecollisions-no-effect",
            format!("{REPLICAT}HANDLECOLLISIONS\n%\nNOHANDLECOLLISIONS"),
        ),
        ("switch-no-effect", format!("{REPLICAT}{MAP}\nGETTRUNCATES\n%")),
        ("switch-no-effect", format!("{REPLICAT}{MAP}\nREPERROR (60, RETRYOP)\n%")),
        ("exclude-no-effect", format!("{extract}TABLEEXCLUDE b.t\n%")),
        ("missing-parameter", format!("{REPLICAT}%")),
        ("trail-without-tables", format!("{extract}EXTTRAIL bb\n%")),
    ] {
        let reports = |line| rules(&file.replace('%', line)).iter().any(|it| it == rule);
        for line in [
            "MPA b.*, TARGET c.*;",
            "MAPb.*, TARGET c.*;",
            "b.*, TARGET c.*;",
            "TABEL b.*;",
            "INCLUD maps",
            "INCLUDE lost.inc",
            "REPORTCOUNT EVERY 1 HOURS &\nMAP b.*, TARGET c.*;",
        ] {
            assert!(!reports(line), "{rule} over {line}");
        }
        for line in ["", "NEWTHING 4", "_HIDDEN 1.5"] {
            assert!(reports(line), "no {rule} over {line}");
        }
    }
}

#[test]
fn the_options_after_a_syntax_error_are_checked() {
    let (syntax, unknown) = ("syntax-error", "unknown-option");
    for (options, expected) in [
        ("COLMAP (USEDEFAULTS x = ), KEYCOL (id)", &[syntax, unknown][..]),
        ("COLMAP (x = ), WHERE (a IS NULL), KEYCOLS ()", &[syntax, syntax, syntax]),
        ("WHERE (a = ), COLMAP (x = @NOSUCH (y))", &[syntax, "unknown-function"]),
        ("MAPEXCEPTION (TARGET c.x, COLMAP (x = )), KEYCOL (id)", &[syntax, unknown]),
        // With a parenthesis too many or too few, it is in doubt where an option ends.
        ("COLMAP (x = ), y = 1), KEYCOLS (id)", &[syntax]),
        ("COLMAP (x = , KEYCOLS (id)", &[syntax]),
    ] {
        assert_eq!(
            rules(&format!("{REPLICAT}MAP a.a, TARGET c.a, {options};")),
            expected,
            "{options}"
        );
    }
}

#[test]
fn unknown_text_widens_a_scope_in_the_baseline() {
    for (above, below) in
        [("HANDLECOLLISIONS", "NOHANDLECOLLISIONS"), ("REPERROR (1, IGNORE)", "REPERROR RESET")]
    {
        let file = |inside: &str, after: &str| {
            format!("=== r.prm.j2\n{REPLICAT}{above}\n{MAP}\n{inside}\n{below}\n{after}\n")
        };
        let project = Project::new(&file("", ""));
        for inside in ["{{ more }}", "{{ more }}\n{{ yet_more }}"] {
            project.run("check --write-baseline").expect(0, "Wrote");
            project.add(&file(inside, ""));
            project.run("check").expect(1, "New since the baseline: (unknown text)");
        }
        project.add(&file("{{ more }}", "{{ outside }}"));
        project.run("check").expect(0, "nothing to report");
    }
}

#[test]
fn a_suppression_for_some_tables_does_not_accept_unknown_text() {
    let run = |tables: &str| {
        Project::new(&format!(
            "=== r.prm.j2\n{REPLICAT}-- gglint: ignore[handlecollisions-enabled] for {tables} reload\n\
             HANDLECOLLISIONS\n{MAP}\n{{{{ more }}}}\nNOHANDLECOLLISIONS"
        ))
        .run("check")
    };
    run("a.a").expect(1, "this comment does not accept *.*");
    run("*.*").expect(0, "1 finding is suppressed");
}

#[test]
fn the_summary_does_not_blame_an_include_for_a_limit() {
    let nested = format!("{REPLICAT}{MAP}\nMAP a.b, TARGET c.b, WHERE {};", "(".repeat(5000));
    let run = Project::new(&nested).run("check --output-format concise");
    run.expect(1, "limit-exceeded").expect(1, "Reading stopped at a limit at r.prm:4");
    assert!(!run.stdout.contains("Supply the include"));
}

#[test]
fn a_suppression_over_mistyped_text_is_not_called_unused() {
    let is_unused = |rule, line| {
        let found = rules(&format!("{REPLICAT}-- gglint: ignore[{rule}] a log\n{line}\n{MAP}"));
        found.iter().any(|it| it == "suppression-unused")
    };
    assert!(!is_unused("keyless-table", "MPA a.b, TARGET c.b;"));
    assert!(!is_unused("keyless-table", "INCLUDE lost.inc"));
    assert!(is_unused("keyless-table", "MAP a.b, TARGET c.b;"));
    assert!(is_unused("unknown-option", "MPA a.b, TARGET c.b;"));
}
