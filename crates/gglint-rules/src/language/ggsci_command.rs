use gglint_model::Model;

use crate::catalogue::{Diagnosis, Unknown};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "ggsci-command",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A GGSCI or Admin Client command in a parameter file",
    for_owner: None,
    explanation: "\
A process does not start if its parameter file holds a command such as ADD EXTTRAIL or START \
REPLICAT.

Remove the command from this file. Run it once in GGSCI or Admin Client, at the prompt or from an \
obey file.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
ADD EXTTRAIL sh, EXTRACT eshop
EXTTRAIL sh
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Unknown(check),
};

fn check(_: &Model, unknown: &Unknown, found: &mut Findings) {
    if let Unknown::Parameter(statement, Diagnosis::Command) = unknown {
        let name = statement.name();
        let message =
            format!("{name} is a command, not a parameter, so the process will not start");
        let help = "Remove it from this file, and run it in GGSCI or Admin Client.";
        found.add(&RULE, statement.keyword.span, message).ogg("OGG-00016").help(help);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{replicat, rules_in};

    #[test]
    fn a_command_is_not_also_an_unknown_parameter() {
        assert_eq!(rules_in(&replicat("start replicat rshop")), ["ggsci-command"]);
    }
}
