use gglint_model::Model;
use gglint_syntax::{Arg, Statement};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "ddlerror-drops-changes",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A DDLERROR rule that carries on without the DDL or the rows that failed",
    for_owner: Some(
        "If a change to the table's structure fails on the copy, it is skipped, and later rows \
         can be lost.",
    ),
    explanation: "\
When DDL fails and the process carries on, the target's structure falls behind. The rows that \
need the new column or table fail much later, with nothing to say why.

Let the process abend, and skip only the error numbers that you know to be harmless.

The finding is only info if the error means that the object already exists or is already gone, or \
if INCLUDE limits the DDLERROR to some objects or operations.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE MAPPED
DDLERROR DEFAULT IGNORE RETRYOP
MAP shop.*, TARGET shop_dr.*;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE MAPPED
DDLERROR DEFAULT ABEND RETRYOP
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Process(check),
};

/// Oracle's errors for an object that exists already, is gone already or compiles with warnings.
const USUALLY_HARMLESS: &[u32] = &[
    942, 955, 1408, 1418, 1430, 1432, 1434, 1442, 1451, 1918, 1920, 1921, 1927, 2260, 2261, 2275,
    2289, 2443, 4043, 4080, 24344,
];

fn check(model: &Model, found: &mut Findings) {
    for statement in model.named("DDLERROR").filter(|statement| !statement.is_broken) {
        for option in statement.args() {
            let is = |names: &[&str]| names.iter().any(|name| option.is(name));
            let message = if is(&["IGNORE", "DISCARD"]) {
                report_response(statement, option, found);
                continue;
            } else if is(&["SKIPTRIGGERERROR"]) {
                "Extract skips DDL for which the DDL trigger failed, so the target's structure \
                 falls behind"
            } else if is(&["RESTARTSKIP"]) {
                "Extract skips DDL that it cannot process, again after every start, so the \
                 target's structure falls behind"
            } else if is(&["IGNOREMISSINGOBJECTS", "IGNOREMISSINGTABLES"]) {
                "Changes to a table that is missing on the target are dropped while Replicat keeps \
                 running"
            } else {
                continue;
            };
            let help =
                "Remove the option once the process is past the failure that it was added for.";
            found.add(&RULE, option.span, message).help(help);
        }
    }
}

fn report_response(statement: &Statement, response: &Arg, found: &mut Findings) {
    let Some(error) = statement.args().first().and_then(Arg::text) else { return };
    let number: Option<u32> = error.trim_start_matches('-').parse().ok();
    let ddl = number.map_or("Any DDL that fails".to_owned(), |number| {
        format!("DDL that fails with error {number}")
    });
    let fate = if response.is("IGNORE") { "is skipped" } else { "goes to the discard file" };
    let message = format!("{ddl} {fate}, so the target's structure can fall behind the source's");
    let included = statement.args().iter().skip_while(|arg| !arg.is("INCLUDE"));
    let is_narrow = included
        .take_while(|arg| !arg.is("EXCLUDE"))
        .any(|arg| ["OPTYPE", "OBJTYPE", "OBJNAME", "INSTR"].iter().any(|name| arg.is(name)));
    let finding = found.add(&RULE, statement.span, message);
    finding.help("Use ABEND, and skip only the error numbers that you know to be harmless.");
    if is_narrow || number.is_some_and(|number| USUALLY_HARMLESS.contains(&number)) {
        finding.at_most(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn severities(rule: &str) -> Vec<&'static str> {
        let project = replicat(&format!("DDLERROR {rule}\nMAP a.*, TARGET b.*;"));
        found(&RULE, &project).iter().map(|found| found.severity).collect()
    }

    #[test]
    fn a_broad_rule_is_a_warning() {
        for rule in [
            "DEFAULT IGNORE",
            "default discard retryop",
            "1031 IGNORE",
            "DEFAULT IGNORE INCLUDE ALL EXCLUDE OBJNAME a.t",
            "IGNOREMISSINGOBJECTS",
        ] {
            assert_eq!(severities(rule), ["warning"], "{rule}");
        }
    }

    #[test]
    fn a_narrow_rule_is_info_and_abending_is_silent() {
        assert_eq!(severities("955 IGNORE"), ["info"]);
        assert_eq!(severities("DEFAULT IGNORE INCLUDE OBJTYPE 'TRIGGER'"), ["info"]);
        assert!(severities("DEFAULT ABEND RETRYOP MAXRETRIES 3").is_empty());
        assert!(severities("{{ error }} IGNORE").is_empty());
    }
}
