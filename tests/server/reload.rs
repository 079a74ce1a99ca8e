//! A planned reload, from the first warning to the day after its end.

use gglint_project::System;
use gglint_project::config::Day;

use crate::client::{Editor, each};
use crate::{HEAD, shop_with};

const ITEM: &str = "MAP shop.item, TARGET shop_dr.item;\n";
const ORDERS: &str = "MAP shop.orders, TARGET shop_dr.orders;\n";
const COMMENT: &str = "-- gglint: ignore[handlecollisions-enabled]";

fn day() -> String {
    Day::a_week_ahead(&System::real()).0.to_string()
}

fn start(body: &str) -> Editor {
    Editor::new(&shop_with(body.trim_end()))
}

fn body(editor: &Editor) -> &str {
    editor.text("rshop.prm").strip_prefix(HEAD).unwrap()
}

#[test]
fn from_the_warning_to_the_expiry() {
    let mut editor = start(&format!("HANDLECOLLISIONS\n{ORDERS}-- why\n{ITEM}"));
    let titles = each(&editor.ask_at("rshop.prm", "codeAction", "HANDLECOLLISIONS"), "title");
    assert!(titles.iter().all(|it| !it.starts_with("Suppress")), "{titles:?}");

    editor.choose("HANDLECOLLISIONS", "Limit HANDLECOLLISIONS to SHOP.ITEM");
    editor.choose(
        "HANDLECOLLISIONS",
        &format!("Accept HANDLECOLLISIONS for SHOP.ITEM until {}", day()),
    );
    let accepted = format!(
        "{ORDERS}{COMMENT} for SHOP.ITEM until {}\nHANDLECOLLISIONS\n-- why\n{ITEM}NOHANDLECOLLISIONS\n",
        day()
    );
    assert_eq!(body(&editor), accepted);
    assert_eq!(editor.findings(), [""; 0]);

    editor.replace("rshop.prm", &day(), "01-FEB-2020");
    editor.choose("gglint:", "Extend until");
    assert_eq!(body(&editor), accepted);

    editor.replace("rshop.prm", &day(), "2020-02-01");
    editor.choose("gglint:", "Remove HANDLECOLLISIONS and this comment");
    assert_eq!(body(&editor), format!("{ORDERS}-- why\n{ITEM}"));
}

#[test]
fn the_comment_that_is_there_is_changed() {
    let (scope, day) = (format!("HANDLECOLLISIONS\n{ITEM}{ORDERS}NOHANDLECOLLISIONS\n"), day());
    for (before, after) in [
        (
            format!("{COMMENT} for shop.item until 2999-01-01 outage"),
            format!("{COMMENT} for SHOP.ORDERS, shop.item until 2999-01-01 outage"),
        ),
        (
            format!("{COMMENT} for shop.item outage"),
            format!("{COMMENT} until {day} for SHOP.ORDERS, shop.item outage"),
        ),
        (
            format!("{COMMENT} outage\n-- (until: 2020/2/1)."),
            format!("{COMMENT} outage\n-- (until: {day})."),
        ),
        (
            "-- gglint: ignore[handlecollisions-unbounded] for shop.* until 2999-01-01".to_owned(),
            format!("{COMMENT} for shop.* until 2999-01-01"),
        ),
    ] {
        let mut editor = start(&format!("{before}\n{scope}"));
        editor.choose("\n|HANDLECOLLISIONS", "Accept HANDLECOLLISIONS");
        assert_eq!(body(&editor), format!("{after}\n{scope}"));
        assert_eq!(editor.findings(), [""; 0]);
    }
}

#[test]
fn a_limited_scope_takes_its_comment_along() {
    let comment = format!("{COMMENT} for shop.orders until 2999-01-01\n");
    for (name, expected) in [
        ("ORDERS", format!("{ITEM}{comment}HANDLECOLLISIONS\n{ORDERS}NOHANDLECOLLISIONS\n")),
        ("ITEM", format!("{comment}HANDLECOLLISIONS\n{ITEM}NOHANDLECOLLISIONS\n{ORDERS}")),
    ] {
        let mut editor =
            start(&format!("{comment}HANDLECOLLISIONS\n{ITEM}{ORDERS}NOHANDLECOLLISIONS"));
        editor.choose("\n|HANDLECOLLISIONS", &format!("Limit HANDLECOLLISIONS to SHOP.{name}"));
        assert_eq!(body(&editor), expected);
    }
}

#[test]
fn a_wildcard_and_an_option_are_accepted_and_removed_too() {
    let map = "MAP hr.*, TARGET dr.*";
    let mut editor = start(&format!("{map}, HANDLECOLLISIONS;"));
    editor.choose("HANDLECOLLISIONS", "Accept HANDLECOLLISIONS for HR.* until");
    assert_eq!(editor.findings(), [""; 0]);
    editor.replace("rshop.prm", &day(), "2020-02-01");
    editor.choose("gglint:", "Remove HANDLECOLLISIONS and this comment");
    assert_eq!(body(&editor), format!("{map};\n"));
}
