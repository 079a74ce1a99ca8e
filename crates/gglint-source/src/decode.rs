use encoding_rs::{Encoding, UTF_8};

/// Gives the character set that `CHARSET name` on the first line asks for. The default is UTF-8.
pub(crate) fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    let first_line = bytes.split(|&byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
    let mut words = first_line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words
        .next()
        .filter(|word| word.eq_ignore_ascii_case(b"CHARSET"))
        .and(words.next())
        .and_then(Encoding::for_label_no_replacement)
        // The CHARSET line was readable as ASCII, so the file cannot be in UTF-16 or a similar set.
        .filter(|encoding| encoding.is_ascii_compatible())
        .unwrap_or(UTF_8)
}
