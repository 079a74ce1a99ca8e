//! Which words of an expression are columns.

use gglint_names::{Name, same_ignoring_case};
use gglint_source::Span;
use gglint_syntax::{Expr, ExprKind};
use gglint_tables::{Column, Table};

/// Calls `visit` for each source column that an expression reads, with the function that takes it.
pub fn each_column<'a>(expr: &'a Expr, visit: &mut impl FnMut(&'a Name, Span, &'a str)) {
    walk(expr, "", visit);
}

fn walk<'a>(expr: &'a Expr, within: &'a str, visit: &mut impl FnMut(&'a Name, Span, &'a str)) {
    let is_image =
        |name: &Name| ["BEFORE", "AFTER"].iter().any(|it| name.text.eq_ignore_ascii_case(it));
    match &expr.kind {
        ExprKind::Name(name) => visit(name, expr.span, within),
        // Any other path is a result of SQLEXEC or an attribute of an object.
        ExprKind::Path(parts) => match &parts[..] {
            [image, name] if is_image(image) => visit(name, expr.span, within),
            _ => {}
        },
        ExprKind::Call { function, args: Some(args) } => {
            let values = args.iter().enumerate().filter(|(at, _)| is_value(&function.text, *at));
            values.for_each(|(_, arg)| walk(arg, &function.text, visit));
        }
        ExprKind::Parenthesized(inner) | ExprKind::Prefix(_, inner) => walk(inner, within, visit),
        ExprKind::Chain(first, rest) => {
            walk(first, within, visit);
            rest.iter().for_each(|(_, operand)| walk(operand, within, visit));
        }
        _ => {}
    }
}

/// Whether the argument at this position is a value, and not a keyword, a format or a label.
fn is_value(function: &str, position: usize) -> bool {
    match function {
        "@GETENV" | "@GETVAL" | "@TOKEN" | "@COLSTAT" | "@DDL" | "@DBFUNCTION" | "@AISERVICE" => {
            false
        }
        "@COLTEST" | "@STRNUM" => position == 0,
        "@DATE" => position > 0 && position.is_multiple_of(2),
        "@DATEDIFF" => position > 0,
        _ => gglint_catalog::function(function).is_some(),
    }
}

/// GoldenGate falls back to any letter case when no name matches exactly.
pub fn column<'a>(table: &'a Table, name: &Name) -> Option<&'a Column> {
    let mut columns = table.columns().iter();
    table.column(name).or_else(|| columns.find(|it| same_ignoring_case(&it.name, &name.text)))
}

/// The columns whose presence an expression checks, with @COLTEST, @PRESENT or @ABSENT.
pub fn guarded_columns(expr: &Expr) -> Vec<&Name> {
    let mut guarded = Vec::new();
    expr.walk(&mut |inner| guarded.extend(tested_for_presence(inner)));
    each_column(expr, &mut |name, _, function| {
        guarded.extend((function == "@COLTEST").then_some(name))
    });
    guarded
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
