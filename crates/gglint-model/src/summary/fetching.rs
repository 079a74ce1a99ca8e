//! The columns that an Extract adds to an update when the log lacks them.

use gglint_names::{Database, Name, NameKind, Pattern, same_ignoring_case};
use gglint_syntax::ClauseKind;

use crate::patterns::PatternIndex;
use crate::process::{MapEntry, Process, Switch};

/// What one TABLE fetches. Unknown text is taken to fetch everything.
#[derive(Debug)]
pub struct Fetch {
    /// Each list of columns, and whether it names those that are not fetched.
    lists: Vec<(Vec<Name>, bool)>,
}

impl Fetch {
    pub fn of(process: &Process, entry: &MapEntry) -> Self {
        let lists = process.map(entry).clauses.iter().filter_map(|clause| {
            let ClauseKind::Columns(columns) = &clause.kind else { return None };
            let keyword = clause.keyword.text.strip_prefix("FETCH")?;
            Some((columns.iter().map(|it| it.name.clone()).collect(), keyword.ends_with("EXCEPT")))
        });
        // On Oracle, NOCOMPRESSUPDATES cannot add a column that was never logged.
        let is_oracle = || match process.settings.database {
            Some(database) => database == Database::Oracle,
            None => process.named("SOURCEDB").next().is_none(),
        };
        let takes_all = process.hides_options(entry)
            || (!process.is_on(entry, Switch::CompressUpdates) && !is_oracle());
        Self { lists: lists.chain(takes_all.then_some((Vec::new(), true))).collect() }
    }

    pub fn takes(&self, column: &str) -> bool {
        let is_it = |name: &Name| same_ignoring_case(&name.text, column);
        let may_be_any = |name: &Name| name.kind != NameKind::Exact || name.text == "*";
        self.lists.iter().any(|(names, is_except)| {
            names.iter().any(is_it) != *is_except || names.iter().any(may_be_any)
        })
    }
}

/// What a whole Extract fetches.
#[derive(Debug, Default)]
pub struct Fetching {
    tables: Vec<(Pattern, Fetch)>,
    index: PatternIndex,
    /// Whether its tables get every column with each update, or with one that changes the key.
    always: bool,
    with_key_updates: bool,
}

impl Fetching {
    pub fn of(process: &Process) -> Self {
        let has = |option| process.option("FETCHOPTIONS", option).is_some();
        let mut fetching = Self {
            always: has("MISSINGCOLS") || !process.gaps.is_empty(),
            with_key_updates: has("FETCHPKUPDATECOLS"),
            ..Self::default()
        };
        for entry in process.entries.iter().filter(|entry| entry.is_live()) {
            let fetch = Fetch::of(process, entry);
            if fetching.always || fetching.with_key_updates || !fetch.lists.is_empty() {
                fetching.index.insert(&entry.source, fetching.tables.len());
                fetching.tables.push((entry.source.clone(), fetch));
            }
        }
        fetching
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Whether an update of the table may carry the column although it is not logged.
    pub fn takes(&self, table: &Pattern, column: &str, is_key_update: bool) -> bool {
        let all = self.always || (is_key_update && self.with_key_updates);
        let mut candidates = self.index.candidates(table).map(|id| &self.tables[id]);
        candidates.any(|(source, fetch)| source.may_overlap(table) && (all || fetch.takes(column)))
    }
}
