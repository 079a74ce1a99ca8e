use gglint_model::Role;
use gglint_model::flow::{Flows, ProcessId};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "before-images-missing",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "COMPARECOLS for a table whose before images the Extract does not write",
    for_owner: Some(
        "Replication stops at an update, because the old values that it must compare are not \
         sent.",
    ),
    explanation: "\
Replicat abends when conflict detection needs a before image that is not in the trail. \
COMPARECOLS compares the target's row with the values that the source's row had before the \
change.

Use LOGALLSUPCOLS in the Extract, or give the table's TABLE statement a GETBEFORECOLS that \
matches the COMPARECOLS.

From release 12.2 on, Extract writes before images by default. So the rule reports only an \
Extract that has NOLOGALLSUPCOLS or is of an earlier release. It is silent if the table has \
GETBEFORECOLS or GETUPDATEBEFORES.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, COMPARECOLS (ON UPDATE ALL),
  RESOLVECONFLICT (UPDATEROWEXISTS, (DEFAULT, USEMAX (changed_at)));
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
NOLOGALLSUPCOLS
EXTTRAIL sh
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, GETBEFORECOLS (ON UPDATE ALL);
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let replicat = flows.processes[process];
    let Some(at) = replicat.is(Role::Apply).then(|| flows.capture(process)).flatten() else {
        return;
    };
    let extract = flows.processes[at];
    let Some(cause) = extract.facts.omits_befores else { return };
    for item in &replicat.items {
        let Some(span) = item.options().comparecols else { continue };
        let is_supplied = |gets_befores| {
            flows.any_supplier(process, &item.source, &mut |hit| {
                hit.item.gets_befores == gets_befores
            })
        };
        if is_supplied(false) && !is_supplied(true) {
            let message = format!(
                "{} writes no before images of {}, so Replicat cannot detect conflicts and will \
                 abend",
                extract.name, item.source
            );
            let finding = found.add(&RULE, span, message);
            finding.table(flows.table_name(process, &item.source)).ogg("OGG-01921");
            finding.help(format!(
                "Use LOGALLSUPCOLS in {}, or give its TABLE a GETBEFORECOLS that matches this \
                 option.",
                extract.name
            ));
            super::note_inference(
                flows,
                process,
                finding.related(cause, "before images are off here"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

    const MAP: &str = "MAP a.t, TARGET b.t, COMPARECOLS (ON UPDATE ALL);";
    const OLD: &str = "=== gglint.toml\nrelease = '12.1'";

    #[test]
    fn only_where_the_default_is_off() {
        one(&RULE, &pair("NOLOGALLSUPCOLS\nTABLE a.*;", MAP));
        one(&RULE, &(pair("TABLE a.t;", MAP) + OLD));
        silent(&RULE, &pair("TABLE a.t;", MAP));
        silent(&RULE, &(pair("LOGALLSUPCOLS\nTABLE a.t;", MAP) + OLD));
        silent(&RULE, &pair("NOLOGALLSUPCOLS\nGETUPDATEBEFORES\nTABLE a.t;", MAP));
        silent(&RULE, &pair("NOLOGALLSUPCOLS\nTABLE a.t, GETBEFORECOLS (ON UPDATE ALL);", MAP));
        silent(
            &RULE,
            &pair(
                "NOLOGALLSUPCOLS\nTABLE a.t;",
                "MAP a.t, TARGET b.t, COMPARECOLS (ON UPDATE KEY);",
            ),
        );
    }
}
