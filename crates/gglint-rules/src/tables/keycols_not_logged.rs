use gglint_model::wording::{agree, list};
use gglint_model::{Feeds, Mapping, Updates};
use gglint_names::Name;
use gglint_tables::{Column, Side, Table};

use crate::unlogged::Unsent;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "keycols-not-logged",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A key column that supplemental logging leaves out",
    for_owner: Some(
        "Updates and deletes lack the values that identify their row, so they can miss it or \
         stop replication.",
    ),
    explanation: "\
Replicat cannot find the row for an update that leaves this key column unchanged, because the \
update arrives without it. KEYCOLS tells GoldenGate which columns identify a row, but does not \
make the database log them. In an Extract, the rule checks the table's own key in the same way.

Add supplemental logging for the column on the source. The finding gives the command.

The rule is silent if Extract fetches the column. It is also silent unless gglint knows the \
table's logging, from a dictionary export, an ADD TRANDATA command or the logging clauses in its \
DDL. DDL does not show ADD SCHEMATRANDATA, so if that command logs the column, give gglint the \
command file or an export.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.visit, KEYCOLS (door, seen_at);
=== schema.sql
CREATE TABLE shop.visit (door NUMBER, seen_at DATE, remark VARCHAR2(80));
=== setup.oby
ADD TRANDATA shop.visit, NOKEY, COLS (door)
",
    good: "
=== setup.oby
ADD TRANDATA shop.visit, NOKEY, COLS (door, seen_at)
",
    check: Check::Mapping(check),
};

fn unsent_key(mapping: &Mapping) -> Option<Unsent> {
    let listed = mapping.map().columns("KEYCOLS");
    if listed.is_none() && !mapping.is_captured() {
        return None;
    }
    let incoming = mapping.incoming();
    let source = mapping.table(Side::Source).filter(|_| incoming.knows_logging())?;
    // Logging would not help a column that no key can hold.
    let unsent = |column| incoming.unsent(column, Updates::All).filter(|it| it.can_be_key());
    let columns: Vec<_> = match listed {
        Some(listed) => {
            let needed = listed.iter().flat_map(|it| feeding(mapping, source, &it.name));
            needed.filter_map(unsent).collect()
        }
        None => {
            let key = source.columns_at(&mapping.key(Side::Source).index()?.columns);
            key.filter_map(unsent).collect()
        }
    };
    Unsent::new(&incoming, columns).filter(|_| mapping.needs_key())
}

/// The source columns that feed a KEYCOLS column. In a MAP, KEYCOLS names the target's columns.
fn feeding<'a>(mapping: &Mapping<'a>, source: &'a Table, name: &Name) -> Vec<&'a Column> {
    let is_renamed = mapping.own_side() == Side::Target && mapping.map().clause("COLMAP").is_some();
    if !is_renamed {
        return source.column(name).into_iter().collect();
    }
    let sources = |feeds: Feeds<'a>| Some(feeds.sources_of(feeds.target.column(name)?));
    mapping.feeds().and_then(sources).unwrap_or_default()
}

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(unsent) = unsent_key(mapping) else { return };
    let number = unsent.columns.len();
    let message = format!(
        "{} does not log key {} {}, so Replicat cannot find the row of an update that leaves {} \
         unchanged",
        unsent.table,
        agree(number, "column", "columns"),
        list(&unsent.columns),
        agree(number, "it", "them"),
    );
    let span = mapping.map().clause("KEYCOLS").map_or(mapping.span(), |clause| clause.span);
    let finding = found.add(&RULE, span, message).table(mapping.source_name());
    finding.help(format!("On the source, run {}.", unsent.command())).ogg("OGG-01968");
    unsent.cite(finding.details(&unsent.columns));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const DDL: &str = "=== s.sql
CREATE TABLE a.\"Ride\" (id NUMBER PRIMARY KEY, \"Seat\" NUMBER, SUPPLEMENTAL LOG GROUP g (id) ALWAYS);
CREATE TABLE a.t (id NUMBER PRIMARY KEY, n NUMBER, SUPPLEMENTAL LOG GROUP h (n) ALWAYS);
CREATE TABLE a.u (id NUMBER, n NUMBER, m NUMBER);
CREATE TABLE b.t (code NUMBER, n NUMBER);
";

    #[test]
    fn the_command_quotes_what_needs_it() {
        let found = one(&RULE, &(extract("TABLE a.\"Ride\", KEYCOLS (id, \"Seat\");") + DDL));
        assert!(found.text.contains("`ADD TRANDATA A.\"Ride\", COLS (\"Seat\")`"), "{found:?}");
    }

    #[test]
    fn reports_a_table_s_own_key_and_a_renamed_one() {
        assert_eq!(one(&RULE, &(extract("TABLE a.*;") + DDL)).table.unwrap(), "A.T");
        let map = "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, code = id), KEYCOLS (code);";
        assert!(one(&RULE, &(replicat(map) + DDL)).text.contains("COLS (ID)"));
    }

    #[test]
    fn spares_a_key_that_is_logged_fetched_unknown_or_not_needed() {
        for body in [
            "TABLE a.t, KEYCOLS (n);",
            "TABLE a.t, FETCHCOLS (id);",
            "TABLE a.u, KEYCOLS (id);",
            "PASSTHRU\nTABLE a.t;",
            "SOURCEISTABLE\nTABLE a.t;",
        ] {
            silent(&RULE, &(extract(body) + DDL));
        }
        silent(&RULE, &(replicat("MAP a.t, TARGET c.t, KEYCOLS (id), INSERTALLRECORDS;") + DDL));
    }
}
