use crate::support::*;

#[test]
fn names_take_every_form() {
    clean(&[
        ("MAP source.table, TARGET target.map;", "MAP source.table > target.map"),
        ("map *.*.* target *.x_*;", "MAP *.*.* > *.x_*"),
        ("TABLE CDB$ROOT.c##app.V$X;", "TABLE CDB$ROOT.c##app.V$X"),
        (
            "TABLE\"My App\".\"a.b\";TABLE hr.e?p;TABLE hr.?mp;",
            "TABLE \"My App\".\"a.b\" | TABLE hr.e?p | TABLE hr.?mp",
        ),
        (
            "TABLE hr.2020_sales; TABLE büro.größe; TABLE lib/file;",
            "TABLE hr.2020_sales | TABLE büro.größe | TABLE lib/file",
        ),
        ("MAP\nreport.a,\nTARGET\nlist.b\n;", "MAP report.a > list.b"),
        ("MAP a.b, KEYCOLS (id), TARGET c.d;", "MAP a.b > c.d KEYCOLS{id}"),
        ("MAP a.b, TARGET\"c\".\"d\";", "MAP a.b > \"c\".\"d\""),
        ("TABLE lib/file(one), COLS (x);", "TABLE lib/file(one) COLS{x}"),
        ("MAP a.b, TARGET *.*,;", "MAP a.b > *.*"),
    ]);
}

#[test]
fn options_keep_their_arguments() {
    clean(&[
        ("TABLE a.b KEYCOLS(x y,\"z\")FETCHCOLS (*);", "TABLE a.b KEYCOLS{x y \"z\"} FETCHCOLS{*}"),
        (
            "TABLE a.b, DEF t TRIMSPACES, PARTITIONOBJID 1, 2, EXITPARAM 'x';",
            "TABLE a.b DEF{t} TRIMSPACES{} PARTITIONOBJID{1 2} EXITPARAM{'x'}",
        ),
        (
            "TABLE a.b, COLCHARSET UTF-8 (x), THREADRANGE (1-4, id);",
            "TABLE a.b COLCHARSET{UTF-8 (x)} THREADRANGE{(1-4 id)}",
        ),
        (
            "TABLE a.b\nHANDLECOLLISIONS THREADS (1)\nREPERROR (1, ABEND);",
            "TABLE a.b HANDLECOLLISIONS{THREADS (1)} REPERROR{(1 ABEND)}",
        ),
        (
            "MAP a.b, TRAGET c.d, KEYCOL (x) KEYCOLS (y);",
            "MAP a.b TRAGET{c.d} KEYCOL{(x)} KEYCOLS{y}",
        ),
        (
            "MAP a.b, TARGET c.d, MAPEXCEPTION (TARGET e.f, INSERTALLRECORDS, COLMAP (x = 1));",
            "MAP a.b > c.d MAPEXCEPTION{> e.f INSERTALLRECORDS{} COLMAP{x=#1}}",
        ),
        (
            "TABLE a.b, FILTER (ON UPDATE, IGNORE DELETE, x > 1, RAISEERROR 9);",
            "TABLE a.b FILTER{[x Greater #1] ON UPDATE IGNORE DELETE RAISEERROR 9}",
        ),
        ("TABLE a.b, REPERROR -1, DISCARD, COLS (x);", "TABLE a.b REPERROR{-1 DISCARD} COLS{x}"),
        ("TABLE a.b, FILTER (IGNORE INSERT);", "TABLE a.b FILTER{<> IGNORE INSERT}"),
        (
            "TABLE a.b, SQLEXEC (ID q, QUERY 'a' &\n'b', PARAMS (REQUIRED p = x), TRACE);",
            "TABLE a.b SQLEXEC{ID q QUERY 'a' 'b' TRACE p=x}",
        ),
        (
            "TABLE a.b, SQLEXEC (ID q,\nQUERY 'select 1\nfrom t',\nNOPARAMS);",
            "TABLE a.b SQLEXEC{ID q QUERY 'select 1\nfrom t' NOPARAMS}",
        ),
        (
            "TABLE a.b, TOKENS (TKN-ROWID=@GETENV('a','b'));",
            "TABLE a.b TOKENS{TKN-ROWID=@GETENV('a' 'b')}",
        ),
        (
            "TABLE a.b, COLMAP (x = y z = 1, USEDEFAULTS, v = w, BINARYINPUT);",
            "TABLE a.b COLMAP{defaults x=y z=#1 v=w}",
        ),
        (
            "TABLE a.b, COLMAP (\ntable = map,\nreport = list), FILTER (usedefaults);",
            "TABLE a.b COLMAP{table=map report=list} FILTER{usedefaults}",
        ),
    ]);
}

