//! Helpers that measure and compare plain text without the lexer.

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    /// A table takes one step where the three ranges would take seven.
    const IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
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
