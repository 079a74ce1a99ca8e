//! Processes on several hosts find each other, or the summary says that they did not.

use crate::common::Project;

const LOST: &str = "captured-not-applied";

/// Two hosts. The Extract captures OE.REFUND on line 5, and the Replicat does not map it.
fn hosts(source: &str, target: &str, host: &str) -> String {
    format!(
        "=== {source}/dirprm/eord.prm\nEXTRACT eord\nUSERIDALIAS prod\nEXTTRAIL ./dirdat/aa\n\
         TABLE oe.line;\nTABLE oe.refund;\n\
         === {source}/dirprm/pord.prm\nEXTRACT pord\nPASSTHRU\nRMTHOST {host}, MGRPORT 7809\n\
         RMTTRAIL /u01/ogg/dirdat/bb\nTABLE oe.*;\n\
         === {target}/dirprm/rord.prm\nREPLICAT rord\nUSERIDALIAS dr\nMAP oe.line, TARGET dr.line;\n"
    )
}

fn commands(path: &str) -> String {
    format!("=== {path}\nadd replicat rord, exttrail ./dirdat/bb\n")
}

fn project(files: &[String]) -> Project {
    Project::new(&(files.concat() + "=== gglint.toml\n"))
}

fn lost_in(folders: &[&str]) -> Vec<String> {
    folders.iter().map(|folder| format!("{folder}/dirprm/eord.prm:5 {LOST} OE.REFUND")).collect()
}

#[test]
fn command_files_are_found_wherever_they_are_kept() {
    for path in ["b/dirprm/x.oby", "b/x.OBY", "b/diroby/add", "b/scripts/add.txt", "ops/all/x.obey"]
    {
        let project = project(&[hosts("a", "b", "10.0.0.2"), commands(path)]);
        assert_eq!(project.findings(""), lost_in(&["a"]), "{path}");
    }
}

#[test]
fn a_host_name_pairs_without_commands() {
    let project = project(&[hosts("a", "b", "B.example.com")]);
    assert_eq!(project.findings(""), lost_in(&["a"]));
}

#[test]
fn a_pump_on_a_relay_host_reads_the_trail_that_is_sent_there() {
    let relay =
        "=== hub/h.prm\nEXTRACT h\nPASSTHRU\nRMTHOST b, MGRPORT 7809\nRMTTRAIL cc\nTABLE oe.*;\n";
    let named = project(&[hosts("a", "b", "hub.example.com"), relay.to_owned()]);
    assert_eq!(named.findings(""), lost_in(&["a"]));
    let unnamed = project(&[hosts("a", "b", "10.0.0.2"), relay.to_owned()]);
    unnamed.run("check").expect(0, "from = \"a/dirprm/pord.prm\"\n  to = [\"hub/h.prm\"]");
}

#[test]
fn a_distribution_path_may_rename_the_trail() {
    let project = project(&[hosts("a", "b", "far"), commands("b/diroby/x.oby")]);
    std::fs::remove_file(project.path("a/dirprm/pord.prm")).unwrap();
    assert!(project.findings("").is_empty());
    project.write(
        "a/scripts/path.oby",
        "ADD DISTPATH ab SOURCE trail://one:9002/services/v2/sources?trail=aa \
         TARGET wss://two:9103/services/v2/targets?trail=bb\n",
    );
    assert_eq!(project.findings(""), lost_in(&["a"]));
}

#[test]
fn many_environments_with_one_trail_name_stay_apart() {
    for layout in [["{}/a", "{}/b"], ["a/{}", "b/{}"]] {
        let estates = (0..70).map(|number| {
            let [source, target] = layout.map(|it| it.replace("{}", &format!("e{number}")));
            let files = hosts(&source, &target, "far") + &commands(&format!("{target}/x.oby"));
            match number {
                7 => files,
                _ => files.replace("MAP oe.line, TARGET dr.line", "MAP oe.*, TARGET dr.*"),
            }
        });
        let project = project(&Vec::from_iter(estates));
        assert_eq!(project.findings(""), lost_in(&[&layout[0].replace("{}", "e7")]));
        assert!(!project.run("check").stdout.contains("No feeder"));
    }
}

#[test]
fn a_tie_is_not_guessed_and_the_printed_entry_settles_it() {
    let twin = hosts("c", "b", "far");
    let twin = twin[..twin.find("=== b/").unwrap()].to_owned();
    let project = project(&[hosts("a", "b", "far"), twin, commands("b/x.oby")]);
    let run = project.run("check");
    run.expect(0, "No feeder is known for b/dirprm/rord.prm").expect(0, "also possible: \"c/");

    let json = project.run("check --output-format json").json();
    let gaps = json["summary"]["passed_over"].as_array().unwrap();
    let gap = gaps.iter().find(|gap| gap["reason"] == "unpaired").unwrap();
    assert_eq!(gap["feeders"], serde_json::json!(["a/dirprm/pord.prm", "c/dirprm/pord.prm"]));
    let entry = &run.stdout[run.stdout.find("  [[flows]]\n").unwrap()..];
    for settings in [entry, gap["flows"].as_str().unwrap()] {
        project.write("gglint.toml", settings);
        assert_eq!(project.findings(""), lost_in(&["a"]));
    }

    project.write("gglint.toml", "[[flows]]\nfrom = []\nto = 'b/*/r*.prm'");
    assert!(!project.run("check").expect(0, "nothing to report").stdout.contains("No feeder"));
}

