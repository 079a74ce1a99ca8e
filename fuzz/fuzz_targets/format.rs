//! Formatting keeps every word and comment, and settles in one pass.

#![no_main]

mod files;

use std::sync::Arc;

use gglint_format::{format, has_same_words};
use gglint_source::SourceFile;
use gglint_syntax::{Host, Layout};

use files::Files;

/// The includes of [`Files`], with the whole catalogue's parameters.
struct Catalogue(Files);

impl Host for Catalogue {
    fn include(&mut self, from: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        self.0.include(from, path)
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}

fn formatted(file: &Arc<SourceFile>, width: u8, host: &mut Catalogue) -> Arc<SourceFile> {
    let (layout, parsed) = Layout::with_parse(file.clone(), host);
    let text = format(&layout, &parsed, width.into(), 0..file.text.len()).apply(&file.text);
    let mut new = SourceFile::new(file.path.clone(), text);
    (new.encoding, new.has_undecodable) = (file.encoding, file.has_undecodable);
    Arc::new(new)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The last byte is the line width.
    let Some((&width, bytes)) = bytes.split_last() else { return };
    let host = &mut Catalogue(Files::cut(bytes));
    let original = host.0.root();
    let once = formatted(&original, width, host);
    assert!(has_same_words(&original, &once));
    assert_eq!(formatted(&once, width, host).text, once.text);
});
