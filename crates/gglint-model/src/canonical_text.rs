//! Prints options and expressions in one canonical spelling, whatever the file's layout and letter
//! case.
//!
//! The text comes from the syntax tree, which holds no password.

use gglint_names::{Name, NameKind, Text, upper};
use gglint_syntax::{
    Arg, ArgKind, Assignment, Clause, ClauseKind, Expr, ExprKind, MapStatement, ObjectName,
    OperatorKind,
};

use crate::wording::joined;

/// Stands for a template placeholder or a macro that could not be expanded.
const UNKNOWN: &str = "…";

/// What follows TABLE or MAP: its source, its target and each option.
pub fn mapping(map: &MapStatement) -> Vec<String> {
    let mut options: Vec<_> = map.clauses.iter().collect();
    options.sort_by_key(|it| &it.keyword.text);
    let target = map.target.iter().map(|it| ["TARGET ", &object(it)].concat());
    let mut parts: Vec<_> = [object(&map.source)]
        .into_iter()
        .chain(target)
        .chain(options.into_iter().map(clause))
        .collect();
    parts.iter_mut().rev().skip(1).for_each(|part| part.push(','));
    parts
}

fn object(object: &ObjectName) -> String {
    joined(object.pattern.parts().map(name), ".")
}

pub fn clause(clause: &Clause) -> String {
    let keyword = &clause.keyword.text;
    // The order of columns or assignments has no effect, so they are sorted.
    let sorted = |mut items: Vec<String>| {
        items.sort_unstable();
        items
    };
    let assignments = |entries: &[Assignment]| {
        let mut all: Vec<_> = entries.iter().map(|it| (name(&it.target.name), &it.value)).collect();
        // Two assignments to one column keep their order.
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.iter().map(|(target, value)| [target, " = ", &bare(value)].concat()).collect::<Vec<_>>()
    };
    let options = |options: &[Arg]| (!options.is_empty()).then(|| args(options)).into_iter();
    let items: Vec<String> = match &clause.kind {
        ClauseKind::Columns(columns) => {
            sorted(columns.iter().map(|it| name(&it.name).into()).collect())
        }
        ClauseKind::ColMap { use_defaults, entries } => {
            let defaults = use_defaults.map(|_| "USEDEFAULTS".to_owned());
            defaults.into_iter().chain(assignments(entries)).collect()
        }
        ClauseKind::Tokens(entries) => assignments(entries),
        ClauseKind::Filter { options: own, condition } => {
            options(own).chain([bare(condition)]).collect()
        }
        ClauseKind::Where(condition) => vec![bare(condition)],
        ClauseKind::SqlExec { options: own, params } => {
            let params = params.iter().map(|it| format!("PARAMS ({})", assignments(it).join(", ")));
            options(own).chain(params).collect()
        }
        ClauseKind::MapException { target, clauses } => {
            let target = target.iter().map(|it| format!("TARGET {}", object(it)));
            target.chain(sorted(clauses.iter().map(self::clause).collect())).collect()
        }
        ClauseKind::Other(own) => return format!("{keyword} {}", args(own)).trim_end().to_owned(),
        ClauseKind::Unknown => return UNKNOWN.to_owned(),
    };
    [keyword, " (", &items.join(", "), ")"].concat()
}

pub fn args(args: &[Arg]) -> String {
    joined(args.iter().map(arg), " ")
}

/// Prints an argument and any groups in it, calling `print` for each value.
pub fn nested(arg: &Arg, print: &dyn Fn(&Arg) -> String) -> String {
    match arg.group() {
        Some(inner) => format!("({})", joined(inner.iter().map(|it| nested(it, print)), " ")),
        None => print(arg),
    }
}

pub fn arg(arg: &Arg) -> String {
    match &arg.kind {
        // Letter case is significant in a path and in the quoted parts of a name.
        ArgKind::Word(word) if word.contains(['/', '\\']) => word.to_string(),
        ArgKind::Word(word) => {
            let parts = word.split('"').enumerate();
            joined(
                parts.map(|(at, part)| if at % 2 == 0 { upper(part) } else { part.into() }),
                "\"",
            )
        }
        ArgKind::String(text) => format!("'{text}'"),
        ArgKind::Quoted(text) => format!("\"{text}\""),
        ArgKind::Equals => "=".to_owned(),
        ArgKind::Group(_) => nested(arg, &self::arg),
        ArgKind::Unknown(_) => UNKNOWN.to_owned(),
    }
}

fn name(name: &Name) -> Text {
    let folded = upper(&name.text);
    match name.kind {
        NameKind::Unknown => UNKNOWN.into(),
        _ if name.quoted && folded != name.text => name.to_string().into(),
        _ => folded,
    }
}

/// Prints an expression without its outermost parentheses.
fn bare(mut value: &Expr) -> String {
    while let ExprKind::Parenthesized(inner) = &value.kind {
        value = inner;
    }
    expression(value)
}

fn expression(value: &Expr) -> String {
    match &value.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::String(text) => ["'", text, "'"].concat(),
        ExprKind::Name(own) => name(own).into(),
        ExprKind::Path(parts) => joined(parts.iter().map(name), "."),
        ExprKind::Call { function, args: None } => function.text.to_string(),
        ExprKind::Call { function, args: Some(args) } => {
            [&function.text, " (", &joined(args.iter().map(bare), ", "), ")"].concat()
        }
        ExprKind::Parenthesized(inner) => format!("({})", bare(inner)),
        ExprKind::Prefix(sign, operand) => format!("{} {}", symbol(sign.kind), expression(operand)),
        ExprKind::Chain(first, rest) => {
            rest.iter().fold(expression(first), |text, (sign, next)| {
                text + " " + symbol(sign.kind) + " " + &expression(next)
            })
        }
        ExprKind::Unknown => UNKNOWN.to_owned(),
    }
}

fn symbol(operator: OperatorKind) -> &'static str {
    match operator {
        OperatorKind::Add => "+",
        OperatorKind::Subtract => "-",
        OperatorKind::Multiply => "*",
        OperatorKind::Divide => "/",
        OperatorKind::Remainder => "\\",
        OperatorKind::Equal => "=",
        OperatorKind::NotEqual => "<>",
        OperatorKind::Less => "<",
        OperatorKind::LessOrEqual => "<=",
        OperatorKind::Greater => ">",
        OperatorKind::GreaterOrEqual => ">=",
        OperatorKind::And => "AND",
        OperatorKind::Or => "OR",
        OperatorKind::Not => "NOT",
    }
}
