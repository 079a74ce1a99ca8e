//! Questions about the watched paths that leave them as they are.

use std::path::Path;

use super::{Disk, PathState};

impl Disk {
    pub fn is_watched(&self, path: &Path) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.lock().contains_key(path))
    }

    /// Whether [`Self::take_changed`] would find anything. The lock is not held while the disk is
    /// read, so that this never holds up a check on another thread.
    pub fn has_changed(&self) -> bool {
        let Some(seen) = &self.seen else { return false };
        let paths: Vec<_> = seen.lock().keys().cloned().collect();
        paths.iter().any(|path| {
            let now = PathState::of(self.fs(), path);
            seen.lock().get(path).is_some_and(|before| *before != now)
        })
    }
}
