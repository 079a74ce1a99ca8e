//! What the two rules on keyless tables share.

use gglint_model::wording::joined;
use gglint_model::{Feed, KeyRisk, Mapping, MappingKey};
use gglint_names::{Name, Pattern};
use gglint_tables::{Key, Side};

use crate::key_repair::repair_advice;
use crate::{Finding, edits};

pub struct Keyless<'a> {
    pub risk: KeyRisk,
    pub side: Side,
    pub in_use: MappingKey<'a>,
    pub natural: Key<'a>,
}

impl<'a> Keyless<'a> {
    /// Returns `None` unless the model finds the mapping keyless.
    pub fn of(mapping: &Mapping<'a>) -> Option<Self> {
        let risk = Some(mapping.key_risk()).filter(|risk| risk.is_keyless())?;
        let side = mapping.side_with_known_key();
        let in_use = mapping.key(side);
        Some(Self { risk, side, natural: in_use.natural.clone()?, in_use })
    }

    /// The table, as the subject of a message.
    pub fn subject(&self, mapping: &Mapping) -> String {
        let name = mapping.name_on(self.side);
        let lack = self.in_use.lack();
        let has = if self.natural.is_in_doubt() { "seems to have" } else { "has" };
        format!("{name} {has} {lack}")
    }

    /// Adds the table, where it is defined, and what to do about it.
    pub fn complete(&self, mapping: &Mapping, finding: &mut Finding) {
        finding.is_fault_of_table = true;
        let has_unusable_key = self.natural.passed_over().next().is_some();
        finding.table(mapping.source_name()).ogg(if has_unusable_key {
            "OGG-06440"
        } else {
            "OGG-06439"
        });
        let stand_in = if self.side != mapping.own_side() {
            "; the target has no definition, so it is taken to be the same"
        } else if mapping.is_target_assumed() {
            "; this definition stands for both sides"
        } else {
            ""
        };
        finding.related(
            self.natural.place(),
            format!("{}: {}{stand_in}", mapping.name_on(self.side), self.natural.reason()),
        );
        let has_source_key = offer_source_key(mapping, finding);
        if let Some(advice) = repair_advice(&self.natural) {
            finding.help(advice);
        } else if !has_source_key {
            let table = Pattern { container: None, ..mapping.source.clone() };
            finding.help(format!(
                "Add a primary key, or give KEYCOLS on both TABLE and MAP. A candidate is unique \
                 if this finds nothing: `SELECT <columns> FROM {table} GROUP BY <columns> HAVING \
                 COUNT(*) > 1`"
            ));
        }
    }
}

/// Suggests the source's key as KEYCOLS, and returns whether there is one. No other columns are
/// ever suggested, because they would be a guess.
pub fn offer_source_key(mapping: &Mapping, finding: &mut Finding) -> bool {
    let Some(columns) = source_key_in_target(mapping) else { return false };
    let place =
        if mapping.is_expanded() { "a MAP for this table above the wildcard" } else { "this MAP" };
    finding.help(format!(
        "Give the target the source's key, or put KEYCOLS ({columns}) in {place} and index those \
         columns."
    ));
    let edit =
        edits::add_keycols(mapping, &columns).filter(|_| mapping.map().clause("KEYCOLS").is_none());
    if let Some(edit) = edit {
        finding.unsafe_fix(
            format!("Add KEYCOLS ({columns}) for {}", mapping.source_name()),
            vec![edit],
        );
    }
    true
}

/// The target's columns that hold the source's key, as KEYCOLS would list them.
fn source_key_in_target(mapping: &Mapping) -> Option<String> {
    let feeds = mapping.feeds().filter(|_| mapping.own_side() == Side::Target)?;
    let key = mapping.key(Side::Source).natural.filter(|key| key.index.is_some())?;
    let columns = key.columns().map(|wanted| {
        let (column, _) = feeds
            .iter()
            .find(|(_, feed)| matches!(feed, Feed::Column(it) if it.name == wanted.name))?;
        let is_usable = column.can_be_key() && !column.name.contains(char::is_control);
        is_usable.then(|| Name::stored(&column.name, feeds.target.database))
    });
    Some(joined(columns.collect::<Option<Vec<_>>>()?, ", "))
}
