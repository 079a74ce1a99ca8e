//! Which tables the ADD TRANDATA and ADD SCHEMATRANDATA commands name, defined or not.

use gglint_names::{Name, Pattern, Text, upper};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Place;
use crate::logging::LoggingCommand;

/// Containers and letter case are ignored, so that a doubtful command counts for the table.
#[derive(Debug, Default)]
pub struct Trandata {
    schemas: FxHashMap<Text, SchemaCommands>,
    /// True if a command may reach the tables of any schema.
    reaches_any_schema: bool,
}

#[derive(Debug)]
struct SchemaCommands {
    first: Place,
    tables: FxHashSet<Text>,
    wildcards: FxHashSet<Name>,
}

impl Trandata {
    pub(crate) fn of<'a>(commands: impl Iterator<Item = &'a LoggingCommand>) -> Self {
        let mut all = Self::default();
        commands.for_each(|command| all.add(command));
        all
    }

    fn add(&mut self, command: &LoggingCommand) {
        let Some(Pattern { schema, table, .. }) = &command.tables else {
            // Minimal logging for the whole database has no groups, and logs no key.
            self.reaches_any_schema |= !command.groups.is_empty();
            return;
        };
        let Some(schema) = schema.as_ref().filter(|it| it.is_exact() && !is_variable(it)) else {
            self.reaches_any_schema = true;
            return;
        };
        let commands = self.schemas.entry(upper(&schema.text)).or_insert_with(|| SchemaCommands {
            first: command.place.clone(),
            tables: FxHashSet::default(),
            wildcards: FxHashSet::default(),
        });
        if is_variable(table) {
            commands.wildcards.insert(Name::part("*", false));
        } else if table.is_exact() {
            commands.tables.insert(upper(&table.text));
        } else {
            commands.wildcards.insert(table.clone());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.schemas.is_empty()
    }

    /// Whether some command may be meant for this table.
    pub fn may_name(&self, schema: &str, table: &Name) -> bool {
        self.reaches_any_schema
            || self.schemas.get(&upper(schema)).is_some_and(|commands| {
                commands.tables.contains(&upper(&table.text))
                    || commands.wildcards.iter().any(|wildcard| wildcard.may_overlap(table))
            })
    }

    /// The first command for a table of this schema.
    pub fn first_in(&self, schema: &str) -> Option<&Place> {
        self.schemas.get(&upper(schema)).map(|commands| &commands.first)
    }
}

/// Whether a script or a template fills in the name.
fn is_variable(name: &Name) -> bool {
    name.text.starts_with(['$', '?', '&']) || name.text.contains(['{', '%', '<'])
}
