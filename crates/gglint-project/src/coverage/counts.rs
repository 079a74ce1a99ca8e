//! How many mappings were checked, and how many could not be.

use gglint_catalog::ProcessKind;
use gglint_model::{KeyChoice, Mapping, MappingPass, Model};
use gglint_tables::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub mappings: usize,
    /// Mappings with no usable definition on either side.
    pub without_definition: usize,
    /// A Replicat's mappings whose source has a definition and whose target has none.
    pub without_target: usize,
    /// Mappings whose definition does not show the key, as can happen with a DEFGEN file.
    pub unknown_keys: usize,
    /// Mappings for which one definition was used for both sides.
    pub assumed_targets: usize,
    /// Tables under a wildcard that unknown text may exclude or override.
    pub uncertain: usize,
    /// Wildcards that may select tables that the definitions do not list.
    pub partly_known_wildcards: usize,
}

impl Counts {
    pub(crate) fn of(model: &Model) -> Self {
        let mut counts =
            Self { partly_known_wildcards: model.partly_known().count(), ..Self::default() };
        for mapping in model.mappings() {
            counts.mappings += 1;
            counts.uncertain += usize::from(!mapping.is_certain);
            let ids = [Side::Source, Side::Target].map(|side| mapping.table_id(side));
            counts.without_definition += usize::from(ids == [None; 2]);
        }
        let gaps = model.run_pass(MappingPass::Coverage, |mapping, gaps| {
            gaps.extend(Some(Self::of_definitions(mapping)).filter(|it| *it != Self::default()));
        });
        gaps.iter().for_each(|gap| counts.add(gap));
        counts
    }

    /// Counts what one mapping's definitions leave unchecked.
    fn of_definitions(mapping: &Mapping) -> Self {
        let mut counts = Self::default();
        let (source, target) = (mapping.table(Side::Source), mapping.table(Side::Target));
        if source.into_iter().chain(target).any(|table| !table.has_constraints()) {
            counts.unknown_keys =
                usize::from(mapping.key_in_use().1.choice() == KeyChoice::Unknown);
        }
        match (source, target) {
            (None, None) => counts.without_definition = 1,
            (_, None) if mapping.process_kind() == Some(ProcessKind::Replicat) => {
                counts.without_target = usize::from(mapping.has_database_target());
            }
            _ => counts.assumed_targets = usize::from(mapping.is_target_assumed()),
        }
        counts
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.mappings += other.mappings;
        self.without_definition += other.without_definition;
        self.without_target += other.without_target;
        self.unknown_keys += other.unknown_keys;
        self.assumed_targets += other.assumed_targets;
        self.uncertain += other.uncertain;
        self.partly_known_wildcards += other.partly_known_wildcards;
    }
}
