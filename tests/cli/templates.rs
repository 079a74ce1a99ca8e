//! Ansible templates, checked with their variables.

use crate::common::Project;

const ROLE: &str = "
=== roles/ogg/defaults/main.yml
reloading: no
=== inventories/prod/group_vars/all.yml
schema: dr
tables: [a, b]
=== inventories/test/group_vars/all/main.yml
schema: dr
reloading: yes
tables: [a]
=== roles/ogg/templates/extract.prm.j2
EXTRACT eord
USERIDALIAS source
EXTTRAIL ./dirdat/or
{% for table in tables %}
TABLE oe.{{ table }};
{% endfor %}
=== roles/ogg/templates/replicat.prm.j2
REPLICAT rord
USERIDALIAS target
{% if reloading %}
HANDLECOLLISIONS
{% endif %}
{% for table in tables %}
MAP oe.{{ table }}, TARGET {{ schema }}.{{ table }};
{% endfor %}
";
const REPLICAT: &str = "roles/ogg/templates/replicat.prm.j2";

fn role() -> Project {
    let project = Project::new(ROLE.trim_start());
    project.run("init").expect(0, "Wrote gglint.toml");
    project
}

fn append(project: &Project, path: &str, text: &str) {
    project.write(path, project.read(path) + text);
}

