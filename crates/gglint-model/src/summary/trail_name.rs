//! Compares the names of trails, which two hosts may spell differently.

/// The last part of a trail's path, which is all that two hosts are sure to agree on.
pub fn trail_prefix(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether one path ends with the other, as `/u01/ogg/dirdat/aa` ends with `./dirdat/aa`.
pub fn may_be_same_trail(a: &str, b: &str) -> bool {
    fn parts_from_end(path: &str) -> impl Iterator<Item = &str> {
        let parts = path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        parts.take_while(|part| *part != ".." && !has_variable(part))
    }
    trail_prefix(a) == trail_prefix(b)
        && parts_from_end(a).zip(parts_from_end(b)).all(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// Whether a script or a template fills in some of the text.
pub fn has_variable(text: &str) -> bool {
    text.contains(['$', '{', '%', '<'])
}
