use gglint_model::{MappingPass, Switch, Updates};

use super::whole_rows::{self, WholeRows};
use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "handlecollisions-partial-row",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "HANDLECOLLISIONS over tables whose columns are not all logged or fetched",
    for_owner: Some(
        "If a row is missing from the copy, it is put back with some of its columns empty.",
    ),
    explanation: "\
Replicat can insert a row with NULL in place of real values, or fail on a NOT NULL column. When \
an update changes a key and finds no row, HANDLECOLLISIONS turns the update into an insert. But \
the update carries only the columns that changed and those that are supplementally logged.

Log all columns on the source, or have Extract fetch them with FETCHOPTIONS FETCHPKUPDATECOLS.

The rule is silent unless gglint knows the table's supplemental logging, from a dictionary \
export, an ADD TRANDATA command or the logging clauses in its DDL. A column counts as present if \
the Extract that captures the table fetches it. If that Extract is not known, a fetch by any \
Extract in the same folder counts.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
-- gglint: ignore[handlecollisions-enabled] reload
MAP shop.item, TARGET shop_dr.item, HANDLECOLLISIONS;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80));
ALTER TABLE shop.item ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;
",
    good: "
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80));
ALTER TABLE shop.item ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS;
",
    check: Check::Process(|model, found| whole_rows::check(&SUBJECT, model, found)),
};

static SUBJECT: WholeRows = WholeRows {
    rule: &RULE,
    switch: Switch::HandleCollisions,
    updates: Updates::OfKey,
    pass: MappingPass::RowsOfCollisions,
    event: "A key update that finds no row",
    fetch: "give Extract `FETCHOPTIONS FETCHPKUPDATECOLS`",
    ogg_code: Some("OGG-01396"),
};

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const SCOPE: &str = "HANDLECOLLISIONS\nMAP a.t, TARGET b.t;";

    fn project(body: &str, rest: &str) -> String {
        let table = |name| {
            format!(
                "CREATE TABLE a.{name} (id NUMBER PRIMARY KEY, n NUMBER, SUPPLEMENTAL LOG DATA \
                 (PRIMARY KEY) COLUMNS);"
            )
        };
        format!("{}=== s.sql\n{}\n{}\n{rest}", replicat(body), table("t"), table("u"))
    }

    #[test]
    fn reports_once_for_each_scope_or_option() {
        let found = one(&RULE, &project("HANDLECOLLISIONS\nMAP a.*, TARGET b.*;", ""));
        assert!(found.text.contains("2 tables (A.T and A.U)") && found.text.contains("by DDL"));
        let both = format!(
            "{SCOPE}\nMAP a.u, TARGET b.u, HANDLECOLLISIONS;\nHANDLECOLLISIONS\n\
             MAP a.t, TARGET c.t;"
        );
        assert_eq!(lines(&RULE, &project(&both, "")), [3, 5]);
    }

    #[test]
    fn an_extract_may_fetch_the_columns() {
        let beside = |body: &str| project(SCOPE, &format!("=== e.prm\n{}", extract(body)));
        for body in [
            "FETCHOPTIONS FETCHPKUPDATECOLS\nTABLE a.*;",
            "SOURCEDB shop\nNOCOMPRESSUPDATES\nTABLE a.t;",
            "TABLE a.t, FETCHCOLS (*);",
            "TABLE a.t, FETCHCOLS (N);",
            "TABLE a.t, FETCHCOLSEXCEPT (id);",
        ] {
            silent(&RULE, &beside(body));
        }
        one(&RULE, &beside("NOCOMPRESSUPDATES\nTABLE a.t;"));
        one(&RULE, &beside("TABLE a.t, FETCHCOLSEXCEPT (n);"));
        one(&RULE, &beside("TABLE a.t;\nTABLE a.u, FETCHCOLS (*);"));
    }

    #[test]
    fn spares_what_needs_no_more_columns() {
        silent(&RULE, &project(SCOPE, "CREATE TABLE b.t (id NUMBER PRIMARY KEY);"));
        silent(&RULE, &project(SCOPE, "=== setup.oby\nADD SCHEMATRANDATA a ALLCOLS"));
        silent(&RULE, &project(&format!("IGNOREUPDATES\n{SCOPE}"), ""));
        silent(&RULE, &project("HANDLECOLLISIONS\nMAP a.t, TARGET b.t, NOHANDLECOLLISIONS;", ""));
        let unknown = "CREATE TABLE a.v (id NUMBER PRIMARY KEY, n NUMBER);";
        silent(&RULE, &project("HANDLECOLLISIONS\nMAP a.v, TARGET b.v;", unknown));
    }
}
