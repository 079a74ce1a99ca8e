//! Completion and signature help, derived from an entry's grammar.

use std::ops::Range;

use crate::argument::Shape;
use crate::state::State;
use crate::tables::Step;
use crate::{Entry, Expected};

/// A function's syntax, with the place of each argument in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// Byte ranges of `label`, which is ASCII.
    pub parameters: Vec<Range<usize>>,
    /// The parameters that repeat.
    repeated: Range<usize>,
}

impl Entry {
    /// What may follow the name and these words. `(`, `)` and `=` are words, commas are ignored,
    /// and quoted text keeps its quotes. An expression is one word, of any text.
    pub fn next<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Vec<Expected> {
        let mut state = State::new(self.start);
        // For each open parenthesis, the state to resume from after it closes.
        let mut outer = Vec::new();
        for word in words {
            match word {
                "," => {}
                "(" => {
                    let mut inner = State::default();
                    state.steps().filter_map(Step::inside).for_each(|steps| inner.add(steps));
                    state.take(|step| step.inside().is_some());
                    outer.push(std::mem::replace(&mut state, inner));
                }
                ")" => state = outer.pop().unwrap_or_default(),
                _ => {
                    let shape: Shape<()> = match word.trim_matches(['\'', '"']) {
                        "=" if word == "=" => Shape::Equals,
                        text if text == word => Shape::Word(word),
                        text => Shape::Quoted(text),
                    };
                    // A word that does not fit is most likely a placeholder or a mistyped value.
                    state.read(&shape).or_else(|| state.read(&Shape::<()>::Computed));
                }
            }
        }
        Expected::of(state.steps())
    }

    pub fn signature(&self) -> Signature {
        let label = self.syntax();
        let parameters: Vec<_> = std::iter::zip(label.match_indices('<'), label.match_indices('>'))
            .map(|((start, _), (end, _))| start..end + 1)
            .collect();
        let count_before = |offset| parameters.partition_point(|range| range.start < offset);
        let repeated = label.find("...").map_or(0..0, |dots| {
            let opener = if label[..dots].ends_with('>') { &['<'][..] } else { &['[', '{'] };
            count_before(label[..dots].rfind(opener).unwrap_or(dots))..count_before(dots)
        });
        Signature { label, parameters, repeated }
    }
}

impl Signature {
    /// The parameter that the argument at this position fills, counting from 0.
    pub fn active(&self, argument: usize) -> Option<usize> {
        match argument.checked_sub(self.repeated.start) {
            Some(past) if !self.repeated.is_empty() => {
                Some(self.repeated.start + past % self.repeated.len())
            }
            _ => (argument < self.parameters.len()).then_some(argument),
        }
    }
}
