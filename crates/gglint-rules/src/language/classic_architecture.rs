use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_model::Model;

use crate::{Check, Findings, Impact, Outweigher, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "classic-architecture",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A Manager or a pump, on a release that has only Microservices Architecture",
    for_owner: None,
    explanation: "\
This file cannot be used from release 23ai on, which has no Classic Architecture.

Replace Manager's parameters with managed process profiles and purge tasks. Replace a pump with a \
distribution path.

The file gets this one finding, not one for each line. If you ignore or accept it, the others \
appear.",
    bad: r#"
=== mgr.prm
PORT 7809
AUTOSTART ER *
=== gglint.toml
release = "23"
"#,
    good: r#"
=== gglint.toml
release = "21"
"#,
    check: Check::Several(&[Check::Process(check), Check::Review(outweigh)]),
};

fn check(model: &Model, found: &mut Findings) {
    let Some(release) = model.settings.release.filter(|&it| it >= Release::V23) else { return };
    let Some((_, first)) = model.parameters().next() else { return };
    if model.is(ProcessKind::Manager) {
        let message = format!("Release {release} has no Manager, so nothing reads this file");
        found.add(&RULE, first.keyword.span, message).help(
            "Move AUTOSTART and AUTORESTART to managed process profiles, and PURGEOLDEXTRACTS to a \
             purge task.",
        );
    } else if model.modes.has(Mode::Pump)
        && let Some(host) = model.named("RMTHOST").next()
    {
        let message = format!(
            "Release {release} sends trails with distribution paths, so this pump will probably \
             not run there"
        );
        let help = "Replace it with a distribution path, and carry over any filters.";
        found.add(&RULE, host.keyword.span, message).help(help).at_most(Severity::Warning);
    }
}

/// Outweighs the other findings in a Manager's file, since nothing reads that file. A password in
/// it still leaks, so that finding stays.
fn outweigh(model: &Model, found: &mut Findings) {
    if model.is(ProcessKind::Manager) && found.0.iter().any(|it| *it.rule == RULE) {
        let is_lesser =
            |rule: &Rule| *rule != RULE && RuleName::from(rule) != RuleName("clear-text-password");
        for finding in found.0.iter_mut().filter(|finding| is_lesser(finding.rule)) {
            finding.outweighed_by(Outweigher::any(&RULE));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{on, rules_in};

    #[test]
    fn a_manager_or_a_pump_gets_one_finding() {
        let manager =
            "=== mgr.prm\nPORT 7809\nAUTOSTART ER *\nACCESSRULE, PROG *, IPADDR *, ALLOW\n";
        let pump = "EXTRACT pshop\nPASSTHRU\nRMTHOST b, MGRPORT 7809\nRMTTRAIL sh\nTABLE shop.*;\n";
        for file in [manager, pump] {
            assert_eq!(rules_in(&on("23", file)), ["classic-architecture"]);
            assert!(rules_in(&on("21", file)).is_empty());
        }
    }
}
