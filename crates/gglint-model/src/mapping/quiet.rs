//! Remembers the mappings in which a look found nothing, so that an edit elsewhere spares the next.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

/// A way to look at one mapping. What it finds must not depend on any other TABLE or MAP, except
/// through [`super::Mapping::is_certain`].
#[derive(Clone, Copy, Debug)]
pub enum Look {
    Rules,
    Logging,
    Coverage,
}

/// The looks that found nothing. They run side by side.
#[derive(Debug, Default)]
pub(super) struct Quiet(AtomicU8);

impl Clone for Quiet {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl Quiet {
    fn has(&self, look: Look) -> bool {
        self.0.load(Relaxed) & 1 << look as u8 != 0
    }

    /// A debug build looks again all the same, to prove that it need not.
    #[inline]
    pub fn needs(&self, look: Look) -> bool {
        cfg!(debug_assertions) || !self.has(look)
    }

    #[inline]
    pub fn note(&self, look: Look, has_found: bool) {
        debug_assert!(!has_found || !self.has(look), "{look:?} was taken to find nothing");
        if !has_found {
            self.0.fetch_or(1 << look as u8, Relaxed);
        }
    }
}
