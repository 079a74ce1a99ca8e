//! The process groups that a command file declares.

use gglint_names::Text;

/// A process group, as ADD EXTRACT or ADD REPLICAT declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// The group's name in upper case.
    pub name: Text,
    pub mode: GroupMode,
    /// True for INTEGRATED. It is separate from `mode` because a parallel Replicat can be
    /// integrated too.
    pub integrated: bool,
    /// The trail that the group reads, as written.
    pub reads: Option<Text>,
    /// The PARAMS path, as written.
    pub params: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupMode {
    Classic,
    Integrated,
    Parallel,
    Coordinated,
    Pump,
    InitialLoad,
}
