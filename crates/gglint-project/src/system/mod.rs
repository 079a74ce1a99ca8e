//! All that gglint takes from the machine: its files, the working folder and today's date.
//!
//! The caller makes a [`System`] and passes it in, so that a test can supply its own.

mod file_system;
pub(crate) mod git;
mod memory;
mod real;
mod replace;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;

pub use self::file_system::{FileKind, FileSystem, Metadata, StagedFile, WalkEntry, WalkOptions};
pub use self::memory::MemoryFileSystem;
use self::real::RealFileSystem;
use crate::paths;

/// Paths are absolute inside gglint, and relative to the working folder in its output. A `System`
/// converts between the two. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct System {
    fs: Arc<dyn FileSystem>,
    working_folder: Arc<Path>,
    /// This is a function, because a language server runs past midnight.
    today: fn() -> Date,
    /// The checkout that a CI service names. A runner without git only unpacks an archive there.
    ci_checkout: Option<Arc<Path>>,
    /// The git checkout around the working folder, found on first use.
    own_checkout: Arc<OnceLock<Option<PathBuf>>>,
}

impl System {
    /// `working_folder` must be absolute.
    pub fn new(fs: Arc<dyn FileSystem>, working_folder: &Path, today: fn() -> Date) -> Self {
        let working_folder = working_folder.into();
        Self { fs, working_folder, today, ci_checkout: None, own_checkout: Arc::default() }
    }

    /// The machine that this process runs on.
    pub fn real() -> Self {
        let here = RealFileSystem.as_stored(std::env::current_dir().unwrap_or_default());
        let named = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().filter_map(std::env::var_os);
        let mut named = named.map(|root| RealFileSystem.as_stored(root.into()));
        let ci_checkout = named.find(|root| root.is_absolute() && here.starts_with(root));
        let today = || jiff::ZonedDateTime::now().date();
        Self {
            ci_checkout: ci_checkout.map(Arc::from),
            ..Self::new(Arc::new(RealFileSystem), &here, today)
        }
    }

    /// A system for tests. It has only these files, which are named from its working folder, and
    /// its date is always 1 January 2027.
    pub fn in_memory(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Self {
        let (fs, here) = (MemoryFileSystem::default(), Path::new("/home/project"));
        for (name, bytes) in files {
            fs.write(&here.join(name), bytes.as_ref());
        }
        Self::new(Arc::new(fs), here, || jiff::civil::date(2027, 1, 1))
    }

    pub fn fs(&self) -> &dyn FileSystem {
        &*self.fs
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    pub fn today(&self) -> Date {
        (self.today)()
    }

    /// Resolves a path that the user gave. Symbolic links are not followed.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        self.resolve(&self.working_folder, path)
    }

    /// Resolves a path that was written relative to a folder.
    pub(crate) fn resolve(&self, folder: &Path, path: &Path) -> PathBuf {
        self.fs.as_stored(paths::clean(&folder.join(path)))
    }

    /// The paths that match a pattern which was written relative to a folder.
    pub(crate) fn glob(&self, folder: &Path, pattern: &Path) -> Result<Vec<PathBuf>, &'static str> {
        let escaped = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
        let found = self.fs.glob(&escaped.to_string_lossy()).map_err(|error| error.msg)?;
        Ok(found.iter().map(|path| self.resolve(folder, path)).collect())
    }

    /// Expands the wildcards in a command's paths, which the shells of Windows leave to the
    /// program. A path that matches nothing is kept, so that it is reported as missing.
    pub fn expand(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let expand_one = |path: &PathBuf| {
            let is_pattern = path.to_string_lossy().contains(['*', '?'])
                && !self.fs.exists(&self.working_folder.join(path));
            let found = is_pattern.then(|| self.glob(&self.working_folder, path).ok()).flatten();
            found.filter(|found| !found.is_empty()).unwrap_or_else(|| vec![path.clone()])
        };
        paths.iter().flat_map(expand_one).collect()
    }

    /// The path as output shows it.
    pub fn display(&self, path: &Path) -> String {
        paths::relative(path, &self.working_folder)
    }

    /// The path relative to the root of its checkout. CI services resolve paths from there,
    /// whichever folder a job runs in.
    pub fn in_checkout(&self, path: &Path) -> String {
        let find_own = || self.fs.git_root(&self.working_folder).map(Path::to_owned);
        let own = self.own_checkout.get_or_init(find_own).as_deref();
        let root = own.filter(|root| path.starts_with(root)).or_else(|| self.fs.git_root(path));
        paths::relative(path, root.or(self.ci_checkout.as_deref()).unwrap_or(&self.working_folder))
    }
}
