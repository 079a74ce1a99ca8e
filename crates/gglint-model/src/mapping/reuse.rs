//! Reuses the work of the previous model after an edit in the editor.
//!
//! Two things are carried over:
//!
//! - The tables of each entry, which depend only on the entry's names and on the definitions. A
//!   wildcard's table keeps its outcome too, unless an entry that has changed may select it.
//! - The fact that a [`MappingPass`] found nothing in a mapping. That also depends on the mapping's
//!   statement, the file's parameters, the settings and the processes upstream. It cannot depend on another TABLE or MAP,
//!   because a [`Mapping`] gives no access to them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use gglint_source::{TiSlice, TiVec};
use gglint_syntax::{Body, Parsed, Statement};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::resolve::{Resolution, Resolved, Wildcard};
use super::{Definitions, Mapping, Model, SchemaBindings};
use crate::parallel::{self, CHUNK_SIZE};
use crate::process::{EntryId, MapEntry, Process};
use crate::settings::Settings;
use crate::upstream::Upstream;

/// The parts of an outdated model that [`Model::new`] can reuse.
#[derive(Debug)]
pub struct PreviousModel {
    entries: TiVec<EntryId, MapEntry>,
    settings: Settings,
    definitions: Definitions,
    bindings: SchemaBindings,
    upstream: Upstream,
    resolution: Resolution,
}

/// Names a caller of [`Model::run_pass`], so that each caller has its own bit in the cache.
#[derive(Clone, Copy, Debug)]
pub enum MappingPass {
    Rules,
    RowsOfCollisions,
    RowsOfMissingUpdates,
    LostColumns,
    Coverage,
}

impl Model {
    /// Splits the model into what the parser and the next model can reuse. Returns `None` if the
    /// process is still shared.
    pub fn into_previous(self) -> Option<(Parsed, PreviousModel)> {
        let Self { process, definitions, bindings, upstream, resolution, .. } = self;
        let Process { parsed, entries, settings, .. } = Arc::into_inner(process)?;
        Some((
            parsed,
            PreviousModel { entries, settings, definitions, bindings, upstream, resolution },
        ))
    }

    /// Calls `find` for each mapping that has a definition, and returns all that it adds to its
    /// list, in statement order.
    ///
    /// A mapping is skipped if this pass found nothing in it before and no edit has touched it
    /// since. So `find` must learn about TABLE and MAP statements only through its argument.
    pub fn run_pass<T: Send>(
        &self,
        pass: MappingPass,
        find: impl Fn(&Mapping, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let is_due = |it: &&Resolved| !it.clean.contains(pass) && it.ids != [None; 2];
        let due: Vec<_> = self.resolution.resolved.iter().filter(is_due).collect();
        let chunks: Vec<_> = due.chunks(CHUNK_SIZE).collect();
        let found = parallel::map(&chunks, 1, |chunk| {
            let mut found = Vec::new();
            for resolved in *chunk {
                let before = found.len();
                find(&Mapping::new(self, resolved), &mut found);
                if found.len() == before {
                    resolved.clean.insert(pass);
                }
            }
            found
        });
        found.into_iter().flatten().collect()
    }
}

/// Caches which passes found nothing in a mapping. It is atomic because passes run in parallel.
#[derive(Debug, Default)]
pub(super) struct CleanPasses(AtomicU8);

impl CleanPasses {
    #[inline]
    fn contains(&self, pass: MappingPass) -> bool {
        self.0.load(Relaxed) & 1 << pass as u8 != 0
    }

