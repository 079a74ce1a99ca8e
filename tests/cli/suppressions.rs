//! Suppression comments and `[[accept]]`.

use crate::check::{MAP, OPEN_SCOPE, SCHEMA, replicat};
use crate::common::Project;

const NONE: [&str; 0] = [];

fn findings(body: &str) -> Vec<String> {
    Project::new(&replicat("r1", body)).findings("")
}

#[test]
fn a_comment_covers_its_statement_or_the_next_one() {
    for body in [
        format!("-- gglint: ignore[handlecollisions-unbounded] reload\n{OPEN_SCOPE}"),
        format!("COMMENT gglint: ignore[handlecollisions-unbounded]\n-- why\n\n{OPEN_SCOPE}"),
        format!("-- gglint: ignore[handlecollisions-unbounded]\nCOMMENT: why\n{OPEN_SCOPE}"),
        format!("HANDLECOLLISIONS --GGLINT: IGNORE[HANDLECOLLISIONS-UNBOUNDED]\r\n{MAP}"),
        format!("{OPEN_SCOPE}\n-- gglint: ignore-file[handlecollisions-unbounded]"),
        "-- gglint: ignore[handlecollisions-enabled]\nMAP a.b,\n TARGET c.d,\n HANDLECOLLISIONS;"
            .into(),
        format!(
            "MACRO #on BEGIN HANDLECOLLISIONS END;\n-- gglint: ignore[handlecollisions-unbounded]\n\
             #on ()\n{MAP}"
        ),
    ] {
        assert_eq!(findings(&body), NONE, "{body}");
    }
    let misplaced =
        format!("MAP a.b, TARGET c.d; -- gglint: ignore[handlecollisions-unbounded]\n{OPEN_SCOPE}");
    assert_eq!(
        findings(&misplaced),
        ["r1.prm:3 suppression-unused", "r1.prm:4 handlecollisions-unbounded"]
    );
}

#[test]
fn expired_and_misspelt_comments_accept_nothing() {
    for (comment, rule) in [
        ("ignore[handlecollisions-unbounded] until 2020-01-31", "expired"),
        ("ignore[handlecollisions-unbounded] reload until 2020-01-31", "expired"),
        ("ignore[handlecollisions-unbounded] reload until 01/02/2999", "invalid"),
        ("ignore[handlecollisions-unbounded] until 01/02/2999", "invalid"),
        ("ignore[handlecolisions-unbounded]", "invalid"),
        ("ignore", "invalid"),
    ] {
        let expected =
            [&format!("r1.prm:3 suppression-{rule}"), "r1.prm:4 handlecollisions-unbounded"];
        assert_eq!(findings(&format!("-- gglint: {comment}\n{OPEN_SCOPE}")), expected);
    }
    let current = "-- gglint: ignore[handlecollisions-unbounded] until 2999-01-31";
    assert_eq!(findings(&format!("{current}\n{OPEN_SCOPE}")), NONE);
}

#[test]
fn a_comment_for_some_tables_does_not_accept_another() {
    let scope =
        format!("-- gglint: ignore[handlecollisions-unbounded] for shop.item\n{OPEN_SCOPE}");
    assert_eq!(findings(&scope), NONE);
    let project =
        Project::new(&replicat("r1", &format!("{scope}\nMAP shop.sale, TARGET dr.sale;")));
    project.run("check").expect(1, "this comment does not accept SHOP.SALE");

    let wildcard = "-- gglint: ignore[keyless-table] for shop.a\nMAP shop.*, TARGET dr.*;";
    let project = Project::new(&(replicat("r1", wildcard) + SCHEMA));
    assert_eq!(project.findings(""), ["r1.prm:4 keyless-table SHOP.B"]);
    project.run("check").expect(1, "1 finding is suppressed");
}

