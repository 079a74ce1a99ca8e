//! DDL that stands in a string, or after a quote that is never closed.

use super::lexer::Token;
use super::{Certainty, Reader};

/// Strings within strings are searched this deep.
const MAX_DEPTH: u8 = 3;

impl<'a> Reader<'_, 'a> {
    /// Looks for dynamic SQL in a string.
    pub(super) fn string(&mut self, token: Token<'a>) {
        let text = token.text;
        // Data is passed over, unless a stray quote has turned statements into a string. Then
        // what should have been a string touches it.
        let (before, after) =
            (&self.upper[..self.offset(text)], &self.upper[self.offset(text) + text.len()..]);
        let touches_word =
            before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if text.len() < 12 || (self.script.stream.in_data && !touches_word) {
            return;
        }
        let inside = match text.strip_prefix('$').and_then(|rest| rest.find('$')) {
            Some(tag) => &text[tag + 2..text.len() - tag - 2],
            None => text.split_once('\'').map_or(text, |(_, rest)| &rest[..rest.len() - 1]),
        };
        let is_q_string = text.trim_start_matches('N').starts_with('Q');
        let trimmed = inside.get(1..inside.len().saturating_sub(1)).filter(|_| is_q_string);
        self.scan_dynamic(trimmed.unwrap_or(inside));
        let has = |word| inside.contains(word);
        if self.script.stream.has_unnamed_alter
            && !self.script.stream.in_routine
            && (has("PRIMARY KEY") || has("UNIQUE"))
            && !(has("DROP") || has("DISABLE"))
        {
            let place = self.place_of(text, text);
            self.script.doubt_keys(place);
        }
    }

    fn scan_dynamic(&mut self, upper: &'a str) {
        let script = &mut *self.script;
        if script.stream.depth < MAX_DEPTH {
            let outer = (script.certainty, script.stream.in_data, script.stream.in_routine);
            script.certainty = if outer.2 { Certainty::Stored } else { Certainty::Dynamic };
            script.stream.in_data = false;
            script.stream.depth += 1;
            self.scan(upper, true);
            let script = &mut *self.script;
            script.stream.depth -= 1;
            (script.certainty, script.stream.in_data, script.stream.in_routine) = outer;
        }
    }

    /// No statement after an unclosed quote can be trusted, so the tables they touch are unknown.
    pub(super) fn unclosed(&mut self, mark: Token<'a>, rest: &'a str) -> Option<&'a str> {
        if self.script.stream.depth == 0 {
            let place = self.place_of(mark.text, mark.text);
            self.script.problem(&place, "this quote or comment is never closed");
            self.script.stream.in_routine = false;
            self.script.distrust = "this statement follows a quote or comment that is never closed";
            self.scan_dynamic(rest);
        }
        None
    }
}
