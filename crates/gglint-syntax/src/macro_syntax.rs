//! Finds the arguments of a macro call, and the uses of parameters in a macro's body.

use std::ops::Range;

use gglint_names::Text;
use gglint_source::{SourceFile, Span};
use smallvec::SmallVec;

use crate::MacroDefinition;
use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexeme, Lexer};

pub(crate) type Arguments = SmallVec<[Range<usize>; 8]>;

impl MacroDefinition {
    /// Each place where the body uses a parameter, with that parameter's index. `file` is the file
    /// that holds the definition.
    pub fn parameter_uses(&self, file: &SourceFile) -> Vec<(usize, Span)> {
        let macro_char = self.parameters.first().and_then(|name| name.bytes().next());
        let mut lexer =
            Lexer::new(&file.text, self.body.range(), macro_char.unwrap_or(DEFAULT_MACRO_CHAR));
        let mut uses = Vec::new();
        while let Some(lexeme) = lexer.find(|it| matches!(it.kind, Kind::Word | Kind::Macro)) {
            if let Some((index, place)) = parameter_in(&lexer, lexeme, &self.parameters) {
                lexer.at = place.end;
                uses.push((index, file.span(place)));
            }
        }
        uses
    }
}

/// Every word of a file that starts with the macro character, outside comments and quotes: the names
/// of macros and parameters, whether or not the reader ever expands them.
pub fn macro_words(file: &SourceFile, macro_char: u8) -> impl Iterator<Item = Span> {
    let lexemes = Lexer::new(&file.text, 0..file.text.len(), macro_char);
    lexemes.filter(|it| it.kind == Kind::Macro).map(|it| file.span(it.range()))
}

/// Takes the `(` of a call, if it has one.
pub(crate) fn open(lexer: &mut Lexer) -> Option<Lexeme> {
    lexer.eat(|_, next| next.kind == Kind::Open)
}

/// Takes the arguments and the `)`. A `{a, b}` list is one argument, without its braces. `None` if
/// the call is still open when `;` ends a line, or the text ends.
pub(crate) fn arguments(lexer: &mut Lexer) -> Option<Arguments> {
    let mut arguments = Arguments::new();
    let (mut current, mut depth) = (None::<Range<usize>>, 0_usize);
    loop {
        let lexeme = lexer.next_significant()?;
        match (lexeme.kind, lexer.slice(lexeme)) {
            (Kind::Comma | Kind::Close, _) if depth == 0 => {
                if current.is_some() || lexeme.kind == Kind::Comma || !arguments.is_empty() {
                    let range = current.take().unwrap_or(lexeme.start..lexeme.start);
                    arguments.push(without_braces(lexer.text, range));
                }
                if lexeme.kind == Kind::Close {
                    return Some(arguments);
                }
                continue;
            }
            (Kind::Open, _) | (Kind::Other, "{") => depth += 1,
            (Kind::Close, _) | (Kind::Other, "}") => depth = depth.saturating_sub(1),
            (Kind::Semicolon, _) if depth == 0 && lexer.is_at_line_end() => return None,
            _ => {}
        }
        current.get_or_insert(lexeme.range()).end = lexeme.end;
    }
}

fn without_braces(text: &str, range: Range<usize>) -> Range<usize> {
    match text[range.clone()].strip_prefix('{').and_then(|list| list.strip_suffix('}')) {
        Some(list) if !list.starts_with(['{', '%']) => {
            let start = range.end - 1 - list.trim_start().len();
            start..start + list.trim().len()
        }
        _ => range,
    }
}

/// The index and the place of the first parameter in a lexeme of a macro's body. The parameter may
/// be glued to other text, as in `old_#table`, unless that makes the name of a called macro.
pub(crate) fn parameter_in(
    lexer: &Lexer,
    lexeme: Lexeme,
    parameters: &[Text],
) -> Option<(usize, Range<usize>)> {
    let bytes = &lexer.text.as_bytes()[lexeme.range()];
    let at = bytes.iter().position(|&byte| byte == lexer.macro_char)?;
    let begins = |name: &[u8]| {
        !bytes.get(at + name.len()).is_some_and(u8::is_ascii_alphanumeric)
            && bytes[at..].get(..name.len()).is_some_and(|head| head.eq_ignore_ascii_case(name))
    };
    let matching = parameters.iter().enumerate().filter(|(_, name)| begins(name.as_bytes()));
    let (index, name) = matching.max_by_key(|(_, name)| name.len())?;
    let is_call = at == 0 && name.len() < bytes.len() && open(&mut lexer.clone()).is_some();
    (!is_call).then(|| (index, lexeme.start + at..lexeme.start + at + name.len()))
}
