//! Operators, filters, tests and calls.

use std::sync::Arc;

use minijinja::value::ValueKind;
use minijinja::{State, Value};

use super::changeable::CHANGES;
use super::{Outcome, Runtime};
use crate::variables::Map;
use crate::{Unknown, library};

/// These filters and methods do not look at the items of a collection, so an unknown item spoils
/// nothing.
const BLIND_TO_ITEMS: &[&str] = &[
    "count",
    "cycle",
    "dict2items",
    "first",
    "get",
    "items",
    "keys",
    "last",
    "length",
    "list",
    "reverse",
    "values",
];

impl Runtime {
    /// `formula` names the operands `a`, `b`, `c` and `d`.
    pub(super) fn operate(
        self: &Arc<Self>,
        state: &mut State,
        formula: &str,
        operands: &[Value],
    ) -> Outcome {
        let result = match (formula, operands) {
            // Loops often ask this of a long collection, which must not be copied each time.
            ("a in b" | "a not in b", [item, all]) if self.is_searchable(state, all)? => self
                .with_known(state, "expression", std::slice::from_ref(item), |state, known| {
                    library::operate(state, formula, &[known[0].clone(), all.clone()])
                })?,
            _ => self.with_known(state, "expression", operands, |state, known| {
                library::operate(state, formula, known)
            })?,
        };
        Ok(Unknown::of(&result).map(|unknown| unknown.decided().into()).unwrap_or(result))
    }

    /// Whether `in` can search the collection as it is. Of a dictionary it sees only the keys.
    fn is_searchable(&self, state: &State, all: &Value) -> Outcome<bool> {
        let Some(items) = all.downcast_object_ref::<Vec<Value>>() else {
            return Ok(all.kind() == ValueKind::Map);
        };
        state.consume_fuel(items.len() as u64 / 8)?;
        let is_plain = |text: &str| text.is_ascii() && text.len() < 256;
        Ok(items.iter().all(|item| item.is_number() || item.as_str().is_some_and(is_plain)))
    }

    /// The chain has a formula between each two operands.
    pub(super) fn compare(self: &Arc<Self>, state: &mut State, chain: &[Value]) -> Outcome {
        for step in chain.windows(3).step_by(2) {
            let formula = step[1].as_str().unwrap_or_default();
            let result = self.operate(state, formula, &[step[0].clone(), step[2].clone()])?;
            if result != Value::from(true) {
                return Ok(result);
            }
        }
        Ok(true.into())
    }

    fn is_blind(&self, name: &str, args: &[Value]) -> bool {
        BLIND_TO_ITEMS.contains(&name)
            && args.first().is_some_and(|owner| owner.as_object().is_some())
            && args.iter().all(|arg| self.unknown_in(arg).is_none())
    }

    pub(super) fn filter(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        args: &[Value],
    ) -> Outcome {
        let unknown = args.first().and_then(|input| self.unknown_in(input));
        match (name, args, unknown) {
            ("default" | "d", [_, rest @ ..], Some(unknown)) if unknown.is_undefined => {
                let fallback = rest.first().filter(|it| !it.is_kwargs()).cloned();
                Ok(fallback.unwrap_or_else(|| "".into()))
            }
            ("default" | "d", [input, _] | [input], _) => Ok(input.clone()),
            ("mandatory" | "ternary", _, Some(unknown)) => Ok(unknown.decided().into()),
            ("mandatory", [input, ..], _) => Ok(input.clone()),
            ("ternary", [input, first, second], _) => {
                Ok(if input.is_true() { first } else { second }.clone())
            }
            _ if self.is_blind(name, args) => {
                let result = state.apply_filter(name, args);
                self.checked(state, name, result)
            }
            _ => self.with_known(state, name, args, |state, known| state.apply_filter(name, known)),
        }
    }

    pub(super) fn test(self: &Arc<Self>, state: &mut State, name: &str, args: &[Value]) -> Outcome {
        let unknown = args.first().and_then(|input| self.unknown_in(input));
        match (name, unknown) {
            ("defined" | "undefined", Some(unknown)) if unknown.is_undefined => {
                Ok((name == "undefined").into())
            }
            ("defined" | "undefined", None) => Ok((name == "defined").into()),
            (_, Some(unknown)) => Ok(unknown.decided().into()),
            ("mapping" | "iterable" | "sequence" | "string" | "none" | "number", None) => {
                let result = state.perform_test(name, args).map(Value::from);
                self.checked(state, name, result)
            }
            _ => self.with_known(state, name, args, |state, known| {
                state.perform_test(name, known).map(Value::from)
            }),
        }
    }

    /// The first argument is the method's owner.
    pub(super) fn method(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        args: &[Value],
    ) -> Outcome {
        let [owner, rest @ ..] = args else { return Ok(().into()) };
        if let Some(unknown) = self.unknown_in(owner) {
            return Ok(unknown.into());
        }
        let is_collection = matches!(owner.kind(), ValueKind::Seq | ValueKind::Map);
        match owner.get_attr(name) {
            // An imported template has its macros as attributes.
            Ok(own) if is_macro(&own) => own.call(state, rest),
            _ if is_collection && CHANGES.contains(&name) => {
                state.consume_fuel(rest.iter().filter_map(Value::len).sum::<usize>() as u64)?;
                self.change(name, owner, rest)
            }
            _ if self.is_blind(name, args) && name != "count" => {
                let result = owner.call_method(state, name, rest);
                self.checked(state, name, result)
            }
            _ => self.with_known(state, name, args, |state, known| {
                known[0].call_method(state, name, &known[1..])
            }),
        }
    }

    pub(super) fn function(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        callee: &Value,
        args: &[Value],
    ) -> Outcome {
        match Unknown::of(callee) {
            Some(unknown) => Ok(unknown.decided().into()),
            None if is_macro(callee) => callee.call(state, args),
            None if name == "namespace"
                || (name == "dict" && args.iter().all(Value::is_kwargs)) =>
            {
                let nothing = Value::from_object(Map::new());
                self.changeable(args.first().unwrap_or(&nothing))
            }
            None => self.with_known(state, name, args, |state, known| callee.call(state, known)),
        }
    }
}

/// A macro takes unknown arguments as they are, because its own body deals with them.
fn is_macro(value: &Value) -> bool {
    let has = |name| value.get_attr(name).is_ok_and(|it| !it.is_undefined());
    value.as_object().is_some() && has("arguments") && has("caller")
}
