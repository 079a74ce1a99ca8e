//! The process groups that a command file declares.

use gglint_names::{Text, caseless_hash, same_ignoring_case};

use crate::Place;

/// A process group, as ADD EXTRACT or ADD REPLICAT declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// The group's name in upper case.
    pub name: Text,
    pub mode: GroupMode,
    /// True for INTEGRATED. It is separate from `mode` because a parallel Replicat can be
    /// integrated too.
    pub integrated: bool,
    /// The trail that the group reads, as written.
    pub reads: Option<Text>,
    /// The PARAMS path, as written.
    pub params: Option<Text>,
    /// The trails that were added for the group to write.
    pub trails: Vec<AddedTrail>,
    /// The distribution paths that may carry the group's trails.
    pub paths: Vec<DistributionPath>,
}

impl Group {
    /// The name of the file that PARAMS gives.
    fn params_name(&self) -> Option<&str> {
        self.params.as_ref()?.rsplit(['/', '\\']).next()
    }

    /// The group can only run a parameter file for whose name [`Self::key_of_file`] gives this.
    pub fn key(&self) -> u64 {
        Self::key_of_file(self.params_name().unwrap_or(&self.name))
    }

    pub fn key_of_file(file_name: &str) -> u64 {
        caseless_hash(file_name.split('.').next().unwrap_or_default())
    }

    /// The first of these groups that runs the parameter file of this name.
    pub fn running<'a>(file_name: &str, groups: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let stem = file_name.split('.').next()?;
        let mut declared = groups.filter(|group| match group.params_name() {
            Some(name) => name.eq_ignore_ascii_case(file_name),
            None => same_ignoring_case(&group.name, stem),
        });
        let mut group = declared.next()?.clone();
        // Commands that disagree do not show which trail is read today.
        if declared.any(|other| other.reads != group.reads) {
            group.reads = None;
        }
        Some(group)
    }
}

/// A trail that ADD EXTTRAIL or ADD RMTTRAIL gives to an Extract.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AddedTrail {
    /// The Extract's name in upper case.
    pub group: Text,
    pub name: Text,
    pub place: Place,
}

/// A path that copies a trail from one deployment to another, as ADD DISTPATH declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DistributionPath {
    pub source: TrailAddress,
    pub target: TrailAddress,
}

/// A trail on a host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TrailAddress {
    pub host: Option<Text>,
    pub trail: Text,
}

impl TrailAddress {
    /// Reads a URI such as `wss://host:9103/services/v2/targets?trail=bb`. A login in the URI is
    /// dropped.
    pub fn from_uri(uri: &str) -> Option<Self> {
        let (_, rest) = uri.split_once("://")?;
        let (authority, path) = rest.rsplit('@').next()?.split_once('/')?;
        let trail = match path.split_once('?') {
            Some((_, query)) => query.split('&').find_map(|it| it.strip_prefix("trail="))?,
            None => path,
        };
        let host = authority.rsplit_once(':').map_or(authority, |(host, _)| host);
        Some(Self { host: Some(Text::new(host)), trail: Text::new(trail) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupMode {
    /// A payload leaves the mode out, or a variable decides it.
    Unstated,
    Classic,
    Integrated,
    Parallel,
    Coordinated,
    Pump,
    InitialLoad,
}
