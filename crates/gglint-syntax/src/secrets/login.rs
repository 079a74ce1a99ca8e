//! Passwords that no keyword announces: in a connect string, or among a login's options.

use gglint_names::is_one_of;

use super::search::{Search, value_len};
use super::words::{self, is_option};
use crate::lexer::BLANKS;
use crate::text::word_len;

impl<'a> Search<'a> {
    /// Masks the password in `user/password@service`, or in a URL's `//user:password@host`. The
    /// service is masked too, because the `@` in `user/a@b` may be part of the password.
    pub(super) fn connect_string(&mut self, before: &str) {
        let rest = self.rest();
        let is_url = rest.starts_with(':')
            && before.trim_end_matches(|last: char| !":/ ".contains(last)).ends_with("//");
        let is_user = rest.starts_with('/') && !before.ends_with(['/', '\\', '@']);
        if self.line.has_client
            && before.ends_with([' ', '\t', '"', '\'', '=', '#', '-'])
            && !rest.starts_with("://")
        {
            self.at += 1;
            return self.hide(value_len(self.rest(), self.line.depth > 0));
        }
        let near = &rest[..rest.floor_char_boundary(200)];
        if (is_url || is_user) && memchr::memchr(b'@', near.as_bytes()).is_some() {
            let value = near.split_ascii_whitespace().next().unwrap_or_default();
            if let Some(at) = value.rfind('@').filter(|&at| at > 1) {
                let service = value[at..].split(['"', '\'', ',', ';', '(', ')']).next();
                self.at += 1;
                self.hide(at - 1 + service.filter(|_| is_user).map_or(0, str::len));
            }
        }
    }

    /// Takes a user name, and masks any `/password` after it.
    pub(super) fn user(&mut self) -> &'a str {
        self.skip(|next| next.is_whitespace() || next == '&');
        let value = &self.rest()[..value_len(self.rest(), false)];
        match value.find(['/', '@', ',']).map(|len| value.split_at(len)) {
            Some((name, password))
                if password.starts_with('/') && !name.is_empty() && !name.ends_with(':') =>
            {
                self.at += name.len() + 1;
                self.hide(password.len() - 1);
            }
            // This may be `user@db/password`. It is a host and a service instead if it has a port,
            // or if a PASSWORD option follows.
            Some((_, place)) if place.starts_with('@') && !self.has_password_after(value) => {
                let place = place.split(',').next().unwrap_or_default();
                let slash =
                    place.find('/').filter(|&at| at > 1 && !place[..at].contains([':', '(']));
                self.at += value.find('@').unwrap_or(0) + slash.map_or(place.len(), |at| at + 1);
                if let Some(at) = slash {
                    self.hide(place.len() - at - 1);
                }
            }
            // This word is a password's keyword, so the user's name was left out.
            _ if is_option(&value[..word_len(value)]) && !self.has_password_after(value) => {}
            _ => self.at += value.find(',').unwrap_or(value.len()),
        }
        value
    }

    fn has_password_after(&self, user: &str) -> bool {
        let after = &self.rest()[user.find(',').unwrap_or(user.len())..];
        let next = after.trim_start_matches(|it: char| it.is_whitespace() || ",&".contains(it));
        is_option(&next[..word_len(next)])
    }

    /// After a login's user name, whatever is not a known option may be a password.
    pub(super) fn login_options(&mut self) {
        loop {
            self.skip(|next| next == ',' || (next.is_whitespace() && !"\r\n".contains(next)));
            let rest = self.rest();
            let word = &rest[..word_len(rest)];
            let len = value_len(rest, false);
            if rest.starts_with('&') && !self.line.is_comment {
                self.skip(|next| next == '&' || next.is_whitespace());
            } else if len == 0
                || ["--", "{%", "# ", "(", ";"].iter().any(|end| rest.starts_with(end))
            {
                return;
            } else if is_option(word) && !words::is_glued(word) {
                self.at += word.len();
                self.skip(|next| " \t:=;".contains(next));
                self.password();
            } else if words::is_login_flag(word) {
                self.at += word.len();
            } else if is_one_of(word, words::LOGIN_SETTINGS) {
                self.at += word.len();
                self.skip(|next| BLANKS.contains(&next));
                if !self.rest().starts_with('(') {
                    self.skip(|next| !next.is_whitespace() && next != ',');
                }
            } else {
                self.hide(len);
            }
        }
    }
}
