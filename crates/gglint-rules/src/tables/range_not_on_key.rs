use gglint_model::wording::{agree, list};
use gglint_model::{KeyChoice, Mapping};
use gglint_names::same_ignoring_case;
use gglint_source::Span;
use gglint_syntax::{Expr, ExprKind};
use gglint_tables::{Column, Side, Table};

use super::references::{column, each_column};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "range-not-on-key",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "@RANGE splits a table by a column that can change, or has no key to split by",
    for_owner: Some(
        "Changes to one row can reach the copy in the wrong order, so an older value can win.",
    ),
    explanation: "\
Changes to one row can be applied out of order. @RANGE assigns each row to a slice by a hash of \
some columns. When one of those columns is updated, the row can move to another process, which \
may apply the later change before the earlier one.

Leave the columns out of @RANGE in every slice, so that it hashes the key. For a table without a \
key, give KEYCOLS, or name columns that never change.

If @RANGE hashes a foreign key, the finding is only info, because that keeps child rows with \
their parent.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
TABLE shop.sale, FILTER (@RANGE (1, 2, status));
EXTTRAIL sb
TABLE shop.sale, FILTER (@RANGE (2, 2, status));
=== schema.sql
CREATE TABLE shop.sale (sale_no NUMBER PRIMARY KEY, status NUMBER);
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
TABLE shop.sale, FILTER (@RANGE (1, 2));
EXTTRAIL sb
TABLE shop.sale, FILTER (@RANGE (2, 2));
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let mut call = None;
    for filter in mapping.map().clauses.iter().filter(|it| it.keyword.text == "FILTER") {
        filter.walk(&mut |expr| match &expr.kind {
            ExprKind::Call { function, args: Some(args) } if function.text == "@RANGE" => {
                call = call.or(args.get(2..).map(|hashed| (expr.span, hashed)));
            }
            _ => {}
        });
    }
    let Some(((span, hashed), source)) = call.zip(mapping.table(Side::Source)) else { return };
    if mapping.hides_options() {
        return;
    }
    if hashed.is_empty() {
        check_default(mapping, span, found);
    } else if !mapping.only_inserts() {
        check_columns(mapping, source, span, hashed, found);
    }
}

fn check_default(mapping: &Mapping, span: Span, found: &mut Findings) {
    if mapping.key(Side::Source).choice() == KeyChoice::AllColumns
        && mapping.key(Side::Target).choice() >= KeyChoice::AllColumns
    {
        let table = mapping.source_name();
        let lack = mapping.key(Side::Source).lack();
        let message = format!(
            "{table} has {lack} for @RANGE to hash, so the process fails or a row changes slice \
             with every update"
        );
        let help = "Give KEYCOLS, or name columns that never change in @RANGE.";
        found.add(&RULE, span, message).table(table).help(help).ogg("OGG-01329");
    }
}

fn check_columns(
    mapping: &Mapping,
    source: &Table,
    span: Span,
    hashed: &[Expr],
    found: &mut Findings,
) {
    let keycols = mapping.map().columns("KEYCOLS");
    let key = mapping.key(Side::Source);
    // For a table without a key, naming columns is the right remedy, and only the user knows
    // whether they change.
    if keycols.is_none() && key.choice() >= KeyChoice::AllColumns {
        return;
    }
    let key_columns = key.columns();
    let holds = |positions: &[u16], column: &Column| {
        source.columns_at(positions).any(|it| it.name == column.name)
    };
    let is_key = |column: &Column| {
        key_columns.contains(&column.name)
            || source
                .indexes()
                .iter()
                .any(|index| index.is_unique() && holds(&index.columns, column))
            || keycols
                .into_iter()
                .flatten()
                .any(|it| !it.name.is_exact() || same_ignoring_case(&it.name.text, &column.name))
    };
    let mut changing = Vec::new();
    for expr in hashed {
        each_column(expr, &mut |name, _, _| {
            changing.extend(column(source, name).filter(|it| !is_key(it)))
        });
    }
    if changing.is_empty() {
        return;
    }
    let table = mapping.source_name();
    let message = format!(
        "{} {} not in the key of {table}, so an update can move a row to another slice, where its \
         changes are applied out of order",
        list(changing.iter().map(|column| &column.name)),
        agree(changing.len(), "is", "are")
    );
    let finding = found.add(&RULE, span, message).table(table);
    finding.details(changing.iter().map(|column| &column.name));
    finding.help("Leave the columns out of @RANGE in every slice, so that it hashes the key.");
    if changing.iter().all(|it| source.foreign_keys().iter().any(|key| holds(&key.columns, it))) {
        finding.at_most(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(table: &str, columns: &str) -> String {
        let ddl = "CREATE TABLE a.t (id INT PRIMARY KEY, n INT, parent INT REFERENCES a.t (id));
CREATE TABLE a.keyless (id INT, n INT);";
        let body = format!("TABLE {table}, FILTER (@RANGE (1, 2{columns}));");
        format!("{}=== s.sql\n{ddl}", extract(&body))
    }

    #[test]
    fn reports_a_column_outside_the_key_and_a_missing_key() {
        assert!(one(&RULE, &project("a.t", ", id, n")).text.starts_with("N is not in the key"));
        assert!(one(&RULE, &project("a.keyless", "")).text.contains("no key"));
        assert_eq!(one(&RULE, &project("a.t", ", parent")).severity, "info");
    }

    #[test]
    fn spares_a_key_and_an_unknown_table() {
        silent(&RULE, &project("a.t", ""));
        silent(&RULE, &project("a.t", ", ID"));
        silent(&RULE, &project("a.keyless, KEYCOLS (id)", ""));
        silent(&RULE, &project("a.keyless", ", id"));
        silent(&RULE, &project("z.t", ", n"));
        silent(&RULE, &project("a.t", ", n").replace("EXTTRAIL", "SOURCEISTABLE\nEXTFILE"));
    }
}
