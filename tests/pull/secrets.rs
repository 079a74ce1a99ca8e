//! Secrets stay off the disk, and masking changes no finding.

use crate::common::Project;
use crate::snapshot::REPORT;
use crate::{east, pull};

const LOGIN_MACRO: &str =
    "MACRO #enter PARAMS (#who, #word) BEGIN\nUSERID #who, PASSWORD #word\nEND;\n";

/// Statements with secrets, and whether `clear-text-password` reports each.
pub fn forms() -> Vec<(String, bool)> {
    let forms = [
        ("USERID gg, PASSWORD Xyzzy9", true),
        ("userid gg password \"Xyzzy 9\", SYSDBA", true),
        ("USERID gg, PASSWORD Xyzzy(9'", true),
        ("USERID gg/Xyzzy9@db", true),
        ("USERID gg, &\n  PASSWORD &\n  Xyzzy9 -- was Xyzzy8", true),
        ("USERID gg, PASSWORD XyzzyAAB, AES256, ENCRYPTKEY k1", false),
        ("USERID gg, PASSWORD XyzzyAAB, ENCRYPTKEY DEFAULT", true),
        ("USERID gg, PASSWORD ?Xyzzy", false),
        ("USERID gg, PASSWORD <Xyzzy>", false),
        ("USERID gg, PASSWORD ${Xyzzy}", false),
        ("SETENV (PGPASSWORD = 'Xyzzy9')\nUSERIDALIAS a", true),
        ("SETENV (API_TOKEN=\"Xyzzy9\")\nUSERIDALIAS a", false),
        ("USERIDALIAS a\nSQLEXEC 'alter user a identified by Xyzzy9'", false),
        ("USERIDALIAS a\n-- USERID gg, PASSWORD Xyzzy9", true),
        ("USERIDALIAS a\n-- sqlplus gg/Xyzzy@db", true),
        ("USERIDALIAS a\n-- USERID gg, PASSWORD XyzzyAAB, ENCRYPTKEY DEFAULT", true),
        ("USERIDALIAS a\n-- USERID gg, PASSWORD XyzzyAAB, AES256, ENCRYPTKEY k1", false),
        ("USERIDALIAS a\n-- The password is Xyzzy, for now.", false),
        (
            "-- gglint: ignore[clear-text-password, keyless-table] lab\nUSERID gg, PASSWORD Xyzzy9",
            false,
        ),
        ("USERIDALIAS a\nMAP a.b, TARGET c.d, COLMAP (USEDEFAULTS, user_pass = 'Xyzzy9');", false),
        (
            "USERIDALIAS a\nMAP a.b, TARGET c.d, COLMAP (pwd = @STRCAT('Xyzzy', id, 'Xyzzy'), password = old);",
            false,
        ),
        ("INCLUDE login.inc\n#enter(gg,Xyzzy9)", true),
        ("INCLUDE login.inc\n#enter (gg, Xyzzy9);", true),
        ("MACRO #word BEGIN\nXyzzy9\nEND;\nUSERID gg, PASSWORD #word()", true),
    ];
    let file = |form| format!("REPLICAT r\n{form}\nMAP hr.jobs, TARGET dr.jobs;\n");
    forms.into_iter().map(|(form, is_reported)| (file(form), is_reported)).collect()
}

/// A project whose `repo` has the same Replicat as the snapshot in `snapshot`.
pub fn repo_and_snapshot(text: &str) -> Project {
    let (project, west) = (Project::new(""), crate::west());
    let text = text.replacen("REPLICAT r\n", "REPLICAT rord\n", 1);
    west.replicat("RORD", "ro", &text);
    west.file("login.inc", LOGIN_MACRO);
    project.write("repo/dirprm/RORD.prm", text);
    project.write("repo/dirprm/login.inc", LOGIN_MACRO);
    pull(&project, &west, "snapshot").expect(0, "Pulled");
    project
}

#[test]
fn a_masked_file_has_the_findings_of_the_real_one() {
    let mut wrong = Vec::new();
    for (text, is_reported) in forms() {
        let project = repo_and_snapshot(&text);
        let [real, masked] = ["repo", "snapshot"].map(|folder| {
            let options = "--release 19 --database oracle --mode classic";
            let mut found = project.findings(&format!("{folder} {options}"));
            // Only a snapshot is known to be deployed text.
            found.retain(|it| !it.contains("leftover-placeholder"));
            found.join("\n").replace(folder, "")
        });
        if real != masked || masked.contains("clear-text-password") != is_reported {
            let saved = project.read("snapshot/dirprm/RORD.prm");
            wrong.push(format!("{text}{real}\n{saved}{masked}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_report_and_a_call_of_an_unfetched_macro_lose_their_secrets() {
    let (project, east) = (Project::new(""), east());
    let text = "EXTRACT eord\nINCLUDE lib.mac\n#enter(gg, Xyzzy7)\nSETENV (PGPASSWORD='Xyzzy8')\n";
    east.extract("EORD", "so", text);
    let echo = "Set environment variable (PGPASSWORD=Xyzzy8)\nERROR   OGG-00303  Bad value Xyzzy8.\n\
                USERID old, PASSWORD Xyzzy1\nOGG-01234  Cannot reach wss://net:Xyzzy2@localhost/x.\n";
    east.report("extracts", "EORD", &format!("{REPORT}{text}{echo}"));
    pull(&project, &east, "s").expect(1, "1 report");
    assert!(project.read("s/dirprm/dirrpt/EORD.rpt").starts_with(REPORT));
}
