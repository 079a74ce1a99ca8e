//! Finds DDL inside a string, or after a quote that is never closed.

use super::lexer::Token;
use super::{Certainty, Reader};

/// Strings within strings are searched this deep.
const MAX_DEPTH: u8 = 3;

impl<'a> Reader<'_, 'a> {
    /// Looks for dynamic SQL in a string.
    pub(super) fn string(&mut self, token: Token<'a>) {
        let text = token.text;
        // Data is skipped, unless a stray quote has turned statements into a string. The sign of
        // that is a word that touches the quote, because the word should have been inside a string.
        let (before, after) =
            (&self.upper[..self.offset(text)], &self.upper[self.offset(text) + text.len()..]);
        let touches_word =
            before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if text.len() < 12 || (self.script.scan_state.in_data && !touches_word) {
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
        if self.script.scan_state.has_unnamed_alter
            && !self.script.scan_state.in_routine
            && (has("PRIMARY KEY") || has("UNIQUE"))
            && !(has("DROP") || has("DISABLE"))
        {
            let place = self.place_of(text, text);
            self.script.record_key_for_unknown_table(place);
        }
    }

    fn scan_dynamic(&mut self, upper: &'a str) {
        let script = &mut *self.script;
        if script.scan_state.depth < MAX_DEPTH {
            let outer = (script.certainty, script.scan_state.in_data, script.scan_state.in_routine);
            script.certainty = if outer.2 { Certainty::Stored } else { Certainty::Dynamic };
            script.scan_state.in_data = false;
            script.scan_state.depth += 1;
            self.scan(upper, true);
            let script = &mut *self.script;
            script.scan_state.depth -= 1;
            (script.certainty, script.scan_state.in_data, script.scan_state.in_routine) = outer;
        }
    }

    /// No statement after an unclosed quote can be trusted, so the tables they touch are unknown.
    pub(super) fn unclosed(&mut self, mark: Token<'a>, rest: &'a str) -> Option<&'a str> {
        if self.script.scan_state.depth == 0 {
            let place = self.place_of(mark.text, mark.text);
            self.script.problem(&place, "this quote or comment is never closed");
            self.script.scan_state.in_routine = false;
            self.script.uncertain_cause =
                "this statement follows a quote or comment that is never closed";
            self.scan_dynamic(rest);
        }
        None
    }
}
