//! Finds the definitions that a path stands for, and the key that each table gets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_names::{Case, Pattern};
use gglint_tables::{Key, KeyRules, Side, TableSet, choose_key};
use rustc_hash::FxHashMap;

use crate::{Error, Report, System, Workspace, WorkspaceOptions, paths};

const SIDES: [Side; 2] = [Side::Source, Side::Target];

#[derive(Default)]
pub struct TableKeys {
    /// Each set of tables, with the rules by which some process chooses keys in that set.
    sets: Vec<(Arc<TableSet>, KeyRules)>,
    pub problems: BTreeSet<Error>,
    /// Freeing a large project takes a while, so the caller decides whether to do it.
    _loaded: Option<(Workspace, Report)>,
}

pub struct KeyRow<'a> {
    pub key: Key<'a>,
    /// Whether the key holds for the source and for the target.
    pub sides: [bool; 2],
}

impl TableKeys {
    pub fn at(
        system: &System,
        path: Option<&Path>,
        mut options: WorkspaceOptions,
    ) -> Result<Self, Error> {
        let is_named = !options.source_defs.is_empty() || !options.target_defs.is_empty();
        let (mut all, is_given) = (Self::default(), path.is_some());
        let (fs, path) = (system.fs(), &system.absolute(path.unwrap_or(Path::new("."))));
        let is_definitions = fs.is_file(path) && !paths::is_parameter_file(path);
        if !is_definitions && (is_given || !is_named) {
            all.add_in_use(system, path, &options)?;
        }
        if all.sets.is_empty() && !is_definitions {
            all.add_in_folder(system, fs.folder_at(path), &options)?;
        }
        // A folder of DDL need not lie where gglint would look for it.
        if is_definitions || (all.sets.is_empty() && is_given && fs.is_dir(path)) {
            for named in [&mut options.source_defs, &mut options.target_defs] {
                named.push(path.to_string_lossy().into_owned());
            }
            all.add_in_folder(system, fs.folder_at(path), &options)?;
        }
        Ok(all)
    }

    /// Adds the definitions that the processes use, including those that SOURCEDEFS or `[logins]`
    /// names.
    fn add_in_use(
        &mut self,
        system: &System,
        path: &Path,
        options: &WorkspaceOptions,
    ) -> Result<(), Error> {
        let options = WorkspaceOptions { keep_models: false, skip_rules: true, ..options.clone() };
        let mut workspace = Workspace::new(system, options);
        let report = workspace.check(&[PathBuf::from(path)])?;
        for (process, side) in report.defined_tables().flat_map(|it| SIDES.map(|side| (it, side))) {
            let set = [&process.definitions.source, &process.definitions.target][side as usize];
            self.add(set, process.key_rules.on(side));
        }
        self.problems
            .extend(report.summary.coverage.problems().chain(report.failures.iter().cloned()));
        self._loaded = Some((workspace, report));
        Ok(())
    }

    fn add_in_folder(
        &mut self,
        system: &System,
        folder: &Path,
        options: &WorkspaceOptions,
    ) -> Result<(), Error> {
        let workspace = Workspace::new(system, options.clone());
        let rules = workspace.settings_in(folder)?.key_rules();
        let (definitions, failures) = workspace.definitions_in(folder)?;
        for (set, side) in [definitions.source, definitions.target].iter().zip(SIDES) {
            self.add(set, rules.on(side));
            self.problems.extend(set.problems().iter().map(Error::from));
        }
        self.problems.extend(failures);
        Ok(())
    }

    fn add(&mut self, set: &Arc<TableSet>, rules: KeyRules) {
        if !set.files().is_empty()
            && !self.sets.iter().any(|it| Arc::ptr_eq(&it.0, set) && it.1 == rules)
        {
            self.sets.push((set.clone(), rules));
        }
    }

    pub fn files(&self) -> BTreeSet<&Path> {
        self.sets.iter().flat_map(|(set, _)| set.files()).map(|file| &**file.path()).collect()
    }

    /// Gives the rows in name order. A table has one row for each different key that it gets.
    pub fn rows(&self, wanted: Option<&Pattern>) -> Vec<KeyRow<'_>> {
        let (mut rows, mut positions) = (Vec::new(), FxHashMap::default());
        for (set, rules) in &self.sets {
            // MySQL's rule ignores letter case.
            let is_wanted =
                |name| wanted.is_none_or(|wanted| wanted.matches(name, Case::Insensitive));
            for (_, table) in set.iter().filter(|(_, table)| is_wanted(&table.name)) {
                let key = choose_key(table, rules);
                let place = key.place();
                let identity =
                    (&table.name, key.kind, place.file.as_os_str(), place.line, place.column);
                let position = *positions.entry(identity).or_insert(rows.len());
                if position == rows.len() {
                    rows.push(KeyRow { key, sides: [false; 2] });
                }
                rows[position].sides[rules.side as usize] = true;
            }
        }
        rows.sort_by_key(|row| (&row.key.table.name, !row.sides[0]));
        rows
    }
}
