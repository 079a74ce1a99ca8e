//! Go to definition, references and highlights.

use gglint_model::{Model, Process, ScopeId, Switch};
use gglint_names::Pattern;
use gglint_rules::Site;
use gglint_rules::edits::outside_macros;
use gglint_source::Span;
use gglint_tables::Side;

use super::cursor::Item;
use super::macros::{self, Mentions, Named};
use super::{FileView, cursor};

/// The most tables of a wildcard to offer.
const MAX_TABLES: usize = 100;

pub fn definition(view: FileView, offset: u32) -> Vec<Site> {
    // The name may stand in a macro that nothing calls, so that no expansion leads from it.
    if let Some((_, named)) = macros::at(view, offset) {
        let declared = |view: FileView| match named {
            Named::Parameter(definition, index) => Some(definition.parameter_spans[index]),
            Named::Macro(name) => {
                let mut all = view.model.parsed.macros.iter();
                all.find(|it| macros::is_same(&it.name, name)).map(|it| it.name_span)
            }
        };
        return in_order(view.readers().filter_map(declared)).into_iter().map(Site::from).collect();
    }
    let mut all = Vec::new();
    for view in view.readers() {
        let found = cursor::at(view, offset).map(|(_, item)| defined_at(view, item));
        for site in found.into_iter().flatten() {
            let site = if let Site::Text(span) = site { span.written().into() } else { site };
            if !all.contains(&site) {
                all.push(site);
            }
        }
    }
    all
}

fn defined_at(view: FileView, item: Item) -> Vec<Site> {
    let model = view.model;
    let keyword = |statement| Site::from(model.statement(statement).keyword.span);
    match item {
        Item::Macro { index, .. } => vec![model.parsed.macros[index].name_span.into()],
        Item::Include(file) => vec![Span::new(file, 0..0).into()],
        Item::Table { entry, side } => {
            let tables = model.mappings_of(entry).filter_map(|mapping| mapping.definition(side));
            let places: Vec<_> =
                tables.take(MAX_TABLES).map(|table| (&table.place).into()).collect();
            if places.is_empty() { defined_at(view, Item::Entry(entry)) } else { places }
        }
        Item::Column { entry, side, name } => view
            .column(entry, side, name)
            .and_then(|(mapping, it)| Some(Site::Definition(mapping.table(side)?.place_of(it))))
            .into_iter()
            .collect(),
        // A MAP jumps to its HANDLECOLLISIONS switch, which users look for most. If that is not
        // set, it jumps to every switch that is.
        Item::Entry(entry) => {
            let set: Vec<_> = model.switches_set(&model.entries[entry]).collect();
            let collisions = set.iter().position(|(switch, _)| *switch == Switch::HandleCollisions);
            let set = collisions.map_or(&set[..], |at| &set[at..=at]);
            set.iter().filter_map(|(_, state)| Some(state.set_at?.into())).collect()
        }
        Item::Scope(scope) => {
            let scope = &model.scopes[shown_scope(model, scope)];
            [Some(scope.statement), scope.closed_by].into_iter().flatten().map(keyword).collect()
        }
        Item::Option { .. } | Item::Catalogued(_) => Vec::new(),
    }
}

/// Where the definitions declare the table that is named at an offset.
pub fn table_declarations(view: FileView, offset: u32) -> Vec<Site> {
    let item = cursor::at(view, offset).filter(|_| macros::at(view, offset).is_none());
    let Some((_, item @ Item::Table { entry, .. })) = item else { return Vec::new() };
    let is_declared = view.model.entries[entry].source.is_exact();
    let mut all = if is_declared { defined_at(view, item) } else { Vec::new() };
    all.retain(|site| matches!(site, Site::Definition(_)));
    all
}

