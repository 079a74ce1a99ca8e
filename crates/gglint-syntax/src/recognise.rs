//! Tells GoldenGate's parameter files from other programs' `.prm` files.

use gglint_names::upper;

use crate::lexer::{Kind, Lexer};
use crate::text::line_len;

/// How many lines of other text may come before the first parameter: a title, or typos.
const MAX_OTHER_LINES: usize = 40;

/// Whether a search of a folder should take this text for a parameter file. `is_parameter` gets
/// words in upper case. A file that holds only comments, macro calls and placeholders counts too.
pub fn looks_like_parameters(text: &str, is_parameter: impl Fn(&str) -> bool) -> bool {
    // A parameter file in UTF-16 with no byte order mark counts too, so that it gets a finding.
    let head = &text[..text.floor_char_boundary(4096)];
    let readable = head.contains('\0').then(|| head.replace('\0', ""));
    let mut lexer = Lexer::whole(readable.as_deref().unwrap_or(text));
    let (mut other_lines, mut is_foreign) = (0, readable.is_some());
    while other_lines <= MAX_OTHER_LINES
        && let Some(first) = lexer.next_significant()
    {
        if first.kind == Kind::Tag {
            continue;
        }
        let rest = &lexer.rest()[..line_len(lexer.rest())];
        match first.kind {
            Kind::Placeholder => {}
            Kind::Macro => is_foreign |= !rest.trim_start().starts_with('('),
            Kind::Word if is_statement(&upper(lexer.slice(first)), rest, &is_parameter) => {
                return true;
            }
            _ => other_lines += 1,
        }
        lexer.at = lexer.line_end();
    }
    other_lines == 0 && !is_foreign
}

/// Whether the line is a GoldenGate statement. A keyword that other programs use too counts only
/// with the kind of value that GoldenGate gives it.
fn is_statement(name: &str, rest: &str, is_parameter: impl Fn(&str) -> bool) -> bool {
    let value = rest.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    match name {
        _ if value.starts_with(['=', ':']) || rest.starts_with(['.', '-']) => false,
        "MAP" | "TABLE" | "SEQUENCE" => {
            value.contains(['.', '{', '$', '?']) && value.parse::<f64>().is_err()
        }
        "INCLUDE" => [".inc", ".mac", ".oby", "dirprm"].iter().any(|part| value.contains(part)),
        "MACRO" => value.starts_with('#'),
        "PORT" => value.starts_with(|first: char| first.is_ascii_digit() || "{$?".contains(first)),
        "BEGIN" | "END" | "LIST" | "FILE" | "REPORT" | "TRACE" | "PARTITION" | "PROCEDURE" => false,
        "QUERY" | "BR" | "CHARSET" => false,
        _ => is_parameter(name),
    }
}
