//! Finds the secrets that JSON and scripts hold beside the parameter text. The search needs no
//! valid syntax, so it covers comments too, and it masks when in doubt.

use std::ops::Range;

use gglint_names::is_one_of;

use crate::request::Request;

const QUOTES: [char; 2] = ['"', '\''];
const BLANKS: [char; 2] = [' ', '\t'];

/// `is_parameter_text` tells which offsets to pass over.
pub(crate) fn find(text: &str, is_parameter_text: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '-');
    let (mut secrets, mut at) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(is_in_name) {
        let start = at + gap;
        at = text[start..].find(|it| !is_in_name(it)).map_or(text.len(), |len| start + len);
        let (word, rest) = (&text[start..at], &text[at..]);
        let secret = match word.starts_with('-') {
            _ if is_parameter_text(start) => None,
            true => after_option(&text[start..], word),
            false => url_login(rest).or_else(|| after_name(word, rest)),
        };
        if let Some((from, len)) = secret {
            let start = text.len() - from.len();
            at = at.max(start + len);
            secrets.push(start..start + len);
        }
    }
    secrets
}

/// The words of a script outside its parameter text, whose ranges are sorted. Any argument or value
/// may be a password, so only the words that frame parameter text stay readable.
pub(crate) fn shell_words(text: &str, parameters: &[Range<usize>]) -> Vec<Range<usize>> {
    const SIGNS: &str = "\"'\\[]{}(),:;<>|&@-";
    const FRAME: [&str; 12] =
        ["echo", "printf", "e", "n", "%s\\n", "cat", "tee", "EOF", "curl", "d", "data", "config"];
    let starts = [0].into_iter().chain(parameters.iter().map(|it| it.end));
    let ends = parameters.iter().map(|it| it.start).chain([text.len()]);
    let mut hidden = Vec::new();
    for (mut at, end) in starts.zip(ends) {
        let mut follows_redirect = false;
        for piece in text.get(at..end).unwrap_or_default().split_inclusive(char::is_whitespace) {
            let (word, start) = (piece.trim_end(), at);
            at += piece.len();
            let bare = word.trim_matches(|it| SIGNS.contains(it));
            let is_file = (follows_redirect || word.starts_with('>'))
                && (bare.starts_with('$') || matches!(Request::for_file(bare), Request::File(_)));
            if !(bare.is_empty() || is_file || FRAME.contains(&bare)) {
                hidden.push(start..start + word.len());
            }
            follows_redirect = matches!(word, ">" | ">>");
        }
    }
    hidden
}

/// The text from a secret's start on, and the secret's length.
type Secret<'a> = Option<(&'a str, usize)>;

/// Finds the login in `https://user:password@host`. `rest` follows the scheme.
fn url_login(rest: &str) -> Secret<'_> {
    let from = rest.strip_prefix("://")?;
    let address = &from[..from.floor_char_boundary(512)];
    let address = address.split(char::is_whitespace).next()?.split("\",").next()?;
    Some((from, address.rfind('@')?))
}

/// Finds the value of curl's `-u` and the like. `text` starts with the option.
fn after_option<'a>(text: &'a str, option: &str) -> Secret<'a> {
    let name = option.trim_start_matches('-');
    let is_long = option.starts_with("--");
    let len = if is_secret_name(name) || (is_long && (name.ends_with("user") || name == "cookie")) {
        option.len()
    } else if is_long {
        return name.ends_with("bearer").then(|| shell_word(&text[option.len()..]));
    } else {
        // Short options may be joined, as in `-sku admin:password` and `-uadmin:password`.
        option.find(['u', 'U', 'p', 'b'])? + 1
    };
    Some(shell_word(&text[len..]))
}

fn is_secret_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    gglint_syntax::Secret::is_held_by(name)
        || ["passw", "passphrase", "secret", "pwd", "login"].iter().any(|it| lower.contains(it))
        || ["pass", "pw", "cred", "auth"].iter().any(|it| lower.ends_with(it))
}

/// Finds the value in `NAME=value`, `"name": "value"` and `Name: value`.
fn after_name<'a>(name: &str, rest: &'a str) -> Secret<'a> {
    let unquoted = rest.trim_start_matches(['\\', '"', '\'']);
    let is_member = unquoted.len() < rest.len();
    let sign = unquoted.trim_start_matches(BLANKS);
    let value = sign.strip_prefix([':', '='])?;
    // Postman keeps passwords, headers and variables as a `key` and a `value`.
    let is_secret = is_secret_name(name)
        || is_one_of(name, &["Authorization", "Proxy-Authorization", "Cookie"])
        || (is_member && name == "value");
    if !is_secret {
        return None;
    } else if sign.starts_with('=') {
        return Some(shell_word(value));
    }
    let value = value.trim_start();
    let inside = value.trim_start_matches('\\');
    match inside.strip_prefix('"') {
        Some(from) => Some((from, string_len(from, value.len() - inside.len()))),
        None if is_member && value.starts_with(['{', '[']) => None,
        None if is_member => Some((value, value.find([',', '\n']).unwrap_or(value.len()))),
        // A header's value has several words, and may be joined from several quoted texts.
        None => {
            let mut ends = value.match_indices(['\n', '"', '\'']);
            let end = ends.find(|&(at, sign)| sign == "\n" || value[at + 1..].starts_with(BLANKS));
            Some((value, end.map_or(value.len(), |(at, _)| at)))
        }
    }
}

/// The length of a JSON string whose opening quote had this many backslashes before it.
fn string_len(text: &str, escapes: usize) -> usize {
    let end = text.match_indices(['"', '\n']).find_map(|(at, sign)| {
        let before = at - text[..at].trim_end_matches('\\').len();
        // A quote next to an apostrophe belongs to the shell, as in `"'"$password"'"`.
        let is_shells = text[..at].ends_with('\'') && !text[at + 1..].starts_with([',', '}'])
            || text[at + 1..].starts_with('\'');
        let closes = before % (2 * escapes + 2) == escapes && !is_shells;
        (sign == "\n").then_some(at).or_else(|| closes.then(|| at - escapes))
    });
    end.unwrap_or(text.len())
}

/// The next word of a command, with its quotes.
fn shell_word(text: &str) -> (&str, usize) {
    let text = text.strip_prefix('=').unwrap_or(text);
    let from = text.trim_start_matches(|it: char| it.is_whitespace() || it == '\\');
    let (mut closers, mut is_escaped) = (Vec::new(), false);
    let end = from.find(|next: char| {
        match next {
            '\n' | '\r' => return true,
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = closers.last() != Some(&'\''),
            _ if closers.last() == Some(&next) => _ = closers.pop(),
            _ if closers.last().is_some_and(|it| QUOTES.contains(it)) => {}
            '"' | '\'' | '`' => closers.push(next),
            '(' => closers.push(')'),
            _ => return closers.is_empty() && next.is_whitespace(),
        }
        false
    });
    (from, end.unwrap_or(from.len()))
}
