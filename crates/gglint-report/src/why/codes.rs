//! The output of `gglint rule CODE`.

use std::io::{self, Write};

use gglint_catalog::{CodeEntry, Evidence, code_entry};
use gglint_rules::{Rule, registry};

use crate::output::{BOLD, Output};

/// What is known about an OGG or ORA code.
#[derive(Clone, Debug)]
pub struct CodePage {
    code: String,
    entry: Option<&'static CodeEntry>,
    rules: Vec<&'static Rule>,
}

impl CodePage {
    /// `code` has its usual spelling. `None` if neither the catalogue nor any rule knows it.
    pub fn of(code: &str) -> Option<Self> {
        let entry = code_entry(code);
        let listed = entry.into_iter().flat_map(|entry| &entry.rules);
        let mut rules: Vec<_> = listed.filter_map(|name| registry::find(name).ok()).collect();
        let citing = registry::all().filter(|rule| rule.explanation.contains(code));
        let citing: Vec<_> = citing.filter(|rule| !rules.contains(rule)).collect();
        rules.extend(citing);
        (entry.is_some() || !rules.is_empty()).then(|| Self { code: code.to_owned(), entry, rules })
    }

    pub fn write(&self, out: &mut Output) -> io::Result<()> {
        writeln!(out, "{}", out.paint(BOLD, &self.code))?;
        if let Some(entry) = self.entry {
            writeln!(out, "{}", format!("{} {}", entry.meaning, entry.usual_causes).trim_end())?;
            let evidence = match entry.evidence {
                Evidence::Recalled => "recalled, and not confirmed by a source",
                Evidence::Field => "seen in public logs",
                Evidence::Documented => "in Oracle's documentation",
            };
            match entry.codes[0] {
                first if first == self.code => writeln!(out, "Its meaning is {evidence}.")?,
                first => writeln!(out, "It is treated as {first}, whose meaning is {evidence}.")?,
            }
            writeln!(out, "\n{}\n{}", out.paint(BOLD, "What to do"), entry.advice)?;
        }
        if self.rules.is_empty() {
            return writeln!(out, "\nNo rule bears on it.");
        }
        writeln!(out, "\n{}", out.paint(BOLD, "Rules that bear on it, likeliest first"))?;
        let width = self.rules.iter().map(|rule| rule.name.len()).max().unwrap_or_default();
        self.rules
            .iter()
            .try_for_each(|it| writeln!(out, "  {:width$}  {}", it.name, it.summary))?;
        writeln!(out, "\n`gglint rule NAME` explains one.")
    }
}

#[cfg(test)]
mod tests {
    use gglint_model::Operation;

    #[test]
    fn the_catalogue_names_only_real_rules_and_operations() {
        for entry in gglint_catalog::code_entries() {
            entry.rules.iter().for_each(|name| _ = gglint_rules::registry::find(name).unwrap());
            let is_operation = |name| Operation::ALL.iter().any(|it| it.id() == name);
            assert!(entry.lost_operation.is_none_or(is_operation), "{entry:?}");
        }
    }
}
