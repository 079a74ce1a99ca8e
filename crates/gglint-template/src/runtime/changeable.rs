//! The lists and dictionaries that a template makes itself. Templates fill them with Python's
//! methods, as in `{% set _ = names.append(name) %}`, but minijinja's own cannot change.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use parking_lot::Mutex;

use super::{Outcome, Runtime, refusal};
use crate::variables::Map;
use crate::{Cause, Unknown, marks};

/// Python's methods that change a list or a dictionary.
pub(super) const CHANGES: &[&str] = &[
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
];

#[derive(Debug)]
pub(super) struct Changeable(Mutex<Content>);

#[derive(Debug)]
enum Content {
    List(Vec<Value>),
    Dictionary(Map),
    Unknown(Unknown),
}

impl Changeable {
    pub fn of(value: &Value) -> Option<&Self> {
        value.downcast_object_ref()
    }

    pub fn unknown(&self) -> Option<Unknown> {
        match &*self.0.lock() {
            Content::Unknown(unknown) => Some(unknown.clone()),
            _ => None,
        }
    }

    /// Sets an attribute of a namespace, which is a dictionary here.
    pub fn set(owner: &Value, name: &Value, value: &Value) -> Outcome {
        let mut content = Self::of(owner).filter(|_| name.as_str().is_some()).map(|it| it.0.lock());
        match content.as_deref_mut() {
            Some(Content::Dictionary(entries)) => _ = entries.insert(name.clone(), value.clone()),
            Some(Content::Unknown(_)) => {}
            None if Unknown::of(owner).is_some() => {}
            _ => return Err(refusal("only a namespace has attributes that can be set")),
        }
        Ok(().into())
    }

    pub fn clear(&self) {
        *self.0.lock() = Content::List(Vec::new());
    }
}

impl Object for Changeable {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if matches!(*self.0.lock(), Content::Dictionary(_)) {
            ObjectRepr::Map
        } else {
            ObjectRepr::Seq
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        // Hashing a list would lock it, and the list may be this one.
        let key = Some(key).filter(|key| key.as_object().is_none())?;
        match &*self.0.lock() {
            Content::List(items) => items.get(key.as_usize()?).cloned(),
            Content::Dictionary(entries) => entries.get(key).cloned(),
            Content::Unknown(_) => None,
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match &*self.0.lock() {
            Content::List(items) => Enumerator::Seq(items.len()),
            Content::Dictionary(entries) => Enumerator::Values(entries.keys().cloned().collect()),
            Content::Unknown(_) => Enumerator::Empty,
        }
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        match &*self.0.lock() {
            Content::List(items) => Some(items.len()),
            Content::Dictionary(entries) => Some(entries.len()),
            Content::Unknown(_) => None,
        }
    }
}

impl Runtime {
    pub(super) fn changeable(&self, value: &Value) -> Outcome {
        let content = match value.kind() {
            ValueKind::Map => {
                self.entries(value).map_or_else(Content::Unknown, Content::Dictionary)
            }
            _ => Content::List(value.try_iter()?.collect()),
        };
        let changeable = Arc::new(Changeable(Mutex::new(content)));
        self.changeables.lock().push(changeable.clone());
        Ok(Value::from_dyn_object(changeable))
    }

    fn entries(&self, dictionary: &Value) -> Result<Map, Unknown> {
        let unsupported = || Unknown::new("dict", Cause::Unsupported);
        let object = dictionary.as_object().filter(|_| dictionary.kind() == ValueKind::Map);
        let pairs = object.and_then(|it| it.try_iter_pairs()).ok_or_else(unsupported)?;
        let pairs = pairs.map(|(key, value)| match self.unknown_in(&key) {
            Some(unknown) => Err(unknown.decided()),
            // A key has no way to stay secret.
            None if key.as_object().is_some() => Err(unsupported()),
            None if key.as_str().is_some_and(|it| it.contains(marks::ALL)) => Err(unsupported()),
            None => Ok((key, value)),
        });
        pairs.collect()
    }

    /// Calls one of the [`CHANGES`]. After a change that we cannot follow, the content is unknown.
    pub(super) fn change(&self, method: &str, owner: &Value, args: &[Value]) -> Outcome {
        let Some(changeable) = Changeable::of(owner) else {
            return Err(refusal(format!(
                "gglint follows `{method}` only on a list or dictionary that the template wrote \
                 in brackets"
            )));
        };
        let unsupported = || Unknown::new(method, Cause::Unsupported);
        args.iter().for_each(|arg| self.store(arg));
        let doubt = self.control.lock().doubt();
        let added = match (doubt, method, args) {
            (Some(unknown), ..) => Content::Unknown(unknown),
            (_, "append", [item]) => Content::List(vec![item.clone()]),
            (_, _, [other]) if let Some(unknown) = self.unknown_in(other) => {
                Content::Unknown(unknown.decided())
            }
            (_, "extend", [items]) if items.as_object().is_some() => {
                Content::List(items.try_iter()?.collect())
            }
            (_, "update", [other]) => {
                self.entries(other).map_or_else(Content::Unknown, Content::Dictionary)
            }
            _ => Content::Unknown(unsupported()),
        };
        let mut content = changeable.0.lock();
        match (&mut *content, added) {
            (Content::List(items), Content::List(added)) => items.extend(added),
            (Content::Dictionary(entries), Content::Dictionary(added)) => entries.extend(added),
            (Content::Unknown(_), _) => {}
            (_, Content::Unknown(unknown)) => *content = Content::Unknown(unknown),
            _ => *content = Content::Unknown(unsupported()),
        }
        let gives_value = matches!(method, "pop" | "popitem" | "setdefault");
        Ok(if gives_value { unsupported().into() } else { ().into() })
    }
}
