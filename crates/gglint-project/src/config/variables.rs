//! Finds the files of variables that `vars` and `--vars` name.

use std::path::{Path, PathBuf};

use crate::disk::{Disk, walk};

/// Each entry is a file, a glob or a folder. Ansible reads a folder's files in the order of their
/// names.
pub(crate) fn variables_files(
    entries: impl IntoIterator<Item = impl AsRef<str>>,
    base: &Path,
    disk: &Disk,
) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for entry in entries {
        for path in disk.glob(base, entry.as_ref())? {
            match disk.fs().is_dir(&path) {
                true => files.extend(
                    walk::parameter_files(&path, None, true, &may_hold_variables, disk).files,
                ),
                false => files.push(path),
            }
        }
    }
    Ok(files)
}

/// Whether Ansible reads a file of this name in a folder of variables.
pub(crate) fn may_hold_variables(path: &Path) -> bool {
    path.extension().is_none_or(|own| ["yml", "yaml", "json"].iter().any(|it| own == *it))
}
