//! Writes an expression as calls to the runtime.

use minijinja::machinery::ast::{self, BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};

use super::{RT, TooDeep, Written};
use crate::MAX_DEPTH;

/// The variable that holds the text of a `{% filter %}` or `{% set %}` block.
pub(super) const CAPTURED: &str = "__captured";

pub(super) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', r"\n").replace('\r', r"\r"))
}

#[derive(Clone, Copy, Default)]
pub(super) struct Writer {
    depth: usize,
}

impl Writer {
    pub fn value(mut self, expression: &Expr) -> Written<String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(TooDeep);
        }
        Ok(match expression {
            Expr::Const(it) => it.value.as_str().map_or_else(|| it.value.to_string(), quoted),
            Expr::Var(it) => format!("{RT}.variable({0}, \"{0}\")", it.id),
            Expr::GetAttr(it) => self.get(expression, &it.expr, &quoted(it.name))?,
            Expr::GetItem(it) => {
                self.get(expression, &it.expr, &self.value(&it.subscript_expr)?)?
            }
            Expr::Slice(it) => {
                let bounds = [&it.start, &it.stop, &it.step].map(|it| self.or(it.as_ref(), "none"));
                let bounds = bounds.into_iter().collect::<Written<Vec<_>>>()?.join(", ");
                format!("{RT}.operate('a[b:c:d]', {}, {bounds})", self.value(&it.expr)?)
            }
            Expr::UnaryOp(it) => match it.op {
                UnaryOpKind::Not => format!("{RT}.negate({})", self.value(&it.expr)?),
                UnaryOpKind::Neg => format!("{RT}.operate('-a', {})", self.value(&it.expr)?),
            },
            Expr::BinOp(it) => binary(it.op, &self.value(&it.left)?, &self.value(&it.right)?),
            Expr::Compare(it) => self.comparison(it)?,
            Expr::IfExpr(it) => {
                let (test, first) = (self.value(&it.test_expr)?, self.value(&it.true_expr)?);
                let (first, second) = (lazy(&first), lazy(&self.or(it.false_expr.as_ref(), "''")?));
                format!("{RT}.either({RT}.hold({test}), {first}, {RT}.flip(), {second})")
            }
            Expr::Filter(it) => {
                let (input, rest) = (self.or(it.expr.as_ref(), CAPTURED)?, self.args(&it.args)?);
                format!("{RT}.filter({}, {input}, {rest})", short_name(it.name))
            }
            Expr::Test(it) => {
                let (input, rest) = (self.value(&it.expr)?, self.args(&it.args)?);
                format!("{RT}.test({}, {input}, {rest})", short_name(it.name))
            }
            Expr::Call(it) => self.call(it)?,
            Expr::List(it) => format!("{RT}.changeable([{}])", self.items(&it.items)?),
            Expr::Tuple(it) => format!("({})", self.items(&it.items)?),
            Expr::Map(it) => {
                let pairs = it.keys.iter().zip(&it.values);
                let pairs = pairs
                    .map(|(key, it)| Ok(format!("{}: {}, ", self.value(key)?, self.value(it)?)));
                format!("{RT}.changeable({{{}}})", pairs.collect::<Written<String>>()?)
            }
        })
    }

    pub fn call(self, call: &ast::Call) -> Written<String> {
        Ok(match &call.expr {
            // minijinja compiles these calls in a way of their own.
            Expr::Var(it) if matches!(it.id, "loop" | "super") => self.as_written(call)?,
            Expr::GetAttr(it) if matches!(&it.expr, Expr::Var(own) if own.id == "self") => {
                self.as_written(call)?
            }
            Expr::GetAttr(it) => {
                let (owner, args) = (self.value(&it.expr)?, self.args(&call.args)?);
                format!("{RT}.method({}, {owner}, {args})", quoted(it.name))
            }
            other => {
                let (name, args) = (quoted(&name_of(other)), self.args(&call.args)?);
                format!("{RT}.call({name}, {}, {args})", self.value(other)?)
            }
        })
    }

    /// Writes a call that minijinja makes itself.
    pub fn as_written(self, call: &ast::Call) -> Written<String> {
        Ok(format!("{}({})", super::target(&call.expr), self.args(&call.args)?))
    }

    fn or(self, expression: Option<&Expr>, otherwise: &str) -> Written<String> {
        expression.map_or_else(|| Ok(otherwise.to_owned()), |it| self.value(it))
    }

    fn get(self, whole: &Expr, owner: &Expr, key: &str) -> Written<String> {
        let owner = self.value(owner)?;
        Ok(format!("{RT}.get({owner}, {key}, {})", quoted(&name_of(whole))))
    }

    fn items(self, items: &[Expr]) -> Written<String> {
        items.iter().map(|item| Ok(self.value(item)? + ", ")).collect()
    }

    fn args(self, args: &[CallArg]) -> Written<String> {
        let each = args.iter().map(|arg| {
            Ok(match arg {
                CallArg::Pos(it) => format!("{}, ", self.value(it)?),
                CallArg::Kwarg(name, it) => format!("{name}={}, ", self.value(it)?),
                CallArg::PosSplat(it) => format!("*{}, ", self.value(it)?),
                CallArg::KwargSplat(it) => format!("**{}, ", self.value(it)?),
            })
        });
        each.collect()
    }

    /// `a < b < c` means `a < b and b < c`. The runtime gets each operand once.
    fn comparison(self, chain: &ast::Compare) -> Written<String> {
        let mut text = format!("{RT}.compare({}", self.value(&chain.expr)?);
        for step in &chain.ops {
            let sign = match step.op {
                CompareOpKind::Eq => "==",
                CompareOpKind::Ne => "!=",
                CompareOpKind::Lt => "<",
                CompareOpKind::Lte => "<=",
                CompareOpKind::Gt => ">",
                CompareOpKind::Gte => ">=",
                CompareOpKind::In => "in",
                CompareOpKind::NotIn => "not in",
            };
            text += &format!(", 'a {sign} b', {}", self.value(&step.expr)?);
        }
        Ok(text + ")")
    }
}

