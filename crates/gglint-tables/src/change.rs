//! What a statement does to a table.

use std::sync::Arc;

use gglint_names::{TableName, Text};
use smallvec::SmallVec;

use crate::capacity::Repertoire;
use crate::column::Declared;
use crate::logging::LogGroup;
use crate::{Column, ForeignKey, Index, Place, ReplicaIdentity};

pub(crate) type Names = SmallVec<[Text; 1]>;

#[derive(Clone, Debug)]
pub(crate) enum Change {
    AddColumn(Column),
    EditColumn(ColumnEdit),
    RenameColumn(Text, Text),
    DropColumn(Text),
    /// MySQL's `CONVERT TO CHARACTER SET`.
    ConvertText(Repertoire),
    AddIndex(Index, Names),
    /// PostgreSQL's `PRIMARY KEY USING INDEX name`.
    Promote(Index, Text),
    AddForeignKey(ForeignKey, Names),
    SetState(Target, State),
    RenameKey(Target, Text),
    DropKey {
        target: Target,
        with_index: bool,
    },
    Log(LogGroup, Place),
    StopLogging(LogGroup),
    Partition,
    AttachTo(TableName),
    SetReplicaIdentity(ReplicaIdentity),
    /// A change that could not be read. The text says why the table is now unknown.
    Unknown(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct ColumnEdit {
    pub name: Text,
    /// The new type, with the line and the offset of the column's name.
    pub declared: Option<(Arc<Declared>, u32, u16)>,
    pub set: u16,
    pub clear: u16,
}

/// The keys or indexes that a statement refers to.
#[derive(Clone, Debug)]
pub(crate) enum Target {
    Constraint(Text),
    Index(Text),
    Primary,
    Unique(Names),
    AllForeignKeys,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    pub enabled: Option<bool>,
    pub validated: Option<bool>,
    pub deferrable: Option<bool>,
    pub visible: Option<bool>,
}

impl State {
    pub fn apply_to(self, index: &mut Index) {
        index.enabled = self.enabled.unwrap_or(index.enabled);
        // ENABLE implies VALIDATE, and DISABLE implies NOVALIDATE.
        index.validated = self.validated.or(self.enabled).unwrap_or(index.validated);
        index.deferrable = self.deferrable.unwrap_or(index.deferrable);
        index.visible = index.is_constraint() || self.visible.unwrap_or(index.visible);
    }

    pub fn apply_to_foreign(self, key: &mut ForeignKey) {
        key.enabled = self.enabled.unwrap_or(key.enabled);
        key.deferrable = self.deferrable.unwrap_or(key.deferrable);
    }
}

impl Change {
    pub fn adds_unique_key(&self) -> bool {
        matches!(self, Self::AddIndex(index, _) | Self::Promote(index, _) if index.is_unique())
    }

    /// Whether the change may remove something, so that its order among other changes matters.
    pub fn removes(&self) -> bool {
        match self {
            Self::SetState(_, state) => {
                [state.enabled, state.validated, state.visible].contains(&Some(false))
            }
            Self::SetReplicaIdentity(identity) => !identity.is_supported(),
            Self::EditColumn(edit) => edit.clear != 0,
            Self::DropColumn(_) | Self::DropKey { .. } | Self::StopLogging(_) => true,
            Self::RenameColumn(..) | Self::RenameKey(..) | Self::Unknown(_) => true,
            _ => false,
        }
    }
}
