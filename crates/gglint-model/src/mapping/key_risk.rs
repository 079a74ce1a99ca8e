//! Whether a mapping's rows can be told apart. The rules on keyless tables, `explain`, hints and
//! hovers all take the answer from here.

use gglint_syntax::ColumnName;
use gglint_tables::{Key, KeyKind};

use super::Mapping;

/// How a mapping can fail to find the right row. The worst risk sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyRisk {
    /// Rows are found by all columns but a LOB or the like, so a change can hit the wrong row.
    /// KEYCOLS that only lists those columns makes no difference.
    WrongRow,
    /// Rows are found by all columns.
    NoKey,
    /// No definition shows the key, or unknown text may supply a key.
    Unknown,
    /// There is a key, or no row has to be found.
    None,
}

impl KeyRisk {
    pub fn is_keyless(self) -> bool {
        self <= Self::NoKey
    }
}

impl Mapping<'_> {
    pub fn key_risk(&self) -> KeyRisk {
        if !self.needs_key() {
            return KeyRisk::None;
        }
        let natural = self.key(self.side_with_known_key()).natural;
        let natural = natural.filter(|key| key.kind != KeyKind::Unknown);
        let risk = match (natural, self.map().columns("KEYCOLS")) {
            (None, None) => return KeyRisk::Unknown,
            (Some(key), keycols) if key.kind == KeyKind::AllColumns => risk_without(&key, keycols),
            _ => KeyRisk::None,
        };
        let may_have_key = || {
            let has_unread_keycols =
                self.map().clause("KEYCOLS").is_some() && self.map().columns("KEYCOLS").is_none();
            has_unread_keycols || self.hides_options() || !self.is_checkable()
        };
        if risk.is_keyless() && may_have_key() { KeyRisk::Unknown } else { risk }
    }
}

/// The risk for a table whose own key is all its columns.
fn risk_without(key: &Key, keycols: Option<&[ColumnName]>) -> KeyRisk {
    let leaves_out_lob = key.leaves_out_unbounded() == Some(true);
    match keycols {
        None if leaves_out_lob => KeyRisk::WrongRow,
        None => KeyRisk::NoKey,
        Some(listed) if leaves_out_lob && lists_all_columns(key, listed) => KeyRisk::WrongRow,
        Some(_) => KeyRisk::None,
    }
}

fn lists_all_columns(key: &Key, listed: &[ColumnName]) -> bool {
    let named = || listed.iter().map(|it| key.table.column(&it.name));
    key.table.has_all_columns()
        && named().all(|it| it.is_some_and(|column| column.can_be_key()))
        && key.columns().all(|column| named().flatten().any(|it| it.name == column.name))
}
