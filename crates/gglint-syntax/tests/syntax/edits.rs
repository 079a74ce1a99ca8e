//! A parse that takes statements over from the last one must equal a fresh parse.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use gglint_source::SourceFile;
use gglint_syntax::{MAX_EXPANDED_BYTES, Parsed, SyntaxErrorKind, parse, parse_edited};

use crate::support::Files;

const MACROS: &str = "MACRO #whole PARAMS (#t) BEGIN\nMAP s.#t, TARGET d.#t, #keys ();\nEND;\n\
                      MACRO #keys BEGIN\nKEYCOLS (a, b)\nEND;\n";

const LINES: &[&str] = &[
    "MAP s.a, TARGET d.a;",
    "MAP s.b, TARGET d.b; -- é",
    "  TABLE s.*;",
    "#whole (c)",
    "MAP s.d, TARGET d.d, #keys ();",
    "-- note\nMAP s.e, TARGET d.e,\n  COLMAP (USEDEFAULTS, x = @IF (-y > 1, 'a', (b + c)));",
    "MAP s.f, TARGET d.f, FILTER (ON UPDATE, a = 1), WHERE (b <> 2), REPERROR (1, IGNORE);",
    "MAP s.g, TARGET d.g, SQLEXEC (ID q, QUERY 'select', PARAMS (p = x)), TOKENS (t = 1);",
    "MAP s.h, TARGET d.h, MAPEXCEPTION (TARGET d.x, INSERTALLRECORDS);",
    "HANDLECOLLISIONS\nSETENV (A = 'b')\nMAP s.i, TARGET d.i\nNOHANDLECOLLISIONS;",
];

#[rustfmt::skip]
const TYPED: &[&str] = &[
    "", "", "", " ", "x", "\n", "\r", ";", ",", "(", ")", "'", "\"", "‘", "\u{A0}", "；", "&", "#", "--", "/*", "*/",
    "\nMAP s.y, TARGET d.y, COLMAP (${x} 1 2);\n", "\n{# a #}\n", "\nINCLUDE ${x}\n", "\n=\n",
    "\nKEYCOLS (k)\n", "\nINCLUDE a.inc\n", "\nUSERID a PASSWORD b\n", "\nMACROCHAR $\n", "\nEND;\n",
    "\nMACRO #keys BEGIN\n", "\n-- gglint: ignore[x]\n", "${x}", "{{", "}}", "{#", "#}", "\nQUERY '\n",
    "\n{% if a %}\n", "\n{% else %}\n", "\n{% endif %}\n", "\nMAP s.z, TARGET d.z;\n",
];

fn file(name: &str, text: String) -> Arc<SourceFile> {
    Arc::new(SourceFile::new(Path::new(name), text))
}

fn reparsed(files: &mut Files, earlier: Option<Parsed>) -> Parsed {
    parse_edited(files.0[0].clone(), files, earlier)
}

fn reused(parsed: &Parsed) -> usize {
    parsed.checkpoints.as_ref().unwrap().reused_statements()
}

#[track_caller]
fn assert_same(a: &Parsed, b: &Parsed) {
    let text = &a.root.text;
    a.statements.iter().zip(&b.statements).for_each(|(a, b)| assert_eq!(a, b, "{text}"));
    assert_eq!((a.statements.len(), &a.errors), (b.statements.len(), &b.errors), "{text}");
    assert_eq!((&a.macros, &a.expansions), (&b.macros, &b.expansions), "{text}");
    assert_eq!((&a.secrets, &a.directives), (&b.secrets, &b.directives), "{text}");
    assert_eq!((&a.branches, a.is_template), (&b.branches, b.is_template), "{text}");
}

#[test]
fn after_random_edits_the_tree_equals_a_fresh_one() {
    let mut edits_with_reuse = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut lines =
            || (0..20).map(|_| format!("{}\n", rng.choice(LINES).unwrap())).collect::<String>();
        let root = format!("INCLUDE m.inc\n{}INCLUDE a.inc\n{}", lines(), lines());
        let root = if seed % 2 == 0 { root } else { root.replace("INCLUDE m.inc\n", MACROS) };
        let mut files =
            Files(vec![file("r.prm", root), file("a.inc", lines()), file("m.inc", MACROS.into())]);
        let mut parsed = reparsed(&mut files, None);
        let first = files.0.clone();
        for _ in 0..12 {
            let edited = rng.choice([0, 0, 0, 0, 1, 1, 2]).unwrap();
            // At times all is undone, which mends several places at once.
            let old = if rng.u8(..4) == 0 { &first[edited] } else { &files.0[edited] };
            let mut text = old.text.clone();
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.choice([0, 0, 1, 40]).unwrap());
            text.replace_range(start..end, rng.choice(TYPED).unwrap());
            files.0[edited] = file(old.name(), text);
            parsed = reparsed(&mut files, Some(parsed));
            assert_same(&parsed, &reparsed(&mut files, None));
            edits_with_reuse += usize::from(reused(&parsed) > 0);
        }
    }
    assert!(edits_with_reuse > 2_000, "only {edits_with_reuse} edits reused any statement");
}

