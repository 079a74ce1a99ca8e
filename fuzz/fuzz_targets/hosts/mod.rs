use std::path::Path;
use std::sync::Arc;

use gglint_embedded::HostKind;
use gglint_source::SourceFile;

/// Reads the bytes as a host file, and checks that all that was found maps back into it.
pub fn check(data: &[u8], kind: HostKind, prefix: &str) {
    let text = prefix.to_owned() + &String::from_utf8_lossy(data);
    let host = Arc::new(SourceFile::new(Path::new("host"), text));
    let found = kind.read(&host);
    for secret in found.secrets {
        assert!(host.text.get(secret).is_some());
    }
    for file in found.files.iter().map(|file| &file.text) {
        for (at, character) in file.text.char_indices() {
            let span = file.span(at..at + character.len_utf8());
            assert!(host.text.get(file.span_in_host(span).range()).is_some());
            if let Some(exact) = file.edit_in_host(span, "x") {
                assert_eq!(host.slice(exact), file.slice(span));
            }
        }
    }
}
