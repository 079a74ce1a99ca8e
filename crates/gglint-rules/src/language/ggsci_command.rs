use gglint_syntax::Statement;

use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "ggsci-command",
    severity: Severity::Error,
    summary: "A GGSCI or Admin Client command in a parameter file",
    explanation: "\
Commands such as ADD EXTTRAIL and START REPLICAT are run once, at the prompt or from an obey \
file. A process that meets one in its parameter file does not start.",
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
    check: Check::Catalogue,
};

const VERBS: &str = "ADD ALTER CLEANUP CONNECT CREATE DELETE EDIT EXIT GGSCI INFO KILL LAG \
    MININGDBLOGIN REGISTER SEND SH SHELL START STATS STATUS STOP UNREGISTER VIEW";

/// Whether a statement that is no parameter was reported as a command.
pub(super) fn check(statement: &Statement, found: &mut Findings) -> bool {
    let name = statement.name();
    let is_command = VERBS.split(' ').any(|verb| verb == name);
    if is_command {
        let message =
            format!("{name} is a command, not a parameter, so the process will not start");
        let help = "Remove it from this file, and run it in GGSCI or Admin Client.";
        found.add(&RULE, statement.keyword.span, message).ogg("OGG-00016").help(help);
    }
    is_command
}

#[cfg(test)]
mod tests {
    use super::super::tests::{replicat, rules_in};

    #[test]
    fn a_command_is_not_also_an_unknown_parameter() {
        assert_eq!(rules_in(&replicat("start replicat rshop")), ["ggsci-command"]);
    }
}
