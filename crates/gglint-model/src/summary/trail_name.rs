//! Compares the names of trails, which two hosts may spell differently.

use gglint_names::ascii_caseless_hash;
use smallvec::{SmallVec, smallvec};

use super::hash;

/// The last part of a trail's path, which is all that two hosts are sure to agree on.
pub fn trail_prefix(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether one path ends with the other, as `/u01/ogg/dirdat/aa` ends with `./dirdat/aa`.
pub fn may_be_same_trail(a: &str, b: &str) -> bool {
    trail_prefix(a) == trail_prefix(b)
        && parts_from_end(a).zip(parts_from_end(b)).all(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// The parts of a path that are certain, the last one first.
fn parts_from_end(path: &str) -> impl Iterator<Item = &str> {
    let parts = path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.take_while(|part| *part != ".." && !has_variable(part))
}

/// A hash of each end of a path, from the shortest to the whole path. If [`may_be_same_trail`] holds
/// for two paths, the last hash of one is among the hashes of the other.
pub(crate) fn path_ends(path: &str) -> SmallVec<[u64; 6]> {
    let mut ends: SmallVec<[u64; 6]> = smallvec![hash(trail_prefix(path))];
    for part in parts_from_end(path) {
        ends.push(hash((ends.last(), ascii_caseless_hash(part.as_bytes()))));
    }
    ends
}

/// Whether a script or a template fills in some of the text.
pub fn has_variable(text: &str) -> bool {
    text.contains(['$', '{', '%', '<'])
}