    #[inline]
    fn insert(&self, pass: MappingPass) {
        self.0.fetch_or(1 << pass as u8, Relaxed);
    }
}

/// The cache key of each entry: a hash of its statement, of all the parameters, and of its place
/// among the parameters. The list is empty for a file that is not open in an editor.
pub(super) fn cache_keys(process: &Process) -> TiVec<EntryId, u64> {
    let parsed = &process.parsed;
    if parsed.checkpoints.is_none() {
        return TiVec::new();
    }
    let content = |it: &Statement| (it.fingerprint, it.is_broken, it.branch);
    // Unknown text hashes as zeros, which would leave a hasher with a zero seed unchanged.
    let mut parameters = FxHasher::with_seed(1);
    let mut keys = TiVec::with_capacity(process.entries.len());
    for statement in &parsed.statements {
        match statement.body {
            Body::Mapping(_) => {
                keys.push(FxBuildHasher.hash_one((content(statement), parameters.finish())));
            }
            // A half-typed word or MAP sets nothing, so typing it must not invalidate the cache.
            Body::Parameter(_) if gglint_catalog::parameter(statement.name()).is_none() => {}
            Body::Unknown if !statement.name().is_empty() => {}
            _ => content(statement).hash(&mut parameters),
        }
    }
    (&parsed.branches, process.kind).hash(&mut parameters);
    keys.iter_mut().for_each(|key| *key ^= parameters.finish().rotate_left(1));
    keys
}

/// Pairs each entry of a process with the previous entry that had the same source and target.
pub(super) struct EntryPairs<'a> {
    previous: &'a PreviousModel,
    cache_keys: &'a TiSlice<EntryId, u64>,
    old_of_new: TiVec<EntryId, Option<EntryId>>,
    new_of_old: TiVec<EntryId, Option<EntryId>>,
}

/// What the previous model knew about one entry.
pub(super) struct PreviousEntry<'a> {
    pub resolved: &'a [Resolved],
    pub wildcard: Option<&'a Wildcard>,
    pub has_same_key: bool,
}

impl PreviousModel {
    /// Returns `None` if the file was not open in an editor, or if the same names may now mean
    /// other tables.
    pub(super) fn pair_entries<'a>(
        &'a self,
        process: &Process,
        cache_keys: &'a TiSlice<EntryId, u64>,
        definitions: &Definitions,
        bindings: &SchemaBindings,
        upstream: &Upstream,
    ) -> Option<EntryPairs<'a>> {
        if self.resolution.cache_keys.is_empty()
            || !self.definitions.ptr_eq(definitions)
            || (&self.bindings, &self.settings) != (bindings, &process.settings)
            || self.upstream != *upstream
        {
            return None;
        }
        let mut new_of_old = TiVec::from(vec![None; self.entries.len()]);
        let mut is_past_edit = false;
        let old_of_new = process.entries.iter_enumerated().map(|(position, entry)| {
            // An entry above the edit keeps its distance from the start of the list, and an entry
            // below the edit keeps its distance from the end.
            let from_end = process.entries.len() - position.index();
            let places =
                [Some(position), self.entries.len().checked_sub(from_end).map(EntryId::from)];
            let has_same_names = |is_past_edit: &bool| {
                let old = places[usize::from(*is_past_edit)].and_then(|old| self.entries.get(old));
                old.is_some_and(|old| old.source == entry.source && old.target == entry.target)
            };
            is_past_edit = [is_past_edit, !is_past_edit].into_iter().find(has_same_names)?;
            let old = places[usize::from(is_past_edit)]?;
            new_of_old[old] = Some(position);
            Some(old)
        });
        Some(EntryPairs {
            previous: self,
            cache_keys,
            old_of_new: old_of_new.collect(),
            new_of_old,
        })
    }
}

impl<'a> EntryPairs<'a> {
    pub fn previous_entry(&self, position: EntryId) -> Option<PreviousEntry<'a>> {
        let (old, resolution) = (self.old_of_new[position]?, &self.previous.resolution);
        let keys = self.cache_keys.get(position).zip(resolution.cache_keys.get(old));
        Some(PreviousEntry {
            resolved: resolution.of_entry(old),
            wildcard: resolution.wildcard(old),
            has_same_key: keys.is_some_and(|(new, old)| new == old),
        })
    }

    /// The entries that are new, or whose text, surroundings or fate the edit has changed.
    pub fn changed<'p>(&self, process: &'p Process) -> impl Iterator<Item = &'p MapEntry> {
        let is_as_before = |position: EntryId, entry: &MapEntry| {
            let old = self.old_of_new[position].map(|old| &self.previous.entries[old]);
            self.previous_entry(position).is_some_and(|it| it.has_same_key)
                && old.is_some_and(|old| discriminant(&old.fate) == discriminant(&entry.fate))
        };
        // An entry that has moved past another may now shadow it.
        let is_in_order = self.old_of_new.iter().flatten().is_sorted_by(|a, b| a < b);
        let entries = process.entries.iter_enumerated();
        entries.filter(move |(at, entry)| !is_in_order || !is_as_before(*at, entry)).map(|it| it.1)
    }

    /// The position that an entry of the previous model has now.
    pub fn new_position(&self, old: EntryId) -> Option<EntryId> {
        self.new_of_old[old]
    }
}

