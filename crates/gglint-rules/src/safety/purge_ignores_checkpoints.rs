use gglint_catalog::ProcessKind;
use gglint_model::Model;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "purge-ignores-checkpoints",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "Trail files are purged whether or not every process has read them",
    for_owner: None,
    explanation: "\
With NOUSECHECKPOINTS, Manager deletes a trail file by its age alone. A process that is stopped \
or lags for longer than that loses the changes that it has not read, and its tables must be \
reloaded.

Use USECHECKPOINTS, which keeps a file until every process has read it.

In an Extract or a Replicat, PURGEOLDEXTRACTS deletes a file as soon as that one process has read \
it. That is safe while the trail has no other reader, so the finding is only info there. Purge \
from Manager or with a purge task instead.",
    bad: "
=== mgr.prm
PORT 7809
PURGEOLDEXTRACTS ./dirdat/*, NOUSECHECKPOINTS, MINKEEPDAYS 7
",
    good: "
=== mgr.prm
PORT 7809
PURGEOLDEXTRACTS ./dirdat/*, USECHECKPOINTS, MINKEEPDAYS 7
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let is_reader = model.is(ProcessKind::Extract) || model.is(ProcessKind::Replicat);
    for statement in model.named("PURGEOLDEXTRACTS") {
        if let Some(option) = statement.option("NOUSECHECKPOINTS") {
            let message = "Trail files are deleted without regard to checkpoints, so a process \
                           that lags loses changes that it has not read";
            found
                .add(&RULE, option.span, message)
                .help("Use USECHECKPOINTS, which keeps a file until every process has read it.")
                .unsafe_fix("Use checkpoints", vec![(option.span, "USECHECKPOINTS".into())]);
        } else if is_reader && statement.args().is_empty() {
            let message = "Each trail file is deleted as soon as this process has read it, even if \
                           another still needs it";
            found
                .add(&RULE, statement.span, message)
                .help("Purge from Manager or a purge task, which waits for every reader.")
                .at_most(Severity::Info);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn only_turning_checkpoints_off_is_a_warning() {
        let manager = |options: &str| format!("PORT 7809\nPURGEOLDEXTRACTS ./dirdat/*{options}");
        assert!(fixed(&RULE, &manager(", nousecheckpoints")).ends_with("*, USECHECKPOINTS"));
        silent(&RULE, &manager(", USECHECKPOINTS, MINKEEPDAYS 3"));
        silent(&RULE, &manager(", MINKEEPDAYS 3"));
        assert_eq!(one(&RULE, &replicat("PURGEOLDEXTRACTS")).severity, "info");
    }
}
