//! Hovers.

mod key;
mod mapping;
mod reference;
mod scope;

use gglint_model::wording::{count, list_at_most};
use gglint_rules::edits::is_in_macro;
use gglint_source::{FileId, OriginId, Span};
use gglint_syntax::expansion_text;

use super::cursor::{Item, Spot};
use super::markup::Markup;
use super::{FileView, cursor, diagnostics, signature};

/// The most processes that one hover in a shared file describes.
const MAX_READERS: usize = 8;
const MAX_MACRO_LINES: usize = 40;

/// Explains what is at an offset, and then gives what the diagnostics there leave out.
pub fn at(view: FileView, offset: u32) -> Option<(Span, Markup)> {
    with_help(explanation(view, offset), view, offset)
}

/// Like [`at`], for an offset of a payload, a script or a template. `views` are the texts that come
/// out of that host. Environments that differ are each described.
pub fn in_host(views: &[FileView], offset: u32) -> Option<(Span, Markup)> {
    let inside = views.iter().filter_map(|&it| Some((it, it.file.offset_from_host(offset)?)));
    let inside: Vec<_> = inside.take(MAX_READERS).collect();
    let mut readings: Vec<(Span, Markup, Vec<&str>)> = Vec::new();
    for &(view, at) in &inside {
        let Some((span, text)) = explanation(view, at) else { continue };
        let environment = view.file.rendering().and_then(|it| it.environment.as_deref());
        match readings.iter_mut().find(|(_, known, _)| *known == text) {
            Some((.., environments)) => environments.extend(environment),
            None => {
                readings.push((view.file.span_in_host(span), text, Vec::from_iter(environment)))
            }
        }
    }
    let (mut found, differ) = (None, readings.len() > 1);
    for (span, text, environments) in &mut readings {
        if differ && !environments.is_empty() {
            text.say(format!("As rendered for {}.", list_at_most(environments, 4)));
        }
        found.get_or_insert((*span, Markup::default())).1.section(text);
    }
    let &(view, _) = inside.first()?;
    with_help(found, FileView { file: view.host(), ..view }, offset)
}

fn with_help(
    mut found: Option<(Span, Markup)>,
    view: FileView,
    offset: u32,
) -> Option<(Span, Markup)> {
    for help in diagnostics::left_out(view, offset) {
        let here = view.file.span(offset as usize..offset as usize);
        let mut text = Markup::default();
        for (at, part) in help.split('`').enumerate() {
            _ = if at % 2 == 0 { text.text(part) } else { text.code(part) };
        }
        found.get_or_insert((here, Markup::default())).1.section(&text);
    }
    found
}

fn explanation(view: FileView, offset: u32) -> Option<(Span, Markup)> {
    let (span, item) =
        view.readers().take(MAX_READERS).find_map(|view| cursor::at(view, offset))?;
    if view.model.parsed.root.id == view.file.id || matches!(item, Item::Catalogued(_)) {
        return Some((span, describe(view, (span, item))?));
    }
    // An included file can mean something different to each process that reads it.
    let mut readings: Vec<(Markup, Vec<&str>)> = Vec::new();
    for view in view.readers().take(MAX_READERS) {
        let Some(text) = cursor::at(view, offset).and_then(|spot| describe(view, spot)) else {
            continue;
        };
        let reader = view.model.parsed.root.name();
        match readings.iter_mut().find(|(known, _)| *known == text) {
            Some((_, readers)) => readers.push(reader),
            None => readings.push((text, vec![reader])),
        }
    }
    let mut all = Markup::default();
    for (text, readers) in &mut readings {
        all.section(text.say(format!("As read through {}.", list_at_most(readers, 4))));
    }
    let others = view.readers().skip(MAX_READERS).count();
    if others > 0 {
        all.say(format!("Not shown: how it reads through {}.", count(others, "other file")));
    }
    (!readings.is_empty()).then_some((span, all))
}

fn describe(view: FileView, (span, item): Spot) -> Option<Markup> {
    let mut text = match item {
        Item::Scope(scope) => scope::root(view, scope),
        Item::Option { entry, switch } => scope::option(view, entry, switch),
        Item::Entry(entry) | Item::Table { entry, .. } => mapping::entry(view, entry),
        Item::Column { entry, side, name } => key::column(view, entry, side, name)?,
        Item::Macro { index, call } => macro_call(view, index, call),
        Item::Include(file) => include(view, file),
        Item::Catalogued(entry) => return Some(reference::entry(entry)),
    };
    if is_in_macro(&view.model.parsed, span) {
        text.say(format!("As the macro's first call, at {}, expands it.", view.place(span)));
    }
    Some(text)
}

fn macro_call(view: FileView, index: usize, call: Option<OriginId>) -> Markup {
    let (model, mut text) = (view.model, Markup::default());
    let definition = &model.parsed.macros[index];
    text.text("Macro ").code(signature::of_macro(definition).label);
    text.text(format!(", defined at {}.", view.place(definition.name_span)));
    let Some(call) = call else { return text };

    let expansion = expansion_text(&model.parsed, call);
    let mut lines: Vec<_> = expansion.trim().lines().take(MAX_MACRO_LINES + 1).collect();
    lines.iter_mut().skip(MAX_MACRO_LINES).for_each(|line| *line = "…");
    text.block(&lines.join("\n"));

    let is_from_call = |span: Span| {
        span.origin == call || model.parsed.trace(span).any(|step| step.site.origin == call)
    };
    let mut own = model
        .entries
        .keys()
        .filter(|&at| is_from_call(model.statement(model.entries[at].statement).span));
    if let (Some(only), None) = (own.next(), own.next()) {
        text.section(&mapping::entry(view, only));
    }
    text
}

/// Describes an included file, including the switches that it leaves set for the statements after
/// it.
fn include(view: FileView, file: FileId) -> Markup {
    let (model, mut text) = (view.model, Markup::default());
    let (included, is_in) = (&model.parsed.files[file], |at| model.statement(at).span.file == file);
    let folder = model.parsed.root.path.parent().unwrap_or(&included.path);
    text.strong(gglint_project::paths::relative(&included.path, folder));
    let mappings = model.entries.iter().filter(|entry| is_in(entry.statement)).count();
    let macros = model.parsed.macros.iter().filter(|it| it.span.file == file).count();
    text.say(format!(
        "It is read at this point, and holds {} and {}.",
        count(mappings, "mapping"),
        count(macros, "macro")
    ));
    for scope in model.scopes.iter().filter(|scope| scope.on != scope.switch.is_on_by_default()) {
        if is_in(scope.statement) && !scope.closed_by.is_some_and(is_in) {
            text.say("It leaves ").strong(scope.switch.keyword(scope.on));
            text.text(format!(" in force, {}.", scope::extent(view, scope)));
        }
    }
    text
}
