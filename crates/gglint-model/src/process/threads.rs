//! The threads of a coordinated Replicat that a switch or a MAP is limited to.

use std::fmt;

use gglint_syntax::{Arg, ClauseKind, MapStatement};

/// A set of thread ids. GoldenGate allows at most 500.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads([u128; 4]);

impl Threads {
    pub const ALL: Self = Self([u128::MAX; 4]);
    pub const NONE: Self = Self([0; 4]);
    const IDS: usize = 512;

    /// Reads a MAP's THREAD or THREADRANGE option.
    pub fn of(map: &MapStatement) -> Option<Self> {
        match &map.clause("THREAD").or_else(|| map.clause("THREADRANGE"))?.kind {
            ClauseKind::Other(args) => Self::listed(args),
            _ => None,
        }
    }

    /// Reads the list after THREAD, THREADS or THREADRANGE.
    pub fn after_keyword(args: &[Arg]) -> Option<Self> {
        let is_keyword = |arg: &Arg| ["THREAD", "THREADS", "THREADRANGE"].iter().any(|k| arg.is(k));
        Self::listed(&args[args.iter().position(is_keyword)? + 1..])
    }

    /// Reads a list such as `(1, 3-5)`, and ignores the column names that THREADRANGE may add.
    pub fn listed(args: &[Arg]) -> Option<Self> {
        let list = Arg::inside(args);
        // A range may be written with spaces, so that it arrives as several arguments.
        let text = list.iter().filter_map(Arg::text).collect::<Vec<_>>().join(",");
        let mut threads = Self::NONE;
        for item in text.replace(",-", "-").replace("-,", "-").split(',') {
            let (low, high) = item.split_once('-').unwrap_or((item, item));
            if let (Ok(low), Ok(high)) = (low.parse::<usize>(), high.parse::<usize>()) {
                (low..=high.min(Self::IDS - 1))
                    .for_each(|id| threads.0[id / 128] |= 1 << (id % 128));
            }
        }
        (threads != Self::NONE).then_some(threads)
    }

    /// These threads, with `others` turned on or off.
    pub fn with(self, others: Self, on: bool) -> Self {
        Self(std::array::from_fn(|i| {
            if on { self.0[i] | others.0[i] } else { self.0[i] & !others.0[i] }
        }))
    }

    pub fn within(self, others: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & others.0[i]))
    }

    pub fn ids(self) -> impl Iterator<Item = usize> {
        (0..Self::IDS).filter(move |id| self.0[id / 128] & 1 << (id % 128) != 0)
    }
}

impl fmt::Display for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others = Self::ALL.with(*self, false);
        let (lead, named) = match (self.ids().count(), others.ids().count()) {
            (_, 0) => return f.write_str("every thread"),
            (1, _) => ("thread", *self),
            (own, other) if own > other => ("every thread but", others),
            _ => ("threads", *self),
        };
        write!(f, "{lead} {}", crate::wording::list(named.ids()))
    }
}
