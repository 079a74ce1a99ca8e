//! Proposes environments from the way an Ansible project keeps its `group_vars`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::config::may_hold_variables;
use crate::disk::{Disk, walk};
use crate::{Report, paths};

/// For each environment, its files and folders of variables, of which a later one wins.
pub type FoundEnvironments = BTreeMap<String, Vec<String>>;

/// The file or folder of each group in one `group_vars`.
type Groups = BTreeMap<String, PathBuf>;

pub(super) fn found_environments(folder: &Path, report: &Report, disk: &Disk) -> FoundEnvironments {
    let templates: Vec<_> = report.parses().filter(|parsed| parsed.is_template).collect();
    if templates.is_empty() {
        return FoundEnvironments::new();
    }
    let roles = templates.iter().filter_map(|parsed| {
        parsed.root.path.ancestors().find(|it| it.ends_with("templates"))?.parent()
    });
    let roles: BTreeSet<_> = roles.collect();
    let of_roles = |kind: &str| {
        let names = ["main.yml", "main.yaml", "main"];
        let files = roles.iter().flat_map(|role| names.map(|name| role.join(kind).join(name)));
        files.filter(|file| disk.fs().exists(file)).collect::<Vec<_>>()
    };
    let (defaults, fixed) = (of_roles("defaults"), of_roles("vars"));
    let each = environments(groups(folder, disk), &roles).into_iter().map(|(name, own)| {
        let files = defaults.iter().chain(&own).chain(&fixed);
        (name, files.map(|file| paths::relative(file, folder)).collect())
    });
    each.collect()
}

/// The groups of each folder that has a `group_vars`.
fn groups(folder: &Path, disk: &Disk) -> BTreeMap<PathBuf, Groups> {
    let mut found = BTreeMap::<_, Groups>::new();
    for file in walk::parameter_files(folder, None, false, &may_hold_variables, disk).files {
        let inside = file.ancestors().take_while(|it| *it != folder);
        if let Some(group) =
            inside.into_iter().find(|it| paths::folder_of(it).ends_with("group_vars"))
        {
            let owner = paths::folder_of(paths::folder_of(group));
            let name = group.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            found.entry(owner.to_owned()).or_default().insert(name, group.to_owned());
        }
    }
    found
}

/// Where there are several inventories, each is an environment. Otherwise each group is one.
fn environments(
    owners: BTreeMap<PathBuf, Groups>,
    roles: &BTreeSet<&Path>,
) -> BTreeMap<String, Vec<PathBuf>> {
    let is_playbooks = |owner: &Path| roles.iter().any(|role| role.starts_with(owner));
    let (shared, inventories): (Vec<_>, Vec<_>) = owners.iter().partition(|it| is_playbooks(it.0));
    let of_all = |owners: &[(&PathBuf, &Groups)]| -> Vec<_> {
        owners.iter().filter_map(|(_, groups)| groups.get("all").cloned()).collect()
    };
    let others = |groups: &Groups| groups.clone().into_iter().filter(|(name, _)| name != "all");
    let mut found = BTreeMap::new();
    if inventories.len() > 1 {
        for &(owner, groups) in &inventories {
            // For one group, what the playbooks set wins over what the inventory sets.
            let mut files = [of_all(&[(owner, groups)]), of_all(&shared)].concat();
            files.extend(others(groups).map(|(_, file)| file));
            let mut name = owner.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if found.contains_key(&name) {
                name += &format!("-{}", found.len() + 1);
            }
            found.insert(name, files);
        }
        return found;
    }
    let common = [of_all(&inventories), of_all(&shared)].concat();
    for (name, file) in inventories.iter().chain(&shared).flat_map(|(_, groups)| others(groups)) {
        found.entry(name).or_insert_with(|| common.clone()).push(file);
    }
    if found.is_empty() && !common.is_empty() {
        found.insert("all".to_owned(), common);
    }
    found
}
