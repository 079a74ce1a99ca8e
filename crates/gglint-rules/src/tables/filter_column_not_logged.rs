use gglint_catalog::Mode;
use gglint_model::wording::{agree, list};
use gglint_model::{Mapping, Switch};
use gglint_names::{Name, same_ignoring_case};
use gglint_syntax::{Arg, Clause, ClauseKind, Expr, ExprKind};
use gglint_tables::{Column, Table};

use super::references::{column, each_column};
use super::{keycols_not_logged, range_not_on_key};
use crate::unlogged::{Suspect, Unlogged};
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "filter-column-not-logged",
    severity: Severity::Warning,
    summary: "FILTER or WHERE tests a column that updates do not always carry",
    explanation: "\
An update holds only the columns that changed and those that are supplementally logged. If a \
filter tests any other, GoldenGate discards the update with a warning and carries on, even when \
the row would have passed.

Log the column, or fetch it in Extract with FETCHCOLS and FETCHBEFOREFILTER. A filter that does \
not apply to updates is not reported, nor is a column that it checks with @PRESENT, @ABSENT or \
@COLTEST. A table is judged only if its logging is known.",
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
    check: Check::Several(&[Check::Suspects(suspects), Check::Unlogged(check)]),
};

/// Records one suspect for the columns that are tested, and one for those that only @RANGE hashes.
fn suspects(mapping: &Mapping, source: &Table, suspects: &mut Vec<Suspect>) {
    let tested = suspect(mapping, source, |function, _| function != "@RANGE");
    let is_tested = |column: &Column| tested.iter().any(|it| it.columns.contains(&column.name));
    let mut hashed =
        suspect(mapping, source, |function, column| function == "@RANGE" && !is_tested(column));
    if let Some(hashed) = &mut hashed {
        hashed.outweighed_by = vec![&range_not_on_key::RULE, &keycols_not_logged::RULE];
    }
    suspects.extend(tested.into_iter().chain(hashed));
}

/// `is_wanted` picks columns, given the function that reads each.
fn suspect(
    mapping: &Mapping,
    source: &Table,
    is_wanted: impl Fn(&str, &Column) -> bool,
) -> Option<Suspect> {
    let conditions = mapping.map().clauses.iter().filter_map(tests_updates);
    let (mut tested, mut guarded) = (Vec::new(), Vec::<&Name>::new());
    for condition in conditions {
        condition.walk(&mut |expr| guarded.extend(tested_for_presence(expr)));
        each_column(condition, &mut |name, span, function| match function {
            "@COLTEST" => guarded.push(name),
            _ => {
                let column = column(source, name).filter(|column| is_wanted(function, column));
                tested.extend(column.map(|column| (column, span)));
            }
        });
    }
    let sees_updates = mapping.is_on(Switch::GetUpdates)
        && !mapping.has_mode(Mode::InitialLoad)
        && !mapping.is_on(Switch::PassThru);
    if tested.is_empty() || !sees_updates {
        return None;
    }
    let fetch = mapping.fetch();
    let fetches_first = mapping.map().clause("FETCHBEFOREFILTER").is_some();
    let mut seen = rustc_hash::FxHashSet::default();
    tested.retain(|(column, _)| {
        source.is_logged(column) == Some(false)
            && seen.insert(&column.name)
            && !guarded.iter().any(|name| same_ignoring_case(&name.text, &column.name))
            && !(fetches_first && fetch.takes(&column.name))
    });
    Suspect::new(
        &RULE,
        tested.first()?.1,
        mapping,
        source,
        tested.iter().map(|(column, _)| *column),
    )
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

/// The columns that a chain compares with @PRESENT or @ABSENT.
fn tested_for_presence(expr: &Expr) -> impl Iterator<Item = &Name> {
    let (first, rest) = match &expr.kind {
        ExprKind::Chain(first, rest) => (&**first, &rest[..]),
        _ => (expr, &[][..]),
    };
    let rights = rest.iter().map(|(_, operand)| operand);
    [first].into_iter().chain(rights.clone()).zip(rights).filter_map(|(left, right)| {
        match (&left.kind, &right.kind) {
            (ExprKind::Name(name), ExprKind::Call { function, .. }) => {
                matches!(&*function.text, "@PRESENT" | "@ABSENT").then_some(name)
            }
            _ => None,
        }
    })
}

fn check(unlogged: &Unlogged, found: &mut Findings) {
    for suspect in unlogged.confirmed(&RULE) {
        let them = agree(suspect.columns.len(), "it", "them");
        let message = format!(
            "{} does not log {}, so an update that leaves {them} unchanged cannot be tested and is \
             discarded",
            suspect.table,
            list(&suspect.columns)
        );
        let fetch = if unlogged.flows.processes[unlogged.process].only_captures() {
            "both FETCHCOLS and FETCHBEFOREFILTER"
        } else {
            "FETCHCOLS in Extract"
        };
        let help =
            format!("On the source, run {}, or fetch {them} with {fetch}.", suspect.command());
        let finding = found.add(&RULE, suspect.span, message).table(suspect.table.clone());
        for &rule in &suspect.outweighed_by {
            finding.outweighed_for_table_by(rule);
        }
        suspect.cite(finding.help(help).ogg("OGG-03019").details(&suspect.columns));
    }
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
    fn a_map_can_test_what_its_extract_fetches() {
        let map = replicat("MAP a.t, TARGET b.t, FILTER (n > 1);") + DDL;
        one(&RULE, &map);
        silent(&RULE, &format!("{map}=== e.prm\n{}", extract("TABLE a.t, FETCHCOLS (n);")));
    }
}
