//! Finds the statements that have moved past another statement whose order relative to them
//! matters.

use gglint_catalog::{ProcessKind, Repeat};
use rustc_hash::FxHashMap;

use super::accounted::is_other_object;
use super::canonical_statement::CanonicalStatement;
use crate::process::{Process, StatementId};

/// The positions of one statement, or of the statements of one table, in the two versions.
pub(super) type Positions = [StatementId; 2];

/// The statements that a statement must not move past.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// None, because the statement only selects objects, as TABLE does.
    Selection,
    /// Only the statements of its own parameter.
    Own,
    /// Every statement, because it must open the file.
    First,
    /// The tables.
    Login,
    /// The tables and the logins.
    Session,
    /// The tables and the trails.
    Trail,
    /// The tables, the logins and the trails.
    Unknown,
}

impl Order {
    fn of(item: &CanonicalStatement, process: &Process) -> Self {
        let Some((_, statement)) = item.statement else { return Self::Own };
        let (name, entry) = (statement.name(), gglint_catalog::parameter(statement.name()));
        match name {
            _ if statement.mapping().is_some() || is_other_object(name) => Self::Selection,
            "CHARSET" | "EXTRACT" | "REPLICAT" => Self::First,
            _ if matches!(process.kind, Some(ProcessKind::Manager | ProcessKind::Globals)) => {
                Self::Own
            }
            _ if is_login(name) => Self::Login,
            "SETENV" | "SQLEXEC" | "DBOPTIONS" => Self::Session,
            "DDLOPTIONS" | "DDLERROR" | "DDLSUBST" | "TRANLOGOPTIONS" | "EXCLUDETAG"
            | "INCLUDETAG" | "PURGEOLDEXTRACTS" => Self::Own,
            "RMTHOSTOPTIONS" | "RMTTASK" => Self::Trail,
            _ => match entry.map(|it| it.repeat()) {
                Some(Repeat::Once) => Self::Own,
                Some(Repeat::Switch | Repeat::Freely) => Self::Trail,
                None => Self::Unknown,
            },
        }
    }
}

fn is_login(parameter: &str) -> bool {
    matches!(parameter, "USERID" | "USERIDALIAS" | "SOURCEDB" | "TARGETDB" | "DBLOGIN")
}

fn is_trail(parameter: &str) -> bool {
    matches!(parameter, "EXTTRAIL" | "EXTFILE" | "RMTTRAIL" | "RMTFILE" | "RMTTASK" | "RMTHOST")
}

/// Returns whether each pair in `kept` has moved. `kept` must be in the old order.
pub(super) fn moved<'i>(
    kept: &[[&'i CanonicalStatement; 2]],
    tables: &[Positions],
    process: &Process,
) -> Vec<bool> {
    let positions =
        |[old, new]: &[&CanonicalStatement; 2]| Some([old.statement?.0, new.statement?.0]);
    let named = |is_wanted: fn(&str) -> bool| {
        let wanted = kept
            .iter()
            .filter(move |[it, _]| it.statement.is_some_and(|it| is_wanted(it.1.name())));
        wanted.filter_map(positions)
    };
    let tables = Landmarks::new(tables.iter().copied().chain(named(is_other_object)));
    let [all, logins, trails] =
        [|_: &str| true, is_login, is_trail].map(|is_wanted| Landmarks::new(named(is_wanted)));
    let mut latest = FxHashMap::<&str, StatementId>::default();
    let has_moved = |pair: &[&'i CanonicalStatement; 2]| {
        let Some(own) = positions(pair) else { return false };
        let landmarks: &[&Landmarks] = match Order::of(pair[0], process) {
            Order::Selection => return false,
            Order::Own => &[],
            Order::First => &[&all],
            Order::Login => &[&tables],
            Order::Session => &[&tables, &logins],
            Order::Trail => &[&tables, &trails],
            Order::Unknown => &[&tables, &logins, &trails],
        };
        let latest = latest.entry(pair[0].family).or_insert(StatementId::FIRST);
        *latest = own[1].max(*latest);
        *latest > own[1] || landmarks.iter().any(|it| it.are_crossed_by(own))
    };
    kept.iter().map(has_moved).collect()
}

/// Statements that are in both versions, indexed so that a binary search tells whether another
/// statement has moved past any of them.
struct Landmarks {
    /// The positions, sorted by old position.
    all: Vec<Positions>,
    /// The running maximum of the new positions, from the start of `all`.
    last_so_far: Vec<StatementId>,
    /// The running minimum of the new positions, from the end of `all`.
    first_from_here: Vec<StatementId>,
}

impl Landmarks {
    fn new(all: impl Iterator<Item = Positions>) -> Self {
        let mut all: Vec<_> = all.collect();
        all.sort_unstable();
        let mut last_so_far: Vec<_> = all.iter().map(|&[_, new]| new).collect();
        let mut first_from_here = last_so_far.clone();
        for at in 1..all.len() {
            last_so_far[at] = last_so_far[at].max(last_so_far[at - 1]);
            let at = all.len() - 1 - at;
            first_from_here[at] = first_from_here[at].min(first_from_here[at + 1]);
        }
        Self { all, last_so_far, first_from_here }
    }

    fn are_crossed_by(&self, [old, new]: Positions) -> bool {
        let above = self.all.partition_point(|it| it[0] < old);
        self.last_so_far[..above].last().is_some_and(|&last| last > new)
            || self.first_from_here.get(above).is_some_and(|&first| first < new)
    }
}
