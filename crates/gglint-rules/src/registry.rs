//! Every rule, by group.

use crate::{Rule, collisions, flows, keys, language, safety, suppressions, syntax, tables};

/// The groups, with the titles that the manual gives them.
pub static GROUPS: [(&str, &[&Rule]); 8] = [
    ("Collision handling", collisions::RULES),
    ("Keys", keys::RULES),
    ("Tables and columns", tables::RULES),
    ("Data safety", safety::RULES),
    ("Flows", flows::RULES),
    ("Syntax", syntax::RULES),
    ("Parameters", language::RULES),
    ("Suppressions", suppressions::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

/// The rule of this name, or a message with the likely spelling.
pub fn find(name: &str) -> Result<&'static Rule, String> {
    all().find(|rule| rule.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        match gglint_names::closest(name, all().map(|rule| rule.name)) {
            Some(closest) => format!("unknown rule `{name}`; did you mean `{closest}`?"),
            None => format!("unknown rule `{name}`; `gglint rule` lists them"),
        }
    })
}
