//! Finds the file that INCLUDE, OBEY or SOURCEDEFS names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_source::SourceFile;

use super::{Folder, Loader};
use crate::paths;

pub(crate) struct Includes<'a> {
    pub loader: &'a Loader,
    /// The root file's folder.
    pub folder: &'a Folder,
}

impl Includes<'_> {
    /// Finds the file. The error is the words that follow the written path in a message.
    pub fn find(&self, from: &Path, written: &str) -> Result<PathBuf, &'static str> {
        let written = paths::with_slashes(written);
        let own = paths::folder_of(from);
        let bases = [own, paths::folder_of(own)].into_iter().chain(self.folder.home.as_deref());
        let bases: Vec<&Path> = bases.chain([self.folder.path.as_path()]).collect();
        // The path was written for the server, so ever shorter tails of it are tried until one
        // exists here.
        let shortened = written.match_indices('/').map(|(at, _)| &written[at + 1..]);
        let skipped = written.matches('/').count().saturating_sub(MAX_TAIL_PARTS);
        let is_server_path = !written.starts_with("..");
        let tails = [written.as_str()]
            .into_iter()
            .chain(shortened.skip(skipped).filter(|_| is_server_path));
        let mut refusal = "was not found";
        for tail in tails {
            for path in bases.iter().map(|base| self.loader.system().resolve(base, tail.as_ref())) {
                if path == from
                    && tail != written.trim_start_matches("./")
                    && !is_same_folder(tail, own)
                {
                    continue;
                }
                if self.loader.has_buffer(&path)
                    && path.starts_with(&self.folder.root)
                    && !self.loader.fs().exists(&path)
                {
                    return Ok(path);
                }
                if self.loader.disk.is_file(&path) {
                    if self.folder.contains(&path) {
                        return Ok(path);
                    }
                    refusal = "is outside the project, so it was not read";
                }
            }
        }
        Err(refusal)
    }
}

/// Only this many trailing parts of a path are tried, because no repository mirrors more of a
/// server's folders.
const MAX_TAIL_PARTS: usize = 16;

/// Whether a tail names the including file's own folder, as `dirprm/x.inc` does. The bare name that
/// is left of `other/x.inc` is no reason to think that `x.inc` includes itself.
fn is_same_folder(tail: &str, own: &Path) -> bool {
    Path::new(tail)
        .parent()
        .is_some_and(|folder| folder.file_name().is_some() && folder.file_name() == own.file_name())
}

impl gglint_syntax::Host for Includes<'_> {
    fn include(&mut self, from: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        if let Some(rendered) = self.loader.rendered_include(self, from, path) {
            return rendered;
        }
        self.loader.include(self, &from.path, path).or_else(|reason| {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            self.loader.nearby_hosts(self.folder).file(name, &from.path).ok_or(reason)
        })
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}
