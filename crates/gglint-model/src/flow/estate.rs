//! The writers and readers of all folders, filed under the names by which they find each other.

use std::path::Path;
use std::sync::OnceLock;

use gglint_names::{Text, upper};
use rustc_hash::FxHashMap;

use super::pairing::Source;
use super::{Edge, ProcessId, Summaries};
use crate::process::TrailId;
use crate::summary::{ProcessSummary, path_ends, trail_prefix};

/// A name that can join a reader to a writer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Clue<'a> {
    /// The last part of a trail's path.
    Trail(&'a str),
    /// The hash of a trail's whole path.
    WholePath(u64),
    /// The hash of a shorter end of that path.
    PathEnd(u64),
    /// The hash of a Replicat's name, which RMTTASK may give.
    Group(u64),
    /// A host that a trail is sent to, which is also the name of a folder above the reader.
    Host(Text),
    /// The name of a folder above the writer, which a reader's path may have too.
    Place(Text),
}

/// Each list is sorted by folder, so the entries below any one folder lie together.
#[derive(Default)]
pub(super) struct Estate<'a> {
    writers: FxHashMap<Clue<'a>, Vec<(&'a Path, Source)>>,
    readers: FxHashMap<Clue<'a>, Readers<'a>>,
}

#[derive(Default)]
struct Readers<'a> {
    by_folder: Vec<(&'a Path, ProcessId)>,
    /// Their pairings, sorted by writer, so that each of many writers finds its own at once.
    edges: OnceLock<Vec<Edge>>,
}

impl<'a> Estate<'a> {
    pub fn of(processes: &Summaries<'a>) -> Self {
        let mut members: Vec<(ProcessId, &'a ProcessSummary)> = processes
            .iter_enumerated()
            .filter(|(_, it)| it.role.is_some() && !it.is_fragment)
            .map(|(at, &it)| (at, &**it))
            .collect();
        members.sort_by(|(_, a), (_, b)| match a.folder == b.folder {
            true => std::cmp::Ordering::Equal,
            false => a.folder_path().cmp(b.folder_path()),
        });
        let mut estate = Self::default();
        let any_names_its_trail = members.iter().any(|(_, it)| it.reads.is_some());
        for &(at, summary) in &members {
            let paths = any_names_its_trail.then(|| path_clues(summary)).into_iter().flatten();
            let places = folder_names(summary)
                .filter(|_| !summary.trails.is_empty() || summary.task.is_some());
            let places = places.map(|it| (Clue::Place(it), None));
            for (clue, trail) in clues_of_writer(summary).chain(places).chain(paths) {
                let (writers, entry) =
                    (estate.writers.entry(clue), (summary.folder_path(), (at, trail)));
                let writers = writers.or_default();
                writers.extend((writers.last() != Some(&entry)).then_some(entry));
            }
        }
        for &(at, summary) in members.iter().filter(|(_, it)| !it.only_captures()) {
            for clue in clues_of_reader(summary) {
                estate.readers.entry(clue).or_default().by_folder.push((summary.folder_path(), at));
            }
        }
        estate
    }

    pub fn has_writer(&self, clue: &Clue<'a>) -> bool {
        self.writers.contains_key(clue)
    }

    pub fn writers_below(&self, clue: &Clue<'a>, folder: &Path) -> &[(&'a Path, Source)] {
        below(self.writers.get(clue), folder)
    }

    pub fn readers(&self, clue: &Clue<'a>) -> &[(&'a Path, ProcessId)] {
        self.readers.get(clue).map_or(&[], |it| &it.by_folder)
    }

    /// The readers under a clue that `feed` pairs with the writer `from`.
    pub fn readers_fed_by(
        &self,
        clue: &Clue<'a>,
        from: ProcessId,
        feed: impl Fn(ProcessId) -> Option<Edge>,
    ) -> impl Iterator<Item = ProcessId> {
        let edges = self.readers.get(clue).map_or(&[][..], |readers| {
            readers.edges.get_or_init(|| {
                let mut edges: Vec<_> =
                    readers.by_folder.iter().filter_map(|it| feed(it.1)).collect();
                edges.sort_unstable();
                edges
            })
        });
        let rest = &edges[edges.partition_point(|edge| edge.from < from)..];
        rest.iter().take_while(move |edge| edge.from == from).map(|edge| edge.to)
    }

    pub fn readers_below(&self, clue: &Clue<'a>, folder: &Path) -> &[(&'a Path, ProcessId)] {
        below(self.readers.get(clue).map(|it| &it.by_folder), folder)
    }
}

