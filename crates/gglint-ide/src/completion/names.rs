//! Completes the names of schemas, tables and columns from the definitions.

use gglint_names::{Case, Name, Pattern, is_one_of};
use gglint_tables::{Side, Table, TableId, TableSet};

use super::{Candidate, Completer, Kind};

/// At most this many tables are offered. The editor asks again as the user types more.
const MAX_TABLES: usize = 200;

impl Completer<'_> {
    pub(super) fn tables(&mut self, side: Side) {
        let (set, prefix) = (self.view.model.definitions.side(side), self.typing.prefix);
        let is_qualified = prefix.contains('.');
        let wanted = if is_qualified { format!("{prefix}*") } else { format!("{prefix}*.*") };
        let tables = Pattern::parse(&wanted)
            .map(|it| set.matching(&it).take(MAX_TABLES).collect::<Vec<_>>());
        let tables = tables.unwrap_or_default().into_iter().map(|id| set.get(id));
        self.replace_last(self.last_part().len());
        self.found.is_partial = true;
        // A name with one dot that matches no schema starts with a container, so a schema comes
        // next.
        if !is_qualified || (tables.len() == 0 && prefix.matches('.').count() == 1) {
            let typed = Name::part(&format!("{}*", self.last_part()), false);
            let schemas =
                schemas(set).filter(|(schema, _)| typed.matches(schema, Case::Insensitive));
            let schemas = schemas.map(|(schema, table)| Name::stored(schema, table.database));
            self.found
                .candidates
                .extend(schemas.take(MAX_TABLES).map(|it| Candidate::new(it, Kind::Schema)));
        }
        self.found.candidates.extend(tables.map(|table| {
            let name = Pattern { container: None, ..Pattern::stored(&table.name, table.database) };
            let text = if is_qualified { name.table.to_string() } else { name.to_string() };
            Candidate::new(text, Kind::Table)
        }));
        // Several containers can hold a table of the same name. Such tables are adjacent in the
        // list.
        self.found.candidates.dedup_by(|a, b| a.kind == b.kind && a.text == b.text);
    }

    pub(super) fn columns(&mut self, side: Side) {
        let Some(table) = self.table(side) else { return };
        let candidates = table.columns().iter().map(|column| Candidate {
            detail: Some(column.data_type().to_string()),
            ..Candidate::new(Name::stored(&column.name, table.database), Kind::Column)
        });
        let candidates: Vec<_> = candidates.collect();
        self.found.candidates.extend(candidates);
        // A column replaces only the text after the last dot, so that `BEFORE.` is kept.
        self.replace_last(self.last_part().len());
    }

    /// The statement's table on a side. A wildcard's first table stands for the others.
    fn table(&self, side: Side) -> Option<&Table> {
        let (words, definitions) = (&self.typing.words, &self.view.model.definitions);
        let after = |keywords| {
            Pattern::parse(words.iter().skip_while(|it| !is_one_of(it, keywords)).nth(1)?)
        };
        let source = after(&["MAP", "TABLE"])?;
        let target = after(&["TARGET"]).map(|target| target.receiving(&source));
        let find = |side, name: &Pattern| {
            let set = definitions.side(side);
            set.matching(name).next().map(|id| set.get(id))
        };
        let (source, target) =
            (find(Side::Source, &source), target.and_then(|it| find(Side::Target, &it)));
        if side == Side::Source { source.or(target) } else { target.or(source) }
    }
}

/// Each schema with its first table. Table ids are sorted by schema, so a binary search skips a
/// schema's other tables.
fn schemas(set: &TableSet) -> impl Iterator<Item = (&str, &Table)> {
    let table = |id: usize| (id < set.len()).then(|| set.get(TableId::at(id as u32)));
    let firsts = std::iter::successors(Some(0), move |&first| {
        let schema = &table(first)?.name.schema;
        let is_same = |id| table(id).is_some_and(|it| it.name.schema == *schema);
        let steps = (0..u32::BITS).rev().map(|power| 1 << power);
        Some(
            1 + steps
                .fold(first, |last, step| if is_same(last + step) { last + step } else { last }),
        )
    });
    firsts.filter_map(move |id| Some((table(id)?.name.schema.as_deref()?, table(id)?)))
}
