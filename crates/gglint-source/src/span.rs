use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// One version of one file. An edit gives the file a new id, so a span never outlives its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(NonZeroU32);

impl FileId {
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        // No id is zero, so that an optional span takes no more room than a span.
        Self(NonZeroU32::MIN.saturating_add(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

/// Identifies the macro call or include through which text reached its root file. An id is valid
/// only within the parse of that root file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OriginId(pub u32);

impl OriginId {
    /// Text that stands in the root file itself, outside any macro body.
    pub const ROOT: Self = Self(0);
}

/// A range of bytes in a file's decoded text, and the way that the text was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    pub origin: OriginId,
}

impl Span {
    /// Offsets fit because files are at most [`crate::MAX_FILE_BYTES`] long.
    #[inline]
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32, origin: OriginId::ROOT }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Extends this span to the end of `last`. If the two were written in different places, as a
    /// macro's body and its argument are, it gives this span unchanged.
    #[inline]
    pub fn to(self, last: Span) -> Span {
        let together = self.file == last.file && self.origin == last.origin && last.end >= self.end;
        if together { Span { end: last.end, ..self } } else { self }
    }

    pub fn at_start(self) -> Span {
        Span { end: self.start, ..self }
    }

    pub fn at_end(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// The span without its origin, so that two uses of one macro or include compare equal.
    pub fn written(self) -> Span {
        Span { origin: OriginId::ROOT, ..self }
    }

    /// Whether a cursor at `offset` is inside this span or at either end of it.
    pub fn touches(self, file: FileId, offset: u32) -> bool {
        self.file == file && self.start <= offset && offset <= self.end
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}
