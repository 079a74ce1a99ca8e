//! What becomes of each column of a route, and by which text.

use std::cell::LazyCell;

use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_tables::{Column, Loss, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mapping::{Feed, Feeds, Mapping, Unmapped, unmapped_by_all};
use crate::process::Switch;
use crate::summary::{Reshaping, words_in};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnFate {
    Copied,
    Computed,
    /// It is copied to a column that cannot hold every value.
    Narrowed(Loss),
    /// It does not reach this target, and that is meant.
    LeftOut,
    Lost,
    Unknown,
}

impl ColumnFate {
    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Copied => "copied",
            Self::Computed => "computed",
            Self::Narrowed(_) => "narrowed",
            Self::LeftOut => "left-out",
            Self::Lost => "lost",
            Self::Unknown => "unknown",
        }
    }
}

/// One column's way to one target column, or to the text that stops it.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnRoute {
    /// The name in the captured table. `None` for a value that comes from no column.
    pub source: Option<Text>,
    /// `None` if the column reaches no target column.
    pub target: Option<Text>,
    pub fate: ColumnFate,
    /// The text that decides the fate. It may be in a writer's file.
    pub span: Span,
}

/// A value on its way down the route.
#[derive(Clone)]
struct Value<'a> {
    source: Option<&'a Column>,
    /// The name that it has now, in upper case.
    name: Text,
    /// The last COLMAP entry that assigned it.
    assigned_at: Option<Span>,
    is_computed: bool,
}

impl Value<'_> {
    fn ending(&self, target: Option<&Text>, fate: ColumnFate, span: Span) -> ColumnRoute {
        let source = self.source.map(|column| column.name.clone());
        ColumnRoute { source, target: target.cloned(), fate, span }
    }

    fn arriving(&self, target: &Text, fate: ColumnFate, mapping: &Mapping) -> ColumnRoute {
        let fate = if self.is_computed { ColumnFate::Computed } else { fate };
        self.ending(Some(target), fate, self.assigned_at.unwrap_or(mapping.span()))
    }
}

