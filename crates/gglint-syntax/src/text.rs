//! Helpers that measure and compare plain text without the lexer.

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(crate) fn word_len(text: &str) -> usize {
    text.bytes().take_while(|&byte| is_word_byte(byte)).count()
}

pub(crate) fn line_len(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

pub(crate) fn ends_with_caseless(text: &str, tail: &str) -> bool {
    let start = text.len().checked_sub(tail.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(tail.as_bytes()))
}
