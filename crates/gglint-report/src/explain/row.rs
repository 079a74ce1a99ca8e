//! The rows that every format of `explain` prints.

use std::ops::Deref;

use gglint_model::{Fate, Leg, Model, Role, Switch};
use gglint_names::Pattern;

/// One line of the output: a mapping, or a statement that never applies.
pub(super) struct Row<'a> {
    leg: Leg<'a>,
    pub fate: Fate,
}

impl<'a> Deref for Row<'a> {
    type Target = Leg<'a>;

    fn deref(&self) -> &Leg<'a> {
        &self.leg
    }
}

impl<'a> Row<'a> {
    pub fn new(leg: Leg<'a>) -> Self {
        Self { fate: leg.fate(), leg }
    }

    pub fn all_of(model: &'a Model) -> impl Iterator<Item = Self> {
        model.entries.iter_enumerated().flat_map(move |(position, entry)| {
            let dead =
                (!entry.is_live()).then(|| Leg::named(model, position, entry.source.clone()));
            model.mappings_of(position).map(Leg::of).chain(dead).map(Self::new)
        })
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
}

/// Whether a name with a wildcard may select the statement's source or its target.
pub(super) fn is_selected(leg: &Leg, tables: &Pattern) -> bool {
    tables.may_overlap(leg.source()) || tables.may_overlap(&leg.output())
}
