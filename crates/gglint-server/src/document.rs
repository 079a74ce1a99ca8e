//! The text of one open file.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_project::System;
use gglint_source::{ColumnUnit, MAX_FILE_BYTES, SourceFile};
use ropey::Rope;
use rustc_hash::FxBuildHasher;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, TextDocumentItem, Url};

pub type Documents = BTreeMap<PathBuf, Document>;

pub struct Document {
    /// The URI as the client spells it.
    pub uri: Url,
    pub version: i32,
    /// The text has changed since the last check.
    pub is_edited: bool,
    text: Rope,
}

impl Document {
    pub fn new(item: TextDocumentItem) -> Self {
        let text = Rope::from_str(&item.text);
        Self { uri: item.uri, version: item.version, is_edited: true, text }
    }

    pub fn edit(&mut self, change: &TextDocumentContentChangeEvent, unit: ColumnUnit) {
        self.is_edited = true;
        let Some(range) = change.range else {
            self.text = Rope::from_str(&change.text);
            return;
        };
        let (start, end) = (self.index(range.start, unit), self.index(range.end, unit));
        self.text.remove(start.min(end)..start.max(end));
        self.text.insert(start.min(end), &change.text);
    }

    /// The index of the character at a position. A position past the end of its line, or of the
    /// text, is clamped.
    fn index(&self, position: Position, unit: ColumnUnit) -> usize {
        let Some(line) = self.text.get_line(position.line as usize) else {
            return self.text.len_chars();
        };
        let ending = line.chars_at(line.len_chars()).reversed().take_while(|c| "\r\n".contains(*c));
        let line = line.slice(..line.len_chars() - ending.count());
        let column = position.character as usize;
        let within = match unit {
            ColumnUnit::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            ColumnUnit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            ColumnUnit::Character => column.min(line.len_chars()),
        };
        self.text.line_to_char(position.line as usize) + within
    }

    /// Copies the text for a check, or gives `None` if the text is past the size limit.
    pub fn snapshot(&self, path: &Path, unit: ColumnUnit) -> Option<Arc<SourceFile>> {
        if self.text.len_bytes() as u64 > MAX_FILE_BYTES {
            return None;
        }
        let mut file = SourceFile::new(path, &self.text);
        // Most editors strip a byte order mark. For those that send it, blanks of the same width
        // replace it, so that the client's columns still match.
        file.has_bom = file.text.starts_with('\u{feff}');
        if file.has_bom {
            file.text.replace_range(..3, if unit == ColumnUnit::Utf8 { "   " } else { " " });
        }
        Some(Arc::new(file))
    }
}

/// A file's URI, in the client's own spelling if the file is open.
pub fn uri_of(documents: &Documents, path: &Path) -> Option<Url> {
    let own = documents.get(path).map(|document| document.uri.clone());
    own.or_else(|| Url::from_file_path(path).ok())
}

/// The path of a URI. Different spellings of one URI give the same path.
pub fn path_of(uri: &Url, system: &System) -> PathBuf {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => system.absolute(&path),
        _ => isolated_path(uri, system),
    }
}

/// A path in a folder that does not exist, so that the text is checked without neighbours or
/// configuration.
pub fn isolated_path(uri: &Url, system: &System) -> PathBuf {
    let name = uri.path().rsplit(['/', '\\']).next().filter(|name| !name.ends_with('.'));
    let name = name.filter(|name| !name.is_empty()).unwrap_or("untitled");
    let folder = FxBuildHasher.hash_one(uri.as_str());
    system.absolute(Path::new(&format!("/gglint-unsaved/{folder:x}/{name}")))
}
