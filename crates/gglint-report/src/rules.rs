//! The output of `gglint rule`: the list of rules, or one rule's page of the manual.

use std::io;
use std::io::Write;

use gglint_rules::{Rule, example, registry};

use crate::output::{BOLD, Output};

pub fn write_list(out: &mut Output) -> io::Result<()> {
    let width = registry::all().map(|rule| rule.name.len()).max().unwrap_or_default();
    for (title, rules) in registry::GROUPS {
        writeln!(out, "{}", out.paint(BOLD, title))?;
        for rule in rules {
            let Rule { name, severity, impact, summary, .. } = rule;
            writeln!(out, "  {name:width$}  {:7}  {impact:10}  {summary}", severity.id())?;
        }
        writeln!(out)?;
    }
    writeln!(out, "`gglint rule NAME` explains one.")
}

/// Writes a rule's page in Markdown. The pages in `docs/rules` are generated from this.
pub fn write_page(out: &mut Output, rule: &Rule) -> io::Result<()> {
    let Rule { name, summary, severity, impact, explanation, .. } = rule;
    writeln!(out, "# {name}\n\n{summary}.\n\nDefault severity: {severity}.\n")?;
    writeln!(out, "Impact: {impact}. {}\n", rule.for_owner.unwrap_or(impact.meaning()))?;
    writeln!(out, "{}", explanation.trim())?;
    for (title, project) in [("Example", rule.bad), ("Use instead", rule.good)] {
        writeln!(out, "\n## {title}")?;
        for (path, text) in example::files(project) {
            let language =
                ["sql", "toml"].into_iter().find(|it| path.ends_with(it)).unwrap_or("text");
            writeln!(out, "\n`{path}`:\n\n```{language}\n{}\n```", text.trim_end())?;
        }
    }
    Ok(())
}
