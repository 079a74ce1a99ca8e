//! What a snapshot holds, and what `check` makes of it.

use serde_json::json;

use crate::common::Project;
use crate::stand_in::{Deployment, Fault, PASSWORD};
use crate::{EORD, RORD, east, files, pull, pull_with, west};

pub const REPORT: &str = "\
                 Oracle GoldenGate Capture for Oracle
     Version 21.3.0.0.0 OGGCORE_21.3.0.0.0_PLATFORMS_210728.1047

2026-11-03 08:21:40  INFO    OGG-06509  Using the following key columns for source table SHOP.ITEM: ID.

2026-11-03 08:21:41  WARNING OGG-06439  No unique key is defined for table SHOP.VISIT. All viable columns will stand in.

2026-11-03 08:21:41  INFO    OGG-06509  Using the following key columns for source table SHOP.VISIT: USERID, PASSWORD, SEEN.
";

#[test]
fn a_snapshot_is_checked_without_configuration() {
    let (project, east) = (Project::new(""), east());
    east.extract("EORD", "so", &format!("{EORD}INCLUDE common.inc\n"));
    east.file("common.inc", "BRANDNEWSWITCH\nNOSUCHSWITCHATALL\n");
    east.file("GLOBALS", "GGSCHEMA ggadmin\n");
    east.file("EOLD.prm", &EORD.replace("eord", "eold"));
    east.admin.add("parameters", "brandnewswitch", json!({}));
    east.report("extracts", "EORD", REPORT);
    pull(&project, &east, "east")
        .expect(0, "Pulled 1 Extract, 0 Replicats, 1 path and 1 report of release 23 into east.")
        .expect(0, "reads them: EOLD.prm.");
    let saved = files(&project, "east/dirprm");
    let names: Vec<_> = saved.keys().map(String::as_str).collect();
    assert_eq!(
        names.join(" "),
        "EORD.prm GLOBALS common.inc deployment.oby dirrpt/EORD.rpt gglint-snapshot.json"
    );
    assert_eq!(saved["dirrpt/EORD.rpt"], REPORT);
    assert_eq!(
        project.findings("east"),
        [
            "east/dirprm/EORD.prm:5 keyless-table SHOP.VISIT",
            "east/dirprm/common.inc:2 unknown-parameter"
        ]
    );
}

#[test]
fn two_snapshots_pair_through_their_path_each_under_its_own_release() {
    let (project, east, west) = (Project::new(""), east(), west());
    // Both Extracts capture ITEM, so only the path can tell which one feeds the Replicat.
    east.extract("EALL", "sa", &EORD.replace("eord", "eall").replace(" so", " sa"));
    east.extract(
        "EORD",
        "so",
        &EORD.replace("TABLE shop.visit;", "USERID a, PASSWORD b, AES256, ENCRYPTKEY k"),
    );
    east.file("GLOBALS", "MGRSERVNAME ggs\n");
    west.file("GLOBALS", "MGRSERVNAME ggs\n");
    pull(&project, &east, "all/east").expect(0, "release 23");
    pull(&project, &west, "all/west").expect(0, "release 19");
    let found = project.findings("all");
    let wanted = "all/west/dirprm/RORD.prm:4 mapped-not-captured SHOP.VISIT".to_owned();
    assert!(found.contains(&wanted), "{found:#?}");
    let of = |found: Vec<String>, folder: &str| -> Vec<String> {
        let is_own = |it: &String| it.starts_with(folder) && !it.contains("captured");
        found.into_iter().filter(is_own).collect()
    };
    for (folder, own, other) in [("all/east", 23, 19), ("all/west", 19, 23)] {
        let under = |release| of(project.findings(&format!("all --release {release}")), folder);
        assert_eq!(of(found.clone(), folder), under(own));
        assert_ne!(under(own), under(other), "{folder}");
    }
}

#[test]
fn each_type_and_mode_becomes_its_command() {
    let (project, all) = (Project::new(""), Deployment::start("23.26.1.0.0"));
    let extracts = [
        (
            "EA",
            json!({"source": {"tranlogs": "classic"}, "targets": [{"name": "aa", "path": "n/"}]}),
        ),
        ("EB", json!({"type": "Initial Load", "source": "tables"})),
        (
            "EC",
            json!({"source": {"name": "aa", "path": "n/"}, "targets": [{"name": "bb", "remote": true}]}),
        ),
        ("ED", json!({"type": "Alias"})),
    ];
    for (name, extract) in extracts {
        all.admin.add("extracts", name, extract);
        all.file(&format!("{name}.prm"), &format!("EXTRACT {name}\n"));
    }
    for (name, group, mode) in [
        ("RA", "ra", json!({"type": "integrated", "parallel": true})),
        ("RB", "rb", json!({"type": "coordinated"})),
        ("RB001", "rb", json!({"type": "coordinated"})),
    ] {
        let config = [format!("REPLICAT {group}")];
        let replicat =
            json!({"mode": mode, "source": {"name": "bb"}, "status": "abended", "config": config});
        all.admin.add("replicats", name, replicat);
    }
    let path = json!({"source": {"uri": ["wss://localhost/services/v2/sources?trail=x"]},
        "target": {"uri": "trail://localhost/services/v2/targets?trail=y"},
        "ruleset": {"value": "Xyzzy"}});
    all.receiver.add("targets", "inbound", path);
    pull(&project, &all, "s")
        .expect(1, "release 26")
        .expect(1, "Not running: RA (abended) and RB (abended).")
        .expect(1, "Not fetched: the filter of the path inbound");
    assert_eq!(
        project.read("s/dirprm/deployment.oby").lines().skip(1).collect::<Vec<_>>(),
        [
            "ADD EXTRACT EA, TRANLOG",
            "ADD EXTTRAIL n/aa, EXTRACT EA",
            "ADD EXTRACT EB, SOURCEISTABLE",
            "ADD EXTRACT EC, EXTTRAILSOURCE n/aa",
            "ADD RMTTRAIL bb, EXTRACT EC",
            "ADD REPLICAT RA, PARALLEL, INTEGRATED, EXTTRAIL bb",
            "ADD REPLICAT RB, COORDINATED, EXTTRAIL bb",
            "ADD DISTPATH inbound SOURCE wss://localhost/services/v2/sources?trail=x TARGET trail://localhost/services/v2/targets?trail=y",
        ]
    );
}

