//! A list without spare capacity. Most tables have one or two keys, so a `Vec`'s spare room would be
//! most of their memory.

use std::ops::{Deref, DerefMut};

#[derive(Clone, Debug)]
pub(crate) struct ShortList<T>(Box<[T]>);

impl<T> Default for ShortList<T> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<T> Deref for ShortList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for ShortList<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> ShortList<T> {
    /// Empties the list, and gives its items.
    pub fn take(&mut self) -> Vec<T> {
        std::mem::take(&mut self.0).into_vec()
    }

    fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let mut items = self.take();
        let result = change(&mut items);
        self.0 = items.into_boxed_slice();
        result
    }

    pub fn push(&mut self, item: T) {
        self.edit(|items| {
            items.reserve_exact(1);
            items.push(item);
        });
    }

    pub fn remove(&mut self, at: usize) -> T {
        self.edit(|items| items.remove(at))
    }

    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.edit(|items| items.retain_mut(keep));
    }

    pub fn clear(&mut self) {
        self.0 = Box::default();
    }
}
