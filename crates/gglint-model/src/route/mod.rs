//! One table's way from capture to apply, and what arrives at the end of it.

use crate::mapping::Mapping;
use crate::upstream::Supply;

/// One source table's way through an Extract and any pumps, as far as one statement.
#[derive(Clone, Debug)]
pub struct Route<'a> {
    /// The writers before the mapping's process. It has no steps where no feeder is known.
    pub supply: Supply<'a>,
    /// The Replicat's mapping, or that of the last writer where the table gets no further.
    pub mapping: Mapping<'a>,
}

impl<'a> Mapping<'a> {
    /// The route that leads to this mapping.
    pub fn route(&self) -> Route<'a> {
        Route { supply: self.supply(), mapping: *self }
    }
}
