//! Finds a reader's writer by name. The search widens from the reader's folder one parent at a time,
//! so that environments which reuse their trail names stay apart.

use std::path::Path;

use gglint_names::Text;

use super::estate::{Clue, clues_of_writer, folder_names, host_key, trails_read};
use super::pairing::{MAX_CANDIDATES, Source};
use super::{Among, Flows, ProcessId};
use crate::process::Role;
use crate::summary::{Activity, ProcessSummary, may_be_same_trail};

/// How a trail gets to the place where a reader is said to read it.
#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    /// RMTTRAIL or a distribution path sends it to a host that a folder above the reader is named
    /// after.
    ToThisHost,
    /// It is sent to a host that no folder is named after.
    ToSomeHost,
    /// It is a local trail, which a reader in another folder can share only on the same machine.
    Local,
}

impl<'a> Flows<'a> {
    /// The initial load whose RMTTASK starts a Replicat. The outer `None` means that there is no such
    /// load, and the inner one that there are several.
    pub(super) fn load_that_starts(&self, to: ProcessId) -> Option<Option<Source>> {
        let reader = self.processes[to];
        let clue = Clue::Group(reader.name_key);
        if !self.has_tasks || !reader.is(Role::Apply) || !self.estate().has_writer(&clue) {
            return None;
        }
        let loads = self.nearest_writers(to, &[clue], |_| true);
        (!loads.is_empty()).then(|| self.settle_tie(to, loads))
    }

    /// The nearest trails in other folders that have the name which the reader is said to read.
    pub(super) fn named_elsewhere(&self, to: ProcessId) -> Vec<Source> {
        let clues: Vec<_> = trails_read(self.processes[to]).collect();
        let mut sources = self.nearest_writers(to, &clues, |source| {
            !self.in_one_folder(to, source.0)
                && self.delivery(source, to).is_some_and(|delivery| {
                    delivery == Delivery::ToThisHost || self.shares_tables(source, to)
                })
        });
        keep_if_any(&mut sources, |it| self.is_sent_here(it, to));
        keep_if_any(&mut sources, |it| self.delivery(it, to) != Some(Delivery::Local));
        sources
    }

    /// The nearest trails that hold some of a reader's tables, and are sent to a host that a folder
    /// above the reader is named after.
    pub(super) fn sent_to_host_of(&self, to: ProcessId) -> Vec<Source> {
        let clues: Vec<_> = folder_names(self.processes[to]).map(Clue::Host).collect();
        self.nearest_writers(to, &clues, |source| {
            self.names_host_of(source, to) && self.shares_tables(source, to)
        })
    }

    /// Whether a trail is sent to a host that a folder above the reader is named after.
    pub(super) fn names_host_of(&self, source: Source, to: ProcessId) -> bool {
        let (writer, reader) = (self.processes[source.0], self.processes[to]);
        self.hosts_of(source).any(|host| names_only(&host, reader, writer))
    }

    /// Chooses one of several equally near trails by host names, then by the names of the folders,
    /// and then by the tables that they hold.
    pub(super) fn settle_tie(&self, to: ProcessId, mut sources: Vec<Source>) -> Option<Source> {
        if sources.len() > 1 {
            let reader = self.processes[to];
            let is_named = |process, host: Text| folder_names(process).any(|name| name == host);
            keep_if_any(&mut sources, |it| self.hosts_of(it).any(|host| is_named(reader, host)));
            keep_if_any(&mut sources, |(from, _)| {
                let mut hosts = reader.originals.iter().flat_map(|it| &it.host);
                hosts.any(|host| is_named(self.processes[from], host_key(host)))
            });
            keep_if_any(&mut sources, |it| self.shares_tables(it, to));
            // With `source/prod` and `source/test`, the reader in `target/prod` belongs to the first.
            keep_if_any(&mut sources, |(from, _)| {
                differ_in_one_name(self.processes[from].folder_path(), reader.folder_path())
            });
        }
        match sources[..] {
            [] => None,
            [source] => Some(source),
            _ => self.by_tables(to, Among::All, &|it| sources.contains(&it)),
        }
    }

