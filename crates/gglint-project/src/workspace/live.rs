//! How a long-lived workspace keeps up with an editor's buffers and with the disk.
//!
//! A workspace may have a follower, which checks other files on another thread. The two share the
//! table definitions and the record of the disk. The follower is told of every change, and keeps
//! its own units.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use gglint_source::SourceFile;

use super::Workspace;
use crate::unit::Unit;
use crate::{Error, WorkspaceOptions, config, paths};

#[derive(Clone, Debug)]
pub(super) enum Change {
    Buffer(Arc<SourceFile>),
    Closed(PathBuf),
    OnDisk(Vec<PathBuf>),
}

impl Workspace {
    /// Makes a workspace that checks as the command line does, but with this one's buffers. Call
    /// this before the first buffer is set.
    pub fn follower(&mut self) -> Self {
        let (sender, changes) = mpsc::channel();
        let mut follower = self.sharing_definitions(WorkspaceOptions::default());
        follower.loader.disk = self.loader.disk.clone();
        follower.changes_of_leader = Some(changes.into());
        self.to_follower = Some(sender);
        follower.outlasting_broken_configs()
    }

    /// A broken `gglint.toml` then fails no check. A live workspace reads the files below it with
    /// its last sound version, so that navigation works, and any other workspace passes over them.
    pub fn outlasting_broken_configs(mut self) -> Self {
        self.loader.sound_configs = Some(Default::default());
        self
    }

    /// The errors of the configurations that have been read since the last change to any.
    pub fn broken_configs(&self) -> Vec<Error> {
        self.loader.broken_configs()
    }

    /// Takes over the changes that the leader has seen since the last call.
    pub fn catch_up(&mut self) {
        let changes = self.changes_of_leader.as_mut().map(|it| it.get_mut().try_iter());
        for change in Vec::from_iter(changes.into_iter().flatten()) {
            self.apply(change);
        }
    }

    /// Uses the buffer's text in place of the file at its path. The path must be absolute, and the
    /// file need not exist.
    pub fn set_buffer(&mut self, buffer: Arc<SourceFile>) {
        self.loader.definitions.set_buffer(&buffer.path, Some(buffer.clone()));
        self.apply(Change::Buffer(buffer));
    }

    /// Like [`Self::set_buffer`], for a text that the shared definitions already have.
    pub fn borrow_buffer(&mut self, buffer: Arc<SourceFile>) {
        self.apply(Change::Buffer(buffer));
    }

    pub fn close_buffer(&mut self, path: &Path) {
        if self.loader.has_buffer(path) {
            self.loader.definitions.set_buffer(path, None);
            self.apply(Change::Closed(path.to_owned()));
        }
    }

    /// Whether this workspace or its follower has looked at a file.
    pub fn has_read(&self, path: &Path) -> bool {
        self.loader.disk.is_watched(path)
    }

    /// Whether [`Self::rescan`] has anything to find.
    pub fn is_behind_disk(&self) -> bool {
        self.loader.disk.has_changed()
    }

    /// Polls the disk, and invalidates what the changes affect. Gives whether a new check is
    /// needed. `touched` are the paths that an editor saw change, which may lie in folders that
    /// held nothing to watch.
    pub fn rescan(&mut self, touched: &[PathBuf]) -> bool {
        let (disk, mut changed) = (&self.loader.disk, self.loader.disk.take_changed());
        let is_new = |path: &&PathBuf| {
            !disk.is_watched(paths::folder_of(path))
                && (self.loader.may_hold_parameters(path) || disk.fs().is_dir(path))
                && !self.loader.is_foreign_host(path)
        };
        changed.extend(touched.iter().filter(is_new).cloned());
        if changed.is_empty() {
            return false;
        }
        // A path that is not read again, because a buffer stands for it, may still be deleted.
        changed.iter().for_each(|path| disk.watch(path));
        let is_saved =
            |path: &Path| self.loader.has_buffer(path) && gglint_tables::is_candidate(path);
        self.loader.definitions.forget(changed.iter().map(|it| &**it).filter(|it| !is_saved(it)));
        self.apply(Change::OnDisk(changed));
        true
    }

    pub fn definitions_loaded(&mut self) {
        self.units.retain(|_, unit| !matches!(unit, Ok(Ok(unit)) if unit.is_waiting()));
    }

    fn apply(&mut self, change: Change) {
        self.to_follower.iter().for_each(|follower| _ = follower.send(change.clone()));
        match change {
            Change::Buffer(buffer) => {
                let path = buffer.path.to_path_buf();
                let is_new = self.loader.buffers.insert(path.clone(), buffer).is_none();
                self.buffer_changed(&path, is_new);
            }
            Change::Closed(path) => {
                self.loader.buffers.remove(&path);
                self.buffer_changed(&path, true);
                self.outdated.get_mut().clear();
            }
            Change::OnDisk(paths) => self.disk_changed(&paths),
        }
    }

    fn buffer_changed(&mut self, path: &Path, came_or_went: bool) {
        let is_commands = paths::may_hold_commands(path) && !self.loader.may_be_host(path);
        if paths::is_named(path, config::FILE_NAME)
            || is_commands
            || (came_or_went && !self.loader.fs().exists(path))
        {
            self.forget_all();
        }
        self.outdate(path);
    }

    fn disk_changed(&mut self, changed: &[PathBuf]) {
        let mut may_change_all = false;
        for path in changed {
            let was_read = self.loader.forget_file(path);
            let is_file = self.loader.fs().is_file(path);
            // A host also speaks for other processes, which are checked again once it is saved.
            if is_file && self.loader.has_buffer(path) && !self.loader.may_be_host(path) {
                continue;
            }
            let is_edited_text =
                is_file && was_read && is_only_parameter_text(path) && self.outdate(path);
            let is_unrelated = is_file && !was_read && self.loader.is_still_foreign_host(path);
            may_change_all |= !is_edited_text && !is_unrelated;
        }
        if may_change_all {
            self.forget_all();
        }
    }

    fn forget_all(&mut self) {
        self.loader.invalidate();
        self.units.clear();
    }

    /// Drops the units that read a file. Gives whether there were any.
    fn outdate(&mut self, path: &Path) -> bool {
        self.loader.invalidate_extractions(path);
        let before = self.units.len();
        let may_define = gglint_tables::is_candidate(path);
        let reads =
            |unit: &Unit| unit.depends_on(path) || (may_define && unit.has_definitions_from(path));
        let outdated = self.units.extract_if(|own, unit| match unit {
            Ok(Ok(unit)) => reads(unit),
            _ => own.path == path,
        });
        let outdated = outdated.filter_map(|(own, unit)| Some((own, unit.ok()?.ok()?)));
        // Only a unit with a model has parts to reuse, and any other would hold old definitions.
        let is_reusable = |unit: &Unit| self.loader.options.live && unit.model().is_some();
        self.outdated.get_mut().extend(outdated.filter(|(_, unit)| is_reusable(unit)));
        self.units.len() < before
    }
}

/// Whether a file of this name can matter only to the processes that read it as parameters.
fn is_only_parameter_text(path: &Path) -> bool {
    paths::is_parameter_text(path) && !paths::may_hold_commands(path)
}
