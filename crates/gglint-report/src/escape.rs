//! Makes text from users' files safe to show in a terminal or a CI log.

use std::borrow::Cow;

/// Makes text safe to print: it stays on one line, and neither a terminal nor a CI runner takes it
/// for a command. All text from users' files and paths must pass through here.
pub fn sanitised(text: &str) -> Cow<'_, str> {
    if is_safe_to_print(text) {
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

pub(crate) fn is_safe_to_print(text: &str) -> bool {
    // This uses `fold` rather than `all`, because without an early exit the compiler can vectorise
    // the loop.
    let is_simple =
        text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~') & (byte != b'#'));
    (is_simple || !(text.contains(is_control) || text.contains("##")))
        && !text.trim_start().starts_with("::")
}

/// Whether a character is a control character, a line separator or a mark that reorders text.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}