#[test]
fn expressions_are_flat() {
    let expressions = [
        ("a+1.5*-b\\2/.5", "[a Add #1.5 Multiply Subtract:b Remainder #2 Divide #.5]"),
        (
            "a<>'it''s'AND NOT(b>=1 or c!=\"D\")",
            "[a NotEqual 'it''s' And Not:([b GreaterOrEqual #1 Or c NotEqual \"D\"])]",
        ),
        ("a = @null", "[a Equal @NULL]"),
        ("@eval (a, < 5, @datenow())", "@EVAL(a Less:#5 @DATENOW())"),
        ("BEFORE.a - BEFORE b - q.\"c\"", "[BEFORE.a Subtract BEFORE.b Subtract q.\"c\"]"),
        ("before AND after", "[before And after]"),
        ("'$$A$$' = 'US$5' OR '?' = '{'", "['$$A$$' Equal 'US$5' Or '?' Equal '{']"),
    ];
    for (text, tree) in expressions {
        clean(&[(&format!("TABLE a.b WHERE ({text});"), &format!("TABLE a.b WHERE{{{tree}}}"))]);
    }
}

#[test]
fn a_broken_mapping_keeps_what_can_be_read() {
    faulty(&[
        ("MAP a.b.c.d, TARGET e.f;\nLIST", "1 Syntax", "more than three parts", "!MAP<> | LIST"),
        ("MAP a., TARGET e.f;", "1 Syntax", "empty part", "!MAP<>"),
        ("TABLE a .b;", "1 Syntax", "empty part", "!TABLE a <>"),
        ("MAP TARGET e.f;", "1 Syntax", "needs a table name", "!MAP<>"),
        ("TABLE;", "1 Syntax", "not followed by a table name", "!TABLE<>"),
        ("TABLE 'a.b';", "1 Syntax", "needs a table name", "!TABLE<>"),
        ("MAP a.b, TARGET;", "1 Syntax", "not followed by a table name", "!MAP a.b <>"),
        ("MAP a.b, c.d;", "1 Syntax", "no TARGET", "!MAP a.b <>"),
        ("TABLE a.b, a.c;", "1 Syntax", "second table", "!TABLE a.b <>"),
        ("MAP a.b, TARGET c.d, e.f;", "1 Syntax", "second table", "!MAP a.b > c.d <>"),
        ("MAP a.b, TARGET c.d, TARGET e.f;", "1 Syntax", "only one TARGET", "!MAP a.b > c.d <>"),
        ("TABLE a.b, KEYCOLS id;", "1 Syntax", "needs parentheses", "!TABLE a.b <>"),
        ("TABLE a.b, KEYCOLS ();", "1 Syntax", "needs a column name", "!TABLE a.b <>"),
        (
            "TABLE a.b, COLS (x),\nCOLMAP (a = 1,\nb,\nc = 2);",
            "3 Syntax",
            "`b` is given no value in COLMAP",
            "!TABLE a.b COLS{x} <>",
        ),
        ("TABLE a.b,\nCOLMAP (a = , b = 1);", "2 Syntax", "`=` needs a column", "!TABLE a.b <>"),
        (
            "TABLE a.b,\nCOLMAP (a = @IF (b, 1, 2),\nKEYCOLS (a);\nLIST",
            "2 Syntax",
            "after `COLMAP` is never closed",
            "!TABLE a.b <> | LIST",
        ),
        ("TABLE a.b, COLS (x\nTABLE a.c;", "1 Syntax", "never closed", "!TABLE a.b <> | TABLE a.c"),
        ("TABLE a.b,\nCOLS (x));", "2 Syntax", "has no `(`", "!TABLE a.b COLS{x} <>"),
        ("TABLE a.b, WHERE (x IS NULL);", "1 Syntax", "@NULL", "!TABLE a.b <>"),
        ("TABLE a.b, WHERE (x IN (1, 2));", "1 Syntax", "with OR", "!TABLE a.b <>"),
        ("TABLE a.b, COLMAP (x = a || b);", "1 Syntax", "@STRCAT", "!TABLE a.b <>"),
        ("TABLE a.b, COLMAP (x = SUBSTR (a, 1));", "1 Syntax", "@", "!TABLE a.b <>"),
        ("TABLE a.b, FILTER ();", "1 Syntax", "needs a column", "!TABLE a.b <>"),
        ("TABLE a.b, WHERE (x = 'y);\nLIST", "1 Syntax", "not closed", "!TABLE a.b <> | LIST"),
    ]);
}
