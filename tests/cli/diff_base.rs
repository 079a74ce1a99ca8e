use crate::common::{Project, Run};
use crate::diff::changes_in;

fn committed(files: &str) -> Project {
    let project = Project::new(files);
    for step in ["init -q", "add -A", "commit -qm first"] {
        project.git(step);
    }
    project
}

const TWO: &str = "=== dirprm/ra.prm\nREPLICAT ra\nMAP hr.a, TARGET dr.a;\nMAP hr.b, TARGET dr.b;\n\
                   === dirprm/rb.prm\nREPLICAT rb\nMAP oe.c, TARGET dr.c;\n";

fn changes(project: &Project, args: &str) -> Vec<String> {
    changes_in(&project.run(&format!("diff --base HEAD --output-format json {args}")))
}

#[test]
fn added_deleted_and_renamed_files_compare_from_a_subfolder() {
    let project = committed(TWO);
    project.run("diff --base HEAD").expect(0, "No change");
    project.git("mv dirprm/ra.prm dirprm/rx.prm");
    project.git("rm -q dirprm/rb.prm");
    project.add("=== dirprm/rc.prm\nREPLICAT rc\nMAP fin.d, TARGET dr.d;\n");
    let index = std::fs::read(project.path(".git/index")).unwrap();

    let run = Run::of(project.command("diff --base HEAD").current_dir(project.path("dirprm")));
    run.expect(1, "1 table stops being applied\n  Replicat RB in rb.prm\n    old line 2  OE.C");
    assert_eq!(changes(&project, ""), ["stopped OE.C", "started FIN.D"]);
    assert_eq!(changes(&project, "dirprm/rx.prm"), [""; 0]);
    assert_eq!(changes(&project, "dirprm/rb.prm"), ["stopped OE.C"]);
    assert_eq!(std::fs::read(project.path(".git/index")).unwrap(), index);
    assert!(!project.path("dirprm/rb.prm").exists());
}

#[test]
fn a_named_file_still_sees_a_move() {
    let project = committed(TWO);
    project.add(&(TWO.replace("MAP hr.b, TARGET dr.b;\n", "") + "MAP hr.b, TARGET dr.b;\n"));
    assert_eq!(changes(&project, "dirprm/ra.prm"), ["moved HR.B"]);
}

#[test]
fn named_definitions_come_from_each_version() {
    let project =
        committed(&format!("{TWO}=== db/hr.sql\nCREATE TABLE hr.a (id NUMBER PRIMARY KEY);\n"));
    project.write("db/hr.sql", "CREATE TABLE hr.a (id NUMBER);\n");
    for defs in ["db/hr.sql", "HR=db/*.sql"] {
        assert_eq!(changes(&project, &format!("--defs {defs}")), ["key HR.A all columns (ID)"]);
    }
}

#[test]
fn files_that_git_ignores_serve_both_versions() {
    let project = committed(
        "=== .gitignore\nexports/\nlogin.inc\n=== gglint.toml\n[defs]\nsource = 'exports/*.sql'\n\
         === exports/hr.sql\nCREATE TABLE hr.a (id NUMBER);\n=== login.inc\nUSERIDALIAS dr\n\
         === r.prm\nREPLICAT r\nINCLUDE login.inc\nMAP hr.*, TARGET dr.*;\n",
    );
    project.run("diff --base HEAD").expect(0, "login.inc and exports/hr.sql");
}

#[test]
fn a_submodule_is_read_at_its_own_commit() {
    let project = Project::new(TWO);
    for step in ["init -q", "add -A", "commit -qm first"] {
        project.git(&format!("-C dirprm {step}"));
    }
    for step in ["init -q", "add -A", "commit -qm first"] {
        project.git(step);
    }
    project.add("=== dirprm/rb.prm\nREPLICAT rb\n");
    assert_eq!(changes(&project, ""), ["stopped OE.C"]);
}

