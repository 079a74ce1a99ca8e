//! What starts a comment, and what a comment says.

use super::{BLANKS, Kind};
use crate::text::ends_with_caseless;

/// COMMENT starts a comment anywhere, unless it is plainly a name or a kind of DDL.
pub(super) fn is_comment_keyword(before: &str, rest: &str) -> bool {
    let Some((word, after)) = rest.split_at_checked("COMMENT".len()) else { return false };
    let is_ruled = [":", "--", "==", "**"].iter().any(|rule| after.starts_with(rule));
    if !word.eq_ignore_ascii_case("COMMENT")
        || (after.starts_with(|next: char| !next.is_whitespace()) && !is_ruled)
        || before.ends_with(|last: char| !last.is_whitespace() && last != ';')
    {
        return false;
    }
    let (before, after) = (before.trim_end_matches(BLANKS), after.trim_start_matches(BLANKS));
    let is_name = before.ends_with(['=', '('])
        || after.starts_with([',', ')'])
        || after.starts_with("<>")
        || (after.starts_with('=') && !after.starts_with("=="));
    !is_name && !["OPTYPE", "OBJTYPE"].iter().any(|option| ends_with_caseless(before, option))
}

/// The text after a comment's marker and any further dashes. `None` if the lexeme is not a comment.
pub(crate) fn comment_body(text: &str, kind: Kind) -> Option<&str> {
    let text = (kind == Kind::Comment).then_some(text)?;
    let body = text.strip_prefix("--").or_else(|| text.get("COMMENT".len()..))?;
    Some(body.trim_start_matches(['-', ' ', '\t']))
}

/// The text after `gglint:`, if a comment's body starts with that word.
pub(crate) fn directive_in(body: &str) -> Option<&str> {
    let (head, directive) = body.split_at_checked("gglint:".len())?;
    head.eq_ignore_ascii_case("gglint:").then_some(directive)
}
