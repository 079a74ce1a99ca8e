//! A cursor over the tokens of one statement.

use super::lexer::{Kind, Token};

/// The remaining tokens of a statement, or of a part of it. Parentheses are matched in advance, so
/// a group is skipped in one step and nothing recurses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<'t, 'a>(pub &'t [Token<'a>]);

impl<'t, 'a> Cursor<'t, 'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text of a later token, and empty past the end.
    #[inline]
    pub fn at(&self, ahead: usize) -> &'a str {
        self.0.get(ahead).map_or("", |token| token.text)
    }

    #[inline]
    pub fn peek(&self) -> &'a str {
        self.at(0)
    }

    #[inline]
    pub fn kind(&self) -> Option<Kind> {
        self.0.first().map(|token| token.kind)
    }

    /// Moves past one token or one group, and returns the text of its first token.
    #[inline]
    pub fn step(&mut self) -> &'a str {
        let Some(first) = self.0.first() else { return "" };
        self.0 = self.0.get(first.span as usize + 1..).unwrap_or_default();
        first.text
    }

    #[inline]
    pub fn eat(&mut self, word: &str) -> bool {
        self.eat_all(&[word])
    }

    /// Moves past the words only if all of them come next.
    #[inline]
    pub fn eat_all(&mut self, words: &[&str]) -> bool {
        let found = words.iter().enumerate().all(|(ahead, word)| self.at(ahead) == *word);
        if found {
            self.0 = &self.0[words.len()..];
        }
        found
    }

    pub fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    /// Moves past IF EXISTS or IF NOT EXISTS.
    pub fn eat_condition(&mut self) -> bool {
        self.eat_all(&["IF", "EXISTS"]) || self.eat_all(&["IF", "NOT", "EXISTS"])
    }

    /// The inside of the parentheses that come next.
    #[inline]
    pub fn group(&mut self) -> Option<Self> {
        let open = self.0.first().filter(|token| token.text == "(")?;
        let inside = self.0.get(1..open.span as usize)?;
        self.step();
        Some(Self(inside))
    }

    /// Consumes at least one token or group, and then more until `ends` is true. Returns what it
    /// consumed.
    #[inline]
    pub fn take_until(&mut self, ends: impl Fn(&Self) -> bool) -> Self {
        let start = self.0;
        self.step();
        while !self.is_empty() && !ends(self) {
            self.step();
        }
        Self(&start[..start.len() - self.0.len()])
    }

    /// The parts between commas.
    #[inline]
    pub fn items(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let item = self.take_until(|rest| rest.peek() == ",");
            self.eat(",");
            (!item.is_empty()).then_some(item)
        })
    }

    /// Whether the word stands outside all parentheses.
    pub fn has(mut self, word: &str) -> bool {
        while !self.is_empty() && self.peek() != word {
            self.step();
        }
        !self.is_empty()
    }

    /// Whether a primary or unique key is mentioned at any depth.
    pub fn mentions_key(&self) -> bool {
        self.0.iter().any(|token| matches!(token.text, "PRIMARY" | "UNIQUE"))
    }
}
