//! Reads MACRO and MACROCHAR.

use std::ops::Range;

use gglint_names::{Text, upper};
use gglint_source::Span;
use rustc_hash::FxHashMap;

use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::token::{Gap, shown};
use crate::{
    BranchId, MAX_MACRO_PARAMETERS, MacroDefinition, SyntaxError, SyntaxErrorKind, macro_syntax,
};

/// The macros that are defined so far, by upper-case name.
pub(super) type Macros = FxHashMap<Text, Macro>;

#[derive(Clone, Copy)]
pub(super) struct Macro {
    /// An index into [`crate::Parsed::macros`].
    pub index: usize,
    pub file: u32,
    branch: BranchId,
}

enum End {
    Complete,
    /// END without its `;`.
    Bare(Span),
    Missing,
}

pub(super) fn invalid(span: Span, message: String) -> SyntaxError {
    SyntaxError::new(SyntaxErrorKind::InvalidMacro, span, message)
}

impl Reader<'_> {
    pub(super) fn set_macro_char(&mut self, frame: &Frame, lexer: &mut Lexer, keyword: Lexeme) {
        let span = frame.span(keyword.range());
        let value = lexer.declared_macro_char();
        lexer.at = lexer.line_end();
        match value {
            None => self.report(invalid(span, "MACROCHAR needs one character, such as `$`".into())),
            Some(character) if character == self.macro_char => {}
            Some(character) => {
                if let Some(first) = self.parsed.macros.first() {
                    let error = invalid(span, "MACROCHAR must come before the first MACRO".into());
                    self.report(error.related(first.name_span, "the first macro is defined here"));
                }
                self.macro_char = character;
            }
        }
    }

    pub(super) fn define_macro(&mut self, frame: &Frame, lexer: &mut Lexer, keyword: Lexeme) {
        let mut fault = None;
        let name = self.declared_name(frame, lexer, keyword, &mut fault);
        let (name_span, name) = (frame.span(name.range()), lexer.slice(name));
        let shown = || shown(name);
        let parameter_spans = self.declared_parameters(frame, lexer, &mut fault);
        let has_begin = lexer.eat(|lexer, next| lexer.is(next, "BEGIN")).is_some();
        if !has_begin && fault.is_none() {
            let error =
                invalid(name_span, format!("macro {} has no BEGIN before its body", shown())).help(
                    "write MACRO name, then PARAMS if it has any, then BEGIN, the body and END;",
                );
            let begin = format!("{}BEGIN", frame.file.line_end());
            let end = frame.span(lexer.at..lexer.at);
            fault = Some(error.code("OGG-00279").edit("Insert BEGIN", end, begin));
        }
        let (body, end) = self.body(frame, lexer);
        if has_begin {
            self.record_macro_body(frame, body.clone());
        }
        self.hide_bare_body(frame, name, body.start);
        let error = match end {
            End::Complete => None,
            End::Bare(end) => Some(
                invalid(end, format!("the END of macro {} has no `;`", shown()))
                    .edit("Add the `;`", end.at_end(), ";")
                    .safe(true),
            ),
            End::Missing => {
                self.unknown_statement(frame.span(body.clone()));
                let error = invalid(name_span, format!("macro {} is never closed", shown()));
                fault.get_or_insert(error.help("end its body with END;"));
                None
            }
        };
        let definition = MacroDefinition {
            name: name.into(),
            name_span,
            parameters: parameter_spans.iter().map(|&span| frame.file.slice(span).into()).collect(),
            parameter_spans,
            span: frame.span(keyword.start..lexer.at),
            body: frame.span(body),
            is_known: fault.is_none(),
        };
        self.register(definition, frame.index);
        if let Some(error) = fault.or(error) {
            self.report(error);
        }
        self.gap = Gap::Line;
    }

    /// Takes the name after MACRO, even if it is malformed.
    fn declared_name(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        keyword: Lexeme,
        fault: &mut Option<SyntaxError>,
    ) -> Lexeme {
        let is_keyword = |lexer: &Lexer, next| lexer.is(next, "BEGIN") || lexer.is(next, "PARAMS");
        let mut name = lexer.eat(|lexer, next| !is_keyword(lexer, next)).unwrap_or(keyword);
        let is_valid = name.kind == Kind::Macro && name.end > name.start + 1;
        let (plain_end, mut is_template) = (name.end, name.kind == Kind::Placeholder);
        while let Some(part) = lexer
            .eat(|_, next| next.start == name.end && !matches!(next.kind, Kind::Open | Kind::Comma))
        {
            is_template |= part.kind == Kind::Placeholder;
            name.end = part.end;
        }
        if !is_valid || name.end > plain_end {
            self.has_unseen_macros = true;
            let (span, character) = (frame.span(name.range()), char::from(self.macro_char));
            let message = format!("a macro's name must be one `{character}` and then a word");
            let error = invalid(span, message).code("OGG-00281");
            *fault = (!is_template).then(|| match name.kind {
                Kind::Word if name.start != keyword.start && name.end == plain_end => {
                    error.edit("Add the macro character", span.at_start(), character)
                }
                _ => error,
            });
        }
        name
    }

    fn declared_parameters(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        fault: &mut Option<SyntaxError>,
    ) -> Vec<Span> {
        let mut parameters = Vec::new();
        let Some(keyword) = lexer.eat(|lexer, next| lexer.is(next, "PARAMS")) else {
            return parameters;
        };
        let is_open = macro_syntax::open(lexer).is_some();
        while let Some(name) = lexer.eat(|lexer, next| {
            matches!(next.kind, Kind::Macro | Kind::Word | Kind::Comma) && !lexer.is(next, "BEGIN")
        }) {
            let (span, character) = (frame.span(name.range()), char::from(self.macro_char));
            if parameters.len() == MAX_MACRO_PARAMETERS {
                self.halt(span, format!("a macro has more than {MAX_MACRO_PARAMETERS} parameters"));
            } else if name.kind == Kind::Macro {
                parameters.push(span);
            } else if name.kind == Kind::Word {
                let error = fault.take().unwrap_or_else(|| {
                    invalid(span, format!("a macro's parameter must begin with `{character}`"))
                        .code("OGG-00285")
                });
                *fault = Some(error.edit("Add the macro character", span.at_start(), character));
            }
        }
        if lexer.eat(|_, next| next.kind == Kind::Close).is_none() || !is_open {
            let message = "PARAMS needs a list of names in parentheses".into();
            fault.get_or_insert(invalid(frame.span(keyword.range()), message));
        }
        parameters
    }

    /// Takes the body, without the blanks and comments around it, and its `END;`.
    fn body(&mut self, frame: &Frame, lexer: &mut Lexer) -> (Range<usize>, End) {
        let start = lexer.peek_significant().map_or(lexer.at, |first| first.start);
        let (mut end, mut bare_end, mut starts_line) = (start, None, false);
        while let Some(lexeme) = lexer.next() {
            let is_apart = !lexer.text[..lexeme.start].ends_with(['.', '-']);
            match lexeme.kind {
                Kind::Comment => self.record_directive(frame, lexer, lexeme),
                Kind::Newline | Kind::Ampersand | Kind::OddSpace => {}
                _ if starts_line && lexer.is(lexeme, "MACRO") && self.names_macro(lexer) => {
                    lexer.at = lexeme.start;
                    break;
                }
                _ if is_apart && lexer.is(lexeme, "END") => {
                    if lexer.eat(|_, next| next.kind == Kind::Semicolon).is_some() {
                        return (start..end, End::Complete);
                    }
                    if lexer.is_at_line_end() {
                        bare_end.get_or_insert((start..end, lexeme));
                    }
                    end = lexeme.end;
                }
                _ => end = lexeme.end,
            }
            starts_line = lexeme.kind == Kind::Newline;
        }
        let Some((body, keyword)) = bare_end else { return (start..end, End::Missing) };
        let span = frame.span(keyword.range());
        self.charge_bytes(span, lexer.at - keyword.end);
        lexer.at = keyword.end;
        (body, End::Bare(span))
    }

    fn names_macro(&self, lexer: &Lexer) -> bool {
        lexer.peek_significant().is_some_and(|next| matches!(next.kind, Kind::Macro | Kind::Word))
    }

    fn register(&mut self, mut definition: MacroDefinition, file: u32) {
        let (key, branch) = (upper(&definition.name), self.template.branch());
        if let Some(&earlier) = self.macros.get(&key) {
            let first = self.parsed.macros[earlier.index].name_span;
            // A library that is included twice does not define its macros twice.
            if first.written() == definition.name_span.written() {
                return;
            }
            if self.parsed.always_with(earlier.branch, branch) {
                let message = format!("macro {} is defined twice", shown(&definition.name));
                let error = invalid(definition.name_span, message).help("rename or remove one");
                return self.report(error.related(first, "first defined here"));
            }
            definition.is_known = false;
        }
        self.macros.insert(key, Macro { index: self.parsed.macros.len(), file, branch });
        self.parsed.macros.push(definition);
    }
}
