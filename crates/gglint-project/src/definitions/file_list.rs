//! The definitions files of one side, as the user named them or as discovery found them.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_tables::Prefix;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reason;
use crate::disk::{Disk, walk};

/// A list of definitions files, cheap to copy and to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FileList(pub(super) Arc<Vec<ListedFile>>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ListedFile {
    pub path: PathBuf,
    pub prefix: Prefix,
    /// The user named this exact file, so it is an error if the file holds no definitions.
    pub is_named: bool,
    /// This is set if the file must not be opened, and says why.
    pub refusal: Option<&'static str>,
}

impl ListedFile {
    fn found(path: PathBuf) -> Self {
        Self { path, prefix: Prefix::default(), is_named: false, refusal: None }
    }
}

/// The definitions that the user named for the source and for the target.
pub(crate) type NamedDefinitions = [Option<FileList>; 2];

impl Hash for FileList {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.len(), self.0.first().map(|source| &source.path)).hash(state);
    }
}

impl FileList {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.iter().any(|source| source.path.as_os_str() == path.as_os_str())
    }

    /// Expands `[PREFIX=]PATH` arguments. Gives `None` if there are no arguments.
    pub fn named<'a>(
        specs: impl IntoIterator<Item = &'a String>,
        folder: &Path,
        disk: &Disk,
    ) -> Result<Option<Self>, String> {
        let (fs, mut sources) = (disk.fs(), None);
        for spec in specs {
            let (prefix, pattern) =
                match spec.split_once('=').filter(|_| !fs.exists(&folder.join(spec))) {
                    Some((prefix, pattern)) => (prefix.parse()?, pattern),
                    None => (Prefix::default(), spec.as_str()),
                };
            let sources: &mut Vec<ListedFile> = sources.get_or_insert_default();
            for path in disk.glob(folder, pattern)? {
                let is_named = fs.is_file(&path) && fs.exists(&folder.join(pattern));
                let files =
                    if fs.is_dir(&path) { walk::definition_files(&path, disk) } else { vec![path] };
                sources.extend(files.into_iter().map(|path| ListedFile {
                    path,
                    prefix: prefix.clone(),
                    is_named,
                    refusal: None,
                }));
            }
        }
        Ok(sources.map(|sources| Self(Arc::new(sources))))
    }

    pub fn found(paths: impl Iterator<Item = PathBuf>) -> Self {
        let mut paths: Vec<_> = paths.collect();
        paths.sort_unstable();
        paths.dedup();
        Self(Arc::new(paths.into_iter().map(ListedFile::found).collect()))
    }

    /// Adds the links that discovery does not follow, so that the summary names them as not read.
    pub fn with_unfollowed_links(mut self, links: Vec<(PathBuf, Reason)>) -> Self {
        Arc::make_mut(&mut self.0).extend(links.into_iter().map(|(path, reason)| {
            let refusal = match reason {
                Reason::DanglingLink => "is a link to nothing",
                _ => "is a link out of the project; name it with --defs to have it read",
            };
            ListedFile { refusal: Some(refusal), ..ListedFile::found(path) }
        }));
        self
    }

    pub(super) fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(|source| source.refusal.is_none()).map(|source| &source.path)
    }

    /// Gives a copy that also has these files, without duplicates.
    pub fn with<'a>(&self, paths: impl Iterator<Item = &'a PathBuf> + Clone) -> Self {
        let mut missing: FxHashSet<_> = paths.clone().map(|it| it.as_os_str()).collect();
        for source in self.0.iter() {
            if missing.is_empty() {
                break;
            }
            missing.remove(source.path.as_os_str());
        }
        let mut all = self.clone();
        for path in paths.filter(|it| missing.remove(it.as_os_str())) {
            Arc::make_mut(&mut all.0).push(ListedFile::found(path.clone()));
        }
        all
    }
}

/// The command files that all the processes of a folder add to their definitions.
#[derive(Debug, Default)]
pub(crate) struct CommandPaths {
    paths: Vec<PathBuf>,
    /// Each list with the files added, so that the processes share one copy of it.
    lists: Mutex<FxHashMap<FileList, FileList>>,
}

impl CommandPaths {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths, lists: Mutex::default() }
    }

    pub fn added_to(&self, list: &FileList) -> FileList {
        if self.paths.is_empty() {
            return list.clone();
        }
        let add = || list.with(self.paths.iter());
        self.lists.lock().entry(list.clone()).or_insert_with(add).clone()
    }
}
