use fastrand::Rng;
use gglint_source::{OriginId, Span};
use gglint_syntax::{Layout, LayoutKind, expansion_text, masked, raw_tokens};

use crate::support::*;

/// Valid statements. A space stands for blanks, `~` for blanks or nothing, and `|` for a place
/// where the line may break.
const STATEMENTS: &[&str] = &[
    "REPLICAT r1",
    "USERID c##gg@db~,~PASSWORD x#1",
    "HANDLECOLLISIONS",
    "SETENV~(~A~=~\"bé\"~)",
    "DDL INCLUDE MAPPED OBJTYPE 'TABLE'",
    "TABLEEXCLUDE hr.tmp_*",
    "SEQUENCE|hr.*~;",
    "MAP|pdb.hr.*~,|TARGET|\"Büro\".*~;",
    "MAP a.b|TARGET c.d|HANDLECOLLISIONS|KEYCOLS~(~x~,|y~)~;",
    "TABLE a.b~,|COLMAP~(~USEDEFAULTS~,|x~=~@IF~(~y~>~1.5~,|'é'~,~-~z~)|v~=|BEFORE.w~)|;",
    "TABLE a.b|FILTER~(~ON UPDATE~,|(~x~+~1~)~*~2~<>~3|AND|y~)~;",
    "TABLE a.b|SQLEXEC~(~ID q~,|QUERY 'select'|PARAMS~(~p~=~x~)~)~;",
    "#m~(~hr~,|{~x~,~y~}~)~;",
    "TABLE {{o}}.${T}~;",
];
const MACRO: &str = "MACRO #m|PARAMS~(~#s~,|#k~)|BEGIN|TABLE #s.t~,|KEYCOLS~(~#k~)|END~;";

fn statements(rng: &mut Rng) -> Vec<&'static str> {
    let picks = (0..8).map(|_| STATEMENTS[rng.usize(..STATEMENTS.len())]);
    std::iter::once(MACRO).chain(picks).collect()
}

fn dressed(rng: &mut Rng, statements: &[&str]) -> String {
    let end = rng.choice(["\n", "\r\n", "\r"]).unwrap();
    let text = statements.join("\n");
    let pieces = text.chars().map(|character| {
        let choices: &[&str] = match character {
            ' ' => &[" ", "\t", "  ", " &\n"],
            '~' => &["", " "],
            '|' => &[" ", "\n", " & -- it's\n", "\n-- (;\n\t"],
            '\n' => &["\n", " \n\n", " -- MAP\n", "\nCOMMENT \"\n"],
            _ if rng.bool() => return character.to_lowercase().to_string(),
            _ => return character.to_string(),
        };
        rng.choice(choices).unwrap().replace('\n', end)
    });
    pieces.collect()
}

/// Runs everything on the text, and checks each span that comes out.
fn exercise(text: &str) {
    let parsed = parse_files(&[("root.prm", text), ("a.inc", "LIST")]);
    let mut spans: Vec<Span> = raw_tokens(&parsed.root).map(|token| token.span).collect();
    for statement in &parsed.statements {
        spans.extend([statement.span, statement.keyword.span]);
        spans.extend(statement.args().iter().map(|arg| arg.span));
        for clause in statement.mapping().iter().flat_map(|mapping| &mapping.clauses) {
            spans.push(clause.span);
            clause.walk(&mut |expr| spans.push(expr.span));
        }
    }
    for error in &parsed.errors {
        spans.push(error.span);
        spans.extend(error.repair.iter().flat_map(|repair| &repair.edits).map(|edit| edit.0));
    }
    for span in spans.iter().chain(&parsed.secrets) {
        assert!(parsed.files[span.file].text.get(span.range()).is_some(), "{text:?} {span:?}");
    }
    let line_ends = |text: &str| text.matches(['\r', '\n']).collect::<String>();
    assert_eq!(line_ends(&masked(&parsed.root, &parsed.secrets)), line_ends(text));
    expansion_text(&parsed, OriginId(1));
    assert_lossless(text);
}

/// The layout's tokens give the text back, and its statements do not overlap.
fn assert_lossless(text: &str) -> Layout {
    let layout = Layout::of_text(text, is_parameter);
    assert_eq!(layout.tokens.iter().map(|it| layout.text(it.span)).collect::<String>(), text);
    assert!(layout.tokens.iter().all(|it| it.span.start < it.span.end), "{text:?}");
    assert!(layout.items.iter().all(|it| text.get(it.span.range()).is_some()), "{text:?}");
    let statements = statement_spans(&layout);
    assert!(statements.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text:?}");
    layout
}

fn statement_spans(layout: &Layout) -> Vec<Span> {
    let statements = layout.items.iter().filter(|it| it.kind == LayoutKind::Statement);
    statements.map(|it| it.span).collect()
}

#[test]
fn the_layout_gives_the_text_back_and_has_each_statement() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let statements = statements(rng);
        let text = dressed(rng, &statements);
        let layout = assert_lossless(&text);
        // The macro's definition counts as the statement in its body.
        let found = statement_spans(&layout);
        assert_eq!(found.len(), statements.len(), "{text}");
        for statement in
            parsed(&text).statements.iter().filter(|it| it.span.origin == OriginId::ROOT)
        {
            assert!(found.iter().any(|it| it.range() == statement.span.range()), "{text}");
        }
    }
}

#[test]
fn dress_never_changes_the_tree() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let statements = statements(rng);
        let plain = summary(&parsed(&statements.join("\n").replace('~', "").replace('|', " ")));
        assert!(!plain.contains("=>"), "{plain}");
        let text = dressed(rng, &statements);
        assert_eq!(summary(&parsed(&text)).to_lowercase(), plain.to_lowercase(), "{text}");
    }
}

#[test]
fn every_prefix_parses() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let statements = statements(rng);
        let text = dressed(rng, &statements);
        text.char_indices().for_each(|(end, _)| exercise(&text[..end]));
    }
}

#[test]
fn inputs_that_once_crashed_parse() {
    for text in [
        "USERID a PASSWORD",
        "Cliché",
        "USERID a PASSWORD\u{A0}b",
        "MACRO #m BEGIN \u{A0} END;\n#m()",
    ] {
        exercise(text);
    }
}

#[test]
fn damaged_files_keep_their_spans_in_bounds() {
    let damage = "( ) ; , . ' \" ‘ # #m $ ? & -- /* */ // {{ }} {%if%} {%else%} {%endif%} \u{A0} ， \
                  é \n END; PASSWORD \nINCLUDE\ta.inc\n";
    let damage: Vec<_> = damage.split(' ').collect();
    for seed in 0..2_000 {
        let rng = &mut Rng::with_seed(seed);
        let statements = statements(rng);
        let mut text = dressed(rng, &statements);
        for _ in 0..5 {
            let at = text.floor_char_boundary(rng.usize(..text.len()));
            text.insert_str(at, rng.choice(&damage).unwrap());
        }
        exercise(&text);
    }
}
