//! Loads the versions for `diff --base`, where the old version is a temporary copy of a git
//! revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::{OriginalPaths, Versions, coverage, named_files};
use crate::system::FileSystem;
use crate::system::git::{self, Repository};
use crate::{Report, System, Workspace, WorkspaceOptions, paths};

pub(super) fn load(
    system: &System,
    revision: &str,
    named: &[PathBuf],
    options: WorkspaceOptions,
) -> anyhow::Result<Versions> {
    let fs = system.fs();
    let named: Vec<_> = named.iter().map(|path| system.absolute(path)).collect();
    let repository = Repository::around(fs.folder_at(&named[0]))?;
    let (commit, root) = (repository.resolve(revision)?, &repository.root);
    let temporary = git::temporary_folder()?;
    let copy = system.absolute(&temporary.path().join("base"));
    repository.copy(&commit, &copy, &copy.with_file_name("index"))?;
    let in_copy = |path: &Path| Some(copy.join(path.strip_prefix(root).ok()?));

    let mut shown = Vec::new();
    for path in named {
        let name = system.display(&path);
        let path =
            if path.starts_with(root) { path } else { fs.canonicalize(&path).unwrap_or(path) };
        let old =
            in_copy(&path).with_context(|| format!("{name} is outside the git repository"))?;
        ensure!(fs.exists(&path) || fs.exists(&old), "{name} is neither on disk nor in {revision}");
        shown.push(path);
    }
    // The neighbours are loaded too, so that a renamed file, or a table that moved to another file,
    // is recognised.
    let with_neighbours = |path: PathBuf| {
        let folder = fs.folder_at(&path).to_owned();
        [folder].into_iter().chain(holds_parameters(&path, fs).then_some(path))
    };
    let mut read = shown.clone();
    if reaches_further(&shown, &repository, &commit, in_copy, fs)? {
        read.push(root.clone());
    }
    let new_paths: Vec<_> = read.iter().cloned().flat_map(with_neighbours).collect();
    let old_paths: Vec<_> =
        read.iter().filter_map(|it| in_copy(it)).flat_map(with_neighbours).collect();

    let mut new_workspace = Workspace::new(system, options.clone());
    let new = new_workspace.check(&new_paths).map_err(|error| error.fatal(system))?;
    let shared_files = copy_ignored_files(&repository, &new, in_copy)?;
    let originals = OriginalPaths { copy_and_work_tree: Some([copy.clone(), root.clone()]) };
    let mut old_workspace =
        new_workspace.sharing_definitions(options_in_copy(system, options, in_copy));
    let old = old_workspace
        .check(&old_paths)
        .map_err(|error| anyhow!("in {revision}, {}", originals.error(&error).describe(system)))?;
    let (reports, roots) = ([old, new], [copy, root.clone()]);
    let mut unread_changes = coverage::unread_changes(&reports, &roots);
    unread_changes.retain(|path| shown.iter().any(|named| path.starts_with(named)));
    let _workspaces = [old_workspace, new_workspace];
    let named = named_files::compare(&reports, &_workspaces, &roots, (&shown, &originals));
    unread_changes.extend(named.changed);
    Ok(Versions {
        reports,
        roots,
        shown,
        originals,
        shared_files,
        unread_changes,
        named_not_found: named.not_found,
        _workspaces,
    })
}

/// Whether a path is a file to read as parameters, rather than definitions, variables or
/// configuration.
fn holds_parameters(path: &Path, fs: &dyn FileSystem) -> bool {
    fs.is_file(path)
        && !gglint_tables::is_candidate(path)
        && path.extension().is_none_or(|own| !["toml", "yml", "yaml"].iter().any(|it| own == *it))
}

/// Whether a change in or below the named paths can affect a process in another folder. That is so
/// for a change to an include, GLOBALS, definitions or the configuration, and for a file that was
/// moved.
fn reaches_further(
    named: &[PathBuf],
    repository: &Repository,
    commit: &str,
    in_copy: impl Fn(&Path) -> Option<PathBuf>,
    fs: &dyn FileSystem,
) -> anyhow::Result<bool> {
    if named.contains(&repository.root) {
        return Ok(false);
    }
    let stays_put = |path: &Path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prm"))
            && fs.exists(path)
            && in_copy(path).is_some_and(|old| fs.exists(&old))
    };
    if named.iter().any(|path| !fs.is_dir(path) && !stays_put(path)) {
        return Ok(true);
    }
    let touched = repository.touched(commit)?;
    Ok(touched.iter().any(|path| named.iter().any(|it| path.starts_with(it)) && !stays_put(path)))
}

/// Copies the definitions, includes and variables that git ignores into the old version. They belong
/// to no revision, so both versions use the files on disk.
fn copy_ignored_files(
    repository: &Repository,
    new: &Report,
    in_copy: impl Fn(&Path) -> Option<PathBuf>,
) -> anyhow::Result<Vec<PathBuf>> {
    let fs = new.system.fs();
    let included = new.files.iter().map(|path| &**path).filter(|it| !paths::is_parameter_file(it));
    let used = included.chain(new.summary.definitions.iter().map(PathBuf::as_path));
    let renderings = new.parses().filter_map(|parsed| parsed.root.rendering());
    let variables: BTreeSet<_> = renderings.flat_map(|it| &it.variables).collect();
    let used = used.chain(variables.into_iter().map(PathBuf::as_path));
    let missing: Vec<_> =
        used.filter_map(|path| Some((path, in_copy(path).filter(|it| !fs.exists(it))?))).collect();
    let ignored = if missing.is_empty() { Vec::new() } else { repository.ignored()? };
    let mut lent = Vec::new();
    for (path, old) in
        missing.iter().filter(|(path, _)| ignored.iter().any(|it| path.starts_with(it)))
    {
        // A link in the revision must not lead the copy out of the temporary folder.
        let mut inside = old.ancestors().take(path.strip_prefix(&repository.root)?.iter().count());
        if !inside.any(|it| fs.is_symlink(it)) {
            git::add_to_copy(path, old)?;
            lent.push(path.to_path_buf());
        }
    }
    Ok(lent)
}

/// Points the options at the revision's own configuration and definitions, where the revision has
/// them.
fn options_in_copy(
    system: &System,
    mut options: WorkspaceOptions,
    in_copy: impl Fn(&Path) -> Option<PathBuf>,
) -> WorkspaceOptions {
    let fs = system.fs();
    let own = |path: &Path| {
        let old = in_copy(&system.absolute(path))?;
        let matches = || fs.glob(old.to_str()?).ok()?.pop();
        (fs.exists(&old) || matches().is_some()).then_some(old)
    };
    options.config = options.config.map(|path| own(&path).unwrap_or(path));
    for path in &mut options.vars {
        *path = own(path).unwrap_or(path.clone());
    }
    for spec in options.source_defs.iter_mut().chain(&mut options.target_defs) {
        let start = spec
            .find('=')
            .filter(|_| !fs.exists(&system.absolute(Path::new(spec))))
            .map_or(0, |at| at + 1);
        if let Some(old) = own(Path::new(&spec[start..])) {
            spec.replace_range(start.., &old.to_string_lossy());
        }
    }
    options
}
