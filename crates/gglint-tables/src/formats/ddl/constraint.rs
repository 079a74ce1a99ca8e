//! Keys, foreign keys and log groups, in a column or beside the columns.

use gglint_names::{Database, Text};

use super::Reader;
use super::column::starts_attribute;
use super::cursor::Cursor;
use super::lexer::Kind;
use crate::change::{Change, ColumnEdit, Names, State};
use crate::column::flag;
use crate::logging::{LogGroup, Logs};
use crate::{ForeignKey, Index, IndexKind, Place};

#[derive(Clone, Copy)]
pub(super) enum Owner<'c> {
    Table,
    Column(&'c Text),
}

impl Owner<'_> {
    fn names(self) -> Option<Names> {
        match self {
            Self::Table => None,
            Self::Column(name) => Some([name.clone()].into()),
        }
    }
}

impl<'a> Reader<'_, 'a> {
    /// Whether a constraint starts here. This looks ahead, because several of the keywords can also
    /// name a column.
    #[inline]
    pub(super) fn is_constraint(&self, cursor: Cursor<'_, 'a>) -> bool {
        let has_inline_indexes =
            matches!(self.script.database, Database::MySql | Database::SqlServer);
        match cursor.peek() {
            "CONSTRAINT" | "UNIQUE" | "CHECK" | "DEFAULT" => true,
            "PRIMARY" | "FOREIGN" => cursor.at(1) == "KEY",
            "KEY" | "INDEX" | "FULLTEXT" | "SPATIAL" => {
                // In a script that shows no dialect: KEY name (column), but not KEY VARCHAR(10).
                let lists_columns = |at| {
                    cursor.at(at) == "("
                        && cursor.0.get(at + 1).is_some_and(|first| first.kind == Kind::Word)
                };
                has_inline_indexes
                    || (self.script.content.is_guess
                        && (1..4).any(lists_columns)
                        && !cursor.has("REFERENCES")
                        && !cursor.has("CHECK"))
            }
            "SUPPLEMENTAL" => cursor.at(1) == "LOG",
            "PERIOD" | "SCOPE" => matches!(cursor.at(1), "FOR" | "SYSTEM_TIME" | "BUSINESS_TIME"),
            "EXCLUDE" | "REF" => matches!(cursor.at(1), "USING" | "("),
            _ => false,
        }
    }

    /// Oracle and SQL Server need no comma between constraints.
    pub(super) fn table_constraint(&mut self, mut cursor: Cursor<'_, 'a>) -> Option<()> {
        while !cursor.is_empty() {
            self.constraint(&mut cursor, Owner::Table)?;
        }
        Some(())
    }

    pub(super) fn constraint(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        owner: Owner<'_>,
    ) -> Option<()> {
        let start = *cursor;
        let is_table = matches!(owner, Owner::Table);
        let mut name = None;
        if cursor.eat("CONSTRAINT")
            && !matches!(cursor.peek(), "PRIMARY" | "UNIQUE" | "FOREIGN" | "CHECK")
        {
            cursor.eat_condition();
            name = Some(self.full_name(cursor)?.table);
        }
        let place = self.place_between(start, *cursor)?;
        let kind = match cursor.peek() {
            "PRIMARY" if cursor.eat_all(&["PRIMARY", "KEY"]) => IndexKind::PrimaryKey,
            "KEY" if !is_table => IndexKind::PrimaryKey,
            "UNIQUE" => IndexKind::UniqueConstraint,
            "KEY" | "INDEX" | "FULLTEXT" | "SPATIAL" => IndexKind::NonUnique,
            "FOREIGN" | "REFERENCES" => return self.foreign_key(cursor, name, owner, place),
            "SUPPLEMENTAL" => {
                let groups = self.log_groups(cursor)?;
                self.changes
                    .extend(groups.into_iter().map(|group| Change::Log(group, place.clone())));
                return Some(());
            }
            // SQL Server's DEFAULT … FOR column, and PostgreSQL's NOT NULL column.
            word @ ("DEFAULT" | "NOT") if is_table => {
                let (set, last) =
                    if word == "NOT" { (flag::NOT_NULL, "NULL") } else { (flag::DEFAULT, "FOR") };
                cursor.take_until(|rest| rest.peek() == last);
                cursor.expect(last)?;
                let edit = ColumnEdit { name: self.name(cursor)?, declared: None, set, clear: 0 };
                self.changes.push(Change::EditColumn(edit));
                self.state(cursor, true);
                return Some(());
            }
            "CHECK" | "EXCLUDE" | "PERIOD" | "SCOPE" | "REF" => {
                cursor.step();
                self.state(cursor, is_table);
                return Some(());
            }
            _ => return None,
        };
        self.key(cursor, Index::new(name, kind, place), owner)
    }

    fn key(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        mut index: Index,
        owner: Owner<'_>,
    ) -> Option<()> {
        let is_table = matches!(owner, Owner::Table);
        loop {
            match cursor.peek() {
                "UNIQUE" if index.kind == IndexKind::NonUnique => {
                    index.kind = IndexKind::UniqueIndex
                }
                "UNIQUE" if index.kind == IndexKind::UniqueConstraint => {}
                "KEY" | "INDEX" | "FULLTEXT" | "SPATIAL" | "CLUSTERED" | "NONCLUSTERED" => {}
                "NULLS" => drop(cursor.take_until(|rest| rest.peek() == "DISTINCT")),
                _ if !is_table => break,
                "(" | "" => break,
                "USING" if cursor.eat_all(&["USING", "INDEX"]) => {
                    let used = self.name(cursor)?;
                    self.state(cursor, true).apply_to(&mut index);
                    self.changes.push(Change::Promote(index, used));
                    return Some(());
                }
                "USING" => drop(cursor.step()),
                "HASH" | "COLUMNSTORE" if self.script.database == Database::SqlServer => {}
                // MySQL and SQL Server name the index here.
                _ if self.script.database.ignores_case() || self.script.content.is_guess => {
                    cursor.eat_condition();
                    index.name = Some(self.name(cursor)?);
                    continue;
                }
                _ => return None,
            }
            cursor.step();
        }
        let names = match cursor.peek() {
            "(" => self.index_columns(cursor, &mut index)?,
            _ => owner.names()?,
        };
        let options = *cursor;
        self.state(cursor, is_table).apply_to(&mut index);
        let options = Cursor(&options.0[..options.0.len() - cursor.0.len()]);
        index.partial = options.has("WHERE");
        if options.0.windows(2).any(|pair| pair[0].text == "CREATE" && pair[1].text == "UNIQUE") {
            // USING INDEX (CREATE UNIQUE INDEX …) makes an index that stands on its own.
            let own = Index::new(index.name.clone(), IndexKind::UniqueIndex, index.place.clone());
            self.changes.push(Change::AddIndex(own, names.clone()));
        }
        self.changes.push(Change::AddIndex(index, names));
        Some(())
    }

    /// The plain columns of an index. Anything else marks the index as function-based.
    pub(super) fn index_columns(
        &self,
        cursor: &mut Cursor<'_, 'a>,
        index: &mut Index,
    ) -> Option<Names> {
        let mut names = Names::new();
        for mut item in cursor.group()?.items() {
            if item.0.iter().any(|token| token.kind == Kind::Placeholder) {
                return None;
            }
            // Oracle allows table.column.
            let name = self.full_name(&mut item).filter(|_| item.peek() != "WHEN");
            if self.script.database == Database::MySql {
                index.has_prefix |= item.group().is_some();
            }
            let is_order = |token: &super::lexer::Token<'_>| {
                matches!(token.kind, Kind::Word | Kind::Quoted) || token.text == "."
            };
            match name.filter(|_| item.0.iter().all(is_order) && !item.has("END")) {
                Some(name) => names.push(name.table),
                None => index.function_based = true,
            }
        }
        (index.function_based || !names.is_empty()).then_some(names)
    }

    fn foreign_key(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        name: Option<Text>,
        owner: Owner<'_>,
        place: Place,
    ) -> Option<()> {
        if cursor.eat_all(&["FOREIGN", "KEY"]) && !matches!(cursor.peek(), "(" | "REFERENCES") {
            cursor.eat_condition();
            // MySQL's name for the index.
            self.name(cursor);
        }
        let names = if cursor.peek() == "(" { self.name_list(cursor)? } else { owner.names()? };
        cursor.expect("REFERENCES")?;
        let parent = self.full_name(cursor)?;
        let options = *cursor;
        let state = self.state(cursor, matches!(owner, Owner::Table));
        let options = &options.0[..options.0.len() - cursor.0.len()];
        let cascades = options
            .windows(2)
            .any(|pair| pair[0].text == "DELETE" && matches!(pair[1].text, "CASCADE" | "SET"));
        let columns = Default::default();
        let mut key =
            ForeignKey { name, columns, parent, enabled: true, deferrable: false, cascades, place };
        state.apply_to_foreign(&mut key);
        self.changes.push(Change::AddForeignKey(key, names));
        Some(())
    }

    /// Reads a constraint's state among its other options, up to the next constraint or, within a
    /// column, the next attribute.
    pub(super) fn state(&self, cursor: &mut Cursor<'_, 'a>, is_table: bool) -> State {
        let mut state = State::default();
        loop {
            match (cursor.peek(), cursor.at(1)) {
                ("", _) | ("CONSTRAINT" | "PRIMARY" | "UNIQUE" | "FOREIGN", _) => return state,
                ("ENABLE" | "DISABLE", "QUERY") => {}
                (word @ ("ENABLE" | "DISABLE"), _) => state.enabled = Some(word == "ENABLE"),
                (word @ ("VALIDATE" | "NOVALIDATE"), _) => {
                    state.validated = Some(word == "VALIDATE");
                }
                ("DEFERRABLE", _) | ("INITIALLY", "DEFERRED") => state.deferrable = Some(true),
                ("NOT", word @ ("DEFERRABLE" | "VALID" | "ENFORCED" | "FOR")) => {
                    match word {
                        "DEFERRABLE" => state.deferrable = Some(false),
                        "VALID" => state.validated = Some(false),
                        "ENFORCED" => state.enabled = Some(false),
                        _ => {}
                    }
                    cursor.step();
                }
                // The word after these is no attribute, as in ON DELETE SET NULL.
                ("SET" | "TABLESPACE", _) => drop(cursor.step()),
                ("INVISIBLE", _) if is_table => state.visible = Some(false),
                ("IDENTITY" | "AUTO_INCREMENT" | "HIDDEN" | "PERSISTED" | "KEY", _)
                    if !is_table =>
                {
                    return state;
                }
                (word, _) if !is_table && starts_attribute(word) => return state,
                _ => {}
            }
            cursor.step();
        }
    }

    /// `SUPPLEMENTAL LOG GROUP name (columns) [ALWAYS]` or `… DATA (kinds) COLUMNS`. After DROP,
    /// a group has no columns.
    pub(super) fn log_groups(&self, cursor: &mut Cursor<'_, 'a>) -> Option<Vec<LogGroup>> {
        cursor.eat_all(&["SUPPLEMENTAL", "LOG"]).then_some(())?;
        if cursor.eat("GROUP") {
            let name = Some(self.name(cursor)?);
            let logged = cursor.group().into_iter().flat_map(Cursor::items);
            let logged = logged.filter(|item| item.at(1) != "NO");
            let names = logged.map(|mut item| self.name(&mut item)).collect::<Option<_>>()?;
            let logs = if cursor.eat("ALWAYS") { Logs::Columns(names) } else { Logs::Sometimes };
            return Some(vec![LogGroup { name, logs }]);
        }
        cursor.expect("DATA")?;
        let kinds = cursor.group()?.items().map(|kind| match kind.peek() {
            "ALL" => Logs::All,
            "PRIMARY" => Logs::Key,
            _ => Logs::Sometimes,
        });
        cursor.eat("COLUMNS");
        Some(kinds.map(|logs| LogGroup { name: None, logs }).collect())
    }
}
