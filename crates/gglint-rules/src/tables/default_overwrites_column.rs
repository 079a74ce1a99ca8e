use gglint_model::{Mapping, Switch, Updates};
use gglint_names::{Name, same_ignoring_case};
use gglint_syntax::{Assignment, ClauseKind, Expr, ExprKind, OperatorKind};

use super::references::each_column;
use crate::unlogged::Unsent;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "default-overwrites-column",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A COLMAP default for a MISSING column, which overwrites the stored value",
    for_owner: Some(
        "An update of one column resets another column of the copy to a default value.",
    ),
    explanation: "\
Each update of another column replaces this column's value on the target with the default. An \
update carries only the columns that changed and those that are supplementally logged. Any other \
column is MISSING, so an @IF that supplies a default for a missing column overwrites the stored \
value.

Test only for NULL, return `@COLSTAT (MISSING)` when the column is missing, or log the column on \
the source.

The rule is silent if gglint does not know the table's supplemental logging, or if Extract \
fetches the column.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  COLMAP (USEDEFAULTS, colour = @IF (@COLTEST (colour, NULL, MISSING), 'PLAIN', colour));
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), colour VARCHAR2(10));
ALTER TABLE shop.item ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  COLMAP (USEDEFAULTS, colour = @IF (@COLTEST (colour, NULL), 'PLAIN', colour));
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(ClauseKind::ColMap { entries, .. }) =
        mapping.map().clause("COLMAP").map(|it| &it.kind)
    else {
        return;
    };
    for Assignment { target, value } in entries {
        let Some(column) = defaulted_column(value) else { continue };
        if !mapping.is_on(Switch::GetUpdates)
            || mapping.is_on(Switch::InsertUpdates)
            || mapping.only_inserts()
        {
            return;
        }
        let incoming = mapping.incoming();
        let unsent = Unsent::new(&incoming, incoming.unsent_named(&column.text, Updates::All));
        let Some(unsent) = unsent else { continue };
        let message = format!(
            "{} does not log {}, so each update that leaves it unchanged overwrites the stored value \
             with this default",
            unsent.table, unsent.columns[0]
        );
        let finding = found.add(&RULE, target.span, message).table(mapping.source_name());
        finding.details(&unsent.columns).help(format!(
            "Give the default for NULL alone, with `@COLTEST ({column}, NULL)`, or on the source run {}.",
            unsent.command()
        ));
        unsent.cite(finding);
    }
}

/// The column of an @IF that passes the column on, but gives a fixed value where it is missing.
fn defaulted_column(value: &Expr) -> Option<&Name> {
    let [condition, if_true, if_false] = arguments(value, "@IF")? else { return None };
    let (column, if_missing, otherwise) = match tested_for(condition, "MISSING") {
        Some(column) => (column, if_true, if_false),
        None => match arguments(condition, "@COLTEST")? {
            [column, states @ ..] if has_word(states, "PRESENT") => {
                (name(column)?, if_false, if_true)
            }
            _ => return None,
        },
    };
    let mut is_passed_on = false;
    each_column(otherwise, &mut |it, _, _| {
        is_passed_on |= same_ignoring_case(&it.text, &column.text)
    });
    (is_passed_on && is_fixed(if_missing)).then_some(column)
}

/// The column of a @COLTEST for this state, if that test alone makes the condition true.
fn tested_for<'a>(condition: &'a Expr, state: &str) -> Option<&'a Name> {
    match &bare(condition).kind {
        ExprKind::Chain(first, rest) if rest.iter().all(|(it, _)| it.kind == OperatorKind::Or) => {
            let mut operands = [&**first].into_iter().chain(rest.iter().map(|(_, it)| it));
            operands.find_map(|it| tested_for(it, state))
        }
        _ => {
            let (column, states) = arguments(condition, "@COLTEST")?.split_first()?;
            name(column).filter(|_| has_word(states, state))
        }
    }
}

/// Whether the expression is certain to give a value, and one that comes from no column.
fn is_fixed(value: &Expr) -> bool {
    match &bare(value).kind {
        ExprKind::Number(_) | ExprKind::String(_) => true,
        ExprKind::Prefix(_, inner) => is_fixed(inner),
        ExprKind::Call { function, args } => {
            let args = args.as_deref().unwrap_or_default();
            match &*function.text {
                "@COLSTAT" => has_word(args, "NULL"),
                "@DATENOW" | "@DATE" => args.iter().all(is_fixed),
                _ => false,
            }
        }
        _ => false,
    }
}

fn arguments<'a>(expr: &'a Expr, wanted: &str) -> Option<&'a [Expr]> {
    match &bare(expr).kind {
        ExprKind::Call { function, args } if function.text == wanted => args.as_deref(),
        _ => None,
    }
}

fn has_word(args: &[Expr], word: &str) -> bool {
    args.iter().filter_map(name).any(|it| same_ignoring_case(&it.text, word))
}

fn name(expr: &Expr) -> Option<&Name> {
    if let ExprKind::Name(name) = &expr.kind { Some(name) } else { None }
}

fn bare(expr: &Expr) -> &Expr {
    if let ExprKind::Parenthesized(inner) = &expr.kind { bare(inner) } else { expr }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const DEFAULT: &str = "@IF (@COLTEST (n, NULL, MISSING), 0, n)";

    fn project(above: &str, value: &str) -> String {
        replicat(&format!("{above}\nMAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, n = {value});"))
            + "=== s.sql\nCREATE TABLE a.t (id INT PRIMARY KEY, n INT, SUPPLEMENTAL LOG DATA \
               (PRIMARY KEY) COLUMNS);\n"
    }

    #[test]
    fn reports_each_way_to_write_the_default() {
        for value in [
            DEFAULT,
            "@IF (@COLTEST (n, PRESENT), n, -1)",
            "@IF ((@COLTEST (n, NULL) OR @COLTEST (N, missing)), @COLSTAT (NULL), @COMPUTE (n * 2))",
        ] {
            assert!(one(&RULE, &project("", value)).text.contains("A.T does not log N"), "{value}");
        }
    }

    #[test]
    fn spares_an_expression_that_keeps_the_stored_value_or_is_a_flag() {
        for value in [
            "@IF (@COLTEST (n, NULL), 0, n)",
            "@IF (@COLTEST (n, NULL), n, 0)",
            "@IF (@COLTEST (n, MISSING), @COLSTAT (MISSING), n)",
            "@IF (@COLTEST (n, MISSING), 0, 1)",
            "@IF (@COLTEST (id, MISSING), 0, id)",
            "@IF (@COLTEST (n, MISSING) AND @STREQ (@GETENV ('GGHEADER', 'OPTYPE'), 'INSERT'), 0, n)",
        ] {
            silent(&RULE, &project("", value));
        }
    }

    #[test]
    fn spares_a_column_that_is_sent_and_a_map_that_updates_nothing() {
        for above in ["IGNOREUPDATES", "INSERTALLRECORDS", "INSERTUPDATES"] {
            silent(&RULE, &project(above, DEFAULT));
        }
        silent(&RULE, &project("", DEFAULT).replace("(PRIMARY KEY)", "(ALL)"));
        silent(
            &RULE,
            &(project("", DEFAULT) + "=== e.prm\n" + &extract("TABLE a.t, FETCHCOLS (n);")),
        );
    }
}
