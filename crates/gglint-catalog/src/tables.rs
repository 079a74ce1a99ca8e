//! The tables that the build script compiles from the files in `data`.

use crate::{Entry, Evidence, Fact, Release, Repeat, ValueKind};

/// A string, stored as its start and length in the generated `TEXT`.
#[derive(Clone, Copy, Debug)]
pub struct Text(u32, u16);

impl Text {
    #[inline]
    pub fn get(self) -> &'static str {
        &TEXT[self.0 as usize..][..self.1.into()]
    }

    pub fn non_empty(self) -> Option<&'static str> {
        (self.1 > 0).then(|| self.get())
    }

    #[inline]
    pub fn is(self, word: &str) -> bool {
        word.len() == self.1.into() && self.get().eq_ignore_ascii_case(word)
    }
}

/// A list of entries or of steps, stored as its start and length in the generated `IDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ids(u32, u16);

impl Ids {
    #[inline]
    fn get(self) -> impl Iterator<Item = usize> + Clone {
        IDS[self.0 as usize..][..self.1.into()].iter().map(|&id| id.into())
    }

    pub fn entries(self) -> impl Iterator<Item = &'static Entry> + Clone {
        self.get().map(|id| &ENTRIES[id])
    }

    #[inline]
    pub fn steps(self) -> impl Iterator<Item = &'static Step> + Clone {
        self.get().map(|id| &STEPS[id])
    }
}

#[inline]
pub fn entry(id: u16) -> &'static Entry {
    &ENTRIES[usize::from(id)]
}

/// A transition of the automaton: one argument that a grammar accepts, and the steps that may
/// follow.
#[derive(Debug)]
pub struct Step {
    pub token: Token,
    /// The entry whose grammar holds the step.
    pub owner: u16,
    /// False for a spelling that is accepted but not suggested.
    pub is_offered: bool,
    pub next: Ids,
}

impl Step {
    /// The first steps inside the parentheses, if this step is a list.
    pub fn inside(&self) -> Option<Ids> {
        match self.token {
            Token::Group(steps) => Some(steps),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum Token {
    /// The arguments may end here.
    End,
    Keyword {
        text: Text,
        is_quoted: bool,
        option: Option<u16>,
    },
    Value {
        label: Text,
        kind: ValueKind,
        range: Option<(i64, i64)>,
    },
    Equals,
    /// Parentheses, with the first steps inside them.
    Group(Ids),
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
