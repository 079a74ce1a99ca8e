//! What a rewritten template calls. Each method does what Jinja would, unless a value is unknown.

mod changeable;
mod control;
mod operations;
mod settle;

use std::sync::Arc;

use indexmap::IndexSet;
use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::changeable::Changeable;
use self::control::Control;
use crate::output::Placeholder;
use crate::rewrite::RT;
use crate::{Cause, Unknown, Variables, marks};

type Outcome<T = Value> = Result<T, Error>;

/// The state of one rendering.
#[derive(Debug, Default)]
pub(crate) struct Runtime {
    variables: Variables,
    /// For each template that was looked for, whether it was found.
    templates: FxHashMap<String, bool>,
    /// The templates that have yet to be looked for. Rendering starts again once they have been.
    pub wanted: Mutex<IndexSet<String>>,
    pub placeholders: Mutex<IndexSet<Placeholder>>,
    control: Mutex<Control>,
    deferred: Mutex<settle::Evaluations>,
    changeables: Mutex<Vec<Arc<Changeable>>>,
    /// The collections that the template has stored, oldest first.
    stored: Mutex<Vec<Value>>,
}

/// The variables that a template sees.
#[derive(Debug)]
struct Context(Arc<Runtime>);

impl Object for Context {
    fn get_value(self: &Arc<Self>, name: &Value) -> Option<Value> {
        match name.as_str() == Some(RT) {
            true => Some(Value::from_dyn_object(self.0.clone())),
            false => self.0.variables.get(name),
        }
    }
}

/// An error whose words are ours, so that it can be shown.
pub(crate) fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::WriteFailure, message.into())
}

impl Runtime {
    pub fn new(variables: &Variables, templates: FxHashMap<String, bool>) -> Arc<Self> {
        Arc::new(Self { variables: variables.clone(), templates, ..Self::default() })
    }

    pub fn context(self: &Arc<Self>) -> Value {
        Value::from_object(Context(self.clone()))
    }

    /// Frees the template's values one by one. They may hold each other in a circle, or in a chain
    /// that is too long to free by recursion.
    pub fn release(&self) {
        self.changeables.lock().iter().for_each(|it| it.clear());
        self.stored.lock().drain(..).rev().for_each(drop);
    }

    fn store(&self, value: &Value) {
        self.stored.lock().extend(value.as_object().map(|_| value.clone()));
    }

    /// The mark that stands for a placeholder in the output.
    fn mark(&self, text: String, unknown: &Unknown) -> Value {
        let placeholder = Placeholder { text, unknown: unknown.clone() };
        marks::placeholder(self.placeholders.lock().insert_full(placeholder).0).into()
    }

    /// The unknown that a value is, or that its text holds.
    fn unknown_in(&self, value: &Value) -> Option<Unknown> {
        match value.as_str() {
            Some(text) => {
                let number = marks::first_placeholder(text)?;
                Some(self.placeholders.lock().get_index(number)?.unknown.clone())
            }
            None => Unknown::of(value).cloned().or_else(|| Changeable::of(value)?.unknown()),
        }
    }

    fn variable(self: &Arc<Self>, state: &mut State, value: &Value, name: &str) -> Outcome {
        let unknown_loop = (name == "loop").then(|| self.control.lock().unknown_loop()).flatten();
        match unknown_loop {
            Some(unknown) => Ok(unknown.into()),
            None if value.is_undefined() => Ok(self.variables.unset(name)),
            None => self.evaluate(state, value),
        }
    }

    fn get(self: &Arc<Self>, state: &mut State, owner: &Value, key: &Value, name: &str) -> Outcome {
        if let Some(unknown) =
            self.unknown_in(owner).or(self.unknown_in(key).map(|it| it.decided()))
        {
            return Ok(unknown.into());
        }
        if owner.as_str().is_some() && key.is_number() {
            return self.operate(state, "a[b]", &[owner.clone(), key.clone()]);
        }
        let plain_key = key.as_str().map(|key| Value::from(marks::without_secret_marks(key)));
        match owner.get_item(plain_key.as_ref().unwrap_or(key)) {
            Ok(value) if !value.is_undefined() => self.evaluate(state, &value),
            _ => Ok(Unknown::new(name, Cause::Undefined).into()),
        }
    }

