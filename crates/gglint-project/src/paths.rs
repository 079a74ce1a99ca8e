//! Operations on paths that need no file system.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// Removes `.` and `..`, without following symbolic links.
pub fn clean(path: &Path) -> PathBuf {
    path_clean::clean(path)
}

/// Gives `path` relative to `base`, with `/` as the separator on every operating system.
pub fn relative(path: &Path, base: &Path) -> String {
    let relative = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    let text = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    if text.is_empty() { ".".to_owned() } else { text }
}

/// Reads `\` as a separator on every operating system, so that a path which was written on Windows
/// means the same in CI.
pub(crate) fn with_slashes(written: &str) -> String {
    written.replace('\\', "/")
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the path has the name of a parameter file or of its template.
pub fn is_parameter_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".j2").unwrap_or(&name);
    name.ends_with(".prm") || name == "globals"
}

/// Whether the path has the name of a parameter file, of an include, or of a template of either.
pub fn is_parameter_text(path: &Path) -> bool {
    let rendered = if has_extension(path, &["j2"]) { &path.with_extension("") } else { path };
    is_parameter_file(path) || has_extension(rendered, &["inc", "mac"])
}

/// The folders in which people keep command files under any name.
pub(crate) const COMMAND_FOLDERS: [&str; 2] = ["diroby", "scripts"];

pub(crate) fn is_obey_file(path: &Path) -> bool {
    has_extension(path, &["oby", "obey", "ggsci"])
}

/// Whether a file of this name is searched for GGSCI commands.
pub(crate) fn may_hold_commands(path: &Path) -> bool {
    is_obey_file(path)
        || ((path.extension().is_none() || has_extension(path, &["txt", "cmd", "gg", "sh", "ksh"]))
            && COMMAND_FOLDERS.iter().any(|name| is_named(folder_of(path), name)))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
