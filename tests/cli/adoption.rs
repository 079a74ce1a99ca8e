//! A team turns gglint on, from `init` to the first fault that it catches.

use std::path::Path;

use crate::common::Project;

#[test]
fn from_init_to_a_caught_and_fixed_commit() {
    let project = Project::new("");
    project.copy_from(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"));
    std::fs::remove_file(project.path("gglint.toml")).unwrap();
    let billing = |scope| {
        format!(
            "REPLICAT rbill\nUSERIDALIAS billing\nMAP bill.rate, TARGET bill_dr.rate;\n\
             {scope}MAP bill.invoice, TARGET bill_dr.invoice;\n"
        )
    };
    project.write("billing/dirprm/rbill.prm", billing(""));
    project.git("init --quiet");

    project.run("init --release 19").expect(0, "Wrote gglint.toml");
    project.run("check").expect(1, "handlecollisions-unbounded").expect(1, "keyless-lob-table");
    project.run("check --write-baseline").expect(0, "Wrote gglint-baseline.jsonl");
    project.git("add .");
    project.git("commit --quiet -m adopt");
    project.run("check").expect(0, "nothing to report");

    project.write("billing/dirprm/rbill.prm", billing("HANDLECOLLISIONS\n"));
    project.git("commit --quiet -am reload");
    project.run("check").expect(1, "covers BILL.INVOICE");
    assert_eq!(project.findings(""), ["billing/dirprm/rbill.prm:4 handlecollisions-unbounded"]);
    let diff = project.run("diff --base HEAD~1").stdout;
    assert!(diff.contains("collision handling") && diff.contains("BILL.INVOICE"), "{diff}");
    assert!(!diff.contains("BILL.RATE"), "{diff}");

    let accepted = project.read("standby/dirprm/rshop.prm");
    project.run("check --fix").expect(1, "handlecollisions-enabled");
    project.run("check --diff --unsafe-fixes").expect(1, "\n-HANDLECOLLISIONS\n");
    project.run("check --fix --unsafe-fixes").expect(0, "nothing to report");
    assert!(!project.run("diff --base HEAD~1").stdout.contains("BILL.INVOICE"));
    assert_eq!(project.read("standby/dirprm/rshop.prm"), accepted);
}
