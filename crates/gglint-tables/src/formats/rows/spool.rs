//! Rows that SQL*Plus laid out in columns.

use std::ops::Range;

/// One line of a row. SQL*Plus spreads a wide row over several.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line {
    /// The column titles in upper case.
    pub titles: Vec<String>,
    spans: Vec<Range<usize>>,
    /// SQLcl underlines with `_`, and makes each column as wide as its values.
    can_wrap: bool,
}

impl Line {
    fn new(titles: &str, underline: &str) -> Self {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (at, _) in expand_tabs(underline).enumerate().filter(|(_, c)| matches!(c, '-' | '_')) {
            match spans.last_mut() {
                Some(span) if span.end == at => span.end += 1,
                _ => spans.push(at..at + 1),
            }
        }
        let titles = fields(&titles.trim_start_matches('\x0c').to_ascii_uppercase(), &spans);
        Self { titles, spans, can_wrap: underline.starts_with('-') }
    }

    /// Whether each value in `below` could be the wrapped rest of a value in `above` that fills its
    /// column.
    fn may_continue(&self, above: &[String], below: &[String]) -> bool {
        self.can_wrap
            && above.len() == below.len()
            && self.spans.iter().zip(above).zip(below).all(|((span, above), below)| {
                let is_full = span.len() > 1 && above.chars().count() == span.len();
                below.is_empty() || (is_full && !below.contains(' '))
            })
    }
}

/// Reads the titles at the start of the text. Each line of titles must be underlined.
pub(super) fn layout(text: &str) -> Option<Vec<Line>> {
    let mut layout = Vec::new();
    let mut lines = text.lines();
    while let Some((titles, underline)) =
        lines.next().zip(lines.next().filter(|underline| is_underline(underline)))
    {
        let line = Line::new(titles, underline);
        if line.titles.iter().any(|title| title.is_empty() || title.contains([' ', ',']))
            || layout.len() > 32
        {
            return None;
        }
        layout.push(line);
    }
    (layout.iter().map(|line| line.titles.len()).sum::<usize>() > 1).then_some(layout)
}

/// Puts rows together from lines, and gives each to `visit` with the number of its first line.
pub(super) struct Rows<'a, V> {
    layout: &'a [Line],
    visit: V,
    row: Vec<String>,
    first_line: u32,
    /// How many lines of the layout `row` holds.
    parts: usize,
    /// The fields of the previous line, whose values may wrap onto the next.
    above: Vec<String>,
    /// Lines that either continue `row` or are rows themselves. The lines that follow will decide.
    undecided: Vec<(Vec<String>, u32)>,
    /// Whether BREAK ON blanks the first column where it repeats, once a row has shown it.
    has_break: Option<bool>,
    first_value: String,
    last_text: String,
    /// False while the lines are under the titles of another query.
    is_own: bool,
    unclear: Option<u32>,
}

impl<'a, V: FnMut(&[&str], u32)> Rows<'a, V> {
    pub fn new(layout: &'a [Line], visit: V) -> Self {
        Self {
            layout,
            visit,
            row: Vec::new(),
            first_line: 0,
            parts: 0,
            above: Vec::new(),
            undecided: Vec::new(),
            has_break: None,
            first_value: String::new(),
            last_text: String::new(),
            is_own: false,
            unclear: None,
        }
    }

    pub fn push(&mut self, text: &str, number: u32) {
        let text = text.trim_start_matches('\x0c');
        if is_underline(text) {
            // The line before held titles, and no row.
            if self.undecided.pop().is_none() {
                self.row.clear();
            }
            self.end_row(false);
            self.is_own = self.layout.contains(&Line::new(&self.last_text, text));
        } else if text.trim().is_empty() {
            self.end_row(true);
        } else if self.is_own && !self.continues(text, number) {
            if self.parts == self.layout.len() {
                self.end_row(false);
            }
            if self.parts == 0 {
                self.first_line = number;
            }
            self.above = fields(text, &self.layout[self.parts].spans);
            self.row.extend_from_slice(&self.above);
            self.parts += 1;
        }
        text.clone_into(&mut self.last_text);
    }

    /// Returns the first line of a row that was left out because it is ambiguous.
    pub fn finish(mut self) -> Option<u32> {
        self.end_row(true);
        self.unclear
    }

    /// Consumes the line if it may hold the rest of values that are wider than their columns.
    fn continues(&mut self, text: &str, number: u32) -> bool {
        let Some(line) = self.parts.checked_sub(1).map(|part| &self.layout[part]) else {
            return false;
        };
        let below = fields(text, &line.spans);
        let is_filled = below.iter().all(|field| !field.is_empty());
        let is_spread = self.layout.len() > 1;
        if !line.may_continue(&self.above, &below)
            || (is_filled && (is_spread || below[0] == self.above[0]))
        {
            return false;
        }
        // A row of its own would have a last field.
        if self.undecided.is_empty() && (is_spread || below[below.len() - 1].is_empty()) {
            self.append(&below);
        } else {
            self.undecided.push((below.clone(), number));
        }
        self.above = below;
        true
    }

    fn append(&mut self, rest: &[String]) {
        self.row.iter_mut().rev().zip(rest.iter().rev()).for_each(|(old, rest)| *old += rest);
    }

    /// SQL*Plus prints a blank line after a row that wrapped, but also after a page.
    fn end_row(&mut self, blank_follows: bool) {
        self.note_break();
        let undecided = std::mem::take(&mut self.undecided);
        let has_first_field = undecided.iter().any(|(fields, _)| !fields[0].is_empty());
        let may_be_rows = has_first_field || self.has_break == Some(true);
        if undecided.is_empty() {
            self.emit();
        } else if blank_follows && may_be_rows {
            self.unclear.get_or_insert(self.first_line);
            self.row.clear();
        } else if blank_follows || (!may_be_rows && self.has_break == Some(false)) {
            undecided.iter().for_each(|(fields, _)| self.append(fields));
            self.emit();
        } else {
            self.emit();
            for row in undecided {
                (self.row, self.first_line) = row;
                self.note_break();
                self.emit();
            }
        }
        if blank_follows {
            // BREAK ON prints the value again on a new page.
            self.first_value.clear();
        }
        self.parts = 0;
    }

    fn note_break(&mut self) {
        let Some(first) = self.row.first() else { return };
        if first.is_empty() || *first == self.first_value {
            self.has_break = Some(first.is_empty());
        }
        self.first_value.clone_from(first);
    }

    fn emit(&mut self) {
        if self.row.is_empty() {
            return;
        }
        (self.visit)(&self.row.iter().map(String::as_str).collect::<Vec<_>>(), self.first_line);
        self.row.clear();
    }
}

fn is_underline(line: &str) -> bool {
    line.starts_with(['-', '_']) && line.chars().all(|c| "-_ \t\r,;|".contains(c))
}

/// SQL*Plus pads with tabs unless told not to.
fn expand_tabs(line: &str) -> impl Iterator<Item = char> {
    let mut column = 0;
    line.chars().flat_map(move |c| {
        let (c, count) = if c == '\t' { (' ', 8 - column % 8) } else { (c, 1) };
        column += count;
        std::iter::repeat_n(c, count)
    })
}

fn fields(line: &str, spans: &[Range<usize>]) -> Vec<String> {
    let mut characters = expand_tabs(line);
    let mut at = 0;
    let fields = spans.iter().map(|span| {
        let field: String = characters.by_ref().skip(span.start - at).take(span.len()).collect();
        at = span.end;
        field.trim().to_owned()
    });
    fields.collect()
}
