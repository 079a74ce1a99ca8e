use gglint_model::{EntryId, Model};
use gglint_names::Name;
use gglint_source::Span;
use gglint_syntax::{Expr, ExprKind};
use gglint_tables::Side;

use crate::{Check, Finding, Findings, Impact, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "double-quoted-literal",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "Text in double quotes, which is a column name from release 12 on",
    for_owner: Some(
        "A piece of text is mistaken for a column's name, so replication stops at this table.",
    ),
    explanation: "\
The process abends when it resolves the table. Before release 12.1, text in double quotes was a \
literal. Now it is a name, so a mapping that was kept from 11.2 refers to columns that do not \
exist.

Put every literal of the statement in single quotes.

The rule reports text that cannot be a column, such as the arguments of @GETENV, and upper-case \
text that is compared with an unquoted column. It is silent on release 11.2, and if GLOBALS has \
NOUSEANSISQLQUOTES.",
    bad: r#"
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  COLMAP (USEDEFAULTS, at = @GETENV ("GGHEADER", "COMMITTIMESTAMP"));
"#,
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  COLMAP (USEDEFAULTS, at = @GETENV ('GGHEADER', 'COMMITTIMESTAMP'));
",
    check: Check::Expressions(check),
};

struct Literal<'a> {
    span: Span,
    text: &'a str,
    sign: Sign,
}

/// The evidence that quoted text is a literal and not a column.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// The text is a function's key or format.
    Key,
    /// No column would have such a name.
    Text,
    /// The text is compared with a column that has no quotes.
    Compared,
}

fn check(model: &Model, entry: EntryId, expressions: &[&Expr], found: &mut Findings) {
    if !expressions.iter().any(|expr| quoted(expr).is_some()) {
        return;
    }
    let mut literals = Vec::new();
    expressions.iter().for_each(|expr| collect(expr, &mut literals));
    if !literals.is_empty() {
        report(model, entry, literals, found);
    }
}

/// Adds the literals that this expression is, or has as operands or arguments.
#[inline]
fn collect<'a>(expr: &'a Expr, literals: &mut Vec<Literal<'a>>) {
    let mut add =
        |expr: &'a Expr, text, sign| literals.push(Literal { span: expr.span, text, sign });
    match &expr.kind {
        ExprKind::Name(name) if name.quoted && cannot_be_a_name(&name.text) => {
            add(expr, &name.text, Sign::Text)
        }
        ExprKind::Call { function, args: Some(args) } => {
            for (position, arg) in args.iter().enumerate() {
                let Some(text) = quoted(arg) else { continue };
                match (function.text.as_str(), position) {
                    ("@GETENV" | "@TOKEN", _) | ("@DATE" | "@DATEDIFF", 0) => {
                        add(arg, text, Sign::Key)
                    }
                    ("@DATE", _) if position % 2 == 1 => add(arg, text, Sign::Key),
                    (
                        "@STREQ" | "@STRCMP" | "@STRNCMP" | "@STRFIND" | "@STRSUB" | "@VALONEOF"
                        | "@CASE",
                        1..,
                    ) if is_compared(&args[0], text) => add(arg, text, Sign::Compared),
                    _ => {}
                }
            }
        }
        ExprKind::Chain(first, links) => {
            let lefts = [&**first].into_iter().chain(links.iter().map(|(_, operand)| operand));
            for (left, (operator, right)) in lefts.zip(links) {
                let is_equality = matches!(
                    operator.kind,
                    gglint_syntax::OperatorKind::Equal | gglint_syntax::OperatorKind::NotEqual
                );
                if let Some(text) =
                    quoted(right).filter(|text| is_equality && is_compared(left, text))
                {
                    add(right, text, Sign::Compared);
                }
            }
        }
        _ => {}
    }
}

#[cold]
fn report(model: &Model, entry: EntryId, mut literals: Vec<Literal>, found: &mut Findings) {
    if model.settings.quotes_make_text() {
        return;
    }
    let mut seen = rustc_hash::FxHashSet::default();
    literals.retain(|literal| seen.insert(literal.span.written()));
    // If the table is defined, `unknown-column` knows for sure what this rule only guesses.
    let mut tables = model.mappings_of(entry).filter_map(|mapping| mapping.table(Side::Source));
    if let Some(table) = tables.find(|table| table.has_all_columns()) {
        let mut guessed: Vec<_> = literals.extract_if(.., |it| it.sign != Sign::Key).collect();
        guessed.retain(|literal| table.column(&Name::exact(literal.text, true)).is_none());
        if let Some(finding) = add(&guessed, found) {
            finding.restated_by(RuleName("unknown-column"));
        }
    }
    add(&literals, found);
}

fn add<'a>(literals: &[Literal], found: &'a mut Findings) -> Option<&'a mut Finding> {
    let first = literals.first()?;
    let message = format!(
        "From release 12 on \"{}\" names a column, so the process will abend when it cannot find \
         one",
        first.text
    );
    let finding = found.add(&RULE, first.span, message);
    finding.help("Put every literal of the statement in single quotes.");
    let edits =
        literals.iter().map(|it| (it.span, format!("'{}'", it.text.replace('\'', "''")))).collect();
    Some(finding.unsafe_fix("Use single quotes", edits))
}

#[inline]
fn quoted(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) if name.quoted => Some(&name.text),
        _ => None,
    }
}

fn cannot_be_a_name(text: &str) -> bool {
    text.trim() != text || !text.contains(char::is_alphabetic) && text.parse::<u32>().is_err()
}

/// A name in upper case needs no quotes, so quoted upper case that is compared with an unquoted
/// column is probably a literal.
fn is_compared(column: &Expr, text: &str) -> bool {
    matches!(&column.kind, ExprKind::Name(name) if !name.quoted)
        && text.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, on};
    use super::RULE;
    use crate::testing::{fixed, one, silent};

    const OLD: &str = r#"TABLE a.b, WHERE (state = "CA"), TOKENS (t = @STRCAT ("Name", " ", @GETENV ("RECSOUTPUT")));"#;

    #[test]
    fn one_fix_mends_the_literals_and_leaves_the_names() {
        one(&RULE, &extract(OLD));
        let new = r#"TABLE a.b, WHERE (state = 'CA'), TOKENS (t = @STRCAT ("Name", ' ', @GETENV ('RECSOUTPUT')));"#;
        assert_eq!(fixed(&RULE, &extract(OLD)), extract(new));
    }

    #[test]
    fn the_old_rules_accept_them() {
        silent(&RULE, &on("11.2", &extract(OLD)));
        silent(&RULE, &(extract(OLD) + "=== GLOBALS\nNOUSEANSISQLQUOTES\n"));
    }

    #[test]
    fn quoted_columns_are_no_literals() {
        silent(
            &RULE,
            &extract(
                r#"TABLE a.b, FILTER ("A" = "B" AND @STREQ (x, "Mixed") AND @DATE ('YY', 'JTS', "AT"));"#,
            ),
        );
    }
}
