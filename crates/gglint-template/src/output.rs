//! The rendered text, in pieces that know where they came from.

use std::ops::Range;
use std::sync::Arc;

use gglint_source::SourceFile;
use indexmap::IndexSet;

use crate::rewrite::Origin;
use crate::{Unknown, marks};

#[derive(Debug, Default)]
pub struct Rendered {
    pub pieces: Vec<Piece>,
    /// The templates that the host includes, imports or extends, directly or not.
    pub included: Vec<Arc<SourceFile>>,
}

#[derive(Debug)]
pub struct Piece {
    /// The part of the host that gave the piece. For an included template it is the include's tag.
    pub in_host: Range<usize>,
    /// The included template that gave the piece, and the part of it.
    pub in_included: Option<(Arc<SourceFile>, Range<usize>)>,
    pub text: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// The template's own text, byte for byte.
    Copy,
    Value,
    /// The value of a variable whose name says that it is secret, or something made from one.
    Secret,
    /// The text is a placeholder or a control tag.
    Unknown(Unknown),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placeholder {
    pub text: String,
    pub unknown: Unknown,
}

impl Rendered {
    /// The whole text. It may hold passwords: never print it.
    pub fn text(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }
}

/// The line ends that Ansible adds, so that the result ends with as many as the template.
pub(crate) fn missing_line_ends(template: &str, result: &str) -> String {
    let count = |text: &str| {
        let ending = text.bytes().rev().take_while(|it| b"\r\n".contains(it));
        ending.filter(|&it| it == b'\n').count()
    };
    "\n".repeat(count(template).saturating_sub(count(result)))
}

/// Cuts minijinja's output into pieces.
pub(crate) struct Assembler<'a> {
    pub placeholders: &'a IndexSet<Placeholder>,
    pub pieces: Vec<Piece>,
    /// The part of the host that was rendered last.
    pub in_host: Range<usize>,
}

impl Assembler<'_> {
    /// Adds what one tag wrote. `included` is its template, unless that is the host.
    pub fn add(&mut self, text: &str, origin: Origin, file: &Arc<SourceFile>, is_host: bool) {
        if is_host {
            self.in_host = origin.range.clone();
        }
        let mut push = |range: Range<usize>, text: &str, content| {
            let (in_host, in_included) = match is_host {
                true => (range, None),
                false => (self.in_host.clone(), Some((file.clone(), range))),
            };
            if !text.is_empty() {
                self.pieces.push(Piece { in_host, in_included, text: text.to_owned(), content });
            }
        };
        if origin.is_text {
            // Jinja writes every line end as a line feed.
            let mut at = origin.range.start;
            for (index, part) in
                file.text.get(origin.range).unwrap_or_default().split('\r').enumerate()
            {
                if index > 0 && !part.starts_with('\n') {
                    push(at - 1..at, "\n", Content::Value);
                }
                push(at..at + part.len(), part, Content::Copy);
                at += part.len() + 1;
            }
            return;
        }
        let (mut open_secrets, mut in_placeholder) = (0_usize, false);
        for part in text.split_inclusive(marks::ALL) {
            let plain = part.strip_suffix(marks::ALL).unwrap_or(part);
            let number = plain.parse().ok().filter(|_| in_placeholder);
            match number.and_then(|number| self.placeholders.get_index(number)) {
                Some(it) => {
                    push(origin.range.clone(), &it.text, Content::Unknown(it.unknown.clone()))
                }
                None if open_secrets > 0 => push(origin.range.clone(), plain, Content::Secret),
                None => push(origin.range.clone(), plain, Content::Value),
            }
            match part.chars().next_back() {
                Some(marks::PLACEHOLDER) => in_placeholder = !in_placeholder,
                Some(marks::SECRET_START) => open_secrets += 1,
                Some(marks::SECRET_END) => open_secrets = open_secrets.saturating_sub(1),
                _ => {}
            }
        }
    }
}
