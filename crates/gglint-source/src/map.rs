use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{FileId, SourceFile};

/// The files that a set of spans point into.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: FxHashMap<FileId, Arc<SourceFile>>,
}

impl SourceMap {
    pub fn insert(&mut self, file: Arc<SourceFile>) {
        self.files.insert(file.id, file);
    }

    pub fn get(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        self.files.get(&id)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.values()
    }
}

impl std::ops::Index<FileId> for SourceMap {
    type Output = Arc<SourceFile>;

    /// For the spans of the parse or the report that owns this map.
    fn index(&self, id: FileId) -> &Arc<SourceFile> {
        &self.files[&id]
    }
}
