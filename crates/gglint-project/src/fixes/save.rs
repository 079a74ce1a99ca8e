//! Writes to disk what a [`Fixer`] or the formatter has made in memory.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::{Draft, Fixer};
use crate::System;
use crate::system::{FileSystem, StagedFile};

/// Writes the files, and gives the number of fixes in them. No file is replaced until all are
/// staged, so an unwritable file also holds back the fixes that depend on it.
pub fn save(mut fixer: Fixer) -> anyhow::Result<usize> {
    let system = &fixer.report().system.clone();
    loop {
        let refused = save_all(fixer.drafts(), "fixed", system)?;
        if refused.is_empty() {
            return Ok(fixer.drafts().map(|draft| draft.fixes).sum());
        }
        fixer.start_over_without(refused).map_err(|error| error.fatal(system))?;
        fixer.settle().map_err(|error| error.fatal(system))?;
    }
}

/// Writes all the drafts or none. Gives the files that could not be staged, and why.
pub(super) fn save_all<'a>(
    drafts: impl Iterator<Item = &'a Draft>,
    participle: &str,
    system: &System,
) -> anyhow::Result<Vec<(Arc<Path>, String)>> {
    let (mut staged, mut refused) = (Vec::new(), Vec::new());
    for draft in drafts {
        match stage(draft, system.fs()) {
            Ok(file) => staged.push((&draft.file.path, file)),
            Err(error) => refused.push((draft.file.path.clone(), error.to_string())),
        }
    }
    for (path, file) in staged.into_iter().filter(|_| refused.is_empty()) {
        file.commit().with_context(|| {
            format!("{} and the files after it were not {participle}", system.display(path))
        })?;
    }
    Ok(refused)
}

fn stage(draft: &Draft, fs: &dyn FileSystem) -> io::Result<Box<dyn StagedFile>> {
    if fs.read(&draft.file.path)? != draft.original_bytes {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    fs.stage(&draft.file.path, &draft.bytes)
}