/// The uses of a macro, a macro's parameter or a table, in every process of the report. For a table,
/// [`table_declarations`] has the declaration.
pub fn references(view: FileView, offset: u32, with_declaration: bool) -> Vec<Site> {
    if let Some((_, named)) = macros::at(view, offset) {
        let mut mentions = Mentions::of(view, &named);
        if !with_declaration {
            mentions.drop_declarations();
        }
        let spans = in_order(mentions.spans.iter().map(|&span| view.report.sources.in_host(span)));
        return spans.into_iter().map(Site::from).collect();
    }
    let Some((_, item @ Item::Table { .. })) = cursor::at(view, offset) else {
        return Vec::new();
    };
    let spans = view.workspace.search(view.report, |process| uses(view, item, process));
    // An include may have appeared on disk since the report.
    let spans = spans.into_iter().flatten().filter(|it| view.report.sources.get(it.file).is_some());
    in_order(spans).into_iter().map(Site::from).collect()
}

/// The spans in this file that are related to the item at an offset. For a switch, they are the
/// statements of its whole scope.
pub fn highlights(view: FileView, offset: u32) -> Vec<Span> {
    match macros::at(view, offset) {
        Some((_, Named::Macro(name))) => {
            return macros::in_file(&view.model.parsed, view.file, name);
        }
        Some((_, named)) => return Vec::from_iter(Mentions::of(view, &named).spans),
        None => {}
    }
    let Some((_, item)) = cursor::at(view, offset) else { return Vec::new() };
    let model = view.model;
    let spans = match item {
        Item::Scope(scope) => scope_spans(model, shown_scope(model, scope)),
        Item::Entry(entry) => {
            let scope = model.in_force(&model.entries[entry], Switch::HandleCollisions).scope;
            let scope = scope.filter(|&scope| model.scopes[scope].on);
            scope.map(|scope| scope_spans(model, scope)).unwrap_or_default()
        }
        _ => uses(view, item, model),
    };
    let is_scope = matches!(item, Item::Scope(_) | Item::Entry(_));
    let here = |span: Span| {
        if is_scope {
            view.span_in_file(span)
        } else {
            Some(span).filter(|it| it.file == view.file.id)
        }
    };
    in_order(spans.into_iter().filter_map(here))
}

/// The scope to show for a switch. A switch that only restores the default shows the scope that it
/// closes.
fn shown_scope(model: &Model, position: ScopeId) -> ScopeId {
    let own = &model.scopes[position];
    let closed =
        model.scopes.position(|it| it.switch == own.switch && it.closed_by == Some(own.statement));
    closed.filter(|_| own.on == own.switch.is_on_by_default()).unwrap_or(position)
}

fn scope_spans(model: &Model, position: ScopeId) -> Vec<Span> {
    let scope = &model.scopes[position];
    let switches =
        [scope.statement].into_iter().chain(scope.repeats.iter().copied()).chain(scope.closed_by);
    let mappings = model.governed_by(position).map(|entry| model.entries[entry].statement);
    switches.chain(mappings).map(|statement| model.statement(statement).span).collect()
}

/// Where `model` uses the table of `item`. The ids in `item` belong to the process of `view`.
fn uses(view: FileView, item: Item, model: &Process) -> Vec<Span> {
    let Item::Table { entry, side } = item else { return Vec::new() };
    let entry = &view.model.entries[entry];
    match (side, &entry.target) {
        (Side::Target, Some(target)) => mentions(model, &target.receiving(&entry.source)),
        _ => mentions(model, &entry.source),
    }
}

/// The sources, targets and excludes that can select a table.
fn mentions(model: &Process, table: &Pattern) -> Vec<Span> {
    let selects = |name: &Pattern| name.may_overlap(table) && !name.has_unknown();
    let mut spans = Vec::new();
    for entry in &model.entries {
        let map = || model.map(entry);
        if selects(&entry.source) {
            spans.push(map().source.span);
        }
        let target = entry.target.as_ref().filter(|target| selects(target));
        if target.is_some_and(|target| selects(&target.receiving(&entry.source))) {
            spans.extend(map().target.as_ref().map(|target| target.span));
        }
    }
    let excludes = model.excludes().iter().filter(|exclude| selects(&exclude.pattern));
    spans.extend(excludes.map(|exclude| model.statement(exclude.statement).span));
    spans.into_iter().map(|span| outside_macros(&model.parsed, span)).collect()
}

fn in_order(spans: impl Iterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<_> = spans.map(Span::written).collect();
    spans.sort_unstable();
    spans.dedup();
    spans
}