#[test]
fn the_release_comes_from_a_report_if_the_server_does_not_say() {
    let (project, east) = (Project::new(""), east());
    east.admin.fail("config/summary", 9, Fault::status(404));
    pull(&project, &east, "s").expect(1, "Not fetched: the release");
    east.report("extracts", "EORD", REPORT);
    pull(&project, &east, "s").expect(0, "of release 21");
}

#[test]
fn what_was_not_fetched_is_unknown_and_not_a_fault() {
    let (project, east) = (Project::new(""), east());
    east.extract("EX", "sx", "EXTRACT ex\nUSERIDALIAS shop\nINCLUDE lib.mac -- macros\nINCLUDE gone.inc\nEXTTRAIL sx\nTABLE hr.jobs;\n");
    east.replicat("RA", "so", "REPLICAT ra\nUSERIDALIAS mart\nMAP shop.item, TARGET mart.item;\n");
    east.replicat("RB", "so", &RORD.replace("rord", "rb"));
    east.admin.fail("replicats/RB", 9, Fault::body("<html>Xyzzy</html>"));
    east.admin.fail("config/files/RB.prm", 9, Fault::status(500));
    pull_with(&project, &format!("{} s", east.admin.url()), PASSWORD)
        .expect(1, "the parameters of RB: the server answered HTTP 500, OGG-12999.")
        .expect(1, "the include at EX.prm:3")
        .expect(1, "give --distribution-url");
    // Only the include that the server really lacks is reported. VISIT may well be applied by RB.
    assert_eq!(project.findings("s"), ["s/dirprm/EX.prm:4 include-not-found"]);
    project.run("check s").expect(1, "the parameters of RB");
}

#[test]
fn a_new_pull_replaces_the_old_one_and_keeps_the_files_beside_it() {
    let (project, east) = (Project::new(""), east());
    east.extract("EX", "sx", "EXTRACT ex\n");
    pull(&project, &east, "s").expect(0, "2 Extracts");
    project.write("s/schema/shop.sql", "-- mine");
    pull(&project, &west(), "s").expect(0, "1 Replicat");
    let names: Vec<_> = files(&project, "s").into_keys().collect();
    assert_eq!(
        names.join(" "),
        "dirprm/RORD.prm dirprm/deployment.oby dirprm/gglint-snapshot.json schema/shop.sql"
    );
}

#[test]
fn a_pull_never_replaces_what_it_did_not_write() {
    let (project, east) = (Project::new("=== mine/dirprm/e.prm\nEXTRACT e\n"), east());
    pull(&project, &east, "mine").expect(2, "did not write");
    pull(&project, &east, "mine/dirprm/e.prm").expect(2, "cannot be used");
    assert!(east.admin.requests().is_empty());
    for (folder, file) in [("added", "notes.txt"), ("edited", "EORD.prm")] {
        pull(&project, &east, folder).expect(0, "Pulled");
        project.write(format!("{folder}/dirprm/{file}"), "-- mine\n");
        let before = files(&project, folder);
        pull(&project, &east, folder).expect(2, &format!("{file} was added or changed"));
        assert_eq!(files(&project, folder), before);
    }
}

#[test]
fn a_failed_pull_leaves_the_previous_snapshot_whole() {
    let (project, east) = (Project::new(""), east());
    pull(&project, &east, "s").expect(0, "Pulled");
    let before = files(&project, "s");
    for (path, fault) in [
        ("extracts/EORD", Fault::Disconnect),
        ("config/files/GLOBALS", Fault::status(403)),
        ("replicats", Fault::status(503)),
        ("extracts", Fault::body(r#"{"response": {"items": [], "#)),
    ] {
        east.admin.fail(path, 9, fault);
        pull(&project, &east, "s").expect(2, "nothing was pulled");
        assert_eq!(files(&project, "s"), before);
        east.admin.fail(path, 0, Fault::Hang);
    }
}

#[test]
fn a_placeholder_that_was_deployed_is_a_finding() {
    let (project, east) = (Project::new(""), east());
    east.extract("EORD", "so", &format!("{EORD}TABLE ${{SCHEMA}}.cart;\n"));
    east.extract("ETWO", "st", "EXTRACT etwo\nUSERIDALIAS s\nEXTTRAIL st\nTABLE a.t$x;\n");
    pull(&project, &east, "east").expect(0, "Pulled");
    let line = EORD.lines().count() + 1;
    let found = project.findings("east --select leftover-placeholder");
    assert_eq!(found, [format!("east/dirprm/EORD.prm:{line} leftover-placeholder")]);
}