    fn print(self: &Arc<Self>, state: &mut State, value: &Value) -> Outcome {
        // Text keeps the marks of its placeholders and secrets.
        if value.as_str().is_some() {
            return Ok(value.clone());
        }
        let text = self.with_known(state, "print", std::slice::from_ref(value), |_, known| {
            Ok(if known[0].is_none() { String::new() } else { known[0].to_string() }.into())
        })?;
        Ok(Unknown::of(&text).map(|it| self.mark(it.placeholder(), it)).unwrap_or(text))
    }

    /// The first of the names that is a template. An optional template that is missing gives none.
    fn find(self: &Arc<Self>, state: &mut State, names: &Value, is_optional: bool) -> Outcome {
        self.with_known(state, "include", std::slice::from_ref(names), |_, known| {
            let names = known[0]
                .as_str()
                .map_or_else(|| known[0].clone(), |it| vec![Value::from(it)].into());
            for name in names.try_iter()?.map(|name| name.to_string()) {
                match self.templates.get(&name) {
                    Some(true) => return Ok(name.into()),
                    Some(false) => {}
                    None => _ = self.wanted.lock().insert(name),
                }
            }
            let missing = Unknown::new("include", Cause::MissingTemplate);
            Ok(if is_optional { ().into() } else { missing.into() })
        })
    }

    fn require(self: &Arc<Self>, state: &mut State, name: &Value) -> Outcome {
        let found = self.find(state, name, false)?;
        match Unknown::of(&found) {
            None => Ok(found),
            Some(it) if it.cause == Cause::MissingTemplate => {
                Err(refusal("the template that it imports or extends was not found"))
            }
            Some(it) => Err(refusal(format!("the template's name is not known, because {it}"))),
        }
    }
}

impl Object for Runtime {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call_method(self: &Arc<Self>, state: &mut State, method: &str, args: &[Value]) -> Outcome {
        fn text(value: &Value) -> &str {
            value.as_str().unwrap_or_default()
        }
        let count = |value: &Value| value.as_usize().unwrap_or_default().min(1 << 10);
        match (method, args) {
            ("variable", [value, name]) => self.variable(state, value, text(name)),
            ("get", [owner, key, name]) => self.get(state, owner, key, text(name)),
            ("print", [value]) => self.print(state, value),
            ("keep", [value]) => Ok(self.keep(value)),
            ("find", [names, is_optional]) => self.find(state, names, is_optional.is_true()),
            ("require", [name]) => self.require(state, name),
            ("set_attribute", [owner, name, value]) => Changeable::set(owner, name, value),
            ("changeable", [value]) => self.changeable(value),

            ("operate", [formula, operands @ ..]) => self.operate(state, text(formula), operands),
            ("compare", chain) => self.compare(state, chain),
            ("filter", [name, args @ ..]) => self.filter(state, text(name), args),
            ("test", [name, args @ ..]) => self.test(state, text(name), args),
            ("method", [name, args @ ..]) => self.method(state, text(name), args),
            ("call", [name, callee, args @ ..]) => self.function(state, text(name), callee, args),

            ("negate", [value]) => Ok(self.negate(value)),
            ("hold", [condition]) => Ok(self.hold(condition)),
            ("flip", []) => Ok(self.flip()),
            ("may_run", []) => Ok(self.may_run().into()),
            ("both", [_, right]) | ("any", [_, _, right]) => Ok(self.short_circuit(right)),
            ("either", [_, first, _, second]) => Ok(self.either(first, second)),
            ("assign", [value, arity]) => Ok(self.assign(value, count(arity))),
            ("open_if", [condition]) => Ok(self.open_if(condition)),
            ("open_else", []) => Ok(self.open_else()),
            ("close_if", []) => Ok(self.close("{% endif %}")),
            ("open_loop", [items, arity]) => self.open_loop(state, items, count(arity)),
            ("admit", [condition]) => Ok(self.admit(condition).into()),
            ("open_pass", []) => Ok(self.open_pass()),
            ("close_pass", []) => Ok(self.close("{% endfor %}")),
            ("close_loop", []) => Ok(self.close_loop()),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
