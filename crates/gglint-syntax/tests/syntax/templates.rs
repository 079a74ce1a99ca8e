use gglint_syntax::BranchId;

use crate::support::*;

#[test]
fn other_tools_placeholders_are_unknown_values() {
    for name in [
        "<schema>",
        "<source schema>",
        "<用户/schema #>",
        "##SCHEMA##",
        "#SCHEMA#",
        "%SCHEMA%",
        "%%SCHEMA%%",
        "@SCHEMA@",
        "__SCHEMA__",
        "{schema}",
        "#{schema}",
        "$(SCHEMA)",
        "<%= @schema %>",
    ] {
        let text = format!("EXTTRAIL ./{name}\n{name}\nTABLE {name}.t;");
        clean(&[(&text, &format!("EXTTRAIL <./{name}> | <> | TABLE <{name}>.t"))]);
    }
    for text in [
        "TABLE a.b, WHERE (a<b AND c>d);",
        "TABLE a.b, FILTER (@IF (a<b, c>d, 0));",
        "TABLE c##a.__history;",
        "MACRO #M PARAMS (#SITE, #TAB) BEGIN TABLE a.#SITE#TAB; END;\n#M (x, y)",
        "TABLE a.b, WHERE (a<b -- or c>d\n);",
        "TRANLOGOPTIONS ALTARCHIVEDLOGFORMAT %T_%S_%r.arc",
    ] {
        let parsed = parsed(text);
        assert!(!parsed.is_template && parsed.errors.is_empty(), "{text}");
    }
}

#[test]
fn a_placeholder_hides_only_its_own_part() {
    clean(&[
        (
            "MAP {{ t.owner }}.x, TARGET y.{{ t.name | upper }}_dr;",
            "MAP <{{ t.owner }}>.x > y.<{{ t.name | upper }}_dr>",
        ),
        (
            "MAP \"{{ o }}\".\"*\", TARGET a${env.X}.$T;",
            "MAP <\"{{ o }}\">.\"*\" > <a${env.X}>.<$T>",
        ),
        (
            "TABLE ?OWNER.?t; TABLE hr.?TABLE; TABLE ?ALL",
            "TABLE <?OWNER>.<?t> | TABLE hr.<?TABLE> | TABLE <?ALL>",
        ),
        (
            "EXTTRAIL ./dirdat/?TRAIL, MEGABYTES $SIZE",
            "EXTTRAIL <./dirdat/?TRAIL> MEGABYTES <$SIZE>",
        ),
        ("SETENV (A = '{{ a | default('b') }}')", "SETENV (A = <'{{ a | default('b') }}'>)"),
        (
            "TABLE a.b, KEYCOLS ({{ k | join(', ') }}), {{ more }};",
            "TABLE a.b KEYCOLS{<{{ k | join(', ') }}>} <>",
        ),
        (
            "TABLE a.b, COLMAP (x = {{ y }}, {{ z }}, {{ c }} = 1);",
            "TABLE a.b COLMAP{x=<> <{{ z }}>=<> <{{ c }}>=#1}",
        ),
        ("TABLE a.b, WHERE (x {{ test }});", "!TABLE a.b <>"),
        ("{{ head }}\n COLS (x);\n#m ()\nLIST", "<> | <> | LIST"),
        ("{# it's\n( #}\n{% set a = 'b' %}\n{% include 'c' %}\nLIST", "<> | LIST"),
        ("{% macro m(a) %}{{ a }}, ( {% endmacro %}\nLIST", "LIST"),
    ]);
    faulty(&[(
        "MAP {{ a }}.b, TARGET {{ a }}.c\nLIST",
        "1 MissingSemicolon",
        "`;`",
        "MAP <{{ a }}>.b > <{{ a }}>.c | LIST",
    )]);
    assert!(parsed("PORT $P").is_template);
    assert!(!parsed("TABLE CDB$ROOT.c##a.V$X?;").is_template);
    let exclude = parsed("TABLEEXCLUDE {{ a.b }}.tmp_*");
    assert_eq!(
        pattern(&exclude.statements.raw[0].args()[0].pattern().unwrap()),
        "<{{ a.b }}>.tmp_*"
    );
}

#[test]
fn statements_know_their_branch() {
    let text = "{% if a -%}\nPORT 1\n{%- elif b %}\n{% for t in x %}\nTABLE a.b;\n{% endfor %}\n\
                {% else %}\nPORT 3\n-- {% endif %}\nLIST";
    clean(&[(text, "PORT 1 @1 | TABLE a.b @3 | PORT 3 @4 | LIST")]);
    let parsed = parsed(text);
    assert!(parsed.exclusive(BranchId(1), BranchId(3)));
    assert!(!parsed.exclusive(BranchId(2), BranchId(3)));
}

#[test]
fn tags_may_stand_inside_a_statement() {
    clean(&[
        ("TABLE a.b{% if x %}, &\nCOLS (x){% endif %};", "TABLE a.b COLS{x}"),
        (
            "MAP a.b, TARGET {% if x %}c.d{% else %}e.f{% endif %}, COLS (x);",
            "MAP a.b > c.d COLS{x} @1 | MAP a.b > e.f COLS{x} @2",
        ),
        (
            "{% if x %}\nTABLE a.b\n{% else %}\nTABLE a.c\n{% endif %}\n, COLS (x);",
            "TABLE a.b COLS{x} @1 | TABLE a.c COLS{x} @2",
        ),
        (
            "TABLE a.b\n{% if x %}\n;\n{% else %}\n, COLS (x);\n{% endif %}\nLIST",
            "TABLE a.b @1 | TABLE a.b COLS{x} @2 | LIST",
        ),
        ("{% if x %}-- {% endif %}LIST\n{% if x %}-- a {% endif %}b", "LIST"),
        ("PORT {% if x %}1{% else %}2{% endif %}\nLIST", "PORT 1 @1 | PORT 2 @2 | LIST"),
        ("{% if x %}LIST{% else %}REPORT{% endif %}\nPORT 1", "LIST @1 | REPORT @2 | PORT 1"),
        (
            "{% if x %}LIST{% else %}\nREPORT\nPORT 1\n{% endif %}",
            "LIST @1 | REPORT @2 | PORT 1 @2",
        ),
        (
            "DDL &\n{% if x %}\nINCLUDE ALL\n{% else %}\nINCLUDE MAPPED\n{% endif %}\nLIST",
            "DDL INCLUDE ALL @1 | DDL INCLUDE MAPPED @2 | LIST",
        ),
        (
            "DDL &\n{% for s in x %}\nINCLUDE ALL {% if not loop.last %}&{% endif %}\n\
             {% endfor %}\nLIST",
            "DDL INCLUDE ALL | LIST",
        ),
        (
            "TABLE a.b, COLS ({% for c in x %}{{ c }}{% if not loop.last %},{% endif %}{% endfor \
             %});",
            "TABLE a.b COLS{<{{ c }}>}",
        ),
        (
            "TABLE a.b{% if x %}, COLS (x){% endif %}{% if not x %};{% endif %}{% if x %};{% endif \
             %}",
            "TABLE a.b COLS{x} @2",
        ),
        (
            "{% if x %}\nMACRO #m BEGIN LIST END;\n{% else %}\nMACRO #m BEGIN REPORT END;\n\
             {% endif %}\n#m ()",
            "<>",
        ),
    ]);
}
