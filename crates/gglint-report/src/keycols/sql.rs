//! SQL about one table, in the dialect of its database.

use gglint_model::Mapping;
use gglint_model::wording::joined;
use gglint_names::{Database, Name, TableName};
use gglint_tables::{Side, Table};

/// The longest name that every release of Oracle Database takes.
const MAX_NAME_BYTES: usize = 30;

pub(super) struct SqlTable<'a> {
    pub name: TableName,
    pub database: Database,
    pub definition: Option<&'a Table>,
}

impl<'a> SqlTable<'a> {
    pub fn source(mapping: &Mapping<'a>) -> Self {
        Self::of(mapping, Side::Source, mapping.table(Side::Source))
    }

    pub fn target(mapping: &Mapping<'a>) -> Self {
        Self::of(mapping, Side::Target, mapping.own_target())
    }

    fn of(mapping: &Mapping, side: Side, definition: Option<&'a Table>) -> Self {
        let configured = mapping.settings().database.filter(|_| side == mapping.own_side());
        let database = definition.map(|it| it.database).or(configured).unwrap_or_default();
        let name = match (definition, side) {
            (Some(table), _) if table.name.schema.is_some() && database.ignores_case() => {
                table.name.clone()
            }
            (None, Side::Target) => {
                mapping.target().as_ref().unwrap_or(mapping.source).folded(database)
            }
            _ => mapping.name_on(side),
        };
        Self { name, database, definition }
    }

    /// The words that say where to log in, since SQL cannot name a container.
    pub fn container(&self) -> String {
        self.name.container.as_ref().map(|it| format!(", in container {it}")).unwrap_or_default()
    }

    /// The query that finds each value of the columns that is repeated or holds a NULL.
    pub fn proof(&self, columns: &[Name]) -> String {
        let (list, table) = (joined(self.columns(columns), ", "), self.qualified(&self.name.table));
        let nulls = joined(self.columns(columns).map(|it| format!(" OR {it} IS NULL")), "");
        format!("SELECT {list}, COUNT(*) FROM {table} GROUP BY {list} HAVING COUNT(*) > 1{nulls};")
    }

    pub fn unique_index(&self, columns: &[Name]) -> String {
        let suffix = self.database.fold("_keycols", false);
        let stem =
            &self.name.table[..self.name.table.floor_char_boundary(MAX_NAME_BYTES - suffix.len())];
        let (name, columns) = (format!("{stem}{suffix}"), joined(self.columns(columns), ", "));
        let table = self.qualified(&self.name.table);
        let name = match self.database {
            Database::Teradata => {
                return format!(
                    "CREATE UNIQUE INDEX {} ({columns}) ON {table};",
                    self.quoted(&name)
                );
            }
            // The other databases always put an index where its table is.
            Database::Oracle | Database::Db2 => self.qualified(&name),
            _ => self.quoted(&name),
        };
        format!("CREATE UNIQUE INDEX {name} ON {table} ({columns});")
    }

    fn columns(&self, columns: &[Name]) -> impl Iterator<Item = String> {
        columns.iter().map(|it| self.quoted(&it.folded(self.database)))
    }

    fn qualified(&self, name: &str) -> String {
        let parts = self.name.schema.as_deref().into_iter().chain([name]);
        joined(parts.map(|it| self.quoted(it)), ".")
    }

    /// Every name is quoted, because any of them may be a reserved word.
    fn quoted(&self, stored: &str) -> String {
        match self.database {
            Database::MySql => format!("`{}`", stored.replace('`', "``")),
            Database::SqlServer => format!("[{}]", stored.replace(']', "]]")),
            _ => format!("\"{}\"", stored.replace('"', "\"\"")),
        }
    }
}