/// The operand is worked out only if the condition that the runtime holds allows it.
fn lazy(operand: &str) -> String {
    format!("{operand} if {RT}.may_run() else none")
}

fn binary(operator: BinOpKind, left: &str, right: &str) -> String {
    let sign = match operator {
        BinOpKind::ScAnd => return format!("{RT}.both({RT}.hold({left}), {})", lazy(right)),
        BinOpKind::ScOr => {
            return format!("{RT}.any({RT}.hold({left}), {RT}.flip(), {})", lazy(right));
        }
        BinOpKind::Eq => "==",
        BinOpKind::Ne => "!=",
        BinOpKind::Lt => "<",
        BinOpKind::Lte => "<=",
        BinOpKind::Gt => ">",
        BinOpKind::Gte => ">=",
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        BinOpKind::Pow => "**",
        BinOpKind::Concat => "~",
        BinOpKind::In => "in",
    };
    format!("{RT}.operate('a {sign} b', {left}, {right})")
}

fn short_name(name: &str) -> String {
    let name = name.replace(char::is_whitespace, "");
    quoted(name.trim_start_matches("ansible.builtin."))
}

/// What to call a value in a placeholder and in the summary, such as `gg.tables[…].name`.
fn name_of(expression: &Expr) -> String {
    match expression {
        Expr::Var(it) => it.id.to_owned(),
        Expr::GetAttr(it) => format!("{}.{}", name_of(&it.expr), it.name),
        Expr::GetItem(it) => {
            let key = it.subscript_expr.as_const().map(|key| key.to_string());
            match key.filter(|key| key.chars().all(|it| it.is_alphanumeric() || it == '_')) {
                Some(key) => format!("{}.{key}", name_of(&it.expr)),
                None => format!("{}[…]", name_of(&it.expr)),
            }
        }
        _ => "…".to_owned(),
    }
}
