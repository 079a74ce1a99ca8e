//! Renames a macro or a macro's parameter.

use gglint_rules::Edits;
use gglint_source::{SourceFile, Span};
use gglint_syntax::{Layout, MacroDefinition};

use crate::FileView;
use crate::macros::{self, Mentions, Named, is_same};

const NOT_A_NAME: &str = "Only a macro or a macro's parameter can be renamed.";

/// The name at an offset, if it can be renamed.
pub fn prepare(view: FileView, offset: u32) -> Option<Span> {
    macros::at(view, offset).map(|(span, _)| span)
}

/// The edits, or why the name cannot be changed. The new name may lack the macro character.
pub fn at(view: FileView, offset: u32, typed: &str) -> Result<Edits, String> {
    let (span, named) = macros::at(view, offset).ok_or(NOT_A_NAME)?;
    let old = view.file.slice(span);
    let sign = old.chars().next().ok_or(NOT_A_NAME)?;
    let word = typed.trim().strip_prefix(sign).unwrap_or(typed.trim());
    if word.is_empty() || !word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
        return Err(format!("A name is {sign} and then letters, digits or underscores."));
    }
    let (new, mentions) = (format!("{sign}{word}"), Mentions::of(view, &named));
    let is_taken = match named {
        _ if is_same(old, &new) => false,
        Named::Macro(_) => is_taken_for_macro(&mentions, &new),
        Named::Parameter(definition, _) => {
            definition.parameters.iter().any(|it| is_same(it, &new))
                || !keeps_its_uses(definition, view.file, &mentions, &new)
        }
    };
    if is_taken {
        return Err(format!("{new} would clash with a name that is already in use."));
    }
    let edits = mentions.spans.iter().map(|&span| {
        let file = &view.report.sources[span.file];
        let refusal = || format!("{old} cannot be changed in {}.", file.name());
        Ok((file.edit_in_host(span, &new).ok_or_else(refusal)?, new.clone()))
    });
    let mut edits = edits.collect::<Result<Edits, String>>()?;
    // The variants of one file share its text.
    edits.sort_unstable();
    edits.dedup();
    Ok(edits)
}

/// Whether a process already names such a macro, or a parameter would hide one of the calls.
fn is_taken_for_macro(mentions: &Mentions, new: &str) -> bool {
    let mut searched = std::collections::BTreeSet::new();
    mentions.readers.iter().any(|parsed| {
        let hides_a_call = |definition: &MacroDefinition| {
            definition.parameters.iter().any(|it| is_same(it, new))
                && mentions.spans.iter().any(|&span| definition.body.contains(span))
        };
        let mut files = parsed.files.iter().filter(|file| searched.insert(file.id));
        parsed.macros.iter().any(hides_a_call)
            || files.any(|file| !macros::in_file(parsed, file, new).is_empty())
    })
}

/// Whether the renamed macro uses the same parameters in the same order. A parameter may be glued to
/// other text, as in `#t_old`, so a new name can capture words that were not its own.
fn keeps_its_uses(
    definition: &MacroDefinition,
    file: &SourceFile,
    mentions: &Mentions,
    new: &str,
) -> bool {
    let (mut text, start) = (file.slice(definition.span).to_owned(), definition.span.start);
    for span in mentions.spans.iter().rev() {
        text.replace_range((span.start - start) as usize..(span.end - start) as usize, new);
    }
    let sign = new.chars().next().unwrap_or('#');
    let layout = Layout::of_text(format!("MACROCHAR {sign}\n{text}"), |_| false);
    let uses = |definition: &MacroDefinition, file: &SourceFile| {
        Vec::from_iter(definition.parameter_uses(file).into_iter().map(|(index, _)| index))
    };
    layout.macros.first().is_some_and(|it| uses(it, &layout.file) == uses(definition, file))
}
