//! The input is a template, its variables and a template to include, with a zero byte between them.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_template::{Content, Variables, VariablesFile, render};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(3, |&byte| byte == 0);
    let [host, variables, included] = ["a.prm.j2", "all.yml", "part.j2"].map(|name| {
        Arc::new(SourceFile::decode(Path::new(name), parts.next().unwrap_or_default()))
    });
    let variables: Variables = VariablesFile::read(&variables).map(Arc::new).into_iter().collect();
    let find = &mut |name: &str| (name.len() < 4).then(|| included.clone());
    let Ok(rendered) = render(&host, &variables, find) else { return };
    for piece in rendered.pieces {
        let (file, range) = piece.in_included.unwrap_or((host.clone(), piece.in_host));
        assert!(range.start <= range.end && range.end <= file.text.len());
        if piece.content == Content::Copy {
            assert_eq!(file.text[range], piece.text);
        }
    }
});
