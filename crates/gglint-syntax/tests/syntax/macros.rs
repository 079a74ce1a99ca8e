use gglint_source::OriginId;

use crate::support::*;

#[test]
fn a_body_can_be_any_fragment() {
    clean(&[
        ("MACRO #o\nBEGIN\nhr -- why\nEND;\nMAP #O ().a, TARGET x.#o();", "MAP hr.a > x.hr"),
        (
            "MACRO #m\nPARAMS (#s,\n #t)\nBEGIN\nMAP #s.#T, TARGET dw.#t\nEND;\n#m (a, b);\n\
             #m (c,\n d), COLS (x);",
            "MAP a.b > dw.b | MAP c.d > dw.d COLS{x}",
        ),
        (
            "MACRO #m BEGIN\nLIST\nTABLE a.b;\nEND RUNTIME\nEND ;\n#m ();\nREPORT",
            "LIST | TABLE a.b | END RUNTIME | REPORT",
        ),
        ("MACRO #m BEGIN TABLE a.end;END;\n#m ()", "TABLE a.end"),
        (
            "MACRO #m PARAMS (#c) BEGIN KEYCOLS (#c) END;\nTABLE a.b, #m ({x, y});",
            "TABLE a.b KEYCOLS{x y}",
        ),
        (
            "MACRO #m PARAMS (#c) BEGIN x = #c END;\nTABLE a.b, COLMAP (#m (@IF (a, ',', 2)));",
            "TABLE a.b COLMAP{x=@IF(a ',' #2)}",
        ),
        ("MACRO #m PARAMS (#c) BEGIN '#c' END;\nSQLEXEC #m (1)", "SQLEXEC '#c'"),
        (
            "MACRO #m PARAMS (#t, #o) BEGIN TABLE a.old_#t #o; TABLE a.#t_log; END;\n#m (b,)",
            "TABLE a.old_b | TABLE a.b_log",
        ),
        (
            "MACRO #f PARAMS (#x) BEGIN (#x) END;\n\
             MACRO #g PARAMS (#x) BEGIN #f (#f ({#x, 2})) END;\nREPERROR #g (1)",
            "REPERROR ((1 2))",
        ),
        (
            "MACRO #my-macro$1 PARAMS (#n) BEGIN x = #n-1 END;\n\
             TABLE a.b COLMAP (#my-macro$1 (y));",
            "TABLE a.b COLMAP{x=[y Subtract #1]}",
        ),
        ("MACROCHAR $\nMACRO $m PARAMS ($t) BEGIN TABLE c##a.$t; END;\n$m (V$X)", "TABLE c##a.V$X"),
        ("MACRO #m$ PARAMS (#a) BEGIN TABLE a.#a; END;\n#m$ (#b)", "TABLE a.<#b>"),
        (
            "MACRO #errors BEGIN\n, TARGET gg.log\n, EXCEPTIONSONLY;\nEND;\nMAP a.b #errors()\n\
             LIST",
            "MAP a.b > gg.log EXCEPTIONSONLY{} | LIST",
        ),
        ("MACROCHAR ^\nMACRO ^m BEGIN LIST END;\n^m ()", "LIST"),
        ("MACRO #m BEGIN END;\n#m ()\nTABLE a.#b;", "TABLE a.#b"),
        ("MACRO #unused BEGIN ((( 'x END;\nLIST", "LIST"),
    ]);
}

#[test]
fn each_fault_is_one_error() {
    let fault =
        |text, line, words, tree| faulty(&[(text, &format!("{line} InvalidMacro"), words, tree)]);
    fault("MACRO #m\nLIST\nEND;\n#m ()\nREPORT", 1, "OGG-00279", "<> | REPORT");
    fault("MACRO m BEGIN LIST END;\n#m ()", 1, "OGG-00281", "<>");
    fault("MACRO ##m BEGIN LIST END;", 1, "OGG-00281", "");
    fault("MACRO #m PARAMS (a) BEGIN PORT a END;\n#m (1)", 1, "OGG-00285", "<>");
    fault(
        "MACRO #m PARAMS (#a) BEGIN TABLE #a END;\n#m (a, b);\nLIST",
        2,
        "OGG-00274",
        "<> | LIST",
    );
    fault("MACRO #m BEGIN LIST END;\n#m\nREPORT", 2, "OGG-00276", "LIST | REPORT");
    fault(
        "MACRO #m PARAMS (#a) BEGIN TABLE #a END;\n#m (a.b;\n#m (a.c);",
        2,
        "lacks its `)`",
        "<> | TABLE a.c",
    );
    fault(
        "MACRO #m BEGIN LIST\nMACRO #n BEGIN REPORT END;\n#n ()",
        1,
        "never closed",
        "<> | REPORT",
    );
    fault("MACRO #m BEGIN LIST END;\nMACRO #M BEGIN END;\n#m ()", 2, "twice", "LIST");
    fault("MACRO #m BEGIN #m () END;\n#m ()\n#m ()", 1, "calls itself", "<> | <>");
    fault("TABLE a.b, COLMAP (#stamp (1));", 1, "not defined", "TABLE a.b COLMAP{<#stamp>=<>}");
    fault(
        "MACRO #m PARAMS (#owner) BEGIN TABLE #ownr.t; END;\n#m (a)",
        1,
        "`#owner`",
        "TABLE <#ownr>.t",
    );
    fault(
        "MACRO #m PARAMS (#t) BEGIN TABLE a.#tab; END;\n#m (b)",
        1,
        "not a parameter",
        "TABLE a.<#tab>",
    );
    fault("MACRO #m BEGIN END;\nMACROCHAR $", 2, "before the first", "");
}

#[test]
fn a_fault_in_a_body_is_reported_once() {
    let text = "MACRO #m BEGIN\nTABLE a.b COLS x;\nEND;\n#m ()\n#m ()";
    faulty(&[(text, "2 Syntax", "parentheses", "!TABLE a.b <> | !TABLE a.b <>")]);
}

#[test]
fn an_argument_keeps_its_place_at_the_call() {
    let parsed = parsed("MACRO #m PARAMS (#t) BEGIN MAP #t, TARGET x.y; END;\n#m (a.b)");
    let mapping = parsed.statements.raw[0].mapping().unwrap();
    let (source, target) = (mapping.source.span, mapping.target.as_ref().unwrap().span);
    assert_eq!((parsed.root.slice(source), source.origin), ("a.b", OriginId::ROOT));
    assert_eq!((parsed.root.slice(target), target.origin), ("x.y", OriginId(1)));
    assert_eq!(parsed.root.slice(parsed.expansions[0].site), "#m (a.b)");
}
