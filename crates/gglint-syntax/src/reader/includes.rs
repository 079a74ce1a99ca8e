//! Reads INCLUDE and OBEY, and opens each file, the root too.

use std::path::Path;
use std::sync::Arc;

use gglint_names::is_one_of;
use gglint_source::{OriginId, SourceFile, Span};
use rustc_hash::FxHashMap;

use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::text::word_len;
use crate::token::{Gap, shown};
use crate::{ExpansionKind, SyntaxError, SyntaxErrorKind, secrets};

#[derive(Default)]
pub(super) struct Includes {
    /// Each file's index in [`crate::token::Texts`].
    indexes: FxHashMap<(Arc<Path>, Option<String>), u32>,
    /// The files that are being read, the root first.
    open: Vec<u32>,
    /// The OBEY that is being carried out.
    obey: Option<Span>,
    /// Whether some file holds U+FFFD, which marks bytes that could not be decoded.
    pub has_undecodable: bool,
}

impl Reader<'_> {
    pub(super) fn read_file(&mut self, file: Arc<SourceFile>, origin: OriginId) {
        let next = self.texts.0.len() as u32;
        let index = *self.includes.indexes.entry(identity(&file)).or_insert(next);
        let bytes = file.text.as_bytes();
        if index == next {
            self.includes.has_undecodable |= !bytes.is_ascii() && file.text.contains('\u{FFFD}');
            self.reuse.iter_mut().for_each(|reuse| reuse.compare_file(&file));
            self.parsed.files.insert(file.clone());
            self.texts.0.push(file.clone().into());
        }
        let frame = Frame { file: &file, index, origin, call: None, is_isolated: false };
        if memchr::memchr(0, bytes).is_some() {
            return self.binary_file(&frame);
        }
        self.includes.open.push(index);
        self.gap = Gap::Line;
        self.read(&frame, 0..bytes.len());
        self.gap = Gap::Line;
        self.includes.open.pop();
    }

    pub(super) fn include(&mut self, frame: &Frame, lexer: &mut Lexer, keyword: Lexeme) {
        let name = lexer.slice(keyword).to_uppercase();
        let Some((path, is_variable)) = take_path(lexer) else {
            let (span, message) = (frame.span(keyword.range()), format!("{name} names no file"));
            self.report(SyntaxError::new(SyntaxErrorKind::InvalidInclude, span, message));
            return self.unread_include(frame, keyword);
        };
        let (site, span) = (frame.span(keyword.start..path.end), frame.span(path.range()));
        let text = lexer.slice(path).trim_matches(['"', '\'']);
        let invalid = |message| SyntaxError::new(SyntaxErrorKind::InvalidInclude, site, message);
        if self.parsed.root.name().eq_ignore_ascii_case("GLOBALS") {
            let error = invalid(format!("{name} is not allowed in GLOBALS")).code("OGG-01938");
            self.report(error.help("copy the parameters into GLOBALS itself"));
        }
        let outer_obey = self.includes.obey;
        if let Some(outer) = outer_obey.filter(|_| name == "OBEY") {
            let error = invalid("an obeyed file cannot OBEY another".into()).code("OGG-00270");
            let error = error.related(outer, "this file is obeyed here");
            self.report(error.help("move this OBEY to the main parameter file"));
        }
        self.is_template |= is_variable;
        let file = match self.host.include(frame.file, text) {
            Ok(file) => file,
            Err(reason) => {
                if !is_variable {
                    self.report(self.not_found(span, text, &reason));
                }
                return self.unread_include(frame, Lexeme { end: path.end, ..keyword });
            }
        };
        let known = self.includes.indexes.get(&identity(&file)).copied();
        if known.is_some_and(|index| self.includes.open.contains(&index)) {
            let error = invalid(format!("{} includes itself, so reading never ends", shown(text)));
            return self.report(error.help(format!("remove this {name}")));
        }
        let file = known.map_or(file, |index| Arc::clone(&self.texts.0[index as usize]));
        let origin = self.expansion(site, ExpansionKind::Include(file.id));
        self.includes.obey = outer_obey.or((name == "OBEY").then_some(site));
        self.read_nested(site, file.text.len(), |reader| reader.read_file(file, origin));
        self.includes.obey = outer_obey;
    }

    fn not_found(&self, span: Span, path: &str, reason: &str) -> SyntaxError {
        let message = format!("{} {reason}", shown(&secrets::redacted(path)));
        let error = SyntaxError::new(SyntaxErrorKind::IncludeNotFound, span, message);
        let filters = ["MAPPED", "UNMAPPED", "OTHER", "ALL", "OPTYPE", "OBJTYPE", "OBJNAME"];
        match self.statements.last() {
            Some(last) if last.name() == "DDL" && is_one_of(&path[..word_len(path)], &filters) => {
                error.help("to continue the DDL parameter, end the line above with `&`").edit(
                    "Continue the line above",
                    last.span.at_end(),
                    " &",
                )
            }
            _ => error.help("what it holds was not checked; add the file, or correct the path"),
        }
    }

    /// Stands in for an include that could not be read. That file may hold any statements and
    /// macros, or the rest of the pending statement.
    fn unread_include(&mut self, frame: &Frame, statement: Lexeme) {
        self.has_unseen_macros = true;
        if self.pending.is_open() {
            self.push(self.token(frame, Lexeme { kind: Kind::Placeholder, ..statement }));
        } else {
            self.unknown_statement(frame.span(statement.range()));
        }
    }
}

/// A path tells files apart, except the derived texts of one host.
fn identity(file: &SourceFile) -> (Arc<Path>, Option<String>) {
    (file.path.clone(), file.is_derived().then(|| file.name().to_owned()))
}

/// Takes an include's path, and says whether part of the path is only known at run time.
fn take_path(lexer: &mut Lexer) -> Option<(Lexeme, bool)> {
    use Kind::{Ampersand, Comment, Macro, Newline, Placeholder, Semicolon, Tag};
    let is_continued = lexer.clone().next()?.kind == Ampersand;
    let mut path = if is_continued { lexer.peek_significant() } else { lexer.clone().next() }?;
    (lexer.at, path.end) = (path.start, path.start);
    let mut is_variable = false;
    for part in lexer.clone() {
        if matches!(part.kind, Newline | Comment | Semicolon | Tag) {
            break;
        }
        is_variable |=
            part.kind == Placeholder || (part.kind == Macro && part.end > part.start + 1);
        (lexer.at, path.end) = (part.end, part.end);
    }
    (path.end > path.start).then_some((path, is_variable))
}
