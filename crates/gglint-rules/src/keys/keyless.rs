//! What the two rules on keyless tables share.

use gglint_model::wording::{joined, shell_word};
use gglint_model::{Feed, KeyRisk, Mapping, MappingKey};
use gglint_names::{Name, Pattern};
use gglint_tables::{Key, Side};

use crate::Finding;
use crate::key_repair::repair_advice;
use crate::keycols_edit::{KeycolsEdit, needs_exclude};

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
            finding.help(format!("{advice} For other keys, run {}.", command(mapping)));
        } else if !has_source_key {
            finding.help(format!(
                "Add a primary key, or give KEYCOLS on both TABLE and MAP. {} lists the \
                 candidates, and makes the edits.",
                command(mapping)
            ));
        }
    }
}

fn command(mapping: &Mapping) -> String {
    let database = mapping.definition(Side::Source).map(|table| table.database);
    let table = Pattern::stored(&mapping.source_name(), database.unwrap_or_default());
    format!("`gglint keycols {}`", shell_word(&table.to_string()))
}

/// Suggests the source's key as KEYCOLS, and returns whether there is one. No other columns are
/// ever suggested, because they would be a guess.
pub fn offer_source_key(mapping: &Mapping, finding: &mut Finding) -> bool {
    let Some(names) = source_key_in_target(mapping) else { return false };
    let columns = joined(&names, ", ");
    let place =
        if mapping.is_expanded() { "a MAP for this table above the wildcard" } else { "this MAP" };
    finding.help(format!(
        "Give the target the source's key, or put KEYCOLS ({columns}) in {place} and index those \
         columns. {} edits the whole route.",
        command(mapping)
    ));
    let edit = KeycolsEdit { columns: &names, ..KeycolsEdit::default() }.for_mapping(mapping);
    // An exclude would take the table out of the process's other wildcards too.
    let stands_alone = mapping.map().clause("KEYCOLS").is_none() && !needs_exclude(mapping);
    if let Some(edit) = edit.ok().filter(|_| stands_alone) {
        finding.unsafe_fix(
            format!("Add KEYCOLS ({columns}) for {}", mapping.source_name()),
            vec![edit],
        );
    }
    true
}

/// The target's columns that hold the source's key, as KEYCOLS would list them.
fn source_key_in_target(mapping: &Mapping) -> Option<Vec<Name>> {
    let feeds = mapping.feeds().filter(|_| mapping.own_side() == Side::Target)?;
    let key = mapping.key(Side::Source).natural.filter(|key| key.index.is_some())?;
    let columns = key.columns().map(|wanted| {
        let (column, _) = feeds
            .iter()
            .find(|(_, feed)| matches!(feed, Feed::Column(it) if it.name == wanted.name))?;
        let is_usable = column.can_be_key() && !column.name.contains(char::is_control);
        is_usable.then(|| Name::stored(&column.name, feeds.target.database))
    });
    columns.collect()
}
