//! Replaces a file on the real disk atomically, and keeps its owner and permissions.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::StagedFile;

/// The new content, in a temporary file beside the one that it will replace.
pub(super) struct Staged {
    new: tempfile::TempPath,
    path: PathBuf,
}

impl StagedFile for Staged {
    fn commit(self: Box<Self>) -> io::Result<()> {
        Ok(self.new.persist(self.path)?)
    }
}

pub(super) fn stage(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
    // Replacing the target of a symbolic link keeps the link itself.
    let (path, old) = match path.canonicalize() {
        Ok(real) => (real, Some(fs::metadata(path)?)),
        Err(error) if error.kind() == ErrorKind::NotFound => (path.to_owned(), None),
        Err(error) => return Err(error),
    };
    if old.as_ref().is_some_and(|old| old.permissions().readonly() || !old.is_file()) {
        return Err(io::Error::other("it is read-only"));
    }
    #[cfg(unix)]
    catch_size_signal();
    let mut builder = tempfile::Builder::new();
    let folder = path.parent().unwrap_or(&path);
    let mut new = match &old {
        // Only the owner can read the new file until it gets the old file's permissions.
        Some(_) => builder.prefix(".gglint").tempfile_in(folder)?,
        None => builder.prefix(".gglint").make_in(folder, |path| File::create_new(path))?,
    };
    // Writing through the inner file keeps the temporary name out of error messages.
    new.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        File::options().write(true).open(&path)?;
        keep_identity(&path, &old, new.as_file())?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_data()?;
    Ok(Staged { new: new.into_temp_path(), path })
}

/// Past `ulimit -f`, the signal would end the process and leave the temporary file behind.
#[cfg(unix)]
fn catch_size_signal() {
    use std::sync::{Arc, Once};

    static CAUGHT: Once = Once::new();
    let signal = signal_hook::consts::SIGXFSZ;
    CAUGHT.call_once(|| _ = signal_hook::flag::register(signal, Arc::new(false.into())));
}

/// Gives the new file the old one's owner, access control list and other attributes.
#[cfg(unix)]
fn keep_identity(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    if old.nlink() > 1 {
        return Err(io::Error::other("it has other hard links, which would keep the old text"));
    }
    fchown(new, Some(old.uid()), Some(old.gid()))
        .map_err(|_| io::Error::other("it belongs to another user or group"))?;
    for name in xattr::list(path).into_iter().flatten() {
        let value = xattr::get(path, &name)?;
        if new.get_xattr(&name)? != value {
            new.set_xattr(&name, &value.unwrap_or_default())?;
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn keep_identity(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}
