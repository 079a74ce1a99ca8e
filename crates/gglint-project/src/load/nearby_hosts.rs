//! What the payloads and scripts near a folder say about its processes: their groups, their
//! distribution paths, and the GLOBALS and include files that are sent beside them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_embedded::HostKind;
use gglint_source::SourceFile;
use gglint_tables::{DistributionPath, Group};
use rustc_hash::FxHashMap;

use super::root::Extraction;
use super::{Folder, Loader, cached};
use crate::{Gap, paths};

pub(super) type Hosts = Vec<(PathBuf, Arc<Extraction>)>;

#[derive(Debug, Default)]
pub(crate) struct NearbyHosts {
    groups: Vec<Group>,
    pub paths: Vec<DistributionPath>,
    /// Whether a host in the folder itself seems to hold parameters that could not be read.
    pub has_unread: bool,
    /// The texts under the names that they have once deployed.
    files: FxHashMap<String, Vec<Arc<SourceFile>>>,
}

impl NearbyHosts {
    pub fn group_of(&self, file_name: &str) -> Option<Group> {
        Group::running(file_name, self.groups.iter())
    }

    /// The text of this name, preferably from the host at `from`. There is none if the hosts send
    /// different texts under the name.
    pub fn file(&self, name: &str, from: &Path) -> Option<Arc<SourceFile>> {
        let all = self.files.get(name)?;
        let has_own = all.iter().any(|file| *file.path == *from);
        let mut files = all.iter().filter(|file| !has_own || *file.path == *from);
        let first = files.next()?;
        files.all(|other| other.text == first.text).then(|| first.clone())
    }
}

impl Loader {
    pub fn nearby_hosts(&self, folder: &Folder) -> Arc<NearbyHosts> {
        cached(&self.path_caches.nearby_hosts, folder.path.clone(), || {
            let mut nearby = NearbyHosts::default();
            let (own, apart) = (self.hosts_among(&folder.listing), self.hosts_apart(folder));
            nearby.has_unread = own.iter().any(|(_, it)| !it.unread.is_empty());
            let is_near = |(path, _): &&(PathBuf, _)| {
                path.starts_with(paths::folder_of(&folder.path))
                    && paths::folder_of(path) != folder.path
            };
            for (_, extraction) in own.iter().chain(apart.iter().filter(is_near)) {
                nearby.groups.extend_from_slice(&extraction.declared.groups);
                nearby.paths.extend_from_slice(&extraction.declared.paths);
                for text in extraction.variants.iter().map(|variant| &variant.text) {
                    nearby.files.entry(text.name().to_owned()).or_default().push(text.clone());
                }
            }
            Arc::new(nearby)
        })
    }

    /// What could not be read of the payloads and scripts in a folder.
    pub fn unread_hosts(&self, folder: &Folder) -> Vec<Gap> {
        let hosts = self.hosts_among(&folder.listing);
        hosts.iter().flat_map(|(path, _)| self.unread_parts(path, folder)).collect()
    }

    /// The project's hosts that lie in folders without parameters, and so speak for other folders.
    fn hosts_apart(&self, folder: &Folder) -> Arc<Hosts> {
        let Some(root) = folder.marked_root() else { return Arc::default() };
        cached(&self.path_caches.hosts_apart, root.to_owned(), || {
            let files = &self.walk_project(root).files;
            let mut hosts = self.hosts_among(files);
            let with_text = hosts.iter().filter(|(_, it)| !it.variants.is_empty());
            let homes = files.iter().filter(|file| paths::is_parameter_file(file));
            let homes: rustc_hash::FxHashSet<_> = homes
                .chain(with_text.map(|(path, _)| path))
                .map(|file| paths::folder_of(file).to_owned())
                .collect();
            hosts.retain(|(path, _)| !homes.contains(paths::folder_of(path)));
            Arc::new(hosts)
        })
    }

    fn hosts_among(&self, files: &[PathBuf]) -> Hosts {
        let hosts = files.iter().filter(|file| HostKind::of(file).is_some()).filter_map(|file| {
            let folder = self.folder(paths::folder_of(file)).ok()?;
            let leads_out = || self.fs().is_symlink(file) && !folder.contains(file);
            if folder.config.excludes(file)
                || cached(&self.path_caches.outside_links, file.clone(), leads_out)
            {
                return None;
            }
            let extraction = self.extraction(file, &folder).ok()?;
            let says_nothing = extraction.variants.is_empty()
                && extraction.declared.is_empty()
                && extraction.unread.is_empty();
            (!says_nothing).then(|| (file.clone(), extraction))
        });
        hosts.collect()
    }
}
