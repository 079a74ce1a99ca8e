//! The operators, filters and tests of Jinja and Ansible, on plain values.

mod collections;
mod patterns;
mod text;

use std::sync::LazyLock;

use minijinja::value::ValueKind;
use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, Expression, State, UndefinedBehavior, Value, context,
};
use rustc_hash::FxHashMap;

use crate::MAX_STEPS;

type Outcome<T = Value> = Result<T, Error>;

/// Keeps the stack small enough for any thread. An include counts 10, and a macro call about 5.
const MAX_RECURSION: usize = 160;

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_debug(false);
    environment.set_fuel(Some(MAX_STEPS));
    environment.set_recursion_limit(MAX_RECURSION);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_unknown_method_callback(text::method);
    // These differ from Ansible's, and an unknown value is better than a wrong one.
    environment.remove_global("debug");
    environment.remove_filter("pprint");
    collections::add_to(&mut environment);
    patterns::add_to(&mut environment);
    text::add_to(&mut environment);
    environment
});

pub(crate) fn environment() -> Environment<'static> {
    ENVIRONMENT.clone()
}

fn unsupported() -> Error {
    ErrorKind::InvalidOperation.into()
}

/// Works out a formula such as `a + b`.
pub(crate) fn operate(state: &mut State, formula: &str, operands: &[Value]) -> Outcome {
    static FORMULAS: LazyLock<FxHashMap<String, Expression>> = LazyLock::new(|| {
        let signs = "==,!=,<,<=,>,>=,+,-,*,/,//,%,**,~,in,not in".split(',');
        let others = ["-a", "a[b]", "a[b:c:d]"].map(str::to_owned);
        let all = signs.map(|sign| format!("a {sign} b")).chain(others);
        all.filter_map(|it| Some((it.clone(), ENVIRONMENT.compile_expression_owned(it).ok()?)))
            .collect()
    });
    let is_text = |value: &Value| value.kind() == ValueKind::String;
    match (formula, operands) {
        ("a % b", [format, values]) if is_text(format) => {
            let values = match values.is_tuple() {
                true => values.try_iter()?.collect(),
                false => vec![values.clone()],
            };
            state.apply_filter("format", &[vec![format.clone()], values].concat())
        }
        // Python refuses to order text against a number, so neither answer would be Ansible's.
        ("a < b" | "a <= b" | "a > b" | "a >= b", [a, b]) if is_text(a) != is_text(b) => {
            Err(unsupported())
        }
        _ => {
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| operands.get(at).cloned());
            FORMULAS.get(formula).ok_or_else(unsupported)?.eval(context! { a, b, c, d })
        }
    }
}
