//! Tells the two sites of a two-way pair from copies of one flow, such as prod and test. In both
//! layouts, each folder sends some tables to another host and has a Replicat that applies them.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use gglint_names::{Text, is_one_of, upper};

use super::estate::{Clue, folder_names, host_key};
use super::pairing::{MAX_CANDIDATES, Source, only};
use super::{Among, Flows, ProcessId};
use crate::process::Role;
use crate::summary::{Activity, ProcessSummary};

/// The words that people put into the name of a folder that is not production's.
const ENVIRONMENT_WORDS: [&str; 11] = [
    "DEV",
    "DEVELOPMENT",
    "NONPROD",
    "PREPROD",
    "QA",
    "SIT",
    "STAGE",
    "STAGING",
    "TEST",
    "TST",
    "UAT",
];

/// A shorter name of a folder could be part of a host's name by chance.
const MIN_NAME_IN_HOST: usize = 3;

/// What a Replicat reads, where a trail in its own folder fits it.
pub(super) enum Reading {
    /// No other folder looks like a second site.
    Undisputed,
    Settled(Source),
    /// The writers to choose from. Those in other folders come first.
    Unsettled(Vec<ProcessId>),
}

impl Flows<'_> {
    /// The writers to choose from, if a Replicat's folder may be one site of a two-way pair just as
    /// well as a whole flow.
    pub fn writers_that_may_cross(&self, to: ProcessId) -> Vec<ProcessId> {
        let own = match self.named_beside(to)[..] {
            [] => self.by_tables_in_folder(to),
            [own] => Some(own),
            _ => None,
        };
        match own.map(|own| self.reading(to, own)) {
            Some(Reading::Unsettled(writers)) => writers,
            _ => Vec::new(),
        }
    }

    /// Whether the process's folder has a Replicat, and there are other folders that could feed it.
    pub fn is_a_site(&self, process: ProcessId) -> bool {
        self.folders.len() > 1 && self.folder_facts(process).has_replicats
    }

    /// `own` is the trail in the Replicat's folder that fits it.
    pub(super) fn reading(&self, to: ProcessId, own: Source) -> Reading {
        let mut sites = self.possible_sites(to, own);
        if sites.is_empty() {
            return Reading::Undisputed;
        }
        sites.retain(|&other| self.cross(to, own, other) != Some(false));
        if sites.is_empty() {
            return Reading::Settled(own);
        }
        if let Some(&other) = only(sites.iter().filter(|&&it| self.cross(to, own, it).is_some())) {
            return Reading::Settled(other);
        }
        // Three or more folders with the same names and no loop guard are copies, such as one for
        // each customer. The sites of a mesh would need a trail for each other site.
        let capture = self.capture_behind(own);
        let has_guard = capture.facts.skips_otherwise || !capture.facts.skipped_tags.is_empty();
        if sites.len() > 1 && !has_guard {
            sites.retain(|&other| self.capture_behind(other).name_key != capture.name_key);
        }
        match sites.is_empty() || self.is_elsewhere(to, own) {
            true => Reading::Undisputed,
            false => Reading::Unsettled(sites.iter().chain([&own]).map(|it| it.0).collect()),
        }
    }

    /// The trails of other folders that may be the other direction of a two-way pair.
    fn possible_sites(&self, to: ProcessId, own: Source) -> Vec<Source> {
        let reader = self.processes[to];
        if self.folders.len() == 1 || !reader.is(Role::Apply) || !self.leaves_for_unknown_host(own)
        {
            return Vec::new();
        }
        let capture = Among::Process(self.origin(own.0).unwrap_or(own.0));
        let mut items = reader.items.iter();
        let Some(item) =
            items.find(|it| self.any(capture, Activity::Captures, it.output(), |_| true))
        else {
            return Vec::new();
        };
        let mut sites = self.named_elsewhere(to);
        // A trail that is sent to the Replicat's host by name leaves nothing to dispute.
        if sites.iter().any(|&other| self.is_sent_here(other, to)) {
            return Vec::new();
        }
        if reader.reads.is_none() {
            let mut seen = 0;
            let searched = self.each(Among::All, Activity::Writes, &item.source, |hit| {
                let is_site = hit.item.is_ordinary
                    && !self.in_one_folder(hit.process, to)
                    && self.processes[hit.process].project == reader.project
                    && self.any(
                        Among::Folder(hit.process),
                        Activity::Applies,
                        &item.source,
                        |_| true,
                    );
                sites.extend(is_site.then_some((hit.process, hit.item.trail)));
                seen += 1;
                if seen > MAX_CANDIDATES { Break(()) } else { Continue(()) }
            });
            sites.retain(|_| searched.is_continue());
            sites.sort_unstable();
            sites.dedup();
        }
        let is_new_host = |host| self.addresses_of(own).all(|it| !it.eq_ignore_ascii_case(host));
        sites.retain(|&other| {
            self.leaves_for_unknown_host(other) && self.addresses_of(other).any(is_new_host)
        });
        sites
    }

    /// Whether a trail is sent to another machine, after which no folder is named.
    fn leaves_for_unknown_host(&self, source: Source) -> bool {
        self.addresses_of(source).map(host_key).any(|host| {
            host != "LOCALHOST"
                && !host.starts_with("127.")
                && !self.names_other_folder(&host, self.processes[source.0])
        })
    }

    /// Whether the folders of the two trails replicate to each other. `None` if nothing shows it.
    fn cross(&self, to: ProcessId, own: Source, other: Source) -> Option<bool> {
        let names =
            [own, other].map(|(at, _)| BTreeSet::from_iter(folder_names(self.processes[at])));
        let by_environment = || {
            let [own, other] = names.each_ref().map(environment_words);
            (own != other).then_some(false)
        };
        let by_hosts = || {
            let [here, there] = [0, 1].map(|at| &names[at] - &names[1 - at]);
            let leads = |source| [&here, &there].map(|it| self.is_sent_to_any(source, it));
            match (leads(own), leads(other)) {
                ([false, true], [true, false]) => Some(true),
                ([true, false], [false, true]) => Some(false),
                _ => None,
            }
        };
        // One Replicat alone proves nothing, because a table may have been left out by mistake.
        let by_tables = || {
            let twin = self.namesake_beside(to, other.0)?;
            let choice = |reader| {
                let holds_all = |it: &Source| self.holds_every_table(*it, reader);
                only([own, other].into_iter().filter(holds_all))
            };
            let (own_choice, twins_choice) = (choice(to)?, choice(twin)?);
            (own_choice != twins_choice).then_some(own_choice == other)
        };
        by_environment().or_else(by_hosts).or_else(by_tables)
    }

    /// Whether a host of the trail has one of these folders' names in its own, as `ogg-west1` has.
    fn is_sent_to_any(&self, source: Source, folders: &BTreeSet<Text>) -> bool {
        let plain = |text: &str| upper(text).replace(['-', '_'], "");
        let names = folders.iter().filter(|it| it.len() >= MIN_NAME_IN_HOST).map(|it| plain(it));
        let names: Vec<_> = names.collect();
        self.addresses_of(source).map(plain).any(|host| names.iter().any(|it| host.contains(it)))
    }

    /// The Replicat in the writer's folder that has the same name as `to`.
    fn namesake_beside(&self, to: ProcessId, writer: ProcessId) -> Option<ProcessId> {
        let (clue, folder) =
            (Clue::Group(self.processes[to].name_key), self.processes[writer].folder_path());
        let namesakes = self.estate().readers_below(&clue, folder).iter().map(|it| it.1);
        only(namesakes.filter(|&it| self.in_one_folder(it, writer)))
    }

    /// A pump's wildcard holds any table, so this asks the Extract behind it too.
    fn holds_every_table(&self, (from, _): Source, reader: ProcessId) -> bool {
        self.processes[reader].items.iter().all(|item| {
            [Some(from), self.origin(from)].into_iter().flatten().all(|writer| {
                self.any(Among::Process(writer), Activity::Writes, &item.source, |_| true)
            })
        })
    }

    fn capture_behind(&self, (from, _): Source) -> &ProcessSummary {
        self.processes[self.origin(from).unwrap_or(from)]
    }
}

fn environment_words(folders: &BTreeSet<Text>) -> BTreeSet<&str> {
    let words = folders.iter().flat_map(|name| name.split(|it: char| !it.is_alphabetic()));
    words.filter(|word| is_one_of(word, &ENVIRONMENT_WORDS)).collect()
}
