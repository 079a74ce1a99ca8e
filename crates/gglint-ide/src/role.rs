//! What an open document is to gglint.

use std::path::Path;

use gglint_embedded::HostKind;
use gglint_project::{config, paths};

/// The ids that editors give to the languages of hosts, definitions and variables.
const OTHER_LANGUAGES: [&str; 13] = [
    "json",
    "jsonc",
    "shellscript",
    "sh",
    "bash",
    "ksh",
    "zsh",
    "toml",
    "yaml",
    "yaml.ansible",
    "ansible",
    "csv",
    "tsv",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A parameter file or an include, which gets every feature.
    #[default]
    Parameters,
    /// A template of one, which the editor treats as another language.
    Template,
    /// JSON or a script, which may hold parameter text.
    Host,
    /// A file that a check may read, such as DDL or `gglint.toml`.
    Input,
}

impl Role {
    /// `language` is the editor's id for the document's language.
    pub fn of(path: &Path, language: &str) -> Self {
        let is_template = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("j2"));
        let is_other_language = OTHER_LANGUAGES.contains(&language)
            || language.contains("sql")
            || language.contains("jinja")
            || is_template
            || gglint_tables::is_candidate(path);
        match language {
            _ if HostKind::of(path).is_some() => Self::Host,
            _ if path.ends_with(config::FILE_NAME) => Self::Input,
            "goldengate" => Self::Parameters,
            _ if is_template && paths::is_parameter_text(path) => Self::Template,
            _ if is_other_language && !paths::is_parameter_text(path) => Self::Input,
            _ => Self::Parameters,
        }
    }
}