#[test]
fn a_comment_is_not_unused_because_its_rule_or_includer_was_left_out() {
    let project = Project::new(
        "=== on.inc\n-- gglint: ignore[handlecollisions-unbounded]\nHANDLECOLLISIONS\n",
    );
    project.add(&replicat("r1", &format!("INCLUDE on.inc\n{MAP}")));
    project.add(&replicat("r2", "INCLUDE on.inc\nMAP a.b, TARGET c.d;\nNOHANDLECOLLISIONS"));
    assert_eq!(project.findings("--select suppression-* r2.prm"), NONE);
}

#[test]
fn settings_accept_a_table_in_every_file() {
    let project = Project::new(&(replicat("r1", "MAP shop.*, TARGET dr.*;") + SCHEMA));
    project.add(&replicat("r2", "MAP shop.a, TARGET other.a;"));
    let accept = "[[accept]]\nrule = 'keyless-table'\ntables = ['shop.a']\n";
    project.write("gglint.toml", format!("{accept}reason = 'insert only'"));
    assert_eq!(project.findings(""), ["r1.prm:3 keyless-table SHOP.B"]);
    project.write("gglint.toml", format!("{accept}reason = 'for now'\nuntil = 2020-01-31"));
    assert_eq!(project.findings("").len(), 3);
    project.write("gglint.toml", accept);
    project.run("check").expect(2, "reason");
}

#[test]
fn a_limit_counts_with_a_colon_and_on_the_next_line() {
    for (limit, reported) in [
        (" until: 2020-01-31", Some("expired")),
        (" reload\n-- until 2020-01-31", Some("expired")),
        (" reload until\r\n  --   2020-01-31", Some("expired")),
        ("\nCOMMENT until=2020-01-31", Some("expired")),
        ("\n-- until Friday", Some("invalid")),
        ("\n-- for: other.name", Some("unused")),
        ("\n-- for: shop.item until: 2999-01-31", None),
        ("\n\n-- until 2020-01-31 this ran on another host", None),
    ] {
        let comment = format!("-- gglint: ignore[handlecollisions-unbounded]{limit}");
        let found = findings(&format!("{comment}\n{OPEN_SCOPE}"));
        let rules: Vec<_> = found.iter().filter_map(|it| it.split(' ').nth(1)).collect();
        let own = reported.map(|rule| format!("suppression-{rule}"));
        let expected: Vec<_> =
            own.iter().flat_map(|own| [own, "handlecollisions-unbounded"]).collect();
        assert_eq!(rules, expected, "{limit}");
    }
}

#[test]
fn a_comment_accepts_a_commented_out_login_below_it() {
    let login = format!("-- USERID gg, PASSWORD sesame1\n{MAP}");
    assert_eq!(findings(&login), ["r1.prm:3 clear-text-password"]);
    assert_eq!(findings(&format!("-- gglint: ignore[clear-text-password]\n{login}")), NONE);
}

#[test]
fn named_tables_do_not_accept_a_wider_wildcard() {
    let schema = "=== schema.sql\nCREATE TABLE shop.item (id NUMBER PRIMARY KEY);\n";
    for (named, wildcard, schema, is_accepted) in [
        ("shop.item", "shop.*", "", false),
        ("shop.item?", "shop.item*", "", false),
        ("shop.it*", "shop.item*", "", true),
        // The definitions list all of SHOP, but not every schema.
        ("shop.item", "shop.*", schema, true),
        ("shop.item", "*.item", schema, false),
    ] {
        let scope = format!("HANDLECOLLISIONS\nMAP {wildcard}, TARGET dr.*;");
        let rule = "handlecollisions-unbounded";
        let comment = replicat("r1", &format!("-- gglint: ignore[{rule}] for {named}\n{scope}"));
        let config = format!(
            "=== gglint.toml\n[[accept]]\nrule = '{rule}'\ntables = ['{named}']\nreason = 'reload'\n"
        );
        for text in [comment, replicat("r1", &scope) + &config] {
            let found = Project::new(&(text + schema)).findings("");
            assert_eq!(
                !found.iter().any(|it| it.contains(rule)),
                is_accepted,
                "{named} {wildcard}"
            );
        }
    }
}