#[test]
fn a_revision_is_only_ever_data() {
    let project = committed(TWO);
    for revision in ["nope", "--output=made", "$(>made)", "HEAD;>made", "HEAD..HEAD", ""] {
        project.run(&format!("diff --base={revision}")).expect(2, "git knows no revision");
    }
    assert!(!project.path("made").exists());
    project.run("diff --base HEAD gone").expect(2, "gone is neither on disk nor in HEAD");
    let outside = Project::new(TWO);
    let mut command = outside.command("diff --base HEAD");
    command.env("GIT_CEILING_DIRECTORIES", outside.root.parent().unwrap());
    Run::of(&mut command).expect(2, "needs a git repository");
}

#[test]
fn a_named_file_shows_the_processes_that_it_serves() {
    let files = "=== site/dirprm/r.prm\nREPLICAT r\nINCLUDE ../../common/a.inc\n\
                 MAP hr.a, TARGET hr.a;\n=== common/a.inc\nGETDELETES\n\
                 === site/dirsql/a.sql\nCREATE TABLE hr.a (id NUMBER UNIQUE);\n\
                 === gglint.toml\nrelease = '12.3'\n\
                 === other/o.prm\nREPLICAT o\nMAP oe.c, TARGET oe.c;\n";
    let (table, keyless) = ("CREATE TABLE hr.a (id NUMBER);\n", "key HR.A all columns (ID)");
    for (path, text, named, change) in [
        ("site/dirsql/a.sql", table, "site/dirsql/a.sql", keyless),
        ("site/dirsql/a.sql", table, "site/dirsql", keyless),
        ("gglint.toml", "release = '19'\n", "gglint.toml", keyless),
        ("site/GLOBALS", "NOALLOWNULLABLEKEYS\n", "site/GLOBALS", keyless),
        ("common/a.inc", "IGNOREDELETES\n", "common", "switch HR.A IGNOREDELETES"),
    ] {
        let project = committed(files);
        project.write(path, text);
        assert_eq!(changes(&project, named), [change], "{named}");
        project.run("diff --base HEAD other").expect(0, "No change");
    }
    let project = committed(&format!("{files}=== loose/x.sql\nCREATE TABLE x.y (id NUMBER);\n"));
    project.run("diff --base HEAD loose/x.sql").expect(2, "no process reads loose/x.sql");
}

#[test]
fn a_move_to_another_environment_is_seen_from_either_end() {
    let project = committed(
        "=== test/dirprm/r.prm\nREPLICAT r\nMAP hr.a, TARGET dr.a;\n\
         === prod/dirprm/GLOBALS\nGGSCHEMA gg\n",
    );
    project.git("mv test/dirprm/r.prm prod/dirprm");
    for named in ["", "prod", "prod/dirprm/r.prm", "test/dirprm/r.prm"] {
        project.run(&format!("diff --base HEAD {named}")).expect(1, "moves to prod/dirprm/r.prm");
    }
}

#[test]
fn an_unreadable_file_stops_only_the_comparisons_that_need_it() {
    let project = committed(TWO);
    let file = std::fs::File::create(project.path("dirprm/rb.prm")).unwrap();
    file.set_len(gglint_source::MAX_FILE_BYTES + 1).unwrap();
    let unrelated = project.run("diff --base HEAD dirprm/ra.prm");
    unrelated.expect(0, "Could not be read, so not compared: dirprm/rb.prm");
    for named in ["", "dirprm", "dirprm/rb.prm"] {
        project.run(&format!("diff --base HEAD {named}")).expect(2, "dirprm/rb.prm");
    }
}

#[test]
fn a_handler_s_properties_are_compared_with_the_revision() {
    let process =
        "=== dirprm/rk.prm\nREPLICAT rk\nTARGETDB LIBFILE j.so SET property=dirprm/k.props\n";
    let project = committed(&format!("{TWO}{process}=== dirprm/k.props\ntopic=a\n"));
    project.write("dirprm/k.props", "topic=b\n");
    for named in ["", "dirprm/rk.prm"] {
        project
            .run(&format!("diff --base HEAD {named}"))
            .expect(1, "What differs in dirprm/k.props");
    }
    project.run("diff --base HEAD dirprm/ra.prm").expect(0, "No change");
}
