//! Tells parameter text from the other text that JSON files and scripts hold.

use gglint_names::{is_one_of, upper};
use gglint_syntax::looks_like_parameters;
use memchr::memmem;

/// This many lines of code are enough to judge a text by. A report, which repeats the parameter
/// file, has a longer banner.
const FIRST_LINES: usize = 4;
/// Shorter names of parameters, such as PORT and REPORT, are also everyday words.
const MIN_TELLING_LEN: usize = 8;
/// How much of a line is searched for the rest of a TABLE or MAP.
const REACH: usize = 400;

/// The EXTRACT or REPLICAT line.
pub(crate) struct Header<'a> {
    pub is_extract: bool,
    pub name: &'a str,
}

pub(crate) fn may_hold_payload(text: &str) -> bool {
    let has = |needle: &str| memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    has_list_of_lines(text) || has("/services/v2/") || has("?trail=")
}

/// Whether a `config` or `lines` member has an array as its value, however the quotes are escaped.
fn has_list_of_lines(text: &str) -> bool {
    ["\"config", "\"lines"].into_iter().any(|key| {
        memmem::find_iter(text.as_bytes(), key).any(|at| {
            let after = text[at + key.len()..].trim_start_matches('\\').strip_prefix('"');
            let value = after.and_then(|it| it.trim_start().strip_prefix(':'));
            value.is_some_and(|it| it.trim_start().starts_with(['[', '\\']))
        })
    })
}

pub(crate) fn may_be_goldengate_script(text: &str) -> bool {
    const WORDS: [&str; 11] = [
        ".prm",
        "dirprm",
        "conf/ogg",
        "/globals",
        "ggschema",
        "ggsci",
        "adminclient",
        "replicat ",
        "useridalias",
        "exttrail",
        "rmttrail",
    ];
    let lower = text.to_ascii_lowercase();
    may_hold_payload(text) || WORDS.iter().any(|it| lower.contains(it)) || text.contains("GLOBALS")
}

pub(crate) fn has_placeholder(text: &str) -> bool {
    text.starts_with('$') || text.contains(['{', '<', '%'])
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.split("--").next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty() && !is_one_of(first_word(line), &["COMMENT"]))
}

pub(crate) fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

pub(crate) fn as_header(line: &str) -> Option<Header<'_>> {
    let (word, rest) = line.trim_start().split_once(char::is_whitespace)?;
    let name = rest.split("--").next()?.trim().trim_end_matches(';');
    let is_name = !name.is_empty() && (name.starts_with("{{") || !name.contains([' ', '\t']));
    (is_name && is_one_of(word, &["EXTRACT", "REPLICAT"]))
        .then(|| Header { is_extract: word.eq_ignore_ascii_case("EXTRACT"), name })
}

pub(crate) fn header(text: &str) -> Option<Header<'_>> {
    code_lines(text).find_map(as_header)
}

fn is_parameter(word: &str) -> bool {
    gglint_catalog::parameter(word).is_some()
}

/// Whether text starts with a statement that no other language has.
fn is_statement(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(REACH)];
    let mut words = text.split_whitespace();
    let (Some(word), Some(value)) = (words.next(), words.next()) else { return false };
    let names_table = value.contains(['.', '$']);
    match &*upper(word) {
        "USERIDALIAS" => true,
        "MAP" => names_table && upper(text).contains("TARGET") && text.contains(','),
        "TABLE" => value.contains('.') && value.contains(';'),
        _ => false,
    }
}

fn is_telling(line: &str) -> bool {
    let word = upper(first_word(line));
    is_statement(line)
        || (word.len() >= MIN_TELLING_LEN
            && word != "REPLICAT"
            && is_parameter(&word)
            && looks_like_parameters(line, is_parameter))
}

/// Whether text that goes to no known place is an Extract's or a Replicat's parameter file.
pub(crate) fn is_process(text: &str) -> bool {
    let starts =
        |line: &str| as_header(line).is_some() || is_one_of(line, &["SOURCEISTABLE", "SPECIALRUN"]);
    code_lines(text).take(FIRST_LINES).any(starts) && code_lines(text).any(is_telling)
}

/// Whether a list of lines that goes to no known place is a parameter file or a part of one.
pub(crate) fn is_parameter_text(text: &str) -> bool {
    is_process(text) || code_lines(text).take(FIRST_LINES).any(is_telling)
}

/// Whether text that goes to a file with a fitting name is GoldenGate's. Other programs have `.prm`
/// and `.inc` files too.
pub(crate) fn fits_parameter_file(text: &str) -> bool {
    code_lines(text).any(|line| is_parameter(&upper(first_word(line))))
        && looks_like_parameters(text, is_parameter)
}

pub(crate) fn is_globals(text: &str) -> bool {
    let own = ["GGSCHEMA", "CHECKPOINTTABLE", "HEARTBEATTABLE", "ENABLEMONITORING"];
    code_lines(text).any(|line| is_one_of(first_word(line), &own))
}

/// The offsets at which a line or a quoted text starts with a statement, outside `#` comments.
pub(crate) fn statements(text: &str) -> impl Iterator<Item = usize> {
    text_starts(text).filter(|&at| is_statement(&text[at..]))
}

/// Whether JSON that could not be parsed seems to hold parameters.
pub(crate) fn broken_json_has_parameters(text: &str) -> bool {
    let starts_parameters = |at: usize| {
        let rest = &text[at..text.floor_char_boundary(at + REACH)];
        let line = rest.split(['"', '\\']).next().unwrap_or_default();
        is_statement(rest) || is_telling(line) || as_header(line).is_some()
    };
    has_list_of_lines(text) && text_starts(text).any(starts_parameters)
}

fn text_starts(text: &str) -> impl Iterator<Item = usize> {
    let mut next_line = 0;
    let lines = text.split_inclusive('\n').map(move |line| {
        next_line += line.len();
        (next_line - line.len(), line)
    });
    lines.filter(|(_, line)| !line.trim_start().starts_with('#')).flat_map(|(start, line)| {
        let starts = [0].into_iter().chain(line.match_indices(['"', '\'']).map(|(at, _)| at + 1));
        starts.map(move |at| start + line.len() - line[at..].trim_start().len())
    })
}
