//! One difference, and the words for a run of like ones.

use std::cmp::Ordering;

use gglint_names::TableName;
use gglint_source::Span;

use crate::mapping::Model;
use crate::process::{Aspect, EntryId, Role, Switch};
use crate::wording::{agree, count};

#[derive(Clone, Debug)]
pub struct Change<'a> {
    /// The source.
    pub table: TableName,
    /// It stands for the tables that it selects and that have no line of their own.
    pub is_wildcard: bool,
    pub target: Option<TableName>,
    pub role: Role,
    pub effect: Effect,
    pub old: Option<End<'a>>,
    pub new: Option<End<'a>>,
    /// False if the process has text that could not be compared, which may undo it.
    pub is_certain: bool,
}

/// The TABLE or MAP in one version.
#[derive(Clone, Copy, Debug)]
pub struct End<'a> {
    pub model: &'a Model,
    /// The entry's position in the process.
    pub position: EntryId,
}

impl End<'_> {
    pub fn span(&self) -> Span {
        self.model.map(&self.model.entries[self.position]).source.span
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Stopped,
    Started,
    Moved,
    /// A value is empty where nothing is set.
    Changed {
        aspect: Aspect,
        old: String,
        new: String,
    },
    /// The columns that differ between the definitions, as each version has them.
    Redefined {
        old: String,
        new: String,
    },
}

/// What the changes under one headline share. Those that lose data sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading<'a> {
    Stopped,
    /// With a switch's new setting.
    Changed(Aspect, &'a str),
    Redefined,
    Moved,
    Started,
}

impl Effect {
    /// Its spelling in JSON.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Stopped => "stopped",
            Self::Started => "started",
            Self::Moved => "moved",
            Self::Redefined { .. } => "definition",
            Self::Changed { aspect, .. } => aspect.id(),
        }
    }

    pub(super) fn heading(&self) -> Heading<'_> {
        match self {
            Self::Stopped => Heading::Stopped,
            Self::Started => Heading::Started,
            Self::Moved => Heading::Moved,
            Self::Redefined { .. } => Heading::Redefined,
            Self::Changed { aspect: aspect @ Aspect::Switch(_), new, .. } => {
                Heading::Changed(*aspect, new)
            }
            Self::Changed { aspect, .. } => Heading::Changed(*aspect, ""),
        }
    }
}

impl<'a> Change<'a> {
    /// The new statement, or else the one that is gone.
    pub fn latest(&self) -> End<'a> {
        self.new.or(self.old).expect("a change has an old or a new statement")
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        let place = |end: End<'a>| (end.model.parsed.root.path.as_os_str(), end.position);
        self.section()
            .cmp(&other.section())
            .then_with(|| place(self.latest()).cmp(&place(other.latest())))
            .then_with(|| (self.is_wildcard, &self.table).cmp(&(other.is_wildcard, &other.table)))
            .then_with(|| self.old.map(place).cmp(&other.old.map(place)))
    }

    /// Changes that agree in this share a headline.
    pub(super) fn section(&self) -> (Heading<'_>, Option<Role>) {
        let heading = self.effect.heading();
        (
            heading,
            Some(self.role)
                .filter(|_| !matches!(heading, Heading::Changed(..) | Heading::Redefined)),
        )
    }
}

/// Such as `41 more tables now have collision handling`, for one of
/// [`super::Comparison::sections`].
pub fn headline(changes: &[Change]) -> String {
    let Some(first) = changes.first() else { return String::new() };
    let names: rustc_hash::FxHashSet<_> =
        changes.iter().map(|it| (&it.table, it.is_wildcard)).collect();
    let wildcards = names.iter().filter(|(_, is_wildcard)| *is_wildcard).count();
    let tables = names.len() - wildcards;
    let subject = |more: &str| {
        let (named, wide) = (count(tables, &format!("{more}table")), count(wildcards, "wildcard"));
        match (tables, wildcards) {
            (_, 0) => named,
            (0, _) => format!("The tables under {wide}"),
            _ => format!("{named} and those under {wide}"),
        }
    };
    let verb = |one, many| agree(tables + 2 * wildcards, one, many);
    let (all, has, done) = (subject(""), verb("has", "have"), first.role.participle());
    let noun = match first.effect.heading() {
        Heading::Stopped => return format!("{all} {} being {done}", verb("stops", "stop")),
        Heading::Started => return format!("{all} {} being {done}", verb("starts", "start")),
        Heading::Moved => {
            let process = ["Extract", "pump", "Replicat"][first.role as usize];
            return format!("{all} {} to another {process}", verb("moves", "move"));
        }
        Heading::Changed(Aspect::Switch(Switch::HandleCollisions), new) => {
            return match new.strip_prefix("HANDLECOLLISIONS") {
                Some("") => format!("{} now {has} collision handling", subject("more ")),
                Some(threads) => format!("{all} now {has} collision handling{threads}"),
                None => format!("{all} no longer {has} collision handling"),
            };
        }
        Heading::Changed(Aspect::Switch(_), new) => return format!("{all} now {has} {new}"),
        Heading::Changed(Aspect::Target, _) => "a different target",
        Heading::Changed(Aspect::Key, _) => "a different key",
        Heading::Changed(Aspect::Filter, _) => "a different filter",
        Heading::Changed(Aspect::Columns, _) => "a different column map",
        Heading::Redefined => "different columns in the definitions",
        Heading::Changed(Aspect::ErrorRules, _) => "different REPERROR rules",
        Heading::Changed(Aspect::Options, _) => "different options",
        Heading::Changed(Aspect::Trail, _) => "a different trail",
        Heading::Changed(Aspect::Login, _) => "a different login",
    };
    format!("{all} {has} {noun}")
}
