//! Whether the definitions show that a MAP's target table does not exist.

use gglint_names::{Name, Pattern, same_ignoring_case};
use gglint_tables::{Format, Side};

use super::{Mapping, Model};

impl Model {
    /// Whether DDLERROR has Replicat pass over the changes to a table that the target lacks.
    pub fn skips_missing_tables(&self) -> bool {
        let options = ["IGNOREMISSINGOBJECTS", "IGNOREMISSINGTABLES"];
        options.into_iter().any(|option| self.option("DDLERROR", option).is_some())
    }
}

impl Mapping<'_> {
    /// The target's name, if there is no such table and DDL replication would not create it.
    #[inline]
    pub fn missing_target(&self) -> Option<Pattern> {
        if !self.is_certain
            || self.table_id(Side::Target).is_some()
            || self.definitions().target.is_empty()
        {
            return None;
        }
        let target = self.target().filter(Pattern::is_exact)?;
        (self.is_left_out_of_schema(&target) && !self.may_be_created(&target)).then_some(target)
    }

    /// DDL replication maps a new table's name only under a wildcard or to the same name.
    fn may_be_created(&self, target: &Pattern) -> bool {
        let keeps_name = same_ignoring_case(&target.table.text, &self.source.table.text);
        (keeps_name || self.is_expanded())
            && self.ddl().is_some_and(|ddl| ddl.carries("CREATE", target) != Some(false))
    }

    /// Whether the definitions list the target's whole schema, and it has no table of this name.
    fn is_left_out_of_schema(&self, target: &Pattern) -> bool {
        let (sources, targets) = (&self.definitions().source, &self.definitions().target);
        if self.statement().is_broken
            || !self.has_database_target()
            || !targets.lists_schema(target)
            || targets.matching(target).next().is_some()
        {
            return false;
        }
        // GoldenGate falls back to any letter case, as an unquoted wildcard does.
        let start = Name::part(&format!("{}*", target.table.text), false);
        let start = Pattern { table: start, ..target.clone() };
        let is_target = |id| same_ignoring_case(&targets.get(id).name.table, &target.table.text);
        if targets.matching(&start).next().is_some_and(is_target) {
            return false;
        }
        let all_of = |name: &Pattern| Pattern { table: Name::part("*", false), ..name.clone() };
        let (of_source, of_target) = (all_of(self.source), all_of(target));
        let mut siblings = targets.matching(&of_target).map(|id| targets.get(id));
        let Some(sibling) = siblings.next().filter(|it| it.name.schema.is_some()) else {
            return false;
        };
        let source_sibling = sources.matching(&of_source).next().map(|id| sources.get(id));
        let is_shared = source_sibling.is_some_and(|it| it.place == sibling.place);
        // A DDL file that also lacks the source table defines only some tables, so it proves nothing.
        let is_partial = sibling.format != Format::Export
            && source_sibling.is_some()
            && self.definition(Side::Source).is_none();
        !is_shared && !is_partial
    }
}
