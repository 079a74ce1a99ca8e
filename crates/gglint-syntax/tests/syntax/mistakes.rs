use crate::support::*;

#[test]
fn a_missing_semicolon_leaves_the_mapping_usable() {
    let missing =
        |text, line, tree| faulty(&[(text, &format!("{line} MissingSemicolon"), "`;`", tree)]);
    missing("MAP a.b, TARGET c.d", 1, "MAP a.b > c.d");
    missing("MAP a.b, TARGET c.d\nMAP e.f, TARGET g.h;", 1, "MAP a.b > c.d | MAP e.f > g.h");
    missing("TABLE a.b TABLE a.c;", 1, "TABLE a.b | TABLE a.c");
    missing(
        "TABLE a.b,\nCOLS (x) -- why\nTABLEEXCLUDE a.c;",
        2,
        "TABLE a.b COLS{x} | TABLEEXCLUDE a.c",
    );
    missing(
        "TABLE a.b\nHANDLECOLLISIONS\nTABLE a.c;",
        1,
        "TABLE a.b | HANDLECOLLISIONS | TABLE a.c",
    );
    missing(
        "TABLE a.b,\nHANDLECOLLISIONS\nTABLE a.c;",
        2,
        "TABLE a.b HANDLECOLLISIONS{} | TABLE a.c",
    );
    missing("TABLE a.b\nGETUPDATS\nTABLE a.c;", 1, "TABLE a.b | GETUPDATS | TABLE a.c");
    missing("TABLE a.b,\nTABLE a.c;", 1, "TABLE a.b | TABLE a.c");
    missing("SEQUENCE a.*\nTABLE a.c;", 1, "SEQUENCE a.* | TABLE a.c");
    missing(
        "MACRO #m PARAMS (#t) BEGIN TABLE #t END;\n#m (a.b)\n#m (a.c);",
        2,
        "TABLE a.b | TABLE a.c",
    );
}

#[test]
fn a_parameter_between_commas_is_an_option() {
    clean(&[
        (
            "TABLE a.b,\nINSERTMISSINGUPDATES,\nCOLS (x);",
            "TABLE a.b INSERTMISSINGUPDATES{} COLS{x}",
        ),
        ("TABLE a.b,\nLIST,\nCOLS (x);", "TABLE a.b LIST{} COLS{x}"),
    ]);
}

#[test]
fn ddl_filters_without_an_ampersand_are_one_fault() {
    faulty(&[(
        "DDL\nINCLUDE MAPPED\nEXCLUDE OBJNAME a.b\nLIST",
        "1 MissingContinuation",
        "INCLUDE below",
        "!DDL INCLUDE MAPPED EXCLUDE OBJNAME a.b | LIST",
    )]);
    clean(&[("DDL INCLUDE ALL,\nINCLUDE OTHER", "DDL INCLUDE ALL INCLUDE OTHER")]);
}

#[test]
fn an_undefined_macro_in_a_table_name_is_no_comment() {
    faulty(&[(
        "TABLE #owner.t, COLS (x);",
        "1 InvalidMacro",
        "not defined",
        "TABLE <#owner>.t COLS{x}",
    )]);
}

#[test]
fn stray_text_is_one_error() {
    faulty(&[
        (
            "TABLE a.b;\n  FILTER (x > 1);\n COLS (x);\nLIST",
            "1 Syntax",
            "so FILTER is no part",
            "!TABLE a.b FILTER{[x Greater #1]} COLS{x} | LIST",
        ),
        ("MAP a.b; TARGET c.d;", "1 Syntax", "so TARGET", "!MAP a.b > c.d"),
        ("TABLE a.b;\nSQLEXEC (ID x);", "1 Syntax", "so SQLEXEC", "!TABLE a.b SQLEXEC{ID x}"),
        ("LIST\nCOLMAP (a = 1,\nb = 2);\nLIST", "2 Syntax", "belongs inside", "LIST | LIST"),
        ("TABLE a.b; isn't used (yet\nLIST", "1 Syntax", "after the `;`", "TABLE a.b | LIST"),
        ("LIST\n======\nLIST", "2 Syntax", "does not start with", "LIST | LIST"),
        (
            "SETENV (A = 1\nLIST\nTABLE a.b;",
            "1 Syntax",
            "never closed",
            "!SETENV | LIST | TABLE a.b",
        ),
        ("SETENV (A = b')\nLIST", "1 Syntax", "not closed", "!SETENV | LIST"),
        ("SETENV (A = 1))\nLIST", "1 Syntax", "has no `(`", "!SETENV (A = 1) | LIST"),
        ("SETENV (A = \"b)\nLIST", "1 Syntax", "not closed", "!SETENV | LIST"),
    ]);
    clean(&[
        ("TABLE a.b;\nSQLEXEC 'x'\nHANDLECOLLISIONS", "TABLE a.b | SQLEXEC 'x' | HANDLECOLLISIONS"),
        ("MPA a.b\n TARGET c.d,\n COLMAP (a = 1);\nLIST", "MPA a.b | LIST"),
    ]);
}