impl Mapping<'_> {
    /// The way of each column from the capture to a Replicat's target, in the order of the captured
    /// table. `None` in any other process, and if the captured table has no definition.
    pub fn column_routes(&self) -> Option<Vec<ColumnRoute>> {
        let incoming = self.incoming();
        let table = incoming.captured_table().filter(|_| self.own_side() == Side::Target)?;
        let captured = table.columns().iter().map(|column| Value {
            source: Some(column),
            name: upper(&column.name),
            assigned_at: None,
            is_computed: false,
        });
        let (mut values, mut routes): (Vec<_>, _) = (captured.collect(), Vec::new());
        let own = Reshaping::of(&self.map().clauses, self.hides_options()).unwrap_or_default();
        if incoming.passage.is_unknown || own.is_unknown {
            let unknown = |value: &Value| value.ending(None, ColumnFate::Unknown, self.span());
            return Some(values.iter().map(unknown).collect());
        }
        for change in &incoming.passage.changes {
            values = reshape(change.reshaping, &values, &mut routes);
        }
        match self.feeds() {
            Some(feeds) => self.deliver(&feeds, &own, &values, &mut routes),
            // Without the target's definition, only the columns that COLMAP names are known.
            None => {
                for value in reshape(&own, &values, &mut routes) {
                    routes.push(match value.assigned_at {
                        Some(_) => value.arriving(&value.name, ColumnFate::Copied, self),
                        None => value.ending(None, ColumnFate::Unknown, self.span()),
                    });
                }
            }
        }
        let order: FxHashMap<_, _> = table.columns().iter().map(|it| &it.name).zip(0..).collect();
        routes.sort_by_key(|route| route.source.as_ref().map_or(usize::MAX, |name| order[name]));
        Some(routes)
    }

    /// Ends each value of the trail at its target columns, or at the reason why it has none.
    fn deliver(
        &self,
        feeds: &Feeds,
        own: &Reshaping,
        values: &[Value],
        routes: &mut Vec<ColumnRoute>,
    ) {
        let named = by_name(values.iter().filter(|it| own.deselection(&it.name).is_none()));
        let mut delivered = FxHashSet::default();
        for (target, feed) in feeds.iter() {
            let (reads, fate) = match feed {
                Feed::Column(column) => {
                    (vec![upper(&column.name)], self.fate_of_copy(column, target))
                }
                Feed::Expression(value) => (words_in(value), ColumnFate::Computed),
                Feed::Nothing | Feed::Unknown => continue,
            };
            let is_computed = matches!(feed, Feed::Expression(_));
            let (before, assigned_at) = (routes.len(), own.displacement(&upper(&target.name)));
            for &value in reads.iter().filter_map(|name| named.get(name)).flatten() {
                delivered.insert(&value.name);
                let value =
                    Value { assigned_at: assigned_at.or(value.assigned_at), ..value.clone() };
                routes.push(value.arriving(&target.name, fate, self));
            }
            // A value that reads no column is a constant, a token or the like.
            if let Some(span) = assigned_at.filter(|_| routes.len() == before && is_computed) {
                routes.push(ColumnRoute {
                    source: None,
                    target: Some(target.name.clone()),
                    fate,
                    span,
                });
            }
        }
        let unmapped = self.unmapped_columns().unwrap_or_default();
        let nowhere = LazyCell::new(|| unmapped_by_all(self.siblings()));
        for value in values.iter().filter(|value| !delivered.contains(&value.name)) {
            let deselected = own.deselection(&value.name).map(|it| Unmapped::LeftOut(it.span));
            let (fate, span) = match deselected.or_else(|| unmapped.get(&value.name).copied()) {
                Some(Unmapped::LeftOut(span)) => (ColumnFate::LeftOut, span),
                Some(Unmapped::Lost) if self.stores_rows() && nowhere.contains(&value.name) => {
                    (ColumnFate::Lost, self.span())
                }
                Some(Unmapped::Lost) => (ColumnFate::LeftOut, self.span()),
                Some(Unmapped::Unknown) | None => (ColumnFate::Unknown, self.span()),
            };
            routes.push(value.ending(None, fate, span));
        }
    }

    fn fate_of_copy(&self, source: &Column, target: &Column) -> ColumnFate {
        if target.is_computed() {
            ColumnFate::Computed
        } else if target.is_invisible() && !self.is_on(Switch::MapInvisibleColumns) {
            // Whether it is mapped by default depends on the release and the kind of Replicat.
            ColumnFate::Unknown
        } else {
            let loss = gglint_tables::loss(source.data_type(), target.data_type());
            loss.map_or(ColumnFate::Copied, ColumnFate::Narrowed)
        }
    }
}

fn by_name<'v, 'a>(
    values: impl IntoIterator<Item = &'v Value<'a>>,
) -> FxHashMap<&'v Text, Vec<&'v Value<'a>>> {
    let mut named = FxHashMap::<_, Vec<_>>::default();
    values.into_iter().for_each(|value| named.entry(&value.name).or_default().push(value));
    named
}

