use gglint_model::wording::list;
use gglint_model::{KeyRisk, Mapping};

use super::keyless::Keyless;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "keyless-lob-table",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A keyless table with a LOB or another column that GoldenGate cannot compare",
    for_owner: Some(
        "Rows that differ only in a long text or binary column look the same, so a change can \
         hit the wrong row unnoticed.",
    ),
    explanation: "\
An update or a delete can change the wrong row, and nothing fails. With no usable key, GoldenGate \
finds a row by comparing all its columns, but it leaves out LOB, LONG, XMLTYPE and similar \
columns. Two rows that differ only in such a column look the same. The process's report file \
gives only the warning that any keyless table gets.

Give the table a key column, or exclude it. `gglint keycols TABLE` lists the candidates for a \
key.

KEYCOLS that just lists all the other columns does not clear the finding, because it gives the \
same WHERE clause. If those columns really are unique, declare a unique key on them, or accept \
the finding with a suppression comment.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.review;
=== schema.sql
CREATE TABLE shop.review (stars NUMBER, lang VARCHAR2(10), body CLOB);
",
    good: "
=== schema.sql
CREATE TABLE shop.review (
  review_no NUMBER PRIMARY KEY, stars NUMBER, lang VARCHAR2(10), body CLOB);
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(keyless) = Keyless::of(mapping).filter(|it| it.risk == KeyRisk::WrongRow) else {
        return;
    };
    let (key, keycols) = (&keyless.natural, mapping.map().columns("KEYCOLS"));
    let unbounded =
        || key.left_out().filter(|(_, why)| why.is_unbounded()).map(|(column, _)| column);
    let named = unbounded().map(|column| match column.data_type().text.as_str() {
        "" => column.name.to_string(),
        kind => format!("{} ({kind})", column.name),
    });
    let left_out = Some(list(named))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| "its LOB or LONG column".to_owned());
    let subject = keyless.subject(mapping);
    let has_none = key.table.has_all_columns() && key.columns().len() == 0;
    let message = match (has_none, keyless.in_use.where_clause().filter(|_| keycols.is_none())) {
        (true, _) => format!(
            "{subject}, and none can be made of {left_out}, so the process stops at this table"
        ),
        (_, clause) => format!(
            "{subject}{}, so rows are found {}without {left_out}: an update or delete can change \
             the wrong row",
            if keycols.is_some() {
                ", and KEYCOLS only lists the columns that would be used anyway"
            } else {
                " and no KEYCOLS"
            },
            clause.map(|clause| format!("by `{clause}`, ")).unwrap_or_default(),
        ),
    };
    let finding = found.add(&RULE, mapping.span(), message);
    keyless.complete(mapping, finding);
    finding.details(unbounded().map(|column| &column.name));
    if has_none {
        finding.ogg("OGG-00660").help("Give the table a key column, or exclude it.");
    }
    if let Some(column) = unbounded().next() {
        finding.related(&key.table.place_of(column), format!("{} cannot be compared", column.name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{one, silent};

    fn project(options: &str, columns: &str) -> String {
        format!(
            "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t{options};\n=== s.sql\n\
             CREATE TABLE a.t ({columns});"
        )
    }

    #[test]
    fn names_each_column_that_is_left_out() {
        let found = one(&RULE, &project("", "x NUMBER, doc XMLTYPE, old LONG RAW"));
        assert!(
            found.text.contains("`WHERE X = ?`, without DOC (XMLTYPE) and OLD (LONG RAW)"),
            "{}",
            found.text
        );
    }

    #[test]
    fn only_a_narrower_keycols_clears_it() {
        let columns = "x NUMBER, y NUMBER, body CLOB";
        one(&RULE, &project(", KEYCOLS (y, x)", columns));
        silent(&RULE, &project(", KEYCOLS (x)", columns));
    }

    #[test]
    fn a_key_or_a_virtual_column_is_no_cause() {
        silent(&RULE, &project("", "x NUMBER PRIMARY KEY, body CLOB"));
        silent(&RULE, &project("", "x NUMBER, twice NUMBER GENERATED ALWAYS AS (x * 2) VIRTUAL"));
    }
}
