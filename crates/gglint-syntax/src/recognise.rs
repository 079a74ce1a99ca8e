//! Tells GoldenGate's parameter files from other programs' `.prm` files.

use gglint_names::upper;

use crate::lexer::{Kind, Lexer};

/// The parameters whose names other programs use too.
const COMMON_WORDS: &[&str] = &[
    "BEGIN",
    "END",
    "LIST",
    "FILE",
    "INCLUDE",
    "REPORT",
    "TRACE",
    "MACRO",
    "CHARSET",
    "PARTITION",
    "PROCEDURE",
    "QUERY",
    "SEQUENCE",
    "TABLE",
    "MAP",
    "PORT",
    "BR",
];

/// How many lines decide it.
const SAMPLE: usize = 200;

/// Whether a folder walk should take this text for a parameter file. `is_parameter` gets words in
/// upper case. A file of nothing but comments and placeholders is taken.
pub fn looks_like_parameters(text: &str, is_parameter: impl Fn(&str) -> bool) -> bool {
    let (mut common, mut foreign) = (0, 0);
    let lines = text.split(['\n', '\r']).filter_map(|line| {
        let mut lexer = Lexer::whole(line);
        let first = lexer.find(|lexeme| !matches!(lexeme.kind, Kind::Tag | Kind::OddSpace))?;
        let is_call = first.kind == Kind::Macro && lexer.rest().trim_start().starts_with('(');
        let is_neutral =
            is_call || matches!(first.kind, Kind::Comment | Kind::Placeholder | Kind::Macro);
        (!is_neutral).then(|| (upper(lexer.slice(first)), lexer.rest().trim()))
    });
    for (word, rest) in lines.take(SAMPLE) {
        if rest.starts_with(['=', ':']) || !is_parameter(&word) {
            foreign += 1;
        } else if !COMMON_WORDS.contains(&&*word)
            || (word == "MACRO" && rest.starts_with('#'))
            || (matches!(&*word, "MAP" | "TABLE")
                && rest.contains('.')
                && rest.contains([';', ',']))
        {
            return true;
        } else {
            common += 1;
        }
    }
    common > foreign || foreign == 0
}
