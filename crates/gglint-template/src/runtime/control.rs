//! Conditions and loops. Where a condition is unknown, every arm runs, and what an arm assigns or
//! changes becomes unknown.

use std::collections::VecDeque;
use std::sync::Arc;

use minijinja::{State, Value};

use super::{Outcome, Runtime};
use crate::{Cause, Unknown};

#[derive(Debug, Default)]
pub(super) struct Control {
    /// The open conditions and passes of loops, outermost first.
    conditions: Vec<Condition>,
    loops: Vec<Loop>,
}

#[derive(Debug, Default)]
struct Condition {
    value: Value,
    unknown: Option<Unknown>,
    /// The current arm is the one for a false value.
    is_flipped: bool,
}

#[derive(Debug, Default)]
struct Loop {
    /// Why the list of items is not known at all.
    unknown_items: Option<Unknown>,
    /// Why some pass may or may not happen.
    doubt: Option<Unknown>,
    /// For each item that the loop's `if` has let in, why that is not certain.
    admitted: VecDeque<Option<Unknown>>,
    has_certain_pass: bool,
}

impl Control {
    /// Why the current statement may or may not run.
    pub fn doubt(&self) -> Option<Unknown> {
        self.conditions.iter().find_map(|condition| condition.unknown.clone())
    }

    /// Why `loop.index`, `loop.last` and the like are not known.
    pub fn unknown_loop(&self) -> Option<Unknown> {
        self.loops.last()?.doubt.clone()
    }
}

/// An unknown in the shape that a target of `arity` names can unpack.
fn spread(unknown: Unknown, arity: usize) -> Value {
    if arity == 0 { unknown.into() } else { vec![Value::from(unknown); arity].into() }
}

impl Runtime {
    fn doubt_about(&self, value: &Value) -> Option<Unknown> {
        self.unknown_in(value).map(|unknown| unknown.decided())
    }

    fn pop(&self) -> Condition {
        self.control.lock().conditions.pop().unwrap_or_default()
    }

    /// The tag that stays in the output if the innermost condition is unknown.
    fn tag(&self, words: impl Fn(&str) -> String) -> Value {
        let unknown = self.control.lock().conditions.last().and_then(|it| it.unknown.clone());
        unknown.map_or_else(|| "".into(), |unknown| self.mark(words(&unknown.name), &unknown))
    }

    pub(super) fn negate(&self, value: &Value) -> Value {
        self.doubt_about(value).map_or_else(|| (!value.is_true()).into(), Value::from)
    }

    pub(super) fn hold(&self, value: &Value) -> Value {
        let condition =
            Condition { value: value.clone(), unknown: self.doubt_about(value), is_flipped: false };
        self.control.lock().conditions.push(condition);
        ().into()
    }

    pub(super) fn flip(&self) -> Value {
        if let Some(condition) = self.control.lock().conditions.last_mut() {
            condition.is_flipped = true;
        }
        ().into()
    }

    pub(super) fn may_run(&self) -> bool {
        let control = self.control.lock();
        let innermost = control.conditions.last();
        innermost.is_some_and(|it| it.unknown.is_some() || it.value.is_true() != it.is_flipped)
    }

    /// The value of `and`, or of `or` if the condition was flipped.
    pub(super) fn short_circuit(&self, right: &Value) -> Value {
        let Condition { value: left, unknown, is_flipped: decisive } = self.pop();
        match unknown {
            // `x and false` is false whatever x is, and `x or true` is true.
            Some(_) if *right == Value::from(decisive) => right.clone(),
            Some(unknown) => unknown.into(),
            None if left.is_true() == decisive => left,
            None => right.clone(),
        }
    }

    pub(super) fn either(&self, first: &Value, second: &Value) -> Value {
        let Condition { value, unknown, .. } = self.pop();
        unknown.map_or_else(|| if value.is_true() { first } else { second }.clone(), Value::from)
    }

    pub(super) fn assign(&self, value: &Value, arity: usize) -> Value {
        self.store(value);
        let doubt = self.control.lock().doubt();
        let unknown = doubt.or_else(|| Unknown::of(value).cloned());
        unknown.map_or_else(|| value.clone(), |unknown| spread(unknown, arity))
    }

    pub(super) fn open_if(&self, condition: &Value) -> Value {
        self.hold(condition);
        self.tag(|name| format!("{{% if {name} %}}"))
    }

    pub(super) fn open_else(&self) -> Value {
        self.flip();
        self.tag(|_| "{% else %}".to_owned())
    }

    pub(super) fn close(&self, end_tag: &str) -> Value {
        let tag = self.tag(|_| end_tag.to_owned());
        self.pop();
        tag
    }

    /// Gives the items to loop over. An unknown list has one unknown item.
    pub(super) fn open_loop(
        self: &Arc<Self>,
        state: &mut State,
        items: &Value,
        arity: usize,
    ) -> Outcome {
        let items = match items.as_str() {
            Some(_) => self.filter(state, "list", std::slice::from_ref(items))?,
            None => items.clone(),
        };
        // Python cannot loop over none, which minijinja takes for an empty list.
        let iterator = items.try_iter().ok().filter(|_| !items.is_none());
        let unknown_items = self
            .doubt_about(&items)
            .or_else(|| iterator.is_none().then(|| Unknown::new("for", Cause::Unsupported)));
        let passes = match &unknown_items {
            Some(unknown) => vec![spread(unknown.clone(), arity)],
            None => iterator.into_iter().flatten().collect(),
        };
        state.consume_fuel(passes.len() as u64)?;
        let doubt = unknown_items.clone();
        self.control.lock().loops.push(Loop { unknown_items, doubt, ..Loop::default() });
        Ok(passes.into())
    }

    /// Applies the loop's own `if` to one item. minijinja does that for all items before any pass.
    pub(super) fn admit(&self, condition: &Value) -> bool {
        let unknown = self.doubt_about(condition);
        let is_admitted = unknown.is_some() || condition.is_true();
        if is_admitted && let Some(each) = self.control.lock().loops.last_mut() {
            each.doubt = each.doubt.take().or(unknown.clone());
            each.admitted.push_back(unknown);
        }
        is_admitted
    }

    pub(super) fn open_pass(&self) -> Value {
        let mut control = self.control.lock();
        let unknown = control.loops.last_mut().and_then(|each| {
            let unknown = each.admitted.pop_front().flatten().or(each.unknown_items.clone());
            each.has_certain_pass |= unknown.is_none();
            unknown
        });
        control.conditions.push(Condition { unknown, ..Condition::default() });
        drop(control);
        self.tag(|name| format!("{{% for _ in {name} %}}"))
    }

    /// Gives whether the loop's `else` applies.
    pub(super) fn close_loop(&self) -> Value {
        let each = self.control.lock().loops.pop().unwrap_or_default();
        let doubt = each.doubt.filter(|_| !each.has_certain_pass);
        doubt.map_or_else(|| (!each.has_certain_pass).into(), Value::from)
    }
}
