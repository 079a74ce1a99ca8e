//! The files that some paths stand for, without their neighbours.

use std::path::PathBuf;

use super::Workspace;
use super::run::Run;
use crate::{Error, Gap};

pub(crate) struct Requested {
    pub files: Vec<PathBuf>,
    /// The files that were passed over.
    pub gaps: Vec<Gap>,
    pub failures: Vec<Error>,
}

impl Workspace {
    /// Walks the folders among the absolute paths as a check does, and reads no parameter file.
    pub(crate) fn requested(&self, paths: &[PathBuf]) -> Result<Requested, Error> {
        let mut run = Run::default();
        paths.iter().try_for_each(|path| self.add_requested(path.clone(), &mut run))?;
        Ok(Requested { files: Vec::from_iter(run.asked), gaps: run.gaps, failures: run.failures })
    }
}
