//! The ways that one version sends a table, or a piece of a wildcard, to its targets.

use std::cell::OnceCell;

use gglint_names::{Database, Pattern, TableName, Text, upper};
use gglint_tables::Side;

use super::region::canonical;
use super::setting::{Aspect, Role, Setting, settings};
use crate::model::{KeyChoice, MapEntry, Mapping, Model, Switch};
use crate::wording::joined;

/// A TABLE or MAP that applies.
pub(super) struct Statement<'a> {
    pub model: &'a Model,
    pub position: usize,
    /// The position of its process among the pairs.
    pub process: usize,
    pub role: Role,
    settings: OnceCell<Vec<Setting>>,
}

impl<'a> Statement<'a> {
    pub fn new(model: &'a Model, position: usize, process: usize) -> Option<Self> {
        let entry = &model.entries[position];
        let role = Role::of(model, entry).filter(|_| entry.is_live())?;
        Some(Self { model, position, process, role, settings: OnceCell::new() })
    }

    pub fn entry(&self) -> &'a MapEntry {
        &self.model.entries[self.position]
    }

    pub fn is_broken(&self) -> bool {
        self.model.statement(self.entry().statement).is_broken
    }

    /// Without the switches that are set to their default.
    pub fn settings(&self) -> &[Setting] {
        self.settings.get_or_init(|| {
            let mut all = settings(self.model, self.position);
            all.retain(|it| !matches!(it.aspect, Aspect::Switch(own) if it.text == default(own)));
            all
        })
    }

    pub fn has_settings_of(&self, other: &Self) -> bool {
        self.settings().iter().map(|it| &it.text).eq(other.settings().iter().map(|it| &it.text))
    }

    /// Empty if nothing is set.
    pub fn value(&self, aspect: Aspect) -> String {
        let own = self.settings().iter().filter(|it| it.aspect == aspect);
        match (joined(own.map(|it| &it.text), ", "), aspect) {
            (text, Aspect::Switch(switch)) if text.is_empty() => default(switch).to_owned(),
            (text, _) => text,
        }
    }
}

fn default(switch: Switch) -> &'static str {
    switch.keyword(switch.is_on_by_default())
}

#[derive(Clone, Copy)]
pub(super) enum Presence<'a> {
    /// The statement names the table, or the definitions list it under the wildcard.
    Listed(Mapping<'a>),
    /// A wildcard selects it, and nothing says whether it exists.
    Possible,
    /// A wildcard would select it, but the definitions show that it does not exist.
    Absent,
}

#[derive(Clone, Copy)]
pub(super) struct Route<'s, 'a> {
    pub statement: &'s Statement<'a>,
    pub presence: Presence<'a>,
}

/// The database whose letter case applies to a mapping's name on a side.
pub(super) fn database(mapping: &Mapping, side: Side) -> Database {
    mapping.definition(side).map_or_else(|| mapping.model.database(side), |table| table.database)
}

#[derive(Clone, Debug)]
pub(super) struct Key {
    pub choice: KeyChoice,
    columns: Vec<Text>,
    left_out: Vec<Text>,
}

impl<'a> Route<'_, 'a> {
    pub fn mapping(&self) -> Option<Mapping<'a>> {
        match self.presence {
            Presence::Listed(mapping) => Some(mapping),
            _ => None,
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.presence, Presence::Absent)
    }

    /// For comparing. A plain TABLE keeps the source's name.
    pub fn target(&self, source: &Pattern) -> Pattern {
        let Some(target) = &self.statement.entry().target else { return source.clone() };
        let own = || self.statement.model.database(Side::Target);
        let database = self.mapping().map_or_else(own, |it| database(&it, Side::Target));
        canonical(target, database).receiving(source)
    }

    pub fn target_name(&self, source: &Pattern) -> Option<TableName> {
        let Statement { model, .. } = self.statement;
        let written = self.statement.entry().target.as_ref()?;
        let unlisted = || Some(written.receiving(source).folded(model.database(Side::Target)));
        self.mapping().map_or_else(unlisted, |mapping| mapping.target_name())
    }

    /// The key on the side that the process logs in to, or else the source's.
    pub fn key(&self) -> Key {
        let Statement { model, .. } = self.statement;
        let Some(mapping) = self.mapping() else {
            let keycols = model.map(self.statement.entry()).columns("KEYCOLS");
            let fold =
                |it: &gglint_syntax::ColumnName| it.name.folded(model.database(model.own_side()));
            return Key {
                choice: keycols.map_or(KeyChoice::Unknown, |_| KeyChoice::KeyCols),
                columns: keycols.into_iter().flatten().map(fold).collect(),
                left_out: Vec::new(),
            };
        };
        let own =
            Some(mapping.key(model.own_side())).filter(|it| it.choice() != KeyChoice::Unknown);
        let key = own.unwrap_or_else(|| mapping.key(Side::Source));
        let left_out = key.left_out().map(|column| column.name.clone()).collect();
        Key { choice: key.choice(), columns: key.columns(), left_out }
    }
}

/// The order and the letter case of the columns do not count.
impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        let sorted = |names: &[Text]| {
            let mut names: Vec<_> = names.iter().map(|name| upper(name)).collect();
            names.sort_unstable();
            names
        };
        let same = |a: &[Text], b: &[Text]| a == b || sorted(a) == sorted(b);
        self.choice == other.choice
            && same(&self.columns, &other.columns)
            && same(&self.left_out, &other.left_out)
    }
}

impl Key {
    pub fn text(&self) -> String {
        match self.choice {
            KeyChoice::Unknown => "the table's own key".to_owned(),
            choice => super::key_text(choice, &self.columns, &self.left_out),
        }
    }
}
