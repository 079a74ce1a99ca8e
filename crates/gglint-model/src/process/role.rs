//! Whether a process captures changes, forwards them or applies them.

use gglint_catalog::{Mode, ProcessKind};

use super::{MapEntry, Process, Switch};

/// What a process does with a table, in the order in which a change passes through the roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// An Extract reads the changes from the database.
    Capture,
    /// A pump copies the changes from one trail to another.
    Forward,
    /// A Replicat writes the changes to the target.
    Apply,
}

impl Role {
    pub fn participle(self) -> &'static str {
        ["captured", "forwarded", "applied"][self as usize]
    }
}

impl Process {
    /// `None` for a file that moves no rows, such as Manager's or DEFGEN's.
    pub fn role(&self) -> Option<Role> {
        match self.kind? {
            ProcessKind::Replicat => Some(Role::Apply),
            ProcessKind::Extract if self.modes.has(Mode::Pump) => Some(Role::Forward),
            ProcessKind::Extract => Some(Role::Capture),
            _ => None,
        }
    }

    /// The role for one entry. PASSTHRU makes any Extract forward the tables below it.
    pub fn role_for(&self, entry: &MapEntry) -> Option<Role> {
        match self.role()? {
            Role::Capture if self.is_on(entry, Switch::PassThru) => Some(Role::Forward),
            role => Some(role),
        }
    }

    /// Whether an Extract that is taken to capture could also be a pump. Both can log in and write
    /// only remote trails.
    pub(crate) fn may_be_pump(&self) -> bool {
        let reads_log = self.modes.iter().next().is_some()
            || self.named("TRANLOGOPTIONS").chain(self.named("DDL")).next().is_some()
            || self.trails.iter().any(|trail| !trail.is_remote);
        self.role() == Some(Role::Capture) && !reads_log
    }
}
