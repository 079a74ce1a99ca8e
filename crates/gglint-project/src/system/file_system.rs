//! The one door to the disk.

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// Only a walk gives this kind, because [`FileSystem::metadata`] follows links.
    Symlink,
    /// A FIFO, a socket or a device.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub kind: FileKind,
    pub len: u64,
    pub modified: Option<SystemTime>,
}

#[derive(Clone, Copy, Debug)]
pub struct WalkOptions {
    /// A depth of 1 lists only the folder itself.
    pub max_depth: Option<usize>,
    /// Skip the files that `.gitignore`, `.ignore` and `.git/info/exclude` list.
    pub use_ignore_files: bool,
}

#[derive(Debug)]
pub enum WalkEntry {
    /// The walked folder itself has depth 0.
    Found {
        path: PathBuf,
        kind: FileKind,
        depth: usize,
    },
    Failed {
        path: PathBuf,
        message: String,
    },
}

/// New content that is ready to replace a file. Dropping it leaves the file as it was.
pub trait StagedFile {
    /// Replaces the file in one atomic step.
    fn commit(self: Box<Self>) -> io::Result<()>;
}

/// Every path that goes in or comes out is absolute.
pub trait FileSystem: Debug + Send + Sync {
    /// Follows symbolic links.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    fn is_symlink(&self, path: &Path) -> bool;

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    /// The path in the letter case that the disk stores. Where the disk ignores case, two spellings
    /// would otherwise count as two files. Symbolic links are not followed.
    fn as_stored(&self, path: PathBuf) -> PathBuf {
        path
    }

    /// Lists a folder, in no particular order.
    fn read_dir(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Visits a folder and everything below it, except hidden files. Links to folders are not
    /// followed, so a walk cannot loop.
    fn walk(&self, folder: &Path, options: WalkOptions, visit: &mut dyn FnMut(WalkEntry));

    /// The paths that match a pattern, in order.
    fn glob(&self, pattern: &str) -> Result<Vec<PathBuf>, glob::PatternError>;

    /// The files below a folder that git tracks, or `None` if git cannot say.
    fn tracked_files(&self, folder: &Path) -> Option<Vec<PathBuf>>;

    /// Prepares to replace or create a file. All that can refuse the write is checked here, so that
    /// a caller can stage several files before it changes any.
    fn stage(&self, path: &Path, bytes: &[u8]) -> io::Result<Box<dyn StagedFile>>;

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.stage(path, bytes)?.commit()
    }

    fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == FileKind::File)
    }

    fn is_dir(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == FileKind::Folder)
    }

    /// Opens a regular file, and gives its size. Anything else is refused, because opening a FIFO
    /// would block for ever.
    fn open_regular(&self, path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
        let found = self.metadata(path)?;
        match found.kind {
            FileKind::File => return Ok((self.open(path)?, found.len)),
            // If a folder cannot be listed, that error tells the user more.
            FileKind::Folder => drop(self.read_dir(path)?),
            FileKind::Symlink | FileKind::Other => {}
        }
        Err(io::Error::other("it is not a regular file"))
    }

    /// Reads the whole of a regular file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_regular(path)?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The path itself if it is a folder, or else the nearest folder above it.
    fn folder_at<'a>(&self, path: &'a Path) -> &'a Path {
        path.ancestors().find(|folder| self.is_dir(folder)).unwrap_or(path)
    }

    /// The root of the git checkout that holds a path.
    fn git_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|folder| self.exists(&folder.join(".git")))
    }

    /// The patterns of one folder's ignore files, or `None` if it has no pattern.
    fn ignore_patterns(&self, folder: &Path) -> Option<Gitignore> {
        let files = [".git/info/exclude", ".gitignore", ".ignore"].map(|name| folder.join(name));
        let mut builder = None;
        for bytes in files.iter().filter_map(|file| self.read(file).ok()) {
            let builder = builder.get_or_insert_with(|| GitignoreBuilder::new(folder));
            for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
                // Git skips a pattern that it cannot parse, too.
                _ = builder.add_line(None, line);
            }
        }
        builder?.build().ok().filter(|patterns| !patterns.is_empty())
    }
}
