//! The types that detect when a segment of text cannot be reused.
//!
//! A segment can be reused only if reading it had no side effect and depended on no distant text.
//! These types count each side effect and each such dependency, so reader code cannot forget to
//! report them.

use std::ops::{Deref, DerefMut};

use crate::lexer::Lexer;

/// Reader state that outlives a statement. Every mutable access counts as a side effect.
#[derive(Default)]
pub(in crate::reader) struct Tracked<T> {
    value: T,
    writes: usize,
}

impl<T> Tracked<T> {
    pub fn new(value: T) -> Self {
        Self { value, writes: 0 }
    }

    pub fn into_inner(self) -> T {
        self.value
    }

    pub(super) fn writes(&self) -> usize {
        self.writes
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.writes += 1;
        &mut self.value
    }
}

/// A fact about the previous statement. Every read counts as a dependency, because that statement
/// may lie in another segment.
pub(in crate::reader) struct LookBehind<T> {
    value: T,
    reads: usize,
}

impl<T: Copy> LookBehind<T> {
    pub fn new(value: T) -> Self {
        Self { value, reads: 0 }
    }

    #[inline]
    pub fn set(&mut self, value: T) {
        self.value = value;
    }

    pub fn get(&mut self) -> T {
        self.reads += 1;
        self.value
    }

    pub(super) fn reads(&self) -> usize {
        self.reads
    }
}

/// A lexer for a search that may run past the next statement. Functions that search so far take
/// this type, and only [`super::Reader::look_ahead`] makes it, which counts the dependency.
pub(in crate::reader) struct LookAhead<'a>(pub(super) Lexer<'a>);

impl<'a> Deref for LookAhead<'a> {
    type Target = Lexer<'a>;

    fn deref(&self) -> &Lexer<'a> {
        &self.0
    }
}
