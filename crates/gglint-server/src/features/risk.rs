//! How safely a mapping's rows are told apart.

use gglint_analysis::model::{KeyChoice, Mapping};
use gglint_tables::Side;

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// No key, and a LOB or the like that cannot be compared.
    WrongRow,
    NoKey,
    Unknown,
    None,
}

impl Risk {
    pub fn of(mapping: &Mapping) -> Self {
        if !mapping.needs_key() {
            return Self::None;
        }
        let key = mapping.key(deciding_side(mapping));
        match key.choice() {
            // A placeholder among the options may stand for KEYCOLS.
            KeyChoice::AllColumns if mapping.hides_options() => Self::Unknown,
            KeyChoice::AllColumns
                if key.natural.is_some_and(|it| it.leaves_out_unbounded() == Some(true)) =>
            {
                Self::WrongRow
            }
            KeyChoice::AllColumns => Self::NoKey,
            KeyChoice::Unknown => Self::Unknown,
            _ => Self::None,
        }
    }

    pub fn label(self) -> &'static str {
        ["no key, LOB not compared", "no key", "key unknown", ""][self as usize]
    }
}

/// The side whose key the process uses or, where the target is unknown, the source in its place.
pub fn deciding_side(mapping: &Mapping) -> Side {
    let is_own = mapping.map().clause("KEYCOLS").is_some() || mapping.table(Side::Source).is_none();
    if is_own { mapping.model.own_side() } else { mapping.side_with_known_key() }
}
