//! Makes text from users' files safe to show in a terminal or a CI log.

use std::borrow::Cow;

/// Text on one line that neither a terminal nor a CI runner acts on. Everything that comes from
/// users' files or paths passes through here.
pub fn plain(text: &str) -> Cow<'_, str> {
    if is_plain(text) {
        return Cow::Borrowed(text);
    }
    let text = text.replace('\t', " ").replace(is_control, "\u{FFFD}");
    // GitHub acts on `::` at the start of a line and on `##[` anywhere, as Azure does on `##vso[`.
    let text = text.replace("##[", "## [").replace("##vso[", "## vso[");
    Cow::Owned(if text.trim_start().starts_with("::") {
        text.replacen("::", ": :", 1)
    } else {
        text
    })
}

pub(crate) fn is_plain(text: &str) -> bool {
    // Without an early exit, the compiler checks many bytes at once.
    let is_simple =
        text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~') & (byte != b'#'));
    (is_simple || !(text.contains(is_control) || text.contains("##")))
        && !text.trim_start().starts_with("::")
}

/// Control characters, line separators, and the marks that reorder text.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}
