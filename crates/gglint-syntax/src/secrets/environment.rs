//! The value of an environment variable whose name shows it to be a secret.

use gglint_names::is_one_of;

use super::Secret;
use super::search::{QUOTES, Search, value_len};
use super::words::is_variable;
use crate::lexer::BLANKS;
use crate::text::{ends_with_caseless, is_word_byte};

/// Whether the word is SETENV, even with one typo.
pub(crate) fn is_setenv(word: &str) -> bool {
    (5..=7).contains(&word.len())
        && word.starts_with(['S', 's'])
        && word.contains(['V', 'v', 'N', 'n'])
        && strsim::osa_distance(&word.to_ascii_uppercase(), "SETENV") <= 1
}

/// Whether a name such as `DB_PASSWORD_PROD`, `API_TOKEN` or `STORAGE_KEY` shows a secret. These
/// are everyday names for a column, so they count only for an environment variable.
pub(crate) fn is_secret_variable(name: &str) -> bool {
    name.split(['_', '.', '-']).any(|part| {
        let part = part.trim_end_matches(|last: char| last.is_ascii_digit());
        is_variable(part)
            || ["TOKEN", "KEY"].iter().any(|end| ends_with_caseless(part, end))
            || is_one_of(part, &["CREDENTIAL", "CREDENTIALS", "CREDS", "AUTH", "PIN", "SECRETS"])
    })
}

impl Secret {
    /// Whether a variable of this name, in a script or a payload, holds a secret.
    pub fn is_held_by(name: &str) -> bool {
        is_secret_variable(name)
    }
}

impl Search<'_> {
    /// Masks the value after SETENV. The parentheses, the `=` and the quotes may each be missing or
    /// misplaced. A shell's `export` needs its `=`, because that word also occurs in prose.
    pub(super) fn environment_variable(&mut self, needs_equals: bool) {
        let rest = self.rest();
        let is_sign =
            |it: char| it.is_whitespace() || "(（&,$".contains(it) || QUOTES.contains(&it);
        let from_name = rest.trim_start_matches(is_sign);
        let is_in_name = |byte: &u8| is_word_byte(*byte) || b".-".contains(byte);
        let (name, after) =
            from_name.split_at(from_name.bytes().take(200).take_while(is_in_name).count());
        let after = after
            .strip_prefix(QUOTES)
            .filter(|_| rest[..rest.len() - from_name.len()].ends_with(QUOTES))
            .unwrap_or(after);
        if !is_secret_variable(name) || (needs_equals && !after.trim_start().starts_with('=')) {
            return;
        }
        self.at += rest.len() - after.len();
        self.skip(|next| BLANKS.contains(&next) || ":=＝,".contains(next));
        if self.line.is_comment {
            return self.password();
        }
        self.line.depth = 1;
        self.hide_value();
        // A value that lacks its quotes may have several words.
        loop {
            self.skip(|next| BLANKS.contains(&next) || "=,".contains(next));
            let len = value_len(self.rest(), true);
            if len == 0 || self.rest().starts_with("--") {
                return;
            }
            self.hide(len);
        }
    }
}