#[test]
fn other_languages_comments_are_named() {
    let comment =
        |text, line, tree| faulty(&[(text, &format!("{line} InvalidComment"), "`--`", tree)]);
    comment("LIST\n# it's (off\nLIST", 2, "LIST | LIST");
    comment("#注释\nLIST", 1, "LIST");
    comment("#SETENV (A = 1)", 1, "");
    comment("#MAP a.b, TARGET c.d;", 1, "");
    comment("PORT 1 #default", 1, "PORT 1");
    comment("TABLE a.b;// why", 1, "TABLE a.b");
    comment("PORT 1 // see http://a/b", 1, "PORT 1");
    comment("TABLE a.b, /* x; */ COLS (x);", 1, "TABLE a.b COLS{x}");
    comment("/*\nTABLE a.b;\n*/\nLIST", 1, "LIST");
    comment("– why\nLIST", 1, "LIST");
}

#[test]
fn pasted_characters_are_named() {
    faulty(&[
        (
            "TABLE a.b, TOKENS (x = @GETENV (‘A’, 'B’));",
            "1 CurlyQuotes",
            "curly",
            "!TABLE a.b TOKENS{x=@GETENV('A' 'B')}",
        ),
        ("SETENV (A = “b”)", "1 CurlyQuotes", "curly", "!SETENV (A = \"b\")"),
        (
            "LIST\nPORT\u{A0}1\n\u{A0}\u{A0}TABLE\u{3000}a.b;",
            "2 PastedCharacter",
            "U+00A0",
            "LIST | PORT 1 | TABLE a.b",
        ),
        ("MAP a.b，TARGET c.d；", "1 PastedCharacter", "full-width", "MAP a.b > c.d"),
        (
            "TABLE a.\u{FFFD};\nTABLE \u{FFFD}.b;",
            "1 UndecodableText",
            "CHARSET",
            "!TABLE a.\u{FFFD} | !TABLE \u{FFFD}.b",
        ),
        ("\u{7F}ELF\0\0(((\n'\n#", "1 UndecodableText", "not text", "<>"),
    ]);
    clean(&[
        ("-- ‘a’\u{A0}\u{FFFD}，\nLIST", "LIST"),
        ("SETENV (A = 'it’s\u{A0}“b”')", "SETENV (A = 'it’s\u{A0}“b”')"),
    ]);
}

#[test]
fn repairs_leave_no_error() {
    for (text, mended) in [
        ("TABLE a.b -- why\nLIST", "TABLE a.b; -- why\nLIST"),
        ("TABLE a.b,\nLIST", "TABLE a.b;\nLIST"),
        ("TABLE a.b;\nCOLS (x);", "TABLE a.b,\nCOLS (x);"),
        ("TABLE a.b:", "TABLE a.b;"),
        ("TABLE a.b COLMAP (usedefault);", "TABLE a.b COLMAP (USEDEFAULTS);"),
        ("MAP a.b, c.d;", "MAP a.b, TARGET c.d;"),
        ("TABLE a.b, FILTER (@RANGE (1, 2;", "TABLE a.b, FILTER (@RANGE (1, 2));"),
        ("TABLE a.b; why", "TABLE a.b; -- why"),
        ("### why", "-- why"),
        ("/* a\r\n\r\n b */\r\nLIST", "-- /* a\r\n\r\n--  b */\r\nLIST"),
        ("SETENV (‘a’ = “b\")", "SETENV ('a' = \"b\")"),
        ("PORT\u{A0}1\nPO\u{200B}RT\u{A0}2", "PORT 1\nPORT 2"),
        ("MACRO #m\nLIST\nEND;", "MACRO #m\nBEGIN\nLIST\nEND;"),
        ("MACRO #m PARAMS (a, b) BEGIN END;", "MACRO #m PARAMS (#a, #b) BEGIN END;"),
        ("MACRO #m BEGIN LIST END\n#m ()", "MACRO #m BEGIN LIST END;\n#m ()"),
        ("MACRO #m BEGIN TABLE a.b END;\n#m ()", "MACRO #m BEGIN TABLE a.b END;\n#m ();"),
        ("MACRO #lists BEGIN LIST END;\n#listz ()", "MACRO #lists BEGIN LIST END;\n#lists ()"),
        ("DDL\nINCLUDE MAPPED", "DDL &\nINCLUDE MAPPED"),
    ] {
        assert_eq!(repaired(text), mended);
        assert_eq!(parsed(mended).errors, []);
    }
}

#[test]
fn one_syntax_error_does_not_hide_an_unrelated_one() {
    use gglint_syntax::SyntaxErrorKind::{CurlyQuotes, MissingSemicolon, Syntax};
    for (text, kinds) in [
        ("TABLE a.b, TOKENS (x = @STRCAT (y, ‘z’);", &[CurlyQuotes, Syntax][..]),
        ("TABLE a.b, TOKENS (x = ‘z’)", &[CurlyQuotes, MissingSemicolon]),
        ("TABLE a.b, TOKENS (x = ), COLS (y)", &[Syntax, MissingSemicolon]),
        ("TABLE a.b, COLS (y", &[Syntax]),
        ("MAP a.b, TARGET c.d.", &[Syntax]),
    ] {
        let found: Vec<_> = parsed(text).errors.iter().map(|error| error.kind).collect();
        assert!(
            found.len() == kinds.len() && kinds.iter().all(|it| found.contains(it)),
            "{text}: {found:?}"
        );
    }
}
