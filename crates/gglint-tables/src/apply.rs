//! Applies a change to a table. Scripts are often run repeatedly, so it is not an error to add what
//! exists or to drop what does not.

use gglint_names::{Database, Text, same_ignoring_case};

use crate::capacity::Repertoire;
use crate::change::{Change, ColumnEdit, Target};
use crate::column::{Declared, flag};
use crate::index::Positions;
use crate::logging::{LogGroup, Logs};
use crate::{Column, ForeignKey, Format, Index, IndexKind, Place, Table};
use crate::{MAX_COLUMNS, MAX_CONSTRAINTS};

impl Table {
    /// Applies the change, or makes the table unknown if the change does not fit it.
    pub(crate) fn apply(&mut self, change: &Change, place: &Place) {
        if let Change::SetReplicaIdentity(identity) = change {
            // An unknown partition keeps this for when it gets its parent's columns.
            self.rare_facts_mut().replica_identity = Some((*identity, place.clone()));
        } else if self.is_known()
            && let Err(cause) = self.try_apply(change)
        {
            self.make_unknown(place, &cause);
        }
    }

    fn try_apply(&mut self, change: &Change) -> Result<(), String> {
        match change {
            Change::AddColumn(column) => self.add_column(column),
            Change::EditColumn(edit) => self.edit_column(edit)?,
            Change::RenameColumn(old, new) => self.rename_column(old, new)?,
            Change::DropColumn(name) => self.drop_column(name),
            Change::ConvertText(repertoire) => self.convert_text(*repertoire),
            Change::AddIndex(index, names) => {
                self.add_index(Index { columns: self.positions(names)?, ..index.clone() });
            }
            Change::Promote(key, name) => {
                let found = self.indexes.iter().position(|index| is_named(&index.name, name));
                let old = self.indexes.remove(found.ok_or("its key uses an undefined index")?);
                let name = key.name.clone().or(old.name);
                self.add_index(Index { name, columns: old.columns, ..key.clone() });
            }
            Change::AddForeignKey(key, names) => {
                let mut key = ForeignKey { columns: self.positions(names)?, ..key.clone() };
                key.name = key.name.or_else(|| self.default_name(&key.columns, "fkey"));
                self.foreign_keys.retain(|old| key.name.is_none() || old.name != key.name);
                self.foreign_keys.push(key);
            }
            Change::SetState(target, state) => self.edit_keys(
                target,
                |index| state.apply_to(index),
                |key| state.apply_to_foreign(key),
            )?,
            Change::RenameKey(target, name) => self.edit_keys(
                target,
                |index| index.name = Some(name.clone()),
                |key| key.name = Some(name.clone()),
            )?,
            Change::DropKey { target, with_index } => self.drop_key(target, *with_index)?,
            Change::Log(group, place) => self.log(std::slice::from_ref(group), Format::Ddl, place),
            Change::StopLogging(dropped) => {
                if let Some(logging) = &mut self.rare_facts_mut().logging {
                    let is_dropped = |group: &LogGroup| match &dropped.name {
                        Some(name) => is_named(&group.name, name),
                        None => group == dropped,
                    };
                    logging.groups.retain(|group| !is_dropped(group));
                }
            }
            Change::Partition => self.partitioned = true,
            Change::AttachTo(parent) => {
                self.rare_facts_mut().partition_of = Some(Box::new(parent.clone()))
            }
            Change::SetReplicaIdentity(_) => {}
            Change::Unknown(cause) => return Err((*cause).into()),
        }
        self.check_limits()
    }

    pub(crate) fn check_limits(&self) -> Result<(), String> {
        if self.columns.len() > MAX_COLUMNS {
            Err(format!("it has more than {MAX_COLUMNS} columns"))
        } else if self.indexes.len().max(self.foreign_keys.len()) > MAX_CONSTRAINTS {
            Err(format!("it has more than {MAX_CONSTRAINTS} indexes or foreign keys"))
        } else {
            Ok(())
        }
    }

