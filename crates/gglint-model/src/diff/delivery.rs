//! A delivery is one statement sending one table, or one region of a wildcard, to a target.

use std::cell::OnceCell;

use gglint_names::{Database, Pattern};
use gglint_tables::Side;

use super::Renames;
use super::fingerprint::{RuleHashes, hash};
use crate::mapping::{KeyDescription, Mapping, Model};
use crate::process::{
    Aspect, EntryId, EntrySetting, MapEntry, Role, RuleLists, Switch, entry_settings_with,
};
use crate::summary::TableKey;
use crate::wording::joined;

/// A TABLE or MAP that applies.
pub(super) struct LiveStatement<'a> {
    pub model: &'a Model,
    pub position: EntryId,
    /// The position of the statement's process in the list of paired processes.
    pub process: usize,
    pub role: Role,
    pub renames: Renames<'a>,
    /// Hashes of the REPERRORs and the COLMATCHs in force.
    error_rules: u64,
    column_rules: u64,
    /// A hash of all the settings, which takes less memory than they do.
    fingerprint: OnceCell<u64>,
}

impl<'a> LiveStatement<'a> {
    /// The statements of one version of a process, in order.
    pub fn all(model: &'a Model, process: usize, renames: Renames<'a>) -> Vec<Self> {
        let hashes = RuleHashes::of(model, renames);
        let live = model.entries.iter_enumerated().filter(|(_, entry)| entry.is_live());
        let statements = live.filter_map(|(position, entry)| {
            Some(Self {
                model,
                position,
                process,
                role: model.role_for(entry)?,
                renames,
                error_rules: hashes.error_rules(position),
                column_rules: hashes.column_rules(position),
                fingerprint: OnceCell::new(),
            })
        });
        statements.collect()
    }

    pub fn entry(&self) -> &'a MapEntry {
        &self.model.entries[self.position]
    }

    pub fn is_broken(&self) -> bool {
        self.model.statement(self.entry().statement).is_broken
    }

    /// The settings of both statements, without the REPERRORs if those are the same.
    pub fn settings_beside(&self, other: &Self) -> [Vec<EntrySetting>; 2] {
        let lists = RuleLists { errors: self.error_rules != other.error_rules, columns: true };
        [self.settings(lists), other.settings(lists)]
    }

    /// The settings, without the switches that are set to their default.
    fn settings(&self, lists: RuleLists) -> Vec<EntrySetting> {
        let mut all = entry_settings_with(self.model, self.position, lists);
        all.retain(|it| !matches!(it.aspect, Aspect::Switch(own) if it.text == default(own)));
        all.iter_mut().for_each(|it| it.text = self.renames.text(std::mem::take(&mut it.text)));
        all
    }

    pub fn has_settings_of(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }

    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let others = self.settings(RuleLists { errors: false, columns: false });
            others.iter().fold(hash((self.error_rules, self.column_rules)), |above, setting| {
                hash((above, &setting.text))
            })
        })
    }
}

/// The text of all settings of one aspect. Empty if nothing is set.
pub(super) fn value(settings: &[EntrySetting], aspect: Aspect) -> String {
    let own = settings.iter().filter(|it| it.aspect == aspect);
    match (joined(own.map(|it| &it.text), ", "), aspect) {
        (text, Aspect::Switch(switch)) if text.is_empty() => default(switch).to_owned(),
        (text, _) => text,
    }
}

fn default(switch: Switch) -> &'static str {
    switch.keyword(switch.is_on_by_default())
}

/// Whether the delivered table is known to exist.
#[derive(Clone, Copy)]
pub(super) enum Presence<'a> {
    /// The statement names the table, or the definitions list it under the wildcard.
    Listed(Mapping<'a>),
    /// A wildcard selects the table, and nothing says whether the table exists.
    Possible,
    /// A wildcard would select the table, but the definitions show that it does not exist.
    Absent,
}

#[derive(Clone, Copy)]
pub(super) struct Delivery<'s, 'a> {
    pub statement: &'s LiveStatement<'a>,
    pub presence: Presence<'a>,
}

/// The database whose letter case applies to a mapping's name on a side.
pub(super) fn database(mapping: &Mapping, side: Side) -> Database {
    mapping.definition(side).map_or_else(|| mapping.model.database(side), |table| table.database)
}

impl<'a> Delivery<'_, 'a> {
    pub fn listed(&self) -> Option<Mapping<'a>> {
        match self.presence {
            Presence::Listed(mapping) => Some(mapping),
            _ => None,
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.presence, Presence::Absent)
    }

    /// Whether the statement's trail may hold the table.
    pub fn may_arrive(&self, source: &Pattern) -> bool {
        let LiveStatement { model, renames, .. } = *self.statement;
        let name = renames.as_written(source, &self.statement.entry().source);
        model.upstream.supply(&TableKey::new(&name, None)).may_arrive()
    }

    pub fn mapping<'m>(&self, source: &'m Pattern) -> Mapping<'m>
    where
        'a: 'm,
    {
        let LiveStatement { model, position, .. } = *self.statement;
        self.listed().unwrap_or_else(|| Mapping::undefined(model, position, source))
    }

    /// The target in canonical form. A plain TABLE keeps the source's name.
    pub fn target(&self, source: &Pattern) -> Pattern {
        let Some(target) = &self.statement.entry().target else { return source.clone() };
        self.statement
            .renames
            .canonical(target, database(&self.mapping(source), Side::Target))
            .receiving(source)
    }

    pub fn key(&self, source: &Pattern) -> KeyDescription {
        KeyDescription::from(&self.mapping(source).key_in_use().1)
    }
}
