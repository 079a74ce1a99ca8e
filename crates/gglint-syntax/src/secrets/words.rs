//! The words that announce a password, and the words that may stand beside a password.

use gglint_names::is_one_of;

use crate::lexer::BLANKS;
use crate::text::{ends_with_caseless, word_len};

const CIPHERS: &[&str] = &["AES128", "AES192", "AES256", "BLOWFISH"];

/// The options of a login that take a value.
pub(super) const LOGIN_SETTINGS: &[&str] =
    &["ENCRYPTKEY", "DOMAIN", "SESSIONCHARSET", "SQLID", "THREADS", "SOURCEDB", "TARGETDB"];

/// Programs and commands that take a user and a password as one value.
pub(super) const CLIENTS: &[&str] = &[
    "CONNECT",
    "CONN",
    "USER",
    "USERIDALIAS",
    "SQLPLUS",
    "SQLLDR",
    "EXPDP",
    "IMPDP",
    "RMAN",
    "MYSQL",
    "CURL",
];

/// "Password" in other languages that comments are written in.
const TRANSLATIONS: &[&str] = &[
    "密码",
    "密碼",
    "口令",
    "パスワード",
    "비밀번호",
    "пароль",
    "Пароль",
    "contraseña",
    "senha",
    "kennwort",
];

pub(super) fn is_login_flag(word: &str) -> bool {
    is_one_of(word, CIPHERS) || is_one_of(word, &["SYSDBA", "SYSASM"])
}

/// Whether a comma before this word ends a password, instead of being part of the password.
pub(super) fn may_follow_password(word: &str) -> bool {
    let others = ["USERID", "ASMUSER", "MININGUSER", "MGRPORT", "ENCRYPT", "ALLOW", "DENY"];
    is_login_flag(word) || is_one_of(word, LOGIN_SETTINGS) || is_one_of(word, &others)
}

/// Whether a cipher stands where a password would, as in `DDLOPTIONS PASSWORD AES128 ENCRYPTKEY
/// key`.
pub(crate) fn starts_with_cipher(text: &str) -> bool {
    let (first, rest) = text.split_at(word_len(text));
    let rest = rest.trim_start_matches([' ', '\t', ',']);
    is_one_of(first, CIPHERS) && is_one_of(&rest[..word_len(rest)], &["ENCRYPTKEY"])
}

/// Whether the text goes on as a sentence, as in "the password is …". The password may then be
/// anywhere on the line.
pub(crate) fn starts_as_prose(text: &str) -> bool {
    let (first, rest) = text.split_at(word_len(text));
    is_one_of(first, &["is", "was", "for", "of", "to"]) && rest.starts_with([' ', ':'])
}

/// Whether a password follows this word: PASSWORD, ASMPASSWORD and the like, even misspelt.
pub(crate) fn is_option(word: &str) -> bool {
    let tail = &word.as_bytes()[word.len().saturating_sub(10)..];
    // Counting the letters of PASSWORD rules out nearly all words before the slower comparisons.
    let is_shared =
        |byte: &&u8| matches!(*byte | 0x20, b'p' | b'a' | b's' | b'w' | b'o' | b'r' | b'd');
    let shared = tail.iter().filter(is_shared).count();
    if shared < 6 {
        return is_one_of(word, &["PWD", "PSWD", "PASSW"]);
    }
    let tail = String::from_utf8_lossy(tail).to_ascii_lowercase();
    let is_near = ["passw", "pasw", "sword", "passord"].iter().any(|part| tail.contains(part))
        || (shared + 2 >= word.len()
            && strsim::osa_distance(&tail, "password") <= 2
            && tail != "passport");
    let is_other = ["REPLICATEPASSWORD", "ALIAS"].iter().any(|tail| ends_with_caseless(word, tail));
    is_near && !is_other && !word.contains('_')
}

