use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{FileId, SourceFile, Span};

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

    /// Where a span stands on disk. Only a span of derived text changes.
    pub fn in_host(&self, span: Span) -> Span {
        self.get(span.file).map_or(span, |file| file.span_in_host(span))
    }

    /// Gives the files in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.values()
    }
}

impl std::ops::Index<FileId> for SourceMap {
    type Output = Arc<SourceFile>;

    /// Panics on an unknown file, so use it only with spans from the parse or the report that owns
    /// this map.
    fn index(&self, id: FileId) -> &Arc<SourceFile> {
        &self.files[&id]
    }
}
