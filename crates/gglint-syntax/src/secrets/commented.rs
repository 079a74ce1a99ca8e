//! Logins that were commented out with their passwords.
//!
//! Masking hides whatever may be a password. This module finds only what is certainly a password,
//! because a rule reports what it finds.

use std::sync::LazyLock;

use gglint_names::is_one_of;
use gglint_source::{SourceFile, Span};
use memchr::memmem;

use super::words;
use crate::lexer::{Lexer, comment_body};
use crate::text::{ends_with_caseless, line_len};

/// A login has few words before its password, so only this many words of a line are searched.
const MAX_WORDS: usize = 64;

/// Words that a sentence may have where a login has a user's name or a password.
const PROSE: &[&str] = &[
    "A",
    "ABOVE",
    "AN",
    "AND",
    "ARE",
    "AUTHENTICATION",
    "BELOW",
    "CHANGE",
    "CHANGED",
    "CHANGEME",
    "CLAUSE",
    "COMBINATION",
    "DELETED",
    "DEPRECATED",
    "ENCRYPTED",
    "EXPIRED",
    "EXPIRES",
    "HERE",
    "HIDDEN",
    "IS",
    "LOGIN",
    "MASKED",
    "MISSING",
    "NEEDED",
    "NO",
    "NONE",
    "OMITTED",
    "ONLY",
    "OPTION",
    "OPTIONAL",
    "OR",
    "PAIR",
    "PARAMETER",
    "PASS",
    "PLUS",
    "PW",
    "REDACTED",
    "REMOVED",
    "REQUIRED",
    "RESET",
    "ROTATED",
    "SYNTAX",
    "TBD",
    "THE",
    "TODO",
    "UNCHANGED",
    "UNKNOWN",
    "VALUE",
    "WITH",
    "WITHOUT",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommentedLogin {
    /// From the login's first word to the last word before the password.
    pub span: Span,
    /// The password is encrypted, but with ENCRYPTKEY DEFAULT.
    pub has_default_key: bool,
}

/// Finds the commented logins whose password can be read: it is not a placeholder, and is not
/// encrypted with the user's own key.
pub fn commented_logins(file: &SourceFile) -> Vec<CommentedLogin> {
    let text = &file.text;
    // A text search finds the candidates far faster than the lexer could, and `words_of` has the
    // lexer confirm each.
    static MARKERS: LazyLock<[memmem::Finder; 4]> =
        LazyLock::new(|| ["--", "COMMENT ", "Comment ", "comment "].map(memmem::Finder::new));
    let mut starts: Vec<_> = MARKERS.iter().flat_map(|it| it.find_iter(text.as_bytes())).collect();
    starts.sort_unstable();
    let (mut found, mut done) = (Vec::<CommentedLogin>::new(), 0);
    for start in starts {
        if start < done {
            continue;
        }
        done = start + line_len(&text[start..]);
        if !may_hold_login(&text[start..done]) {
            continue;
        }
        let words = words_of(&text[start..]);
        for at in 0..words.len() {
            let Some((last, password, after)) = login(&words, at) else { continue };
            let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
            let span = file.span(offset(words[at])..offset(last) + last.len());
            let key = after.iter().take(2).position(|it| it.eq_ignore_ascii_case("ENCRYPTKEY"));
            let key = key.and_then(|at| after.get(at + 1));
            let has_default_key = key.is_some_and(|it| it.eq_ignore_ascii_case("DEFAULT"));
            if is_password(password, after)
                && (key.is_none() || has_default_key)
                && found.last().is_none_or(|earlier| earlier.span.end < span.end)
            {
                found.push(CommentedLogin { span, has_default_key });
            }
        }
    }
    found
}

/// Whether a value is `<password>`, `$NAME`, `%NAME%` or stars, which a script or a person is meant
/// to replace.
pub fn is_stand_in(value: &str) -> bool {
    let text = value.trim_matches(['"', '\'']);
    let is_variable = |name: &str| name.chars().all(|it| it.is_ascii_uppercase() || it == '_');
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    text.chars().all(|it| it == '*')
        || inside("<", ">").is_some()
        || [("$", ""), ("%", "%"), ("@", "@"), ("__", "__")]
            .into_iter()
            .any(|(open, close)| inside(open, close).is_some_and(is_variable))
}

/// Rules out most comments before they are cut into words. A login needs a `/`, a word that ends in
/// PASSWORD, or a further line.
fn may_hold_login(line: &str) -> bool {
    let bytes = line.as_bytes();
    let mut after_w = memchr::memchr2_iter(b'w', b'W', bytes).map(|at| bytes.get(at + 1..at + 4));
    line.contains('/')
        || line.trim_end().ends_with(['&', ','])
        || after_w.any(|it| it.is_some_and(|it| it.eq_ignore_ascii_case(b"ord")))
}

/// The words of the comment that `text` starts with, and of the comments that continue it.
fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for line in text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).take(4) {
        let first = Lexer::whole(line).next();
        let Some(body) = first.and_then(|it| comment_body(line, it.kind)) else { break };
        let own = body.split(|it: char| it.is_whitespace() || it == ',');
        let own = own.map(|word| word.trim_end_matches(['&', ';', ':']));
        words.extend(own.filter(|word| !matches!(*word, "" | "=")).take(MAX_WORDS));
        if !line.ends_with(['&', ',']) {
            break;
        }
    }
    words
}

