use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};

use crate::decode::declared_encoding;
use crate::derived::OffsetMap;
use crate::lines::LineIndex;
use crate::{ColumnUnit, FileId, Position, Span};

/// The largest parameter file that gglint reads.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// The words that follow "it is" in a message about text longer than [`MAX_FILE_BYTES`].
pub fn too_large() -> String {
    format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
}

/// The decoded text of a parameter file.
#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// Derived text has the path of its host file.
    pub path: Arc<Path>,
    /// The text does not include the byte order mark.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    /// Some bytes were not valid in `encoding`, and `text` has U+FFFD in their place.
    pub has_undecodable: bool,
    /// Only derived text has a map.
    pub(crate) offset_map: Option<Box<OffsetMap>>,
    lines: OnceLock<LineIndex>,
}

impl SourceFile {
    /// Makes a file from text that is already decoded, such as an editor's buffer.
    pub fn new(path: impl Into<Arc<Path>>, text: impl Into<String>) -> Self {
        Self {
            id: FileId::fresh(),
            path: path.into(),
            text: text.into(),
            encoding: UTF_8,
            has_bom: false,
            has_undecodable: false,
            offset_map: None,
            lines: OnceLock::new(),
        }
    }

    pub fn decode(path: impl Into<Arc<Path>>, bytes: &[u8]) -> Self {
        let (text, encoding, has_undecodable) = declared_encoding(bytes).decode(bytes);
        let has_bom = Encoding::for_bom(bytes).is_some();
        Self { encoding, has_bom, has_undecodable, ..Self::new(path, text) }
    }

    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.id, range)
    }

    /// The text under a span of this file. It may hold a password: never print it.
    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The file name under which GoldenGate reads this text.
    pub fn name(&self) -> &str {
        match &self.offset_map {
            Some(map) => &map.name,
            None => self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default(),
        }
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn line_count(&self) -> u32 {
        self.lines().count()
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.lines().line_of(offset)
    }

    /// The range of a line, without its line end. A line past the last gives an empty range at the
    /// end of the text.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        self.lines().range(&self.text, line)
    }

    pub fn position(&self, offset: u32, unit: ColumnUnit) -> Position {
        self.lines().position(&self.text, offset, unit)
    }

    /// The offset of a position. A column past the end of the line gives the end of the line.
    pub fn offset(&self, position: Position, unit: ColumnUnit) -> u32 {
        self.lines().offset(&self.text, position, unit)
    }

    /// The line end that the file uses, for text that a fix adds.
    pub fn line_end(&self) -> &'static str {
        match self.text.as_bytes()[self.line_range(0).end..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> SourceFile {
        SourceFile::decode(Path::new("a.prm"), bytes)
    }

    #[test]
    fn a_byte_order_mark_picks_the_encoding() {
        assert_eq!(decoded(b"\xEF\xBB\xBFMAP").text, "MAP");
        assert_eq!(decoded(b"\xFF\xFEM\0\xFC\0").text, "Mü");
        assert!(decoded(b"\xFE\xFF\0M").has_bom);
    }

    #[test]
    fn charset_on_the_first_line_picks_the_encoding() {
        assert_eq!(decoded(b"charset ISO-8859-1\r\nM\xFC").text, "charset ISO-8859-1\r\nMü");
        assert!(decoded(b"\nCHARSET ISO-8859-1\nM\xFC").has_undecodable);
        assert_eq!(decoded(b"CHARSET UTF-16\nMAP").text, "CHARSET UTF-16\nMAP");
    }

    #[test]
    fn every_line_end_counts_once() {
        let file = decoded(b"a\r\nb\rc\n\nd");
        let lines: Vec<_> = (0..6).map(|line| &file.text[file.line_range(line)]).collect();
        assert_eq!(lines, ["a", "b", "c", "", "d", ""]);
        assert_eq!(file.line_end(), "\r\n");
    }

    #[test]
    fn columns_count_in_the_unit_asked_for() {
        let file = decoded("\né😀x".as_bytes());
        for (unit, column) in
            [(ColumnUnit::Utf8, 6), (ColumnUnit::Utf16, 3), (ColumnUnit::Character, 2)]
        {
            assert_eq!(file.position(7, unit), Position { line: 1, column });
            assert_eq!(file.offset(Position { line: 1, column }, unit), 7);
        }
        assert_eq!(file.offset(Position { line: 0, column: 9 }, ColumnUnit::Utf16), 0);
    }
}
