use gglint_model::Model;
use gglint_model::wording::list_at_most;

use super::wording::respell;
use crate::catalogue::{Diagnosis, Unknown};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-parameter",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A name that is not a parameter",
    for_owner: None,
    explanation: "\
The process does not start with a parameter that GoldenGate does not know.

Correct or remove the parameter. If it is real, add it to `parameters` in `gglint.toml`.

The finding is an error if the word looks like a misspelling of a known parameter, or cannot be a \
name at all. For any other name it is a warning, because gglint's catalogue may lack it. For a \
name that starts with `_`, which Oracle does not publish, it is only info.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPORTCOUNTS EVERY 30 MINUTES
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPORTCOUNT EVERY 30 MINUTES
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Unknown(check),
};

fn check(_: &Model, unknown: &Unknown, found: &mut Findings) {
    let Unknown::Parameter(statement, diagnosis) = unknown else { return };
    let (name, span) = (statement.name(), statement.keyword.span);
    let refused = format!("{name:.80} is not a parameter, so the process will not start");
    match *diagnosis {
        // `ggsci-command` reports these.
        Diagnosis::Command => {}
        Diagnosis::Unpublished => {
            let message = format!("{name:.80} is not a published parameter, so it is not checked");
            let help = "Confirm with Oracle Support that this release still needs it.";
            found.add(&RULE, span, message).help(help).at_most(Severity::Info);
        }
        Diagnosis::SplitInTwo(entry, end) => {
            let finding = found.add(&RULE, span.to(end), refused).ogg("OGG-00016");
            respell(finding, entry.name(), Some(entry));
        }
        Diagnosis::NotAName => {
            let help = "Remove it, or put `--` before it.";
            found.add(&RULE, span, refused).ogg("OGG-00016").help(help);
        }
        Diagnosis::OptionOf(ref owners) => {
            let message = format!(
                "{name} is an option of {}, not a parameter, so the process will probably not start",
                list_at_most(owners, 3)
            );
            let help =
                "Put it in that statement. To continue a statement, end the line before with `&`.";
            found.add(&RULE, span, message).help(help).at_most(Severity::Warning);
        }
        Diagnosis::Typo(entry) => {
            respell(found.add(&RULE, span, refused).ogg("OGG-00016"), entry.name(), Some(entry));
        }
        Diagnosis::Unlisted(closest) => {
            let message = format!(
                "{name:.80} is not a parameter that gglint knows. Unless this release has it, the \
                 process will not start"
            );
            let finding = found.add(&RULE, span, message).at_most(Severity::Warning);
            let help = "Remove it or, if it is real, add it to `parameters` in gglint.toml.";
            match closest {
                Some(entry) => respell(finding, entry.name(), None),
                None => finding.help(help),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{fixed, one, silent};

    #[test]
    fn severity_follows_certainty() {
        for (line, severity) in [
            ("NOHANDLECOLISIONS", "error"),
            ("ASSUME TARGETDEFS", "error"),
            ("gg.handler.name=kafka", "error"),
            ("NOHANDLETPKUPDATE", "warning"),
            ("SOMETHINGNEW 4", "warning"),
            ("EXCLUDEUSER gg", "warning"),
            ("_HIDDENKNOB 4", "info"),
        ] {
            let found = crate::testing::all(&replicat(line));
            assert_eq!(found.iter().map(|it| it.severity).max(), Some(severity), "{found:#?}");
        }
    }

    #[test]
    fn the_fix_writes_the_known_name() {
        assert_eq!(fixed(&RULE, &replicat("ASSUME TARGETDEFS")), replicat("ASSUMETARGETDEFS"));
        assert!(one(&RULE, &replicat("batchsqll")).text.contains("BATCHSQL?"));
    }

    #[test]
    fn a_declared_parameter_is_accepted() {
        silent(
            &RULE,
            &(replicat("SomethingNew 4") + "=== gglint.toml\nparameters = [\"somethingnew\"]"),
        );
    }
}
