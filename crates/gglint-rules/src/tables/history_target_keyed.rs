use gglint_model::{Feed, Mapping, Switch};
use gglint_tables::{Column, Index, Side};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "history-target-keyed",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A history or exceptions table whose unique key allows only one change to each row",
    for_owner: Some(
        "The history table takes each row only once, so replication stops at the second change \
         to a row.",
    ),
    explanation: "\
Replicat abends with a duplicate key at the second change to a row. INSERTALLRECORDS and \
INSERTUPDATES add a row for every change, but the target's unique key has only columns that are \
copied from the source's key.

Drop the key, or add a column to it that differs with each change.

The rule is silent if the target's key has a column that is not in the source's key, such as a \
version number. It is also silent under OVERRIDEDUPS, HANDLECOLLISIONS or RESOLVECONFLICT, where \
an insert can overwrite the row.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item_history, INSERTALLRECORDS;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, cost NUMBER);
CREATE TABLE shop_dw.item_history (item_no NUMBER PRIMARY KEY, cost NUMBER);
",
    good: "
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, cost NUMBER);
CREATE TABLE shop_dw.item_history (item_no NUMBER, cost NUMBER);
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let switches = [Switch::InsertAllRecords, Switch::InsertUpdates];
    let Some(switch) = switches.into_iter().find(|&switch| mapping.is_on(switch)) else { return };
    let state = mapping.in_force(switch);
    // Inserts that overwrite are a known way to keep a plain copy.
    let overwrites = mapping.is_on(Switch::OverrideDups)
        || mapping.is_on(Switch::HandleCollisions)
        || mapping.map().clause("RESOLVECONFLICT").is_some();
    let is_history = !overwrites
        && state.is_certain
        && mapping.is_on(Switch::GetUpdates)
        && mapping.has_database_target();
    let Some(feeds) = mapping.feeds().filter(|_| is_history) else { return };
    let Some(source_key) = mapping.key(Side::Source).index() else { return };
    let is_source_key = |target: &Column| match feeds.of(target) {
        Feed::Column(it) => {
            feeds.source.columns_at(&source_key.columns).any(|key| key.name == it.name)
        }
        _ => false,
    };
    let repeats = |index: &&Index| {
        let is_plain = index.enabled && !index.partial && !index.function_based;
        index.is_unique() && is_plain && feeds.target.columns_at(&index.columns).all(is_source_key)
    };
    let Some(index) = feeds.target.indexes().iter().find(repeats) else { return };
    let message = format!(
        "{} adds a row for each change, but the {index} of {} rejects the second change to a row",
        switch.keyword(true),
        mapping.name_on(Side::Target)
    );
    let finding = found.add(&RULE, mapping.span(), message).table(mapping.source_name());
    finding
        .help("Drop the key, or add a column to it that differs with each change.")
        .related(&index.place, "the key is defined here");
    if let Some(switch) = state.set_at {
        finding.related(switch, "turned on here");
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn only_a_key_copied_from_the_source_is_reported() {
        let keyed_on = |columns: &str| {
            let key = format!("(item_no NUMBER, cost NUMBER, seq NUMBER, UNIQUE ({columns}));");
            RULE.bad.replace(
                "history (item_no NUMBER PRIMARY KEY, cost NUMBER);",
                &format!("history {key}"),
            )
        };
        one(&RULE, &keyed_on("item_no"));
        silent(&RULE, &keyed_on("item_no, seq"));
        silent(&RULE, &keyed_on("item_no, cost"));
        silent(&RULE, &RULE.bad.replace("MAP", "IGNOREUPDATES\nMAP"));
        silent(&RULE, &RULE.bad.replace("MAP", "OVERRIDEDUPS\nMAP"));
        silent(&RULE, &RULE.bad.replace(", INSERTALLRECORDS", ""));
    }
}
