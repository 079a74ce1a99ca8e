use gglint_syntax::{Layout, RawKind, comment_line, has_code};

use crate::support::*;

fn layout(text: &str) -> Layout {
    Layout::of_text(text, is_parameter)
}

fn items(layout: &Layout) -> Vec<String> {
    layout.items.iter().map(|it| format!("{:?} {}", it.kind, layout.text(it.span))).collect()
}

fn tokens(layout: &Layout, kind: RawKind) -> Vec<&str> {
    layout.tokens.iter().filter(|it| it.kind == kind).map(|it| layout.text(it.span)).collect()
}

#[test]
fn every_kind_of_item_has_its_extent() {
    let text = "MACROCHAR ^\nINCLUDE a.inc -- why\nMACRO ^m PARAMS (^t) BEGIN\nLIST\nTABLE s.^t\nEND;\n\
                {% if a %}\n^m (x), KEYCOLS (a);\n{% endif %}\n// it's\nRMTHOST a,\n  MGRPORT 1";
    assert_eq!(
        items(&layout(text)),
        [
            "MacroChar MACROCHAR ^",
            "Include INCLUDE a.inc",
            "MacroDefinition MACRO ^m PARAMS (^t) BEGIN\nLIST\nTABLE s.^t\nEND;",
            "Statement LIST",
            "Statement TABLE s.^t",
            "TemplateTag {% if a %}",
            "Statement ^m (x), KEYCOLS (a);",
            "MacroCall ^m (x)",
            "TemplateTag {% endif %}",
            "Skipped // it's",
            "Statement RMTHOST a,\n  MGRPORT 1",
        ]
    );
    assert_eq!(tokens(&layout(text), RawKind::MacroName), ["^m", "^t", "^t", "^m"]);
}

#[test]
fn a_macro_from_an_include_decides_where_a_statement_ends() {
    let files = parse_files(&[
        ("root.prm", "INCLUDE m.inc\n#head ()\nTARGET c.d;"),
        ("m.inc", "MACRO #head BEGIN MAP a.b END;\nLIST"),
    ]);
    let layout = Layout::of(files.root.clone(), &mut Files(files.files.iter().cloned().collect()));
    assert_eq!(
        items(&layout),
        ["Include INCLUDE m.inc", "Statement #head ()\nTARGET c.d;", "MacroCall #head ()"]
    );
}

#[test]
fn tokens_are_cut_as_the_reader_cuts_them() {
    let found = layout(
        "USERID a, PASSWORD b--c,d\r\nSQLEXEC 'begin\n-- sql\nend' COMMENT real\n\
         MACRO #never BEGIN\nUSERID a PASSWORD e--f\nLIST\nEND;\n{% if a %}--{% endif %}LIST",
    );
    assert_eq!(tokens(&found, RawKind::Password), ["b--c,d", "e--f"]);
    assert_eq!(tokens(&found, RawKind::String), ["'begin\n-- sql\nend'"]);
    assert_eq!(tokens(&found, RawKind::Comment), ["COMMENT real", "--"]);
    assert_eq!(tokens(&found, RawKind::LineEnd)[..2], ["\r\n", "\n"]);
}

#[test]
fn a_macros_parameters_have_spans() {
    let text = "MACRO #m PARAMS (#s, #t) BEGIN\nMAP #s.#T, TARGET d.old_#t; -- #s\nEND;";
    let layout = layout(text);
    let definition = &layout.macros[0];
    let declared = definition.parameter_spans.iter().map(|span| span.range());
    assert_eq!(Vec::from_iter(declared), [17..19, 21..23]);
    let uses = definition.parameter_uses(&layout.file).into_iter();
    assert_eq!(
        Vec::from_iter(uses.map(|(index, span)| (index, span.range()))),
        [(0, 35..37), (1, 38..40), (1, 55..57)]
    );
}

#[test]
fn both_kinds_of_comment_are_told_from_code() {
    let file = layout("  --- a \ncomment\tgglint: b\nCOMMENT = c,\nLIST '--' COMMENT d\n \n").file;
    let bodies = (0..5).map(|line| comment_line(&file, line).map_or("", |it| it.body));
    assert_eq!(Vec::from_iter(bodies), ["a", "gglint: b", "", "", ""]);
    let code = (0..5).filter(|&line| has_code(&file, file.line_range(line)));
    assert_eq!(Vec::from_iter(code), [2, 3]);
}
