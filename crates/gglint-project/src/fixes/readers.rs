//! Finds the processes that read a file, in any folder of the project.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_model::parallel;
use gglint_source::{FileId, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::{Disk, walk};
use crate::load::{Includes, Loader, Root};
use crate::repairs::edits_of;
use crate::unit::Unit;
use crate::{Report, paths};

pub(super) struct Readers {
    pub units: Vec<Arc<Unit>>,
    /// The path of each file that the units read. Links can give one file two names, so the path is
    /// canonical for any file that may be an edited one.
    real_paths: FxHashMap<FileId, PathBuf>,
    /// For each canonical path, the indexes in `units` of the file's readers.
    by_path: FxHashMap<PathBuf, Vec<usize>>,
}

impl Readers {
    /// Collects the processes of the report, and any other process that reads a file with a fix.
    pub fn of(report: &Report, loader: &Loader) -> Self {
        let edits = report.findings.iter().flat_map(edits_of);
        Self::of_files(edits.map(|(span, _)| span.file), report, loader)
    }

    /// Collects the processes of the report, and any other process that reads one of these files.
    pub fn of_files(
        edited: impl Iterator<Item = FileId>,
        report: &Report,
        loader: &Loader,
    ) -> Self {
        let edited: FxHashSet<_> = edited.collect();
        let edited: Vec<_> = edited.into_iter().filter_map(|id| report.sources.get(id)).collect();
        let mut units = report.units.clone();
        units.extend(others(&edited, report, loader));
        // A link has the text of its file, unless a buffer stands for one of the two. So the disk
        // need not be asked about a file of another size.
        let sizes: FxHashSet<_> = edited.iter().map(|file| file.host().text.len()).collect();
        let may_be_edited =
            |file: &SourceFile| !loader.buffers.is_empty() || sizes.contains(&file.text.len());
        let (mut real_paths, mut real_folders) = (FxHashMap::default(), FxHashMap::default());
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        for (position, unit) in units.iter().enumerate() {
            for file in unit.parsed().files.iter().map(SourceFile::host) {
                let path = real_paths.entry(file.id).or_insert_with(|| match may_be_edited(file) {
                    true => real_path_in(&mut real_folders, &file.path, loader),
                    false => file.path.to_path_buf(),
                });
                by_path.entry(path.clone()).or_default().push(position);
            }
        }
        Self { units, real_paths, by_path }
    }

    pub fn real_path(&self, file: FileId) -> Option<&PathBuf> {
        self.real_paths.get(&file)
    }

    /// The sorted indexes in `units` of the processes that read the file.
    pub fn of_file(&self, file: FileId) -> &[usize] {
        self.real_path(file).map_or(&[], |path| &self.by_path[path])
    }
}

fn real_path(path: &Path, loader: &Loader) -> PathBuf {
    loader.fs().canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Like [`real_path`], which asks the disk about each part of a path. This asks once for each folder.
fn real_path_in<'a>(
    folders: &mut FxHashMap<&'a OsStr, PathBuf>,
    path: &'a Path,
    loader: &Loader,
) -> PathBuf {
    let folder = paths::folder_of(path);
    match path.file_name().filter(|_| !loader.fs().is_symlink(path)) {
        Some(name) => folders
            .entry(folder.as_os_str())
            .or_insert_with(|| real_path(folder, loader))
            .join(name),
        None => real_path(path, loader),
    }
}

/// The processes outside the report that read an edited file. Excluded files count too, since
/// GoldenGate still runs them.
fn others(edited: &[&Arc<SourceFile>], report: &Report, loader: &Loader) -> Vec<Arc<Unit>> {
    let edited: FxHashSet<_> = edited.iter().map(|file| real_path(&file.path, loader)).collect();

    let known: FxHashSet<&Path> = report.sources.iter().map(|file| &*file.path).collect();
    let mut candidates = project_files(report, loader);
    candidates.retain(|path| !known.contains(path.as_path()));
    let found = parallel::map(&Vec::from_iter(candidates), 16, |path| {
        let may_read = |file: &SourceFile| may_include(file) || loader.fs().is_symlink(path);
        loader.file(path).ok().filter(|file| may_read(file) || loader.may_be_host(path))?;
        let folder = loader.folder(paths::folder_of(path)).ok()?;
        let is_reader = |root: &Root| {
            root.text(loader).is_ok_and(|text| {
                let parsed = gglint_syntax::parse(text, &mut Includes { loader, folder: &folder });
                parsed.files.iter().any(|file| edited.contains(&real_path(&file.path, loader)))
            })
        };
        let readers = loader.roots(path, &folder, false).ok()?.into_iter().filter(is_reader);
        let units = readers.filter_map(|root| Unit::load(loader, folder.clone(), root, None).ok());
        let units = units.map(|unit| match unit.upstream {
            Some(_) => unit,
            None => unit.fed_by(loader, Default::default(), None),
        });
        Some(units.map(Arc::new).collect::<Vec<_>>())
    });
    let found: Vec<_> = found.into_iter().flatten().flatten().collect();
    // A fragment that another reader includes is not a process of its own.
    let included: FxHashSet<_> = found.iter().flat_map(|unit| unit.included()).collect();
    found.iter().filter(|it| !it.is_fragment || !included.contains(it.path())).cloned().collect()
}

/// The parameter files that could include a file of the report.
fn project_files(report: &Report, loader: &Loader) -> BTreeSet<PathBuf> {
    let folders: FxHashMap<_, _> =
        report.units.iter().map(|unit| (&unit.folder.root, &unit.folder)).collect();
    let roots = folders.into_values().map(|folder| {
        // A project may lie inside another, whose files can include its own.
        let outward = std::iter::successors(Some(folder.clone()), |inner| {
            loader.folder(inner.root.parent()?).ok().filter(|outer| outer.is_root_known)
        });
        let outermost = outward.last().unwrap_or_else(|| folder.clone());
        // An assumed root may be a whole disk, and it is the root only of the folders directly in
        // it, so the walk stops there.
        (outermost.root.clone(), (!outermost.is_root_known).then_some(2))
    });
    // An editor walks on a disk of its own, so that it does not poll all these folders.
    let disk = Disk::new(loader.system(), false);
    let is_wanted = &|path: &Path| loader.may_hold_parameters(path);
    let walked = roots.collect::<BTreeSet<_>>().into_iter().flat_map(|(root, depth)| {
        let no_ignore = loader.options.no_ignore;
        let walked = match loader.options.live {
            true => Arc::new(walk::parameter_files(&root, depth, no_ignore, is_wanted, &disk)),
            false => loader.walk(&root, depth),
        };
        [walked.files.clone(), walked.ignored.clone()].into_iter().flatten()
    });
    let unsaved = loader.buffers.keys().filter(|path| is_wanted(path));
    walked.chain(unsaved.cloned()).collect()
}

/// A cheap test that avoids parsing most files.
fn may_include(file: &SourceFile) -> bool {
    let text = file.text.to_ascii_uppercase();
    text.contains("INCLUDE") || text.contains("OBEY")
}
