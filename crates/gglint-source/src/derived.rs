//! Derived text: parameter text that is taken out of another file, such as JSON or a script, or
//! that is rendered from a template.
//!
//! A derived file knows which part of its parent each piece came from. The parent may be derived in
//! turn, as JSON inside a script is. The file on disk at the top of that chain is the host.

use std::ops::Range;
use std::sync::Arc;

use crate::{Rendering, SourceFile, Span};

/// Builds derived text piece by piece. Every range is a range of bytes in the parent's text.
#[derive(Debug)]
pub struct DerivedText {
    text: String,
    map: OffsetMap,
}

/// Maps the offsets of derived text to those of its parent.
#[derive(Debug)]
pub(crate) struct OffsetMap {
    parent: Arc<SourceFile>,
    /// The file name that the text has once it is deployed.
    pub(crate) name: String,
    /// The pieces cover the derived text in order, and none is empty.
    pieces: Vec<Piece>,
    needs_no_escape: fn(&str) -> bool,
    pub(crate) rendering: Option<Rendering>,
}

#[derive(Debug)]
struct Piece {
    in_text: Range<usize>,
    in_parent: Range<usize>,
    /// The text is the parent's, byte for byte.
    is_copy: bool,
    /// Another piece comes from the same part of the parent, as in a template's loop.
    is_repeated: bool,
}

impl DerivedText {
    /// `needs_no_escape` tells whether a fix's new text would mean the same if it were written into
    /// the parent as it is. In a JSON string, for example, a double quote would not.
    pub fn new(parent: &Arc<SourceFile>, needs_no_escape: fn(&str) -> bool) -> Self {
        let (parent, name, pieces) = (parent.clone(), String::new(), Vec::new());
        let map = OffsetMap { parent, name, pieces, needs_no_escape, rendering: None };
        Self { text: String::new(), map }
    }

    /// Appends a part of the parent unchanged.
    pub fn copy(&mut self, from: Range<usize>) {
        let from = self.clamp(from);
        self.text += &self.map.parent.text[from.clone()];
        match self.map.pieces.last_mut() {
            Some(last) if last.is_copy && last.in_parent.end == from.start => {
                (last.in_text.end, last.in_parent.end) = (self.text.len(), from.end);
            }
            _ => self.end_piece(from, true),
        }
    }

    /// Appends the text that a part of the parent stands for, such as an escape or a variable.
    pub fn substitute(&mut self, from: Range<usize>, text: &str) {
        self.text += text;
        self.end_piece(self.clamp(from), false);
    }

    /// `name` is the file name that the text has once it is deployed, such as `eord.prm`. The
    /// process's name, and the kind of GLOBALS and Manager, are read from it.
    pub fn finish(self, name: impl Into<String>) -> SourceFile {
        let Self { text, mut map } = self;
        map.name = name.into();
        let mut pieces: Vec<_> =
            map.pieces.iter_mut().filter(|it| !it.in_parent.is_empty()).collect();
        pieces.sort_unstable_by_key(|piece| piece.in_parent.start);
        let mut covered_to = 0;
        for at in 0..pieces.len() {
            let Range { start, end } = pieces[at].in_parent;
            let overlaps_next = pieces.get(at + 1).is_some_and(|next| next.in_parent.start < end);
            pieces[at].is_repeated = start < covered_to || overlaps_next;
            covered_to = covered_to.max(end);
        }
        let mut file = SourceFile::new(map.parent.path.clone(), text);
        file.encoding = map.parent.encoding;
        file.has_undecodable =
            map.parent.has_undecodable && file.text.contains(char::REPLACEMENT_CHARACTER);
        file.offset_map = Some(Box::new(map));
        file
    }

    /// Like [`Self::finish`], for text that was rendered from a template.
    pub fn finish_rendering(mut self, name: &str, rendering: Rendering) -> SourceFile {
        self.map.rendering = Some(rendering);
        self.finish(name)
    }

    fn clamp(&self, range: Range<usize>) -> Range<usize> {
        let text = &self.map.parent.text;
        text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end.max(range.start))
    }

    fn end_piece(&mut self, in_parent: Range<usize>, is_copy: bool) {
        let in_text = self.map.pieces.last().map_or(0, |last| last.in_text.end)..self.text.len();
        if !in_text.is_empty() {
            self.map.pieces.push(Piece { in_text, in_parent, is_copy, is_repeated: false });
        }
    }
}

impl Piece {
    /// The part of the parent behind the part of `range` that lies in this piece.
    fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let Range { start, end } = self.in_text;
        let shift = |at: usize| self.in_parent.start + (at.clamp(start, end) - start);
        if self.is_copy { shift(range.start)..shift(range.end) } else { self.in_parent.clone() }
    }
}

impl OffsetMap {
    /// The pieces that a range overlaps. An empty range gets the pieces on both sides of it.
    fn pieces_at(&self, range: &Range<usize>) -> &[Piece] {
        let reach = usize::from(range.is_empty());
        let first = self.pieces.partition_point(|it| it.in_text.end + reach <= range.start);
        let count = self.pieces[first..].partition_point(|it| it.in_text.start < range.end + reach);
        &self.pieces[first..first + count]
    }

