//! The text that a word or a here-document stands for, once the shell has removed its quotes.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use gglint_source::{DerivedText, SourceFile};
use shuck_ast::{Heredoc, HeredocBodyPart, Span, Word, WordPart, WordPartNode};

/// How the placeholder for a command starts.
const OPAQUE: &str = "${shell_";

/// Each piece is a range of the script, with the text that replaces it unless it is a copy.
#[derive(Clone, Default)]
pub(super) struct ShellText {
    pieces: Vec<(Range<usize>, Option<String>)>,
    /// Some of the text stands in quotes, where a fix can add no quote or line.
    is_quoted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    None,
    Single,
    Double,
    /// Bash's `$'…'`.
    Dollar,
}

pub(super) fn range(span: Span) -> Range<usize> {
    span.start.offset()..span.end.offset()
}

/// The parts of a word that only running the script would settle.
pub(super) fn expansions(parts: &[WordPartNode]) -> Vec<&WordPartNode> {
    let of_part = |part| match part {
        &WordPartNode { kind: WordPart::Literal(_) | WordPart::SingleQuoted { .. }, .. } => vec![],
        WordPartNode { kind: WordPart::DoubleQuoted { parts, .. }, .. } => expansions(parts),
        expansion => vec![expansion],
    };
    parts.iter().flat_map(of_part).collect()
}

impl ShellText {
    pub fn of_word(script: &str, word: &Word) -> Self {
        let mut text = Self { is_quoted: true, ..Self::default() };
        let spans = expansions(&word.parts).into_iter().map(|part| range(part.span));
        let mut quoting = Quoting::None;
        text.read(script, range(word.span), spans, |rest| {
            let (next, len) = match (quoting, rest.as_bytes()) {
                (Quoting::None, [b'\'', ..]) => (Quoting::Single, 1),
                (Quoting::None, [b'"', ..]) => (Quoting::Double, 1),
                (Quoting::None, [b'$', b'\'', ..]) => (Quoting::Dollar, 2),
                (Quoting::Single | Quoting::Dollar, [b'\'', ..])
                | (Quoting::Double, [b'"', ..]) => (Quoting::None, 1),
                (Quoting::Single, _) => return None,
                (Quoting::Double, _) => return escape(rest, "$`\\\""),
                (Quoting::Dollar, _) => return control(rest).or_else(|| escape(rest, "\\\"'")),
                // Text outside quotes is not a copy, because a fix there would need escapes.
                (Quoting::None, [b'\\', b'\n', ..]) => return Some((2, "")),
                (Quoting::None, [first, ..]) => {
                    let start = usize::from(*first == b'\\');
                    let end = rest.ceil_char_boundary(start + 1);
                    return Some((end, &rest[start..end]));
                }
                (_, []) => return None,
            };
            quoting = next;
            Some((len, ""))
        });
        text
    }

    pub fn of_here_document(script: &str, document: &Heredoc) -> Self {
        let (mut text, body, delimiter) = (Self::default(), &document.body, &document.delimiter);
        let parts = body.parts.iter().filter(|it| !matches!(it.kind, HeredocBodyPart::Literal(_)));
        let mut is_indent = delimiter.strip_tabs;
        text.read(script, range(body.span), parts.map(|it| range(it.span)), |rest| {
            if is_indent && rest.starts_with('\t') {
                return Some((1, ""));
            }
            is_indent = delimiter.strip_tabs && rest.starts_with('\n');
            escape(rest, "$`\\").filter(|_| delimiter.expands_body)
        });
        text
    }

    /// Appends a range of the script. `replace` gives the length and the meaning of the quote or
    /// escape that the remaining text starts with.
    fn read(
        &mut self,
        script: &str,
        whole: Range<usize>,
        expansions: impl Iterator<Item = Range<usize>>,
        mut replace: impl FnMut(&str) -> Option<(usize, &str)>,
    ) {
        let (mut at, mut expansions) = (whole.start, expansions.peekable());
        while let Some(rest) = script.get(at..whole.end).filter(|rest| !rest.is_empty()) {
            while expansions.next_if(|it| it.start < at || it.is_empty()).is_some() {}
            let expansion = expansions.next_if(|it| it.start == at).and_then(|it| script.get(it));
            let (len, new) = match expansion {
                Some(written) => (written.len(), Some(placeholder(written))),
                None => match replace(rest) {
                    Some((len, new)) => (len, Some(new.to_owned())),
                    None => (rest.ceil_char_boundary(1), None),
                },
            };
            self.push(at..at + len, new);
            at += len;
        }
    }