/// Whether a word that looks like a password's keyword is only a name, as in `RMTHOST pwd`.
/// `keyword` is the word before the value that holds it.
pub(crate) fn is_name(keyword: &str, word: &str) -> bool {
    const TAKE_A_NAME: &[&str] = &[
        "RMTHOST",
        "EXTRACT",
        "REPLICAT",
        "GROUP",
        "SOURCEDB",
        "TARGETDB",
        "USERIDALIAS",
        "DOMAIN",
        "EXTTRAIL",
        "RMTTRAIL",
        "EXTFILE",
        "RMTFILE",
        "DISCARDFILE",
        "GGSCHEMA",
        "SOURCECATALOG",
        "SCHEMAEXCLUDE",
        "EXCLUDEUSER",
        "ENCRYPTKEY",
        "KEYNAME",
        "IPADDR",
        "MAP",
        "TABLE",
        "TARGET",
    ];
    // Before PASSWORD itself, it is likelier that the name was left out.
    is_one_of(keyword, TAKE_A_NAME) && !ends_with_caseless(word, "PASSWORD")
}

/// The word before the last value in `before`, or before the value that follows it, if both are on
/// one line.
pub(super) fn keyword_before(before: &str) -> &str {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
    let near = near.trim_end_matches(|last: char| !last.is_whitespace() && last != ',');
    let mut words =
        near.trim_end_matches(BLANKS).rsplit(|it: char| it.is_whitespace() || it == ',');
    words.next().unwrap_or_default()
}

/// Whether the word after this text stands where an option does, and not a value.
pub(super) fn option_may_follow(before: &str) -> bool {
    let mut words = before.split_ascii_whitespace().rev();
    let last = before.trim_end_matches(BLANKS).chars().next_back();
    last.is_none_or(|last| ",\r\n".contains(last))
        || words.nth(1).is_some_and(|it| is_one_of(it, &["USER", "USERNAME", "LOGIN"]))
}

/// Whether the space after the keyword was lost, as in `PASSWORDsecret`.
pub(super) fn is_glued(word: &str) -> bool {
    word.split_at_checked("PASSWORD".len())
        .is_some_and(|(name, value)| name.eq_ignore_ascii_case("PASSWORD") && value.len() > 1)
}

/// Whether a variable, a property or a column of this name holds a password.
pub(crate) fn is_variable(name: &str) -> bool {
    let name = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '"');
    let endings = ["PASSWORD", "PASSWD", "PWD", "PASSPHRASE", "SECRET", "_PASS", "DBPASS", "_PW"];
    let keys = ["SECRET_KEY", "SECRETKEY", "ACCESS_KEY", "API_KEY", "APIKEY", "PRIVATE_KEY"];
    let tokens = ["API_TOKEN", "ACCESS_TOKEN", "AUTH_TOKEN"];
    endings.iter().chain(&keys).chain(&tokens).any(|ending| ends_with_caseless(name, ending))
        || is_one_of(name.trim_start_matches(['#', '$']), &["PASS", "PW"])
}

/// Whether a column's value is a flag, as in `WHERE (qc_pass = 'Y')`. A flag is no secret, whatever
/// the column is called, and a reviewer needs to see it.
pub(crate) fn is_flag(value: &str) -> bool {
    const FLAGS: &[&str] = &[
        "", "Y", "N", "T", "F", "P", "0", "1", "YES", "NO", "TRUE", "FALSE", "OK", "FAIL",
        "PASSED", "FAILED", "@NULL", "@PRESENT", "@ABSENT",
    ];
    let is_quoted = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    is_one_of(is_quoted('\'').or_else(|| is_quoted('"')).unwrap_or(value), FLAGS)
}

pub(super) fn is_login_macro(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let parts = ["login", "logon", "connect", "credential", "passw", "pwd", "userid"];
    parts.iter().any(|part| name.contains(part))
}

/// The length of the word for "password" in another language that `text` starts with.
pub(super) fn translation_len(text: &str) -> Option<usize> {
    let begins =
        |word: &&&str| text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
    TRANSLATIONS.iter().find(begins).map(|word| word.len())
}
