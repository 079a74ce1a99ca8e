//! Finds the name that a typing mistake was meant to be.

use crate::upper;

/// The candidate that `written` most likely misspells, if any is close. Letter case is ignored.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = upper(written);
    let limit = (written.len() / 4).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(written.len()) <= limit)
        .map(|candidate| (strsim::osa_distance(&written, &upper(candidate)), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether one character was added, lost or changed, or two were swapped. Letter case is ignored.
pub fn is_one_slip_from(written: &str, name: &str) -> bool {
    written.len().abs_diff(name.len()) <= 1
        && strsim::osa_distance(&upper(written), &upper(name)) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        assert_eq!(closest("dooor", ["REMARK", "DOOR"]), Some("DOOR"));
        assert_eq!(closest("gate", ["REMARK", "DOOR"]), None);
    }
}