    fn push(&mut self, from: Range<usize>, new: Option<String>) {
        match (self.pieces.last_mut(), new) {
            (Some((last, None)), None) if last.end == from.start => last.end = from.end,
            (_, Some(new)) if new.is_empty() => {}
            (_, new) => self.pieces.push((from, new)),
        }
    }

    /// Appends text that the script does not spell out, such as the line end that `echo` adds.
    pub fn add(&mut self, at: usize, text: &str) {
        self.push(at..at, Some(text.to_owned()));
    }

    /// Appends a line that stands for what an unknown command writes.
    pub fn add_unknown(&mut self, script: &str, command: Range<usize>) {
        let name = opaque(script.get(command.clone()).unwrap_or_default());
        self.push(command, Some(name + "\n"));
    }

    pub fn append(&mut self, other: Self) {
        self.is_quoted |= other.is_quoted;
        self.pieces.extend(other.pieces);
    }

    /// Turns `\n` and `\t` into what they stand for, as `echo -e` and `printf` do.
    pub fn with_controls(self, script: &str) -> Self {
        let mut text = Self { is_quoted: true, ..Self::default() };
        for (from, new) in self.pieces {
            match new {
                None => text.read(script, from, std::iter::empty(), control),
                new => text.push(from, new),
            }
        }
        text
    }

    /// Leaves out the option in `-d'{…}'` and `--data='{…}'`.
    pub fn without_option(mut self, script: &str) -> Self {
        if self.pieces.first().is_some_and(|(_, new)| new.as_deref() == Some("-")) {
            let starts = |(from, new): &(Range<usize>, Option<String>)| {
                new.as_deref().unwrap_or(&script[from.clone()]).trim_start().starts_with(['{', '['])
            };
            self.pieces.drain(..self.pieces.iter().position(starts).unwrap_or(0));
        }
        self
    }

    pub fn plain(&self, script: &str) -> String {
        let pieces = self.pieces.iter();
        pieces.map(|(from, new)| new.as_deref().unwrap_or(&script[from.clone()])).collect()
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.pieces.iter().map(|(from, _)| from.clone())
    }

    /// The ranges of the commands and default values that stand in the text.
    pub fn commands(&self) -> impl Iterator<Item = Range<usize>> {
        let is_opaque =
            |new: &Option<String>| new.as_ref().is_some_and(|it| it.starts_with(OPAQUE));
        self.pieces.iter().filter(move |(_, new)| is_opaque(new)).map(|(from, _)| from.clone())
    }

    pub fn derive(&self, script: &Arc<SourceFile>, name: String) -> SourceFile {
        let needs_no_escape: fn(&str) -> bool = match self.is_quoted {
            true => |new| !new.contains(['$', '`', '\\', '"', '\'', '\n', '%']),
            false => |new| !new.contains(['$', '`', '\\']),
        };
        let mut text = DerivedText::new(script, needs_no_escape);
        for (from, new) in &self.pieces {
            match new {
                Some(new) => text.substitute(from.clone(), new),
                None => text.copy(from.clone()),
            }
        }
        text.finish(name)
    }
}

/// A backslash joins two lines, or takes the meaning from one of the `special` characters.
fn escape<'a>(rest: &'a str, special: &str) -> Option<(usize, &'a str)> {
    let next = rest.strip_prefix('\\')?.get(..1)?;
    if next == "\n" { Some((2, "")) } else { special.contains(next).then_some((2, next)) }
}

fn control(rest: &str) -> Option<(usize, &str)> {
    match rest.get(..2)? {
        "\\n" => Some((2, "\n")),
        "\\t" => Some((2, "\t")),
        "\\\\" => Some((2, "\\")),
        _ => None,
    }
}

/// Writes an expansion in the one form that is a placeholder wherever it stands.
fn placeholder(written: &str) -> String {
    let name = written.trim_start_matches(['$', '{']).trim_end_matches('}');
    let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if is_name { format!("${{{name}}}") } else { opaque(written) }
}

/// A command may hold quotes and secrets, so only a short hash tells it from another command.
fn opaque(written: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(written.as_bytes());
    format!("{OPAQUE}{:04x}}}", hasher.finish() & 0xffff)
}
