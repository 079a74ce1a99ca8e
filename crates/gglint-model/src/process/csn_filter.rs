//! A FILTER that compares each change's commit sequence number (CSN) with a fixed one.

use gglint_names::upper;
use gglint_source::Span;
use gglint_syntax::{Expr, ExprKind, OperatorKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CsnFilter {
    pub span: Span,
    /// Whether only changes up to the number pass. If not, only later ones do.
    pub is_upper_limit: bool,
    /// Whether ALLOWDUPTARGETMAP lets a wildcard take the statement's table as well.
    pub allows_duplicates: bool,
}

impl CsnFilter {
    /// Reads a condition that is such a comparison, or that joins one to others with AND.
    pub(crate) fn of(condition: &Expr) -> Option<Self> {
        let (first, rest) = match &condition.kind {
            ExprKind::Parenthesized(inner) => return Self::of(inner),
            ExprKind::Chain(first, rest) => (&**first, rest),
            _ => return None,
        };
        if rest.iter().any(|(operator, _)| operator.kind == OperatorKind::Or) {
            return None;
        }
        let others = rest.iter().map(|(operator, operand)| (operator.kind, operand));
        let operands: Vec<_> = [(OperatorKind::And, first)].into_iter().chain(others).collect();
        let terms = operands.chunk_by(|_, next| next.0 != OperatorKind::And);
        let filters = terms.filter_map(|term| match *term {
            [(_, only)] => Self::of(only),
            [(_, left), (operator, right)] => Some(Self {
                span: condition.span,
                is_upper_limit: is_upper_limit(left, operator, right)?,
                allows_duplicates: false,
            }),
            _ => None,
        });
        filters.max_by_key(|filter| filter.is_upper_limit)
    }
}

fn is_upper_limit(left: &Expr, operator: OperatorKind, right: &Expr) -> Option<bool> {
    let is_less = match operator {
        OperatorKind::Less | OperatorKind::LessOrEqual => true,
        OperatorKind::Greater | OperatorKind::GreaterOrEqual => false,
        _ => return None,
    };
    let is_fixed = |value: &Expr| matches!(value.kind, ExprKind::Number(_) | ExprKind::String(_));
    match (is_csn(left) && is_fixed(right), is_fixed(left) && is_csn(right)) {
        (true, _) => Some(is_less),
        (_, true) => Some(!is_less),
        _ => None,
    }
}

fn is_csn(value: &Expr) -> bool {
    let (function, args) = match &value.kind {
        ExprKind::Parenthesized(inner) => return is_csn(inner),
        ExprKind::Call { function, args: Some(args) } => (function.text.as_str(), &args[..]),
        _ => return false,
    };
    // Before release 12 a literal stood in double quotes.
    let text = |arg: &Expr| match &arg.kind {
        ExprKind::String(text) => upper(text),
        ExprKind::Name(name) => upper(&name.text),
        _ => Default::default(),
    };
    match (function, args) {
        ("@NUMSTR", [inner]) => is_csn(inner),
        ("@GETENV", [group, name]) => matches!(
            (text(group).as_str(), text(name).as_str()),
            ("TRANSACTION", "CSN") | ("ORATRANSACTION", "SCN")
        ),
        _ => false,
    }
}
