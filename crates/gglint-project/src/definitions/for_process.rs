//! Chooses the files that define a process's tables.

use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Database, Text};
use gglint_tables::Side;

use super::{CommandPaths, FileList, SetKey};

/// The definitions files that one process has by itself. Each array is indexed by [`Side`].
#[derive(Clone, Debug, Default)]
pub(crate) struct DefinitionFiles {
    /// The files that the user names, or else the ones around the parameter file.
    pub lists: [FileList; 2],
    pub dialects: [Option<Database>; 2],
    /// The files that SOURCEDEFS and TARGETDEFS name, each after its path as written.
    pub named_in_file: [Vec<(Text, PathBuf)>; 2],
    /// The command files of the process's installation, which hold ADD TRANDATA.
    pub commands: Arc<CommandPaths>,
    /// Whether an option, or a `[[files]]` entry for this very file, names the source's definitions.
    pub has_own_source: bool,
}

impl DefinitionFiles {
    pub fn are_none(&self) -> bool {
        self.lists.iter().all(FileList::is_empty) && self.named_in_file.iter().all(Vec::is_empty)
    }

    /// The sets of both sides. `capture` is the Extract that feeds the process, if that is known.
    ///
    /// The source tables of a reader are the Extract's, so the Extract's definitions and logging
    /// come down the route with them.
    pub fn keys(&self, capture: Option<&Self>) -> [SetKey; 2] {
        let (source, target) = (Side::Source as usize, Side::Target as usize);
        let inherited = capture.filter(|it| !self.has_own_source && !it.lists[source].is_empty());
        let (owner, commands) = (inherited.unwrap_or(self), &capture.unwrap_or(self).commands);
        let key = |owner: &Self, side: usize, commands: &CommandPaths| {
            let named = self.named_in_file[side].iter().map(|(_, path)| path);
            (commands.added_to(&owner.lists[side]).with(named), owner.dialects[side])
        };
        [key(owner, source, commands), key(self, target, &self.commands)]
    }
}
