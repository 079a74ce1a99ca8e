//! Tests run on 2 MB threads, so these also show that neither parsing nor dropping overflows one.

use gglint_source::OriginId;
use gglint_syntax::*;

use crate::support::*;

fn is_refused(parsed: &Parsed) -> bool {
    parsed.errors.last().is_some_and(|error| error.kind == SyntaxErrorKind::LimitExceeded)
        && parsed.statements.last().is_some_and(|last| last.body == Body::Unknown)
}

fn nested(open: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), ")".repeat(depth))
}

#[test]
fn nesting_is_bounded() {
    for open in ["@F(", "(", "- - - -(", "1+("] {
        let filter = |depth| parsed(&format!("TABLE a.b FILTER ({});", nested(open, depth)));
        assert_eq!(filter(MAX_NESTING - 1).errors, []);
        assert!(is_refused(&filter(100_000)));
    }
    assert_eq!(parsed(&format!("SETENV {}", nested("(", MAX_NESTING))).errors, []);
    let exceptions = format!("TABLE a.b {};", nested("MAPEXCEPTION (", MAX_NESTING));
    assert_eq!(parsed(&exceptions).errors, []);
    assert!(is_refused(&parsed(&"{% if a %}".repeat(100_000))));
    assert_eq!(parsed(&format!("TABLE a.b FILTER ({}1);", "NOT ".repeat(100_000))).errors.len(), 1);
}

#[test]
fn long_statements_stay_flat() {
    let sum = |terms| parsed(&format!("TABLE a.b FILTER (1{});", "+1".repeat(terms)));
    assert_eq!(sum(100_000).errors, []);
    assert!(is_refused(&sum(MAX_STATEMENT_TOKENS)));
}

#[test]
fn expansion_is_bounded() {
    let identity = "MACRO #i PARAMS (#x) BEGIN #x END;\n";
    assert_eq!(summary(&parsed(&format!("{identity}PORT {}", nested("#i(", 20)))), "PORT 1");
    assert!(is_refused(&parsed(&format!("{identity}PORT {}", nested("#i(", 10_000)))));

    let mut doubling = format!("MACRO #m0 BEGIN '{}' END;\n", "x".repeat(50_000));
    doubling.extend((1..40).map(|n| format!("MACRO #m{n} BEGIN #m{0}() #m{0}() END;\n", n - 1)));
    let doubled = parsed(&(doubling + "SETENV #m39()"));
    assert!(is_refused(&doubled));
    assert!(expansion_text(&doubled, OriginId(1)).len() < 1 << 20);

    let list = format!("MACRO #m BEGIN {} END;\n", ",".repeat(MAX_EXPANDED_TOKENS / 8));
    assert!(is_refused(&parsed(&(list + &"{{ a }} #m ()\n".repeat(9)))));

    let names: Vec<_> = (100..200).map(|n| format!("{n}.inc")).collect();
    let texts: Vec<_> = (101..201).map(|n| format!("INCLUDE {n}.inc")).collect();
    let chain: Vec<_> = names.iter().zip(&texts).map(|(name, text)| (&**name, &**text)).collect();
    assert!(is_refused(&parse_files(&chain)));
}

#[test]
fn errors_are_bounded() {
    let parsed = parsed(&"# a\n".repeat(MAX_ERRORS * 5));
    assert!(is_refused(&parsed));
    assert_eq!(parsed.errors.len(), MAX_ERRORS + 1);
}

#[test]
fn thousands_of_branches_are_read() {
    let arms = "{% elif a %}\nLIST\n".repeat(5_000);
    assert_eq!(parsed(&format!("{{% if a %}}{arms}{{% endif %}}")).statements.len(), 5_000);
    let entries = "{% if a %}x = 1,{% else %}x = 2,{% endif %}\n".repeat(5_000);
    assert_eq!(parsed(&format!("TABLE a.b COLMAP ({entries});")).errors, []);
}