    /// Finds a column. It falls back on ignoring case, because a file whose dialect was guessed may
    /// have folded the name the other way.
    fn find(&self, name: &str) -> Option<usize> {
        let loosely = || self.columns.iter().position(|c| same_ignoring_case(&c.name, name));
        self.position(name).map(usize::from).or_else(loosely)
    }

    fn require(&self, name: &str) -> Result<usize, String> {
        self.find(name).ok_or_else(|| format!("a statement names a column {name} that it lacks"))
    }

    fn positions(&self, names: &[Text]) -> Result<Positions, String> {
        if names.len() > MAX_CONSTRAINTS {
            return Err(format!("one of its indexes has more than {MAX_CONSTRAINTS} columns"));
        }
        names.iter().map(|name| Ok(self.require(name)? as u16)).collect()
    }

    fn add_column(&mut self, column: &Column) {
        let name = self.database.fold(&column.name, column.has(flag::QUOTED));
        if self.position(&name).is_none() {
            self.columns.edit().push_mut(column.clone()).rename(name);
        }
    }

    fn edit_column(&mut self, edit: &ColumnEdit) -> Result<(), String> {
        let position = self.require(&edit.name)?;
        let column = &mut self.columns.edit()[position];
        column.flags = column.flags & !edit.clear | edit.set;
        if let Some((declared, line, offset)) = edit.declared.clone() {
            column.retype(declared);
            (column.line, column.offset) = (line, offset);
            column.flags &= !(flag::RELATIVE | flag::NUMBERED);
        }
        if edit.clear != 0 {
            self.mark_primary_columns();
        }
        Ok(())
    }

    fn convert_text(&mut self, repertoire: Repertoire) {
        for column in self.columns.edit() {
            let data_type = column.data_type();
            if data_type.repertoire().is_some_and(|old| old != repertoire) {
                let converted = data_type.with_repertoire(repertoire);
                column.retype(Declared::new(&column.declared.file, converted));
            }
        }
    }