    /// The trails that fit, below the nearest folder that has any.
    fn nearest_writers(
        &self,
        to: ProcessId,
        clues: &[Clue<'a>],
        fits: impl Fn(Source) -> bool,
    ) -> Vec<Source> {
        let reader = self.processes[to];
        for folder in reader.folder_path().ancestors() {
            let filed = || clues.iter().map(|clue| self.estate().writers_below(clue, folder));
            let mut sources: Vec<_> = match filed().map(<[_]>::len).sum::<usize>() {
                ..=MAX_CANDIDATES => filed().flatten().map(|&(_, source)| source).collect(),
                _ => self.shortlist(to, clues, folder),
            };
            sources.sort_unstable();
            sources.dedup();
            sources.retain(|&source| {
                source.0 != to
                    && self.processes[source.0].project == reader.project
                    && !self.has_nearer_twin(source.0, to)
                    && fits(source)
            });
            if !sources.is_empty() || reader.project.as_deref() == Some(folder) {
                return sources;
            }
        }
        Vec::new()
    }

    /// Where very many trails below a folder have one name, only those that something else ties to
    /// the reader are worth a look: a host's name, a matching path, or a table that few write.
    fn shortlist(&self, to: ProcessId, clues: &[Clue<'a>], folder: &Path) -> Vec<Source> {
        let reader = self.processes[to];
        let if_few = |clue: Clue<'a>| {
            let filed = self.estate().writers_below(&clue, folder);
            filed.iter().take(if filed.len() > MAX_CANDIDATES { 0 } else { usize::MAX })
        };
        let mut writers = Vec::new();
        for name in folder_names(reader) {
            let is_twin = |it: &&(&Path, Source)| differ_in_one_name(it.0, reader.folder_path());
            let twins = if_few(Clue::Place(name.clone())).filter(is_twin);
            writers.extend(twins.chain(if_few(Clue::Host(name))).map(|&(_, (from, _))| from));
        }
        let hosts = reader.originals.iter().flat_map(|it| &it.host);
        writers.extend(hosts.flat_map(|it| if_few(Clue::Place(host_key(it)))).map(|it| it.1.0));
        for item in reader.items.iter().take(MAX_CANDIDATES) {
            let before = writers.len();
            let is_common = self.any(Among::All, Activity::Writes, &item.source, |hit| {
                writers.push(hit.process);
                writers.len() - before > MAX_CANDIDATES
            });
            if is_common {
                writers.truncate(before);
            }
        }
        writers.sort_unstable();
        writers.dedup();
        writers.retain(|&from| self.processes[from].folder_path().starts_with(folder));
        let sources = writers.into_iter().flat_map(|from| {
            let named = clues_of_writer(self.processes[from]).filter(|it| clues.contains(&it.0));
            named.map(move |(_, trail)| (from, trail))
        });
        sources.collect()
    }

    /// Whether a Replicat of the same name or trail lies nearer to the writer. The writer then
    /// belongs to another environment, and the reader's own writer is missing from the project.
    pub(super) fn has_nearer_twin(&self, from: ProcessId, to: ProcessId) -> bool {
        let (writer, reader) = (self.processes[from], self.processes[to]);
        let apart = writer.folder_path().ancestors();
        let apart = apart.take_while(|folder| !reader.folder_path().starts_with(folder)).last();
        let Some(apart) = apart else { return false };
        let clues = trails_read(reader).take(1).chain([Clue::Group(reader.name_key)]);
        let mut twins = clues.flat_map(|clue| self.estate().readers_below(&clue, apart));
        twins.any(|&(_, twin)| {
            // A Replicat beside the writer is the other direction of a two-way pair.
            self.processes[twin].role == reader.role && !self.in_one_folder(twin, from)
        })
    }

    /// `None` if the trail does not get to where the reader reads.
    fn delivery(&self, (from, trail): Source, to: ProcessId) -> Option<Delivery> {
        let (output, reader) = (&self.processes[from].trails[trail?], self.processes[to]);
        let (name, reads) = (output.name.as_ref()?, reader.reads.as_ref()?);
        let copies = output.copies.iter().filter(|it| may_be_same_trail(&it.trail, reads));
        let is_same = may_be_same_trail(name, reads);
        let hosts =
            copies.map(|it| &it.host).chain((is_same && output.is_remote).then_some(&output.host));
        let mut hosts = hosts.peekable();
        if hosts.peek().is_none() {
            let is_original = reader.originals.iter().any(|it| may_be_same_trail(&it.trail, name));
            return match is_original && !output.is_remote {
                true => Some(Delivery::ToSomeHost),
                false => is_same.then_some(Delivery::Local),
            };
        }
        let mut delivery = None;
        for host in hosts.map(|host| host.as_deref().map(host_key)) {
            match host {
                Some(host) if names_only(&host, reader, self.processes[from]) => {
                    return Some(Delivery::ToThisHost);
                }
                Some(host) if self.names_other_folder(&host, self.processes[from]) => {}
                _ => delivery = Some(Delivery::ToSomeHost),
            }
        }
        delivery
    }

    /// Like [`Self::names_host_of`], for the very trail that the reader is said to read.
    pub(super) fn is_sent_here(&self, source: Source, to: ProcessId) -> bool {
        self.delivery(source, to) == Some(Delivery::ToThisHost)
    }

    /// Whether a trail is sent to a host that has its own folder, apart from the writer's.
    pub(super) fn is_sent_away(&self, (from, trail): Source) -> bool {
        let writer = self.processes[from];
        let host = trail.and_then(|trail| writer.trails[trail].host.as_deref());
        host.is_some_and(|host| self.names_other_folder(&host_key(host), writer))
    }

    pub(super) fn names_other_folder(&self, host: &Text, writer: &ProcessSummary) -> bool {
        let readers = self.estate().readers(&Clue::Host(host.clone()));
        readers.iter().any(|&(_, at)| self.processes[at].project == writer.project)
            && !folder_names(writer).any(|name| name == *host)
    }

    /// The hosts that a trail is sent to. A source without a trail stands for all of them.
    fn hosts_of(&self, source: Source) -> impl Iterator<Item = Text> {
        self.addresses_of(source).map(host_key)
    }

    /// Those hosts as they are written.
    pub(super) fn addresses_of(&self, (from, trail): Source) -> impl Iterator<Item = &'a str> {
        let outputs = self.processes[from].trails.iter_enumerated();
        let outputs = outputs.filter(move |(at, _)| trail.is_none_or(|trail| trail == *at));
        let hosts = outputs
            .flat_map(|(_, it)| it.host.iter().chain(it.copies.iter().flat_map(|copy| &copy.host)));
        hosts.map(Text::as_str)
    }

    /// Containers are ignored, so that a wrong one is reported and does not hide the pairing.
    pub(super) fn shares_tables(&self, (from, trail): Source, to: ProcessId) -> bool {
        self.processes[to].items.iter().any(|item| {
            self.any(
                Among::Process(from),
                Activity::Writes,
                &item.source.in_any_container(),
                |hit| hit.item.is_on_trail(trail),
            )
        })
    }
}

/// Narrows the choice, unless that would leave nothing.
pub(super) fn keep_if_any(sources: &mut Vec<Source>, is_better: impl Fn(Source) -> bool) {
    if sources.len() > 1 && sources.iter().any(|&it| is_better(it)) {
        sources.retain(|&it| is_better(it));
    }
}

/// Whether a folder above the reader has the host's name. A folder above the writer too would name
/// their environment, and not a host.
fn names_only(host: &Text, reader: &ProcessSummary, writer: &ProcessSummary) -> bool {
    folder_names(reader).any(|name| name == *host)
        && !folder_names(writer).any(|name| name == *host)
}

fn differ_in_one_name(a: &Path, b: &Path) -> bool {
    a.iter().count() == b.iter().count() && a.iter().zip(b).filter(|(a, b)| a != b).count() == 1
}