#[test]
fn a_replicat_by_itself_is_named_as_unpaired() {
    let project = Project::new("=== r.prm\nREPLICAT r\nUSERIDALIAS dr\nMAP a.t, TARGET b.t;");
    project.run("check").expect(0, "No feeder is known for r.prm");
}

#[test]
fn an_extract_says_so_where_no_root_leads_to_its_replicat() {
    let project = Project::new(&(hosts("a", "b", "far") + &commands("b/diroby/x.oby")));
    assert_eq!(project.findings(""), lost_in(&["a"]));
    project.run("check a").expect(0, "No Replicat was read for a/dirprm/eord.prm");
    project.write("gglint.toml", "");
    assert_eq!(project.findings("a"), lost_in(&["a"]));
}

#[test]
fn a_later_alter_changes_the_trail() {
    let altered = "=== b/x.oby\nADD REPLICAT rord, EXTTRAIL ./dirdat/zz\n\
                   ALTER REPLICAT rord, EXTTRAIL ./dirdat/bb\nALTER REPLICAT rord, BEGIN NOW\n";
    assert_eq!(
        project(&[hosts("a", "b", "far"), altered.to_owned()]).findings(""),
        lost_in(&["a"])
    );
}

#[test]
fn each_file_alone_gets_the_findings_of_a_full_run() {
    let project = project(&[
        hosts("a", "b", "far").replace("TABLE oe.line;", "TABLE oe.line, KEYCOLS (note);")
            + "MAP oe.gone, TARGET dr.gone;\n",
        commands("b/diroby/x.oby"),
        "=== a/dirsql/oe.sql\nCREATE TABLE oe.line (id INT PRIMARY KEY, note VARCHAR2(90) NOT NULL);
=== b/dirsql/dr.sql\nCREATE TABLE dr.line (id INT PRIMARY KEY, note VARCHAR2(9) NOT NULL);\n"
            .to_owned(),
    ]);
    let all = project.findings("");
    for rule in [LOST, "mapped-not-captured", "keycols-mismatch", "target-column-narrower"] {
        assert!(all.iter().any(|it| it.contains(rule)), "{rule}: {all:?}");
    }
    let files = ["a/dirprm/eord.prm", "a/dirprm/pord.prm", "b/dirprm/rord.prm"];
    assert_eq!(files.map(|file| project.findings(file)).concat(), all);
}

#[test]
fn a_revision_is_paired_as_the_working_tree_is() {
    let project = Project::new(&(hosts("a", "b", "far") + &commands("ops/x.oby")));
    project.add("=== a/dirsql/oe.sql\nCREATE TABLE oe.line (id INT PRIMARY KEY);");
    ["init", "add .", "commit -m first"].into_iter().for_each(|args| project.git(args));
    for named in ["", "b/dirprm/rord.prm"] {
        assert_eq!(project.run(format!("diff --base HEAD {named}").trim()).status, 0, "{named}");
    }
}

#[test]
fn init_writes_the_flows_and_keeps_each_host_s_definitions_apart() {
    let estate = |name: &str, key: &str| {
        let files = hosts(&format!("{name}/a"), &format!("{name}/b"), "far");
        files.replace("TARGET dr.", "TARGET oe.")
            + &commands(&format!("{name}/b/diroby/x.oby"))
            + &format!(
                "=== {name}/a/ddl/oe.sql\nCREATE TABLE oe.line (id INT PRIMARY KEY);
=== {name}/b/ddl/oe.sql\nCREATE TABLE oe.line (id INT {key});\n"
            )
    };
    let project = Project::new(&(estate("prod", "PRIMARY KEY") + &estate("test", "")));
    project.run("init").expect(0, "Wrote");
    let settings = project.read("gglint.toml");
    let flow = "\nfrom = \"test/a/dirprm/pord.prm\"\nto = [\"test/b/dirprm/rord.prm\"]\n";
    assert!(settings.contains(flow) && !settings.contains("both"), "{settings}");
    assert!(
        settings.contains("\nmatch = [\"/test/b/\"]\ndefs.target = [\"test/b/ddl\"]\n"),
        "{settings}"
    );
    let keyless = project.findings("--select keyless-table");
    assert_eq!(keyless, ["test/b/dirprm/rord.prm:3 keyless-table OE.LINE"]);
}