    fn rename_column(&mut self, old: &str, new: &Text) -> Result<(), String> {
        let position = self.require(old).or_else(|cause| self.find(new).ok_or(cause))?;
        self.columns.edit()[position].rename(new.clone());
        let logging = self.rare_facts.as_mut().and_then(|rare_facts| rare_facts.logging.as_mut());
        for group in logging.into_iter().flat_map(|logging| &mut logging.groups) {
            if let Logs::Columns(names) = &mut group.logs {
                names.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.clone());
            }
        }
        Ok(())
    }

    fn drop_column(&mut self, name: &str) {
        let Some(dropped) = self.find(name) else { return };
        self.columns.edit().remove(dropped);
        // MySQL narrows the indexes that hold the column, and the others drop them.
        let narrows = self.database == Database::MySql;
        let survives = |positions: &mut Positions| {
            let count = positions.len();
            positions.retain(|position| usize::from(*position) != dropped);
            positions.iter_mut().filter(|at| usize::from(**at) > dropped).for_each(|at| *at -= 1);
            positions.len() == count || (narrows && !positions.is_empty())
        };
        self.indexes.retain(|index| survives(&mut index.columns));
        self.foreign_keys.retain(|key| survives(&mut key.columns));
        self.mark_primary_columns();
    }

    pub(crate) fn add_index(&mut self, mut index: Index) {
        let is_primary = index.kind == IndexKind::PrimaryKey;
        if self.database == Database::MySql && index.kind == IndexKind::UniqueConstraint {
            index.kind = IndexKind::UniqueIndex;
        }
        index.name = index.name.or_else(|| match index.kind {
            IndexKind::PrimaryKey => self.default_name(&[], "pkey"),
            _ if self.database == Database::MySql => {
                let first = self.columns_at(&index.columns).next().map(|first| first.name.clone());
                first.filter(|name| !self.indexes.iter().any(|old| is_named(&old.name, name)))
            }
            IndexKind::UniqueConstraint => self.default_name(&index.columns, "key"),
            _ => self.default_name(&index.columns, "idx"),
        });
        self.indexes.retain(|old| {
            let is_same =
                old.name == index.name && (index.name.is_some() || old.columns == index.columns);
            old.kind != index.kind || !(is_primary || is_same)
        });
        self.indexes.push(index);
        if is_primary {
            self.mark_primary_columns();
        }
    }

    /// The name that PostgreSQL generates, which later migrations may refer to.
    fn default_name(&self, positions: &[u16], suffix: &str) -> Option<Text> {
        (self.database == Database::PostgreSql).then(|| {
            let columns = self.columns_at(positions).map(|column| column.name.as_str());
            let parts = [self.name.table.as_str()].into_iter().chain(columns).chain([suffix]);
            parts.collect::<Vec<_>>().join("_").into()
        })
    }

    fn is_target(&self, target: &Target, index: &Index) -> bool {
        // In these databases, a constraint and its index are the same object.
        let is_one = matches!(self.database, Database::MySql | Database::SqlServer);
        match target {
            Target::Index(name) | Target::Constraint(name) if is_one && name == "PRIMARY" => {
                index.kind == IndexKind::PrimaryKey
            }
            Target::Constraint(name) => {
                (is_one || index.is_constraint()) && is_named(&index.name, name)
            }
            Target::Index(name) => {
                (is_one || !index.is_constraint()) && is_named(&index.name, name)
            }
            Target::Primary => index.kind == IndexKind::PrimaryKey,
            Target::Unique(names) => {
                index.kind == IndexKind::UniqueConstraint
                    && self.positions(names).is_ok_and(|positions| positions == index.columns)
            }
            Target::AllForeignKeys => false,
        }
    }

    fn find_key(&self, target: &Target) -> Result<Option<usize>, String> {
        let found = self.indexes.iter().position(|index| self.is_target(target, index));
        if let (None, Target::Constraint(name)) = (found, target)
            && ["SYS_C", "PK__", "UQ__", "SQL"].iter().any(|start| name.starts_with(start))
            && self.indexes.iter().any(|index| index.is_constraint() && index.name.is_none())
        {
            return Err(format!("constraint {name} may be one of its unnamed keys"));
        }
        Ok(found)
    }

    fn edit_keys(
        &mut self,
        target: &Target,
        edit_index: impl Fn(&mut Index),
        edit_foreign: impl Fn(&mut ForeignKey),
    ) -> Result<(), String> {
        if let Some(found) = self.find_key(target)? {
            edit_index(&mut self.indexes[found]);
            self.mark_primary_columns();
        }
        self.foreign_keys.iter_mut().filter(|key| target.is_foreign(key)).for_each(edit_foreign);
        Ok(())
    }

    fn drop_key(&mut self, target: &Target, with_index: bool) -> Result<(), String> {
        if let Some(found) = self.find_key(target)? {
            let key = self.indexes.remove(found);
            self.indexes.retain(|index| {
                !with_index || index.is_constraint() || index.columns != key.columns
            });
            self.mark_primary_columns();
        }
        self.foreign_keys.retain(|key| !target.is_foreign(key));
        Ok(())
    }

    /// Marks the primary key's columns as NOT NULL. Other sets may share the columns, so they are
    /// copied only if a flag changes.
    fn mark_primary_columns(&mut self) {
        let primary = self.indexes.iter().find(|index| index.kind == IndexKind::PrimaryKey);
        let held = primary.filter(|key| key.validated).map_or(&[][..], |key| &key.columns);
        let mark = match self.database {
            Database::Oracle => flag::IN_PRIMARY_KEY,
            _ => flag::NOT_NULL,
        };
        for position in 0..self.columns.len() {
            let old = self.columns[position].flags;
            let needs_mark = old & flag::NOT_NULL == 0 && held.contains(&(position as u16));
            let new = old & !flag::IN_PRIMARY_KEY | if needs_mark { mark } else { 0 };
            if new != old {
                self.columns.edit()[position].flags = new;
            }
        }
    }
}

impl Target {
    fn is_foreign(&self, key: &ForeignKey) -> bool {
        match self {
            Self::Constraint(name) => is_named(&key.name, name),
            Self::AllForeignKeys => true,
            _ => false,
        }
    }
}

pub(crate) fn is_named(name: &Option<Text>, wanted: &str) -> bool {
    name.as_ref().is_some_and(|name| same_ignoring_case(name, wanted))
}
