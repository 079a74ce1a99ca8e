//! The processes of one folder, which are taken for one installation.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Index, Role};
use super::pairing::{Source, trail_prefix};
use super::{Flows, Stage, Summary};

/// Each part is worked out when it is first needed.
#[derive(Default)]
pub(super) struct Folder<'a> {
    pub members: Vec<usize>,
    indexes: [OnceLock<Index<'a>>; Role::COUNT],
    trails: OnceLock<FxHashMap<&'a str, TrailUse>>,
    census: OnceLock<Census>,
}

/// Who uses the trails of one prefix.
#[derive(Default)]
pub(super) struct TrailUse {
    pub writers: Vec<Source>,
    pub readers: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Census {
    /// The groups that several files are written for, or that an initial load starts.
    pub unsure_groups: FxHashSet<u64>,
    /// The processes in which unknown text may hide a table.
    pub unclear: Vec<usize>,
    /// How many Replicats use each login.
    pub replicats: FxHashMap<u64, usize>,
    /// The logins of Extracts.
    pub captured: FxHashSet<u64>,
}

impl<'a> Folder<'a> {
    #[inline]
    pub fn index(&self, processes: &'a [&'a Summary], role: Role) -> &Index<'a> {
        self.indexes[role as usize].get_or_init(|| {
            let takes_part = |&at: &usize| processes[at].stage.is_some_and(|it| role.includes(it));
            Index::new(processes, self.members.iter().copied().filter(takes_part), role)
        })
    }

    pub fn trail(&self, flows: &Flows<'a>, name: &str) -> &TrailUse {
        static UNUSED: TrailUse = TrailUse { writers: Vec::new(), readers: Vec::new() };
        let trails = self.trails.get_or_init(|| {
            let mut trails = FxHashMap::<_, TrailUse>::default();
            for &at in self.members.iter().filter(|&&at| !flows.processes[at].is_fragment) {
                let summary = flows.processes[at];
                for (trail, outlet) in summary.outlets.iter().enumerate() {
                    if let Some(name) = &outlet.name {
                        trails
                            .entry(trail_prefix(name))
                            .or_default()
                            .writers
                            .push((at, Some(trail)));
                    }
                }
                if let Some(name) = &summary.reads {
                    trails.entry(trail_prefix(name)).or_default().readers.push(at);
                }
            }
            trails
        });
        trails.get(trail_prefix(name)).unwrap_or(&UNUSED)
    }

    #[inline]
    pub fn census(&self, processes: &[&Summary]) -> &Census {
        self.census.get_or_init(|| {
            let (mut census, mut groups) = (Census::default(), FxHashSet::default());
            groups.reserve(self.members.len());
            for &at in &self.members {
                let summary = processes[at];
                if !groups.insert(summary.name_key) {
                    census.unsure_groups.insert(summary.name_key);
                }
                census.unsure_groups.extend(summary.task);
                census.unclear.extend((!summary.is_whole).then_some(at));
                match summary.login {
                    Some(login) if summary.is(Stage::Apply) => {
                        *census.replicats.entry(login).or_default() += 1;
                    }
                    login => census.captured.extend(login),
                }
            }
            census
        })
    }
}
