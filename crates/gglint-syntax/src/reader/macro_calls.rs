//! Expands macro calls, and the parameters in a macro's body.

use std::ops::Range;

use gglint_names::{Text, closest, upper};
use gglint_source::Span;

use super::macro_definitions::invalid;
use super::pending_statement::Form;
use super::{Frame, Reader};
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::option_shape::OptionShape;
use crate::token::{Gap, shown};
use crate::{ExpansionKind, LayoutKind, macro_syntax};

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    index: usize,
    /// The arguments, as ranges of the caller's text.
    arguments: &'a [Range<usize>],
    caller: &'a Frame<'a>,
}

impl Reader<'_> {
    /// If the lexeme holds a parameter, reads the call's argument in its place and returns true.
    pub(super) fn substitute(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) -> bool {
        let Some(call) = frame.call else { return false };
        let parameters = &self.parsed.macros[call.index].parameters;
        let Some((index, place)) = macro_syntax::parameter_in(lexer, lexeme, parameters) else {
            return false;
        };
        if place.start > lexeme.start {
            self.accept(frame, lexer, Lexeme { end: place.start, ..lexeme });
        }
        if lexer.at == lexeme.end {
            lexer.at = place.end;
            let argument = call.arguments[index].clone();
            let site = call.caller.span(argument.clone());
            let caller = Frame { is_isolated: true, ..*call.caller };
            self.read_nested(site, argument.len(), |reader| reader.read(&caller, argument));
        }
        true
    }

    /// Whether this name is a macro, or a parameter of the macro that is being read.
    pub(super) fn is_macro(&self, frame: &Frame, lexer: &Lexer, name: Lexeme) -> bool {
        self.macros.contains_key(&upper(lexer.slice(name)))
            || frame.call.is_some_and(|call| {
                macro_syntax::parameter_in(lexer, name, &self.parsed.macros[call.index].parameters)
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
        let (wanted, is_known) = (definition.parameters.len(), definition.is_known);
        let Some(arguments) = self.call_arguments(frame, lexer, name, wanted) else {
            return self.unexpanded(frame, lexer, name);
        };
        let site = frame.span(name.start..lexer.at);
        let mut callers = std::iter::successors(frame.call, |call| call.caller.call);
        if callers.any(|call| call.index == called.index) {
            let message = format!("macro {} calls itself, so it never ends", shown());
            self.report(invalid(name_span, message));
        } else if is_known && arguments.len() == wanted {
            let file = self.texts.0[called.file as usize].clone();
            let origin = self.expansion(site, ExpansionKind::Macro(called.index));
            let call = Some(Call { index: called.index, arguments: &arguments, caller: frame });
            let inner = Frame { file: &file, index: called.file, origin, call, is_isolated: false };
            self.read_nested(site, body.len(), |reader| reader.read(&inner, body));
            self.pending.last_call = Some((site, self.pending.tokens.len()));
            return;
        } else if is_known && !holds_placeholder(lexer, site.range()) {
            let (given, plural) = (arguments.len(), if wanted == 1 { "" } else { "s" });
            let message = format!("macro {} takes {wanted} argument{plural}, not {given}", shown());
            let error =
                invalid(site, message).code("OGG-00274").related(defined_at, "defined here");
            self.report(if given > wanted && wanted > 0 {
                error.help("to pass a list as one argument, put it in braces: {a, b}")
            } else {
                error.help("give one argument for each name in its PARAMS")
            });
        }
        self.unexpanded(frame, lexer, name);
    }

    /// Takes a call's arguments. If they cannot be read, this reports an error and returns `None`.
    fn call_arguments(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        name: Lexeme,
        wanted: usize,
    ) -> Option<macro_syntax::Arguments> {
        let arguments = self.take_arguments(frame, lexer, name, wanted);
        self.record_item(frame, LayoutKind::MacroCall, name.start..lexer.at);
        arguments
    }

    fn take_arguments(
        &mut self,
        frame: &Frame,
        lexer: &mut Lexer,
        name: Lexeme,
        wanted: usize,
    ) -> Option<macro_syntax::Arguments> {
        let (span, text) = (frame.span(name.range()), lexer.slice(name));
        if macro_syntax::open(lexer).is_none() {
            let message = format!("the call of macro {} has no parentheses", shown(text));
            let error = invalid(span, message).code("OGG-00276");
            if wanted == 0 {
                self.report(error.edit("Add `()`", span.at_end(), " ()").safe(true));
                return Some(macro_syntax::Arguments::new());
            }
            self.report(error.help("put its arguments in parentheses"));
        } else if let Some(arguments) = macro_syntax::arguments(lexer) {
            return Some(arguments);
        } else {
            self.report(invalid(span, format!("the call of macro {} lacks its `)`", shown(text))));
            self.charge_bytes(span, lexer.at - name.end);
        }
        // The arguments are skipped, not read as statements, because one may be a password.
        lexer.at = name.end;
        lexer.skip_line();
        while lexer.text[..lexer.at].trim_end().ends_with([',', '('])
            && lexer.next_significant().is_some()
        {
            lexer.skip_line();
        }
        None
    }

    fn undefined_macro(&mut self, frame: &Frame, lexer: &mut Lexer, name: Lexeme) {
        let (span, text) = (frame.span(name.range()), lexer.slice(name));
        let is_in_value = self.gap == Gap::None && self.pending.is_open();
        let is_call =
            text.len() > 1 && lexer.rest().trim_start_matches([' ', '\t']).starts_with('(');
        let is_keyword = self.is_parameter(&text[1..]) || OptionShape::of(&text[1..]).is_some();
        let is_name = text.len() > 1 && (!is_keyword || (is_call && self.has_unseen_macros));
        // Oracle's manual writes a plain argument as `#name` too.
        if frame.is_isolated && !is_call && frame.call.is_none() {
            return self.unexpanded(frame, lexer, name);
        }
        let is_owner = self.pending.form == Form::Mapping
            && self.pending.is_open()
            && self.gap == Gap::Space
            && lexer.is_at(b'.');
        if !(is_name && (is_call || is_owner || frame.call.is_some())) {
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
            None if frame.call.is_some() && !is_call => error.help("add it to PARAMS"),
            None => error.help("define it above, or INCLUDE the file that does"),
        });
    }

    /// Adds the macro's name as a placeholder for whatever the macro would have produced.
    fn unexpanded(&mut self, frame: &Frame, lexer: &mut Lexer, name: Lexeme) {
        self.accept(frame, lexer, Lexeme { kind: Kind::Placeholder, ..name });
    }
}

/// Whether a call holds a placeholder, which may stand for several arguments.
fn holds_placeholder(lexer: &Lexer, range: Range<usize>) -> bool {
    Lexer::new(lexer.text, range, lexer.macro_char)
        .any(|lexeme| matches!(lexeme.kind, Kind::Placeholder | Kind::Tag))
}
