//! Finds the `[[files]]` entries that may match a path, without trying them all.

use std::path::Path;

use gglint_model::PatternIndex;
use gglint_names::{Name, Pattern};

use super::in_gitignore_syntax;

/// A pattern matches a path only if each of its parts matches the name of the file or of a folder
/// above it. So each pattern is filed under one of its parts.
#[derive(Debug, Default)]
pub(super) struct PathIndex(PatternIndex);

impl PathIndex {
    /// Adds a `.gitignore` pattern of the entry with this number.
    pub fn insert(&mut self, pattern: &str, entry: usize) {
        let pattern = in_gitignore_syntax(pattern);
        if pattern.starts_with('!') {
            return;
        }
        // Only the text before a class, an alternative or an escape is certain.
        let certain = match pattern.split_once(['[', '{', '\\']) {
            Some((before, _)) => format!("{before}*"),
            None => pattern.trim_end().to_owned(),
        };
        let parts = certain.split('/').filter(|part| !matches!(*part, "" | "."));
        let parts = parts.map(|part| Name::part(part, false));
        // The part that the fewest patterns share tells this one apart best.
        let crowding = |part: &Name| {
            let is_any = part.fixed_parts().all(str::is_empty);
            (is_any, self.0.candidates_by_table(part).take(MOST_COUNTED).count())
        };
        let table = parts.min_by_key(crowding).unwrap_or_else(|| Name::part("*", false));
        self.0.insert(&Pattern { container: None, schema: None, table }, entry);
    }

    /// The numbers, in order, of all the entries that match the path, and maybe of a few others.
    pub fn candidates(&self, path: &Path) -> Vec<usize> {
        let mut entries = Vec::new();
        for name in path {
            entries
                .extend(self.0.candidates_by_table(&Name::exact(&name.to_string_lossy(), false)));
        }
        entries.sort_unstable();
        entries.dedup();
        entries
    }
}

/// A part that this many patterns share is as bad a choice as any.
const MOST_COUNTED: usize = 64;

#[cfg(test)]
mod tests {
    use super::super::Patterns;
    use super::*;

    #[test]
    fn every_matching_entry_is_a_candidate() {
        let patterns = "d/r1.prm|d/r2.prm|./d/|/e/*.prm|**/r?.prm|*.prm |r[12].prm|{d,e}/x|d/**|\
                        d/{f/r1,x}.prm|.\\e\\r1.prm|*_7_*|größe*|**";
        let patterns: Vec<_> = patterns.split('|').map(String::from).collect();
        let mut index = PathIndex::default();
        patterns.iter().enumerate().for_each(|(at, pattern)| index.insert(pattern, at));
        let mut matches = 0;
        for path in "d/r1.prm d/f/r1.prm e/r1.prm e/x a_7_b/x größe.inc".split(' ') {
            let (root, path) = (Path::new("/p"), Path::new("/p").join(path));
            let candidates = index.candidates(&path);
            for (at, pattern) in patterns.iter().enumerate() {
                let compiled = Patterns::new("files", root, std::slice::from_ref(pattern));
                if compiled.is_ok_and(|it| it.matches(&path)) {
                    assert!(candidates.contains(&at), "{pattern} matches {}", path.display());
                    matches += 1;
                }
            }
            assert!(!candidates.contains(&1));
        }
        assert!(matches > 20);
    }
}