#[test]
fn init_proposes_environments_and_each_is_checked_by_itself() {
    let project = role();
    let expected = "[environments.test]\n\
                    vars = [\"roles/ogg/defaults/main.yml\", \"inventories/test/group_vars/all\"]";
    assert!(project.read("gglint.toml").contains(expected), "{}", project.read("gglint.toml"));
    assert_eq!(project.findings(""), [format!("{REPLICAT}:4 handlecollisions-unbounded")]);
    project.run("check").expect(1, "[in test]").expect(1, &format!("j2 and {REPLICAT}. Supply"));
    project.run("check --environment prod").expect(0, "");
    project.run("check --environment pord").expect(2, "gglint.toml has prod and test");
    project.write("off.json", r#"{"reloading": false}"#);
    project.run("check --vars off.json").expect(0, "");
    project.run("check --vars lost.yml").expect(2, "`lost.yml` matches no file");
}

#[test]
fn a_finding_of_several_environments_is_shown_once() {
    let project = role();
    append(&project, REPLICAT, "GETTRUNCATE\n");
    let json = project.run("check --select unknown-parameter --output-format json").json();
    assert_eq!(json["findings"].as_array().unwrap().len(), 1);
    assert_eq!(json["findings"][0]["environment"], "prod, test");
    assert_eq!(json["findings"][0]["start"]["line"], 9);
}

#[test]
fn a_switch_that_depends_on_an_unknown_variable_is_named_and_not_reported() {
    let project = Project::new(ROLE.trim_start());
    project.run("check").expect(0, &format!("{REPLICAT}:4"));
    let run = project.run("check --vars inventories/prod/group_vars/all.yml");
    run.expect(0, &format!("`reloading` is not defined ({REPLICAT}:3)"));
}

#[test]
fn a_finding_stands_in_the_template_that_is_included() {
    let project = role();
    append(&project, REPLICAT, "{% include 'parts/more.j2' %}\n\nINCLUDE ./dirprm/last.inc\n");
    project.write("roles/ogg/templates/parts/more.j2", "-- {{ schema }}\nGETTRUNCATE\n");
    project
        .write("roles/ogg/templates/last.inc.j2", "{% if reloading %}\n\nGETUPDATE\n{% endif %}\n");
    let more = "roles/ogg/templates/parts/more.j2";
    let in_more = format!("{more}:2 unknown-parameter");
    assert_eq!(
        project.findings("--select unknown-parameter"),
        ["roles/ogg/templates/last.inc.j2:3 unknown-parameter", &in_more]
    );
    project.run("check").expect(1, "{% include 'parts/more.j2' %}");
    assert!(project.findings(more).contains(&in_more));
}

#[test]
fn a_secret_that_a_variable_brings_in_is_never_printed() {
    let project = Project::new(
        "=== v.yml\ndb_password: Tiger77\nplain: Lion88\n=== r.prm.j2\nREPLICAT r\n\
         USERID gg, PASSWORD {{ plain }}\n{{ db_password }}\n\
         MAP a.{{ db_password | upper }}, TARGET b.c, WHERE (x = '{{ db_password }}');\n",
    );
    project.run("check --vars v.yml").expect(1, "clear-text-password");
    for command in ["check", "check --output-format json", "explain", "explain --routes"] {
        let printed = project.run(&format!("{command} --vars v.yml")).stdout.to_lowercase();
        assert!(!printed.is_empty() && !printed.contains("tiger") && !printed.contains("lion"));
    }
}

#[test]
fn explain_and_diff_keep_environments_apart() {
    let project = role();
    project.run("explain").expect(0, "Replicat RORD in prod").expect(0, "Replicat RORD in test");
    project.git("init --quiet");
    project.git("add .");
    project.git("commit --quiet -m first");
    project.run("diff --base HEAD").expect(0, "");
    project.write("inventories/prod/group_vars/all.yml", "schema: dr\ntables: [a]\n");
    project.write(
        "inventories/test/group_vars/all/main.yml",
        "schema: dr\nreloading: yes\ntables: [a, b]\n",
    );
    project.run("diff --base HEAD").expect(1, "RORD in prod").expect(1, "RORD in test");
    project.run("diff --base HEAD inventories/prod/group_vars/all.yml").expect(1, "OE.B");
}

#[test]
fn a_run_on_one_environment_keeps_what_the_others_have_accepted() {
    let project = role();
    project.run("check --write-baseline").expect(0, "1 entry");
    project.run("check --write-baseline --environment prod").expect(0, "1 entry");
    project.run("check").expect(0, "");

    let project = role();
    let comment = "-- gglint: ignore[handlecollisions-unbounded] reload\n{% if reloading %}";
    project.write(REPLICAT, project.read(REPLICAT).replace("{% if reloading %}", comment));
    project.run("check").expect(0, "");
    assert_eq!(project.findings("--environment prod"), [""; 0]);
}

#[test]
fn a_template_that_cannot_be_rendered_fails_the_run() {
    let project = role();
    append(&project, REPLICAT, "{% if a %}\n");
    project.run("check").expect(2, "is not valid Jinja");
}

const ENVIRONMENTS: &str = "\
=== gglint.toml
environments = { prod.vars = ['prod.yml'], test.vars = ['test.yml'] }
=== prod.yml
{ table: b, trail: pp, twice: yes }
=== test.yml
{ table: a2, trail: tt, twice: no }
";

#[test]
fn a_plain_file_is_judged_together_with_each_environment_s_templates() {
    let project = Project::new(&format!(
        "{ENVIRONMENTS}=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL ./dirdat/aa\nTABLE x.a;\n\
         TABLE x.b;\nTABLE x.c;\n\
         === r1.prm\nREPLICAT r1\nUSERIDALIAS t\nMAP x.a, TARGET y.a;\n\
         === r2.prm.j2\nREPLICAT r2\nUSERIDALIAS u\nMAP x.a, TARGET z.a;\n\
         {{% if twice %}}MAP x.b, TARGET y.b;{{% endif %}}\n"
    ));
    let lost = ["e.prm:5 captured-not-applied X.B", "e.prm:6 captured-not-applied X.C"];
    assert_eq!(project.findings(""), lost);
    assert_eq!(project.findings("--environment prod"), lost[1..]);
    let run = project.run("check --output-format concise");
    assert_eq!(run.expect(1, "[in test]").stdout.matches("[in ").count(), 1);

    let routes = project.run("explain --routes --output-format json").json();
    let of_b = routes["routes"].as_array().unwrap().iter().filter(|it| it["source"] == "X.B");
    let of_b: Vec<_> = of_b.map(|it| format!("{} {}", it["environment"], it["target"])).collect();
    assert_eq!(of_b, ["\"prod\" \"Y.B\"", "\"test\" null"]);
}

#[test]
fn a_plain_replicat_is_fed_by_a_template() {
    let project = Project::new(&format!(
        "{ENVIRONMENTS}=== e.prm.j2\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL ./dirdat/aa\nTABLE x.a;\n\
         {{% if twice %}}TABLE x.b;{{% endif %}}\n\
         === r.prm\nREPLICAT r\nUSERIDALIAS t\nMAP x.a, TARGET y.a;\nMAP x.b, TARGET y.b;\n"
    ));
    assert_eq!(project.findings(""), ["r.prm:4 mapped-not-captured X.B"]);
    assert!(!project.run("check").expect(1, "[in test]").stdout.contains("No feeder"));
}

#[test]
fn a_plain_replicat_s_columns_are_compared_with_each_environment_s_feeder() {
    for (condition, environment) in [("twice", "prod"), ("not twice", "test")] {
        let project = Project::new(&format!(
            "{ENVIRONMENTS}=== e.prm.j2\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL ./dirdat/aa\n\
             TABLE x.a{{% if {condition} %}}, COLSEXCEPT (n){{% endif %}};\n\
             === r.prm\nREPLICAT r\nUSERIDALIAS t\nCHECKPARAMS\n\
             MAP x.a, TARGET y.a, COLMAP (id = id, m = n);\n\
             === s.sql\nCREATE TABLE x.a (id INT PRIMARY KEY, n INT);\n\
             CREATE TABLE y.a (id INT PRIMARY KEY, m INT);"
        ));
        let found = project.findings("");
        assert_eq!(found, ["r.prm:3 checkparams-left-in", "r.prm:4 column-removed-upstream X.A"]);
        let run = project.run("check --output-format concise");
        assert_eq!(run.expect(1, &format!("[in {environment}]")).stdout.matches("[in ").count(), 1);

        let routes = project.run("explain --table x.a --output-format json").json();
        let routes = routes["routes"].as_array().unwrap();
        let is_left_out = |it: &&serde_json::Value| it["columns"][1]["fate"] == "left-out";
        let left_out: Vec<_> =
            routes.iter().filter(is_left_out).map(|it| &it["environment"]).collect();
        assert_eq!((routes.len(), left_out), (2, vec![&environment.into()]));
    }
}

#[test]
fn command_templates_pair_the_roles() {
    let project = Project::new(&format!(
        "{ENVIRONMENTS}=== one/templates/extract.prm.j2\nEXTRACT e\nUSERIDALIAS s\n\
         RMTHOST far, MGRPORT 7809\nRMTTRAIL ./dirdat/{{{{ trail }}}}\nTABLE x.b;\nTABLE x.a2;\n\
         === two/templates/replicat.prm.j2\nREPLICAT r\nUSERIDALIAS t\n\
         MAP x.{{{{ table }}}}, TARGET y.t;\n\
         === two/templates/add.oby.j2\nADD REPLICAT r, EXTTRAIL ./dirdat/{{{{ trail }}}}\n"
    ));
    let run = project.run("check --output-format concise --environment prod");
    assert!(!run.expect(1, "X.A2 is captured").stdout.contains("X.B is"));
    project.run("check --environment test").expect(1, "X.B is captured");
}

#[test]
fn a_template_of_globals_reaches_its_environment() {
    let project = Project::new(&format!(
        "{ENVIRONMENTS}=== GLOBALS.j2\nGGSCHEMA gg\n\
         {{% if twice %}}NOUSEANSISQLQUOTES{{% endif %}}\n\
         === s.sql\nCREATE TABLE x.a (id INT PRIMARY KEY, state VARCHAR2(20));\n\
         === r.prm.j2\nREPLICAT r\nUSERIDALIAS t\nMAP x.a, TARGET y.a, WHERE (state = \"new york\");\n"
    ));
    let rule = "--select unknown-column";
    assert_eq!(project.findings(&format!("{rule} --environment prod")), [""; 0]);
    assert_eq!(project.findings(&format!("{rule} --environment test")).len(), 1);
}
