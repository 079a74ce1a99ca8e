//! The values that `gglint.toml` takes, each read by its own `FromStr`.

use std::borrow::Cow;
use std::str::FromStr;

use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_names::{Database, Pattern};
use gglint_rules::{Severity, registry};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::{Day, RuleSet};

/// A string, a number or a date, so that `release = 19` needs no quotes.
#[derive(Clone, Debug)]
pub struct Value<T>(pub T);

impl<'de, T: FromStr<Err = String>> Deserialize<'de> for Value<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map(Self).map_err(D::Error::custom)
    }
}

/// One value or a list of them.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(items) => items,
            one => vec![one],
        };
        let items = items.into_iter().map(T::deserialize).collect::<Result<_, _>>();
        items.map(Self).map_err(|error| D::Error::custom(error.message()))
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "List".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}

/// `[container.]schema.table`, with wildcards.
#[derive(Clone, Debug)]
pub struct Tables(pub Pattern);

impl FromStr for Tables {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = Pattern::parse(text).filter(|pattern| pattern.schema.is_some());
        pattern
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a table; write it as schema.table"))
    }
}

macro_rules! schemas {
    ($($name:literal: $type:ty => $schema:tt,)*) => {$(
        impl JsonSchema for Value<$type> {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

schemas! {
    "Release": Release => { "type": ["string", "number"], "examples": Release::ALL.map(Release::id) },
    "Database": Database => { "type": "string", "examples": Database::ALL.map(Database::id) },
    "Process": ProcessKind => { "enum": ProcessKind::ALL.map(ProcessKind::id) },
    "Mode": Mode => { "enum": Mode::ALL.map(Mode::id) },
    "Severity": Severity => { "enum": Severity::ALL.map(Severity::id) },
    "Day": Day => { "type": "string", "examples": ["2027-02-01"] },
    "Tables": Tables => { "type": "string", "pattern": "\\." },
    "Rules": RuleSet => { "anyOf": [
        { "enum": registry::all().map(|rule| rule.name).collect::<Vec<_>>() },
        { "type": "string", "pattern": "\\*" },
    ] },
}
