//! `gglint init`.

use crate::check::{MAP, SCHEMA, replicat};
use crate::common::{Project, Run};

#[test]
fn it_changes_no_finding_where_the_definitions_were_found_already() {
    let project = Project::new(&(replicat("r1", "MAP shop.*, TARGET dr.*;") + SCHEMA));
    let before = project.findings("");
    project.run("init --release 19c").expect(0, "Wrote gglint.toml for 1 parameter file");
    assert!(project.read("gglint.toml").contains("\nrelease = \"19\"\n"));
    assert_eq!(project.findings(""), before);
}

#[test]
fn it_names_definitions_that_lie_elsewhere_and_tells_the_sides_apart() {
    let project = Project::new(
        "=== db/source/shop.sql\nCREATE TABLE shop.item (id NUMBER PRIMARY KEY);
=== db/shop_tgt.sql\nCREATE TABLE dr.item (id NUMBER);",
    );
    project.write("ogg/prm/r1.prm", replicat("r1", MAP));
    project.run("check").expect(0, "no table definition");
    project.run("init").expect(0, "Wrote");
    let settings = project.read("gglint.toml");
    assert!(
        settings.contains("\nsource = [\"db/source\"]\ntarget = [\"db/shop_tgt.sql\"]\n"),
        "{settings}"
    );
    project.run("check").expect(1, "keyless-table");
}

#[test]
fn inside_dirprm_it_writes_to_the_home() {
    let project = Project::new(&format!("=== dirprm/r1.prm\n{}", replicat("r1", MAP)));
    Run::of(project.command("init").current_dir(project.path("dirprm")))
        .expect(0, "Wrote ../gglint.toml");
    project.run("check").expect(0, "Checked 1 file");
}

#[test]
fn it_needs_parameter_files_and_overwrites_nothing() {
    let project = Project::new("");
    project.run("init").expect(2, "no parameter file");
    project.add(&(replicat("r1", MAP) + "=== gglint.toml\n# mine"));
    project.run("init").expect(2, "gglint.toml already");
    assert_eq!(project.read("gglint.toml"), "# mine");
}
