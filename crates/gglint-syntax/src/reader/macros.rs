//! MACRO and MACROCHAR, and the expansion of calls.

use std::ops::Range;

use gglint_names::{Text, closest, upper};
use gglint_source::Span;
use rustc_hash::FxHashMap;

use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::options::Shape;
use crate::token::{Gap, shown};
use crate::{BranchId, ExpansionKind, MacroDefinition, SyntaxError, SyntaxErrorKind, call};

/// Bounds the search that each name in a body costs.
const MAX_PARAMETERS: usize = 500;

/// By upper-case name.
pub(super) type Macros = FxHashMap<Text, Macro>;

#[derive(Clone, Copy)]
pub(super) struct Macro {
    /// Into [`crate::Parsed::macros`].
    index: usize,
    file: u32,
    branch: BranchId,
    /// False if it is broken, or if a template defines it in several ways.
    is_known: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    index: usize,
    /// In the caller's text.
    arguments: &'a [Range<usize>],
    caller: &'a Frame<'a>,
}

fn invalid(span: Span, message: String) -> SyntaxError {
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
                (self.macro_char, lexer.macro_char) = (character, character);
            }
        }
    }

    pub(super) fn define_macro(&mut self, frame: &Frame, lexer: &mut Lexer, keyword: Lexeme) {
        let mut fault = None;
        let name = self.declared_name(frame, lexer, keyword, &mut fault);
        let (name_span, name) = (frame.span(name.range()), lexer.slice(name));
        let shown = shown(name);
        let parameters = self.declared_parameters(frame, lexer, &mut fault);
        if lexer.eat(|lexer, next| lexer.is(next, "BEGIN")).is_none() && fault.is_none() {
            let error = invalid(name_span, format!("macro {shown} has no BEGIN before its body"))
                .help("write MACRO name, then PARAMS if it has any, then BEGIN, the body and END;");
            let begin = format!("{}BEGIN", frame.file.line_end());
            let end = frame.span(lexer.at..lexer.at);
            fault = Some(error.code("OGG-00279").edit("Insert BEGIN", end, begin));
        }
        let (body, end) = self.body(frame, lexer);
        let error = match end {
            End::Complete => None,
            End::Bare(end) => Some(
                invalid(end, format!("the END of macro {shown} has no `;`"))
                    .edit("Add the `;`", end.at_end(), ";")
                    .safe(true),
            ),
            End::Missing => {
                self.unknown_statement(frame.span(body.clone()));
                let error = invalid(name_span, format!("macro {shown} is never closed"));
                fault.get_or_insert(error.help("end its body with END;"));
                None
            }
        };
        let definition = MacroDefinition {
            name: name.into(),
            name_span,
            parameters,
            span: frame.span(keyword.start..lexer.at),
            body: frame.span(body),
        };
        self.register(definition, frame.index, fault.is_none());
        if let Some(error) = fault.or(error) {
            self.report(error);
        }
        self.gap = Gap::Line;
    }

    /// The name after MACRO, well formed or not.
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
    ) -> Vec<Text> {
        let mut parameters = Vec::new();
        let Some(keyword) = lexer.eat(|lexer, next| lexer.is(next, "PARAMS")) else {
            return parameters;
        };
        let is_open = call::open(lexer).is_some();
        while let Some(name) = lexer.eat(|lexer, next| {
            matches!(next.kind, Kind::Macro | Kind::Word | Kind::Comma) && !lexer.is(next, "BEGIN")
        }) {
            let (span, character) = (frame.span(name.range()), char::from(self.macro_char));
            if parameters.len() == MAX_PARAMETERS {
                self.halt(span, format!("a macro has more than {MAX_PARAMETERS} parameters"));
            } else if name.kind == Kind::Macro {
                parameters.push(lexer.slice(name).into());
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
        let start = lexer.peek_solid().map_or(lexer.at, |first| first.start);
        let (mut end, mut bare_end, mut starts_line) = (start, None, false);
        while let Some(lexeme) = lexer.next() {
            let is_apart = !lexer.text[..lexeme.start].ends_with(['.', '-']);
            match lexeme.kind {
                Kind::Comment => self.note_directive(frame, lexer, lexeme),
                Kind::Newline | Kind::Ampersand => {}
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
        self.spend(span, lexer.at - keyword.end);
        lexer.at = keyword.end;
        (body, End::Bare(span))
    }

    fn names_macro(&self, lexer: &Lexer) -> bool {
        lexer.peek_solid().is_some_and(|next| matches!(next.kind, Kind::Macro | Kind::Word))
    }

    fn register(&mut self, definition: MacroDefinition, file: u32, mut is_known: bool) {
        let (key, branch) = (upper(&definition.name), self.template.branch());
        if let Some(&earlier) = self.macros.get(&key) {
            let first = self.parsed.macros[earlier.index].name_span;
            // A library that is included twice.
            if first.written() == definition.name_span.written() {
                return;
            }
            if self.parsed.always_with(earlier.branch, branch) {
                let message = format!("macro {} is defined twice", shown(&definition.name));
                let error = invalid(definition.name_span, message).help("rename or remove one");
                return self.report(error.related(first, "first defined here"));
            }
            is_known = false;
        }
        self.macros.insert(key, Macro { index: self.parsed.macros.len(), file, branch, is_known });
        self.parsed.macros.push(definition);
    }

    /// Reads the argument in place of a parameter in this lexeme. False if it holds none.
    pub(super) fn substitute(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) -> bool {
        let Some(call) = frame.call else { return false };
        let parameters = &self.parsed.macros[call.index].parameters;
        let Some((index, place)) = call::parameter_in(lexer, lexeme, parameters) else {
            return false;
        };
        if place.start > lexeme.start {
            self.accept(frame, lexer, Lexeme { end: place.start, ..lexeme });
        }
        if lexer.at == lexeme.end {
            lexer.at = place.end;
            let argument = call.arguments[index].clone();
            let site = call.caller.span(argument.clone());
            self.descend(site, argument.len(), |reader| reader.read(call.caller, argument));
        }
        true
    }

    /// Whether this name is a macro, or a parameter of the macro that is being read.
    pub(super) fn is_macro(&self, frame: &Frame, lexer: &Lexer, name: Lexeme) -> bool {
        self.macros.contains_key(&upper(lexer.slice(name)))
            || frame.call.is_some_and(|call| {
                call::parameter_in(lexer, name, &self.parsed.macros[call.index].parameters)
                    .is_some()
            })
    }

    pub(super) fn macro_name(&mut self, frame: &Frame, lexer: &mut Lexer, name: Lexeme) {
        if self.substitute(frame, lexer, name) {
            return;
        }
        let Some(&called) = self.macros.get(&upper(lexer.slice(name))) else {
            return self.undefined_macro(frame, lexer, name);
        };
        let (name_span, shown) =
            (frame.span(name.range()), || shown(&frame.file.text[name.range()]));
        let definition = &self.parsed.macros[called.index];
        let (defined_at, body) = (definition.name_span, definition.body.range());
        let wanted = definition.parameters.len();
        let Some(arguments) = self.call_arguments(frame, lexer, name, wanted) else {
            return self.unexpanded(frame, lexer, name);
        };
        let site = frame.span(name.start..lexer.at);
        let mut callers = std::iter::successors(frame.call, |call| call.caller.call);
        if callers.any(|call| call.index == called.index) {
            let message = format!("macro {} calls itself, so it never ends", shown());
            self.report(invalid(name_span, message));
        } else if called.is_known && arguments.len() == wanted {
            let file = self.texts.0[called.file as usize].clone();
            let origin = self.expansion(site, ExpansionKind::Macro(called.index));
            let call = Some(Call { index: called.index, arguments: &arguments, caller: frame });
            let inner = Frame { file: &file, index: called.file, origin, call };
            self.descend(site, body.len(), |reader| reader.read(&inner, body));
            self.draft.last_call = Some((site, self.draft.tokens.len()));
            return;
        } else if called.is_known && !holds_placeholder(lexer, site.range()) {
            let (given, plural) = (arguments.len(), if wanted == 1 { "" } else { "s" });
            let message = format!("macro {} takes {wanted} argument{plural}, not {given}", shown());
            let error =
                invalid(site, message).code("OGG-00274").related(defined_at, "defined here");
            self.report(if given > wanted && wanted > 0 {
                error.help("to pass a list as one argument, put it in braces: {a, b}")
            } else {
                error
            });
        }
        self.unexpanded(frame, lexer, name);
    }

    /// `None` after reporting that they cannot be read.
    fn call_arguments(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        name: Lexeme,
        wanted: usize,
    ) -> Option<call::Arguments> {
        let (span, text) = (frame.span(name.range()), lexer.slice(name));
        if call::open(lexer).is_none() {
            let message = format!("the call of macro {} has no parentheses", shown(text));
            let error = invalid(span, message).code("OGG-00276");
            if wanted == 0 {
                self.report(error.edit("Add `()`", span.at_end(), " ()").safe(true));
                return Some(call::Arguments::new());
            }
            self.report(error.help("put its arguments in parentheses"));
        } else if let Some(arguments) = call::arguments(lexer) {
            return Some(arguments);
        } else {
            self.report(invalid(span, format!("the call of macro {} lacks its `)`", shown(text))));
            self.spend(span, lexer.at - name.end);
        }
        // Its arguments must not be taken for statements: one may be a password.
        lexer.at = name.end;
        lexer.skip_line();
        while lexer.text[..lexer.at].trim_end().ends_with([',', '('])
            && lexer.next_solid().is_some()
        {
            lexer.skip_line();
        }
        None
    }

    fn undefined_macro(&mut self, frame: &Frame, lexer: &mut Lexer, name: Lexeme) {
        let (span, text) = (frame.span(name.range()), lexer.slice(name));
        let is_in_value = self.gap == Gap::None && self.draft.is_open();
        let is_call =
            text.len() > 1 && lexer.rest().trim_start_matches([' ', '\t']).starts_with('(');
        let is_keyword = self.is_parameter(&text[1..]) || Shape::of(&text[1..]).is_some();
        let is_name = text.len() > 1 && !is_keyword;
        if !(is_name && (is_call || frame.call.is_some())) {
            if is_in_value || !self.foreign_comment(frame, lexer, name) {
                let kind = if text.starts_with('$') { Kind::Placeholder } else { Kind::Word };
                self.accept(frame, lexer, Lexeme { kind, ..name });
            }
            return;
        }
        if is_call && self.call_arguments(frame, lexer, name, 0).is_none() {
            return self.unexpanded(frame, lexer, name);
        }
        if !self.has_unseen_macros {
            self.report_undefined(frame, span, text, is_call);
        }
        self.unexpanded(frame, lexer, name);
    }

    fn report_undefined(&mut self, frame: &Frame, span: Span, name: &str, is_call: bool) {
        let macros = &self.parsed.macros;
        let (message, similar) = match frame.call {
            Some(call) if !is_call => (
                format!(
                    "{} is not a parameter of {}",
                    shown(name),
                    shown(&macros[call.index].name)
                ),
                closest(name, macros[call.index].parameters.iter().map(Text::as_str)),
            ),
            _ => (
                format!("macro {} is not defined before this call", shown(name)),
                closest(name, macros.iter().take(1000).map(|known| known.name.as_str())),
            ),
        };
        let error = invalid(span, message);
        self.report(match similar {
            Some(similar) => error.help(format!("did you mean `{similar}`?")).edit(
                "Correct the name",
                span,
                similar,
            ),
            None if is_call => error.help("define it above, or INCLUDE the file that does"),
            None => error.help("add it to PARAMS"),
        });
    }

    /// Lets the name stand for whatever the macro would have given.
    fn unexpanded(&mut self, frame: &Frame, lexer: &mut Lexer, name: Lexeme) {
        self.accept(frame, lexer, Lexeme { kind: Kind::Placeholder, ..name });
    }
}

enum End {
    Complete,
    /// END without its `;`.
    Bare(Span),
    Missing,
}

/// A placeholder may stand for several arguments.
fn holds_placeholder(lexer: &Lexer, range: Range<usize>) -> bool {
    Lexer::new(lexer.text, range, lexer.macro_char)
        .any(|lexeme| matches!(lexeme.kind, Kind::Placeholder | Kind::Tag))
}
