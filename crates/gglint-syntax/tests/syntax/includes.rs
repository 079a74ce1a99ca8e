use crate::support::*;

fn with(root: &str, a: &str, b: &str) -> String {
    summary(&parse_files(&[("root.prm", root), ("a.inc", a), ("b.inc", b)]))
}

#[test]
fn files_are_read_in_place() {
    assert_eq!(
        with("LIST\ninclude ./dirprm/a.inc -- why\nPORT 1", "REPORT", ""),
        "LIST | REPORT | PORT 1"
    );
    assert_eq!(
        with("OBEY \"a.inc\";\n#m ()", "INCLUDE &\n b.inc", "MACRO #m BEGIN LIST END;"),
        "LIST"
    );
    assert_eq!(with("INCLUDE a.inc\nINCLUDE a.inc\n#m ()", "MACRO #m BEGIN LIST END;", ""), "LIST");
    assert_eq!(with("TABLE a.b,\nINCLUDE a.inc\n;", "COLS (x)", ""), "TABLE a.b COLS{x}");
    assert_eq!(with("INCLUDE ${HOME}/a.inc\nINCLUDE ${X}\n#m ()", "LIST", ""), "LIST | <> | <>");
}

#[test]
fn macrochar_in_a_library_holds_for_its_includer() {
    let library = "MACROCHAR $\nMACRO $m PARAMS ($t) BEGIN TABLE a.$t; END;";
    assert_eq!(with("INCLUDE a.inc\n$m (b)", library, ""), "TABLE a.b");
}

#[test]
fn a_missing_file_is_one_error() {
    assert_eq!(
        with("INCLUDE c.inc\n#table (1);\nLIST", "", ""),
        "<> | <> | LIST => 1 IncludeNotFound"
    );
    assert_eq!(with("INCLUDE\nLIST", "", ""), "<> | LIST => 1 InvalidInclude");
}

#[test]
fn cycles_and_nested_obeys_are_refused() {
    assert_eq!(
        with("INCLUDE a.inc", "LIST\nINCLUDE b.inc", "\n\nINCLUDE a.inc"),
        "LIST => 3 InvalidInclude"
    );
    assert_eq!(with("INCLUDE root.prm\nLIST", "", ""), "LIST => 1 InvalidInclude");
    assert_eq!(with("OBEY a.inc", "\nOBEY b.inc", "LIST"), "LIST => 2 InvalidInclude");
    assert_eq!(with("OBEY a.inc\nOBEY b.inc", "REPORT", "LIST"), "REPORT | LIST");
    let globals = parse_files(&[("GLOBALS", "OBEY a.inc"), ("a.inc", "")]);
    assert_eq!(globals.errors[0].ogg_code, Some("OGG-01938"));
}

#[test]
fn a_fragment_may_lean_on_its_includer() {
    assert_eq!(summary(&parse_files(&[("a.mac", "#m (1);\nLIST")])), "<> | LIST");
    assert_eq!(summary(&parse_files(&[("a.inc", "COLMAP (a = 1)")])), "");
    assert_eq!(summary(&parse_files(&[("A.PRM", "#m (1);")])), "<> => 1 InvalidMacro");
}
