//! The text of the first `gglint.toml`, and what `gglint init` says after writing it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use gglint_catalog::Release;
use gglint_model::wording::{count, joined};
use gglint_names::Database;
use gglint_project::System;
use gglint_project::init::Discovery;

use crate::escape::sanitised;
use crate::output::Output;

pub fn config_text(
    found: &Discovery,
    release: Option<Release>,
    database: Option<Database>,
) -> String {
    settings(release, database) + &definitions(found) + &logins(&found.aliases)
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

/// `[defs]` is commented out unless a check would miss the files, or their paths show two sides.
fn definitions(found: &Discovery) -> String {
    let sides = &found.definitions;
    if sides.is_empty() {
        return "\n# Keys and columns are checked only with table definitions: DDL, or what `gglint \
                defs query` exports.\n# [defs]\n# source = [\"source.csv\"]\n\
                # target = [\"target.csv\"]\n"
            .to_owned();
    }
    let has_both_sides = sides.contains_key("source") && sides.contains_key("target");
    let (comment, prefix) = if has_both_sides || !found.check_finds_definitions {
        ("Each side was guessed from the file's path: correct any that is wrong.", "")
    } else {
        ("Definitions near the parameter files are found without this, and serve both sides.", "# ")
    };
    let lines = sides.iter().map(|(side, paths)| {
        let entries: BTreeSet<_> = paths.iter().map(|path| quoted(path)).collect();
        format!("{prefix}{side} = [{}]\n", joined(entries, ", "))
    });
    format!("\n# {comment}\n{prefix}[defs]\n{}", lines.collect::<String>())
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

/// Quotes text for TOML. A JSON string is also a valid TOML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
