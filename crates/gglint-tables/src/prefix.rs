//! The `HR=` that can stand before the path of a definitions file.

use std::fmt;
use std::str::FromStr;

use gglint_names::{Database, Name, Pattern, TableName};

/// The default container and schema for the names in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Prefix {
    pub container: Option<Name>,
    pub schema: Option<Name>,
}

impl Prefix {
    pub fn is_empty(&self) -> bool {
        self.container.is_none() && self.schema.is_none()
    }

    /// Fills in the parts that a name lacks.
    pub(crate) fn complete(&self, name: &mut TableName, database: Database) {
        let fold = |part: &Option<Name>| part.as_ref().map(|part| part.folded(database));
        name.container = name.container.take().or_else(|| fold(&self.container));
        name.schema = name.schema.take().or_else(|| fold(&self.schema));
    }
}

/// Reads `HR`, `PDBA.HR` or `PDBA.*`, with or without the `=` that follows.
impl FromStr for Prefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.strip_suffix('=').unwrap_or(text);
        let is_plain = |name: &Name| name.quoted || !name.text.contains(['/', '\\', ' ']);
        let pattern = Pattern::parse(text).filter(|pattern| {
            pattern.container.is_none()
                && pattern.parts().all(|part| (part.is_exact() || part.is_star()) && is_plain(part))
        });
        let pattern = pattern.ok_or_else(|| {
            format!("`{text}` is not a prefix; write SCHEMA, CONTAINER.SCHEMA or CONTAINER.*")
        })?;
        Ok(Self {
            container: pattern.schema.filter(Name::is_exact),
            schema: Some(pattern.table).filter(Name::is_exact),
        })
    }
}

/// Without the `=`, and empty for no prefix.
impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.container, &self.schema) {
            (Some(container), Some(schema)) => write!(f, "{container}.{schema}"),
            (Some(container), None) => write!(f, "{container}.*"),
            (None, Some(schema)) => schema.fmt(f),
            (None, None) => Ok(()),
        }
    }
}
