use std::str::FromStr;

use gglint_names::{Case, Name};
use gglint_rules::{Rule, registry};

/// A rule's name, or a wildcard such as `handlecollisions-*`.
#[derive(Clone, Debug)]
pub struct RuleSet(pub Vec<&'static Rule>);

impl RuleSet {
    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.0.contains(&rule)
    }
}

impl FromStr for RuleSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = Name::part(text.trim(), false);
        let matches = |rule: &&Rule| pattern.matches(rule.name, Case::Insensitive);
        match registry::all().filter(matches).collect::<Vec<_>>() {
            none if none.is_empty() => registry::find(text.trim()).map(|rule| Self(vec![rule])),
            rules => Ok(Self(rules)),
        }
    }
}
