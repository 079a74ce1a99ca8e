//! The text that one macro call expands to, for an editor to show.

use std::ops::Range;

use gglint_names::same_ignoring_case;
use gglint_source::{OriginId, SourceFile};

use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexer};
use crate::{ExpansionKind, MAX_EXPANSION_DEPTH, MacroDefinition, Parsed, macro_syntax, masked};

/// The text is cut at this length, which is more than a hover can show.
const MAX_BYTES: usize = 64 << 10;

/// The macro's body in its own layout, with arguments and inner calls filled in and passwords
/// masked. The text is empty for an include, and is cut after 64 KB.
pub fn expansion_text(parsed: &Parsed, origin: OriginId) -> String {
    let Some(expansion) = parsed.expansion(origin) else { return String::new() };
    let ExpansionKind::Macro(index) = expansion.kind else { return String::new() };
    let macro_char = parsed.macros[index].name.bytes().next().unwrap_or(DEFAULT_MACRO_CHAR);
    let mut writer = Writer { parsed, macro_char, budget: MAX_BYTES };

    // The call may stand in the body of another macro, and pass on that macro's arguments.
    let calls = std::iter::once(expansion).chain(parsed.trace(expansion.site));
    let calls = calls.map_while(|call| match call.kind {
        ExpansionKind::Macro(index) => Some((&parsed.macros[index], call.site)),
        ExpansionKind::Include(_) => None,
    });
    let mut scope = None;
    for (definition, site) in calls.collect::<Vec<_>>().into_iter().rev() {
        let file = &parsed.files[site.file];
        let mut lexer = Lexer::new(&file.text, site.range(), macro_char);
        lexer.next();
        scope = Some(writer.bind(definition, file, &mut lexer, scope.as_ref(), 0));
    }
    let text = scope.map(|scope| writer.body(&scope, 0)).unwrap_or_default();
    masked(&SourceFile::new(parsed.root.path.clone(), text), &[])
}

struct Scope<'a> {
    definition: &'a MacroDefinition,
    arguments: Vec<String>,
}

struct Writer<'a> {
    parsed: &'a Parsed,
    macro_char: u8,
    budget: usize,
}

impl<'a> Writer<'a> {
    /// Takes the arguments of a call, and expands them.
    fn bind(
        &mut self,
        definition: &'a MacroDefinition,
        file: &SourceFile,
        lexer: &mut Lexer,
        caller: Option<&Scope>,
        depth: usize,
    ) -> Scope<'a> {
        let ranges = macro_syntax::open(lexer)
            .and_then(|_| macro_syntax::arguments(lexer))
            .unwrap_or_default();
        let arguments = ranges.into_iter().map(|range| self.expand(file, range, caller, depth + 1));
        Scope { definition, arguments: arguments.collect() }
    }

    fn body(&mut self, scope: &Scope, depth: usize) -> String {
        let body = scope.definition.body;
        self.expand(&self.parsed.files[body.file], body.range(), Some(scope), depth + 1)
    }

    fn expand(
        &mut self,
        file: &SourceFile,
        range: Range<usize>,
        scope: Option<&Scope>,
        depth: usize,
    ) -> String {
        let mut result = String::new();
        let mut lexer = Lexer::new(&file.text, range, self.macro_char);
        while depth <= MAX_EXPANSION_DEPTH && self.budget > 0 {
            let from = lexer.at;
            let Some(lexeme) = lexer.next() else { return result };
            let before = result.len();
            let scope_here = scope.filter(|_| matches!(lexeme.kind, Kind::Word | Kind::Macro));
            let parameter = scope_here.and_then(|scope| {
                let (index, place) =
                    macro_syntax::parameter_in(&lexer, lexeme, &scope.definition.parameters)?;
                Some((scope.arguments.get(index)?, place))
            });
            let is_called =
                |known: &&MacroDefinition| same_ignoring_case(&known.name, lexer.slice(lexeme));
            if let Some((argument, place)) = parameter {
                result.extend([&file.text[from..place.start], argument]);
                lexer.at = place.end;
            } else if lexeme.kind == Kind::Macro
                && let Some(definition) = self.parsed.macros.iter().rfind(is_called)
            {
                result.push_str(&file.text[from..lexeme.start]);
                let inner = self.bind(definition, file, &mut lexer, scope, depth);
                result.push_str(&self.body(&inner, depth));
            } else {
                let span = file.span(lexeme.range());
                let is_secret = self.parsed.secrets.iter().any(|secret| {
                    secret.file == span.file && secret.start < span.end && span.start < secret.end
                });
                result.push_str(&file.text[from..lexeme.start]);
                // A password can be several lexemes, but gets only one mask.
                if !is_secret || !result.ends_with(crate::MASK) {
                    result.push_str(if is_secret { crate::MASK } else { lexer.slice(lexeme) });
                }
            }
            self.budget = self.budget.saturating_sub(1 + result.len() - before);
        }
        result + "…"
    }
}
