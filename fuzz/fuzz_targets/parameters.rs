//! Any bytes must parse without a panic, with every span on character boundaries of its file.

#![no_main]

use std::path::Path;
use std::sync::Arc;

use gglint_source::{OriginId, SourceFile, Span};
use gglint_syntax::{Host, expansion_text, looks_like_parameters, masked, parse, raw_tokens};

/// The input is cut at each 0x01 byte into the root file and `a.inc`, `b.inc` and so on.
struct Files(Vec<Arc<SourceFile>>);

impl Host for Files {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        let file = self.0.iter().find(|file| file.name().bytes().next() == path.bytes().next());
        file.cloned().ok_or_else(|| "was not found".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        ["REPLICAT", "USERID", "SETENV", "DDL", "HANDLECOLLISIONS", "SQLEXEC"].contains(&name)
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let names = ["root.prm", "a.inc", "b.inc", "c.inc"];
    let files = names.iter().zip(bytes.split(|&byte| byte == 1));
    let files = files.map(|(name, bytes)| Arc::new(SourceFile::decode(Path::new(name), bytes)));
    let mut host = Files(files.collect());
    let root = host.0[0].clone();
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
    assert_eq!(masked(&root, &parsed.secrets).len(), root.text.len());
    looks_like_parameters(&root.text, |name| host.is_parameter(name));
    for origin in 1..4 {
        expansion_text(&parsed, OriginId(origin));
    }
});
