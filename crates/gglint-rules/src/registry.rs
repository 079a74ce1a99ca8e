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

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::{Check, Impact, Severity};

    #[test]
    fn info_is_upkeep() {
        for rule in super::all().filter(|rule| rule.severity == Severity::Info) {
            assert_eq!(rule.impact, Impact::Upkeep, "{}", rule.name);
        }
    }

    #[test]
    fn the_sentence_for_an_owner_has_no_jargon() {
        let jargon = ["abend", "extract", "replicat", "pump", "trail", "map", "ddl", "goldengate"];
        for sentence in super::all().filter_map(|rule| rule.for_owner) {
            for word in sentence.split(|it: char| !it.is_alphabetic()) {
                let is_keyword = word.len() > 1 && word == word.to_uppercase();
                let stem = word.trim_end_matches('s').to_lowercase();
                assert!(!is_keyword && !jargon.contains(&&*stem), "{word} in {sentence}");
            }
        }
    }

    #[test]
    fn each_name_that_a_rule_writes_out_is_a_rule() {
        let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
        let groups = folders.map(|it| it.unwrap().path()).filter(|it| it.is_dir());
        let mut seen = 0;
        for file in groups.flat_map(|group| fs::read_dir(group).unwrap()) {
            let path = file.unwrap().path();
            for rest in fs::read_to_string(&path).unwrap().split("RuleName(\"").skip(1) {
                let name = rest.split('"').next().unwrap();
                assert!(super::all().any(|rule| rule.name == name), "{name} in {path:?}");
                seen += 1;
            }
        }
        assert!(seen > 0);
    }

    #[test]
    fn several_holds_only_kinds_that_run_from_inside_it() {
        for rule in super::all().filter(|rule| matches!(rule.check, Check::Several(_))) {
            let is_lost = |check| matches!(check, &Check::Several(_) | &Check::Syntax(_));
            assert!(!rule.checks().iter().any(is_lost), "{}", rule.name);
        }
    }
}
