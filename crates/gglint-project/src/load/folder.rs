//! What the parameter files of one folder share: a root, a home, GLOBALS and definitions.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::config::Config;
use crate::definitions::FileList;
use crate::disk::{Disk, walk};
use crate::snapshot::{self, Manifest};
use crate::{Error, Reason, paths};

const DEFINITION_FOLDERS: [&str; 5] = ["schema", "ddl", "dirdef", "dirsql", "dirrpt"];

#[derive(Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub config: Arc<Config>,
    /// This is set if the configuration is broken, and `config` only stands in for it.
    pub config_error: Option<Error>,
    /// The project's root. No file outside it is read unless the user names that file.
    pub root: PathBuf,
    /// This is false if nothing marks the root, so that the folder's parent was assumed.
    pub is_root_known: bool,
    /// The GoldenGate installation or deployment.
    pub home: Option<PathBuf>,
    pub globals: Option<PathBuf>,
    /// The manifest, if `gglint pull` wrote this folder.
    pub snapshot: Option<Manifest>,
    /// The files and folders directly inside this folder.
    pub listing: Vec<PathBuf>,
    disk: Arc<Disk>,
    real_root: OnceLock<PathBuf>,
    discovered: OnceLock<FileList>,
    is_root_marked: bool,
}

impl Folder {
    pub fn new(
        path: &Path,
        config: Arc<Config>,
        nearest_config: Option<&Path>,
        disk: &Arc<Disk>,
    ) -> Self {
        let home = path.ancestors().find_map(|folder| match folder {
            _ if paths::is_named(folder, "dirprm") => folder.parent(),
            _ if folder.ends_with("etc/conf/ogg") => folder.ancestors().nth(3),
            _ => None,
        });
        let marked = nearest_config.and_then(Path::parent).or_else(|| disk.fs().git_root(path));
        let root = marked.or(home);
        let mut folder = Self {
            path: path.to_owned(),
            config,
            config_error: None,
            root: root.unwrap_or(paths::folder_of(path)).to_owned(),
            is_root_known: root.is_some(),
            home: home.map(Path::to_owned),
            globals: None,
            snapshot: None,
            listing: disk.list(path),
            disk: disk.clone(),
            real_root: OnceLock::new(),
            discovered: OnceLock::new(),
            is_root_marked: marked.is_some(),
        };
        let in_home = home.into_iter().flat_map(|home| disk.list(home));
        let mut candidates = folder.listing.iter().cloned().chain(in_home);
        folder.globals = candidates.find(|file| {
            paths::is_named(file, "GLOBALS") && disk.fs().is_file(file) && folder.contains(file)
        });
        let manifest = folder.listing.iter().find(|it| it.ends_with(snapshot::FILE_NAME));
        folder.snapshot = manifest.map(|path| Manifest::load(disk.read(path)));
        folder
    }

    /// Whether a path is inside the project once symbolic links are followed.
    pub fn contains(&self, path: &Path) -> bool {
        let fs = self.disk.fs();
        let root = self
            .real_root
            .get_or_init(|| fs.canonicalize(&self.root).unwrap_or_else(|_| self.root.clone()));
        fs.canonicalize(path).is_ok_and(|real| real.starts_with(root))
    }

    /// Why a path cannot be read, if it is a link that dangles or that leads out of the project.
    pub fn link_problem(&self, path: &Path) -> Option<Reason> {
        match self.contains(path) {
            true => None,
            false if self.disk.fs().exists(path) => Some(Reason::OutsideLink),
            false => self.disk.fs().is_symlink(path).then_some(Reason::DanglingLink),
        }
    }

    /// Finds the definitions near the folder. They are used if neither the options nor the
    /// configuration names any.
    pub fn discovered(&self) -> &FileList {
        let (disk, fs) = (&*self.disk, self.disk.fs());
        self.discovered.get_or_init(|| {
            let around = [self.path.as_path(), paths::folder_of(&self.path)];
            let home = self.home.as_deref().filter(|home| !around.contains(home));
            let bases = around.into_iter().chain(home);
            let folders = bases.flat_map(|base| DEFINITION_FOLDERS.map(|name| base.join(name)));
            let reports = self.home.iter().map(|home| home.join("var/lib/report"));
            let folders = folders.chain(reports).inspect(|folder| disk.watch(folder));
            let mut unfollowed_links = Vec::new();
            let mut is_readable = |path: &PathBuf| {
                let fault = self.link_problem(path);
                unfollowed_links.extend(fault.map(|reason| (path.clone(), reason)));
                fault.is_none()
            };
            // Most of these folders are missing, and resolving their paths would take longer.
            let folders = folders.filter(|it| fs.is_dir(it) || fs.is_symlink(it));
            let folders: Vec<_> = folders.filter(|it| is_readable(it) && fs.is_dir(it)).collect();
            let nested = folders.iter().flat_map(|folder| walk::definition_files(folder, disk));
            let own = self.listing.iter().filter(|file| gglint_tables::is_candidate(file)).cloned();
            let is_unlisted = |path: &Path| fs.is_dir(path) && fs.read_dir(path).is_err();
            let found = own.chain(nested).filter(is_readable);
            let found = FileList::found(found.filter(|path| fs.is_file(path) || is_unlisted(path)));
            found.with_unfollowed_links(unfollowed_links)
        })
    }

    /// The root, if a `gglint.toml` or a git repository marks it. Such a project is paired as a
    /// whole, and apart from any other.
    pub fn marked_root(&self) -> Option<&Path> {
        self.is_root_marked.then_some(&self.root)
    }
}
