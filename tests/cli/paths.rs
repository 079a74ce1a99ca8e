//! Paths as people type them, above all on Windows.

use crate::common::Project;

const FILES: &str = "=== gglint.toml\n\
    === dirprm/r.prm\nREPLICAT r\nUSERIDALIAS t\nINCLUDE ./dirprm/on.inc\nMAP a.t, TARGET b.t;\n\
    === dirprm/on.inc\nHANDLECOLLISIONS\n\
    === dirprm/e.prm\nEXTRACT e\nUSERIDALIAS s\nCHECKPARAMS\nEXTTRAIL aa\nTABLE a.t;\n";
const IN_REPLICAT: &str = "dirprm/on.inc:1 handlecollisions-unbounded";

#[test]
fn a_wildcard_that_the_shell_left_is_expanded() {
    let project = Project::new(FILES);
    assert_eq!(project.findings("dirprm/r*.prm"), [IN_REPLICAT]);
    assert_eq!(project.findings("*/?.prm"), project.findings(""));
    project.run("explain dirprm/r*.prm").expect(0, "A.T");
    assert_eq!(project.run("format --check dirprm/*.prm").status, 0);
    project.run("check dirprm/x*.prm").expect(2, "dirprm/x*.prm");
}

#[test]
fn a_wildcard_in_an_option_is_not_taken_for_a_path() {
    let project = Project::new(&format!("{FILES}=== a.txt\n"));
    project.run("explain --table a.*").expect(0, "A.T");
}

#[test]
fn a_backslash_in_the_configuration_is_a_separator_everywhere() {
    let project = Project::new(&format!("{FILES}=== ddl/t.sql\nCREATE TABLE a.t (x NUMBER);\n"));
    for config in [
        "exclude = ['dirprm/r*.prm']\ndefs.source = 'ddl/*.sql'",
        "defs.source = './ddl/t.sql'\n[[files]]\nmatch = 'dirprm/e.prm'\nprocess = 'replicat'",
    ] {
        project.write("gglint.toml", "");
        let without = project.findings("");
        project.write("gglint.toml", config);
        let expected = project.findings("");
        assert_ne!(expected, without);
        project.write("gglint.toml", config.replace('/', "\\"));
        assert_eq!(project.findings(""), expected, "{config}");
    }
}

#[cfg(windows)]
mod windows {
    use super::*;
    use crate::common::Run;

    #[test]
    fn every_spelling_of_a_path_names_the_same_file() {
        let project = Project::new(FILES);
        let full = project.path("dirprm").join("r.prm").display().to_string();
        for path in [
            r"dirprm\r.prm",
            r".\DIRPRM\R.PRM",
            r"DirPrm\R*.PRM",
            r"dirprm\r.prm DIRPRM/r.prm",
            &full,
            &full.to_lowercase(),
            &full.to_uppercase().replace("R.PRM", "R*.PRM"),
            // Without its drive letter.
            &full[2..],
        ] {
            assert_eq!(project.findings(path), [IN_REPLICAT], "{path}");
        }
    }

    #[test]
    fn the_working_folder_may_be_typed_in_another_case() {
        let project = Project::new(FILES);
        let mut command = project.command("check --output-format concise");
        command
            .arg(project.path("dirprm"))
            .current_dir(project.root.to_string_lossy().to_uppercase());
        let run = Run::of(&mut command);
        assert!(run.stdout.starts_with("dirprm/e.prm:3"), "{run:#?}");
    }

    #[test]
    fn an_include_in_another_case_is_read_and_fixed_once() {
        let project = Project::new(FILES);
        let replicat = project.read("dirprm/r.prm");
        project.write("dirprm/r.prm", replicat.replace("./dirprm/on.inc", r".\DIRPRM\On.INC"));
        project.write(
            "dirprm/s.prm",
            replicat.replace("REPLICAT r", "REPLICAT s").replace("b.t", "c.t"),
        );
        assert_eq!(project.findings("dirprm/on.inc"), [IN_REPLICAT]);

        project.write("dirprm/on.inc", "BATCHSQLL\r\n");
        project.run("check --fix --unsafe-fixes dirprm/r.prm dirprm/s.prm");
        assert_eq!(project.read("dirprm/on.inc"), "BATCHSQL\r\n");
        let names = std::fs::read_dir(project.path("dirprm")).unwrap();
        assert!(names.flatten().any(|file| file.file_name() == "on.inc"));
    }
}
