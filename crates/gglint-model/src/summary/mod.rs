//! The facts about one process that other processes need. They come from the parameter text alone,
//! so that processes can be paired before any table definition is read.

mod column_use;
mod entry;
mod facts;
mod fetching;
mod index;
mod output_trail;
mod reshaping;
mod table_key;
mod trail_name;

use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::{Database, Text, upper};
use gglint_source::{Span, TiVec};
use gglint_syntax::Arg;
use gglint_tables::{AddedTrail, DistributionPath, Group, GroupMode, Side, TrailAddress};
use rustc_hash::FxBuildHasher;

pub use self::column_use::ColumnUse;
pub use self::entry::{EntryOptions, EntrySummary, Slice, Truncates, column_set};
pub use self::facts::ProcessFacts;
pub use self::fetching::{Fetch, Fetching};
pub use self::index::Activity;
use self::index::SchemaRuns;
pub(crate) use self::index::{Index, Wanted};
pub use self::output_trail::{OutputTrail, TrailFormat};
pub(crate) use self::reshaping::{Input, Reshaping, words_in};
pub use self::reshaping::{Removal, token_read_by};
pub use self::table_key::TableKey;
pub(crate) use self::trail_name::path_ends;
pub use self::trail_name::{has_variable, may_be_same_trail, trail_prefix};
use crate::patterns::PatternIndex;
use crate::process::{Exclude, Process, Role, TrailId};

/// A summary is far smaller than the syntax tree, which can be dropped once it is made.
#[derive(Debug)]
pub struct ProcessSummary {
    pub path: Arc<Path>,
    pub(crate) folder: u64,
    /// The root of its project, if that is marked. Only `[[flows]]` pairs across two projects.
    pub project: Option<Arc<Path>>,
    pub release: Option<Release>,
    /// The group's name as written, or else the file's.
    pub name: Text,
    pub(crate) name_key: u64,
    /// `None` for a file that takes no part in a flow.
    pub role: Option<Role>,
    /// Whether an Extract that is taken to capture could also be a pump.
    pub may_be_pump: bool,
    /// Where a finding about the whole process stands.
    pub span: Span,
    pub(crate) login: Option<u64>,
    /// Whether no unknown text can hide a table or a setting.
    pub is_complete: bool,
    /// Whether a payload or a script in its folder holds a process that could not be read.
    pub has_unread_neighbour: bool,
    pub is_fragment: bool,
    pub is_load: bool,
    /// The Replicat that an initial load's RMTTASK starts.
    pub(crate) task: Option<u64>,
    pub trails: TiVec<TrailId, OutputTrail>,
    /// The trails that command files give it to write.
    pub added_trails: Vec<AddedTrail>,
    /// The trail that a command file, or a Replicat's own EXTTRAIL or EXTFILE, says it reads.
    pub reads: Option<Text>,
    /// The trails that distribution paths copy to the one that it reads.
    pub originals: Vec<TrailAddress>,
    pub items: Vec<EntrySummary>,
    /// Where the SEQUENCE statements start in `items`, whose end they form.
    first_sequence: usize,
    pub facts: ProcessFacts,
    pub fetching: Fetching,
    /// Whose letter case applies to source names.
    pub(crate) database: Database,
    excludes: Vec<Exclude>,
    exclude_index: OnceLock<PatternIndex>,
    schema_runs: [OnceLock<SchemaRuns>; Activity::COUNT],
    indexes: [OnceLock<Box<Index>>; Activity::COUNT],
}

