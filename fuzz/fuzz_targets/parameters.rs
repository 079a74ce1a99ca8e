//! Any bytes must parse without a panic, with every span on character boundaries of its file.

#![no_main]

mod files;

use gglint_source::{OriginId, Span};
use gglint_syntax::{
    Host, Layout, expansion_text, looks_like_parameters, masked, parse, raw_tokens,
};

use files::Files;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut host = Files::cut(bytes);
    let root = host.root();
    let parsed = parse(root.clone(), &mut host);

    let check = |span: Span| assert!(parsed.files[span.file].text.get(span.range()).is_some());
    for statement in &parsed.statements {
        check(statement.span);
        for arg in statement.args() {
            check(arg.span);
            arg.pattern();
        }
        for clause in statement.mapping().iter().flat_map(|mapping| &mapping.clauses) {
            check(clause.span);
            clause.walk(&mut |expr| check(expr.span));
        }
    }
    for error in &parsed.errors {
        check(error.span);
        error.repair.iter().flat_map(|repair| &repair.edits).for_each(|edit| check(edit.0));
    }
    parsed.secrets.iter().chain(&parsed.directives).copied().for_each(check);
    parsed.macros.iter().for_each(|definition| check(definition.body));
    raw_tokens(&root).for_each(|token| check(token.span));
    let layout = Layout::of_text(&root.text, |name| host.is_parameter(name));
    assert_eq!(layout.tokens.iter().map(|it| layout.text(it.span)).collect::<String>(), root.text);
    let line_ends = |text: &str| text.matches(['\r', '\n']).count();
    assert_eq!(line_ends(&masked(&root, &parsed.secrets)), line_ends(&root.text));
    looks_like_parameters(&root.text, |name| host.is_parameter(name));
    for origin in 1..4 {
        expansion_text(&parsed, OriginId(origin));
    }
});
