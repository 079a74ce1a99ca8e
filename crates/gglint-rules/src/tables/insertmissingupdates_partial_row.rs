use gglint_model::{MappingPass, Switch, Updates};

use super::whole_rows::{self, WholeRows};
use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "insertmissingupdates-partial-row",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "INSERTMISSINGUPDATES over tables whose columns are not all logged or fetched",
    for_owner: Some(
        "If a row is missing from the copy, it is put back with some of its columns empty.",
    ),
    explanation: "\
Replicat can insert a row with NULL in place of real values, or fail on a NOT NULL column. When \
an update finds no row, INSERTMISSINGUPDATES turns it into an insert. But the update carries only \
the columns that changed and those that are supplementally logged.

Log all columns on the source, or have Extract fetch them with FETCHCOLS. FETCHPKUPDATECOLS is \
not enough, because it acts only when the key changes.

The rule is silent if gglint does not know the table's supplemental logging.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
INSERTMISSINGUPDATES
MAP shop.item, TARGET shop_dr.item;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80));
ALTER TABLE shop.item ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;
",
    good: "
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, FETCHCOLS (*);
",
    check: Check::Process(|model, found| whole_rows::check(&SUBJECT, model, found)),
};

static SUBJECT: WholeRows = WholeRows {
    rule: &RULE,
    switch: Switch::InsertMissingUpdates,
    updates: Updates::All,
    pass: MappingPass::RowsOfMissingUpdates,
    event: "An update that finds no row",
    fetch: "add `FETCHCOLS (*)` to Extract's TABLE",
    ogg_code: None,
};

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn fetching_on_key_updates_is_not_enough() {
        let beside = |body: &str| format!("{}=== e.prm\n{}", RULE.bad, extract(body));
        let found = one(&RULE, &beside("FETCHOPTIONS FETCHPKUPDATECOLS\nTABLE shop.item;"));
        assert!(found.text.contains("SHOP.ITEM does not log LABEL"));
        silent(&RULE, &beside("FETCHOPTIONS MISSINGCOLS\nTABLE shop.item;"));
        silent(&RULE, &RULE.bad.replace("(PRIMARY KEY)", "(ALL)"));
    }
}