impl ProcessSummary {
    /// `group` is what command files say about the process, and `paths` are the distribution paths
    /// that they declare.
    pub fn of(process: &Process, group: Option<&Group>, paths: &[&DistributionPath]) -> Self {
        let (root, role) = (&process.parsed.root, role(process));
        let stem = root.name().split('.').next().map(Text::new).unwrap_or_default();
        let name = process.group().and_then(Arg::text).map_or(stem, Text::new);
        let task = process.named("RMTTASK").find_map(|it| it.value_of("GROUP")?.text());
        let reads_file = process.named("EXTFILE").next().is_some() && role == Some(Role::Apply);
        let own_input = process.named("EXTTRAIL").chain(process.named("EXTFILE")).next();
        let own_input = own_input.filter(|_| role == Some(Role::Apply));
        let reads = group.and_then(|group| group.reads.clone());
        let reads = reads.or_else(|| own_input?.args().first()?.text().map(Text::new));
        let reads = reads.filter(|name| !has_variable(trail_prefix(name)));
        let arrivals = paths.iter().filter(|path| {
            reads.as_ref().is_some_and(|own| may_be_same_trail(own, &path.target.trail))
        });
        let mut summary = Self {
            project: None,
            release: process.settings.release,
            path: root.path.clone(),
            folder: hash(root.path.parent().map(Path::as_os_str)),
            name_key: hash(upper(&name)),
            name,
            role,
            may_be_pump: role.is_some() && process.may_be_pump(),
            span: process.group().map_or(Span::new(root.id, 0..0), |group| group.span),
            login: process.login.as_ref().and_then(|login| login.identity.as_ref()).map(hash),
            is_complete: process.shows_all_tables(),
            has_unread_neighbour: false,
            is_fragment: process.is_fragment,
            is_load: process.modes.has(Mode::InitialLoad)
                || group.is_some_and(|group| group.mode == GroupMode::InitialLoad)
                || reads_file,
            task: task.map(|group| hash(upper(group))),
            trails: process
                .trails
                .iter()
                .map(|trail| OutputTrail::of(process, trail, paths))
                .collect(),
            added_trails: group.map(|group| group.trails.clone()).unwrap_or_default(),
            originals: arrivals.map(|path| path.source.clone()).collect(),
            reads,
            items: Vec::new(),
            first_sequence: 0,
            facts: ProcessFacts::of(process),
            fetching: match process.is(ProcessKind::Extract) && !process.is_fragment {
                true => Fetching::of(process),
                false => Fetching::default(),
            },
            database: process.database(Side::Source),
            excludes: process.excludes().raw.to_vec(),
            exclude_index: OnceLock::new(),
            schema_runs: Default::default(),
            indexes: Default::default(),
        };
        if role.is_some() {
            summary.read_items(process);
        }
        summary
    }

    fn read_items(&mut self, process: &Process) {
        let is_writer = self.has(Activity::Writes);
        self.items.reserve_exact(process.entries.len());
        for entry in process.entries.iter().filter(|entry| entry.is_live()) {
            let item = EntrySummary::of(process, entry, self.items.last());
            let options = item.options();
            self.facts.reads_tokens |= options.reads_tokens;
            self.facts.has_keycols |= options.keycols.is_some();
            self.facts.reshapes_rows |= is_writer && !process.map(entry).clauses.is_empty();
            self.facts.renames_tables |= item.output().key != item.source.key;
            self.facts.has_csn_filter |= options.csn_filter.is_some();
            self.facts.has_slices |= options.slice.is_some();
            self.facts.has_threads |= options.threads.is_some() && !self.facts.ignores_threads;
            self.items.push(item);
        }
        self.first_sequence = self.items.len();
        for name in process.named("SEQUENCE").filter_map(|statement| statement.args().first()) {
            let pattern = name.pattern();
            self.items
                .extend(pattern.map(|it| EntrySummary::bare(TableKey::new(&it, None), name.span)));
        }
    }

