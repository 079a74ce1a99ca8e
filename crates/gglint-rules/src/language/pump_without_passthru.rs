use gglint_catalog::Release;
use gglint_model::{Model, Role};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "pump-without-passthru",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "A pump that maps nothing but has no PASSTHRU, before release 12.2",
    for_owner: None,
    explanation: "\
Without PASSTHRU, a pump of release 11.2 or 12.1 looks up the definition of each table in the \
database. It then depends on a login, and on every table still being there. A pump that neither \
filters nor maps does not need the definitions.

Add PASSTHRU above the first TABLE.

The rule needs `release` to be set. It is silent from 12.2 on, where the definitions are in the \
trail.",
    bad: "
EXTRACT pshop
RMTHOST far, MGRPORT 7809
RMTTRAIL sh
TABLE shop.*;
=== gglint.toml
release = \"12.1\"
",
    good: "
EXTRACT pshop
PASSTHRU
RMTHOST far, MGRPORT 7809
RMTTRAIL sh
TABLE shop.*;
",
    check: Check::Process(check),
};

/// The parameters that need the tables' definitions, or show that the author has made a choice.
const REASONS: [&str; 10] = [
    "PASSTHRU",
    "NOPASSTHRU",
    "SOURCEDEFS",
    "TARGETDEFS",
    "COLMATCH",
    "CUSEREXIT",
    "SQLEXEC",
    "FORMATASCII",
    "FORMATSQL",
    "FORMATXML",
];

fn check(model: &Model, found: &mut Findings) {
    if model.settings.release.is_none_or(|release| release >= Release::V12_2)
        || model.role() != Some(Role::Forward)
        || model.entries.is_empty()
        || needs_definitions(model)
    {
        return;
    }
    let Some(group) = model.group() else { return };
    let message = "This pump neither filters nor maps, but without PASSTHRU it looks up every \
                   table in the database";
    found.add(&RULE, group.span, message).help("Add PASSTHRU above the first TABLE.");
}

fn needs_definitions(model: &Model) -> bool {
    let mut trails = model.trails.iter().map(|trail| model.statement(trail.statement));
    model.unknowns().next().is_some()
        || !model.scopes.is_empty()
        || REASONS.iter().any(|name| model.named(name).next().is_some())
        || trails.any(|trail| trail.option("FORMAT").is_some())
        || model.entries.iter().any(|it| it.target.is_some() || !model.map(it).clauses.is_empty())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn spares_a_later_release_and_a_pump_with_work_to_do() {
        one(&RULE, &RULE.bad.replace("12.1", "11.2"));
        for (old, new) in [
            ("12.1", "12.2"),
            ("release = \"12.1\"", ""),
            ("shop.*;", "shop.item, WHERE (cost > 5);"),
            ("shop.*;", "shop.*, TARGET depot.*;"),
            ("TABLE", "IGNOREDELETES\nTABLE"),
            ("TABLE", "NOPASSTHRU\nTABLE"),
            ("TABLE", "INCLUDE lost.inc\nTABLE"),
            ("RMTTRAIL sh", "RMTTRAIL sh, FORMAT RELEASE 11.2"),
            ("RMTHOST", "USERIDALIAS source\nTRANLOGOPTIONS DBLOGREADER\nRMTHOST"),
        ] {
            silent(&RULE, &RULE.bad.replace(old, new));
        }
    }
}
