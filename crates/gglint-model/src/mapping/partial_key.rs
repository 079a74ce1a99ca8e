//! Whether a MAP's KEYCOLS is only a part of the source table's key.

use gglint_source::Span;
use gglint_tables::{Column, Index, Side, Table};

use super::{Feed, Mapping};

/// No database allows a wider key, and comparing more would take quadratic time.
const MAX_COLUMNS: usize = 128;

pub struct PartialKey<'a> {
    /// The KEYCOLS option.
    pub span: Span,
    /// The source's key.
    pub index: &'a Index,
    /// The source columns that KEYCOLS stands for, and the rest of the key.
    pub listed: Vec<&'a Column>,
    pub omitted: Vec<&'a Column>,
}

impl<'a> Mapping<'a> {
    /// `None` unless the definitions show that several rows may share the values of KEYCOLS.
    pub fn partial_key(&self) -> Option<PartialKey<'a>> {
        let names = self.map().columns("KEYCOLS")?;
        let (source, target) = (self.table(Side::Source)?, self.table(Side::Target)?);
        let index = self.key(Side::Source).natural?.index?;
        if !(names.len() + 1..=MAX_COLUMNS).contains(&index.columns.len())
            // A partitioned table's key often has to hold the partition column, without needing it.
            || source.is_partitioned() != Some(false)
            || !self.has_database_target()
            || !self.needs_key()
            || self.may_filter_rows()
        {
            return None;
        }
        let in_target = names.iter().map(|it| target.column(&it.name));
        let in_target = in_target.collect::<Option<Vec<_>>>()?;
        let listed = in_target.iter().map(|column| self.copied_from(column));
        let listed = listed.collect::<Option<Vec<_>>>()?;
        let key: Vec<_> = source.columns_at(&index.columns).collect();
        let is_partial = listed.iter().all(|column| is_among(column, &key))
            && !keeps_unique(source, &listed)
            && !keeps_unique(target, &in_target);
        let omitted = key.into_iter().filter(|column| !is_among(column, &listed)).collect();
        let span = self.map().clause("KEYCOLS")?.span;
        is_partial.then_some(PartialKey { span, index, listed, omitted })
    }

    /// The source column whose value a target column gets unchanged.
    fn copied_from(&self, target: &'a Column) -> Option<&'a Column> {
        if self.is_target_assumed() {
            return self.map().clause("COLMAP").is_none().then_some(target);
        }
        match self.feeds()?.of(target) {
            Feed::Column(source) => Some(source),
            _ => None,
        }
    }

    /// A filter on the way may pass only one value of a key column.
    fn may_filter_rows(&self) -> bool {
        let has = |option| self.map().clause(option).is_some();
        has("FILTER")
            || has("WHERE")
            || self.hides_options()
            || self.supply().steps.iter().any(|step| step.entry.is_filtered)
    }
}

fn is_among(column: &Column, columns: &[&Column]) -> bool {
    columns.iter().any(|it| it.name == column.name)
}

fn keeps_unique(table: &Table, columns: &[&Column]) -> bool {
    let mut unique = table.indexes().iter().filter(|index| index.is_unique());
    unique.any(|index| table.columns_at(&index.columns).all(|it| is_among(it, columns)))
}
