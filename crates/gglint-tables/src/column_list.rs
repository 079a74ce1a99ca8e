//! A table's list of columns. The lists are most of the memory that definitions take, and a source,
//! its target and their earlier versions mostly have the same ones, so such tables share a list.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use gglint_names::caseless_hash;
use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use crate::column::flag;
use crate::{Column, Place};

#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnList {
    shared: Arc<Shared>,
    /// The file and the line from which the columns with [`flag::RELATIVE`] count their lines.
    file: Option<Arc<PathBuf>>,
    first_line: u32,
}

#[derive(Clone, Debug, Default)]
struct Shared {
    columns: Vec<Column>,
    /// The hash of the columns' names and types.
    hash: OnceLock<u64>,
    /// The positions of a long list's columns, by the hash of their names in any letter case.
    by_name: OnceLock<Box<HashTable<usize>>>,
}

/// A list of this length is searched faster than an index of it could be built.
const SHORT: usize = 48;

impl FromIterator<Column> for ColumnList {
    fn from_iter<I: IntoIterator<Item = Column>>(columns: I) -> Self {
        let shared = Shared { columns: Vec::from_iter(columns), ..Shared::default() };
        Self { shared: Arc::new(shared), file: None, first_line: 0 }
    }
}

impl Deref for ColumnList {
    type Target = [Column];

    #[inline]
    fn deref(&self) -> &[Column] {
        &self.shared.columns
    }
}

impl ColumnList {
    /// The columns, for changing them. They are copied first if another table shares them.
    pub fn edit(&mut self) -> &mut Vec<Column> {
        let own = Arc::make_mut(&mut self.shared);
        own.hash.take();
        own.by_name.take();
        &mut own.columns
    }

    /// The first column that passes a test, among those that have this name in some letter case.
    /// The test must fail for any other name.
    #[inline]
    pub fn find(&self, name: &str, test: impl Fn(&Column) -> bool) -> Option<&Column> {
        if self.len() <= SHORT {
            return self.iter().find(|column| test(column));
        }
        let hash_at = |&at: &usize| caseless_hash(&self[at].name);
        let by_name = self.shared.by_name.get_or_init(|| {
            let mut index = HashTable::with_capacity(self.len());
            (0..self.len()).for_each(|at| _ = index.insert_unique(hash_at(&at), at, hash_at));
            Box::new(index)
        });
        let positions = by_name.iter_hash(caseless_hash(name)).copied();
        positions.filter(|&at| test(&self[at])).min().map(|at| &self[at])
    }

    pub fn hash_of_names_and_types(&self) -> u64 {
        *self.shared.hash.get_or_init(|| {
            let mut hasher = FxHasher::default();
            self.iter().for_each(|column| hasher.write_u64(column.key()));
            hasher.finish()
        })
    }

    pub fn place_of(&self, column: &Column) -> Place {
        debug_assert!(self.element_offset(column).is_some(), "the column is another table's");
        let (file, first_line) = match &self.file {
            Some(file) if column.has(flag::RELATIVE) => (file, self.first_line),
            _ => (&column.declared.file, 0),
        };
        let quotes = if column.has(flag::QUOTED) { 2 } else { 0 };
        Place {
            file: file.clone(),
            line: column.line.wrapping_add(first_line),
            column: if column.has(flag::NUMBERED) { 1 } else { column.offset.into() },
            length: column.name.chars().count() as u32 + quotes,
        }
    }

    /// A copy of one of the columns, for another table of the same file.
    pub fn copy_of(&self, column: &Column) -> Column {
        let flags = column.flags & !flag::RELATIVE;
        Column { line: self.place_of(column).line, flags, ..column.clone() }
    }
}

/// The lists that are in use, by their hash. It keeps none of them alive.
#[derive(Debug, Default)]
pub struct ColumnLists(Mutex<FxHashMap<u64, Weak<Shared>>>);

impl ColumnLists {
    pub fn forget_unused(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|_, it| it.strong_count() > 0);
    }
}

/// Shares the lists of the file that is being read.
pub(crate) struct Sharing<'a> {
    lists: &'a ColumnLists,
    file: Arc<PathBuf>,
}

impl<'a> Sharing<'a> {
    pub fn new(lists: &'a ColumnLists, file: &Arc<PathBuf>) -> Self {
        Self { lists, file: file.clone() }
    }

    /// Replaces a list with an equal one that is in use. A list that has not changed since the last
    /// call costs nothing.
    pub fn share(&self, list: &mut ColumnList) {
        if list.is_empty() || list.shared.hash.get().is_some() {
            return;
        }
        self.make_relative(list);
        let layout = |column: &Column| (column.line, column.offset, column.flags);
        let is_same = |(a, b): (&Column, &Column)| {
            layout(a) == layout(b) && a.name == b.name && a.data_type() == b.data_type()
        };
        let mut hasher = FxHasher::default();
        list.hash_of_names_and_types().hash(&mut hasher);
        list.iter().for_each(|column| layout(column).hash(&mut hasher));

        let mut known = self.lists.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = known.entry(hasher.finish()).or_default();
        let Some(other) = slot.upgrade() else { return *slot = Arc::downgrade(&list.shared) };
        drop(known);
        if other.columns.len() == list.len() && other.columns.iter().zip(list.iter()).all(is_same) {
            list.shared = other;
        }
    }

    /// Counts the lines from the first column, so that the list fits any place in any file.
    fn make_relative(&self, list: &mut ColumnList) {
        if list.file.is_none() {
            (list.file, list.first_line) = (Some(self.file.clone()), list[0].line);
        }
        let first_line = list.first_line;
        for column in list.edit().iter_mut().filter(|it| !it.has(flag::RELATIVE)) {
            column.line = column.line.wrapping_sub(first_line);
            column.flags |= flag::RELATIVE;
        }
    }
}