/// The values that one statement passes on. Those that it stops are added to `routes`.
fn reshape<'a>(
    reshaping: &Reshaping,
    values: &[Value<'a>],
    routes: &mut Vec<ColumnRoute>,
) -> Vec<Value<'a>> {
    let selected = by_name(values.iter().filter(|it| reshaping.deselection(&it.name).is_none()));
    let (mut passed, mut read) = (Vec::new(), FxHashSet::default());
    for assigned in reshaping.assignments() {
        let inputs = assigned.reads.iter().filter_map(|name| selected.get(name)).flatten();
        let output = |source, is_computed| Value {
            source,
            name: assigned.target.clone(),
            assigned_at: Some(assigned.span),
            is_computed,
        };
        let mut sources = FxHashSet::default();
        for input in inputs.filter(|it| sources.insert(it.source.map(|column| &column.name))) {
            passed.push(output(input.source, input.is_computed || !assigned.is_copy));
        }
        if sources.is_empty() && !assigned.is_copy {
            passed.push(output(None, true));
        }
        read.extend(&assigned.reads);
    }
    for value in values {
        let is_read = reshaping.deselection(&value.name).is_none() && read.contains(&value.name);
        match reshaping.stop_of(&value.name) {
            None => passed.push(value.clone()),
            Some(_) if is_read => {}
            Some(span) => routes.push(value.ending(None, ColumnFate::LeftOut, span)),
        }
    }
    passed
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use gglint_source::SourceFile;
    use gglint_tables::TableSet;

    use crate::mapping::testing::Includes;
    use crate::mapping::{Definitions, Model};
    use crate::process::Process;
    use crate::summary::ProcessSummary;
    use crate::upstream::{Basis, Hop, Upstream};

    const DDL: &str = "CREATE TABLE a.t (id NUMBER(5), label VARCHAR2(40), cost NUMBER(5));
                       CREATE TABLE b.t (id NUMBER(5), label VARCHAR2(20), price NUMBER(5));";

    fn process(text: String) -> Process {
        let file = Arc::new(SourceFile::new(Path::new("x.prm"), text));
        Process::read(gglint_syntax::parse(file, &mut Includes(Vec::new())), Default::default())
    }

    /// Each column of the first MAP, as `SOURCE>TARGET fate`.
    fn routes(table: &str, map: &str) -> String {
        let writer = process(format!("EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\n{table};"));
        let writer = Arc::new(ProcessSummary::of(&writer, None, &[]));
        let hop = Hop { writer, trail: None, basis: Basis::Configured, is_certain: true };
        let file = gglint_tables::read(Path::new("s.sql").into(), DDL.as_bytes(), None);
        let tables = Arc::new(TableSet::build(&[(Arc::new(file), Default::default())]));
        let model = Model::new(
            Arc::new(process(format!("REPLICAT r\nUSERIDALIAS t\n{map};"))),
            Definitions { source: tables.clone(), target: tables, ..Default::default() },
            Default::default(),
            Upstream { hops: vec![hop], ..Default::default() },
            None,
        );
        let routes = model.mappings().next().unwrap().column_routes().unwrap();
        let each = routes.into_iter().map(|it| {
            let [source, target] = [it.source, it.target].map(Option::unwrap_or_default);
            format!("{source}>{target} {}", it.fate.id())
        });
        each.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_column_gets_its_fate() {
        const MAP: &str = "MAP a.t, TARGET b.t";
        let colmap = |entry| format!("{MAP}, COLMAP (USEDEFAULTS, {entry})");
        for (table, map, cost) in [
            ("TABLE a.t", MAP, "COST> lost"),
            ("TABLE a.t, TARGET m.u", "MAP m.u, TARGET b.t", "COST> lost"),
            ("TABLE a.t, COLSEXCEPT (cost)", MAP, "COST> left-out"),
            ("TABLE a.t, COLSEXCEPT (cost)", &colmap("price = cost"), "COST> left-out"),
            ("TABLE a.t", &colmap("price = cost"), "COST>PRICE copied"),
            ("TABLE a.t", &colmap("price = @COMPUTE (cost * 2)"), "COST>PRICE computed"),
            ("TABLE a.t", &colmap("price = 0"), "COST> lost, >PRICE computed"),
        ] {
            let expected = format!("ID>ID copied, LABEL>LABEL narrowed, {cost}");
            assert_eq!(routes(table, map), expected, "{table}; {map}");
        }
    }

    #[test]
    fn a_column_keeps_its_captured_name_through_a_writer_s_colmap() {
        let table = "TABLE a.t, TARGET b.t, COLMAP (id = id, price = cost)";
        let expected = "ID>ID copied, LABEL> left-out, COST>PRICE copied";
        assert_eq!(routes(table, "MAP b.t, TARGET b.t"), expected);
    }

    #[test]
    fn a_missing_definition_proves_no_loss() {
        let expected = "ID> unknown, LABEL> unknown, COST> unknown";
        assert_eq!(routes("TABLE a.t", "MAP a.t, TARGET c.undefined"), expected);
    }
}
