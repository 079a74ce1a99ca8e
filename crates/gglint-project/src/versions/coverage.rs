//! Lists what either version left unread, so that "no change" says what it covers.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Versions;
use crate::{Coverage, Gap, Reason, Report};

/// The gaps that bear on a comparison, with the paths that output shows.
pub(super) fn of(versions: &Versions) -> Coverage {
    let [old, new] = versions.reports.each_ref().map(|report| report.summary.coverage.gaps());
    let mut gaps: Vec<_> = new.iter().filter(|gap| is_shown(versions, gap)).cloned().collect();
    // A link out of the project leads nowhere in the copy of a revision, but is the same link.
    let known: FxHashSet<_> = gaps.iter().map(|gap| gap.path.clone()).collect();
    let old = old.iter().filter(|gap| is_shown(versions, gap));
    let old = old.map(|gap| Gap { path: versions.originals.path(&gap.path).into(), ..gap.clone() });
    gaps.extend(old.filter(|gap| !known.contains(&gap.path)));
    gaps.into_iter().collect()
}

/// Mappings are compared with or without definitions, and unknown text is listed as not compared.
fn is_shown(versions: &Versions, gap: &Gap) -> bool {
    let is_named = || {
        let path = versions.originals.path(&gap.path);
        versions.shown.is_empty() || versions.shown.iter().any(|it| path.starts_with(it))
    };
    match gap.reason {
        Reason::UnreadDefinitions | Reason::NotFetched => true,
        Reason::Empty => false,
        reason => {
            (reason.is_whole_file()
                || matches!(reason, Reason::Placeholder | Reason::UnknownVariable))
                && is_named()
        }
    }
}

/// The parameter files that were not read, and whose bytes are not the same in both versions.
pub(super) fn unread_changes(reports: &[Report; 2], roots: &[PathBuf; 2]) -> Vec<PathBuf> {
    let [old_root, new_root] = roots;
    let unread = reports.iter().zip(roots).flat_map(|(report, root)| {
        let gaps = report.summary.coverage.gaps().iter();
        let gaps = gaps.filter(|gap| {
            matches!(gap.reason, Reason::Ignored | Reason::LfsPointer | Reason::UnreadHost)
        });
        gaps.filter_map(move |gap| gap.path.strip_prefix(root).ok())
    });
    let mut unread: Vec<_> = unread.collect();
    unread.sort_unstable();
    unread.dedup();
    let bytes = |path: &Path| reports[0].system.fs().read(path).ok();
    unread.retain(|file| bytes(&old_root.join(file)) != bytes(&new_root.join(file)));
    unread.into_iter().map(|file| new_root.join(file)).collect()
}
