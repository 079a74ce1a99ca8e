//! The variables of one environment.

mod scalar;
mod yaml;

use std::sync::Arc;

use gglint_source::SourceFile;
use indexmap::IndexMap;
use minijinja::Value;
use minijinja::value::{Object, ObjectRepr};

use crate::{Cause, Refusal, Unknown};

pub(crate) type Map = IndexMap<Value, Value>;

/// Ansible sets these itself, as it does every name that starts with `ansible_`.
const RUN_TIME: &[&str] = &[
    "group_names",
    "groups",
    "hostvars",
    "inventory_dir",
    "inventory_file",
    "inventory_hostname",
    "inventory_hostname_short",
    "item",
    "lookup",
    "now",
    "omit",
    "play_hosts",
    "playbook_dir",
    "q",
    "query",
    "role_name",
    "role_path",
    "template_destpath",
    "template_fullpath",
    "template_host",
    "template_mtime",
    "template_path",
    "template_run_date",
    "template_uid",
    "vars",
];

/// One file of variables. It is `None` inside if the whole file is encrypted.
#[derive(Debug)]
pub struct VariablesFile(Option<Arc<Map>>);

/// Files of variables, of which a later one wins by top-level key.
#[derive(Clone, Debug, Default)]
pub struct Variables(Vec<Arc<VariablesFile>>);

/// A value that is a template itself. It is rendered when it is first used.
#[derive(Debug)]
pub(crate) struct Deferred {
    /// The key that holds it.
    pub name: Arc<str>,
    pub text: Arc<str>,
    pub is_secret: bool,
}

impl Object for Deferred {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }
}

impl VariablesFile {
    /// Reads YAML or JSON.
    pub fn read(file: &SourceFile) -> Result<Self, Refusal> {
        match file.text.starts_with("$ANSIBLE_VAULT;") {
            true => Ok(Self(None)),
            false => yaml::read(file).map(|variables| Self(Some(variables))),
        }
    }
}

impl FromIterator<Arc<VariablesFile>> for Variables {
    fn from_iter<I: IntoIterator<Item = Arc<VariablesFile>>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Variables {
    pub(crate) fn get(&self, name: &Value) -> Option<Value> {
        self.0.iter().rev().find_map(|file| file.0.as_ref()?.get(name)).cloned()
    }

    /// What stands for a name that neither the files nor the template set.
    pub(crate) fn unset(&self, name: &str) -> Value {
        let cause = match name {
            "ansible_managed" => return "Ansible managed".into(),
            _ if name.starts_with("ansible_") || RUN_TIME.contains(&name) => Cause::RunTime,
            _ if self.0.iter().any(|file| file.0.is_none()) => Cause::MaybeVaulted,
            _ => Cause::Undefined,
        };
        Unknown::new(name, cause).into()
    }
}

/// Whether a key's name says that it holds a secret, or a collection of them.
fn is_secret_name(name: &str) -> bool {
    const ENDINGS: [&str; 6] = ["password", "passwd", "passphrase", "pwd", "secret", "apikey"];
    const KINDS_OF_KEY: [&str; 5] = ["access", "api", "encryption", "private", "secret"];
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).rev();
    let (last, before) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    ENDINGS.iter().any(|ending| last.trim_end_matches('s').ends_with(ending))
        || matches!(last, "pass" | "pw" | "token")
        || (last == "key" && KINDS_OF_KEY.contains(&before))
        || name.starts_with("vault_")
}
