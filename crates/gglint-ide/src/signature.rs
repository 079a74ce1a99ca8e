//! Signature help, for functions and macros.

use std::ops::Range;

use gglint_names::{same_ignoring_case, upper};
use gglint_syntax::MacroDefinition;

use super::FileView;
use super::typing::Typing;

pub struct Signature {
    pub label: String,
    /// Where each parameter is in `label`, in bytes.
    pub parameters: Vec<Range<usize>>,
    pub active: Option<usize>,
    pub explanation: Option<&'static str>,
}

/// The signature of the innermost call around an offset.
pub fn at(view: FileView, offset: u32) -> Option<Signature> {
    let typing = Some(Typing::at(view, offset)).filter(|it| it.comment.is_none())?;
    typing.open_parentheses().iter().rev().find_map(|open| {
        let name = typing.owner(open);
        if let Some(function) = gglint_catalog::function(&upper(name)) {
            let known = function.signature();
            let (active, explanation) = (known.active(open.commas), Some(function.explanation()));
            return Some(Signature {
                label: known.label,
                parameters: known.parameters,
                active,
                explanation,
            });
        }
        let definition =
            view.model.parsed.macros.iter().rfind(|it| same_ignoring_case(&it.name, name))?;
        let active = (open.commas < definition.parameters.len()).then_some(open.commas);
        Some(Signature { active, ..of_macro(definition) })
    })
}

/// A macro's signature, such as `#name (#a, #b)`.
pub fn of_macro(definition: &MacroDefinition) -> Signature {
    let (mut label, mut parameters) = (format!("{} (", definition.name), Vec::new());
    for parameter in &definition.parameters {
        label += if parameters.is_empty() { "" } else { ", " };
        parameters.push(label.len()..label.len() + parameter.len());
        label += parameter;
    }
    Signature { label: label + ")", parameters, active: None, explanation: None }
}