#[test]
fn init_leaves_the_side_open_where_nothing_shows_it() {
    let table = "CREATE TABLE a.t (id INT PRIMARY KEY);";
    let project = Project::new(&format!(
        "=== ogg/prm/r.prm\nREPLICAT r\nUSERIDALIAS dr\nMAP a.t, TARGET a.t;
=== db/east.sql\n{table}\n=== db/west.sql\n{table}"
    ));
    project.run("init").expect(0, "Wrote");
    let settings = project.read("gglint.toml");
    assert!(settings.contains("#   \"db/west.sql\"\n") && !settings.contains("both"), "{settings}");
}

#[test]
fn a_file_alone_is_told_which_partner_holds_its_findings_back() {
    let project = project(&[hosts("a", "b", "far"), commands("b/x.oby")]);
    let (extract, replicat) = ("a/dirprm/eord.prm", "b/dirprm/rord.prm");
    for (broken, named) in [(replicat, extract), (extract, replicat)] {
        let whole = project.read(broken);
        project.write(broken, format!("{whole}\nINCLUDE lost.inc\n"));
        project.run(&format!("check {named}")).expect(0, &format!("the text of {broken} is known"));
        assert!(!project.run("check").stdout.contains("not all the text"));
        project.write(broken, whole);
    }
    project.write("b/x.oby", "");
    project.run(&format!("check {extract}")).expect(0, "No feeder is known for b/dirprm/rord.prm");
}

/// A folder that sends APP.A to `host` and applies it. `own` and `mapped` name one more table each.
fn site(folder: &str, host: &str, [own, mapped]: [&str; 2]) -> String {
    format!(
        "=== {folder}/e.prm\nEXTRACT e\nUSERIDALIAS capture\n\
         RMTHOST {host}, MGRPORT 7809\nRMTTRAIL ./dirdat/rt\nTABLE app.a;\nTABLE app.{own};\n\
         === {folder}/r.prm\nREPLICAT r\nUSERIDALIAS apply\nMAP app.a, TARGET app.a;\n\
         MAP app.{mapped}, TARGET app.{mapped};\n\
         === {folder}/add.oby\nADD REPLICAT r, EXTTRAIL ./dirdat/rt\n"
    )
}

/// The estate with its command files, and without them.
fn with_and_without_commands(sites: &[String]) -> [Project; 2] {
    [project(sites), project(&[sites.concat().replace("ADD REPLICAT", "-- ADD REPLICAT")])]
}

const SAME: [&str; 2] = ["b", "b"];
const LOOPS: [&str; 2] = ["east/e.prm:1 replication-loop", "west/e.prm:1 replication-loop"];

#[test]
fn hosts_or_tables_show_that_two_sites_replicate_to_each_other() {
    for sites in [
        [site("east", "west.example.com", SAME), site("west", "east.example.com", SAME)],
        [site("east", "ogg-west1", SAME), site("west", "ogg-east1", SAME)],
        [site("east", "ogg.west.example.com", SAME), site("west", "ogg.east.example.com", SAME)],
        [site("east", "10.0.0.2", ["e", "w"]), site("west", "10.0.0.1", ["w", "e"])],
    ] {
        for project in with_and_without_commands(&sites) {
            assert_eq!(project.findings(""), LOOPS, "{sites:?}");
        }
    }
}

#[test]
fn hosts_tables_or_folder_names_show_copies_of_one_flow() {
    let customer = |at| site(&format!("c{at}"), &format!("10.0.0.{at}"), SAME);
    let environments = [site("prod", "10.0.0.2", SAME), site("uat2", "10.0.0.1", SAME)];
    for sites in [
        &environments[..],
        &[environments.concat().replace("ALIAS apply", "ALIAS capture")][..],
        &[site("east", "dr-east", SAME), site("west", "dr-west", SAME)],
        &[site("east", "10.0.0.2", ["e", "e"]), site("west", "10.0.0.1", ["w", "w"])],
        &[1, 2, 3].map(customer),
    ] {
        let run = project(sites).run("check");
        assert!(!run.expect(0, "nothing to report").stdout.contains("No feeder"), "{sites:?}");
    }
}

#[test]
fn two_folders_that_could_be_either_are_named_and_the_printed_entries_find_the_loop() {
    let sites = [site("east", "10.0.0.2", SAME), site("west", "10.0.0.1", SAME)];
    for project in with_and_without_commands(&sites) {
        let run = project.run("check");
        run.expect(0, "No feeder is known for east/r.prm and west/r.prm")
            .expect(0, "so loops were");
        project.write("gglint.toml", &run.stdout[run.stdout.find("  [[flows]]\n").unwrap()..]);
        assert_eq!(project.findings(""), LOOPS);
    }
}