fn below<'e, 'a, T>(entries: Option<&'e Vec<(&'a Path, T)>>, folder: &Path) -> &'e [(&'a Path, T)] {
    let entries = entries.map_or(&[][..], Vec::as_slice);
    // Comparing paths is slow, and the whole list is mostly below the folder.
    if entries.first().into_iter().chain(entries.last()).all(|(path, _)| path.starts_with(folder)) {
        return entries;
    }
    let rest = &entries[entries.partition_point(|(path, _)| *path < folder)..];
    &rest[..rest.partition_point(|(path, _)| path.starts_with(folder))]
}

/// The names under which a process's trails can be found, each with its trail.
pub(super) fn clues_of_writer(
    writer: &ProcessSummary,
) -> impl Iterator<Item = (Clue<'_>, Option<TrailId>)> {
    let of_trails = writer.trails.iter_enumerated().flat_map(|(trail, output)| {
        let names = output.name.iter().chain(output.copies.iter().map(|it| &it.trail));
        let hosts = output.host.iter().chain(output.copies.iter().flat_map(|it| &it.host));
        let hosts = hosts.filter(|_| output.name.is_some()).map(|it| Clue::Host(host_key(it)));
        names
            .map(|name| Clue::Trail(trail_prefix(name)))
            .chain(hosts)
            .map(move |it| (it, Some(trail)))
    });
    of_trails.chain(writer.task.map(|group| (Clue::Group(group), None)))
}

/// The ends of the paths of a process's trails. They tell apart the trails that share a prefix.
fn path_clues(writer: &ProcessSummary) -> impl Iterator<Item = (Clue<'_>, Option<TrailId>)> {
    writer.trails.iter_enumerated().flat_map(|(trail, output)| {
        let names = output.name.iter().chain(output.copies.iter().map(|it| &it.trail));
        let clues = names.flat_map(|name| {
            let mut ends = path_ends(name);
            ends.pop().map(Clue::WholePath).into_iter().chain(ends.into_iter().map(Clue::PathEnd))
        });
        clues.map(move |clue| (clue, Some(trail)))
    })
}

/// The clues of the trails whose path ends with this one, or is an end of it.
pub(super) fn clues_of_same_path<'a>(path: &str) -> impl Iterator<Item = Clue<'a>> + use<'a> {
    let ends = path_ends(path);
    let longer = ends.last().copied().map(Clue::PathEnd);
    ends.into_iter().map(Clue::WholePath).chain(longer)
}

fn clues_of_reader(reader: &ProcessSummary) -> impl Iterator<Item = Clue<'_>> {
    let hosts = folder_names(reader).map(Clue::Host);
    trails_read(reader).chain(hosts).chain([Clue::Group(reader.name_key)])
}

/// The trail that a process is said to read, and the trails of which that is a copy.
pub(super) fn trails_read(reader: &ProcessSummary) -> impl Iterator<Item = Clue<'_>> {
    let names = reader.reads.iter().chain(reader.originals.iter().map(|it| &it.trail));
    names.map(|name| Clue::Trail(trail_prefix(name)))
}

/// The names of the folders between a process and its project's root, as [`host_key`] gives them.
pub(super) fn folder_names(process: &ProcessSummary) -> impl Iterator<Item = Text> {
    let folder = process.folder_path();
    let inside = process.project.as_ref().and_then(|root| folder.strip_prefix(root).ok());
    inside.unwrap_or(folder).iter().filter_map(|name| name.to_str()).map(host_key)
}

/// A host's name without its domain, in upper case. An IP address stays whole.
pub(super) fn host_key(host: &str) -> Text {
    let is_address = host.starts_with(|first: char| first.is_ascii_digit());
    upper(host.split('.').next().filter(|_| !is_address).unwrap_or(host))
}
