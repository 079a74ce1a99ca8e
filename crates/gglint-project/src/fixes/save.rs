//! Writes to disk what a [`Fixer`] has made in memory.

use std::{fs, io};

use anyhow::Context;

use super::{Draft, Fixer};
use crate::save::Staged;
use crate::{paths, save};

/// Writes the files, and gives the number of fixes in them. No file is replaced until all are
/// staged, so one that cannot be written takes with it the fixes that depend on it.
pub fn save(mut fixer: Fixer) -> anyhow::Result<usize> {
    loop {
        let (mut staged, mut refused) = (Vec::new(), Vec::new());
        for draft in fixer.drafts() {
            match stage(draft) {
                Ok(file) => staged.push((&draft.file.path, file)),
                Err(error) => refused.push((draft.file.path.clone(), error.to_string())),
            }
        }
        if refused.is_empty() {
            for (path, file) in staged {
                file.commit().with_context(|| {
                    format!("{} and the files after it were not fixed", paths::display(path))
                })?;
            }
            return Ok(fixer.drafts().map(|draft| draft.fixes).sum());
        }
        drop(staged);
        fixer.start_over_without(refused)?;
        fixer.settle()?;
    }
}

fn stage(draft: &Draft) -> io::Result<Staged> {
    if fs::read(&draft.file.path)? != draft.original_bytes {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    save::stage(&draft.file.path, &draft.bytes)
}
