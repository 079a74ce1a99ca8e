//! Joins the failures of several files into one incident each.

use std::cmp::Reverse;

use gglint_catalog::{CodeEntry, CodeKind, code_entry};
use gglint_logs::{Facts, Failure, Outcome, Time, is_general};
use gglint_names::Text;
use rustc_hash::FxHashMap;

use super::processes::Processes;
use super::{LogFile, row_text};

/// The code whose entry explains a discard file's missing key columns.
const KEY_COLUMNS_MISSING: &str = "OGG-01169";

pub(super) struct Incident<'a> {
    /// The process is the group, and not its thread.
    pub facts: Facts,
    /// Each account of the failure, with the position of its file.
    pub accounts: Vec<(usize, &'a Failure)>,
    /// Whether a name was taken out of `facts`, because it may be a row's value.
    pub has_withheld_name: bool,
}

/// The incidents of all the files, the latest first.
pub(super) fn merged<'a>(files: &'a [LogFile], processes: &Processes) -> Vec<Incident<'a>> {
    let mut all = Vec::new();
    for (at, file) in files.iter().enumerate() {
        all.extend(file.log.failures.iter().map(|failure| {
            let process = processes.group_for(failure.facts.process.as_ref(), file);
            Incident {
                facts: Facts { process, ..failure.facts.clone() },
                accounts: vec![(at, failure)],
                has_withheld_name: false,
            }
        }));
    }
    // The fullest accounts come first, so that a vague one has something to join.
    all.sort_by_cached_key(|it| {
        Reverse((it.facts.names_table(), it.reasons().len(), it.facts.process.is_some()))
    });
    let (mut incidents, mut by_table) =
        (Vec::<Incident>::new(), FxHashMap::<_, Vec<usize>>::default());
    for incident in all {
        let tables = [&incident.facts.source, &incident.facts.target].into_iter().flatten();
        let keys: Vec<_> = tables.map(|name| Some(last_part(name))).collect();
        let searched = if keys.is_empty() { &[None] } else { &keys[..] };
        let mut candidates = searched.iter().flat_map(|key| by_table.get(key)).flatten().copied();
        if let Some(at) = candidates.find(|&at| incidents[at].is_told_by(&incident)) {
            incidents[at].facts.absorb(&incident.facts);
            incidents[at].accounts.extend(incident.accounts);
            continue;
        }
        for key in keys.into_iter().chain([None]) {
            by_table.entry(key).or_default().push(incidents.len());
        }
        incidents.push(incident);
    }
    for incident in &mut incidents {
        incident.accounts.sort_by_key(|(file, it)| (Reverse(it.last), *file));
        if incident.accounts.iter().any(|&(file, _)| files[file].log.first_row.is_some()) {
            incident.has_withheld_name = row_text::withhold(incident, files, processes);
        }
    }
    incidents
        .sort_by_key(|it| (Reverse(it.last()), it.accounts[0].0, Reverse(it.accounts[0].1.line)));
    incidents
}

fn last_part(name: &str) -> Text {
    gglint_names::upper(name.rsplit('.').next().unwrap_or_default().trim_matches('"'))
}

impl Incident<'_> {
    pub fn outcome(&self) -> Outcome {
        self.accounts.iter().map(|(_, it)| it.outcome).max().unwrap_or(Outcome::Failed)
    }

    pub fn first(&self) -> Option<Time> {
        self.accounts.iter().filter_map(|(_, it)| it.first).min()
    }

    pub fn last(&self) -> Option<Time> {
        self.accounts.iter().filter_map(|(_, it)| it.last).max()
    }

    /// How often it happened at least. Accounts of the same period tell of the same repeats.
    pub fn count(&self) -> u64 {
        let mut accounts: Vec<_> = self.accounts.iter().map(|(_, it)| it).collect();
        accounts.sort_by_key(|it| it.first);
        let (mut earlier, mut in_period, mut end) = (0, 0, None);
        for account in accounts {
            if account.first > end && !Time::are_near(end, account.first) {
                earlier += std::mem::take(&mut in_period);
            }
            (in_period, end) = (in_period.max(account.count), end.max(account.last));
        }
        earlier + in_period
    }

    /// The codes that say why it failed.
    fn reasons(&self) -> Vec<&str> {
        let codes = self.facts.codes.iter().map(Text::as_str).filter(|code| !is_general(code));
        let implied = self.facts.lacks_key_columns.then_some(KEY_COLUMNS_MISSING);
        // Codes that share an entry give the same reason.
        let codes =
            codes.chain(implied).map(|code| code_entry(code).map_or(code, |it| it.codes[0]));
        let mut codes: Vec<_> = codes.collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    /// The catalogue's entries for its codes. General ones count only if no other is known, and
    /// then only the one that says most.
    pub fn entries(&self) -> Vec<&'static CodeEntry> {
        let mut specific: Vec<_> = self.reasons().into_iter().filter_map(code_entry).collect();
        // The database's error is more exact than the message that quotes it, unless that is DDL.
        specific.sort_by_key(|it| self.facts.names_table() == it.codes[0].starts_with("OGG"));
        if !specific.is_empty() {
            return specific;
        }
        let general = self.facts.codes.iter().filter_map(|code| code_entry(code));
        let general = general.filter(|it| it.kind == CodeKind::General);
        let bare_abend =
            self.facts.codes.is_empty().then(|| {
                code_entry(if self.facts.names_table() { "OGG-01296" } else { "OGG-01668" })
            });
        general.max_by_key(|it| it.rules.len()).or(bare_abend.flatten()).into_iter().collect()
    }

    /// The codes that the catalogue lacks.
    pub fn unknown_codes(&self) -> Vec<&str> {
        self.reasons().into_iter().filter(|code| code_entry(code).is_none()).collect()
    }

    /// Whether `other`, which knows no more than this, tells of the same failure.
    fn is_told_by(&self, other: &Self) -> bool {
        let (own, more) = (&self.facts, &other.facts);
        let differ = |a: &Option<Text>, b: &Option<Text>| a.is_some() && b.is_some() && a != b;
        if differ(&own.process, &more.process)
            || differ(&own.column, &more.column)
            || differ(&own.constraint, &more.constraint)
            || own.names_other_table(more)
        {
            return false;
        }
        let is_within = |time| {
            (self.first() <= time && time <= self.last())
                || [self.first(), self.last()].into_iter().any(|own| Time::are_near(own, time))
        };
        let (reasons, others) = (self.reasons(), other.reasons());
        if reasons == others && own.names_table() == more.names_table() {
            return true;
        }
        let is_part = others.iter().all(|code| reasons.contains(code));
        // A coordinator reports the end of its thread under codes of its own.
        let is_knock_on = own.names_table()
            && !more.names_table()
            && more.process.is_some()
            && others.iter().all(|code| code.starts_with("OGG") && code_entry(code).is_none())
            && self.outcome() >= Outcome::Failed
            && self.last().zip(other.last()).is_some_and(|(a, b)| a <= b)
            && Time::are_near(self.last(), other.last());
        // An abend without a reason is not put down to a change that was only discarded.
        let is_as_grave =
            more.names_table() || self.outcome() >= Outcome::Failed || !others.is_empty();
        (is_part || is_knock_on)
            && is_as_grave
            && is_within(other.first())
            && is_within(other.last())
    }
}
