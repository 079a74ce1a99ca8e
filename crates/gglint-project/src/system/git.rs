//! Reads a revision with the `git` command, without writing to the repository.
//!
//! Git works only on the real disk, so the temporary copy of a revision is made there too.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, io};

use anyhow::{Context, bail, ensure};

use crate::paths;

pub struct Repository {
    pub root: PathBuf,
    is_submodule: bool,
}

impl Repository {
    pub fn around(folder: &Path) -> anyhow::Result<Self> {
        let here = Self { root: folder.to_owned(), is_submodule: false };
        let root =
            text_of(here.git().args(["rev-parse", "--show-toplevel"])).with_context(|| {
                format!(
                    "--base needs a git repository, and none could be read at {}",
                    folder.display()
                )
            })?;
        Ok(Self { root: root.trim_end_matches(['\r', '\n']).into(), ..here })
    }

    /// Resolves a revision to the id of its commit.
    pub fn resolve(&self, revision: &str) -> anyhow::Result<String> {
        // No revision starts with a dash, and git would take one that did for an option.
        let verify = ["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")];
        match (!revision.starts_with(['-', '^'])).then(|| text_of(self.git().args(verify))) {
            Some(Ok(id)) => Ok(id.trim().to_owned()),
            _ => bail!("git knows no revision `{revision}`; in a shallow clone, fetch it first"),
        }
    }

    /// Writes the files of a commit and of its submodules to `folder`. A separate index keeps the
    /// repository's own index untouched.
    pub fn copy(&self, commit: &str, folder: &Path, index: &Path) -> anyhow::Result<()> {
        let run = |args: &[&OsStr]| text_of(self.git().env("GIT_INDEX_FILE", index).args(args));
        run(&["read-tree".as_ref(), commit.as_ref()])?;
        let mut prefix = OsStr::new("--prefix=").to_owned();
        prefix.push(folder.join(""));
        run(&["checkout-index".as_ref(), "--all".as_ref(), &prefix])?;
        // An empty `.git` folder marks the project's root, as it does in the work tree.
        fs::create_dir_all(folder.join(".git"))?;

        let entries = run(&["ls-files", "--stage", "-z"].map(OsStr::new))?;
        for entry in entries.split('\0').filter_map(|entry| entry.strip_prefix("160000 ")) {
            let Some((commit, path)) = entry.split_once(" 0\t") else { continue };
            let submodule = Self { root: self.root.join(path), is_submodule: true };
            if submodule.root.join(".git").exists() {
                let copied = submodule.copy(commit, &folder.join(path), index);
                copied.with_context(|| format!("cannot read the submodule {path}"))?;
            }
        }
        Ok(())
    }

    /// The files and folders that git ignores.
    pub fn ignored(&self) -> anyhow::Result<Vec<PathBuf>> {
        let args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let listed = text_of(self.git().args(args))?;
        Ok(listed.split_terminator('\0').map(|path| paths::clean(&self.root.join(path))).collect())
    }

    /// The files that may differ from a commit's: changed, deleted or untracked.
    pub fn touched(&self, commit: &str) -> anyhow::Result<Vec<PathBuf>> {
        // Unlike `git diff`, this never refreshes the index.
        let changed = text_of(self.git().args(["diff-index", "-z", "--name-only", commit, "--"]))?;
        let untracked =
            text_of(self.git().args(["ls-files", "-z", "--others", "--exclude-standard"]))?;
        let all = changed.split_terminator('\0').chain(untracked.split_terminator('\0'));
        Ok(all.map(|path| paths::clean(&self.root.join(path))).collect())
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.root).stdin(Stdio::null());
        // These settings are turned off, because writing an index would otherwise run a hook or
        // leave a file in the repository.
        for setting in ["core.hooksPath=/dev/null", "core.fsmonitor=", "core.splitIndex=false"] {
            git.args(["-c", setting]);
        }
        git.args(["-c", "core.sparseCheckout=false"]);
        if self.is_submodule {
            git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        }
        git
    }
}

/// A private folder that is removed when it is dropped.
pub fn temporary_folder() -> anyhow::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    // The copy of a revision may hold passwords.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("gglint-").tempdir().context("cannot make a temporary folder")
}

/// Adds a file of the work tree to the copy of a revision.
pub fn add_to_copy(file: &Path, in_copy: &Path) -> io::Result<()> {
    fs::create_dir_all(paths::folder_of(in_copy))?;
    fs::copy(file, in_copy).map(drop)
}

fn text_of(git: &mut Command) -> anyhow::Result<String> {
    let Output { status, stdout, stderr } = git.output().context("cannot run git")?;
    let cause = String::from_utf8_lossy(&stderr);
    ensure!(status.success(), "{}", cause.lines().next().unwrap_or("git failed"));
    Ok(String::from_utf8_lossy(&stdout).into_owned())
}
