//! The formatter by itself, without a project's proof.

mod properties;
mod style;

use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_syntax::{Host, Layout};

struct NoIncludes;

impl Host for NoIncludes {
    fn include(&mut self, _: &SourceFile, _: &str) -> Result<Arc<SourceFile>, String> {
        Err("was not found".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}

fn file(text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile::new(Path::new("r.prm"), text))
}

fn format_once(text: &str, width: usize) -> String {
    let (layout, parsed) = Layout::with_parse(file(text), &mut NoIncludes);
    gglint_format::format(&layout, &parsed, width, 0..text.len()).apply(text)
}

/// Formats a text, and checks that it keeps its words and has settled.
#[track_caller]
fn formatted(text: &str, width: usize) -> String {
    let new = format_once(text, width);
    assert!(gglint_format::has_same_words(&file(text), &file(&new)), "{text:?}\n{new:?}");
    assert_eq!(format_once(&new, width), new, "a second pass changed {text:?}");
    new
}
