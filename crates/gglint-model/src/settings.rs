//! The settings that reach a process from configuration, command files and GLOBALS.

use gglint_catalog::{Modes, ProcessKind, Release};
use gglint_names::{Database, Text};
use gglint_syntax::Parsed;

/// What is known about a process from outside its own file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// If unset, the syntax of any release from 12.1 on is accepted, and keys are chosen as in 19.
    pub release: Option<Release>,
    /// The database that the process logs in to.
    pub database: Option<Database>,
    pub kind: Option<ProcessKind>,
    pub modes: Modes,
    /// Upper-case names of parameters that the catalogue lacks and the user vouches for.
    pub declared_parameters: Vec<Text>,
    pub globals: Globals,
    /// GoldenGate reads the files as they are, so nothing will fill in a placeholder.
    pub is_deployed: bool,
}

impl Settings {
    /// Whether `"x"` in an expression is a string literal rather than a column name.
    pub fn quotes_make_text(&self) -> bool {
        !self.globals.flag("USEANSISQLQUOTES").unwrap_or(self.release != Some(Release::V11_2))
    }
}

/// The names of the parameters in the GLOBALS file of a process's installation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Globals(Vec<Text>);

impl Globals {
    pub fn of(parsed: &Parsed) -> Self {
        Self(parsed.statements.iter().map(|statement| statement.keyword.text.clone()).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|given| given == name)
    }

    /// `Some(true)` if the parameter is given and `Some(false)` if its NO form is. The last
    /// statement wins.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.0.iter().rev().find_map(|given| {
            (given.strip_prefix("NO").unwrap_or(given) == name).then(|| given == name)
        })
    }
}
