//! The value that stands for what cannot be known from the files.

use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Object, ObjectRepr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Undefined,
    Vaulted,
    /// No readable file sets the variable, but a file that is encrypted as a whole may.
    MaybeVaulted,
    /// Ansible learns it during the run, as it does facts, the inventory and lookups.
    RunTime,
    Circular,
    MissingTemplate,
    /// The filter, test or method is not one of ours, or it failed on these values.
    Unsupported,
    /// The value is known, but it must not be shown.
    Secret,
}

/// A value that is not known. An operation on it gives the same unknown, so the name is that of the
/// first cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unknown {
    /// It is made of names in the template or the variables, never of a value.
    pub name: Arc<str>,
    pub cause: Cause,
    /// `default` replaces the value, and `is defined` is false for it.
    pub(crate) is_undefined: bool,
}

impl Unknown {
    pub fn new(name: &str, cause: Cause) -> Self {
        Self { name: name.into(), cause, is_undefined: cause == Cause::Undefined }
    }

    pub(crate) fn of(value: &Value) -> Option<&Self> {
        value.downcast_object_ref()
    }

    /// The result of a choice that depends on this value. Nothing says that it is undefined.
    pub(crate) fn decided(&self) -> Self {
        Self { is_undefined: false, ..self.clone() }
    }

    pub fn placeholder(&self) -> String {
        format!("{{{{ {} }}}}", self.name)
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Self {
        Self::from_object(unknown)
    }
}

impl Object for Unknown {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.cause {
            Cause::Undefined => "is not defined",
            Cause::Vaulted => "is in a vault",
            Cause::MaybeVaulted => "may be set in an encrypted file",
            Cause::RunTime => "is known only when Ansible runs",
            Cause::Circular => "refers to itself",
            Cause::MissingTemplate => "names a template that was not found",
            Cause::Unsupported => "could not be worked out",
            Cause::Secret => "stands where no password is expected",
        };
        write!(f, "`{}` {why}", self.name)
    }
}
