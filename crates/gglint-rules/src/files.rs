//! The files of a process, for the rules that search its raw text.

use gglint_source::{FileId, OriginId};
use gglint_syntax::{ExpansionKind, Parsed};
use rustc_hash::FxHashSet;

/// The root and each included file once, with the first include that reaches it.
pub(crate) fn files_with_origins(parsed: &Parsed) -> impl Iterator<Item = (FileId, OriginId)> {
    let included = parsed.expansions.iter().zip(1..).filter_map(|(expansion, number)| {
        let ExpansionKind::Include(file) = expansion.kind else { return None };
        Some((file, OriginId(number)))
    });
    let mut seen = FxHashSet::default();
    let files = [(parsed.root.id, OriginId::ROOT)].into_iter().chain(included);
    files.filter(move |(file, _)| seen.insert(*file))
}
