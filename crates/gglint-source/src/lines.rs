//! Converts between byte offsets and lines and columns.

use std::ops::Range;
use std::sync::OnceLock;

/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnUnit {
    Utf8,
    Utf16,
    Character,
}

impl ColumnUnit {
    fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Character => 1,
        }
    }
}

/// The width of the text is cached at a mark every this many bytes, so that finding a column in a
/// very long line does not scan the whole line.
const MARK_EVERY: usize = 4096;

#[derive(Debug)]
pub(crate) struct LineIndex {
    starts: Vec<u32>,
    is_ascii: bool,
    /// For each [`ColumnUnit`], this caches the width of all the text before each mark.
    marks: [OnceLock<Vec<u32>>; 3],
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        Self { starts, is_ascii: text.is_ascii(), marks: Default::default() }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    pub fn range(&self, text: &str, line: u32) -> Range<usize> {
        let start_of = |line: usize| self.starts.get(line).map_or(text.len(), |&at| at as usize);
        let (start, next) = (start_of(line as usize), start_of(line as usize + 1));
        start..start + text[start..next].trim_end_matches(['\n', '\r']).len()
    }

    pub fn position(&self, text: &str, offset: u32, unit: ColumnUnit) -> Position {
        let line = self.line_of(offset);
        let start = self.starts[line as usize];
        if self.is_ascii {
            return Position { line, column: offset - start };
        }
        let width = |from: usize, to: usize| -> u32 {
            let part = &text[text.floor_char_boundary(from)..text.floor_char_boundary(to)];
            part.chars().map(|character| unit.width(character)).sum()
        };
        let (start, offset) = (start as usize, (offset as usize).min(text.len()));
        if offset - start <= MARK_EVERY {
            return Position { line, column: width(start, offset) };
        }
        let marks = self.marks[unit as usize].get_or_init(|| {
            let mark =
                |sum: &mut u32, at| Some(std::mem::replace(sum, *sum + width(at, at + MARK_EVERY)));
            (0..=text.len()).step_by(MARK_EVERY).scan(0, mark).collect()
        });
        let before = |at: usize| marks[at / MARK_EVERY] + width(at - at % MARK_EVERY, at);
        Position { line, column: before(offset) - before(start) }
    }

    pub fn offset(&self, text: &str, position: Position, unit: ColumnUnit) -> u32 {
        let line = self.range(text, position.line);
        let mut column = 0;
        let within = text[line.clone()].char_indices().find(|&(_, character)| {
            column += unit.width(character);
            column > position.column
        });
        within.map_or(line.end, |(at, _)| line.start + at) as u32
    }
}