    /// The smallest range of the parent that holds all the text behind `range`.
    fn enclosing(&self, range: &Range<usize>) -> Range<usize> {
        let mut sources = self.pieces_at(range).iter().map(|piece| piece.source_of(range));
        let found = match range.is_empty() {
            true => sources.min_by_key(ExactSizeIterator::len).map(|it| it.start..it.start),
            false => sources.by_ref().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)),
        };
        found.unwrap_or_default()
    }

    /// The range of the parent whose replacement by `new` has the same effect, and no other.
    fn exact(&self, range: &Range<usize>, new: &str) -> Option<Range<usize>> {
        let holds_range =
            |it: &Piece| it.in_text.start <= range.start && range.end <= it.in_text.end;
        let mut pieces = self.pieces_at(range).iter();
        let piece = pieces.find(|it| it.is_copy && !it.is_repeated && holds_range(it))?;
        (self.needs_no_escape)(new).then(|| piece.source_of(range))
    }
}

impl SourceFile {
    pub fn is_derived(&self) -> bool {
        self.offset_map.is_some()
    }

    /// The file on disk that this text comes from. An ordinary file is its own host.
    pub fn host(self: &Arc<Self>) -> &Arc<Self> {
        self.offset_map.as_ref().map_or(self, |map| map.parent.host())
    }

    /// Where a span of this file stands in the host. The span keeps its origin.
    pub fn span_in_host(&self, span: Span) -> Span {
        let Some(map) = &self.offset_map else { return span };
        let in_parent = map.parent.span(map.enclosing(&span.range()));
        map.parent.span_in_host(Span { origin: span.origin, ..in_parent })
    }

    /// Where an offset of the host stands in this text. Text that a loop repeats is found at its
    /// first place. Gives `None` if that part of the host gave nothing to this text.
    pub fn offset_from_host(&self, offset: u32) -> Option<u32> {
        let Some(map) = &self.offset_map else { return Some(offset) };
        let at = map.parent.offset_from_host(offset)? as usize;
        let piece = map.pieces.iter().find(|piece| piece.in_parent.contains(&at))?;
        let within = if piece.is_copy { at - piece.in_parent.start } else { 0 };
        Some((piece.in_text.start + within) as u32)
    }

    /// The span of the host to replace by `new`, or `None` if the edit does not map back exactly.
    pub fn edit_in_host(&self, span: Span, new: &str) -> Option<Span> {
        let Some(map) = &self.offset_map else { return Some(span) };
        let in_parent = map.parent.span(map.exact(&span.range(), new)?);
        map.parent.edit_in_host(Span { origin: span.origin, ..in_parent }, new)
    }

    /// The line number that output shows for a span of this file. It counts from 1, in the host.
    pub fn line_number(self: &Arc<Self>, span: Span) -> u32 {
        self.host().line_of(self.span_in_host(span).start) + 1
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn host(text: &str) -> Arc<SourceFile> {
        Arc::new(SourceFile::new(Path::new("host"), text))
    }

    /// Derives `MAP é"b` from `x="MAP é\"b"`.
    fn unquoted() -> (Arc<SourceFile>, Arc<SourceFile>) {
        let host = host(r#"x="MAP é\"b""#);
        let mut text = DerivedText::new(&host, |new| !new.contains('"'));
        text.copy(3..5);
        text.copy(5..9);
        text.substitute(9..11, "\"");
        text.copy(11..12);
        (host, Arc::new(text.finish("r.prm")))
    }

    #[test]
    fn a_span_maps_to_all_the_text_behind_it() {
        let (host, file) = unquoted();
        assert_eq!((&*file.text, file.name(), file.host().id), ("MAP é\"b", "r.prm", host.id));
        for (range, expected) in [
            (0..3, 3..6),
            (4..8, 7..12),
            (6..7, 9..11),
            (6..6, 9..9),
            (7..7, 11..11),
            (8..8, 12..12),
        ] {
            assert_eq!(file.span_in_host(file.span(range)), host.span(expected));
        }
    }

    #[test]
    fn an_edit_maps_only_within_copied_text_that_needs_no_escape() {
        let (host, file) = unquoted();
        assert_eq!(file.edit_in_host(file.span(0..3), "TABLE"), Some(host.span(3..6)));
        assert_eq!(file.edit_in_host(file.span(6..6), ";"), Some(host.span(9..9)));
        assert_eq!(file.edit_in_host(file.span(0..3), "\"a\""), None);
        assert_eq!(file.edit_in_host(file.span(4..8), "c"), None);
        assert_eq!(file.edit_in_host(file.span(6..7), ""), None);
    }

    #[test]
    fn text_that_a_loop_repeats_is_located_but_not_edited() {
        let host = host("ab cd");
        let mut text = DerivedText::new(&host, |_| true);
        [0..2, 0..2, 3..5].into_iter().for_each(|range| text.copy(range));
        let file = text.finish("r.prm");
        assert_eq!(file.span_in_host(file.span(2..3)), host.span(0..1));
        assert_eq!(file.edit_in_host(file.span(0..1), "x"), None);
        assert_eq!(file.edit_in_host(file.span(2..3), "x"), None);
        assert_eq!(file.edit_in_host(file.span(4..5), "x"), Some(host.span(3..4)));
    }

    #[test]
    fn text_derived_from_derived_text_maps_to_the_host() {
        let (host, outer) = unquoted();
        let mut text = DerivedText::new(&outer, |_| true);
        text.copy(4..999);
        let inner = Arc::new(text.finish("r.prm"));
        assert_eq!(inner.host().id, host.id);
        assert_eq!(inner.span_in_host(inner.span(2..4)), host.span(9..12));
        assert_eq!(inner.edit_in_host(inner.span(3..4), "c"), Some(host.span(11..12)));
        assert_eq!(inner.edit_in_host(inner.span(3..4), "\""), None);
    }
}
