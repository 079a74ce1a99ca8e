//! A definitions file with the prefix and the dialect that it has in one set.

use std::borrow::Cow;
use std::sync::Arc;

use gglint_names::Database;
use rustc_hash::FxHashMap;

use crate::column::flag;
use crate::step::Step;
use crate::{DefinitionFile, Format, Prefix, Table};

#[derive(Clone, Copy)]
pub(crate) struct FileInSet<'a> {
    pub file: &'a DefinitionFile,
    pub prefix: &'a Prefix,
    /// The file's own dialect or, if that was a guess, the dialect of the other files in its
    /// folder.
    database: Database,
}

/// Migrations such as `CREATE TABLE t (id INT UNIQUE)` show no dialect, but their folder does.
pub(crate) fn sources<'a>(files: &[&'a (Arc<DefinitionFile>, Prefix)]) -> Vec<FileInSet<'a>> {
    let mut shown = FxHashMap::default();
    let is_ddl = |file: &DefinitionFile| file.content.format == Format::Ddl;
    for (file, _) in files.iter().filter(|(file, _)| is_ddl(file) && !file.content.is_guess) {
        let database = shown.entry(file.path.parent()).or_insert(Some(file.database()));
        *database = database.filter(|&database| database == file.database());
    }
    let sources = files.iter().map(|(file, prefix)| {
        let shown = shown.get(&file.path.parent()).copied().flatten();
        let database = shown.filter(|&shown| file.content.is_guess && shown != Database::Oracle);
        FileInSet { file, prefix, database: database.unwrap_or(file.database()) }
    });
    sources.collect()
}

/// Folds the names of a table again after it was read in the wrong dialect. Quoting is recorded
/// only for columns, so other names are assumed to be unquoted.
fn refold(table: &mut Table, database: Database) {
    table.database = database;
    let index_names = table.indexes.iter_mut().filter_map(|index| index.name.as_mut());
    let parents = table.foreign_keys.iter_mut().map(|key| &mut key.parent);
    let names = parents.chain([&mut table.name]);
    let parts = names.flat_map(|name| name.schema.iter_mut().chain([&mut name.table]));
    parts.chain(index_names).for_each(|name| *name = database.fold(name, false));
    for column in table.columns.edit().iter_mut().filter(|it| !it.has(flag::QUOTED)) {
        column.rename(database.fold(&column.name, false));
    }
    // Adding the indexes again gives unnamed keys the names that this database would generate.
    table.indexes.take().into_iter().for_each(|index| table.add_index(index));
}

impl<'a> FileInSet<'a> {
    pub fn tables(self) -> impl Iterator<Item = Arc<Table>> + use<'a> {
        self.file.content.tables.iter().cloned().map(move |mut table| {
            if self.database != self.file.database() {
                refold(Arc::make_mut(&mut table), self.database);
            }
            if !self.prefix.is_empty() {
                let table = Arc::make_mut(&mut table);
                self.prefix.complete(&mut table.name, table.database);
            }
            table
        })
    }

    pub fn steps(self) -> impl Iterator<Item = Cow<'a, Step>> {
        self.file.content.steps.iter().map(Cow::Borrowed).map(move |mut step| {
            if !self.prefix.is_empty() {
                let step = step.to_mut();
                self.prefix.complete(&mut step.name, step.database);
            }
            step
        })
    }
}
