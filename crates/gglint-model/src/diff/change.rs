//! One change to the replication of a table.

use std::cmp::Ordering;

use gglint_names::{TableName, Text};
use gglint_source::Span;

use crate::mapping::Model;
use crate::process::{Aspect, EntryId, Role};

#[derive(Clone, Debug)]
pub struct Change<'a> {
    /// The source table.
    pub table: TableName,
    /// True if `table` is a wildcard. It then stands for the selected tables that have no change of
    /// their own.
    pub is_wildcard: bool,
    pub target: Option<TableName>,
    pub role: Role,
    pub effect: Effect,
    pub old: Option<EntryVersion<'a>>,
    pub new: Option<EntryVersion<'a>>,
    /// False if the process has text that could not be compared, which may undo the change.
    pub is_certain: bool,
    /// False for a table that starts or stops in a reader whose trail does not hold it.
    pub may_arrive: bool,
    /// For a table that starts or stops in a writer, the Replicats that now apply it, or no longer do.
    pub replicats: Vec<Text>,
    /// Whether the statement is the same, and only what its trail holds has changed.
    pub(super) follows_from_feeder: bool,
}

/// The TABLE or MAP in one version.
#[derive(Clone, Copy, Debug)]
pub struct EntryVersion<'a> {
    pub model: &'a Model,
    /// The entry's position in the process.
    pub position: EntryId,
}

impl EntryVersion<'_> {
    pub fn span(&self) -> Span {
        self.model.map(&self.model.entries[self.position]).source.span
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Stopped,
    Started,
    Moved,
    /// A setting changed. A value is empty where nothing is set.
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

/// What the changes under one headline share. Headings that lose data sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading<'a> {
    Stopped,
    /// The text is a switch's new setting, and is empty for other aspects.
    Changed(Aspect, &'a str),
    Redefined,
    Moved,
    Started,
}

impl Effect {
    /// The spelling in JSON.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Stopped => "stopped",
            Self::Started => "started",
            Self::Moved => "moved",
            Self::Redefined { .. } => "definition",
            Self::Changed { aspect, .. } => aspect.id(),
        }
    }

    pub fn heading(&self) -> Heading<'_> {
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
    /// The new statement, or the old statement if it was removed.
    pub fn latest(&self) -> EntryVersion<'a> {
        self.new.or(self.old).expect("a change has an old or a new statement")
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        let place = |end: EntryVersion<'a>| (end.model.parsed.root.path.as_os_str(), end.position);
        self.section()
            .cmp(&other.section())
            .then_with(|| place(self.latest()).cmp(&place(other.latest())))
            .then_with(|| (self.is_wildcard, &self.table).cmp(&(other.is_wildcard, &other.table)))
            .then_with(|| self.old.map(place).cmp(&other.old.map(place)))
    }

    /// The key that groups changes under one headline.
    pub(super) fn section(&self) -> (bool, Heading<'_>, Option<Role>) {
        let heading = self.effect.heading();
        (
            !self.may_arrive,
            heading,
            Some(self.role)
                .filter(|_| !matches!(heading, Heading::Changed(..) | Heading::Redefined)),
        )
    }
}
