use gglint_model::Model;
use gglint_syntax::Arg;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "accessrule-open",
    severity: Severity::Warning,
    impact: Impact::Exposes,
    summary: "An ACCESSRULE that lets any host in without a password",
    for_owner: None,
    explanation: "\
Any host that the ACCESSRULE allows can start processes and write files as the owner of the \
installation, because Manager asks for no login.

Use IPADDR to name the hosts that send to this one, with one ACCESSRULE for each.",
    bad: "
=== mgr.prm
PORT 7809
ACCESSRULE, PROG *, IPADDR *, ALLOW
",
    good: "
=== mgr.prm
PORT 7809
ACCESSRULE, PROG SERVER, IPADDR 192.0.2.10, ALLOW
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let is_any = |value: Option<&Arg>| {
        let is_stars = |text: &str| text.contains('*') && text.chars().all(|it| "*.:".contains(it));
        value.is_none_or(|value| value.text().is_some_and(is_stars))
    };
    for rule in model.named("ACCESSRULE").filter(|it| !it.is_broken && !it.has_placeholder()) {
        if rule.option("ALLOW").is_none()
            || rule.option("PASSWORD").is_some()
            || !is_any(rule.value_of("IPADDR"))
        {
            continue;
        }
        let program = rule.value_of("PROG").or(rule.value_of("PROGRAM"));
        let program = program.filter(|_| !is_any(program)).and_then(Arg::text);
        let message = format!(
            "Any host that can reach Manager's port may use {}, without a password",
            program.unwrap_or("any of its programs")
        );
        found.add(&RULE, rule.span, message).help("Name the hosts that need access with IPADDR.");
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn only_a_rule_that_allows_every_host_is_reported() {
        let manager = |rule: &str| format!("PORT 7809\nACCESSRULE, {rule}");
        for rule in
            ["PROG *, IPADDR *, ALLOW", "prog server, ipaddr *.*.*.*, allow", "PROG *, ALLOW"]
        {
            assert_eq!(lines(&RULE, &manager(rule)), [2], "{rule}");
        }
        for rule in [
            "PROG *, IPADDR *, DENY",
            "PROG *, IPADDR 192.0.2.*, ALLOW",
            "PROG *, IPADDR {{ hosts }}, ALLOW",
            "PROG *, IPADDR *, USER ann, PASSWORD AACAAAB, ENCRYPTKEY k1, ALLOW",
        ] {
            silent(&RULE, &manager(rule));
        }
    }
}