impl PreviousEntry<'_> {
    /// The part of a previous mapping's cache that is still valid. `is_certain` is the new value of
    /// [`Mapping::is_certain`], the one fact that a mapping takes from other TABLEs and MAPs.
    pub fn clean_passes(&self, mapping: &Resolved, is_certain: bool) -> CleanPasses {
        let is_valid = self.has_same_key && mapping.is_certain == is_certain;
        CleanPasses(if is_valid { mapping.clean.0.load(Relaxed) } else { 0 }.into())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::mapping::testing::{Includes, root, source_tables};
    use crate::process::Switch;

    fn model(text: &str, definitions: &Definitions, outdated: Option<Model>) -> Model {
        let (parsed, previous) = outdated.map(|it| it.into_previous().unwrap()).unzip();
        let parsed = gglint_syntax::parse_edited(root(text), &mut Includes(Vec::new()), parsed);
        let process = Arc::new(Process::read(parsed, Default::default()));
        Model::new(
            process,
            definitions.clone(),
            Default::default(),
            Default::default(),
            previous.as_ref(),
        )
    }

    /// The tables that a pass visits, and those in which it finds HANDLECOLLISIONS.
    fn visited_and_found(model: &Model, pass: MappingPass) -> (String, String) {
        let visited = Mutex::new(String::new());
        let found = model.run_pass(pass, |mapping, found| {
            let table = mapping.source_name().table.to_string();
            visited.lock().unwrap().push_str(&table);
            found.extend(mapping.is_on(Switch::HandleCollisions).then_some(table));
        });
        (visited.into_inner().unwrap(), found.concat())
    }

    const TEXT: &str = "MAP s.a, TARGET t.a;\nMAP s.b, TARGET t.b, HANDLECOLLISIONS;\n\
                        MAP s.c, TARGET t.c;\nMAP s.*, TARGET t.*;\n";

    #[test]
    fn an_edit_skips_the_clean_mappings_that_it_left_alone_and_finds_what_a_fresh_model_does() {
        let definitions = source_tables(&["a", "b", "c", "d"]);
        for (from, to, visited, found) in [
            ("t.c;", "t.c, HANDLECOLLISIONS;", "BC", "BC"),
            ("t.*;", "t.*, HANDLECOLLISIONS;", "BD", "BD"),
            ("t.b, HANDLECOLLISIONS;", "t.b;", "B", ""),
            ("MAP s.a, TARGET t.a;\n", "", "BA", "B"),
            ("MAP s.c", "-- note\nMAP s.c", "B", "B"),
            ("MAP s.c", "HANDLECOLLISIONS\nMAP s.c", "ABCD", "BCD"),
            // The placeholder may take any table from the wildcard, which makes D uncertain.
            ("MAP s.c", "MAP s.${T}, TARGET t.x;\nMAP s.c", "BD", "B"),
        ] {
            let before = model(TEXT, &definitions, None);
            assert_eq!(visited_and_found(&before, MappingPass::Rules), ("ABCD".into(), "B".into()));
            let text = TEXT.replace(from, to);
            let after = model(&text, &definitions, Some(before));
            let result = visited_and_found(&after, MappingPass::Rules);
            assert_eq!(result, (visited.into(), found.into()), "{text}");
            let fresh = visited_and_found(&model(&text, &definitions, None), MappingPass::Rules);
            assert_eq!((fresh.0.len(), &fresh.1), (4, &result.1), "{text}");
            assert_eq!(visited_and_found(&after, MappingPass::Coverage), fresh, "{text}");
        }
    }

    #[test]
    fn new_definitions_invalidate_the_cache() {
        let definitions = || source_tables(&["a", "b", "c", "d"]);
        let before = model(TEXT, &definitions(), None);
        visited_and_found(&before, MappingPass::Rules);
        let after = model(TEXT, &definitions(), Some(before));
        assert_eq!(visited_and_found(&after, MappingPass::Rules).0, "ABCD");
    }
}
