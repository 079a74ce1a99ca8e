use gglint_catalog::Mode;
use gglint_model::wording::{agree, list};
use gglint_model::{Incoming, Mapping, Switch, Updates};
use gglint_names::same_ignoring_case;
use gglint_source::Span;
use gglint_syntax::{Arg, Clause, ClauseKind, Expr};
use gglint_tables::Column;

use super::references::{each_column, guarded_columns};
use super::{keycols_not_logged, range_not_on_key};
use crate::unlogged::Unsent;
use crate::{Check, Finding, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "filter-column-not-logged",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "FILTER or WHERE tests a column that updates do not always carry",
    for_owner: Some(
        "A filter tests a column that updates do not always carry, so those updates never reach \
         the copy.",
    ),
    explanation: "\
GoldenGate discards an update that lacks a column which the filter tests, even if the row would \
have passed. It logs a warning and carries on. An update carries only the columns that changed \
and those that are supplementally logged.

Log the column on the source, or fetch it in Extract with FETCHCOLS and FETCHBEFOREFILTER.

The rule is silent if the filter does not apply to updates, or if it checks the column with \
@PRESENT, @ABSENT or @COLTEST. It is also silent if gglint does not know the table's supplemental \
logging.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.sale, FILTER (till_no < 10);
=== schema.sql
CREATE TABLE shop.sale (sale_no NUMBER PRIMARY KEY, till_no NUMBER, total NUMBER);
ALTER TABLE shop.sale ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.sale, FETCHBEFOREFILTER, FETCHCOLS (till_no), FILTER (till_no < 10);
",
    check: Check::Mapping(check),
};

/// Reports one finding for the columns that are tested, and one for those that only @RANGE hashes.
fn check(mapping: &Mapping, found: &mut Findings) {
    let conditions = mapping.map().clauses.iter().filter_map(tests_updates);
    if conditions.clone().next().is_none()
        || !mapping.is_on(Switch::GetUpdates)
        || mapping.has_mode(Mode::InitialLoad)
        || mapping.is_on(Switch::PassThru)
    {
        return;
    }
    let incoming = mapping.incoming();
    if !incoming.knows_logging() {
        return;
    }
    let guarded: Vec<_> = conditions.clone().flat_map(guarded_columns).collect();
    let (mut tested, mut hashed) = (Vec::new(), Vec::new());
    for condition in conditions {
        each_column(condition, &mut |name, span, function| {
            let is_guarded = || guarded.iter().any(|it| same_ignoring_case(&it.text, &name.text));
            let column = incoming.unsent_named(&name.text, Updates::BeforeFilter);
            let list = if function == "@RANGE" { &mut hashed } else { &mut tested };
            list.extend(column.filter(|_| !is_guarded()).map(|column| (column, span)));
        });
    }
    let mut seen = rustc_hash::FxHashSet::default();
    tested.retain(|(column, _)| seen.insert(&column.name));
    hashed.retain(|(column, _)| seen.insert(&column.name));
    report(mapping, &incoming, &tested, found);
    if let Some(finding) = report(mapping, &incoming, &hashed, found) {
        finding.outweighed_for_table_by(&range_not_on_key::RULE);
        finding.outweighed_for_table_by(&keycols_not_logged::RULE);
    }
}

/// The condition of a FILTER or WHERE that updates must pass.
fn tests_updates(clause: &Clause) -> Option<&Expr> {
    let (options, condition) = match &clause.kind {
        ClauseKind::Filter { options, condition } => (&options[..], condition),
        ClauseKind::Where(condition) => return Some(condition),
        _ => return None,
    };
    let groups = options.chunk_by(|_, next| !next.is("ON") && !next.is("IGNORE"));
    let with = |keyword| groups.clone().filter(move |group: &&[Arg]| group[0].is(keyword));
    let has_update = |group: &[Arg]| group.iter().any(|arg| arg.is("UPDATE"));
    let is_on = with("ON").next().is_none() || with("ON").any(has_update);
    (is_on && !with("IGNORE").any(has_update)).then_some(condition)
}

