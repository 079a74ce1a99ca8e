use crate::common::Project;

#[test]
fn nothing_to_check_is_a_failure() {
    let project = Project::new("=== notes.txt\n");
    project.run("check").expect(2, "no parameter file");
    project.run("check missing.prm").expect(2, "missing.prm");
}
