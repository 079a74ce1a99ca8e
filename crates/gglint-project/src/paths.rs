//! Paths are absolute inside gglint, and relative to the working folder in its output.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

static WORKING_FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// Without `.` and `..`, and with symbolic links left as they are.
pub fn absolute(path: &Path) -> PathBuf {
    path_clean::clean(WORKING_FOLDER.join(path))
}

pub fn display(path: &Path) -> String {
    relative(path, &WORKING_FOLDER)
}

/// The root of the checkout that holds a path.
pub(crate) fn git_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Relative to the root of the checkout, from which CI services resolve paths wherever a job runs.
pub fn in_checkout(path: &Path) -> String {
    static OWN_CHECKOUT: LazyLock<Option<&Path>> = LazyLock::new(|| git_root(&WORKING_FOLDER));
    // A runner without git unpacks an archive, and only names its folder.
    static NAMED: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let named = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().filter_map(std::env::var_os);
        named.map(PathBuf::from).find(|root| root.is_absolute() && WORKING_FOLDER.starts_with(root))
    });
    let root = OWN_CHECKOUT.filter(|root| path.starts_with(root)).or_else(|| git_root(path));
    relative(path, root.or(NAMED.as_deref()).unwrap_or(&WORKING_FOLDER))
}

/// With `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let relative = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    let text = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    if text.is_empty() { ".".to_owned() } else { text }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The path itself if it is a folder, or else the nearest folder above it.
pub(crate) fn folder_at(path: &Path) -> &Path {
    path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path)
}

pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Whether a folder walk takes a file of this name.
pub fn is_parameter_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".j2").unwrap_or(&name);
    name.ends_with(".prm") || name == "globals"
}
