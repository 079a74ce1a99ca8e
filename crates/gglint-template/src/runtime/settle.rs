//! Turns values into plain ones that minijinja's filters and operators can take: variables that
//! refer to variables are rendered, unknowns are found, and secrets lose their marks for the moment.

use std::sync::{Arc, LazyLock};

use minijinja::value::{Enumerator, Kwargs, Object, ObjectRepr, Tuple, ValueKind};
use minijinja::{ErrorKind, State, Value};
use regex_lite::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outcome, Runtime, refusal};
use crate::output::missing_line_ends;
use crate::rewrite::{Rewritten, Role};
use crate::variables::{Deferred, Map};
use crate::{Cause, MAX_DEPTH, Unknown, header, marks};

/// How many variables may refer to each other in a chain.
const MAX_CHAIN: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Evaluations {
    /// The value of each variable's text, or `None` while it is being worked out.
    done: FxHashMap<Arc<str>, Option<Value>>,
    depth: usize,
    /// The value of a text that is one expression.
    kept: Option<Value>,
}

/// What a walk through the operands has met.
#[derive(Default)]
struct Met {
    unknown: Option<Unknown>,
    secrets: FxHashSet<String>,
    /// An operand is a secret or a list of them, so all that comes of it is secret.
    has_direct_secret: bool,
}

impl Runtime {
    pub(super) fn keep(&self, value: &Value) -> Value {
        self.deferred.lock().kept = Some(value.clone());
        "".into()
    }

    /// Renders the value if it is a template itself. Its items are left for later.
    pub(super) fn evaluate(self: &Arc<Self>, state: &mut State, value: &Value) -> Outcome {
        let Some(Deferred { name, text, is_secret }) = value.downcast_object_ref() else {
            return Ok(value.clone());
        };
        let known = self.deferred.lock().done.get(text).cloned();
        let value = match known {
            Some(Some(value)) => value,
            Some(None) => Unknown::new(name, Cause::Circular).into(),
            None => self.render_variable(state, name, text)?,
        };
        Ok(value.as_str().filter(|_| *is_secret).map(marks::secret).unwrap_or(value))
    }

    fn render_variable(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        text: &Arc<str>,
    ) -> Outcome {
        let source = with_literal_backslashes(text);
        let rewritten = header::read(&source)
            .ok()
            .and_then(|(syntax, at)| Rewritten::new(&source, at, &syntax, Role::Variable).ok());
        let Some(rewritten) = rewritten else {
            return Ok(Unknown::new(name, Cause::Unsupported).into());
        };
        state.consume_fuel(rewritten.text.len() as u64 / 4)?;
        {
            let mut evaluations = self.deferred.lock();
            evaluations.done.insert(text.clone(), None);
            evaluations.depth += 1;
            if evaluations.depth > MAX_CHAIN {
                return Err(refusal(format!(
                    "more than {MAX_CHAIN} variables refer to each other"
                )));
            }
        }
        // The value is the same wherever it is used, so the conditions around this use do not count.
        let outer = std::mem::take(&mut *self.control.lock());
        let template = state.env().template_from_str(&rewritten.text)?;
        let rendered = template.render_captured(self.context())?;
        *self.control.lock() = outer;
        state.consume_fuel(rendered.state().fuel_levels().map_or(0, |(used, _)| used))?;

        let (output, kept) = (rendered.output(), self.deferred.lock().kept.take());
        let line_ends = missing_line_ends(text, output);
        let value = match kept {
            Some(kept) => {
                kept.as_str().map(|it| (it.to_owned() + &line_ends).into()).unwrap_or(kept)
            }
            None => (output.to_owned() + &line_ends).into(),
        };
        let mut evaluations = self.deferred.lock();
        evaluations.depth -= 1;
        evaluations.done.insert(text.clone(), Some(value.clone()));
        Ok(value)
    }

    /// Runs an operation on plain operands, or gives the unknown that one of them holds.
    pub(super) fn with_known(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        operands: &[Value],
        operation: impl FnOnce(&mut State, &[Value]) -> Outcome,
    ) -> Outcome {
        let (mut met, mut known) = (Met::default(), Vec::with_capacity(operands.len()));
        for (at, operand) in operands.iter().enumerate() {
            known.push(self.settle(state, operand, 0, &mut met)?);
            if let Some(unknown) = met.unknown.take() {
                // As in Ansible, `missing | upper | default('x')` gives the default.
                let is_input = at == 0 && self.unknown_in(operand).is_some();
                return Ok(if is_input { unknown } else { unknown.decided() }.into());
            }
        }
        let result = operation(state, &known);
        let result = self.checked(state, name, result)?;
        if met.secrets.is_empty() { Ok(result) } else { met.mark(state, &result, 0) }
    }

