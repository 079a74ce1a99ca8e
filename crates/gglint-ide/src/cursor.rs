//! Finds what is under the cursor.

use gglint_catalog::{self as catalog, Entry, Match};
use gglint_model::{EntryId, Model, ScopeId, StatementId, Switch};
use gglint_names::{Name, is_one_of, upper};
use gglint_source::{FileId, OriginId, Span};
use gglint_syntax::{Clause, ClauseKind, ExpansionKind, ExprKind, RawKind, Statement, raw_tokens};
use gglint_tables::Side;

use super::FileView;

/// Something that a hover, a jump or a semantic token can be about.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    /// A switch on a line of its own, which opens or repeats this scope.
    Scope(ScopeId),
    /// A switch as an option of one TABLE or MAP.
    Option {
        entry: EntryId,
        switch: Switch,
    },
    /// Any part of a TABLE or MAP that no other variant describes.
    Entry(EntryId),
    Table {
        entry: EntryId,
        side: Side,
    },
    Column {
        entry: EntryId,
        side: Side,
        name: &'a Name,
    },
    /// A macro's name where it is defined, or a call of it.
    Macro {
        index: usize,
        call: Option<OriginId>,
    },
    Include(FileId),
    /// A parameter, option, function or keyword that the catalogue describes.
    Catalogued(&'static Entry),
}

pub type Spot<'a> = (Span, Item<'a>);

/// The item with the shortest span at an offset.
pub fn at(view: FileView<'_>, offset: u32) -> Option<Spot<'_>> {
    let (model, file) = (view.model, view.file.id);
    // Where two items touch, the cursor is on the item that follows it.
    let rank = |span: Span| (span.end == offset, span.end - span.start);
    let mut best: Option<Spot> = None;
    let mut offer = |span: Span, item| {
        if span.touches(file, offset) && best.is_none_or(|(known, _)| rank(span) < rank(known)) {
            best = Some((span, item));
        }
    };
    macros_and_includes(model, &mut offer);
    let in_macro = model.parsed.macros.iter().any(|it| it.body.touches(file, offset));
    for (position, statement) in model.parsed.statements.iter_enumerated() {
        // A macro's body may supply the options of a statement that stands elsewhere.
        if in_macro || statement.span.touches(file, offset) {
            items(model, position, &mut offer);
        }
    }
    best.or_else(|| in_macro.then(|| catalogue_word_at(view, offset))?)
}

fn macros_and_includes<'a>(model: &'a Model, visit: &mut impl FnMut(Span, Item<'a>)) {
    for (index, definition) in model.parsed.macros.iter().enumerate() {
        visit(definition.name_span, Item::Macro { index, call: None });
    }
    for (expansion, id) in model.parsed.expansions.iter().zip(1..) {
        let item = match expansion.kind {
            ExpansionKind::Macro(index) => Item::Macro { index, call: Some(OriginId(id)) },
            ExpansionKind::Include(file) => Item::Include(file),
        };
        visit(expansion.site, item);
    }
}

/// Visits every item in a statement.
pub fn items<'a>(model: &'a Model, position: StatementId, visit: &mut impl FnMut(Span, Item<'a>)) {
    let statement = model.statement(position);
    let entry = model.entries.binary_search_by_key(&position, |entry| entry.statement);
    let (Some(map), Ok(entry)) = (statement.mapping(), entry) else {
        return parameter(statement, model.scope_at(position), visit);
    };
    visit(statement.span, Item::Entry(entry));
    visit(statement.keyword.span, Item::Entry(entry));
    visit(map.source.span, Item::Table { entry, side: Side::Source });
    if let Some(target) = &map.target {
        visit(target.span, Item::Table { entry, side: Side::Target });
    }
    map.clauses.iter().for_each(|it| clause(it, entry, model.own_side(), visit));
}

fn parameter<'a>(
    statement: &Statement,
    scope: Option<ScopeId>,
    visit: &mut impl FnMut(Span, Item<'a>),
) {
    let Some(known) = catalog::parameter(statement.name()) else { return };
    visit(statement.keyword.span, scope.map_or(Item::Catalogued(known), Item::Scope));
    keywords(&known.check(statement.keyword.span, statement.args()), known, visit);
}

fn keywords<'a, A>(
    found: &Match<A>,
    owner: &'static Entry,
    visit: &mut impl FnMut(Span, Item<'a>),
) {
    let mut latest = owner;
    for keyword in &found.keywords {
        latest = keyword.option.unwrap_or(latest);
        visit(keyword.span, Item::Catalogued(latest));
    }
}

fn clause<'a>(
    clause: &'a Clause,
    entry: EntryId,
    own: Side,
    visit: &mut impl FnMut(Span, Item<'a>),
) {
    let known = catalog::mapping_option(&clause.keyword.text);
    if let Some(known) = known {
        let switch = Switch::named(&clause.keyword.text);
        let item =
            switch.map_or(Item::Catalogued(known), |(switch, _)| Item::Option { entry, switch });
        visit(clause.keyword.span, item);
        keywords(&known.check_clause(clause), known, visit);
    }
    match &clause.kind {
        ClauseKind::Columns(columns) => {
            let side = if clause.keyword.text == "KEYCOLS" { own } else { Side::Source };
            columns
                .iter()
                .for_each(|it| visit(it.span, Item::Column { entry, side, name: &it.name }));
        }
        ClauseKind::ColMap { use_defaults, entries } => {
            if let Some((span, known)) = use_defaults.zip(known) {
                visit(span, Item::Catalogued(known.option("USEDEFAULTS").unwrap_or(known)));
            }
            for column in entries.iter().map(|it| &it.target) {
                visit(column.span, Item::Column { entry, side: Side::Target, name: &column.name });
            }
        }
        _ => {}
    }
    clause.walk(&mut |expression| match &expression.kind {
        ExprKind::Name(name) => {
            visit(expression.span, Item::Column { entry, side: Side::Source, name });
        }
        ExprKind::Path(parts)
            if parts.len() == 2 && is_one_of(&parts[0].text, &["BEFORE", "AFTER"]) =>
        {
            visit(expression.span, Item::Column { entry, side: Side::Source, name: &parts[1] });
        }
        ExprKind::Call { function, args } => {
            if let Some(known) = catalog::function(&function.text) {
                visit(function.span, Item::Catalogued(known));
                keywords(&known.check_call(function.span, args.as_deref()), known, visit);
            }
        }
        _ => {}
    });
}

/// Looks the word up in the catalogue. This serves the body of a macro that nothing calls, which
/// belongs to no statement.
fn catalogue_word_at(view: FileView<'_>, offset: u32) -> Option<Spot<'_>> {
    let token = raw_tokens(view.file).find(|token| token.span.end > offset)?;
    let is_name = matches!(token.kind, RawKind::Word | RawKind::Function);
    let name = upper(view.file.slice(token.span));
    let known = catalog::parameter(&name).or(catalog::mapping_option(&name));
    let known =
        known.or(catalog::function(&name)).filter(|_| is_name && token.span.start <= offset)?;
    Some((token.span, Item::Catalogued(known)))
}
