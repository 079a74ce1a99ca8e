//! The rows that every format of `explain` prints.

use gglint_model::{EntryId, Fate, Mapping, Model, Role, Switch};
use gglint_names::Pattern;
use gglint_source::Span;

/// One line of the output: a mapping, or a statement that never applies.
pub(super) struct Row<'a> {
    pub model: &'a Model,
    pub position: EntryId,
    pub subject: Subject<'a>,
    pub fate: Fate,
}

pub(super) enum Subject<'a> {
    InEffect(Mapping<'a>),
    /// The source of a statement that never applies, or one table of a wildcard.
    Named(Box<Pattern>),
}

impl<'a> Row<'a> {
    pub fn in_effect(model: &'a Model, mapping: Mapping<'a>) -> Self {
        let Mapping { position, entry, .. } = mapping;
        Self { model, position, subject: Subject::InEffect(mapping), fate: entry.fate }
    }

    pub fn named(model: &'a Model, position: EntryId, source: Pattern, fate: Fate) -> Self {
        Self { model, position, subject: Subject::Named(source.into()), fate }
    }

    pub fn all_of(model: &'a Model) -> impl Iterator<Item = Self> {
        model.entries.iter_enumerated().flat_map(move |(position, entry)| {
            let dead = (!entry.is_live())
                .then(|| Self::named(model, position, entry.source.clone(), entry.fate));
            model.mappings_of(position).map(move |it| Self::in_effect(model, it)).chain(dead)
        })
    }

    pub fn mapping(&self) -> Mapping<'_> {
        match &self.subject {
            Subject::InEffect(mapping) => *mapping,
            Subject::Named(source) => Mapping::undefined(self.model, self.position, source),
        }
    }

    pub fn role(&self) -> Option<Role> {
        self.model.role_for(&self.model.entries[self.position])
    }

    pub fn is_keyless(&self) -> bool {
        self.mapping().key_risk().is_keyless()
    }

    /// An exceptions map does not count, because its table is already counted under the main MAP.
    pub fn handles_collisions(&self) -> bool {
        let mapping = self.mapping();
        mapping.is_on(Switch::HandleCollisions) && !self.model.is_exceptions_map(mapping.entry)
    }

    /// The exclude or the earlier statement that takes this row's tables.
    pub fn taken_at(&self) -> Option<Span> {
        let model = self.model;
        match self.fate {
            Fate::Applies | Fate::Repeats(_) => None,
            Fate::Shadowed(winner) => Some(model.map(&model.entries[winner]).source.span),
            Fate::Excluded(at) => Some(model.statement(model.excludes()[at].statement).span),
        }
    }
}
