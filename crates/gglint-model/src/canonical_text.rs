//! Prints options and expressions in one canonical spelling, whatever the file's layout and letter
//! case.
//!
//! The text comes from the syntax tree, which holds no password.

use gglint_names::{Name, NameKind, Text, upper};
use gglint_syntax::{
    Arg, ArgKind, Assignment, Clause, ClauseKind, Expr, ExprKind, MapStatement, ObjectName,
    OperatorKind,
};
use smallvec::SmallVec;

use crate::wording::joined;

/// Stands for a template placeholder or a macro that could not be expanded.
const UNKNOWN: &str = "…";

/// Most options fit in this many bytes, so their text seldom has to move as it grows.
const USUAL_LEN: usize = 192;

/// What follows TABLE or MAP: its source, and then its target and options, if it has any.
pub fn mapping(map: &MapStatement) -> Vec<String> {
    let (mut source, mut rest) = (String::with_capacity(USUAL_LEN / 2), String::new());
    write_object(&mut source, &map.source);
    if map.target.is_none() && map.clauses.is_empty() {
        return vec![source];
    }
    source.push(',');
    rest.reserve(USUAL_LEN);
    let mut options: SmallVec<[_; 4]> = map.clauses.iter().collect();
    options.sort_by_key(|it| &it.keyword.text);
    let mut list = List::new(&mut rest);
    map.target.iter().for_each(|target| write_target(list.next(), target));
    options.into_iter().for_each(|option| write_clause(list.next(), option));
    vec![source, rest]
}

pub fn clause(clause: &Clause) -> String {
    let mut text = String::with_capacity(USUAL_LEN);
    write_clause(&mut text, clause);
    text
}

/// Puts a comma between the items that are written to a text.
struct List<'a> {
    text: &'a mut String,
    is_empty: bool,
}

impl<'a> List<'a> {
    fn new(text: &'a mut String) -> Self {
        Self { text, is_empty: true }
    }

    /// Gives the text, ready for the next item.
    fn next(&mut self) -> &mut String {
        if !std::mem::replace(&mut self.is_empty, false) {
            self.text.push_str(", ");
        }
        self.text
    }

    fn add_sorted(&mut self, items: impl Iterator<Item = impl AsRef<str> + Ord>) {
        let mut items: Vec<_> = items.collect();
        items.sort_unstable();
        items.iter().for_each(|item| self.next().push_str(item.as_ref()));
    }

    fn add_args(&mut self, options: &[Arg]) {
        if !options.is_empty() {
            self.next().push_str(&args(options));
        }
    }

    fn add_assignments(&mut self, entries: &[Assignment]) {
        let mut all: SmallVec<[_; 4]> =
            entries.iter().map(|it| (name(&it.target.name), &it.value)).collect();
        // Two assignments to one column keep their order.
        all.sort_by(|a, b| a.0.cmp(&b.0));
        for (target, value) in all {
            let text = self.next();
            text.push_str(&target);
            text.push_str(" = ");
            write_bare(text, value);
        }
    }
}

fn write_in_parentheses(text: &mut String, head: &str, write_items: impl FnOnce(&mut List)) {
    text.push_str(head);
    text.push_str(" (");
    write_items(&mut List::new(text));
    text.push(')');
}

fn write_target(text: &mut String, target: &ObjectName) {
    text.push_str("TARGET ");
    write_object(text, target);
}

fn write_object(text: &mut String, object: &ObjectName) {
    write_dotted(text, object.pattern.parts());
}

fn write_dotted<'a>(text: &mut String, parts: impl Iterator<Item = &'a Name>) {
    for (at, part) in parts.enumerate() {
        text.extend((at > 0).then_some('.'));
        text.push_str(&name(part));
    }
}

/// The order of columns or assignments has no effect, so they are sorted.
fn write_clause(text: &mut String, clause: &Clause) {
    let keyword = &clause.keyword.text;
    match &clause.kind {
        ClauseKind::Other(own) => text.push_str(format!("{keyword} {}", args(own)).trim_end()),
        ClauseKind::Unknown => text.push_str(UNKNOWN),
        kind => write_in_parentheses(text, keyword, |list| write_contents(list, kind)),
    }
}

fn write_contents(list: &mut List, kind: &ClauseKind) {
    match kind {
        ClauseKind::Columns(columns) => list.add_sorted(columns.iter().map(|it| name(&it.name))),
        ClauseKind::ColMap { use_defaults, entries } => {
            use_defaults.iter().for_each(|_| list.next().push_str("USEDEFAULTS"));
            list.add_assignments(entries);
        }
        ClauseKind::Tokens(entries) => list.add_assignments(entries),
        ClauseKind::Filter { options, condition } => {
            list.add_args(options);
            write_bare(list.next(), condition);
        }
        ClauseKind::Where(condition) => write_bare(list.next(), condition),
        ClauseKind::SqlExec { options, params } => {
            list.add_args(options);
            if let Some(params) = params {
                write_in_parentheses(list.next(), "PARAMS", |list| list.add_assignments(params));
            }
        }
        ClauseKind::MapException { target, clauses } => {
            target.iter().for_each(|target| write_target(list.next(), target));
            list.add_sorted(clauses.iter().map(clause));
        }
        ClauseKind::Other(_) | ClauseKind::Unknown => {}
    }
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

/// Writes an expression without its outermost parentheses.
fn write_bare(text: &mut String, mut value: &Expr) {
    while let ExprKind::Parenthesized(inner) = &value.kind {
        value = inner;
    }
    write_expression(text, value);
}

fn write_expression(text: &mut String, value: &Expr) {
    match &value.kind {
        ExprKind::Number(number) => text.push_str(number),
        ExprKind::String(own) => text.extend(["'", own, "'"]),
        ExprKind::Name(own) => text.push_str(&name(own)),
        ExprKind::Path(parts) => write_dotted(text, parts.iter()),
        ExprKind::Call { function, args: None } => text.push_str(&function.text),
        ExprKind::Call { function, args: Some(args) } => {
            write_in_parentheses(text, &function.text, |list| {
                args.iter().for_each(|arg| write_bare(list.next(), arg));
            });
        }
        ExprKind::Parenthesized(inner) => {
            text.push('(');
            write_bare(text, inner);
            text.push(')');
        }
        ExprKind::Prefix(sign, operand) => {
            text.extend([symbol(sign.kind), " "]);
            write_expression(text, operand);
        }
        ExprKind::Chain(first, rest) => {
            write_expression(text, first);
            for (sign, next) in rest {
                text.extend([" ", symbol(sign.kind), " "]);
                write_expression(text, next);
            }
        }
        ExprKind::Unknown => text.push_str(UNKNOWN),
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