    pub(crate) fn folder_path(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn sequences(&self) -> &[EntrySummary] {
        &self.items[self.first_sequence..]
    }

    pub fn is(&self, role: Role) -> bool {
        self.role == Some(role)
    }

    pub fn has(&self, activity: Activity) -> bool {
        self.role.is_some_and(|role| match activity {
            Activity::Writes => role != Role::Apply,
            Activity::Reads => !self.only_captures(),
            Activity::Captures => role == Role::Capture,
            Activity::Applies => role == Role::Apply,
        })
    }

    /// Whether it is certain to read a database, and not a trail.
    pub fn only_captures(&self) -> bool {
        self.is(Role::Capture) && !self.may_be_pump
    }

    /// Whether the two are certain to reach one database.
    pub fn shares_login(&self, other: &Self) -> bool {
        self.login.is_some() && (self.login, self.folder) == (other.login, other.folder)
    }

    /// Whether an exclude takes all of `name` out of the wildcards under a trail.
    pub fn excludes(&self, name: &TableKey, trail: Option<TrailId>) -> bool {
        self.exclude_candidates(name).any(|exclude| {
            exclude.trail.zip(trail).is_none_or(|(own, other)| own == other)
                && exclude.selects(&name.pattern(), self.database)
        })
    }

    /// False only if no exclude takes `name`, under any trail.
    #[inline]
    pub(crate) fn may_exclude(&self, name: &TableKey) -> bool {
        !self.excludes.is_empty() && self.exclude_candidates(name).next().is_some()
    }

    #[inline]
    fn exclude_candidates<'a>(&'a self, name: &'a TableKey) -> impl Iterator<Item = &'a Exclude> {
        let index = self.exclude_index.get_or_init(|| {
            let mut index = PatternIndex::default();
            self.excludes.iter().enumerate().for_each(|(id, it)| index.insert(&it.pattern, id));
            index
        });
        index
            .candidates_for(name.container_key(), (name.schema(), name.schema_key()), &name.table)
            .map(|id| &self.excludes[id])
    }

    /// Whether an exclude may take some of a wildcard's tables.
    pub fn excludes_some(&self, name: &TableKey) -> bool {
        let name = name.pattern();
        self.excludes.iter().any(|exclude| exclude.pattern.may_overlap(&name))
    }

    /// Whether the statement acts on some tables of `source`, a name that overlaps its source.
    #[inline]
    pub fn takes(&self, item: &EntrySummary, source: &TableKey) -> bool {
        item.source.is_exact() || !self.excludes(source, item.trail)
    }

    /// Whether the statement writes some tables of `output`, a name that overlaps its output.
    #[inline]
    pub fn gives(&self, item: &EntrySummary, output: &TableKey) -> bool {
        item.source.is_exact()
            || self.excludes.is_empty()
            || self.takes(item, &item.source_for(output))
    }

    /// Visits the statements that may share a table with `name`, in no set order.
    #[inline]
    pub fn each<'a, B>(
        &'a self,
        activity: Activity,
        name: &TableKey,
        mut visit: impl FnMut(&'a EntrySummary) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.search(activity, name, |entry| visit(entry).map_continue(|()| Wanted::All))
    }

    /// Like [`Self::each`], for a visitor that may have seen enough of a trail.
    #[inline]
    pub(crate) fn search<'a, B>(
        &'a self,
        activity: Activity,
        name: &TableKey,
        mut visit: impl FnMut(&'a EntrySummary) -> ControlFlow<B, Wanted>,
    ) -> ControlFlow<B> {
        self.index(activity).search(|_| self, name, |_, entry| visit(entry))
    }

    /// Whether a statement that selects all of `name` passes a test.
    pub(crate) fn any_covering(
        &self,
        activity: Activity,
        name: &TableKey,
        test: impl FnMut(&EntrySummary) -> bool,
    ) -> bool {
        self.index(activity).any_covering(|_| self, name, test)
    }

    #[inline]
    fn index(&self, activity: Activity) -> &Index {
        let members = || self.has(activity).then_some((0, self));
        self.indexes[activity as usize].get_or_init(|| Index::new(members(), activity).into())
    }
}

fn role(process: &Process) -> Option<Role> {
    // An include that nothing includes is loaded only when it is named, so it must not count.
    if process.is_fragment && !upper(process.parsed.root.name()).contains(".PRM") {
        return None;
    }
    process.role()
}

pub(crate) fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
