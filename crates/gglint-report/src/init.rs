//! The text of the first `gglint.toml`, and what `gglint init` says after writing it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use gglint_catalog::Release;
use gglint_model::wording::{count, joined};
use gglint_names::Database;
use gglint_project::init::{DefinitionPaths, Discovery, FoundFlows, Sides};
use gglint_project::{SuggestedFlow, System};

use crate::escape::sanitised;
use crate::output::Output;

pub fn config_text(
    found: &Discovery,
    release: Option<Release>,
    database: Option<Database>,
) -> String {
    settings(release, database)
        + &definitions(found)
        + &logins(&found.aliases)
        + &flows(&found.flows)
        + &environments(&found.environments)
}

pub fn write_next_steps(out: &mut Output, found: &Discovery, system: &System) -> io::Result<()> {
    let files = count(found.parameter_files, "parameter file");
    writeln!(out, "Wrote {} for {files}.", sanitised(&system.display(&found.path)))?;
    writeln!(
        out,
        "Review it, then run `gglint check`. To accept today's findings and fail only on new ones,"
    )?;
    writeln!(out, "run `gglint check --write-baseline`.")
}

fn settings(release: Option<Release>, database: Option<Database>) -> String {
    let setting = |key, value: Option<&str>, example| match value {
        Some(value) => format!("{key} = \"{value}\""),
        None => format!("# {key} = \"{example}\""),
    };
    format!(
        "# Settings for gglint. Paths are relative to this file.\n\n\
         # If unset, the syntax of any release from 12.1 on is accepted.\n{}\n{}\n",
        setting("release", release.map(Release::id), "19"),
        setting("database", database.map(Database::id), "oracle"),
    )
}

/// The definitions are commented out unless a check would miss them, or they show two sides.
fn definitions(found: &Discovery) -> String {
    let Sides { by_folder, undecided } = &found.definitions;
    if by_folder.is_empty() && undecided.is_empty() {
        return "\n# Keys and columns are checked only with table definitions: DDL, or what `gglint \
                defs query` exports.\n# [defs]\n# source = [\"source.csv\"]\n\
                # target = [\"target.csv\"]\n"
            .to_owned();
    }
    let mut text = String::new();
    for (folder, sides) in by_folder {
        text += &match folder.as_str() {
            "" => format!("\n[defs]\n{}", keys("", sides)),
            _ => format!("\n[[files]]\nmatch = [{}]\n{}", pattern(folder), keys("defs.", sides)),
        };
    }
    let has = |side| by_folder.values().any(|sides| sides.contains_key(side));
    if !text.is_empty() {
        text = match (has("source") && has("target")) || !found.check_finds_definitions {
            true => format!(
                "\n# Each side was told from the file's path, tables or host: correct any that is wrong.{text}"
            ),
            false => format!(
                "\n# Definitions near the parameter files are found without this.{}",
                commented(&text)
            ),
        };
    }
    if !undecided.is_empty() {
        text += "\n# These files define the same tables, and nothing shows which database each is \
                 from.\n# Name each under `source` or `target` in [defs]:\n";
        text.extend(undecided.iter().map(|path| format!("#   {}\n", quoted(path))));
    }
    text
}

fn keys(prefix: &str, sides: &DefinitionPaths) -> String {
    let lines = sides.iter().map(|(side, paths)| {
        format!("{prefix}{side} = [{}]\n", joined(paths.iter().map(|path| quoted(path)), ", "))
    });
    lines.collect()
}

/// The `.gitignore` pattern for all that is in one folder.
fn pattern(folder: &str) -> String {
    let escaped = ["\\", "*", "?", "[", "{"]
        .iter()
        .fold(folder.to_owned(), |text, special| text.replace(special, &format!("\\{special}")));
    quoted(&format!("/{escaped}/"))
}

/// A reader without a known feeder is commented out, so that no guess takes effect.
fn flows(found: &FoundFlows) -> String {
    let section = |comment: &str, entries: String| match entries.is_empty() {
        true => entries,
        false => format!("\n# {comment}\n{entries}"),
    };
    let entries = |flows: &[SuggestedFlow]| SuggestedFlow::entries(flows).join("\n");
    section(
        "The ADD commands or an RMTTASK pair these. An entry overrules them, so keep it up to date.",
        entries(&found.stated),
    ) + &section(
        "These are paired by the tables that they share: correct any that is wrong.",
        entries(&found.inferred),
    ) + &section(
        "No feeder is known for these. Check each entry, and then take out its comment signs.",
        commented(&entries(&found.unpaired)),
    )
}

fn commented(text: &str) -> String {
    let lines = text.lines().map(|line| match line {
        "" => "\n".to_owned(),
        _ => format!("# {line}\n"),
    });
    lines.collect()
}

/// Suggests `[logins]` if there are more than two aliases. Two are likely one source and one
/// target, which `[defs]` already tells apart.
fn logins(aliases: &BTreeSet<String>) -> String {
    if aliases.len() <= 2 {
        return String::new();
    }
    let lines =
        aliases.iter().take(10).map(|alias| format!("# {} = {{ defs = [] }}\n", quoted(alias)));
    format!(
        "\n# Where these credential aliases reach different databases, give each its definitions.\n\
         # [logins]\n{}",
        lines.collect::<String>()
    )
}

fn environments(found: &gglint_project::init::FoundEnvironments) -> String {
    let tables = found.iter().map(|(name, files)| {
        let is_bare = name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        let name = if is_bare { name.clone() } else { quoted(name) };
        let files = joined(files.iter().map(|file| quoted(file)), ", ");
        format!("[environments.{name}]\nvars = [{files}]\n")
    });
    match found.is_empty() {
        true => String::new(),
        false => format!(
            "\n# Templates are rendered for each environment, and a later file wins. These were guessed\n\
             # from group_vars: remove any that is only a kind of host.\n{}",
            joined(tables, "\n")
        ),
    }
}

/// Quotes text for TOML. A JSON string is also a valid TOML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
