//! The state of a grammar's nondeterministic automaton. All possible readings advance together, so
//! the matcher never backtracks.

use smallvec::{SmallVec, smallvec};

use crate::argument::{Shape, integer};
use crate::tables::{Ids, Step, Token};

#[derive(Clone, Default)]
pub struct State(SmallVec<[Ids; 4]>);

impl State {
    pub fn new(steps: Ids) -> Self {
        Self(smallvec![steps])
    }

    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = &'static Step> + Clone {
        self.0.iter().flat_map(|steps| steps.steps())
    }

    pub fn may_end(&self) -> bool {
        self.steps().any(|step| matches!(step.token, Token::End))
    }

    pub fn add(&mut self, steps: Ids) {
        if !self.0.contains(&steps) {
            self.0.push(steps);
        }
    }

    /// Takes every step that passes the test, and returns the first. If none passes, the state is
    /// unchanged.
    #[inline]
    pub fn take(&mut self, mut test: impl FnMut(&'static Step) -> bool) -> Option<&'static Step> {
        let mut next = Self::default();
        let mut first = None;
        self.steps().filter(|step| test(step)).for_each(|step| {
            first.get_or_insert(step);
            next.add(step.next);
        });
        if first.is_some() {
            *self = next;
        }
        first
    }

    /// Consumes one argument, without looking inside parentheses. A keyword wins over a value.
    pub fn read<A>(&mut self, shape: &Shape<'_, A>) -> Option<&'static Step> {
        match *shape {
            Shape::Word(word) => self
                .keyword(word)
                .or_else(|| self.value(shape))
                .or_else(|| self.number_with_unit(word)),
            Shape::Quoted(text) => self.value(shape).or_else(|| self.keyword(text)),
            Shape::Equals => {
                self.take(|step| matches!(step.token, Token::Equals)).or_else(|| self.value(shape))
            }
            Shape::Group(_) => self.value(shape),
            Shape::Computed | Shape::Placeholder => {
                self.take(|step| !matches!(step.token, Token::End))
            }
        }
    }

    /// Adds every state that a placeholder, which stands for any arguments, could lead to.
    pub fn skip_any(&mut self) {
        // Where only a value can stand, the placeholder is not empty.
        if self.steps().all(|step| matches!(step.token, Token::Value { .. })) {
            self.take(|_| true);
        }
        let mut done = 0;
        while let Some(&steps) = self.0.get(done) {
            steps.steps().for_each(|step| self.add(step.next));
            done += 1;
        }
    }

    /// Whether the argument is an option that may come next.
    pub fn knows_option<A>(&self, shape: &Shape<'_, A>) -> bool {
        let Shape::Word(word) = shape else { return false };
        self.steps().any(|step| {
            matches!(step.token, Token::Keyword { text, option: Some(_), .. } if text.is(word))
        })
    }

    pub fn keyword(&mut self, word: &str) -> Option<&'static Step> {
        self.take(|step| matches!(step.token, Token::Keyword { text, .. } if text.is(word)))
    }

    fn value<A>(&mut self, shape: &Shape<'_, A>) -> Option<&'static Step> {
        self.take(|step| match (&step.token, shape) {
            (
                Token::Value { range: Some((low, high)), .. },
                Shape::Word(text) | Shape::Quoted(text),
            ) => integer(text)
                .is_some_and(|number| ((*low).into()..=(*high).into()).contains(&number)),
            (Token::Value { kind, .. }, _) => kind.fits(shape),
            _ => false,
        })
    }

    /// `30MIN` is read as `30 MIN`.
    fn number_with_unit(&mut self, word: &str) -> Option<&'static Step> {
        let (number, unit) = word.split_at(word.find(char::is_alphabetic)?);
        let mut next = self.clone();
        let step = next.value(&Shape::<()>::Word(number))?;
        next.keyword(unit)?;
        *self = next;
        Some(step)
    }
}
