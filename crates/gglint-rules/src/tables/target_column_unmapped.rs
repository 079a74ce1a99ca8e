use gglint_model::wording::{agree, list};
use gglint_model::{Feed, Feeds, Mapping, Switch};
use gglint_syntax::{Assignment, ClauseKind};
use gglint_tables::{Column, Side};

use super::unknown_column;
use crate::{Check, Finding, Findings, Impact, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "target-column-unmapped",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "Nothing is mapped to a target column that is NOT NULL and has no default",
    for_owner: Some(
        "The copy requires a column that gets no value, so replication stops at the first new \
         row.",
    ),
    explanation: "\
Replicat fails at the first insert, because the column gets no value. The usual cause is a COLMAP \
without USEDEFAULTS, which maps only the columns that it lists, or a column that was added only \
to the target.

Add USEDEFAULTS, map the column, or give it a default. A trigger does not help, because Replicat \
suppresses triggers by default.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (item_no = item_no, title = label);
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), cost NUMBER NOT NULL);
CREATE TABLE shop_dw.item (item_no NUMBER PRIMARY KEY, title VARCHAR2(80), cost NUMBER NOT NULL);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (USEDEFAULTS, title = label);
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(feeds) = mapping.feeds() else { return };
    let unmapped = feeds
        .without_identical_columns()
        .filter(|(it, feed)| matches!(feed, Feed::Nothing) && it.is_mandatory());
    let unmapped: Vec<_> = unmapped.map(|(column, _)| column).collect();
    let inserts = mapping.is_on(Switch::GetInserts) && !mapping.is_on(Switch::UpdateInserts);
    if unmapped.is_empty() || !inserts || !mapping.has_database_target() {
        return;
    }
    let is_misspelt =
        |it: &Assignment| super::references::column(feeds.target, &it.target.name).is_none();
    let has_misspelt_target = assignments(mapping).iter().any(is_misspelt);
    let key = if mapping.needs_key() { mapping.key(Side::Target).columns() } else { Vec::new() };
    for is_in_key in [false, true] {
        let mut columns = unmapped.clone();
        columns.retain(|column| key.contains(&column.name) == is_in_key);
        let Some(finding) = report(mapping, &feeds, &columns, found) else { continue };
        if is_in_key {
            finding.outweighed_for_table_by(RuleName("target-key-not-sent"));
        }
        // The misspelt target may be meant for one of these columns.
        if has_misspelt_target {
            finding.outweighed_for_table_by(&unknown_column::RULE);
        }
    }
}

fn assignments<'a>(mapping: &Mapping<'a>) -> &'a [Assignment] {
    match mapping.map().clause("COLMAP").map(|clause| &clause.kind) {
        Some(ClauseKind::ColMap { entries, .. }) => entries,
        _ => &[],
    }
}

fn report<'f>(
    mapping: &Mapping,
    feeds: &Feeds,
    unmapped: &[&Column],
    found: &'f mut Findings,
) -> Option<&'f mut Finding> {
    let first = unmapped.first()?;
    let (colmap, assigned) = (mapping.map().clause("COLMAP"), assignments(mapping));
    let message = format!(
        "Nothing is mapped to {} of {}, which {} NOT NULL without a default, so inserts fail",
        list(unmapped.iter().map(|column| &column.name)),
        mapping.name_on(Side::Target),
        agree(unmapped.len(), "is", "are")
    );
    let finding = found.add(&RULE, colmap.map_or(mapping.span(), |it| it.keyword.span), message);
    finding.table(mapping.source_name()).ogg("OGG-03099");
    finding.details(unmapped.iter().map(|column| &column.name));
    finding.related(&feeds.target.place_of(first), format!("{} is defined here", first.name));
    let has_namesake = |column: &&Column| feeds.source.namesake(&column.name).is_some();
    match assigned.first().map(|it| it.target.span).filter(|_| unmapped.iter().any(has_namesake)) {
        Some(span) => {
            finding.help("Add USEDEFAULTS to COLMAP, which maps the other columns by name.");
            if !mapping.text().is_in_macro(span) {
                let edit = (span.at_start().written(), "USEDEFAULTS, ".to_owned());
                finding.unsafe_fix("Add USEDEFAULTS", vec![edit]);
            }
        }
        None => _ = finding.help("Give it a value in COLMAP, or a default on the target."),
    }
    Some(finding)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(above: &str, options: &str, column: &str) -> String {
        let map = replicat(&format!("{above}\nMAP a.t, TARGET b.t{options};"));
        format!(
            "{map}=== s.sql\nCREATE TABLE a.t (id INT PRIMARY KEY, n INT);\n\
             CREATE TABLE b.t (id INT PRIMARY KEY, {column});"
        )
    }

    #[test]
    fn reports_an_extra_column_and_a_missing_usedefaults() {
        assert!(one(&RULE, &project("", "", "extra INT NOT NULL")).text.contains("EXTRA of B.T"));
        let listed = project("", ", COLMAP (id = id)", "n INT NOT NULL");
        assert!(fixed(&RULE, &listed).contains("(USEDEFAULTS, id = id)"));
    }

    #[test]
    fn spares_a_column_that_may_get_a_value() {
        for column in
            ["extra INT", "extra INT DEFAULT 0 NOT NULL", "extra INT GENERATED ALWAYS AS IDENTITY"]
        {
            silent(&RULE, &project("", "", column));
        }
        for (above, options) in [
            ("", ", COLMAP (USEDEFAULTS, extra = 1)"),
            ("", ", COLMAP (USEDEFAULTS, extar = 1)"),
            ("", ", {{ options }}"),
            ("COLMATCH NAMES extra = n", ""),
            ("IGNOREINSERTS", ""),
        ] {
            silent(&RULE, &project(above, options, "extra INT NOT NULL"));
        }
    }
}
