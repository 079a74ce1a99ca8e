use gglint_catalog::{Mode, ProcessKind, Release};
use gglint_model::Model;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-group-name",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A group name that is too long",
    for_owner: None,
    explanation: "\
ADD EXTRACT and ADD REPLICAT refuse a name of more than eight characters, so no group can use \
this file. Shorten the name, and rename the file to match.

Up to release 21, the name of a parallel or coordinated Replicat can have only five characters, \
because each thread adds its number. No such limit is known for 23ai, so that finding is only \
info unless `release` is set.",
    bad: "
REPLICAT rshopfloor
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    good: "
=== rshopfloor.prm
REPLICAT rfloor
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

pub(super) const MAX_LENGTH: usize = 8;
/// Each thread of a parallel or coordinated Replicat adds three digits.
const MAX_WITH_THREADS: usize = 5;

fn check(model: &Model, found: &mut Findings) {
    let Some((span, name)) = model.group().and_then(|arg| Some((arg.span, arg.text()?))) else {
        return;
    };
    let length = name.chars().count();
    if length > MAX_LENGTH {
        let message = format!(
            "{name} has {length} characters and a group's name at most {MAX_LENGTH}, so the group \
             cannot be added"
        );
        found.add(&RULE, span, message).help("Shorten the name, and rename the file to match.");
    } else if length > MAX_WITH_THREADS
        && model.is(ProcessKind::Replicat)
        && model.settings.release < Some(Release::V23)
        && let Some(mode) =
            [Mode::Parallel, Mode::Coordinated].into_iter().find(|&it| model.modes.has(it))
    {
        let message = format!(
            "{name} has {length} characters, and up to release 21 a {} Replicat with more than \
             {MAX_WITH_THREADS} cannot be added",
            mode.id()
        );
        let finding = found.add(&RULE, span, message);
        finding.help("Shorten the name, and rename the file to match.");
        if let Some(sign) = model.mode_shown_at(mode) {
            finding.related(sign, "This shows the mode");
        }
        if model.settings.release.is_none() {
            finding.at_most(Severity::Info);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::on;
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn eight_characters_and_placeholders_are_fine() {
        silent(&RULE, "REPLICAT rshop123\nMAP a.b, TARGET c.d;\n");
        silent(&RULE, "=== r.prm\nREPLICAT ${GROUP_NAME}\nMAP a.b, TARGET c.d;\n");
    }

    #[test]
    fn threads_leave_five_characters_up_to_21() {
        let file = "REPLICAT rshop1\nUSERIDALIAS gg\nMAP_PARALLELISM 2\nMAP a.b, TARGET c.d;\n";
        assert_eq!(one(&RULE, &on("21", file)).severity, "error");
        assert_eq!(one(&RULE, file).severity, "info");
        silent(&RULE, &on("23", file));
        silent(&RULE, &on("21", &file.replace("rshop1", "rshop")));
    }
}