/// The login that starts at this word: its last text before the password, the password, and the
/// words after that.
fn login<'a, 'w>(words: &'w [&'a str], at: usize) -> Option<(&'a str, &'a str, &'w [&'a str])> {
    let follows = |others: &[&str]| words[..at].iter().any(|word| is_one_of(word, others));
    let is_keyword = |word: &str| ends_with_caseless(word, "PASSWORD") && words::is_option(word);
    let first = words[at];
    let is_client = is_one_of(first, &["CONNECT", "CONN", "SQLPLUS"]);
    let takes_user = is_one_of(first, &["USERID", "FETCHUSERID", "ASMUSER", "MININGUSER"])
        || (is_one_of(first, &["USER"]) && follows(&["RMTHOST", "CREDENTIALSTORE"]))
        || (is_one_of(first, &["AS"]) && follows(&["CONNECT"]));
    match &words[at + 1..] {
        [user, keyword, password, after @ ..] if takes_user && is_keyword(keyword) => {
            (!is_one_of(user, PROSE) || !is_plain_word(password))
                .then_some((keyword, password, after))
        }
        [user, after @ ..] if takes_user || is_client => {
            let (name, rest) = user.trim_matches('"').split_once('/')?;
            let password = rest.rsplit_once('@').map_or(rest, |(password, _)| password);
            let is_name = !name.is_empty() && !name.contains([':', '@']) && !is_one_of(name, PROSE);
            // "Connect source/target" is prose.
            (is_name && (takes_user || password != rest)).then_some((name, password, after))
        }
        // Without a user's name, a value counts only if no sentence would hold it.
        [password, after @ ..] if at == 0 && is_keyword(first) => {
            let is_mixed = password.len() >= 6
                && password.contains(|it: char| it.is_ascii_digit())
                && password.starts_with(|it: char| it.is_ascii_alphabetic())
                && !password.contains(['-', '/']);
            (is_mixed && ends_login(after)).then_some((first, password, after))
        }
        _ => None,
    }
}

fn is_password(value: &str, after: &[&str]) -> bool {
    let bare = value.trim_matches(['"', '\'']);
    let lower = bare.to_ascii_lowercase();
    // A value such as `your_password` or `ggadmin_pwd` only describes a password, but `Password1`
    // is a real password.
    let describes_one =
        ["password", "passwd", "pwd", "_pass", "_pw"].iter().any(|it| lower.contains(it))
            && !lower.contains(|it: char| it.is_ascii_digit());
    let is_placeholder = is_stand_in(bare)
        || bare.starts_with(['<', '[', '(', '{', '?', '#', '$', '&', '%', '-'])
        || bare.contains("${")
        || bare.contains("{{")
        || lower.chars().all(|it| it == 'x' || !it.is_ascii_alphanumeric());
    let is_prose = is_one_of(bare.trim_end_matches(['.', '!', ')']), PROSE)
        || !bare.is_ascii() && !bare.contains(|it: char| it.is_ascii_digit())
        || (is_plain_word(value) && !ends_login(after));
    !(describes_one || is_placeholder || is_prose || words::may_follow_password(bare))
}

/// Whether the value could be a word in a sentence.
fn is_plain_word(value: &str) -> bool {
    value
        .trim_end_matches(['.', '!', '?', ')'])
        .chars()
        .all(|it| it.is_alphabetic() || "-'/".contains(it))
}

/// Whether nothing follows a password, or only what a login can hold.
fn ends_login(after: &[&str]) -> bool {
    after.first().is_none_or(|next| {
        next.starts_with("--")
            || words::may_follow_password(next)
            || is_one_of(next, &["ALIAS", "USERIDALIAS"])
    })
}