    /// An operation that fails is unknown, because Python may well allow it. The error is not
    /// shown, since it may quote a value.
    pub(super) fn checked(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        result: Outcome,
    ) -> Outcome {
        match result {
            Ok(value) if value.is_undefined() => Ok(Unknown::new(name, Cause::Undefined).into()),
            Ok(value) => self.evaluate(state, &value),
            Err(error) if error.kind() == ErrorKind::OutOfFuel => Err(error),
            Err(_) => Ok(Unknown::new(name, Cause::Unsupported).into()),
        }
    }

    fn settle(
        self: &Arc<Self>,
        state: &mut State,
        value: &Value,
        depth: usize,
        met: &mut Met,
    ) -> Outcome {
        if met.unknown.is_some() {
            return Ok(Value::UNDEFINED);
        }
        let value = self.evaluate(state, value)?;
        met.unknown = match value.is_undefined() {
            true => Some(Unknown::new("attribute", Cause::Undefined)),
            false => self.unknown_in(&value),
        };
        let Some(text) = value.as_str() else {
            let depth = depth + if value.kind() == ValueKind::Map { 2 } else { 1 };
            return map_items(state, &value, depth, |state, it| self.settle(state, it, depth, met));
        };
        state.consume_fuel(text.len() as u64 / 64)?;
        if !text.contains(marks::SECRET_START) {
            return Ok(value);
        }
        met.secrets.extend(marks::secrets(text).map(str::to_owned));
        met.has_direct_secret |= depth <= 1;
        Ok(marks::without_secret_marks(text).into())
    }
}

impl Met {
    /// Marks what the secrets have become in a result.
    fn mark(&self, state: &mut State, result: &Value, depth: usize) -> Outcome {
        let Some(text) = result.as_str() else {
            return map_items(state, result, depth, |state, it| self.mark(state, it, depth + 1));
        };
        state.consume_fuel((self.secrets.len() * text.len()) as u64 / 64)?;
        let is_secret =
            self.has_direct_secret || self.secrets.iter().any(|secret| text.contains(secret));
        Ok(if is_secret { marks::secret(text) } else { result.clone() })
    }
}

/// Copies a collection with each item changed. Any other value is given back as it is.
fn map_items(
    state: &mut State,
    value: &Value,
    depth: usize,
    mut change: impl FnMut(&mut State, &Value) -> Outcome,
) -> Outcome {
    if depth > 2 * MAX_DEPTH {
        return Err(refusal(format!("a value nests more than {MAX_DEPTH} deep")));
    }
    let Some(object) = value.as_object() else { return Ok(value.clone()) };
    let mut change = |item: &Value| state.consume_fuel(1).and_then(|()| change(state, item));
    Ok(match value.kind() {
        ValueKind::Map => {
            let pairs = object.try_iter_pairs().into_iter().flatten();
            let pairs = pairs.map(|(key, item)| Ok((key, change(&item)?)));
            let entries = pairs.collect::<Outcome<Map>>()?;
            match value.is_kwargs() {
                true => {
                    Kwargs::from_iter(entries.into_iter().map(|(k, v)| (k.to_string(), v))).into()
                }
                false => Value::from_object(entries),
            }
        }
        ValueKind::Seq | ValueKind::Iterable => {
            let items = value.try_iter()?.map(|item| change(&item)).collect::<Outcome<Vec<_>>>()?;
            match value.get_attr("grouper") {
                Ok(grouper) if !grouper.is_undefined() => Value::from_object(Group(items)),
                _ if value.is_tuple() => Tuple::from(items).into(),
                _ => items.into(),
            }
        }
        _ => value.clone(),
    })
}

/// The copy of a pair that `groupby` gives, whose two items also have names.
#[derive(Debug)]
struct Group(Vec<Value>);

impl Object for Group {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let by_name = || ["grouper", "list"].iter().position(|it| key.as_str() == Some(it));
        self.0.get(key.as_usize().or_else(by_name)?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.len())
    }
}

/// In a variable, unlike in a template file, Ansible takes a backslash inside `{{ }}` literally.
fn with_literal_backslashes(text: &str) -> String {
    static TAG: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?s)\{\{.*?\}\}").ok());
    match TAG.as_ref().filter(|_| text.contains('\\')) {
        Some(tag) => tag.replace_all(text, |it: &Captures| it[0].replace('\\', r"\\")).into_owned(),
        None => text.to_owned(),
    }
}