#[test]
fn an_edit_far_away_can_close_a_tag_or_a_comment_or_continue_a_statement() {
    let maps = "MAP s.a, TARGET d.a;\n".repeat(10);
    for (opener, closer) in [
        ("MAP s.b, TARGET d.b, COLMAP (a = '{{');", "}}');"),
        ("-- {% if", "-- %}"),
        ("/*", "*/"),
        ("", "KEYCOLS (a);"),
    ] {
        let text = format!("{maps}{opener}\n{maps}");
        let earlier = reparsed(&mut Files(vec![file("r.prm", format!("{text}{maps}"))]), None);
        let files = &mut Files(vec![file("r.prm", format!("{text}{closer}\n{maps}"))]);
        assert_same(&reparsed(files, Some(earlier)), &reparsed(files, None));
    }
}

#[test]
fn the_statements_away_from_an_edit_are_not_built_again() {
    let addresses = |parsed: &Parsed| {
        Vec::from_iter(parsed.statements.iter().map(|it| it.mapping().map(std::ptr::from_ref)))
    };
    let half = "#whole (a)\nMAP s.b, TARGET d.b;\n".repeat(50);
    let version = |table| {
        Files(vec![file("r.prm", format!("{MACROS}{half}MAP s.{table}, TARGET d.t;\n{half}"))])
    };
    let earlier = reparsed(&mut version("t"), None);
    let before = addresses(&earlier);
    assert_eq!(reused(&earlier), 0);
    let edited = reparsed(&mut version("table"), Some(earlier));
    assert!(reused(&edited) >= 190, "{}", reused(&edited));
    let after = addresses(&edited);
    let kept = before.iter().zip(after).filter(|(before, after)| *before == after).count();
    assert!(kept >= 190, "{kept} of {}", before.len());
}

#[test]
fn text_with_a_side_effect_or_a_distant_dependency_is_read_again() {
    let maps = "MAP s.a, TARGET d.a;\n".repeat(10);
    let reused_around = |middle: &str| {
        let version = |first| {
            let root = file("r.prm", format!("{first}\n{maps}{middle}\n{maps}"));
            Files(vec![root, file("a.inc", String::new())])
        };
        let earlier = reparsed(&mut version("LIST"), None);
        let edited = reparsed(&mut version("REPORT"), Some(earlier));
        edited.statements.len() - reused(&edited)
    };
    let baseline = reused_around("GETUPDATES");
    for middle in [
        "INCLUDE a.inc",
        "INCLUDE ${lost}",
        "USERID a PASSWORD b",
        "-- gglint: ignore[x]",
        "MACRO #m BEGIN LIST END;",
        "{% if a %}{% endif %}",
        "MAP s.b TARGET;",
        "MAP s.b, TARGET d.b\nHANDLECOLLISIONS;",
        "KEYCOLS (a);",
    ] {
        assert!(reused_around(middle) > baseline, "{middle}");
    }
}

#[test]
fn many_edits_do_not_add_up_to_a_limit() {
    let long = file("a.inc", format!("-- {}", "x".repeat(MAX_EXPANDED_BYTES / 3)));
    let files = &mut Files(vec![file("r.prm", "INCLUDE a.inc\n".into()), long]);
    let mut parsed = None;
    for _ in 0..5 {
        let next = reparsed(files, parsed);
        assert_eq!(next.errors, []);
        parsed = Some(next);
    }
    files.0[0] = file("r.prm", "INCLUDE a.inc\n".repeat(4));
    let errors = reparsed(files, parsed).errors;
    assert_eq!(errors, parse(files.0[0].clone(), files).errors);
    assert_eq!(errors[0].kind, SyntaxErrorKind::LimitExceeded);
}
