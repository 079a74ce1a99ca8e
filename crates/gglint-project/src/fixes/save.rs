//! Writes to disk what a [`Fixer`] has made in memory.

use std::io;

use anyhow::Context;

use super::{Draft, Fixer};
use crate::system::{FileSystem, StagedFile};

/// Writes the files, and gives the number of fixes in them. No file is replaced until all are
/// staged, so an unwritable file also holds back the fixes that depend on it.
pub fn save(mut fixer: Fixer) -> anyhow::Result<usize> {
    let system = &fixer.report().system.clone();
    loop {
        let (mut staged, mut refused) = (Vec::new(), Vec::new());
        for draft in fixer.drafts() {
            match stage(draft, system.fs()) {
                Ok(file) => staged.push((&draft.file.path, file)),
                Err(error) => refused.push((draft.file.path.clone(), error.to_string())),
            }
        }
        if refused.is_empty() {
            for (path, file) in staged {
                file.commit().with_context(|| {
                    format!("{} and the files after it were not fixed", system.display(path))
                })?;
            }
            return Ok(fixer.drafts().map(|draft| draft.fixes).sum());
        }
        drop(staged);
        fixer.start_over_without(refused).map_err(|error| error.fatal(system))?;
        fixer.settle().map_err(|error| error.fatal(system))?;
    }
}

fn stage(draft: &Draft, fs: &dyn FileSystem) -> io::Result<Box<dyn StagedFile>> {
    if fs.read(&draft.file.path)? != draft.original_bytes {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    fs.stage(&draft.file.path, &draft.bytes)
}
