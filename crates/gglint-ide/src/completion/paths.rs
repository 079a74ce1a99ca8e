//! Completes the path after INCLUDE or OBEY.

use std::collections::BTreeMap;

use gglint_project::paths;

use super::{Candidate, Completer, Kind};

impl Completer<'_> {
    /// Offers what lies in the typed folder, seen from the file's own folder or from the one above,
    /// which is GoldenGate's home for a file in `dirprm`.
    pub(super) fn paths(&mut self) {
        let (workspace, file) = (self.view.workspace, &*self.view.file.path);
        let typed = self.typing.prefix.trim_start_matches(['"', '\'']);
        let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1));
        let Some(Ok((_, root))) = file.parent().map(|own| workspace.config_in(own)) else { return };
        let bases = file.ancestors().skip(1).take(2);
        let folders = bases.map(|base| paths::clean(&base.join(folder.replace('\\', "/"))));
        let (fs, mut found) = (workspace.system().fs(), BTreeMap::new());
        // A file outside the project would not be read.
        let listings = folders.filter(|it| it.starts_with(&root)).flat_map(|it| fs.read_dir(&it));
        for path in listings.flatten().filter(|path| path != file) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if !name.starts_with('.') && !name.ends_with('~') {
                let (slash, kind) =
                    if fs.is_dir(&path) { ("/", Kind::Folder) } else { ("", Kind::File) };
                found.insert(format!("{name}{slash}"), kind);
            }
        }
        self.replace_last(name.len());
        self.found.is_partial = true;
        self.found
            .candidates
            .extend(found.into_iter().map(|(name, kind)| Candidate::new(name, kind)));
    }
}
