//! Typed indexes, so that the compiler refuses a statement's index in a list of entries.

/// Declares the index type for one kind of list. Keep the list in a [`crate::TiVec`], which accepts
/// no other index.
#[macro_export]
macro_rules! id_type {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $name {
            pub const FIRST: Self = Self(0);
            /// This position comes after every real one, so it can end a range that is still open.
            pub const END: Self = Self(u32::MAX);

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            #[inline]
            pub fn next(self) -> Self {
                Self(self.0 + 1)
            }

            #[inline]
            pub fn previous(self) -> Option<Self> {
                self.0.checked_sub(1).map(Self)
            }

            /// Each position in the range. Stable Rust cannot iterate over such a range directly.
            #[inline]
            pub fn each(
                range: &std::ops::Range<Self>,
            ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone + use<> {
                (range.start.0..range.end.0).map(Self)
            }
        }

        // The limits on input keep every list far shorter than 32 bits can count.
        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(position: $name) -> Self {
                position.index()
            }
        }
    };
}
