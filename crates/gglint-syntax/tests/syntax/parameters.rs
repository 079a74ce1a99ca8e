use crate::support::*;

#[test]
fn touching_signs_make_one_value() {
    clean(&[
        ("USERID c##gg@//db1:1521/svc.example.com", "USERID c##gg@//db1:1521/svc.example.com"),
        (
            "USERID gg@(DESCRIPTION=(ADDRESS=(HOST=a))), SYSDBA",
            "USERID gg@(DESCRIPTION=(ADDRESS=(HOST=a))) SYSDBA",
        ),
        ("USERID /@wallet", "USERID /@wallet"),
        ("PURGEOLDEXTRACTS ./dirdat/*, MINKEEPDAYS 3", "PURGEOLDEXTRACTS ./dirdat/* MINKEEPDAYS 3"),
        (
            "PURGEOLDEXTRACTS /*/aa*\nPURGEOLDEXTRACTS /*",
            "PURGEOLDEXTRACTS /*/aa* | PURGEOLDEXTRACTS /*",
        ),
        (r"EXTTRAIL D:\ogg\dirdat\1t", r"EXTTRAIL D:\ogg\dirdat\1t"),
        ("EXTTRAIL //server/share/aa", "EXTTRAIL //server/share/aa"),
        ("EXTTRAIL /home/o'neil/aa", "EXTTRAIL /home/o'neil/aa"),
        ("reperror (-1, discard)", "REPERROR (-1 discard)"),
        ("TABLEEXCLUDE hr.\"Old Jobs\"", "TABLEEXCLUDE hr.\"Old Jobs\""),
        ("SETENV (A='x y')\nSETENV (B = \"z\")", "SETENV (A = 'x y') | SETENV (B = \"z\")"),
        (
            "TARGETDB LIBFILE a.so SET property=dirprm/k.props",
            "TARGETDB LIBFILE a.so SET property = dirprm/k.props",
        ),
        ("JVMOPTIONS CLASSPATH a.jar;/lib/b.jar", "JVMOPTIONS CLASSPATH a.jar;/lib/b.jar"),
        ("SETENV (PATH=C:\\a;C:\\b;)", "SETENV (PATH = C:\\a;C:\\b;)"),
        ("SQLEXEC 'call a(''b''); -- c'", "SQLEXEC 'call a(''b''); -- c'"),
    ]);
}

#[test]
fn a_parameter_ends_with_its_line() {
    clean(&[
        ("", ""),
        ("REPORT\r\n\r\n\tPORT\t1\rLIST\u{1A}", "REPORT | PORT 1 | LIST"),
        ("REPORT;\nMAPEXCLUDE a.b;MAPEXCLUDE a.c;;\n;", "REPORT | MAPEXCLUDE a.b | MAPEXCLUDE a.c"),
        ("REPORTCOUNTS EVERY 1 HOURS", "REPORTCOUNTS EVERY 1 HOURS"),
        ("java.options = -Xmx1g", "JAVA.OPTIONS = -Xmx1g"),
        ("SOURCECATALOG pdb MAP a.b, TARGET c.d;", "SOURCECATALOG pdb | MAP a.b > c.d"),
        ("RMTHOST a,\nREPORT", "RMTHOST a | REPORT"),
        ("REPORT &\n\nMAP a.b, TARGET c.d;", "REPORT | MAP a.b > c.d"),
        ("REPORT\n\u{A0}\nLIST", "REPORT | LIST"),
    ]);
}

#[test]
fn a_parameter_may_go_on() {
    clean(&[
        (
            "DDL &\nINCLUDE MAPPED & -- why\n-- more\nEXCLUDE OBJTYPE &\nTABLE\nLIST",
            "DDL INCLUDE MAPPED EXCLUDE OBJTYPE TABLE | LIST",
        ),
        ("RMTHOST a,&\r\n MGRPORT 1", "RMTHOST a MGRPORT 1"),
        ("RMTHOST a,\n MGRPORT 1\n, COMPRESS", "RMTHOST a MGRPORT 1 COMPRESS"),
        (
            "DBOPTIONS X\n(A 1\n COMMIT_SERIALIZATION FULL\n)\nLIST",
            "DBOPTIONS X (A 1 COMMIT_SERIALIZATION FULL) | LIST",
        ),
        ("SEQUENCE\n hr.*;\nFILE a.b,\n TARGET c.d;", "SEQUENCE hr.* | FILE a.b TARGET c.d"),
        ("SQLEXEC 'begin\n a; end;'\nLIST", "SQLEXEC 'begin\n a; end;' | LIST"),
    ]);
}

#[test]
fn comments_take_both_forms() {
    clean(&[
        ("-- it's\nREPORT--x\nCOMMENT it's\ncomment\nPORT 1 Comment (", "REPORT | PORT 1"),
        ("COMMENT =====\nCOMMENT: a\nCOMMENT-----\nCOMMENT*****", ""),
        ("DDL EXCLUDE OPTYPE COMMENT OBJNAME a.b", "DDL EXCLUDE OPTYPE COMMENT OBJNAME a.b"),
        (
            "TABLE a.comment, COLS (comment, comments, x);",
            "TABLE a.comment COLS{comment comments x}",
        ),
        (
            "TABLE a.b, COLMAP (\ncomment = comment\nCOMMENT it's\n);",
            "TABLE a.b COLMAP{comment=comment}",
        ),
    ]);
}

#[test]
fn directives_are_noted_once_for_each_file() {
    let text = "-- gglint: a\nMACRO #m BEGIN\nLIST --gglint:b\nLIST\nEND;\n#m()\n#m()\n\
                COMMENT gglint: c\n-- not gglint: d";
    let parsed = parsed(text);
    let found: Vec<_> = parsed.directives.iter().map(|span| parsed.root.slice(*span)).collect();
    assert_eq!(found, [" a", "b", " c"]);
}
