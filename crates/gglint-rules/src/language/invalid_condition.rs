use gglint_model::{MapEntry, Model};
use gglint_source::Span;
use gglint_syntax::{Clause, ClauseKind, Expr, ExprKind, OperatorKind};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-condition",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A WHERE that needs FILTER, or a FILTER that compares text",
    for_owner: None,
    explanation: "\
GoldenGate refuses a WHERE that holds arithmetic or a function. WHERE can only compare columns \
with literals, @NULL, @PRESENT and @ABSENT. Move any other condition to a FILTER.

A FILTER that compares text directly may select the wrong rows, because FILTER compares numbers. \
Compare the text with @STREQ, or in a WHERE.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, FILTER (region = 'EU');
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, FILTER (@STREQ (region, 'EU'));
",
    check: Check::Clause(check),
};

fn check(_: &Model, _: &MapEntry, clause: &Clause, found: &mut Findings) {
    match &clause.kind {
        ClauseKind::Where(condition) => check_where(condition, found),
        ClauseKind::Filter { condition, .. } => {
            if let Some(span) = compared_text(condition) {
                let message = "FILTER compares numbers, so this text may select the wrong rows or \
                               abend the process";
                let help = "Compare it with @STREQ or @STRCMP, or in a WHERE.";
                let finding = found.add(&RULE, span, message).help(help);
                finding.at_most(Severity::Warning).impact(Impact::RisksData);
            }
        }
        _ => {}
    }
}

fn check_where(condition: &Expr, found: &mut Findings) {
    use OperatorKind::*;
    // Each kind of fault is reported once, at its first place.
    let mut faults: Vec<(Span, &str, Severity)> = Vec::new();
    condition.walk(&mut |expr| {
        let fault =
            match &expr.kind {
                ExprKind::Call { function, args: Some(_) } => {
                    Some((function.span, "functions", Severity::Warning))
                }
                ExprKind::Prefix(operator, _) if operator.kind == Not => {
                    Some((operator.span, "NOT", Severity::Warning))
                }
                ExprKind::Chain(_, links) => links.iter().find_map(|(operator, _)| {
                    matches!(operator.kind, Add | Subtract | Multiply | Divide | Remainder)
                        .then_some((operator.span, "arithmetic", Severity::Error))
                }),
                _ => None,
            };
        faults.extend(fault.filter(|new| faults.iter().all(|known| known.1 != new.1)));
    });
    for (span, what, severity) in faults {
        let probably = if severity == Severity::Error { "" } else { " probably" };
        let message = format!("WHERE does not support {what}, so the process will{probably} abend");
        let help = if what == "NOT" {
            "Turn the comparison round, as with <> for =."
        } else {
            "Move the condition to a FILTER."
        };
        found.add(&RULE, span, message).help(help).at_most(severity);
    }
}

/// Finds a non-numeric literal that is compared with a column, outside any function.
fn compared_text(expr: &Expr) -> Option<Span> {
    match &expr.kind {
        ExprKind::Parenthesized(inner) | ExprKind::Prefix(_, inner) => compared_text(inner),
        ExprKind::Chain(first, links) => {
            let operands = [&**first].into_iter().chain(links.iter().map(|(_, operand)| operand));
            let compared = operands.clone().zip(links).find_map(|(left, (_, right))| {
                match (&left.kind, &right.kind) {
                    (ExprKind::Name(_), ExprKind::String(text)) if text.parse::<f64>().is_err() => {
                        Some(right.span)
                    }
                    _ => None,
                }
            });
            compared.or_else(|| operands.into_iter().find_map(compared_text))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::extract;
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn where_takes_no_arithmetic_or_functions() {
        assert_eq!(one(&RULE, &extract("TABLE a.b, WHERE (x * 2 > y + 1);")).severity, "error");
        assert_eq!(one(&RULE, &extract("TABLE a.b, WHERE (@STRLEN (x) > 1);")).severity, "warning");
    }

    #[test]
    fn each_takes_its_own_kind_of_condition() {
        silent(&RULE, &extract("TABLE a.b, WHERE (x = @PRESENT AND (x > -1 OR y <> 'a'));"));
        silent(&RULE, &extract("TABLE a.b, FILTER (x * 2 > '10' AND @STREQ (y, 'a'));"));
    }

    #[test]
    fn a_doubtful_fault_does_not_hide_a_certain_one() {
        let project = crate::testing::extract("TABLE a.b, WHERE (NOT (x + 1 > 2 AND y + 1 > 2));");
        let found = crate::testing::found(&RULE, &project);
        assert!(found.iter().map(|it| it.severity).eq(["warning", "error"]), "{found:#?}");
    }
}