fn report<'f>(
    mapping: &Mapping,
    incoming: &Incoming,
    columns: &[(&Column, Span)],
    found: &'f mut Findings,
) -> Option<&'f mut Finding> {
    let unsent = Unsent::new(incoming, columns.iter().map(|&(column, _)| column))?;
    let them = agree(columns.len(), "it", "them");
    let message = format!(
        "{} does not log {}, so an update that leaves {them} unchanged cannot be tested and is \
         discarded",
        unsent.table,
        list(&unsent.columns)
    );
    let fetch = match mapping.only_captures() {
        true => "both FETCHCOLS and FETCHBEFOREFILTER",
        false => "FETCHCOLS in Extract",
    };
    let help = format!("On the source, run {}, or fetch {them} with {fetch}.", unsent.command());
    let finding = found.add(&RULE, columns[0].1, message).table(mapping.source_name());
    unsent.cite(finding.help(help).ogg("OGG-03019").details(&unsent.columns));
    Some(finding)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const DDL: &str = "=== s.sql
CREATE TABLE a.t (id NUMBER PRIMARY KEY, n NUMBER, SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS);\n";

    fn project(options: &str) -> String {
        extract(&format!("TABLE a.t, {options};")) + DDL
    }

    #[test]
    fn reports_each_way_to_test_the_column() {
        for options in [
            "WHERE (n = 1 OR n = 2)",
            "FILTER (ON UPDATE, ON DELETE, @COMPUTE (n * 2) > id)",
            "FILTER (IGNORE INSERT, @BEFORE (n) > 1)",
            "FETCHCOLS (n), FILTER (n > 1)",
        ] {
            assert!(one(&RULE, &project(options)).text.contains("does not log N, so"), "{options}");
        }
    }

    #[test]
    fn spares_a_column_that_is_there_guarded_or_not_needed() {
        for options in [
            "FILTER (id > 1)",
            "FILTER (ON INSERT, n > 1)",
            "FILTER (IGNORE UPDATE, n > 1)",
            "WHERE (id > 0 AND n = @PRESENT AND n > 1)",
            "FILTER (@COLTEST (n, MISSING) OR n > 1)",
            "FETCHBEFOREFILTER, FETCHCOLS (*), FILTER (n > 1)",
        ] {
            silent(&RULE, &project(options));
        }
    }

    #[test]
    fn a_pump_that_logs_in_can_test_what_its_extract_fetches() {
        let pump =
            project("FILTER (n > 1)").replace("EXTTRAIL", "RMTHOST h, MGRPORT 7809\nRMTTRAIL");
        one(&RULE, &pump);
        silent(&RULE, &format!("{pump}=== c.prm\n{}", extract("TABLE a.t, FETCHCOLS (n);")));
    }

    #[test]
    fn logging_and_fetching_follow_each_rename() {
        let renamed = |table: &str, map: &str| {
            let target = "CREATE TABLE b.t (id NUMBER PRIMARY KEY, n NUMBER);";
            format!("{}{DDL}{target}\n=== e.prm\n{}", replicat(map), extract(table))
        };
        for (table, map) in [
            ("TABLE a.t, TARGET m.u", "MAP m.u, TARGET b.t, FILTER (n > 1);"),
            ("TABLE a.t, TARGET m.u", "MAP m.u, TARGET c.t, FILTER (n > 1);"),
            ("TABLE a.*, TARGET m.*", "MAP m.*, TARGET b.*, FILTER (n > 1);"),
            ("TABLE a.t, TARGET b.t", "MAP b.t, TARGET b.t, FILTER (n > 1);"),
            (
                "TABLE a.t, TARGET m.u, COLMAP (id = id, k = n)",
                "MAP m.u, TARGET b.t, WHERE (k > 1);",
            ),
        ] {
            let found = one(&RULE, &renamed(&format!("{table};"), map));
            assert!(found.text.contains("ADD TRANDATA A.T, COLS (N)"), "{found:?}");
            silent(&RULE, &renamed(&format!("{table}, FETCHCOLS (n);"), map));
        }
    }

    #[test]
    fn a_map_can_test_what_its_extract_fetches() {
        let map = replicat("MAP a.t, TARGET b.t, FILTER (n > 1);") + DDL;
        one(&RULE, &map);
        silent(&RULE, &format!("{map}=== e.prm\n{}", extract("TABLE a.t, FETCHCOLS (n);")));
    }
}
