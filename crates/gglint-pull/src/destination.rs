//! Puts a snapshot on disk.
//!
//! All that a pull writes is in `dirprm`, so that it can be replaced as a whole, and so that the
//! user's own files beside it, such as a baseline or table definitions, stay as they are.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use gglint_project::paths::relative;
use gglint_project::snapshot::{FILE_NAME, FOLDER_NAME, Manifest};
use ring::digest::{SHA256, digest};
use walkdir::WalkDir;

use crate::Snapshot;

/// A folder that a pull may write to.
pub struct Destination {
    folder: PathBuf,
}

impl Destination {
    /// Fails unless the folder is new or empty, or holds a snapshot that is as a pull left it.
    pub fn new(folder: &Path) -> anyhow::Result<Self> {
        let destination = Self { folder: folder.to_owned() };
        destination.has_snapshot()?;
        Ok(destination)
    }

    fn has_snapshot(&self) -> anyhow::Result<bool> {
        let (own, shown) = (self.folder.join(FOLDER_NAME), self.folder.display());
        let manifest = own.join(FILE_NAME);
        if own.is_symlink() || !manifest.is_file() {
            let entries = match fs::read_dir(&self.folder) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
                entries => entries.with_context(|| format!("{shown} cannot be used"))?,
            };
            for entry in entries {
                ensure!(
                    is_hidden(&entry?.path()),
                    "{shown} holds files that `gglint pull` did not write; name a new or empty folder"
                );
            }
            return Ok(false);
        }
        let text = fs::read_to_string(&manifest);
        let read = text.map_err(|error| error.to_string()).and_then(|it| Manifest::read(&it));
        let written = match read {
            Ok(manifest) => manifest.files,
            Err(reason) => bail!("{}: {reason}", manifest.display()),
        };
        for entry in WalkDir::new(&own) {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type().is_dir() || path == manifest || path.ends_with(".DS_Store") {
                continue;
            }
            let known = written.get(&relative(path, &own)).filter(|_| entry.file_type().is_file());
            ensure!(
                known.is_some_and(|known| fs::read(path).is_ok_and(|it| *known == checksum(&it))),
                "{} was added or changed since the last pull, and would be lost; move it out of {}",
                path.display(),
                own.display()
            );
        }
        Ok(true)
    }

    /// Writes the new snapshot beside the old one, and only then swaps them. Returns the manifest.
    pub fn save(&self, snapshot: Snapshot, url: &str) -> anyhow::Result<Manifest> {
        let Snapshot { mut manifest, mut files } = snapshot;
        manifest.url = url.to_owned();
        manifest.pulled = format!("{:.0}", jiff::Timestamp::now());
        manifest.files =
            files.iter().map(|(name, text)| (name.clone(), checksum(text.as_bytes()))).collect();
        files.insert(FILE_NAME.to_owned(), serde_json::to_string_pretty(&manifest)? + "\n");

        fs::create_dir_all(&self.folder)?;
        let staging = tempfile::Builder::new().prefix(".gglint-pull-").tempdir_in(&self.folder)?;
        let [new, old] = ["new", "old"].map(|name| staging.path().join(name));
        for (name, text) in &files {
            let path = new.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&new))?;
            fs::File::create_new(&path)?.write_all(text.as_bytes())?;
        }
        // The folder is looked at again, because a pull can take minutes.
        let (own, has_snapshot) = (self.folder.join(FOLDER_NAME), self.has_snapshot()?);
        if has_snapshot {
            fs::rename(&own, &old)?;
        }
        if let Err(error) = fs::rename(&new, &own) {
            if has_snapshot && fs::rename(&old, &own).is_err() {
                bail!("{error}; the previous snapshot is in {}", staging.keep().display());
            }
            return Err(error.into());
        }
        Ok(manifest)
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Carriage returns do not count, because git adds them on Windows.
fn checksum(bytes: &[u8]) -> String {
    let bytes: Vec<_> = bytes.iter().copied().filter(|&byte| byte != b'\r').collect();
    BASE64_STANDARD.encode(digest(&SHA256, &bytes))
}
