//! Recognises migrations, whose order is known, and their undo scripts.

use std::path::Path;

use crate::file::lower_case_name;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Migration<'a> {
    pub folder: &'a Path,
    pub version: Vec<u128>,
}

/// `V2_1__x.sql`, `002_x.sql` and `20260103120000_x/migration.sql` have versions.
pub(crate) fn migration(path: &Path) -> Option<Migration<'_>> {
    let name = lower_case_name(path);
    let is_unnamed = matches!(name.as_str(), "up.sql" | "migration.sql");
    let path = if is_unnamed { path.parent()? } else { path };
    let name = lower_case_name(path);
    let numbers = name.strip_prefix('v').unwrap_or(&name).split(['_', '.', '-', ' ']);
    let version: Vec<_> = numbers.map_while(|number| number.parse().ok()).collect();
    (!version.is_empty()).then_some(Migration { folder: path.parent()?, version })
}

/// Flyway's `U2__x.sql`, and `002_x.down.sql` and the like, undo a migration.
pub(crate) fn is_undo(path: &Path) -> bool {
    let name = lower_case_name(path);
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let is_flyway = stem.contains("__")
        && stem
            .strip_prefix('u')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_undo_word = |word: &str| matches!(word, "down" | "undo" | "rollback" | "revert");
    let is_marked = stem.rsplit('.').next().is_some_and(is_undo_word)
        || (!stem.contains("__")
            && migration(path).is_some()
            && stem.rsplit(['_', '-']).next().is_some_and(is_undo_word));
    is_flyway
        || is_marked
        || path.parent().is_some_and(|folder| is_undo_word(&lower_case_name(folder)))
}

/// The offset of the undo section, for the tools that keep both directions in one file.
pub(crate) fn undo_section(upper: &str) -> Option<usize> {
    let marks = ["-- +GOOSE DOWN", "-- MIGRATE:DOWN", "-- +MIGRATE DOWN", "//@UNDO", "-- !DOWNS"];
    marks.iter().filter_map(|mark| memchr::memmem::find(upper.as_bytes(), mark.as_bytes())).min()
}
