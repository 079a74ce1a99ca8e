//! What a run covered and what it could not check, so that unchecked text never passes for clean.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_model::wording::list;
use gglint_tables::TableSet;

use crate::coverage::Counts;
use crate::unit::Unit;
use crate::{Coverage, Error, Gap, Reason, System, snapshot};

#[derive(Debug, Default)]
pub struct RunSummary {
    /// The number of parameter files that were reported on, with the files that they include.
    pub files: usize,
    pub counts: Counts,
    /// Findings that a comment or `[[accept]]` accepted.
    pub suppressed: usize,
    /// Findings that the baseline accepted.
    pub baselined: usize,
    /// Entries of the baseline that matched no finding.
    pub gone_from_baseline: usize,
    /// The definitions files that were used.
    pub definitions: BTreeSet<PathBuf>,
    pub coverage: Coverage,
    /// Some definitions are still loading in the background.
    pub is_waiting: bool,
}

impl RunSummary {
    pub(crate) fn of<'a>(units: impl Iterator<Item = &'a Unit>, system: &System) -> Self {
        let mut summary = Self::default();
        let (mut gaps, mut problems) = (Vec::new(), Vec::new());
        let mut seen: Vec<&Arc<TableSet>> = Vec::new();
        let (mut snapshots, mut last_bindings) = (BTreeSet::new(), None);
        for unit in units {
            let folder = &unit.folder;
            if let Some(manifest) = &folder.snapshot
                && snapshots.insert(&folder.path)
            {
                gaps.extend(manifest.missing.iter().map(|missing| Gap {
                    detail: Some(missing.to_string()),
                    ..Gap::new(Reason::NotFetched, folder.path.join(snapshot::FILE_NAME))
                }));
            }
            summary.counts.add(&unit.counts);
            gaps.extend(unit.gaps.iter().cloned());
            summary.is_waiting |= unit.is_waiting();
            for loaded in unit.definitions.iter().flatten().filter(|it| {
                !it.tables.files().is_empty()
                    || !it.failures.is_empty()
                    || !it.tables.problems().is_empty()
            }) {
                if seen.iter().any(|set| Arc::ptr_eq(set, &loaded.tables)) {
                    continue;
                }
                seen.push(&loaded.tables);
                // Command files alone define no table.
                let files = loaded.tables.files().iter().filter(|_| !loaded.tables.is_empty());
                summary.definitions.extend(files.map(|file| file.path().to_path_buf()));
                let unread = loaded.tables.problems().iter().map(Error::from);
                problems.extend(unread.chain(loaded.failures.iter().cloned()));
            }
            // The processes of a folder share their bindings.
            let bindings = unit.model().map(|model| &model.bindings);
            let bindings = bindings.filter(|&own| last_bindings.replace(own) != Some(own));
            for (file, schemas) in bindings.iter().flat_map(|it| it.ambiguous()) {
                let example = format!(
                    "{}={}",
                    schemas.first().map_or("", |it| it.as_str()),
                    system.display(file)
                );
                let message = format!(
                    "names no schema and could belong to {}, so it was not used; say which with a \
                     prefix, as in --defs {example}",
                    list(schemas)
                );
                problems.push(Error::new(file, message));
            }
        }
        gaps.extend(problems.into_iter().map(Gap::unread_definitions));
        Self { coverage: gaps.into_iter().collect(), ..summary }
    }
}
